"""Times everyday tasks on each engine, and checks that their answers agree."""

import functools
import itertools
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
from pyspark.sql import SparkSession

from bench.answers import unordered_difference
from bench.engines import SERVER_ENGINES, open_session, open_sql
from bench.everyday_tasks import Frames, Task
from bench.timing import best_seconds

# Runs a task, which may write to the path.
Runner = Callable[[Task, Path], Any]


def _on_polars(frames: Frames, task: Task, out: Path) -> Any:
    assert task.polars is not None
    result = task.polars(frames, out)
    return result.collect(engine="streaming").to_arrow() if isinstance(result, pl.LazyFrame) else result


def _on_spark(spark: SparkSession, task: Task, out: Path) -> Any:
    return spark.sql(task.spark).toArrow() if isinstance(task.spark, str) else task.spark(spark, str(out))


@contextmanager
def _open(engine: str, tables: dict[str, Path], threads: int) -> Iterator[Runner]:
    if engine in SERVER_ENGINES:
        with open_session(engine, tables, threads) as spark:
            yield functools.partial(_on_spark, spark)
    elif engine == "duckdb":
        with open_sql(engine, tables, threads) as run:
            yield lambda task, out: run(str(task.duckdb).format(out=out))
    else:
        yield functools.partial(_on_polars, {name: pl.scan_parquet(file) for name, file in tables.items()})


def _written(task: Task, out: Path) -> pa.Table:
    files = [str(file) for file in out.rglob("[!._]*") if file.is_file()] or [str(out)]
    rows = duckdb.sql(f"WITH t AS (FROM read_{task.writes}({files})) {task.check}")
    assert rows is not None
    answer = rows.to_arrow_table()
    shutil.rmtree(out) if out.is_dir() else out.unlink()
    return answer


class Everyday:
    """Every engine's answer must be that of the first one to run the task."""

    def __init__(self, tables: dict[str, Path], tasks: dict[str, Task], repeats: int, threads: int) -> None:
        self._tables = tables
        self._tasks = tasks
        self._repeats = repeats
        self._threads = threads
        self._answers: dict[str, pa.Table] = {}

    def time_tasks(self, engine: str) -> dict[str, float]:
        """The best seconds of each task that the engine has a form of."""
        with _open(engine, self._tables, self._threads) as run, tempfile.TemporaryDirectory() as folder:
            paths = (Path(folder) / f"out{number}" for number in itertools.count())

            inputs = {task.reads: self._orders_as(task.reads) for task in self._tasks.values() if task.reads}

            def run_anew(task: Task) -> tuple[Any, Path]:
                out = inputs[task.reads] if task.reads else next(paths)
                return run(task, out), out

            return {
                name: best_seconds(
                    f"{engine}, {name}",
                    functools.partial(run_anew, task),
                    functools.partial(self._problem, name),
                    self._repeats,
                )
                for name, task in self._tasks.items()
                if engine in SERVER_ENGINES or getattr(task, engine)
            }

    def _orders_as(self, form: str) -> Path:
        source = self._tables["orders"]
        file = source.with_suffix(f".{form}")
        if not file.exists():
            duckdb.sql(f"COPY (FROM '{source / '*' if source.is_dir() else source}') TO '{file}'")
        return file

    def _problem(self, name: str, outcome: tuple[Any, Path]) -> str | None:
        task = self._tasks[name]
        answer = _written(task, outcome[1]) if task.writes else pa.table(outcome[0])
        return unordered_difference(answer, self._answers.setdefault(name, answer))
