"""What becomes of Python workers that crash, hang or misbehave."""

import contextlib
import itertools
import os
import re
import threading
from pathlib import Path

import pytest
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import Window
from pyspark.sql import functions as F
from servers import Server, wait_until


def worker_ids(spark):
    return {row[0] for row in spark.range(2).select(F.udf(lambda: os.getpid(), "int")()).collect()}


def test_a_crash_fails_one_query(spark):
    with pytest.raises(PythonException, match="crashed"):
        spark.range(1).select(F.udf(lambda: os.abort())()).collect()
    assert worker_ids(spark)


def test_sessions_share_no_worker(server, spark):
    with server.session() as other:
        theirs = worker_ids(other)
        assert not theirs & worker_ids(spark)
    wait_until(lambda: not any(Path(f"/proc/{pid}").exists() for pid in theirs))


def test_cancelling_kills_a_worker_that_holds_the_gil(spark, tmp_path):
    note = tmp_path / "pid"

    def hang():
        note.write_text(str(os.getpid()))
        re.match("(a*)*b", "a" * 99)

    def interrupt():
        wait_until(lambda: note.exists() and note.read_text())
        spark.interruptAll()

    threading.Thread(target=interrupt).start()
    with pytest.raises(PySparkException, match="OPERATION_CANCELED"):
        spark.range(1).select(F.udf(hang)()).collect()
    wait_until(lambda: not Path(f"/proc/{note.read_text()}").exists())


@pytest.mark.parametrize("repeats", [0, 2])
def test_an_iterator_must_give_as_many_rows_as_it_takes(spark, repeats):
    def uneven(batches):
        for batch in batches:
            yield from [batch] * repeats

    with pytest.raises(PythonException, match="rows than it was given"):
        spark.range(5).select(F.pandas_udf(uneven, "long", F.PandasUDFType.SCALAR_ITER)("id")).collect()


def test_many_rows_keep_their_order_and_columns(spark):
    frame = spark.range(0, 70_000, 1, 3).withColumn("text", F.udf(lambda n: str(n))("id"))
    table = frame.toArrow()
    assert (
        table["text"].to_pylist()
        == [str(n) for n in table["id"].to_pylist()]
        == list(map(str, range(70_000)))
    )


def test_another_python_version_is_named(spark):
    column = F.udf(lambda: 1)()
    column._expr._function._python_ver = "2.7"
    with pytest.raises(PythonException, match="PYTHON_VERSION_MISMATCH"):
        spark.range(1).select(column).collect()


ENDLESS_ROWS = 10**15


def test_a_limit_stops_the_input_and_the_function(spark):
    endless = spark.range(0, ENDLESS_ROWS, 1, 4)
    odd = endless.where(F.udf(lambda n: n % 2 == 1, "boolean")("id"))
    assert [row.id for row in odd.head(3)] == [1, 3, 5]
    assert endless.mapInArrow(lambda batches: batches, "id long").first().id == 0

    def forever(batches):
        yield from itertools.repeat(next(batches))

    assert len(spark.range(1, 2, 1, 1).mapInArrow(forever, "id long").head(5)) == 5


def test_a_function_that_stops_reading_ends_the_query(spark):
    def first_row(batches):
        yield next(batches)[:1]

    assert spark.range(0, ENDLESS_ROWS, 1, 1).mapInArrow(first_row, "id long").count() == 1


def test_an_error_below_python_is_reported(spark):
    failing = spark.range(100_000).selectExpr("1 div (id - 99999) AS id")
    for frame in (failing.select(F.udf(str)("id")), failing.mapInArrow(lambda batches: batches, "id long")):
        with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
            frame.collect()


def test_batches_are_whole_however_many_travel_together(spark):
    size = F.pandas_udf(lambda ids: ids * 0 + len(ids), "long")
    sizes = spark.range(0, 1_010_000, 1, 2).groupBy(size("id")).count()
    assert dict(sizes.collect()) == {10_000: 1_000_000, 5_000: 10_000}


def test_values_larger_than_the_shared_memory(spark):
    texts = spark.range(3).selectExpr("repeat(id, 3000000) AS text")
    doubled = texts.select(F.udf(lambda text: text * 2)("text").alias("text"))
    assert doubled.selectExpr("sum(length(text))", "max(right(text, 1))").first() == (18_000_000, "2")


def test_a_window_partition_reaches_python_once(spark):
    total = F.pandas_udf(lambda ids: ids.sum(), "long", F.PandasUDFType.GROUPED_AGG)
    window = Window.partitionBy(F.col("id") % 3)
    both = spark.range(600_000).select(
        total("id").over(window).alias("a"), F.sum("id").over(window).alias("b")
    )
    assert both.where("a = b").count() == 600_000


def test_few_workers_are_kept_under_a_small_limit():
    with Server("--memory-limit", "400MiB", "--threads", "8") as server, contextlib.ExitStack() as sessions:
        used = [worker_ids(sessions.enter_context(server.session())) for _ in range(4)]
        assert max(map(len, used)) <= 2
        wait_until(lambda: sum(Path(f"/proc/{pid}").exists() for pids in used for pid in pids) == 2)
