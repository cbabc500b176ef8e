"""An ordinary PySpark job: makes a year of orders, stores them as Parquet, and reports on them.

skiff submit examples/sales_report.py [ORDERS]
"""

import sys
import tempfile

from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

STORES = [(0, "Oslo", "north"), (1, "Tallinn", "north"), (2, "Lisbon", "south"), (3, "Naples", "south")]


def make_orders(spark: SparkSession, count: int) -> DataFrame:
    def pick(salt: int, choices: int) -> Column:
        return F.pmod(F.hash("id", F.lit(salt)), F.lit(choices))

    return spark.range(count).select(
        "id",
        pick(1, len(STORES)).alias("store_id"),
        F.date_add(F.lit("2025-01-01").cast("date"), pick(2, 365)).alias("day"),
        (pick(3, 5) + 1).alias("quantity"),
        (pick(4, 10_000) / 100).cast("decimal(8,2)").alias("price"),
    )


def main(count: int) -> None:
    spark = SparkSession.builder.master("local[*]").appName("sales report").getOrCreate()
    stores = spark.createDataFrame(STORES, "store_id int, city string, region string")
    with tempfile.TemporaryDirectory() as folder:
        make_orders(spark, count).write.parquet(f"{folder}/orders")
        sales = spark.read.parquet(f"{folder}/orders").join(stores, "store_id")

        by_revenue = Window.partitionBy("region").orderBy(F.desc("revenue"))
        (
            sales.groupBy("region", "city")
            .agg(F.count("*").alias("orders"), F.sum(F.col("quantity") * F.col("price")).alias("revenue"))
            .withColumn("rank", F.rank().over(by_revenue))
            .orderBy("region", "rank")
            .show()
        )

        sales.createOrReplaceTempView("sales")
        spark.sql("""
            SELECT quarter(day) AS quarter, round(avg(quantity * price), 2) AS average_order
            FROM sales
            WHERE price > (SELECT avg(price) FROM sales)
            GROUP BY quarter
            ORDER BY quarter
        """).show()
    spark.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
