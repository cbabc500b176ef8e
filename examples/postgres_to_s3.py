"""Copies a table to Parquet: postgres_to_s3.py JDBC_URL TABLE PATH, with PGUSER and PGPASSWORD set."""

import os
import sys

from pyspark.sql import SparkSession

url, table, path = sys.argv[1:]
login = {"user": os.environ["PGUSER"], "password": os.environ["PGPASSWORD"]}
spark = SparkSession.builder.appName(f"copy {table}").getOrCreate()
spark.read.jdbc(url, table, properties=login).write.parquet(path, mode="overwrite", compression="zstd")
print(spark.read.parquet(path).count(), "rows")
