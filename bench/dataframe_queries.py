"""TPC-H queries written with the DataFrame API. Each has the answer of the SQL query of its number."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sf
from pyspark.sql.functions import col


def _discounted_price() -> Column:
    return col("l_extendedprice") * (1 - col("l_discount"))


def _pricing_summary(spark: SparkSession) -> DataFrame:
    return (
        spark.table("lineitem")
        .where(col("l_shipdate") <= date(1998, 9, 2))
        .groupBy("l_returnflag", "l_linestatus")
        .agg(
            sf.sum("l_quantity"),
            sf.sum("l_extendedprice"),
            sf.sum(_discounted_price()),
            sf.sum(_discounted_price() * (1 + col("l_tax"))),
            sf.avg("l_quantity"),
            sf.avg("l_extendedprice"),
            sf.avg("l_discount"),
            sf.count("*"),
        )
        .orderBy("l_returnflag", "l_linestatus")
    )


def _shipping_priority(spark: SparkSession) -> DataFrame:
    customer, orders, lineitem = map(spark.table, ("customer", "orders", "lineitem"))
    day = date(1995, 3, 15)
    return (
        customer.where(customer.c_mktsegment == "BUILDING")
        .join(orders.where(orders.o_orderdate < day), customer.c_custkey == orders.o_custkey)
        .join(lineitem.where(lineitem.l_shipdate > day), orders.o_orderkey == lineitem.l_orderkey)
        .groupBy("l_orderkey", "o_orderdate", "o_shippriority")
        .agg(sf.sum(_discounted_price()).alias("revenue"))
        .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .orderBy(sf.desc("revenue"), "o_orderdate")
        .limit(10)
    )


def _order_priority(spark: SparkSession) -> DataFrame:
    late = spark.table("lineitem").where(col("l_commitdate") < col("l_receiptdate"))
    return (
        spark.table("orders")
        .where(col("o_orderdate").between(date(1993, 7, 1), date(1993, 9, 30)))
        .join(late, col("o_orderkey") == col("l_orderkey"), "left_semi")
        .groupBy("o_orderpriority")
        .count()
        .orderBy("o_orderpriority")
    )


def _local_supplier_volume(spark: SparkSession) -> DataFrame:
    same_nation = col("c_nationkey") == col("s_nationkey")
    return (
        spark.table("customer")
        .join(spark.table("orders"), col("c_custkey") == col("o_custkey"))
        .join(spark.table("lineitem"), col("l_orderkey") == col("o_orderkey"))
        .join(spark.table("supplier"), (col("l_suppkey") == col("s_suppkey")) & same_nation)
        .join(spark.table("nation"), col("s_nationkey") == col("n_nationkey"))
        .join(spark.table("region"), col("n_regionkey") == col("r_regionkey"))
        .where((col("r_name") == "ASIA") & col("o_orderdate").between(date(1994, 1, 1), date(1994, 12, 31)))
        .groupBy("n_name")
        .agg(sf.sum(_discounted_price()).alias("revenue"))
        .orderBy(col("revenue").desc())
    )


def _revenue_change(spark: SparkSession) -> DataFrame:
    return (
        spark.table("lineitem")
        .where(col("l_shipdate").between(date(1994, 1, 1), date(1994, 12, 31)))
        .where(col("l_discount").between(Decimal("0.05"), Decimal("0.07")) & (col("l_quantity") < 24))
        .agg(sf.sum(col("l_extendedprice") * col("l_discount")))
    )


def _customer_distribution(spark: SparkSession) -> DataFrame:
    ordinary = spark.table("orders").where(~col("o_comment").like("%special%requests%"))
    return (
        spark.table("customer")
        .join(ordinary, col("c_custkey") == col("o_custkey"), "left")
        .groupBy("c_custkey")
        .agg(sf.count("o_orderkey").alias("c_count"))
        .groupBy("c_count")
        .count()
        .orderBy(sf.desc("count"), sf.desc("c_count"))
    )


def _promotion_effect(spark: SparkSession) -> DataFrame:
    promoted = sf.when(col("p_type").startswith("PROMO"), _discounted_price()).otherwise(0)
    return (
        spark.table("lineitem")
        .where(col("l_shipdate").between(date(1995, 9, 1), date(1995, 9, 30)))
        .join(spark.table("part"), col("l_partkey") == col("p_partkey"))
        .agg(100 * sf.sum(promoted) / sf.sum(_discounted_price()))
    )


DATAFRAME_QUERIES: dict[int, Callable[[SparkSession], DataFrame]] = {
    1: _pricing_summary,
    3: _shipping_priority,
    4: _order_priority,
    5: _local_supplier_volume,
    6: _revenue_change,
    13: _customer_distribution,
    14: _promotion_effect,
}
