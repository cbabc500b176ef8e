"""Times very large plans at several sizes, and a short query beside a long one."""

import functools
import statistics
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from bench.report import Figures
from bench.servers import Server, serve

Shape = Callable[[SparkSession, int], DataFrame]
SHARES = (0.25, 0.5, 1)
_CLIENT_STACK_BYTES = 512 << 20


def _chain(step: Callable[[DataFrame, int], DataFrame]) -> Shape:
    return lambda spark, size: functools.reduce(step, range(size), spark.range(1000))


def _union(combine: Callable[[DataFrame, DataFrame], DataFrame]) -> Shape:
    return lambda spark, size: functools.reduce(
        combine, (spark.range(n, n + 2).withColumn("n", F.lit(n)) for n in range(size))
    )


def _wide(spark: SparkSession, size: int) -> DataFrame:
    return spark.range(10).select([(F.col("id") + n).alias(f"c{n}") for n in range(size)])


def _names(size: int) -> list[str]:
    return [f"c{n}" for n in range(size)]


def _sql(start: str, item: str, separator: str, end: str = "") -> Shape:
    return lambda spark, size: spark.sql(
        start + separator.join(item.format(n=n, next=n + 1) for n in range(size)) + end
    )


def _common_tables(spark: SparkSession, size: int) -> DataFrame:
    steps = "".join(f", t{n + 1} AS (SELECT id + 1 AS id FROM t{n} WHERE id != {-n})" for n in range(size))
    return spark.sql(f"WITH t0 AS (SELECT id + 1 AS id FROM range(1000)){steps} SELECT * FROM t{size}")


# Each has the size that must work, and how many rows it then gives.
SHAPES: dict[str, tuple[Shape, int, int]] = {
    "chain: replace a column": (_chain(lambda frame, _: frame.withColumn("id", F.col("id") + 1)), 1000, 1000),
    "chain: add a column": (_chain(lambda frame, n: frame.withColumn(f"c{n}", F.col("id") + n)), 1000, 1000),
    "chain: filter": (_chain(lambda frame, n: frame.where(F.col("id") != 2 * n)), 1000, 500),
    "chain: filter and select": (
        _chain(
            lambda frame, n: (
                frame.where(F.col("id") != -n) if n % 2 else frame.select((F.col("id") + 1).alias("id"))
            )
        ),
        1000,
        1000,
    ),
    "chain: common tables": (_common_tables, 1000, 1000),
    "union": (_union(lambda left, right: left.union(right)), 2000, 4000),
    "union by name": (_union(lambda left, right: left.unionByName(right)), 2000, 4000),
    "union in SQL": (_sql("", "SELECT {n} AS n, 'x{n}' AS s", " UNION ALL "), 2000, 2000),
    "distinct union in SQL": (_sql("", "SELECT {n} AS n", " UNION "), 2000, 2000),
    "columns: select": (
        lambda spark, size: _wide(spark, size).select(_names(size)).where("c0 > 4"),
        10_000,
        5,
    ),
    "columns: aggregate": (
        lambda spark, size: _wide(spark, size).groupBy("c0").agg(*map(F.sum, _names(size))),
        10_000,
        10,
    ),
    "columns: join and sort": (
        lambda spark, size: _wide(spark, size).join(spark.range(5).toDF("c0"), "c0").orderBy("c1"),
        10_000,
        5,
    ),
    "columns: distinct": (lambda spark, size: _wide(spark, size).distinct(), 10_000, 10),
    "columns: replace all": (
        lambda spark, size: _wide(spark, size).withColumns({name: -F.col(name) for name in _names(size)}),
        10_000,
        10,
    ),
    "columns in SQL": (_sql("SELECT ", "id + {n} AS c{n}", ", ", " FROM range(10) ORDER BY c0"), 10_000, 10),
    "IN list": (
        lambda spark, size: spark.range(0, 10**7, 10).where(F.col("id").isin(list(range(size)))),
        100_000,
        10_000,
    ),
    "IN list in SQL": (
        _sql("SELECT * FROM range(0, 1000000, 10) WHERE string(id) IN (", "'{n}'", ", ", ")"),
        100_000,
        10_000,
    ),
}


