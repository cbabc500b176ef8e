"""Times Spark's texts of the TPC-DS queries, and checks the answers against DuckDB's."""

import functools
import re
from pathlib import Path

import pyarrow as pa

from bench.answers import unordered_difference
from bench.engines import open_sql
from bench.timing import best_seconds
from bench.workload import SPARK_TEXTS, generate

TEXTS = SPARK_TEXTS.with_name("tpcds")
# DuckDB's `concat` skips a null, where Spark's gives one. It ranks q49's ratios as doubles,
# which breaks ties.
_ONLY_SHAPE = ("q49", "q84")


def _in_dialect(engine: str, text: str) -> str:
    text = text.replace("c_last_review_date", "c_last_review_date_sk")
    if engine in ("duckdb", "polars"):
        text = re.sub(r"(?i)interval (\d+) days?", r"INTERVAL '\1 days'", text.replace("`", '"'))
        text = re.sub(r"(?i)\b(at|returns)\b", lambda word: f'"{word[0].lower()}"', text)
    return text


class Tpcds:
    """Some of the queries at one scale. Times are in seconds, and NaN for a failure."""

    def __init__(
        self, root: Path, scale: float, queries: list[int] | None, repeats: int, threads: int
    ) -> None:
        folder = root.resolve() / f"tpcds-sf{scale:g}"
        if not folder.exists():
            generate("tpcds", scale, folder)
        self._tables = {file.stem: file for file in folder.glob("*.parquet")}
        files = sorted((int(file.stem.strip("qab")), file) for file in TEXTS.glob("q*.sql"))
        self._texts = {
            file.stem: file.read_text() for number, file in files if not queries or number in queries
        }
        self._repeats = repeats
        self._threads = threads
        with open_sql("duckdb", self._tables, threads) as run:
            self._answers = {name: run(_in_dialect("duckdb", text)) for name, text in self._texts.items()}

    def time_sql(self, engine: str) -> dict[str, float]:
        """The best time of each query."""
        with open_sql(engine, self._tables, self._threads) as run:
            return {
                name: best_seconds(
                    f"{engine} {name}",
                    functools.partial(run, _in_dialect(engine, text)),
                    functools.partial(self._problem, engine, name),
                    self._repeats,
                )
                for name, text in self._texts.items()
            }

    def _problem(self, engine: str, name: str, answer: pa.Table) -> str | None:
        # Polars sorts nulls last, so its LIMIT keeps other rows.
        return unordered_difference(answer, self._answers[name], name in _ONLY_SHAPE or engine == "polars")
