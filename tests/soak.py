"""Many sessions run mixed queries, cancels, errors and dropped connections against one server.

    scripts/env python tests/soak.py --seconds 600

Every answer is checked, and afterwards the server must be back where it began. SKIFF_EXECUTABLE picks the
build; a sanitizer's needs --any-memory, as its allocator holds on to what was freed.
"""

import argparse
import collections
import dataclasses
import logging
import os
import random
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import grpc
from pyspark import errors
from pyspark.sql import Window
from pyspark.sql import functions as F
from pyspark.sql.connect.session import SparkSession
from pyspark.sql.types import LongType
from servers import ENDLESS, Server
from wire import Wire, ids_in, own_channel

SESSION_TIMEOUT_SECONDS = 120
SETTLE_SECONDS = 20
# The page's history, and what the allocators keep for the threads that are left.
ALLOWED_GROWTH_KIB = 32 << 10


class User:
    def __init__(self, server, folder, number):
        self.server, self.number, self.random = server, number, random.Random(number)
        self.folder = f"{folder}/{number}"
        self.spark = self.connect()
        self.vanished = None

    def connect(self):
        spark = SparkSession(self.server.url)
        spark.client.set_retry_policies([])
        return spark

    def size(self, most=200_000):
        return int(10 * (most / 10) ** self.random.random())

    def stop(self):
        for spark in filter(None, (self.spark, self.vanished)):
            spark.stop()


def triangle(size):
    return size * (size - 1) // 2


def expect_error(condition, run):
    try:
        run()
    except errors.PySparkException as error:
        assert error.getCondition() == condition, error
    else:
        raise AssertionError(f"no {condition}")


def aggregate(user):
    size, groups = user.size(2_000_000), user.size()
    sums = (
        user.spark.range(size).groupBy((F.col("id") % groups).cast("string")).agg(F.sum("id").alias("part"))
    )
    assert tuple(sums.agg(F.count("*"), F.sum("part")).first()) == (min(size, groups), triangle(size))


def join(user):
    size = user.size()
    joined = f"range({size}) a JOIN range({size * 2}) b ON string(a.id * 2) = string(b.id)"
    sql = f"SELECT count(*), sum(a.id) FROM {joined}"
    assert tuple(user.spark.sql(sql).first()) == (size, triangle(size))


def sort(user):
    size = user.size()
    assert user.spark.range(size).orderBy(F.desc("id")).toArrow()["id"].to_pylist() == list(range(size))[::-1]


def window(user):
    size = user.size()
    ranks = user.spark.range(size).select(
        "id", F.row_number().over(Window.partitionBy(F.col("id") % 3).orderBy("id")).alias("n")
    )
    assert ranks.where("n = id div 3 + 1").count() == size


def spill(user):
    user.spark.conf.set("skiff.forceSpill", "true")
    try:
        user.random.choice([aggregate, join, sort])(user)
    finally:
        user.spark.conf.unset("skiff.forceSpill")


def own_names(user):
    """Every session uses the same names."""
    mark = f"{user.number}-{user.random.random()}"
    user.spark.conf.set("soak.mark", mark)
    user.spark.createDataFrame([(mark,)], "mark string").createOrReplaceTempView("mine")
    assert tuple(user.spark.sql("SELECT mark, '${soak.mark}' FROM mine").first()) == (mark, mark)


def cache(user):
    size = user.size()
    frame = user.spark.range(size).selectExpr("id", "string(id) AS text").cache()
    assert frame.count() == frame.where("id = bigint(text)").count() == size
    frame.unpersist()


def write_and_read(user):
    size = user.size(50_000)
    user.spark.range(size).write.mode("overwrite").parquet(user.folder)
    assert user.spark.read.parquet(user.folder).agg(F.sum("id")).first()[0] == triangle(size)


def python_function(user):
    if user.number % 16:  # Each session's workers are processes of their own.
        return aggregate(user)
    size, number = user.size(5000), user.number
    added = F.udf(lambda each: each + number, LongType(), useArrow=True)
    assert user.spark.range(size).agg(F.sum(added("id"))).first()[0] == triangle(size) + size * number


def error(user):
    size = user.size()
    condition, sql = user.random.choice(
        [
            ("DIVIDE_BY_ZERO", f"SELECT id % 1000, sum(1 / (id - {size - 1})) FROM range({size}) GROUP BY 1"),
            ("PARSE_SYNTAX_ERROR", "SELECT 1 +)"),
            ("TABLE_OR_VIEW_NOT_FOUND", "SELECT * FROM absent"),
        ]
    )
    expect_error(condition, lambda: user.spark.sql(sql).collect())


