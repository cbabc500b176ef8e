"""The functions that give one value for each row that they are sent."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql.types import StructType

from skiff.releases import failure
from skiff.worker import values
from skiff.worker.dialects import ArrowDialect
from skiff.worker.lenient import fit_all
from skiff.worker.task import Call, Task

_BATCH_ROWS = 10_000

Batches = Iterator[pa.RecordBatch]


def _batch_of(columns: list[pa.Array]) -> pa.RecordBatch:
    return pa.record_batch(columns, [f"_{index}" for index in range(len(columns))])


def _require_rows(expected: int, actual: int) -> None:
    if actual != expected:
        raise failure("RESULT_ROWS_MISMATCH", output_length=actual, input_length=expected)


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
            results.append(write(fit_all(found, call.type) if lenient else found))
        yield _batch_of(results)


def batch_by_batch(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Batches:
    """The server sends several of the function's batches at once."""
    step = int(dialect.task.settings.get("spark.sql.execution.arrow.maxRecordsPerBatch", _BATCH_ROWS))
    readers = [dialect.reader(kind) for call in calls for kind in call.argument_types]
    writers = [dialect.writer(call.type) for call in calls]
    for batch in batches:
        size = step if step > 0 else len(batch)
        results = []
        for call, write in zip(calls, writers, strict=True):
            function = call.by_position()
            inputs = call.arguments(list(zip(readers, batch.columns, batch.schema.names, strict=True)))
            parts = []
            for start in range(0, len(batch), size):
                parts.append(
                    write(function(*(read(column.slice(start, size), name) for read, column, name in inputs)))
                )
                _require_rows(min(size, len(batch) - start), len(parts[-1]))
            results.append(pa.concat_arrays(parts) if len(parts) > 1 else parts[0])
        yield _batch_of(results)


def _one_or_tuple(columns: Sequence[Any]) -> Any:
    return columns[0] if len(columns) == 1 else tuple(columns)


def _read(readers: list[Any], columns: list[pa.Array]) -> list[Any]:
    return [
        read(column, f"_{index}") for index, (read, column) in enumerate(zip(readers, columns, strict=True))
    ]


def over_iterator(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Batches:
    (call,) = calls
    readers, write = list(map(dialect.reader, call.argument_types)), dialect.writer(call.type)
    for result in call.function(_one_or_tuple(_read(readers, batch.columns)) for batch in batches):
        yield _batch_of([write(result)])


def _aggregate(dialect: ArrowDialect, call: Call, column: pa.Array, iterates: bool) -> pa.Array:
    kind: Any = call.argument_types[0]
    is_window = isinstance(kind, StructType)
    readers = [
        dialect.reader(field.dataType) for field in (kind[0].dataType if is_window else kind.elementType)
    ]
    function = call.by_position()

    def apply(columns: Sequence[Any]) -> Any:
        return function(iter([_one_or_tuple(columns)])) if iterates else function(*columns)

    lists = column
    if is_window:
        starts = np.append(np.flatnonzero(column.field("place").to_numpy() == 0), len(column))
        lists = pa.ListArray.from_arrays(starts, column.field("row"))
    groups = dialect.split(lists, lambda rows: _read(readers, rows.flatten()))
    if not is_window:
        return dialect.from_values(list(map(apply, groups)), call.type)
    # Neighbours that have one frame share a call.
    frames = zip(*(column.field(edge).to_numpy().tolist() for edge in ("begin", "end")), strict=True)
    found, repeats = [], []
    for columns, size in zip(groups, lists.value_lengths().to_pylist(), strict=True):
        for (begin, end), rows in groupby(islice(frames, size)):
            found.append(apply([dialect.rows(each, begin, end) for each in columns]))
            repeats.append(len(list(rows)))
    return dialect.from_values(found, call.type).take(np.arange(len(found)).repeat(repeats))


def over_groups(
    dialect: ArrowDialect, calls: list[Call], batches: Batches, *, iterates: bool = False
) -> Batches:
    """Each row that is sent holds the rows of a group, or what optimizer/python_windows.cpp describes."""
    for batch in batches:
        yield _batch_of(
            [_aggregate(dialect, call, batch.column(call.first_column), iterates) for call in calls]
        )
