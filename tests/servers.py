"""Starts the executable under test."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql.connect.session import SparkSession

ROOT = Path(__file__).resolve().parent.parent
EXECUTABLE = Path(os.environ.get("SKIFF_EXECUTABLE", ROOT / "build/dev/bin/skiff")).resolve()


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Server:
    def __init__(self, *options):
        self.warehouse = tempfile.TemporaryDirectory()
        warehouse = f"spark.sql.warehouse.dir={self.warehouse.name}"
        self.process = subprocess.Popen(
            [EXECUTABLE, "serve", "--port", "0", "--conf", warehouse, *options],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "PYSPARK_PYTHON": sys.executable, "PYTHONPATH": str(ROOT / "python")},
        )
        self.url = self.process.stdout.readline().split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)
        self.warehouse.cleanup()

    @contextlib.contextmanager
    def session(self):
        spark = SparkSession(self.url)
        # By default the client would wait ten minutes for a server that has crashed.
        spark.client.set_retry_policies([])
        SparkSession._set_default_and_active_session(spark)
        try:
            yield spark
        finally:
            spark.stop()
