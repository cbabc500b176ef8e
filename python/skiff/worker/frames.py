"""The functions that make any number of rows of a partition or a group."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, cast

import pyarrow as pa
from pyspark.sql.types import ArrayType, StructType

from skiff.worker.columns import Batches
from skiff.worker.dialects import ArrowDialect, PandasDialect, require_type
from skiff.worker.task import Call

# How many rows of results are gathered before they are converted.
_RESULT_ROWS = 50_000


def over_partition(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Iterator[pa.Table]:
    (call,) = calls
    schema = cast(StructType, call.argument_types[0])
    results = call.function(dialect.frame(batch.column(0), schema) for batch in batches)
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
    for batch in batches:
        keys = list(map(dialect.keys, batch.columns[:-sides], call.argument_types)) if takes_key else []
        results: list[Any] = []
        rows = 0
        for index, frames in enumerate(
            zip(*map(dialect.groups, batch.columns[-sides:], schemas), strict=True)
        ):
            given = [
                pa.table(frame) if as_tables else iter([frame]) if iterates else frame for frame in frames
            ]
            if takes_key:
                given.insert(0, tuple(key[index] for key in keys))
            for result in call.function(*given) if iterates else [call.function(*given)]:
                results.append(result)
                rows += len(result) if hasattr(result, "__len__") else _RESULT_ROWS
                if rows >= _RESULT_ROWS:
                    yield from dialect.from_frames(results, result_schema)
                    results, rows = [], 0
        yield from dialect.from_frames(results, result_schema)
