"""The functions that make any number of rows of a partition or a group."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, cast

import pyarrow as pa
from pyspark.sql.types import ArrayType, StructType

from skiff.worker.columns import Batches
from skiff.worker.dialects import ArrowDialect, PandasDialect, require_type
from skiff.worker.task import Call


def over_partition(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Iterator[pa.Table]:
    (call,) = calls
    schema = cast(StructType, call.argument_types[0])
    read = dialect.frame_reader(schema)
    results = call.function(read(batch.column(0)) for batch in batches)
    require_type(results, Iterable, "iterator")
    for result in results:
        yield from dialect.from_frames([result], cast(StructType, call.type), surplus=True)


def over_groups(
    dialect: ArrowDialect, calls: list[Call], batches: Batches, *, sides: int = 1, iterates: bool = False
) -> Iterator[pa.Table]:
    """Each row that is sent holds a group's keys, and then its rows on each side."""
    (call,) = calls
    result_schema = cast(StructType, call.type)
    schemas = [cast(StructType, cast(ArrayType, kind).elementType) for kind in call.argument_types[-sides:]]
    takes_key = len(inspect.getfullargspec(call.function).args) > sides
    as_tables = not iterates and not isinstance(dialect, PandasDialect)
    readers = list(map(dialect.frame_reader, schemas))

    def results(batch: pa.RecordBatch) -> Iterator[Any]:
        keys = list(map(dialect.keys, batch.columns[:-sides], call.argument_types)) if takes_key else []
        groups = (
            dialect.split(lists, lambda rows, read=read: [read(rows)])
            for lists, read in zip(batch.columns[-sides:], readers, strict=True)
        )
        for index, frames in enumerate(zip(*groups, strict=True)):
            given = [
                pa.table(frame) if as_tables else iter([frame]) if iterates else frame for (frame,) in frames
            ]
            if takes_key:
                given.insert(0, tuple(key[index] for key in keys))
            yield from call.function(*given) if iterates else [call.function(*given)]

    for batch in batches:
        yield from dialect.from_frames(results(batch), result_schema)
