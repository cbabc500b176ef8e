"""Runs the TPC-DS and SSB queries of ../shared on Spark and on Skiff, and prints those on which they differ.

Usage: python tests/compare_public_queries.py sc://HOST:PORT TPCDS_PARQUET_FOLDER ANSWERS.json
Spark's answers are kept in the last file, so a second run asks only Skiff.
"""

import json
import sys
from pathlib import Path

from pyspark.sql.connect.session import SparkSession
from servers import ROOT, Server
from typed_queries import format_cell

QUERIES = ROOT.parent / "shared/conformance/spark-4.2.0"
PLACE = """element_at(array('UNITED STATES', 'UNITED KINGDOM', 'CHINA'), int(id % 3) + 1) AS {0}_nation,
    element_at(array('AMERICA', 'EUROPE', 'ASIA'), int(id % 3) + 1) AS {0}_region,
    left({0}_nation, 9) || id % 7 AS {0}_city"""
# Made-up rows with the columns and values that the SSB queries ask for.
SSB_TABLES = {
    "date": """SELECT id AS d_datekey, date_add(DATE'1992-01-01', int(id)) AS day, year(day) AS d_year,
        weekofyear(day) AS d_weeknuminyear, date_format(day, 'MMMyyyy') AS d_yearmonth,
        d_year * 100 + month(day) AS d_yearmonthnum FROM range(2557)""",
    "customer": f"SELECT id AS c_custkey, {PLACE.format('c')} FROM range(211)",
    "supplier": f"SELECT id AS s_suppkey, {PLACE.format('s')} FROM range(43)",
    "part": """SELECT id AS p_partkey, 'MFGR#' || (id % 2 + 1) AS p_mfgr, p_mfgr || id % 5 AS p_category,
        p_category || id % 41 AS p_brand1 FROM range(821)""",
    "lineorder": """SELECT id % 2557 AS lo_orderdate, id % 211 AS lo_custkey, id % 43 AS lo_suppkey,
        id % 821 AS lo_partkey, id % 50 AS lo_quantity, id % 11 AS lo_discount, id % 9973 AS lo_extendedprice,
        id % 997 AS lo_revenue, id % 499 AS lo_supplycost FROM range(300000)""",
}


def session(url, suite, tpcds_folder):
    spark = SparkSession(url)
    for name, query in SSB_TABLES.items() if suite == "ssb" else ():
        spark.sql(query).createTempView(name)
    for file in tpcds_folder.glob("*.parquet") if suite == "tpcds" else ():
        table = spark.read.parquet(str(file))
        table.withColumnRenamed("c_last_review_date_sk", "c_last_review_date").createTempView(file.stem)
    return spark


def answer(spark, text):
    frame = spark.sql(text)
    return [frame.schema.simpleString(), *sorted("\t".join(map(format_cell, row)) for row in frame.collect())]


def main(spark_url, tpcds_folder, path):
    known = json.loads(path.read_text()) if path.exists() else {}
    different = 0
    with Server() as server:
        for suite in ("ssb", "tpcds"):
            spark, skiff = (session(url, suite, tpcds_folder) for url in (spark_url, server.url))
            for file in sorted((QUERIES / suite).glob("*.sql")):
                if file.name not in known:
                    known[file.name] = answer(spark, file.read_text())
                    path.write_text(json.dumps(known))
                expected, got = known[file.name], answer(skiff, file.read_text())
                if got != expected:
                    different += 1
                    print(
                        file.name,
                        [row for row in expected if row not in got][:2],
                        "from Spark, but",
                        flush=True,
                    )
                    print(" ", [row for row in got if row not in expected][:2], flush=True)
    print(f"{len(known) - different} queries agree, and {different} differ")
    return int(different > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