def cancel(user):
    frame = user.random.choice(
        [user.spark.sql(ENDLESS), user.spark.range(10**14).groupBy(F.col("id") % 100_003).count()]
    )
    wire = Wire(user.spark)
    stream = wire.execute(frame)
    time.sleep(user.random.random() / 10)
    while not user.spark.interruptOperation(wire.operation_id):
        time.sleep(0.01)
    try:
        list(stream)
    except grpc.RpcError as failure:
        assert "OPERATION_CANCELED" in failure.details(), failure
    else:
        raise AssertionError("an endless query ended")
    wire.release(release_all={})


def drop_and_resume(user):
    size = 600_000 + user.size()
    with own_channel(user.server) as channel:
        lost = Wire(user.spark, channel)
        responses = [next(lost.execute(user.spark.range(size)))]
    wire = Wire(user.spark)
    wire.operation_id = lost.operation_id
    responses.extend(wire.reattach(responses[-1].response_id))
    wire.release(release_all={})
    assert ids_in(responses) == list(range(size))


def drop_while_running(user):
    with own_channel(user.server) as channel:
        stream = Wire(user.spark, channel).execute(user.spark.sql(ENDLESS), reattachable=False)
        time.sleep(user.random.random() / 10)
    assert stream.code() == grpc.StatusCode.CANCELLED


def vanish(user):
    """Leaves a session with a result half read, which is closed only when this user next vanishes."""
    if user.vanished:
        user.vanished.stop()
    user.vanished = user.connect()
    with own_channel(user.server) as channel:
        assert next(Wire(user.vanished, channel).execute(user.spark.range(10**14))).operation_id


def new_session(user):
    user.spark.stop()
    user.spark = user.connect()
    assert not user.spark.catalog.tableExists("mine")


def look_at_the_page(user):
    assert user.server.get("/api/status").startswith("{")


ACTIONS = [
    *[aggregate, join, sort, window, own_names, error] * 2,
    *[spill, cache, write_and_read, python_function, cancel, drop_and_resume, drop_while_running],
    *[vanish, new_session, look_at_the_page],
]


@dataclasses.dataclass
class Report:
    done: collections.Counter = dataclasses.field(default_factory=collections.Counter)
    problems: list = dataclasses.field(default_factory=list)
    levels: dict = dataclasses.field(default_factory=dict)


def level_of(server):
    metrics = server.metrics()
    return {
        "anonymous KiB": server.status("RssAnon"),
        "counted bytes": int(metrics["skiff_memory_used_bytes"]),
        "sessions": int(metrics["skiff_sessions"]),
        "queries": int(metrics["skiff_queries_running"]),
        "descriptors": len(os.listdir(f"/proc/{server.process.pid}/fd")),
        "threads": server.status("Threads"),
    }


def excess(start, now, any_memory):
    allowed = {"sessions": 0, "queries": 0, "descriptors": 8, "counted bytes": ALLOWED_GROWTH_KIB << 10}
    if not any_memory:
        allowed["anonymous KiB"] = ALLOWED_GROWTH_KIB
    return [
        f"{name} went from {start[name]} to {now[name]}"
        for name, more in allowed.items()
        if now[name] > start[name] + more
    ]


def run(seconds, sessions, any_memory=False):
    report = Report()

    def attempt(user, action):
        try:
            action(user)
        except Exception:
            report.problems.append(f"{action.__name__}: {traceback.format_exc()}")
        return action.__name__

    def keep_busy(user):
        done = []
        while time.monotonic() < end and len(report.problems) < 10:
            done.append(attempt(user, user.random.choice(ACTIONS)))
        user.stop()
        return done

    server = Server("--session-timeout", str(SESSION_TIMEOUT_SECONDS))
    with server, tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(sessions) as pool:
        report.levels["start"] = start = level_of(server)
        first = User(server, folder, 0)
        report.done.update(attempt(first, action) for action in dict.fromkeys(ACTIONS))
        first.stop()
        users = [User(server, folder, number) for number in range(sessions)]
        end = time.monotonic() + seconds
        for done in pool.map(keep_busy, users):
            report.done.update(done)
        end = time.monotonic() + SETTLE_SECONDS
        while excess(start, level_of(server), any_memory) and time.monotonic() < end:
            time.sleep(0.2)
        report.levels["end"] = level_of(server) | {"peak KiB": server.status("VmHWM")}
        report.problems += excess(start, report.levels["end"], any_memory)
    if server.process.returncode != 0:
        report.problems.append(f"the server ended with status {server.process.returncode}")
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--sessions", type=int, default=64)
    parser.add_argument("--any-memory", action="store_true", help="do not check the resident memory")
    logging.disable()  # The client would print each error that is expected.
    report = run(**vars(parser.parse_args()))
    print(f"{report.done.total()} actions: {dict(report.done)}")
    for name, level in report.levels.items():
        print(f"{name}: {level}")
    print(*report.problems or ["no problems"], sep="\n")
    return int(bool(report.problems))


if __name__ == "__main__":
    sys.exit(main())
