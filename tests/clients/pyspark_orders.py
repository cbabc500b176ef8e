"""A job that every supported release of PySpark can run. Its argument is an empty folder."""

import datetime
import sys
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.utils import AnalysisException

spark = SparkSession.builder.master("local[2]").config("spark.sql.session.timeZone", "UTC").getOrCreate()
path = f"{sys.argv[1]}/orders"
start = datetime.datetime(2025, 1, 1, tzinfo=datetime.UTC)
rows = [(n, n % 3, start + datetime.timedelta(days=n), n % 7 * 1.25) for n in range(60)]
spark.createDataFrame(rows, "id int, store int, at timestamp, price double").write.csv(path, header=True)
orders = spark.read.csv(path, header=True, inferSchema=True).cache()
stores = spark.createDataFrame(pd.DataFrame({"store": [0, 1, 2], "town": ["Oslo", "Graz", "Cork"]}))
stores = stores.withColumnsRenamed({"town": "city"})
print(orders.dtypes, orders.count())


@F.pandas_udf("int")
def month(at: pd.Series) -> pd.Series:
    return at.dt.month


@F.pandas_udf("double")
def middle(price: pd.Series) -> float:
    return price.median()


def dear(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    return (batch[batch.price > 5] for batch in batches)


@F.udtf(returnType="letter string")
class Letters:
    def eval(self, text):
        yield from zip(text)


sales = orders.join(stores, orders.store == stores.store).select(
    "id", "city", "price", month("at").alias("month")
)
report = sales.groupBy("city", "month").agg(middle("price").alias("middle"))
report.withColumn("rank", F.rank().over(Window.partitionBy("city").orderBy("middle"))).sort(
    "city", "month"
).show()
firsts = sales.groupBy("city").applyInPandas(lambda group: group.nsmallest(1, "id"), sales.schema)
print(firsts.sort("id").toPandas().to_dict("list"), orders.mapInPandas(dear, orders.schema).count())
print(stores.select(F.udf(lambda city: [city[0], city[-1]], "array<string>")("city")).collect())
print(Letters(F.lit("ab")).collect())

spark.udf.register("shout", lambda text: text.upper())
sales.createOrReplaceTempView("sales")
query = "SELECT shout(city) AS city, count(*) AS n FROM sales WHERE id < :top GROUP BY 1 ORDER BY 1"
print(spark.sql(query, {"top": 10}).collect(), [table.name for table in spark.catalog.listTables()])
totals = sales.rdd.map(lambda row: (row.city, row.id)).reduceByKey(max)
print(sorted(totals.map(lambda pair: Row(city=pair[0], last=pair[1])).toDF().collect()))
try:
    spark.table("missing")
except AnalysisException as error:
    print("TABLE_OR_VIEW_NOT_FOUND" in str(error))
spark.stop()
