"""Each engine as a function from a query to its answer in Arrow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
from pyspark.sql import SparkSession

from bench.servers import serve

SERVER_ENGINES = ("skiff", "skiff-warm", "sail", "spark")
ENGINES = ("skiff", "polars", "duckdb", "sail", "spark", "skiff-warm")


@contextmanager
def open_session(engine: str, tables: dict[str, Path], threads: int) -> Iterator[SparkSession]:
    """A PySpark session on a new server, with a view for each table."""
    with serve(engine, threads) as server:
        spark = server.connect()
        for name, file in tables.items():
            spark.read.parquet(str(file)).createOrReplaceTempView(name)
        yield spark
        spark.stop()


@contextmanager
def open_sql(engine: str, tables: dict[str, Path], threads: int) -> Iterator[Callable[[str], pa.Table]]:
    """Runs SQL on an engine that reads the tables from their files at every query."""
    if engine in SERVER_ENGINES:
        with open_session(engine, tables, threads) as spark:
            yield lambda text: spark.sql(text).toArrow()
    elif engine == "duckdb":
        with duckdb.connect(config={"threads": threads}) as connection:
            connection.sql("SET default_null_order = 'nulls_first_on_asc_last_on_desc'")
            for name, file in tables.items():
                connection.read_parquet(str(file / "*" if file.is_dir() else file)).create_view(name)
            yield (
                lambda text: pa.table({}) if (rows := connection.sql(text)) is None else rows.to_arrow_table()
            )
    else:
        context = polars.SQLContext({name: polars.scan_parquet(file) for name, file in tables.items()})
        yield lambda text: context.execute(text).collect(engine="streaming").to_arrow()
