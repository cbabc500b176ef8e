"""Starts the Spark Connect servers that are measured."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pyspark.sql import SparkSession

from bench.workload import installed_program

_HOST = "127.0.0.1"
_START_TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Server:
    """A server that accepts connections."""

    pid: int
    port: int
    seconds_to_listen: float

    def connect(self) -> SparkSession:
        """A new session of the PySpark client."""
        return SparkSession.builder.remote(f"sc://{_HOST}:{self.port}").create()

    def memory_mb(self, field: str) -> float:
        """A figure of /proc/PID/status, such as RssAnon."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:")) / 1024


def _skiff() -> str:
    skiff = os.environ.get("SKIFF_EXECUTABLE", "skiff")
    return str(Path(skiff).resolve()) if os.sep in skiff else skiff


def submit_command(engine: str) -> list[str]:
    """What runs a job on "skiff" or "spark"."""
    return [_skiff(), "submit"] if engine == "skiff" else [os.environ.get("SPARK_SUBMIT", "spark-submit")]


def _command(engine: str, port: int, threads: int) -> list[str]:
    if engine.startswith("skiff"):
        cold = [] if engine == "skiff-warm" else ["--no-page-cache"]
        return [_skiff(), "serve", *cold, "--port", str(port), "--threads", str(threads)]
    if engine == "sail":
        return [installed_program("sail"), "spark", "server", "--port", str(port)]
    half_of_memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 21
    return [
        *submit_command(engine),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *("--master", f"local[{threads}]", "--driver-memory", f"{half_of_memory_mb}m"),
        *("--conf", f"spark.connect.grpc.binding.address={_HOST}"),
        *("--conf", f"spark.connect.grpc.binding.port={port}"),
        *("--conf", f"spark.sql.shuffle.partitions={2 * threads}", "--conf", "spark.ui.enabled=false"),
    ]


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


@contextmanager
def serve(engine: str, threads: int, options: Sequence[str] = ()) -> Iterator[Server]:
    """Runs "skiff", "skiff-warm", "sail" or "spark" on a free loopback port."""
    with socket.create_server((_HOST, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    settings = {"SAIL_OPTIMIZER__ENABLE_JOIN_REORDER": "true", "SPARK_LOCAL_IP": _HOST}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        command = [*_command(engine, port, threads), *options]
        started = time.perf_counter()
        process = subprocess.Popen(command, env=os.environ | settings, cwd=folder, stdout=log, stderr=log)
        try:
            while not _is_listening(port):
                if process.poll() is not None or time.perf_counter() - started > _START_TIMEOUT_SECONDS:
                    log.seek(0)
                    raise RuntimeError(f"{engine} did not start:\n{log.read()}")
                time.sleep(0.0005)
            yield Server(process.pid, port, time.perf_counter() - started)
        finally:
            process.kill()
            process.wait()
