"""Fills in the answers of case files from real Spark.

Run it with a Python that has the full `pyspark` package and a JDK: `python tests/record.py FILE...`.
"""

import logging
import os
import sys
import tempfile
from pathlib import Path

from cases import Runner, read_cases, write_cases
from pyspark.sql import SparkSession
from pyspark.sql.connect.session import SparkSession as ConnectSession

JVM_SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.log.level": "OFF",
}


def main(paths):
    logging.disable()  # The client logs each expected error with its JVM stack.
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if "SPARK_REMOTE" in os.environ:
            server = SparkSession.builder.getOrCreate()
        else:
            server = SparkSession.builder.remote("local[1]").config(map=JVM_SETTINGS).getOrCreate()
        for path in paths:
            session = ConnectSession(server.client._builder)
            ConnectSession._active_session.session = session  # A checkpoint joins the active session.
            runner = Runner(session, path, tempfile.mkdtemp(dir=scratch))
            cases = read_cases(path)
            for case in cases:
                case.answer = runner.answer(case)
            write_cases(path, cases)
            errors = sum(case.answer[0].startswith("error ") for case in cases if case.answer)
            print(f"{path}: {len(cases)} statements, {errors} of them errors")
    sys.stdout.flush()
    os._exit(0)  # The JVM follows its parent; an orderly stop waits on every session's exit hook.


if __name__ == "__main__":
    main([Path(name).resolve() for name in sys.argv[1:]])
