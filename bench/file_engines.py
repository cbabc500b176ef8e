"""How each engine reads and writes files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import duckdb
import polars
from pyspark.sql import SparkSession

from bench.engines import SERVER_ENGINES, open_session
from bench.file_inputs import Shape

_POLARS_TYPES = {
    "BIGINT": polars.Int64,
    "INT": polars.Int32,
    "DOUBLE": polars.Float64,
    "STRING": polars.String,
    "DATE": polars.Date,
    "BOOLEAN": polars.Boolean,
}
_SPARK_OPTIONS = {"csv": {"header": "true"}, "xml": {"rowTag": "row"}}


class FileEngine(Protocol):
    """Reads and writes folders of files in one format."""

    def read(self, folder: Path, form: str, shape: Shape, infers: bool) -> list[Any]:
        """An aggregate of each column, which together need every value."""

    def write(self, source: Path, folder: Path, form: str, shape: Shape) -> None:
        """Copies a Parquet file into a new folder, partitioned by `p` if the shape has several files."""


def _aggregates(shape: Shape) -> str:
    calls = {"STRING": "sum(length({}))", "DATE": "max({})", "BOOLEAN": "sum(CAST({} AS INT))"}
    return ", ".join(
        f"{calls.get(kind, 'sum({})').format(name)} AS {name}" for name, kind in shape.types.items()
    )


class SparkFiles:
    """A Spark Connect server."""

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark

    def read(self, folder: Path, form: str, shape: Shape, infers: bool) -> list[Any]:
        """As in FileEngine."""
        reader = self._spark.read.format(form).options(**_SPARK_OPTIONS.get(form, {}))
        if not infers:
            reader.schema(", ".join(f"{name} {kind}" for name, kind in shape.types.items()))
        elif form == "csv":
            reader.option("inferSchema", "true")
        reader.load(str(folder)).createOrReplaceTempView("t")
        return list(self._spark.sql(f"SELECT {_aggregates(shape)} FROM t").toArrow().to_pylist()[0].values())

    def write(self, source: Path, folder: Path, form: str, shape: Shape) -> None:
        """As in FileEngine."""
        writer = self._spark.read.parquet(str(source)).write.options(**_SPARK_OPTIONS.get(form, {}))
        if form == "parquet":
            writer.option("compression", "snappy")
        writer.save(str(folder), form, partitionBy="p" if shape.files > 1 else None)


class DuckDbFiles:
    """DuckDB in this process."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def read(self, folder: Path, form: str, shape: Shape, infers: bool) -> list[Any]:
        """As in FileEngine."""
        given = {"csv": ", header = true, auto_detect = false", "json": ", format = 'newline_delimited'"}
        options = "" if infers or form == "parquet" else f"{given[form]}, columns = {shape.types}"
        text = f"SELECT {_aggregates(shape)} FROM read_{form}('{folder}/*.{form}'{options})"
        return list(self._connection.sql(text).fetchall()[0])

    def write(self, source: Path, folder: Path, form: str, shape: Shape) -> None:
        """As in FileEngine."""
        layout = "PARTITION_BY p" if shape.files > 1 else "PER_THREAD_OUTPUT"
        self._connection.sql(f"COPY (FROM '{source}') TO '{folder}' (FORMAT {form}, {layout})")


class PolarsFiles:
    """Polars' streaming engine in this process."""

    def read(self, folder: Path, form: str, shape: Shape, infers: bool) -> list[Any]:
        """As in FileEngine."""
        scan = getattr(polars, "scan_ndjson" if form == "json" else f"scan_{form}")
        schema = None if infers else {name: _POLARS_TYPES[kind] for name, kind in shape.types.items()}
        calls = {
            "STRING": lambda column: column.str.len_chars().sum(),
            "DATE": polars.Expr.max,
            "INT": lambda column: column.cast(polars.Int64).sum(),
        }
        columns = [calls.get(kind, polars.Expr.sum)(polars.col(name)) for name, kind in shape.types.items()]
        return list(
            scan(f"{folder}/*.{form}", schema=schema).select(columns).collect(engine="streaming").row(0)
        )

    def write(self, source: Path, folder: Path, form: str, shape: Shape) -> None:
        """As in FileEngine."""
        sink = getattr(polars.scan_parquet(source), "sink_ndjson" if form == "json" else f"sink_{form}")
        target = (
            polars.PartitionBy(folder, key="p", include_key=False)
            if shape.files > 1
            else folder / f"0.{form}"
        )
        sink(target, mkdir=True, **({"compression": "snappy"} if form == "parquet" else {}))


@contextmanager
def open_files(engine: str, threads: int) -> Iterator[FileEngine]:
    """A new instance of the engine."""
    if engine in SERVER_ENGINES:
        with open_session(engine, {}, threads) as spark:
            yield SparkFiles(spark)
    elif engine == "duckdb":
        with duckdb.connect(config={"threads": threads}) as connection:
            yield DuckDbFiles(connection)
    else:
        yield PolarsFiles()
