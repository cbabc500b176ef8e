"""Times reading and writing each file format, and measures the memory that takes."""

import math
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from bench.file_engines import DuckDbFiles, FileEngine, SparkFiles, open_files
from bench.file_inputs import Shape, make_input, make_source, shapes
from bench.report import Figures
from bench.servers import serve

COMMON_FORMATS = ("csv", "json", "parquet")
SPARK_FORMATS = ("orc", "avro", "xml")
ACTIONS = ("read", "infer", "write")
SLOW_SECONDS = 2


@dataclass(frozen=True)
class FileBenchmark:
    """Times are in seconds: NaN if Skiff fails, and left out if another engine does."""

    root: Path
    rows: int
    repeats: int
    threads: int
    only: tuple[str, ...] = ()

    def _chosen(self, *names: str) -> list[str]:
        """Those that `only` names, or all if it names none."""
        return [name for name in names if name in self.only] or list(names)

    def time_formats(self, engines: list[str]) -> Figures:
        """Spark gets the formats that the other peers lack, in one big file that the last engine wrote."""
        forms = self._chosen(*(SPARK_FORMATS if "spark" in engines else COMMON_FORMATS))
        names = ["big"] if "spark" in engines else self._chosen(*shapes(self.rows))
        cases = [
            (action, form, name) for action in self._chosen(*ACTIONS) for form in forms for name in names
        ]
        seconds: Figures = {name: {} for name in engines}
        for name in reversed(engines):
            with open_files(name, self.threads) as engine:
                for case in cases:
                    if case[0] == "infer" and case[1] not in ("csv", "json", "xml"):
                        continue
                    label = " ".join(case)
                    try:
                        seconds[name][label] = self._time_case(engine, *case)
                        print(f"{name}\t{seconds[name][label]:.3f}\t{label}", file=sys.stderr)
                    except Exception as error:  # One failure must not cost the other figures.
                        print(f"{name} cannot {label}: {str(error)[:200]}", file=sys.stderr)
                        if name == "skiff":
                            seconds[name][label] = math.nan
        return seconds

    def _time_case(self, engine: FileEngine, action: str, form: str, name: str) -> float:
        shape = shapes(self.rows)[name]
        source = make_source(self.root, shape)
        if action == "write":
            with tempfile.TemporaryDirectory(dir=self.root) as scratch:
                folders = (Path(scratch, str(number)).resolve() for number in range(self.repeats))
                return self._best(lambda: engine.write(source, next(folders), form, shape))
        folder = shape.folder(self.root) / form
        if form in COMMON_FORMATS:
            make_input(self.root, shape, form)
        elif not folder.exists():
            engine.write(source, folder, form, shape)
        answer = _answer(source, shape)
        return self._best(lambda: _check(engine.read(folder, form, shape, action == "infer"), answer))

    def _best(self, run: Callable[[], None]) -> float:
        """What is slow runs once."""
        best = math.inf
        for _ in range(self.repeats):
            started = time.perf_counter()
            run()
            best = min(best, time.perf_counter() - started)
            if best > SLOW_SECONDS * self.repeats:
                break
        return best

    def measure_memory(self) -> Figures:
        """A new Skiff's peak resident MB as it writes each format, and as it reads that back."""
        peaks: Figures = {}
        for scale in (1, 10):
            column = peaks[f"skiff {scale}x"] = {}
            for name in [name for name in self._chosen(*shapes(self.rows)) if "small" not in name]:
                shape = shapes(self.rows // 2)[name]
                shape = replace(shape, rows=shape.rows * scale)
                source, folder = make_source(self.root, shape), shape.folder(self.root) / "written"
                for form in self._chosen(*COMMON_FORMATS, *SPARK_FORMATS):
                    shutil.rmtree(folder, ignore_errors=True)
                    for action in ("write", "read"):
                        with serve("skiff", self.threads) as server:
                            engine = SparkFiles(spark := server.connect())
                            if action == "write":
                                engine.write(source, folder, form, shape)
                            else:
                                _check(engine.read(folder, form, shape, False), _answer(source, shape))
                            column[f"{action} {form} {name}"] = server.memory_mb("VmHWM")
                            spark.stop()
                    shutil.rmtree(folder)
        return peaks


@cache
def _answer(source: Path, shape: Shape) -> list[Any]:
    with duckdb.connect() as connection:
        return DuckDbFiles(connection).read(source.parent, "parquet", shape, True)


def _check(found: list[Any], answer: list[Any]) -> None:
    """Sums of doubles vary with their order, and inference may leave a date as text."""
    for value, wanted in zip(found, answer, strict=True):
        if not (math.isclose(value, wanted) if isinstance(wanted, float) else str(value) == str(wanted)):
            raise ValueError(f"wrong answer: {value} for {wanted}")
