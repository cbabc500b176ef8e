"""What programs for classic Spark rely on, and Connect does otherwise. spark-submit printed the .out."""

import logging
import sys

from pyspark import InheritableThread
from pyspark.sql import Catalog, DataFrameWriter, GroupedData, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.utils import AnalysisException

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
sc, base = spark.sparkContext, sys.argv[1]
sc.setLogLevel("OFF")
logging.disable(logging.ERROR)
frame = spark.range(12).withColumn("k", F.col("id") % 3)

print(spark.conf.get("spark.master"), spark.conf.get("spark.app.id") == sc.applicationId, spark._sc is sc)
print(spark.newSession().conf.get("spark.sql.shuffle.partitions"), hasattr(frame, "k"), hasattr(frame, "z"))
owners = {
    SparkSession: spark,
    Catalog: spark.catalog,
    GroupedData: frame.groupBy(),
    DataFrameWriter: frame.write,
}
print([isinstance(value, kind) for kind, value in owners.items()])

for mistake in (
    lambda: frame.select("z"),
    lambda: frame["z"],
    lambda: frame.union(frame.select("id")),
    lambda: spark.table("missing"),
    lambda: spark.read.parquet(f"{base}/missing"),
):
    try:
        mistake()
    except AnalysisException as error:
        print(error.getCondition())

parts = []
for k in range(3):
    frame.where(frame.k == k).createOrReplaceTempView("current")
    parts += [
        spark.sql("SELECT max(current.id) FROM current"),
        spark.table("current").agg(F.min("current.id")),
    ]
spark.catalog.dropTempView("current")
print([part.first()[0] for part in parts], spark.catalog.listTables())

frame.limit(5).write.parquet(f"{base}/seen")
new = frame.join(spark.read.parquet(f"{base}/seen"), "id", "anti")
new.write.mode("append").parquet(f"{base}/seen")
print(new.count(), spark.read.parquet(f"{base}/seen").count())

print(frame.select([F.udf(lambda n: n + step, "long")("id").alias("n") for step in (1, 2)]).first())  # noqa: B023
print(frame.select(F.udf(lambda n: n + 0.5)(F.udf(lambda n: n)("id"))).first()[0])

print(spark.read.csv(sc.parallelize(["a,b", "1,x", "2,y", "3,z"], 3), header=True).collect())
numbers = sc.parallelize(range(100), 4)
print([numbers.repartition(count).glom().map(sum).collect() for count in (2, 3, 7, 8)])
print(numbers.takeSample(False, 3, 1), numbers.takeSample(True, 15, 2), sc.range(4).takeSample(False, 9, 3))
numbers.saveAsPickleFile(f"{base}/pickles")
print(sc.pickleFile(f"{base}/pickles").sum(), sc.runJob(numbers, lambda items: [sum(items)], [2, 1]))
thread = InheritableThread(lambda: print(frame.count()))
thread.start()
thread.join()
spark.stop()
