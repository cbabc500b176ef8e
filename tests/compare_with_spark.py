"""Runs random queries on Spark and on Skiff, and prints those on which they differ.

Usage: python tests/compare_with_spark.py sc://HOST:PORT COUNT ANSWERS.json
Spark's answers are kept in the last file, so a second run asks only Skiff.
"""

import collections
import json
import logging
import sys
from pathlib import Path

from pyspark.sql.connect.session import SparkSession
from servers import Server
from typed_queries import TypedQuery, answer, create_tables

QUERIES_PER_DATA_SET = 250
# Spark spends most of a small query's time on generating code.
QUICK_SPARK = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.shuffle.partitions": "1",
}


def session(url, data_seed):
    spark = SparkSession(url)
    for key, value in {"spark.sql.session.timeZone": "UTC", **QUICK_SPARK}.items():
        spark.conf.set(key, value)
    create_tables(spark, data_seed)
    return spark


def verdict(expected, got):
    if expected == ["error"]:
        return "both raise" if got == expected else "only Spark raises"
    return "same rows" if got == expected else "DIFFERENT"


def main(spark_url, count, path):
    logging.disable()
    known = json.loads(path.read_text()) if path.exists() else {}
    verdicts = collections.Counter()
    with Server() as server:
        for first in range(0, count, QUERIES_PER_DATA_SET):
            spark, skiff = None, session(server.url, first)
            for seed in range(first, min(count, first + QUERIES_PER_DATA_SET)):
                query = TypedQuery(seed)
                key = f"{seed} ansi={query.ansi} {query.text}"
                if key not in known:
                    spark = spark or session(spark_url, first)
                    known[key] = answer(spark, query)
                expected, got = known[key], answer(skiff, query)
                verdicts[found := verdict(expected, got)] += 1
                if found in ("DIFFERENT", "only Spark raises"):
                    print(f"{found}: {key}", flush=True)
                    for name, own, other in (("Spark", expected, got), ("Skiff", got, expected)):
                        surplus = collections.Counter(own) - collections.Counter(other)
                        print(f"  {name}: {list(surplus.elements())[:3]}")
            path.write_text(json.dumps(known))
    print(dict(verdicts))
    return int(verdicts["DIFFERENT"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])))
