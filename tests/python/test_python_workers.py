"""What becomes of Python workers that crash, hang or misbehave."""

import os
import re
import threading
from pathlib import Path

import pytest
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import functions as F
from servers import wait_until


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
