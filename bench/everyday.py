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

from bench.answers import unordered_difference
from bench.engines import SERVER_ENGINES, open_session, open_sql
from bench.everyday_tasks import Task
from bench.timing import best_seconds

# Runs a task, which may write to the path. None if the engine has no form of it.
Runner = Callable[[Task], Callable[[Path], Any] | None]


def _collected(result: Any) -> Any:
    return result.collect(engine="streaming").to_arrow() if isinstance(result, pl.LazyFrame) else result


@contextmanager
def _open(engine: str, tables: dict[str, Path], threads: int) -> Iterator[Runner]:
    if engine in SERVER_ENGINES:
        with open_session(engine, tables, threads) as spark:
            yield lambda task: (
                lambda out: spark.sql(task.spark).toArrow() if isinstance(task.spark, str) else task.spark(spark, str(out))
            )
    elif engine == "duckdb":
        with open_sql(engine, tables, threads) as run:
            yield lambda task: (lambda out: run(text.format(out=out))) if (text := task.duckdb) else None
    else:
        frames = {name: pl.scan_parquet(file) for name, file in tables.items()}
        yield lambda task: (lambda out: _collected(form(frames, out))) if (form := task.polars) else None


def _written(task: Task, out: Path) -> pa.Table:
    files = [str(file) for file in out.rglob("[!._]*") if file.is_file()] or [str(out)]
    answer = duckdb.sql(f"WITH t AS (FROM read_{task.writes}({files})) {task.check}").to_arrow_table()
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
        seconds = {}
        with _open(engine, self._tables, self._threads) as form_of, tempfile.TemporaryDirectory() as folder:
            paths = (Path(folder) / f"out{number}" for number in itertools.count())
            for name, task in self._tasks.items():
                if form := form_of(task):
                    seconds[name] = best_seconds(
                        f"{engine}, {name}",
                        functools.partial(lambda form: (form(out := next(paths)), out), form),
                        functools.partial(self._problem, name),
                        self._repeats,
                    )
        return seconds

    def _problem(self, name: str, outcome: tuple[Any, Path]) -> str | None:
        task = self._tasks[name]
        answer = _written(task, outcome[1]) if task.writes else pa.table(outcome[0])
        return unordered_difference(answer, self._answers.setdefault(name, answer))
