"""Times copying a PostgreSQL table to S3, and TPC-H from S3 with a delay on each request."""

import contextlib
import functools
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import connectorx
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.fs

from bench import services
from bench.answers import unordered_difference
from bench.engines import open_sql
from bench.memory import Watcher
from bench.proxy import Weather, proxy
from bench.report import Figures
from bench.servers import serve
from bench.services import HOST, PASSWORD
from bench.timing import best_seconds

_LIMIT_MIB = 256
_DELAY_SECONDS = 0.03
_TABLE = """DROP TABLE IF EXISTS orders; CREATE UNLOGGED TABLE orders AS SELECT n::bigint AS id,
    (hashint4(n) & 1048575) AS customer, ((hashint4(n + 1) & 1048575) / 100.0)::numeric(12, 2) AS amount,
    (ARRAY['new', 'paid', 'sent', 'returned'])[n % 4 + 1] AS status, md5(n::text) AS reference,
    TIMESTAMPTZ '2024-01-01Z' + n * INTERVAL '1.5 s' AS created, n % 9 = 0 AS gift,
    hashint4(n + 2) / 1e6::float8 AS weight FROM generate_series(1, {rows}) n;
    ALTER TABLE orders ADD PRIMARY KEY (id); VACUUM (FREEZE, ANALYZE) orders"""


def _polars_options(port: int) -> dict[str, str]:
    return {
        "aws_access_key_id": services.S3_KEY,
        "aws_secret_access_key": services.S3_SECRET,
        "aws_region": "us-east-1",
        "aws_endpoint_url": f"http://{HOST}:{port}",
        "aws_allow_http": "true",
    }


def _problem_with_copy(port: int, rows: int, path: str) -> str | None:
    """pyarrow fetches the files, and DuckDB adds them up."""
    files = services.s3_files(port)
    written = pyarrow.dataset.dataset(f"bucket/{path}", filesystem=files)
    found = duckdb.from_arrow(written).aggregate("count(*), sum(id)").fetchall()
    return None if found == [(rows, rows * (rows + 1) // 2)] else str(found)


def _copy_on_skiff(database: int, store: int, rows: int, repeats: int, threads: int) -> tuple[float, float]:
    with serve("skiff", threads, ["--memory-limit", f"{_LIMIT_MIB}MiB"]) as server:
        spark = server.connect()
        for key, value in services.s3_settings(store).items():
            spark.conf.set(key, value)
        login = {"user": "skiff", "password": PASSWORD}

        def copy() -> str:
            table = spark.read.jdbc(
                f"jdbc:postgresql://{HOST}:{database}/postgres", "orders", properties=login
            )
            table.write.parquet("s3a://bucket/skiff", "overwrite", compression="zstd")
            return "skiff"

        with Watcher(server.pid, _LIMIT_MIB << 20) as watcher:
            seconds = best_seconds("skiff", copy, functools.partial(_problem_with_copy, store, rows), repeats)
        spark.stop()
    return seconds, watcher.peak / 2**20


def time_copies(sizes: list[int], repeats: int, threads: int) -> Figures:
    """Beside ConnectorX with Polars, and the database's own COPY to nowhere on one connection."""
    figures: Figures = {"skiff": {}, "connectorx": {}, "COPY": {}}
    with services.postgres() as database, services.s3() as store:
        address = f"postgresql://skiff:{quote(PASSWORD)}@{HOST}:{database.port}/postgres"

        def by_connectorx() -> str:
            table = connectorx.read_sql(
                address, "SELECT * FROM orders", return_type="arrow", partition_on="id", partition_num=threads
            )
            frame = pl.DataFrame(table)
            frame.write_parquet(
                "s3://bucket/polars", compression="zstd", storage_options=_polars_options(store)
            )
            return "polars"

        def bare() -> None:
            command = ["psql", address, "-c", "COPY orders TO STDOUT (FORMAT binary)"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

        for rows in sizes:
            database.run(_TABLE.format(rows=rows))
            label = f"{rows:,} rows"
            check = functools.partial(_problem_with_copy, store, rows)
            figures["connectorx"][label] = best_seconds("connectorx", by_connectorx, check, repeats)
            figures["COPY"][label] = best_seconds("COPY", bare, lambda _: None, repeats)
            figures["skiff"][label], peak = _copy_on_skiff(database.port, store, rows, repeats, threads)
            print(f"skiff, {label}: a peak of {peak:.0f} MiB", file=sys.stderr)
    return figures


@contextlib.contextmanager
def _open_on_s3(
    engine: str, names: list[str], port: int, threads: int
) -> Iterator[Callable[[str], pa.Table]]:
    paths = {name: f"s3://bucket/{name}.parquet" for name in names}
    if engine == "polars":
        frames = {
            name: pl.scan_parquet(path, storage_options=_polars_options(port)) for name, path in paths.items()
        }
        context = pl.SQLContext(frames)
        yield lambda text: context.execute(text).collect(engine="streaming").to_arrow()
        return
    with serve(engine, threads) as server:
        spark = server.connect()
        for key, value in services.s3_settings(port).items():
            spark.conf.set(key, value)
        for name, path in paths.items():
            spark.read.parquet(path).createOrReplaceTempView(name)
        yield lambda text: spark.sql(text).toArrow()
        spark.stop()


def _problem(engine: str, wanted: pa.Table, answer: Any) -> str | None:
    return unordered_difference(answer, wanted, engine == "polars")


def time_tpch_on_s3(tables: dict[str, Path], texts: dict[int, str], repeats: int, threads: int) -> Figures:
    """The last column is Skiff's with one request in twenty throttled, failed or cut short."""
    with open_sql("duckdb", tables, threads) as run:
        answers = {number: run(text) for number, text in texts.items()}
    figures: Figures = {}
    with services.s3() as store:
        for name, file in tables.items():
            pyarrow.fs.copy_files(
                str(file), f"bucket/{name}.parquet", destination_filesystem=services.s3_files(store)
            )
        for label, share in (("skiff", 0.0), ("polars", 0.0), ("skiff with faults", 0.05)):
            engine = label.split()[0]
            with (
                proxy(store, Weather(_DELAY_SECONDS, share)) as port,
                _open_on_s3(engine, list(tables), port, threads) as run,
            ):
                figures[label] = {
                    f"q{number}": best_seconds(
                        f"{label} q{number}",
                        functools.partial(run, text),
                        functools.partial(_problem, engine, answers[number]),
                        repeats,
                    )
                    for number, text in texts.items()
                }
    return figures
