"""Sends random and mutated plans to a server, which must answer each and live.

    scripts/env python tests/fuzz_plans.py --seed 1 --count 100000

The server runs in an empty folder, and every path in a plan is made one inside it.
"""

import argparse
import collections
import datetime
import decimal
import math
import random
import re
import sys
import tempfile
import time
import uuid

import grpc
from google.protobuf.descriptor import FieldDescriptor as Field
from pyspark.sql import Window
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from servers import Server
from wire import as_field, own_channel

SERVICE = "/spark.connect.SparkConnectService"
PATIENCE_SECONDS = 1  # Then the call is cancelled, which must end its query.
CANCEL_SECONDS = 20
COLUMNS = ["id", "s", "d", "m", "a", "p", "r", "t", "b", "r.x", "*", "r.*", "v.id"]
WORDS = [
    *[
        "",
        "`",
        "``",
        "a.b.c",
        ".",
        "é",
        "\0",
        "%",
        "(",
        "[a-",
        "v",
        "w",
        "default",
        "inner",
        "left",
        "backward",
        "{}",
    ],
    *[
        "int",
        "string",
        "array<int>",
        "map<int,int>",
        "decimal(38,38)",
        "x int, y string",
        "void",
        "variant",
        "UTC",
    ],
    *[
        "parquet",
        "csv",
        "json",
        "text",
        "SELECT * FROM v",
        "SELECT :a, ?",
        "id > 1",
        "50%",
        "mean",
        "1 day",
        "yyyy",
    ],
]
INTEGERS = [0, 0, 1, 1, 1, 2, 2, 3, 7, -1, -1, 39, 1000, 2**31 - 1, -(2**31)]
REALS = [0.0, 0.5, 1.0, -1.0, 1e30, math.inf, math.nan]


def seed_frames(spark):
    row = (
        1,
        "x",
        1.5,
        decimal.Decimal("2.50"),
        [1, None],
        {"k": 1},
        (1, "y"),
        datetime.datetime(2020, 1, 2),
        b"b",
    )
    schema = "id long, s string, d double, m decimal(9,2), a array<int>, p map<string,int>"
    data = spark.createDataFrame(
        [row, (2, *[None] * 8), row], f"{schema}, r struct<x:int,y:string>, t timestamp, b binary"
    )
    data.createTempView("v")
    plain, numbers = spark.table("v").select("id", "s", "d"), spark.range(0, 9, 2, 2)
    frame = Window.partitionBy("s").orderBy("id")
    return [
        data.select(
            F.col("r.x"), F.col("a")[0], F.col("r").withField("z", F.lit([1, 2])), F.col("m").cast("int")
        ),
        data.select(
            F.transform("a", lambda x, i: x + i), F.explode("p"), F.when(F.col("id").isin(1, 2), "s")
        ),
        data.select(
            F.lit(row[3]), F.lit(row[7]), F.lit(datetime.timedelta(1)), F.substring("s", 1, 2), data["*"]
        ),
        data.select(F.aggregate("a", F.lit(0), lambda x, y: x + y), F.to_json("r"), F.window("t", "1 day")),
        plain.where("id > 0").orderBy(F.desc("s")).offset(1).limit(2),
        plain.groupBy("s").agg(F.sum("d"), F.count_distinct("id"), F.percentile_approx("d", 0.5)),
        plain.cube("s", "id").agg(F.grouping_id()),
        plain.groupingSets([["s"], []], "s").count(),
        plain.groupBy("s").pivot("id", [1, 2]).max("d"),
        plain.unpivot("s", ["id", "d"], "k", "n"),
        plain.select(
            F.sum("d").over(frame.rowsBetween(-1, 1)), F.lag("s", 1).over(frame), F.ntile(2).over(frame)
        ),
        plain.select(F.max("d").over(frame.rangeBetween(-1, 1))),
        plain.join(numbers, "id", "full").drop("d").withColumnRenamed("s", "w").dropDuplicates(["w"]),
        plain.join(numbers.hint("broadcast"), plain.id < numbers.id, "left_anti")
        .alias("w")
        .toDF("a", "b", "c"),
        plain.lateralJoin(numbers.where(F.col("id") > F.col("d").outer())),
        plain.where(numbers.where(F.col("id") > F.col("d").outer()).exists()).withColumn(
            "n", numbers.limit(1).scalar()
        ),
        plain.where(F.col("id").isin(numbers)),
        plain.unionByName(numbers, allowMissingColumns=True).exceptAll(plain).intersect(plain),
        plain.sample(True, 0.5, 1).repartition(3, "s").repartitionByRange(2, "id").coalesce(1),
        plain.fillna(0).dropna(thresh=1).replace("x", "y").sampleBy("s", {"y": 1.0}, 1),
        plain.to(plain.select("s", "id").schema).observe("seen", F.count("id")),
        *[
            plain.describe(),
            plain.summary("50%"),
            plain.crosstab("s", "id"),
            plain.freqItems(["s"]),
            plain.transpose(),
        ],
        spark.tvf.stack(F.lit(2), F.lit(1), F.lit(2)),
        spark.sql("SELECT :a FROM v", {"a": 1}),
        spark.read.schema("x int").option("header", "true").csv("file"),
    ]


