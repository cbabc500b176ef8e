"""Starts the executable under test."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from pyspark.sql.connect.session import SparkSession

ROOT = Path(__file__).resolve().parent.parent
EXECUTABLE = Path(os.environ.get("SKIFF_EXECUTABLE", ROOT / "build/dev/bin/skiff")).resolve()
ENVIRONMENT = {
    "PYSPARK_PYTHON": sys.executable,
    "PYTHONPATH": str(ROOT / "python"),
    "AWS_EC2_METADATA_DISABLED": "true",
    "TSAN_OPTIONS": f"suppressions={ROOT}/tests/tsan.supp {os.environ.get('TSAN_OPTIONS', '')}",
    "SKIFF_UI_PORT": "0",
    "SKIFF_DRAIN_TIMEOUT": "0",
    "SKIFF_LOG_LEVEL": "warning",
}
ENDLESS = "SELECT max(hash(id)) FROM range(1000000000000000)"


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Server:
    def __init__(self, *options, environment=None, **popen):
        self.warehouse = tempfile.TemporaryDirectory()
        warehouse = f"spark.sql.warehouse.dir={self.warehouse.name}"
        self.process = subprocess.Popen(
            [EXECUTABLE, "serve", "--port", "0", "--conf", warehouse, *options],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **ENVIRONMENT, **(environment or {})},
            **popen,
        )
        self.url = self.process.stdout.readline().split()[-1]
        self.address = self.url.removeprefix("sc://")

    @functools.cached_property
    def page_url(self):
        return self.process.stdout.readline().split()[-1]

    def get(self, path, **headers):
        """The body of an answer from the page's port."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(
            urllib.request.Request(self.page_url + path, headers=headers), timeout=60
        ) as response:
            return response.read().decode()

    def metrics(self):
        lines = [line.split() for line in self.get("/metrics").splitlines() if not line.startswith("#")]
        return {name: float(value) for name, value in lines}

    def status(self, field):
        """A number of /proc/PID/status. Sizes are in KiB."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))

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
