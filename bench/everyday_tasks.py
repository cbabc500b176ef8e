"""Everyday work on TPC-H's tables, as each engine's user would write it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

Frames = dict[str, pl.LazyFrame]


@dataclass(frozen=True)
class Task:
    """An engine whose form is missing sits the task out. In SQL, `{out}` is a path that is free.

    A task that writes names the format, and its answer is `check` of what it wrote, read by DuckDB as `t`.
    For one that reads a format, the path holds `orders` in it.
    """

    spark: str | Callable[[SparkSession, str], Any]
    duckdb: str | None = None
    polars: Callable[[Frames, Path], Any] | None = None
    writes: str | None = None
    check: str = "SELECT count(*), sum(o_custkey), max(o_comment) FROM t"
    reads: str | None = None


def _inferring(form: str, scan: Callable[[Path], pl.LazyFrame]) -> Task:
    def on_spark(spark: SparkSession, path: str) -> Any:
        orders = spark.read.load(path, form, header=True, inferSchema=True)
        return orders.groupBy("o_orderpriority").agg(F.sum("o_custkey")).toArrow()

    return Task(
        on_spark,
        f"SELECT o_orderpriority, sum(o_custkey) FROM read_{form}('{{out}}') GROUP BY 1",
        lambda _, path: scan(path).group_by("o_orderpriority").agg(pl.sum("o_custkey")),
        reads=form,
    )


def _same_sql(text: str, polars: Callable[[Frames, Path], Any] | None) -> Task:
    return Task(text, text, polars)


def _group_by(*keys: str, table: str = "lineitem", value: str = "l_suppkey") -> Task:
    groups = f"SELECT count(*) n, max({value}) m FROM {table} GROUP BY {', '.join(keys)}"
    return _same_sql(
        f"SELECT count(*), max(n), sum(m) FROM ({groups})",
        lambda t, _: (
            t[table]
            .group_by(keys)
            .agg(n=pl.len(), m=pl.max(value))
            .select(pl.len(), pl.max("n"), pl.col("m").cast(pl.Int64).sum())
        ),
    )


def _ranked(spark: SparkSession, _: str) -> Any:
    by_customer = Window.partitionBy("o_custkey").orderBy("o_orderdate", "o_orderkey")
    ranks = F.row_number().over(by_customer).alias("n"), F.lag("o_totalprice").over(by_customer).alias("p")
    return spark.table("orders").select(*ranks).agg(F.sum("n"), F.sum("p")).toArrow()


def _ranked_on_polars(t: Frames, _: Path) -> pl.LazyFrame:
    def over(value: pl.Expr) -> pl.Expr:
        return value.over("o_custkey", order_by=["o_orderdate", "o_orderkey"])

    ranks = t["orders"].select(n=over(pl.int_range(1, pl.len() + 1)), p=over(pl.col("o_totalprice").shift()))
    return ranks.sum()


def _word_count(spark: SparkSession, _: str) -> Any:
    words = spark.table("orders").select(F.explode(F.split("o_comment", " ")).alias("word"))
    return words.groupBy("word").count().toArrow()


def _long_chain(spark: SparkSession, _: str) -> Any:
    frame = spark.range(100)
    for step in range(30):
        frame = frame.withColumns({f"c{step}": F.col("id") * step, "id": F.col("id") + 1}).where("id >= 0")
    return frame.toArrow()


def _unit_test(spark: SparkSession, _: str) -> Any:
    rows = spark.createDataFrame([(n, f"k{n % 3}") for n in range(20)], "n int, k string")
    return rows.join(rows.groupBy("k").agg(F.sum("n").alias("total")), "k").toArrow()


def _to_pandas(spark: SparkSession, _: str) -> Any:
    customers: Any = spark.table("customer").toPandas()
    return pd.DataFrame([customers.shape])


def _from_pandas(spark: SparkSession, _: str) -> Any:
    numbers = pd.Series(range(1_000_000))
    frame = spark.createDataFrame(pd.DataFrame({"n": numbers, "x": numbers / 2}))
    return frame.agg(F.sum("n"), F.sum("x")).toArrow()


_NESTED = "SELECT o_custkey, {collect}({struct}) l FROM orders GROUP BY 1"
_PRICE = pl.col("o_totalprice")
TASKS = {
    "to CSV": Task(
        lambda spark, out: spark.table("orders").write.csv(out, header=True),
        "COPY orders TO '{out}' (FORMAT csv)",
        lambda t, out: t["orders"].sink_csv(out),
        writes="csv",
    ),
    "to JSON": Task(
        lambda spark, out: spark.table("orders").write.json(out),
        "COPY orders TO '{out}' (FORMAT json)",
        lambda t, out: t["orders"].sink_ndjson(out),
        writes="json",
    ),
    "infer CSV and group": _inferring("csv", pl.scan_csv),
    "infer JSON and group": _inferring("json", pl.scan_ndjson),
    "copy Parquet": Task(
        lambda spark, out: spark.table("lineitem").write.parquet(out, compression="snappy"),
        "COPY lineitem TO '{out}' (FORMAT parquet)",
        lambda t, out: t["lineitem"].sink_parquet(out, compression="snappy"),
        writes="parquet",
        check="SELECT count(*), sum(l_extendedprice), max(l_comment) FROM t",
    ),
    "sort and write": Task(
        lambda spark, out: (
            spark.table("orders").sort("o_totalprice").write.parquet(out, compression="snappy")
        ),
        "COPY (FROM orders ORDER BY o_totalprice) TO '{out}' (FORMAT parquet)",
        lambda t, out: t["orders"].sort("o_totalprice").sink_parquet(out, compression="snappy"),
        writes="parquet",
    ),
    "partitioned write": Task(
        lambda spark, out: (
            spark.table("orders")
            .withColumn("y", F.year("o_orderdate"))
            .write.parquet(out, partitionBy="y", compression="snappy")
        ),
        "COPY (SELECT *, year(o_orderdate) y FROM orders) TO '{out}' (FORMAT parquet, PARTITION_BY y)",
        lambda t, out: (
            t["orders"]
            .with_columns(y=pl.col("o_orderdate").dt.year())
            .sink_parquet(pl.PartitionBy(out, key="y"), compression="snappy", mkdir=True)
        ),
        writes="parquet",
    ),
    "rank and lag": Task(
        _ranked,
        "SELECT sum(n), sum(p) FROM (SELECT row_number() OVER w n, lag(o_totalprice) OVER w p FROM orders"
        " WINDOW w AS (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey))",
        _ranked_on_polars,
    ),
    "running total": _same_sql(
        "SELECT max(s), min(s) FROM (SELECT sum(o_totalprice) OVER (ORDER BY o_orderdate, o_orderkey"
        " ROWS UNBOUNDED PRECEDING) s FROM orders)",
        lambda t, _: (
            t["orders"]
            .sort("o_orderdate", "o_orderkey")
            .select(s=_PRICE.cum_sum())
            .select(a=pl.max("s"), b=pl.min("s"))
        ),
    ),
    "cube": _same_sql(
        "SELECT l_returnflag, l_linestatus, l_shipmode, sum(l_quantity) FROM lineitem"
        " GROUP BY CUBE (l_returnflag, l_linestatus, l_shipmode)",
        None,
    ),
    "few groups": _group_by("l_linenumber"),
    "few string groups": _group_by("l_shipmode", "l_shipinstruct"),
    "many groups": _group_by("l_partkey"),
    "a group a row": _group_by("l_partkey", "l_orderkey"),
    "many string groups": _group_by("l_comment"),
    "distinct count": _same_sql(
        "SELECT count(DISTINCT l_partkey) FROM lineitem",
        lambda t, _: t["lineitem"].select(pl.col("l_partkey").n_unique()),
    ),
    "distinct counts by group": _same_sql(
        "SELECT l_shipmode, count(DISTINCT l_partkey), count(DISTINCT l_suppkey) FROM lineitem GROUP BY 1",
        lambda t, _: t["lineitem"].group_by("l_shipmode").agg(pl.col("l_partkey", "l_suppkey").n_unique()),
    ),
    "string join": _same_sql(
        "SELECT count(*), sum(a.o_custkey - b.o_orderkey)"
        " FROM orders a JOIN orders b ON a.o_comment = b.o_comment",
        lambda t, _: (
            t["orders"]
            .join(t["orders"], on="o_comment")
            .select(pl.len(), (pl.col("o_custkey") - pl.col("o_orderkey_right")).sum())
        ),
    ),
    "LIKE": _same_sql(
        "SELECT count(*) FROM lineitem WHERE l_comment LIKE '%regular%'",
        lambda t, _: (
            t["lineitem"].filter(pl.col("l_comment").str.contains("regular", literal=True)).select(pl.len())
        ),
    ),
    "regex": Task(
        "SELECT sum(length(regexp_replace(o_comment, '[aeiou]+ ', '_'))) FROM orders",
        "SELECT sum(length(regexp_replace(o_comment, '[aeiou]+ ', '_', 'g'))) FROM orders",
        lambda t, _: t["orders"].select(
            pl.col("o_comment").str.replace_all("[aeiou]+ ", "_").str.len_chars().cast(pl.Int64).sum()
        ),
    ),
    "word count": Task(
        _word_count,
        "SELECT word, count(*) FROM (SELECT unnest(string_split(o_comment, ' ')) word FROM orders)"
        " GROUP BY 1",
        lambda t, _: (
            t["orders"].select(word=pl.col("o_comment").str.split(" ").explode()).group_by("word").len()
        ),
    ),
    "nested": Task(
        "SELECT max(size(l)), sum(size(filter(l, o -> o.price > 200000))) FROM ("
        + _NESTED.format(collect="collect_list", struct="struct(o_orderdate AS day, o_totalprice AS price)")
        + ")",
        "SELECT max(len(l)), sum(len(list_filter(l, lambda o: o.price > 200000))) FROM ("
        + _NESTED.format(collect="list", struct="struct_pack(day := o_orderdate, price := o_totalprice)")
        + ")",
        lambda t, _: (
            t["orders"]
            .group_by("o_custkey")
            .agg(l=pl.struct(day="o_orderdate", price="o_totalprice"))
            .select(
                a=pl.col("l").list.len().max(),
                b=pl.col("l").list.filter(pl.element().struct["price"] > 200000).list.len().sum(),
            )
        ),
    ),
    "top-k": _same_sql(
        "SELECT * FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100",
        lambda t, _: (
            t["lineitem"]
            .sort("l_extendedprice", "l_orderkey", "l_linenumber", descending=[True, False, False])
            .head(100)
        ),
    ),
    "toArrow": Task(lambda spark, _: pd.DataFrame([spark.table("orders").toArrow().shape])),
    "toPandas": Task(_to_pandas),
    "createDataFrame": Task(_from_pandas),
    "long chain": Task(_long_chain),
    "unit test": Task(_unit_test),
    "select 1": Task("SELECT 1"),
}
