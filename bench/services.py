"""Starts databases and object stores on loopback, each with its files in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow.fs

HOST = "127.0.0.1"
PASSWORD = "open sesame 42"
S3_KEY, S3_SECRET = "skiff-key", "skiff-secret-1234"
# Azurite's account, as Microsoft publishes it.
AZURE_ACCOUNT = "devstoreaccount1"
AZURE_KEY = "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw=="
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


class NotInstalled(Exception):
    """A server's program is not on the PATH."""


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise NotInstalled(f"{name} is not on the PATH")
    return path


def free_port() -> int:
    with socket.create_server((HOST, 0)) as placeholder:
        return int(placeholder.getsockname()[1])


@contextmanager
def _running(command: Sequence[str], is_ready: Callable[[], object]) -> Iterator[None]:
    """`is_ready` raises until the server answers."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 60
            while True:
                try:
                    is_ready()
                    break
                except (OSError, subprocess.CalledProcessError) as error:
                    if process.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        raise RuntimeError(f"{command[0]} did not start: {log.read()[-2000:]}") from error
                    time.sleep(0.1)
            yield
        finally:
            process.kill()
            process.wait()


def _listens(port: int) -> Callable[[], None]:
    return lambda: socket.create_connection((HOST, port)).close()


def _output(command: Sequence[str], text: str = "", **environment: str) -> str:
    run = subprocess.run(command, input=text, capture_output=True, text=True, env=os.environ | environment)
    if run.returncode != 0:
        raise OSError(f"{command[0]} failed: {run.stderr}")
    return run.stdout.strip()


@dataclass(frozen=True)
class Postgres:
    """Its user is `skiff`."""

    port: int

    def run(self, sql: str, database: str = "postgres") -> str:
        address = f"postgresql://skiff@{HOST}:{self.port}/{database}"
        return _output([_program("psql"), "-Atq", "-vON_ERROR_STOP=1", address], sql, PGPASSWORD=PASSWORD)


@dataclass(frozen=True)
class Mariadb:
    """It takes any user."""

    port: int

    def run(self, sql: str, database: str = "") -> str:
        return _output(
            [_program("mariadb"), "--no-defaults", "-N", "-h", HOST, "-P", str(self.port), database], sql
        )


@contextmanager
def postgres() -> Iterator[Postgres]:
    # It refuses to run as root.
    unprivileged = ["unshare", "--user", "--map-user=1"] if os.geteuid() == 0 else []
    server = Postgres(free_port())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "password").write_text(PASSWORD)
        setup = [
            "-Uskiff",
            f"--pwfile={folder}/password",
            "-Ascram-sha-256",
            "-EUTF8",
            "--no-locale",
            "--no-sync",
        ]
        _output([*unprivileged, _program("initdb"), *setup, f"{folder}/data"])
        options = [
            "-F",
            f"-D{folder}/data",
            f"-k{folder}",
            f"-h{HOST}",
            f"-p{server.port}",
            "-cmax_wal_size=8GB",
        ]
        with _running([*unprivileged, _program("postgres"), *options], lambda: server.run("SELECT 1")):
            yield server


@contextmanager
def mariadb() -> Iterator[Mariadb]:
    server = Mariadb(free_port())
    with tempfile.TemporaryDirectory() as folder:
        command = [_program("mariadbd"), "--no-defaults", f"--datadir={folder}", f"--socket={folder}/socket"]
        command += [f"--bind-address={HOST}", f"--port={server.port}", "--skip-grant-tables", "--user=root"]
        with _running([*command, "--character-set-server=utf8mb4"], lambda: server.run("SELECT 1")):
            yield server


def s3_files(port: int) -> pyarrow.fs.S3FileSystem:
    return pyarrow.fs.S3FileSystem(
        access_key=S3_KEY,
        secret_key=S3_SECRET,
        endpoint_override=f"http://{HOST}:{port}",
        region="us-east-1",
        allow_bucket_creation=True,
        allow_delayed_open=True,
    )


def s3_settings(port: int) -> dict[str, str]:
    return {
        "fs.s3a.endpoint": f"http://{HOST}:{port}",
        "fs.s3a.access.key": S3_KEY,
        "fs.s3a.secret.key": S3_SECRET,
        "fs.s3a.path.style.access": "true",
    }


@contextmanager
def s3() -> Iterator[int]:
    """SeaweedFS, with the bucket `bucket`. Gives its port."""
    ports = {part: free_port() for part in ("master", "volume", "filer", "s3")}
    with tempfile.TemporaryDirectory() as folder:
        keys = f'{{"accessKey": "{S3_KEY}", "secretKey": "{S3_SECRET}"}}'
        users = f'{{"identities": [{{"name": "skiff", "credentials": [{keys}], "actions": ["Admin"]}}]}}'
        Path(folder, "users.json").write_text(users)
        command = [_program("weed"), "server", "-s3", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}"]
        command += [f"-s3.config={folder}/users.json", "-master.telemetry=false", "-s3.port.iceberg=0"]
        command += ["-master.volumeSizeLimitMB=1024", "-volume.max=100", "-master.raftHashicorp"]
        for part, port in ports.items():
            command += [f"-{part}.port={port}", f"-{part}.port.grpc={free_port()}"]

        def make_bucket() -> None:
            _listens(ports["s3"])()
            s3_files(ports["s3"]).create_dir("bucket")

        with _running(command, make_bucket):
            yield ports["s3"]


@contextmanager
def azure() -> Iterator[int]:
    """Azurite, with no container. Gives its port."""
    port = free_port()
    command = [
        _program("azurite-blob"),
        "--inMemoryPersistence",
        "--disableTelemetry",
        "--skipApiVersionCheck",
    ]
    with _running([*command, "--silent", "--blobHost", HOST, "--blobPort", str(port)], _listens(port)):
        yield port


@contextmanager
def google() -> Iterator[int]:
    """An emulator of Google Cloud Storage, with the bucket `bucket`. Gives its port."""
    port = free_port()
    command = [_program("gcp-storage-emulator"), "start", "--in-memory", "--default-bucket=bucket", "--quiet"]
    with _running([*command, f"--host={HOST}", f"--port={port}"], _listens(port)):
        yield port