def with_deep_stack(work: Callable[[], Any]) -> Any:
    """PySpark's client recurses over a plan, past Python's usual limit."""
    limit, stack = sys.getrecursionlimit(), threading.stack_size(_CLIENT_STACK_BYTES)
    sys.setrecursionlimit(100_000)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()
    finally:
        sys.setrecursionlimit(limit)
        threading.stack_size(stack)


def run_shape(spark: Any, shape: Shape, size: int, repeats: int = 1) -> tuple[float, int]:
    """The server's best time, from a request that is ready to the last response, and the result's rows."""
    request = spark.client._execute_plan_request_with_metadata()
    request.ClearField("operation_id")
    frame: Any = shape(spark, size)
    request.plan.CopyFrom(frame._plan.to_proto(spark.client))
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        rows = sum(response.arrow_batch.row_count for response in spark.client._stub.ExecutePlan(request))
        times.append(time.perf_counter() - start)
    return min(times), rows


def time_shapes(threads: int, repeats: int) -> Figures:
    """Milliseconds at each share of a shape's size."""
    with serve("skiff", threads) as server:
        spark = server.connect()
        return {
            f"{share:g}x": {
                f"{name}, {size:,}": 1000
                * with_deep_stack(functools.partial(run_shape, spark, shape, int(size * share), repeats))[0]
                for name, (shape, size, _) in SHAPES.items()
            }
            for share in SHARES
        }


_SHORT = {
    "SELECT 1": "SELECT 1",
    "group 100 k rows": "SELECT id % 100, count(*) FROM range(100000) GROUP BY 1",
    "join 1 M rows": "SELECT count(*) FROM range(1000000) a JOIN range(100000) b ON a.id * 7 = b.id * 3",
}
_LONG = {
    "scan": "SELECT max(hash(id)) FROM range(1000000000000000)",
    "group-by": "SELECT max(n) FROM "
    "(SELECT count(*) n FROM range(1000000000000) GROUP BY xxhash64(id) % 5000000)",
    "sorts": " UNION ALL ".join(
        f"SELECT max(n) FROM (SELECT rank() OVER (ORDER BY hash(id, {n})) n FROM range(9000000))"
        for n in range(200)
    ),
}


def _median_ms(spark: SparkSession, sql: str) -> float:
    frame, times = spark.sql(sql), []
    end = time.perf_counter() + 2
    while (start := time.perf_counter()) < end:
        frame.collect()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def _beside(server: Server, short: SparkSession, long_sql: str) -> dict[str, float]:
    other = server.connect()
    with ThreadPoolExecutor(1) as pool:
        query = pool.submit(other.sql(long_sql).collect)
        time.sleep(0.5)
        figures = {name: _median_ms(short, sql) for name, sql in _SHORT.items()}
        other.interruptAll()
        if "OPERATION_CANCELED" not in str(query.exception()):
            raise RuntimeError(f"The long query ended by itself: {query.exception()}")
        return figures


def time_neighbours(threads: int) -> Figures:
    """Median milliseconds of short queries, alone and while another session keeps every core busy."""
    with serve("skiff", threads) as server:
        short = server.connect()
        alone = {name: _median_ms(short, sql) for name, sql in _SHORT.items()}
        return {"alone": alone} | {
            f"beside {name}": _beside(server, short, sql) for name, sql in _LONG.items()
        }


def time_cancels(threads: int) -> Figures:
    """Two seconds into a long query: how long until its error arrives, and what is left a second later."""
    figures: Figures = {}
    for name, sql in _LONG.items():
        with serve("skiff", threads) as server, ThreadPoolExecutor(1) as pool:
            spark = server.connect()
            query = pool.submit(spark.sql(sql).collect)
            time.sleep(2)
            figures[name] = {"MB before": server.memory_mb("RssAnon")}
            start = time.perf_counter()
            spark.interruptAll()
            query.exception()
            figures[name]["ms until the error"] = 1000 * (time.perf_counter() - start)
            time.sleep(max(0, start + 1 - time.perf_counter()))
            figures[name]["MB a second later"] = server.memory_mb("RssAnon")
    return figures
