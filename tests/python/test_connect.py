"""The protocol: through the client where it can be steered, else through its gRPC stub."""

import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import grpc
import pyarrow as pa
import pytest
from pyspark import errors
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from pyspark.sql.connect.session import SparkSession
from servers import ENDLESS, Server, wait_until
from wire import Wire, ids_in

Status = proto.GetStatusResponse.OperationStatus


@pytest.fixture
def wire(spark):
    return Wire(spark)


def test_a_dropped_stream_resumes_after_the_last_response(spark, wire):
    stream = wire.execute(spark.range(2_000_000))
    first = [next(stream), next(stream)]
    stream.cancel()
    rest = list(wire.reattach(first[-1].response_id))
    assert ids_in(first + rest) == list(range(2_000_000))
    assert rest[-1].HasField("result_complete")
    assert [response.HasField("schema") for response in first + rest].count(True) == 1


def test_released_responses_are_gone(spark, wire):
    responses = list(wire.execute(spark.range(3)))
    assert list(wire.reattach()) == responses
    wire.release(release_until={"response_id": responses[0].response_id})
    with pytest.raises(grpc.RpcError, match="POSITION_NOT_AVAILABLE"):
        list(wire.reattach())
    wire.release(release_all={})
    assert wire.state() == Status.OPERATION_STATE_SUCCEEDED
    with pytest.raises(grpc.RpcError, match="OPERATION_ABANDONED"):
        list(wire.reattach())
    with pytest.raises(grpc.RpcError, match="OPERATION_ALREADY_EXISTS"):
        list(wire.execute(spark.range(3)))


def test_an_operation_that_never_ran_is_not_found(wire):
    with pytest.raises(grpc.RpcError, match="OPERATION_NOT_FOUND"):
        list(wire.reattach())


def test_responses_that_are_never_released_are_bounded(spark, wire):
    assert sum(response.arrow_batch.row_count for response in wire.execute(spark.range(10**7))) == 10**7
    with pytest.raises(grpc.RpcError, match="POSITION_NOT_AVAILABLE"):
        list(wire.reattach())


def test_a_slow_client_holds_up_only_its_own_query(spark, wire):
    stream = wire.execute(spark.range(10**14))
    next(stream)
    assert spark.range(100_000).count() == 100_000
    assert wire.state() == Status.OPERATION_STATE_RUNNING
    wire.release(release_all={})
    assert wire.state() == Status.OPERATION_STATE_CANCELLED


def test_a_query_that_cannot_be_reattached_ends_with_its_stream(spark, wire):
    stream = wire.execute(spark.sql(ENDLESS), reattachable=False)
    wait_until(lambda: wire.state() == Status.OPERATION_STATE_RUNNING)
    stream.cancel()
    wait_until(lambda: wire.state() == Status.OPERATION_STATE_CANCELLED)


def test_a_batch_is_cut_into_chunks(spark, wire):
    chunking = {"allow_arrow_batch_chunking": True, "preferred_arrow_chunk_size": 1024}
    chunks = [r.arrow_batch for r in wire.execute(spark.range(1000), result_chunking_options=chunking)][:-1]
    assert [chunk.chunk_index for chunk in chunks] == list(range(chunks[0].num_chunks_in_batch))
    assert max(len(chunk.data) for chunk in chunks) == 1024
    assert pa.ipc.open_stream(b"".join(chunk.data for chunk in chunks)).read_all().num_rows == 1000


def test_a_row_may_be_larger_than_a_message(spark):
    assert len(spark.sql("SELECT repeat('x', 140000000)").first()[0]) == 140_000_000


def test_local_iterator(spark):
    assert sum(row.id for row in spark.range(1000).toLocalIterator()) == 499_500


@pytest.mark.parametrize("how", ["all", "tag", "id"])
def test_interrupt(spark, how):
    endless = spark.sql(ENDLESS)

    def run():
        spark.addTag("slow")
        endless.collect()

    def running():
        statuses = Wire(spark).call("GetStatus", operation_status={}).operation_statuses
        return [status.operation_id for status in statuses if status.state == Status.OPERATION_STATE_RUNNING]

    with ThreadPoolExecutor() as pool:
        query = pool.submit(run)
        wait_until(running)
        ids = running()
        assert spark.interruptTag("other") == []
        interrupt = {"all": spark.interruptAll, "tag": lambda: spark.interruptTag("slow")}
        assert interrupt.get(how, lambda: spark.interruptOperation(ids[0]))() == ids
        assert query.exception(timeout=30).getCondition() == "OPERATION_CANCELED"


def test_sessions_are_apart_and_a_clone_starts_alike(server, spark):
    spark.range(2).createTempView("mine")
    spark.conf.set("my.key", "1")
    with server.session() as other:
        assert not other.catalog.tableExists("mine")
    clone = spark.cloneSession()
    assert (clone.table("mine").count(), clone.conf.get("my.key")) == (2, "1")
    clone.catalog.dropTempView("mine")
    assert spark.catalog.tableExists("mine")
    clone.client.close()


