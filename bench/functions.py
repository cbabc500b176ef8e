"""Times the calls of function_calls.txt on a generated table."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

from bench.engines import open_sql

FUNCTION_ENGINES = ("skiff", "duckdb", "sail", "spark")

SAMPLE_SHARE = 100
SLOW_SECONDS = 10

_TABLE = """
SELECT i, k, x, x::DECIMAL(12, 2) AS price, word, concat(word, ' ', i, ' and ', k) AS s,
  ts::TIMESTAMPTZ AS ts, ts::DATE AS d, ts::VARCHAR AS moment, i::VARCHAR AS digits,
  [i % 10, k % 10, i % 7, k % 3, 5] AS list,
  printf('{"a": %d, "b": {"c": "%s"}}', i, word) AS js, concat(i, ',', word) AS line,
  printf('<r><a>%d</a><b>%s</b></r>', i, word) AS xml,
  printf('https://%s.example.org/a/%d?k=%d', word, i, k) AS url
FROM (
  SELECT (hash(n) % 10000000)::INT AS i, (hash(n, 1) % 1000)::INT AS k,
    (hash(n, 2) % 10000000 + 1) / 997 AS x,
    ['alfa', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot', 'golf'][1 + (hash(n, 3) % 7)::INT] AS word,
    TIMESTAMP '2000-01-01' + to_seconds((hash(n, 4) % 900000000)::INT) AS ts
  FROM range($rows) AS numbers(n))
"""


@dataclass(frozen=True)
class Call:
    """A line of function_calls.txt."""

    family: str
    spark: str
    duckdb: str

    @property
    def label(self) -> str:
        """Its row in the report."""
        return f"{self.family}: {self.spark.removeprefix('SELECT ')[:60]}"

    def query(self, engine: str) -> str | None:
        """None if the engine has no such function. Unlike `count`, `first` needs every value."""
        text = self.duckdb if engine == "duckdb" else self.spark
        if text == "-":
            return None
        if text.startswith("SELECT"):
            return text
        return f"SELECT first(result) IS NULL FROM (SELECT {text} AS result FROM t)"


def read_calls(families: list[str] | None) -> list[Call]:
    """Those of the given families, or all."""
    lines = Path(__file__).with_name("function_calls.txt").read_text().splitlines()
    fields = (line.split(" | ") for line in lines if not line.startswith("#"))
    return [Call(parts[0], parts[1], parts[-1]) for parts in fields if not families or parts[0] in families]


def make_table(root: Path, rows: int) -> Path:
    """The table's Parquet file under `root`, generated unless it is already there."""
    file = root.resolve() / f"functions-{rows}.parquet"
    if not file.exists():
        root.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")
        with duckdb.connect() as connection:
            connection.sql(_TABLE, params={"rows": rows}).write_parquet(str(partial))
        partial.rename(file)
    return file


def _seconds(run: Callable[[str], pa.Table], query: str) -> float:
    started = time.perf_counter()
    run(query)
    return time.perf_counter() - started


def time_calls(
    engine: str, calls: list[Call], tables: tuple[Path, Path], repeats: int, threads: int
) -> dict[str, float]:
    """The best time of each call on the first table: NaN if Skiff fails it, and left out if another engine
    cannot run it, or is so slow on the second, a sample, that it would take over SLOW_SECONDS."""
    seconds = {}
    with open_sql(engine, {"t": tables[0], "few": tables[1]}, threads) as run:
        for call in calls:
            if (query := call.query(engine)) is None:
                continue
            try:
                trial = _seconds(run, query.replace("FROM t", "FROM few"))
                if engine != "skiff" and trial * SAMPLE_SHARE > SLOW_SECONDS:
                    print(f"{engine} is too slow for {call.label}", file=sys.stderr)
                    continue
                seconds[call.label] = min(_seconds(run, query) for _ in range(repeats))
                print(f"{engine}\t{seconds[call.label]:.3f}\t{call.label}", file=sys.stderr)
            except Exception as error:  # One failure must not cost the other figures.
                print(f"{engine} cannot run {call.label}: {str(error).splitlines()[0]}", file=sys.stderr)
                if engine == "skiff":
                    seconds[call.label] = math.nan
    return seconds


def by_family(seconds: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """For each family, the first engine's total and the best other's, on the calls that another can run."""
    first, *others = seconds
    own: dict[str, float] = {}
    best: dict[str, float] = {}
    for label, figure in seconds[first].items():
        if rivals := [seconds[other][label] for other in others if label in seconds[other]]:
            family = label.partition(":")[0]
            own[family] = own.get(family, 0) + figure
            best[family] = best.get(family, 0) + min(rivals)
    return {first: own, "best other": best}
