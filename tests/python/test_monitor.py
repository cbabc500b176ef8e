"""What the server tells of its work: plans, metrics, progress and the log."""

import contextlib
import json
import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark import errors
from servers import ENDLESS, EXECUTABLE, Server, wait_until
from wire import Wire, ids_in

PHYSICAL = "Physical Plan"
OPTIMIZED = "Optimized Logical Plan"


@pytest.mark.parametrize(
    ("mode", "headings", "part"),
    [
        ("simple", [PHYSICAL], "Filter (id#"),
        ("extended", ["Parsed Logical Plan", "Analyzed Logical Plan", OPTIMIZED, PHYSICAL], "(id > 2)"),
        ("cost", [OPTIMIZED, PHYSICAL], "Statistics(rowCount=5)"),
        ("formatted", [PHYSICAL], "(1) Scan\nOutput [1]: [id#"),
        ("codegen", [PHYSICAL], "Found 0 WholeStageCodegen"),
    ],
)
def test_explain_has_sparks_modes(spark, mode, headings, part):
    sql = f"EXPLAIN {mode.replace('simple', '')} SELECT * FROM range(5) WHERE id > 2"
    for text in (spark.range(5).where("id > 2")._explain_string(mode=mode), spark.sql(sql).first().plan):
        assert re.findall("== (.*) ==", text) == headings
        assert part in text


def test_execution_info_has_each_operators_rows(spark):
    frame = spark.range(1000).selectExpr("id % 7 AS k").groupBy("k").count()
    frame.collect()
    _, nodes = frame.executionInfo.metrics.extract_graph()
    rows = {
        node.name: each.value
        for node in nodes.values()
        for each in node.metrics
        if each.name == "numOutputRows"
    }
    assert (rows["Aggregate"], rows["Scan"]) == (7, 1000)
    assert "numOutputRows: 7 (sum)" in frame.executionInfo.metrics.toText()


def test_progress_reaches_the_clients_handler(spark):
    spark.conf.set("spark.connect.progress.reportInterval", "10ms")
    seen = []
    spark.registerProgressHandler(
        lambda stages, inflight_tasks, **_: seen.extend((each, inflight_tasks) for each in stages)
    )
    with ThreadPoolExecutor() as pool:
        pool.submit(spark.sql(ENDLESS).collect)
        try:
            wait_until(lambda: any(tasks > 0 for _, tasks in seen))
        finally:
            spark.interruptAll()
    assert all(stage.num_completed_tasks < stage.num_tasks and not stage.done for stage, _ in seen)
    with pytest.raises(errors.IllegalArgumentException, match="500ms"):
        spark.conf.set("spark.connect.progress.reportInterval", "soon")


def test_a_stream_resumes_after_a_progress_message(spark):
    spark.conf.set("spark.connect.progress.reportInterval", "1ms")
    wire = Wire(spark)
    responses = list(wire.execute(spark.range(30_000_000).where("id % 50 = 0 AND hash(id) != 0")))
    reports = [index for index, each in enumerate(responses) if each.HasField("execution_progress")]
    assert all(stage.done for stage in responses[reports[-1]].execution_progress.stages)
    assert len({each.response_id for each in responses}) == len(responses)
    for index in (reports[0], reports[-1]):
        resumed = responses[: index + 1] + list(wire.reattach(responses[index].response_id))
        assert ids_in(resumed) == list(range(0, 30_000_000, 50))


def test_skiff_sql_draws_a_bar_on_a_terminal():
    ours, theirs = pty.openpty()
    with subprocess.Popen([EXECUTABLE, "sql", "--threads", "1", "-e", ENDLESS], stderr=theirs) as process:
        os.close(theirs)
        drawn = os.read(ours, 1000).decode()
        process.kill()
    os.close(ours)
    assert re.search(r"\[ {40}\] 0% +\d+ s", drawn)


def test_queries_are_counted_and_logged(tmp_path):
    with (tmp_path / "log").open("w") as log, Server("--log-level", "info", stderr=log) as server:
        with server.session() as spark:
            spark.sql('SELECT "two\nlines"').collect()
            assert spark.range(5).where("id > 1").columns == ["id"]
            with contextlib.suppress(errors.ArithmeticException):
                spark.range(5).selectExpr("1 / id").collect()
            metrics = server.metrics()
    assert (
        metrics['skiff_queries_total{state="succeeded"}']
        == metrics['skiff_queries_total{state="failed"}']
        == 1
    )
    assert (
        metrics['skiff_query_duration_seconds_bucket{le="+Inf"}']
        == metrics["skiff_query_duration_seconds_count"]
        == 2
    )
    assert (metrics["skiff_sessions"], metrics["skiff_queries_running"]) == (1, 0)
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [line["event"] for line in lines] == [
        "started",
        "session_opened",
        "query",
        "query",
        "session_closed",
        "stopping",
    ]
    assert (lines[2]["text"], lines[2]["state"]) == ('SELECT "two\nlines"', "succeeded")
    assert (lines[3]["text"], lines[3]["condition"]) == ("range → select", "DIVIDE_BY_ZERO")


def test_an_unread_log_stops_nothing_and_the_history_is_bounded():
    with Server("--log-level", "info", stderr=subprocess.PIPE) as server, server.session() as spark:
        frame = spark.sql(f"SELECT '{'x' * 300}'")
        for _ in range(250):
            list(Wire(spark).execute(frame, reattachable=False))
        assert server.metrics()["skiff_log_dropped_lines_total"] > 0
        assert len(json.loads(server.get("/api/status"))["queries"]) == 200
