"""A job for Ibis. Its arguments are a server's URL and an empty folder."""

import sys

import ibis
import pandas as pd
from ibis import _
from pyspark.sql import SparkSession

connection = ibis.pyspark.connect(SparkSession.builder.remote(sys.argv[1]).getOrCreate())
path = f"{sys.argv[2]}/orders.parquet"
days = pd.date_range("2025-01-01", periods=90).date
pd.DataFrame({"id": range(90), "store": [0, 1, 2] * 30, "day": days, "price": [1.25, 4.0] * 45}).to_parquet(
    path
)
orders = connection.read_parquet(path, table_name="ibis_orders")
stores = ibis.memtable({"store": [0, 1, 2], "city": ["Oslo", "Graz", None]})

report = (
    orders.join(stores, "store")
    .filter(_.id > orders.id.mean() - 40)
    .group_by(city=_.city.fill_null("?").upper(), month=_.day.month())
    .agg(revenue=(_.price * 1.25).sum(), dear=_.id.count(where=_.price > 2), last=_.day.max())
    .mutate(rank=ibis.rank().over(group_by="city", order_by=ibis.desc("revenue")))
    .order_by("city", "month")
)
print(report.schema().types, report.to_pandas().to_csv(index=False), sep="\n")
connection.raw_sql("DROP TABLE IF EXISTS ibis_report")
table = connection.create_table("ibis_report", report)
wide = table.pivot_wider(id_cols="month", names_from="city", values_from="dear", names_sort=True)
print(wide.order_by("month").to_pyarrow().to_pylist(), "ibis_report" in connection.list_tables())
print(table.city.re_extract("([AEIOU])", 1).nunique().execute(), orders.price.median().execute())
connection.raw_sql("DROP TABLE ibis_report")