def messages_in(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for each in value if field.is_repeated else [value]:
                yield from messages_in(each)


def confine_paths(request):
    for message in messages_in(request):
        for field, value in message.ListFields():
            if field.name == "path":
                message.path = "folder"
            elif field.name == "paths":
                value[:] = ["folder"]


class Plans:
    def __init__(self, spark, seed):
        self.random = random.Random(seed)
        self.seeds = [frame._plan.to_proto(spark.client).root for frame in seed_frames(spark)]
        self.parts = collections.defaultdict(list)
        for part in (part for seed in self.seeds for part in messages_in(seed)):
            self.parts[part.DESCRIPTOR.full_name].append(part)
        self.functions = sorted(row[0] for row in spark.sql("SHOW SYSTEM FUNCTIONS").collect())

    def scalar(self, field, old=b""):
        choose = self.random.choice
        if field.type == Field.TYPE_STRING:
            return choose(self.functions if field.name == "function_name" else choose([COLUMNS, WORDS]))
        if field.type == Field.TYPE_BYTES:
            return self.damaged(old or self.random.randbytes(8))
        if field.type == Field.TYPE_ENUM:
            return choose([*field.enum_type.values_by_number, 99])
        if field.type == Field.TYPE_BOOL:
            return choose([True, False])
        if field.type in (Field.TYPE_DOUBLE, Field.TYPE_FLOAT):
            return choose(REALS)
        if field.type in (Field.TYPE_UINT32, Field.TYPE_UINT64):
            return abs(choose(INTEGERS))
        return choose(INTEGERS + [2**63 - 1, -(2**63)] * (field.type == Field.TYPE_INT64))

    def damaged(self, data):
        data = bytearray(data)
        for _ in range(self.random.randint(1, 3)):
            data[self.random.randrange(len(data))] = self.random.choice(
                [0, 1, 127, 255, self.random.randrange(256)]
            )
        return bytes(data[: self.random.choice([None, None, None, len(data) // 2 + 1])])

    def set_field(self, message, field, depth):
        held = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            key, value = field.message_type.fields
            if value.message_type:
                self.fill(held[self.scalar(key)], depth - 1)
            else:
                held[self.scalar(key)] = self.scalar(value)
        elif field.is_repeated:
            for _ in range(self.random.choice([1, 1, 2, 3])):
                self.fill(held.add(), depth - 1) if field.message_type else held.append(self.scalar(field))
        elif field.message_type:
            self.fill(held, depth - 1)
        else:
            setattr(message, field.name, self.scalar(field, held))

    def fill(self, message, depth):
        """With random fields, or often with a part of a good plan, so that analysis gets further."""
        message.Clear()
        message.SetInParent()
        kind = message.DESCRIPTOR
        if kind.full_name in self.parts and (depth <= 0 or self.random.random() < 0.5):
            message.CopyFrom(self.random.choice(self.parts[kind.full_name]))
        elif depth > -2:
            fields = [field for field in kind.fields if not field.containing_oneof]
            for field in fields + [self.random.choice(choice.fields) for choice in kind.oneofs]:
                if self.random.random() < 0.9:
                    self.set_field(message, field, depth)

    def mutate(self, root):
        for _ in range(self.random.choice([1, 1, 2, 4])):
            message = self.random.choice([each for each in messages_in(root) if each.DESCRIPTOR.fields])
            present = [field for field, _ in message.ListFields()]
            field = self.random.choice(
                self.random.choice([present, present, []]) or message.DESCRIPTOR.fields
            )
            if self.random.random() < 0.2:
                message.ClearField(field.name)
            else:
                self.set_field(message, field, 3)

    def call(self, relation):
        """A function on columns and literals of any types."""
        relation.project.input.read.named_table.unparsed_identifier = "v"
        call = relation.project.expressions.add().unresolved_function
        call.function_name = self.random.choice(self.functions)
        for _ in range(self.random.choice([0, 1, 1, 2, 2, 2, 3, 3, 4])):
            if self.random.random() < 0.5:
                call.arguments.add().unresolved_attribute.unparsed_identifier = self.random.choice(COLUMNS)
            else:
                self.fill(call.arguments.add().literal, 3)

    def next_request(self):
        """A method's name and its request, which lacks the session."""
        way = self.random.choices(
            ["mutate", "random", "call", "command", "analyze", "bytes"], [8, 4, 4, 1, 1, 2]
        )[0]
        request = proto.ExecutePlanRequest()
        if way == "analyze":
            request = proto.AnalyzePlanRequest()
            self.set_field(
                request, self.random.choice(request.DESCRIPTOR.oneofs_by_name["analyze"].fields), 5
            )
        elif way == "command":
            self.fill(request.plan.command, 4)
        elif way == "random":
            self.fill(request.plan.root, 6)
        elif way == "call":
            self.call(request.plan.root)
        else:
            request.plan.root.CopyFrom(self.random.choice(self.seeds))
            if way == "bytes":  # Only a relation's, which cannot write.
                return "ExecutePlan", as_field(
                    3, as_field(1, self.damaged(request.plan.root.SerializeToString()))
                )
            self.mutate(request.plan.root)
        confine_paths(request)
        return request.DESCRIPTOR.name.removesuffix("Request"), request.SerializeToString(deterministic=True)


def send(channel, method, request):
    """The outcome: an error's condition, or what else happened."""
    try:
        for _ in channel.unary_stream(f"{SERVICE}/{method}")(request, timeout=PATIENCE_SECONDS):
            pass
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.INTERNAL:
            return error.code().name
        return re.match(r"\[(\w+)|", error.details())[1] or "another error"
    return "answered"


def comes_to_rest(server):
    deadline = time.monotonic() + CANCEL_SECONDS
    try:
        while server.metrics()["skiff_queries_running"] > 0 and time.monotonic() < deadline:
            time.sleep(0.02)
    except OSError:
        return False
    return time.monotonic() < deadline


def run(seed, count):
    """Gives the outcomes' counts, and the request that crashed or hung the server, if one did."""
    outcomes = collections.Counter()
    with tempfile.TemporaryDirectory() as folder, Server("--memory-limit", "1GiB", cwd=folder) as server:
        with open(f"{folder}/file", "w") as file:
            file.write("x\n1\n")
        with server.session() as spark, own_channel(server) as channel:
            plans = Plans(spark, seed)
            ids = {
                "session_id": spark.client._session_id,
                "user_context": {"user_id": spark.client._user_id or ""},
            }
            for number in range(count):
                if number % 100 == 0:  # A clone has the view, whatever the plans before did to theirs.
                    own = ids | {"session_id": str(uuid.uuid4())}
                    spark.client._stub.CloneSession(
                        proto.CloneSessionRequest(**ids, new_session_id=own["session_id"])
                    )
                method, request = plans.next_request()
                outcome = send(channel, method, proto.ExecutePlanRequest(**own).SerializeToString() + request)
                outcomes[outcome] += 1
                if outcome in ("DEADLINE_EXCEEDED", "UNAVAILABLE", "CANCELLED") and not comes_to_rest(server):
                    status = server.process.poll()
                    server.process.kill()
                    return outcomes, f"{method} {number}, status {status}: {request.hex()}"
    return outcomes, f"status {server.process.returncode} at the end" if server.process.returncode else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100_000)
    outcomes, culprit = run(**vars(parser.parse_args()))
    print(f"{outcomes.total()} requests: {dict(outcomes.most_common(12))}\n{culprit or 'the server lived'}")
    return int(culprit is not None)


if __name__ == "__main__":
    sys.exit(main())
