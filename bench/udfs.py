"""Times Python functions, a small job from command to exit, and a long chain of `withColumn`."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from google._upb import _message
from pyspark import cloudpickle
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from bench.servers import serve, submit_command

_GROUP_ROWS = 20
_GROUPED_SHARE = 50
_CHAIN_STEPS = 300
_JOB = Path(__file__).parent.parent / "examples/sales_report.py"
# With it, Spark 4.2.0 hangs on a row function right above a Parquet scan (SPARK-58241).
_COLUMNAR_INPUT = "spark.sql.execution.arrow.pythonUDF.columnarInput.enabled"


def _scaled(x: pd.Series, k: pd.Series) -> pd.Series:
    return x * 1.5 + k


def _capitals(text: pd.Series) -> pd.Series:
    return text.str.upper()


def _centered(group: pd.DataFrame) -> pd.DataFrame:
    return group.assign(x=(group.x - group.x.mean()).abs())


def _summary(key: tuple[int], group: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"key": [key[0]], "x": [group["x"].max()]})


def _largest(x: pd.Series) -> float:
    return x.max()


def _queries(table: DataFrame, rows: int) -> dict[str, DataFrame]:
    """Each gives one column of numbers. Those over groups get a share of the rows."""
    keys = F.col("i") % (rows // _GROUPED_SHARE // _GROUP_ROWS)
    few = table.where(F.col("k") < 1000 // _GROUPED_SHARE).select(keys.alias("key"), "x")
    pandas_udf: Any = F.pandas_udf
    schema = "key int, x double"
    return {
        "row, numbers": table.select(F.udf(lambda x, k: x * 1.5 + k, "double")("x", "k")),
        "row, text": table.select(F.length(F.udf(lambda text: text.split()[0].title())("s"))),
        "pandas, numbers": table.select(pandas_udf(_scaled, "double")("x", "k")),
        "pandas, text": table.select(F.length(pandas_udf(_capitals, "string")("s"))),
        "applyInPandas, same rows": few.groupBy("key").applyInPandas(_centered, schema).select("x"),
        "applyInPandas, one row": few.groupBy("key").applyInPandas(_summary, schema).select("x"),
        "pandas aggregate": few.groupBy("key").agg(pandas_udf(_largest, "double")("x")).drop("key"),
        "pandas window": few.select(pandas_udf(_largest, "double")("x").over(Window.partitionBy("key"))),
    }


def _best_seconds(run: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        run()
        times.append(time.perf_counter() - started)
    return min(times)


class Udfs:
    """The first engine's answers are those that the others must give."""

    def __init__(self, table: Path, rows: int, repeats: int) -> None:
        self._table, self._rows, self._repeats = table, rows, repeats
        self._answers: dict[str, float] = {}
        cloudpickle.register_pickle_by_value(sys.modules[__name__])
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)

    def _time_query(self, name: str, query: DataFrame) -> float:
        total = query.toDF("result").agg(F.sum("result"))
        answers: list[float] = []
        seconds = _best_seconds(lambda: answers.append(total.collect()[0][0]), self._repeats)
        expected = self._answers.setdefault(name, answers[0])
        return seconds if all(math.isclose(answer, expected) for answer in answers) else math.nan

    def time_functions(self, engine: str, threads: int, in_process: bool = False) -> dict[str, float]:
        """The server and its workers get `threads` cores. A query that an engine refuses is left out."""
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(cores)[:threads])
        seconds = {}
        with serve(engine, threads) as server:
            os.sched_setaffinity(0, cores)
            spark = server.connect()
            spark.conf.set(
                *((_COLUMNAR_INPUT, False) if engine == "spark" else ("skiff.inProcessUdfs", in_process))
            )
            for name, query in _queries(spark.read.parquet(str(self._table)), self._rows).items():
                if in_process and not name.startswith("row"):
                    continue
                try:
                    seconds[name] = self._time_query(name, query)
                    print(f"{engine}\t{seconds[name]:.3f}\t{name}", file=sys.stderr)
                except Exception as error:  # One failure must not cost the other figures.
                    print(f"{engine} cannot run {name}: {str(error).strip()[:200]}", file=sys.stderr)
                    if engine == "skiff":
                        seconds[name] = math.nan
            spark.stop()
        return seconds


def time_programs(engine: str, threads: int, repeats: int) -> dict[str, float]:
    """Sail has no command that runs a job."""
    _message.SetAllowOversizeProtos(True)  # The client cannot encode so deep a plan otherwise.
    with serve(engine, threads) as server:
        spark = server.connect()
        spark.client.set_retry_policies([])  # The client would wait ten minutes for a server that has died.
        name = f"{_CHAIN_STEPS} withColumn steps"
        try:
            seconds = {name: _best_seconds(lambda: _chain(spark), repeats)}
        except PySparkException as error:
            print(f"{engine} cannot run {name}: {str(error).strip()[:200]}", file=sys.stderr)
            seconds = {name: math.nan}
        spark.stop()
    if engine != "sail":
        seconds["small job"] = _best_seconds(lambda: _submit(engine), repeats)
    return seconds


def _chain(spark: SparkSession) -> None:
    frame = spark.range(100)
    for step in range(_CHAIN_STEPS):
        frame = frame.withColumn(f"c{step}", F.col(frame.columns[-1]) + 1)
    if frame.collect()[0][-1] != _CHAIN_STEPS:
        raise RuntimeError("the chain gave a wrong answer")


def _submit(engine: str) -> None:
    # The client of this process has set that, and spark-submit's driver would look for a server.
    environment = {key: value for key, value in os.environ.items() if key != "SPARK_CONNECT_MODE_ENABLED"}
    command = [*submit_command(engine), str(_JOB.resolve()), "1000"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
