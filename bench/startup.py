"""How soon a server answers, how little it holds when idle, and what the smallest query costs."""

import statistics
import time

from bench.servers import serve

_STARTS = 7
_ROUND_TRIPS = 200


def _measure_one_start(engine: str, threads: int) -> dict[str, float]:
    with serve(engine, threads) as server:
        time.sleep(0.5)
        idle_mb = server.memory_mb("RssAnon")
    with serve(engine, threads) as server:
        moments = [time.perf_counter()]
        spark = server.connect()
        for _ in range(1 + _ROUND_TRIPS):
            if spark.sql("select 1").collect()[0][0] != 1:
                raise RuntimeError(f"{engine} answered `select 1` wrongly")
            moments.append(time.perf_counter())
        spark.stop()
    first, *later = (end - start for start, end in zip(moments, moments[1:], strict=False))
    return {
        "to listening, ms": 1000 * server.seconds_to_listen,
        "to first answer, ms": 1000 * (server.seconds_to_listen + first),
        "idle RssAnon, MB": idle_mb,
        "select 1, ms": 1000 * statistics.median(later),
    }


def measure_startup(engine: str, threads: int) -> dict[str, float]:
    """The median of each figure over several starts."""
    starts = [_measure_one_start(engine, threads) for _ in range(_STARTS)]
    return {figure: statistics.median(start[figure] for start in starts) for figure in starts[0]}