def test_an_idle_session_expires():
    with Server("--session-timeout", "1") as server, server.session() as spark:
        spark.conf.set("my.key", "1")
        time.sleep(4)
        with pytest.raises(errors.PySparkException, match="SESSION_CLOSED"):
            spark.conf.get("my.key")


def test_a_released_session_stays_closed(server, spark, wire):
    spark.range(1).count()
    wire.call("ReleaseSession")
    with pytest.raises(grpc.RpcError, match="SESSION_CLOSED"):
        wire.call("Config", operation={"get_all": {}})


def test_a_command_runs_once(spark):
    created = spark.sql("CREATE TEMP VIEW once AS SELECT 1")
    assert created.collect() == created.collect() == []


@pytest.mark.parametrize(
    ("sql", "kind", "condition", "state", "fragment"),
    [
        ("SELECT 'é', 1 / id FROM range(1)", errors.ArithmeticException, "DIVIDE_BY_ZERO", "22012", "1 / id"),
        ("SELECT 1 +\n) 2", errors.ParseException, "PARSE_SYNTAX_ERROR", "42601", ")"),
        ("SELECT * FROM absent", errors.AnalysisException, "TABLE_OR_VIEW_NOT_FOUND", "42P01", "absent"),
        ("SELECT int('x')", errors.NumberFormatException, "CAST_INVALID_INPUT", "22018", "int('x')"),
    ],
)
def test_an_error_has_its_class_and_place(spark, sql, kind, condition, state, fragment):
    with pytest.raises(kind) as raised:
        spark.sql(sql).collect()
    assert (raised.value.getCondition(), raised.value.getSqlState()) == (condition, state)
    (context,) = raised.value.getQueryContext()
    assert context.fragment() == sql[context.startIndex() : context.stopIndex() + 1] == fragment


def test_a_dataframe_error_names_the_call(spark):
    with pytest.raises(errors.ArithmeticException) as raised:
        spark.range(1).select(F.lit(1) / F.col("id")).collect()
    assert "test_connect.py" in raised.value.getQueryContext()[0].callSite()


def test_a_long_message_arrives_whole(spark):
    with pytest.raises(errors.AnalysisException, match="é" * 20_000):
        spark.table(f"`{'é' * 20_000}`").count()


@pytest.mark.parametrize(
    ("use", "named"),
    [
        (lambda spark: spark.conf.set("spark.sql.crossJoin.enabled", "false"), "crossJoin"),
        (lambda spark: spark.conf.set("spark.sql.legacy.anything", "true"), "spark.sql.legacy.anything"),
        (lambda spark: spark.sql("SELECT * FROM t VERSION AS OF 1"), "time travel"),
        (lambda spark: spark.range(1).dropDuplicatesWithinWatermark().collect(), "WithinWatermark"),
    ],
)
def test_what_is_missing_fails_by_name(spark, use, named):
    with pytest.raises(errors.PySparkException, match=named):
        use(spark)


@pytest.mark.parametrize(
    "sql",
    ["SELECT " + "(" * 100_000, "SELECT 1" + " + 1" * 100_000, "SELECT " + "NOT " * 100_000 + "true"],
    ids=["parentheses", "chain", "prefixes"],
)
def test_sql_that_is_too_deep_is_refused(spark, sql):
    with pytest.raises(errors.ParseException, match="TOO_COMPLEX"):
        spark.sql(sql)


def test_deep_plans_run(spark):
    assert spark.sql("SELECT id" + " + 1" * 2000 + " AS n FROM range(1)").first().n == 2000
    frame = spark.range(1)
    for _ in range(200):
        frame = frame.withColumn("id", F.col("id") + 1)
    assert frame.first().id == 200


def test_damaged_local_data_is_an_error(spark, wire):
    plan = spark.createDataFrame([("text",)] * 3)._plan.to_proto(spark.client)
    data = plan.root.local_relation.data
    plan.root.local_relation.data = data.replace(b"\x0c\x00\x00\x00text", b"\xff\xff\xff\x7ftext")
    assert plan.root.local_relation.data != data
    with pytest.raises(grpc.RpcError, match="Arrow"):
        list(wire.call("ExecutePlan", plan=plan))


@pytest.mark.parametrize("intact", [True, False])
def test_an_artifact_is_kept_only_if_its_checksum_holds(spark, intact):
    chunk = {"data": b"bytes", "crc": zlib.crc32(b"bytes") + (0 if intact else 1)}
    session = {"session_id": spark.client._session_id}
    upload = proto.AddArtifactsRequest(batch={"artifacts": [{"name": "cache/a", "data": chunk}]}, **session)
    assert spark.client._stub.AddArtifacts(iter([upload])).artifacts[0].is_crc_successful == intact
    statuses = spark.client._stub.ArtifactStatus(proto.ArtifactStatusesRequest(names=["cache/a"], **session))
    assert statuses.statuses["cache/a"].exists == intact


def test_many_clients_at_once(server):
    def total(size):
        spark = SparkSession(server.url)
        try:
            return [spark.range(size).agg(F.sum("id")).first()[0] for _ in range(5)]
        finally:
            spark.stop()

    sizes = range(10_000, 10_016)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(total, sizes)) == [[size * (size - 1) // 2] * 5 for size in sizes]
