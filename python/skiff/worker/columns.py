"""The functions that give one value for each row that they are sent."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.errors import PySparkRuntimeError
from pyspark.sql.types import ArrayType, StructType

from skiff.worker import values
from skiff.worker.dialects import ArrowDialect
from skiff.worker.task import Call, Task

Batches = Iterator[pa.RecordBatch]


def _batch_of(columns: list[pa.Array]) -> pa.RecordBatch:
    return pa.record_batch(columns, [f"_{index}" for index in range(len(columns))])


def _require_rows(expected: int, actual: int) -> None:
    if actual != expected:
        parameters = {"output_length": str(actual), "input_length": str(expected)}
        raise PySparkRuntimeError(errorClass="RESULT_ROWS_MISMATCH", messageParameters=parameters)


def row_by_row(task: Task, calls: list[Call], batches: Batches, *, lenient: bool) -> Batches:
    readers = [values.reader(kind, task) for call in calls for kind in call.argument_types]
    writers = [values.writer(call.type, task) for call in calls]
    for batch in batches:
        columns = [read(column) for read, column in zip(readers, batch.columns, strict=True)]
        results = []
        for call, write in zip(calls, writers, strict=True):
            function, arguments = call.by_position(), call.arguments(columns)
            found = list(map(function, *arguments)) if arguments else [function() for _ in range(len(batch))]
            if len(found) < len(batch):
                raise RuntimeError("The function raised StopIteration.")
            results.append(write([values.fit(value, call.type) for value in found] if lenient else found))
        yield _batch_of(results)


def _inputs(dialect: ArrowDialect, call: Call, batch: pa.RecordBatch) -> list[Any]:
    return list(map(dialect.column, call.arguments(batch.columns), call.argument_types))


def batch_by_batch(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Batches:
    for batch in batches:
        results = []
        for call in calls:
            results.append(dialect.from_column(call.by_position()(*_inputs(dialect, call, batch)), call.type))
            _require_rows(len(batch), len(results[-1]))
        yield _batch_of(results)


def _one_or_tuple(columns: list[Any]) -> Any:
    return columns[0] if len(columns) == 1 else tuple(columns)


def over_iterator(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Batches:
    (call,) = calls
    for result in call.function(_one_or_tuple(_inputs(dialect, call, batch)) for batch in batches):
        yield _batch_of([dialect.from_column(result, call.type)])


def _aggregate(dialect: ArrowDialect, call: Call, groups: pa.ListArray, iterates: bool) -> pa.Array:
    assert isinstance(call.argument_types[0], ArrayType)
    schema = call.argument_types[0].elementType
    assert isinstance(schema, StructType)
    function = call.by_position()
    found = []
    for group in groups:
        columns = [
            dialect.column(array, field.dataType)
            for array, field in zip(group.values.flatten(), schema, strict=True)
        ]
        found.append(function(iter([_one_or_tuple(columns)])) if iterates else function(*columns))
    return dialect.from_values(found, call.type)


def over_groups(
    dialect: ArrowDialect, calls: list[Call], batches: Batches, *, iterates: bool = False
) -> Batches:
    """Each row that is sent holds the rows of a group or of a window's frame."""
    for batch in batches:
        yield _batch_of(
            [_aggregate(dialect, call, batch.column(call.first_column), iterates) for call in calls]
        )
