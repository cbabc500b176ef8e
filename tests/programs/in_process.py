"""Prints where row functions behave otherwise on subinterpreters than in workers."""

import os
import threading
import time

import numpy as np
from pyspark import TaskContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from skiff.shim import placement

spark = SparkSession.builder.getOrCreate()
server = placement.current.server.process.pid
one = spark.range(1)


def outcome(frame, in_process=True):
    spark.conf.set("skiff.inProcessUdfs", in_process)
    try:
        return frame.collect()
    except PySparkException as error:
        return str(error)


def agree(frame):
    here, there = outcome(frame), outcome(frame, False)
    if here != there and not type(here) is type(there) is str:
        print(frame, str(here)[-100:], str(there)[-100:])


def process_of(function, kind="int"):
    return outcome(one.select(F.udf(function, kind)()))[0][0]


assert process_of(lambda: os.getpid()) == server
assert process_of(lambda: os.getpid() + int(np.float64(0))) != server
assert process_of(lambda: [os.getpid()], "array<int>") != [server]
count = spark.sparkContext.accumulator(0)
assert process_of(lambda: count.add(1) or os.getpid()) != server and count.value == 1

rows = spark.range(0, 30_000, 1, 3).selectExpr(
    "nullif(id, 7) n", "id % 2 = 0 b", "tinyint(id % 9) t", "float(id / 4) f", "repeat('é', id % 9) s"
)
agree(
    rows.select(
        F.udf(lambda *values: repr(values))(*rows.columns), F.udf(lambda b: not b, "boolean")(b=rows.b)
    )
)
agree(rows.select(F.udf(lambda: TaskContext.get().partitionId(), "int")()))
for arrow in (True, False):
    for kind in ("string", "boolean", "tinyint", "long", "float", "double"):
        for value in (None, True, 3, 300, 2**70, 2.0, 2.5, "4", "x", [1]):
            agree(
                one.select(F.udf(lambda value=value: value, kind, useArrow=arrow)().alias(f"{arrow} {value}"))
            )

assert "ZeroDivisionError" in outcome(one.select(F.udf(lambda n: 1 // n)("id")))


def spin():
    while True:
        pass


threading.Timer(1, spark.interruptAll).start()
assert "OPERATION_CANCELED" in outcome(one.select(F.udf(spin)()))
time.sleep(0.2)
with open(f"/proc/{server}/stat") as before, open(f"/proc/{server}/stat") as after:
    ticks = int(before.read().split()[13])
    time.sleep(0.5)
    assert int(after.read().split()[13]) - ticks < 10, "the function still runs"
assert process_of(lambda: os.getpid()) == server
print("checked")
