"""Row functions on subinterpreters. The oracle is the workers, which other tests hold to Spark."""

import os
import sys

import pytest
from pyspark.errors import PythonException
from pyspark.sql import functions as F
from servers import ROOT
from test_cli import skiff

PYTHON = os.environ.get("SKIFF_TEST_PYTHON")


@pytest.mark.skipif(not PYTHON, reason="SKIFF_TEST_PYTHON names no Python 3.12 or later with PySpark")
def test_subinterpreters_answer_as_workers_do():
    run = skiff("submit", ROOT / "tests/programs/in_process.py", PYSPARK_PYTHON=PYTHON)
    assert (run.returncode, run.stdout) == (0, "checked\n"), run.stderr


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has subinterpreters")
def test_an_old_python_is_named(spark):
    spark.conf.set("skiff.inProcessUdfs", True)
    with pytest.raises(PythonException, match="it is Python 3.11"):
        spark.range(1).select(F.udf(str)("id")).collect()
