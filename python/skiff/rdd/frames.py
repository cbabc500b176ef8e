"""DataFrames to RDDs and back."""

import uuid
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.errors import PySparkValueError
from pyspark.sql import Row, types
from pyspark.sql.connect import functions

from skiff.rdd.rdd import RDD
from skiff.rdd.stage import Stage, chunks
from skiff.releases import conversions, failure, with_known

_INFERENCE_ROWS = 100


def to_rdd(frame: Any) -> RDD:
    schema, as_bytes = (
        frame.schema,
        hasattr(type(frame), "_get_binary_as_bytes") and frame._get_binary_as_bytes(),
    )

    def rows(_: int, batches: Iterator[pa.RecordBatch]) -> Iterator[Row]:
        for batch in batches:
            yield from with_known(
                conversions().ArrowTableToRowsConversion.convert,
                pa.Table.from_batches([batch]),
                schema,
                binary_as_bytes=as_bytes,
            )

    def count() -> int:
        return len(Stage(frame.select(functions.lit(0)), (lambda index, _: [index],)).collect())

    return RDD(frame.sparkSession.sparkContext, lambda: Stage(frame, (rows,)), count)


def to_json_rdd(frame: Any, use_unicode: bool = True) -> RDD:
    texts = to_rdd(frame.select(functions.to_json(functions.struct("*"))))
    return texts.map(lambda row: row[0] if use_unicode else row[0].encode())


def as_text_folder(lines: RDD) -> str:
    folder = str(lines.context._folder / str(uuid.uuid4()))
    lines.coalesce(1).saveAsTextFile(folder)  # Only the very first line can be a header.
    return folder


def _infer(rdd: RDD, names: list[str] | None, ratio: float | None) -> types.StructType:
    def infer(row: Any) -> types.StructType:
        return types._infer_schema(row, names and list(names))

    if ratio is not None:
        return (rdd.sample(False, ratio) if ratio < 0.99 else rdd).map(infer).reduce(types._merge_type)
    schema = infer(rdd.first())
    for row in rdd.take(_INFERENCE_ROWS) if types._has_nulltype(schema) else ():
        schema = types._merge_type(schema, infer(row))
        if not types._has_nulltype(schema):
            break
    if types._has_nulltype(schema):
        raise failure("CANNOT_DETERMINE_TYPE", PySparkValueError)
    return schema


def _parse(session: Any, schema: str) -> types.DataType:
    return session.client._analyze(method="ddl_parse", ddl_string=schema).parsed


def verify_rows(session: Any, data: Any, schema: Any = None, *_: Any, **__: Any) -> None:
    """Raises classic Spark's error for the first row that does not fit."""
    schema = _parse(session, schema) if isinstance(schema, str) else schema
    if isinstance(data, list) and isinstance(schema, types.StructType):
        verify = types._make_type_verifier(schema)
        for row in data:
            verify(row)


def from_rdd(
    session: Any, rdd: RDD, schema: Any = None, samplingRatio: float | None = None, verifySchema: bool = True
) -> Any:
    if isinstance(schema, str):
        schema = _parse(session, schema)
    if not isinstance(schema, types.DataType):
        names = list(schema or ())
        inferred = _infer(rdd, names or None, samplingRatio)
        frame = from_rdd(session, rdd, inferred, verifySchema=False)
        return frame.toDF(*names, *inferred.names[len(names) :]) if names else frame
    if not isinstance(schema, types.StructType):
        rdd, schema = rdd.map(lambda value: (value,)), types.StructType().add("value", schema)

    def to_batches(_: int, rows: Iterator[Any]) -> Iterator[pa.RecordBatch]:
        verify = types._make_type_verifier(schema)
        for chunk in chunks(rows):
            for row in chunk if verifySchema else ():
                verify(row)
            # A Row counts by position, whatever its names.
            chunk = [tuple(row) if isinstance(row, Row) else row for row in chunk]
            yield from with_known(
                conversions().LocalDataToArrowConversion.convert, chunk, schema, use_large_var_types=False
            ).to_batches()

    return rdd._stage().to_frame(to_batches, schema)
