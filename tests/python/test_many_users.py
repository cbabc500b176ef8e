"""Sessions side by side, cancelling, clients that go away, and the server's own end."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import soak
from pyspark import errors
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from servers import ENDLESS, Server, wait_until
from wire import Wire, own_channel

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"
# Each common table reads the one before it twice.
ENDLESS_PLANNING = (
    "WITH t0 AS (SELECT 1 AS a), "
    + ", ".join(f"t{n + 1} AS (SELECT a FROM t{n} UNION SELECT a FROM t{n})" for n in range(40))
    + " SELECT * FROM t40"
)


def health(server):
    with own_channel(server) as channel:
        return channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30)


def wait_for_running(server, count):
    wait_until(lambda: server.metrics()["skiff_queries_running"] == count)


def test_sessions_share_no_settings_artifacts_or_workers(server, spark, tmp_path):
    def look(_):
        import importlib.util

        return f"{os.getpid()} {importlib.util.find_spec('only_mine') is not None}"

    def seen_by(session):
        return session.range(1).select(F.udf(look)("id")).first()[0].split()

    (tmp_path / "only_mine.py").write_text("")
    spark.addArtifacts(str(tmp_path / "only_mine.py"), pyfile=True)
    spark.conf.set("my.key", "1")
    spark.udf.register("mine", lambda: "")
    own_worker, found = seen_by(spark)
    assert found == "True"
    with server.session() as other:
        worker, found = seen_by(other)
        assert (worker != own_worker, found) == (True, "False")
        assert other.conf.get("my.key", None) is None
        assert not other.catalog.functionExists("mine")
        assert other.interruptAll() == []


def test_a_cancelled_query_gives_its_memory_back():
    with Server() as server, server.session() as spark, ThreadPoolExecutor() as pool:
        used_before = server.metrics()["skiff_memory_used_bytes"]
        query = pool.submit(spark.range(10**12).orderBy(F.hash("id")).collect)
        wait_until(lambda: server.metrics()["skiff_memory_used_bytes"] > used_before + (32 << 20))
        spark.interruptAll()
        assert query.exception(timeout=30).getCondition() == "OPERATION_CANCELED"
        wait_until(lambda: server.metrics()["skiff_memory_used_bytes"] < used_before + (8 << 20))


def test_planning_can_be_cancelled(server, spark):
    with ThreadPoolExecutor() as pool:
        query = pool.submit(lambda: spark.sql(ENDLESS_PLANNING).collect())
        wait_for_running(server, 1)
        spark.interruptAll()
        assert query.exception(timeout=30).getCondition() == "OPERATION_CANCELED"


def test_a_plan_that_outgrows_the_memory_fails_alone():
    with Server("--memory-limit", "128MiB") as server, server.session() as spark:
        with pytest.raises(errors.PySparkException, match="UNABLE_TO_ACQUIRE_MEMORY"):
            spark.sql(ENDLESS_PLANNING)
        assert spark.range(3).count() == 3


def test_an_analysis_ends_with_its_call(server, spark):
    plan = spark.sql(f"SELECT ({ENDLESS}) AS k").groupBy().pivot("k").count()._plan.to_proto(spark.client)
    request = proto.AnalyzePlanRequest(session_id=spark.client._session_id, schema={"plan": plan})
    call = spark.client._stub.AnalyzePlan.future(request)
    wait_for_running(server, 1)
    call.cancel()
    wait_for_running(server, 0)


def test_a_vanished_client_holds_bounded_memory_until_its_time_is_up():
    with Server("--session-timeout", "1") as server, server.session() as spark:
        with own_channel(server) as channel:
            stream = Wire(spark, channel).execute(spark.range(10**14))
            for _ in range(40):
                next(stream)
        held = []
        wait_until(lambda: held.append(server.metrics()["skiff_session_held_bytes"]) or held[-1] == 0)
        assert 0 < max(held) < 42 << 20
        wait_for_running(server, 0)


def test_sigterm_lets_a_query_finish_and_turns_new_ones_away():
    with Server("--drain-timeout", "60") as server, server.session() as spark:
        assert health(server) == SERVING
        stream = Wire(spark).execute(spark.range(5_000_000))
        responses = [next(stream)]
        server.process.terminate()
        wait_until(lambda: health(server) == NOT_SERVING)
        with pytest.raises(grpc.RpcError, match="SERVER_IS_STOPPING") as refusal:
            list(Wire(spark).execute(spark.range(1)))
        assert refusal.value.code() == grpc.StatusCode.UNAVAILABLE
        responses.extend(stream)
        assert spark.conf.get("spark.sql.ansi.enabled") == "true"
        spark.stop()
        assert server.process.wait(timeout=30) == 0
        assert sum(each.arrow_batch.row_count for each in responses) == 5_000_000


@pytest.mark.parametrize(("timeout", "stop"), [("1", signal.SIGTERM), ("600", signal.SIGINT)])
def test_an_endless_query_does_not_keep_the_server(timeout, stop):
    with Server("--drain-timeout", timeout) as server, server.session() as spark:
        stream = Wire(spark).execute(spark.sql(ENDLESS))
        wait_for_running(server, 1)
        server.process.send_signal(stop)
        assert server.process.wait(timeout=30) == 0
        with pytest.raises(grpc.RpcError):
            list(stream)


def test_sessions_and_their_queries_have_limits():
    with Server("--max-sessions", "1") as server:
        with server.session() as spark, own_channel(server) as channel:
            frame = spark.range(1)
            for _ in range(260):  # Never released, these make room by themselves.
                list(Wire(spark, channel).execute(frame))
            with server.session() as other, pytest.raises(errors.PySparkException, match="--max-sessions"):
                other.range(1).count()
        with server.session() as later:
            assert later.range(1).count() == 1


def test_a_short_soak():
    report = soak.run(seconds=2, sessions=16, any_memory=True)
    assert report.problems == []
    assert set(report.done) == {action.__name__ for action in soak.ACTIONS}
