"""Very large plans work, and a request past a limit is refused by that limit's name."""

import fuzz_plans
import grpc
import pytest
from pyspark import errors
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from servers import ENDLESS, wait_until
from wire import Wire, as_field

from bench import limits


@pytest.mark.parametrize("name", ["chain: filter", "union in SQL", "columns in SQL", "IN list in SQL"])
def test_a_plan_of_the_stated_size_runs(spark, name):
    shape, size, rows = limits.SHAPES[name]
    assert limits.with_deep_stack(lambda: limits.run_shape(spark, shape, size))[1] == rows


def chain(steps, relation=None):
    """A relation's bytes: that many aliases, one over another."""
    relation = relation or proto.Relation(range={"end": 1, "step": 1}).SerializeToString()
    number = proto.Relation.DESCRIPTOR.fields_by_name["subquery_alias"].number
    for _ in range(steps):
        relation = as_field(number, as_field(1, relation) + as_field(2, b"a"))
    return relation


def execute(spark, plan):
    ids = proto.ExecutePlanRequest(
        session_id=spark.client._session_id, user_context={"user_id": spark.client._user_id}
    )
    call = spark.client._channel.unary_stream(f"{fuzz_plans.SERVICE}/ExecutePlan")
    return list(call(ids.SerializeToString() + as_field(3, plan), timeout=60))


def test_plan_depth(spark):
    assert execute(spark, as_field(1, chain(4990)))
    with pytest.raises(grpc.RpcError, match="5000 steps deep"):
        execute(spark, as_field(1, chain(5001)))


def subqueries(count, uses):
    """Each refers to the one before, so the plan is deeper or larger than its message."""
    references = [{"common": {"plan_id": 0}, "range": {"end": 1, "step": 1}}]
    for number in range(count):
        scalar = {"subquery_expression": {"plan_id": number, "subquery_type": "SUBQUERY_TYPE_SCALAR"}}
        references.append({"common": {"plan_id": number + 1}, "project": {"expressions": [scalar] * uses}})
    return proto.Plan(root={"with_relations": {"root": references.pop(), "references": references}})


@pytest.mark.parametrize(("count", "uses", "limit"), [(3000, 1, "PLAN_DEPTH"), (60, 2, "PLAN_SIZE")])
def test_references_do_not_get_round_the_limits(spark, count, uses, limit):
    with pytest.raises(grpc.RpcError, match=f"LIMIT_EXCEEDED.{limit}"):
        execute(spark, subqueries(count, uses).SerializeToString())


def test_message_size(server, spark):
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError, match=str(128 << 20)):
        channel.unary_unary(f"{fuzz_plans.SERVICE}/Config")(bytes((128 << 20) + 1), timeout=60)
    assert spark.range(1).count() == 1


def test_queries_at_once(spark):
    frame = spark.sql(ENDLESS)
    wires = [Wire(spark) for _ in range(256)]
    streams = [wire.execute(frame) for wire in wires]
    wait_until(lambda: len(Wire(spark).call("GetStatus", operation_status={}).operation_statuses) >= 256)
    with pytest.raises(errors.PySparkException, match="at most 256 queries"):
        spark.range(1).select(F.col("id")).collect()
    assert len(spark.interruptAll()) == len(streams)


def test_random_and_mutated_plans_are_answered():
    outcomes, culprit = fuzz_plans.run(seed=0, count=500)
    assert culprit is None
    assert outcomes["answered"] > 50
