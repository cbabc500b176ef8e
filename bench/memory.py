"""Times queries under a memory limit, with a watcher that kills the server past it, and without one."""

import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession

from bench.answers import unordered_difference
from bench.report import Figures
from bench.servers import serve
from bench.timing import best_seconds
from bench.tpch import Tpch

# A row is an id, a key that is another id, and 24 characters: 56 bytes as Skiff holds it.
_ROW_BYTES = 56
_ROWS = (
    "(SELECT id, id * 1000003 % {rows} AS k, repeat(substr(hex(xxhash64(id) | 1152921504606846976), -12), 2)"
    " AS s FROM range({rows}))"
)
_HOT_ROWS = f"(SELECT id, if(id % 10 = 0, k, 0) AS k, s FROM {_ROWS})"
# Each gives one row that depends on all of its state.
TASKS = {
    "group-by": f"SELECT count(*), sum(n), sum(m), max(s) FROM (SELECT s, count(*) n, max(k) m FROM {_ROWS}"
    " GROUP BY s, id % 2)",
    "join": f"SELECT count(*), sum(a.id - b.k), max(a.s), min(b.s) FROM {_ROWS} a JOIN {_ROWS} b"
    " ON a.k = b.id AND a.s <> b.s",
    "hot-key join": f"SELECT count(*), sum(a.id - b.k), max(a.s), min(b.s) FROM {_ROWS} a JOIN {_HOT_ROWS} b"
    " ON a.id = b.k AND a.s <> b.s",
    "sort": f"SELECT * FROM {_ROWS} ORDER BY s, id LIMIT 1 OFFSET {{rows}} - 1",
    "window": "SELECT bit_xor(n * id), bit_xor(total), max(before) FROM (SELECT id, row_number() OVER w n,"
    f" sum(id) OVER w total, lag(s) OVER w before FROM {_ROWS} WINDOW w AS (ORDER BY k))",
}


def _family(pid: int) -> Iterator[int]:
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from _family(int(child))


def _anonymous_bytes(pid: int) -> int:
    pages = Path(f"/proc/{pid}/statm").read_text().split()
    return (int(pages[1]) - int(pages[2])) * os.sysconf("SC_PAGE_SIZE")


class Watcher:
    """Samples the anonymous resident memory of a server and its workers, and kills it past `limit` bytes."""

    def __init__(self, pid: int, limit: float) -> None:
        self.peak = 0
        self._pid = pid
        self._limit = limit
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> "Watcher":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        family: list[int] = []
        for sample in range(sys.maxsize):
            try:
                family = family if sample % 20 else list(_family(self._pid))
                self.peak = max(self.peak, sum(map(_anonymous_bytes, family)))
            except (FileNotFoundError, ProcessLookupError):  # A worker or a thread has just ended.
                family = [self._pid]
            if self.peak > self._limit:
                os.kill(self._pid, signal.SIGKILL)
                return
            if self._done.wait(0.005):
                return


@contextmanager
def _watched(limit_mib: int | None, threads: int) -> Iterator[tuple[SparkSession, Watcher]]:
    options = ["--memory-limit", f"{limit_mib}MiB"] if limit_mib else []
    with serve("skiff", threads, options) as server:
        spark = server.connect()
        spark.client.set_retry_policies([])
        with Watcher(server.pid, limit_mib << 20 if limit_mib else math.inf) as watcher:
            yield spark, watcher


def _titles(limit_mib: int) -> dict[int | None, str]:
    return {None: "skiff", limit_mib: f"skiff in {limit_mib} MiB"}


def time_tpch(tpch: Tpch, tables: dict[str, Path], limit_mib: int, threads: int) -> Figures:
    """Each query's time, their total, and the peak memory."""
    figures = {}
    for limit, title in _titles(limit_mib).items():
        with _watched(limit, threads) as (spark, watcher):
            for name, file in tables.items():
                spark.read.parquet(str(file)).createOrReplaceTempView(name)
            seconds = tpch.time_texts("skiff", lambda text: spark.sql(text).toArrow())  # noqa: B023
        figures[title] = {**seconds, "total": sum(seconds.values()), "peak MiB": watcher.peak / 2**20}
    return figures


def time_tasks(names: list[str], state_gb: float, limit_mib: int, threads: int) -> Figures:
    """Each task on a new server. The answer under the limit must be the one without it."""
    figures: Figures = {title: {} for title in _titles(limit_mib).values()}
    for name in names:
        # A join's state is both its sides.
        text = TASKS[name].format(rows=int(state_gb * 1e9 / _ROW_BYTES / (2 if "join" in name else 1)))
        answers: list[pa.Table] = []

        def problem(answer: pa.Table, answers: list[pa.Table] = answers) -> str | None:
            answers.append(answer)
            return unordered_difference(answer, answers[0])

        for limit, title in _titles(limit_mib).items():
            with _watched(limit, threads) as (spark, watcher):
                figures[title][f"{name}, s"] = best_seconds(
                    f"{title}, {name}", spark.sql(text).toArrow, problem, 1
                )
            figures[title][f"{name}, peak MiB"] = watcher.peak / 2**20
    return figures
