"""A job that makes up sales, joins each to a product by a range of random numbers, and sums them up."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from bench.everyday_tasks import Frames, Task

_PRODUCTS = 88
_FIRST_SECOND = 1_672_531_200
_SECONDS = 2 * 365 * 86_400
_STORES = 1000
_CATALOG = [
    (n, f"product {n}", f"category {n % 8}", 2.5 + n / 4, n * 100, n * 100 + 99) for n in range(_PRODUCTS)
]
_COLUMNS = ["product_id", "product", "category", "price", "low", "high"]
# The engines draw different numbers, so the answer is what holds for any.
_CHECK = (
    "SELECT count(*), count(product), count(DISTINCT product), min(quantity), max(quantity), max(store),"
    " left(CAST(min(sold_at) AS VARCHAR), 10), max(order_id) FROM t"
)
_SUMMARIES = [
    f"SELECT category, product, quantity, sum(price * quantity) FROM {{sales}}"
    f" GROUP BY {kind} (category, product, quantity)"
    for kind in ("ROLLUP", "CUBE")
]


def _on_spark(rows: int, spark: SparkSession, out: str) -> None:
    products = spark.createDataFrame(_CATALOG, _COLUMNS)
    sales = spark.range(rows).select(
        F.col("id").alias("order_id"),
        F.from_unixtime((F.rand(1) * _SECONDS).cast("long") + _FIRST_SECOND).alias("sold_at"),
        (F.floor(F.rand(2) * 5) + 1).cast("int").alias("quantity"),
        F.floor(F.rand(3) * _STORES).cast("int").alias("store"),
        F.floor(F.rand(4) * _PRODUCTS * 100).alias("pick"),
    )
    sold = sales.join(products, sales.pick.between(products.low, products.high), "left")
    sold.drop("pick", "low", "high").write.parquet(out, compression="snappy")
    spark.read.parquet(out).createOrReplaceTempView("sales")
    for text in _SUMMARIES:
        spark.sql(text.format(sales="sales")).toArrow()


def _on_duckdb(rows: int) -> str:
    sales = f"""SELECT range AS order_id,
        strftime(make_timestamp((floor(random() * {_SECONDS})::BIGINT + {_FIRST_SECOND}) * 1000000),
            '%Y-%m-%d %H:%M:%S') AS sold_at,
        floor(random() * 5)::INT + 1 AS quantity, floor(random() * {_STORES})::INT AS store,
        floor(random() * {_PRODUCTS * 100})::BIGINT AS pick FROM range({rows})"""
    products = f"(VALUES {', '.join(map(str, _CATALOG))}) p({', '.join(_COLUMNS)})"
    sold = f"({sales}) LEFT JOIN {products} ON pick BETWEEN low AND high"
    write = f"COPY (SELECT * EXCLUDE (pick, low, high) FROM {sold}) TO '{{out}}' (FORMAT parquet)"
    summaries = [text.format(sales="read_parquet('{out}')") for text in _SUMMARIES]
    return ";".join([write, *(f"CREATE OR REPLACE TEMP TABLE summary AS {text}" for text in summaries)])


def _on_polars(rows: int, _: Frames, out: Path) -> Any:
    """As a user would write it without a left join by range, and without a cube."""
    random = np.random.default_rng(1)

    def below(end: int) -> Any:
        return (random.random(rows) * end).astype(np.int64)

    drawn = {
        "sold_at": below(_SECONDS),
        "quantity": below(5),
        "store": below(_STORES),
        "pick": below(_PRODUCTS * 100),
    }
    sales = pl.LazyFrame({"order_id": np.arange(rows), **drawn}).with_columns(
        pl.from_epoch(pl.col("sold_at") + _FIRST_SECOND).dt.strftime("%Y-%m-%d %H:%M:%S"),
        pl.col("quantity").cast(pl.Int32) + 1,
        pl.col("store").cast(pl.Int32),
    )
    products = pl.DataFrame(_CATALOG, _COLUMNS, orient="row")
    place = pl.lit(products["high"]).search_sorted(pl.col("pick")).cast(pl.Int64)
    sold = sales.with_columns(product_id=place).join(products.lazy(), "product_id", how="left")
    sold.drop("pick", "low", "high").sink_parquet(out, compression="snappy")
    keys = ["category", "product", "quantity"]
    for sets in (
        [keys[:n] for n in range(4)],
        [[k for i, k in enumerate(keys) if mask >> i & 1] for mask in range(8)],
    ):
        finest = pl.scan_parquet(out).group_by(keys).agg(total=(pl.col("price") * pl.col("quantity")).sum())
        groups = finest.collect(engine="streaming")
        pl.concat([groups.group_by(some or None).agg(pl.sum("total")) for some in sets], how="diagonal")


def sales_tasks(sizes: list[int]) -> dict[str, Task]:
    """The job for each number of rows."""
    return {
        f"{rows:,} rows": Task(
            functools.partial(_on_spark, rows),
            _on_duckdb(rows),
            functools.partial(_on_polars, rows),
            "parquet",
            _CHECK,
        )
        for rows in sizes
    }
