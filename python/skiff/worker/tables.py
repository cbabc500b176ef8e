"""Table functions (UDTFs); analyzer/python_tables.cpp writes their details."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import groupby, islice, repeat
from typing import Any, cast

import pyarrow as pa
from pyspark.sql.types import ArrayType, StructType

from skiff.releases import failure
from skiff.worker import values
from skiff.worker.columns import Batches
from skiff.worker.dialects import ArrowDialect, require_type
from skiff.worker.lenient import fit
from skiff.worker.task import Call, Task, from_text, to_text

_RESULT_ROWS = 10_000
_UDTF = import_module("pyspark.sql.udtf")
_SKIP_REST: Any = getattr(_UDTF, "SkipRestOfInputTableException", ())


def analyze(task: Task, calls: list[Call], batches: Batches) -> Iterator[str]:
    (call,) = calls
    table = call.details["table"]
    given = (
        values.reader(kind, task)(column)[0]
        for kind, column in zip(call.argument_types, next(batches), strict=True)
    )
    arguments = [
        _UDTF.AnalyzeArgument(kind, value, place == table, place in call.details["constants"])
        for place, (kind, value) in enumerate(zip(call.argument_types, given, strict=True))
    ]
    result = call.by_position(cast(Any, call.function).analyze)(*arguments)
    require_type(result, _UDTF.AnalyzeResult, "AnalyzeResult")
    require_type(result.schema, StructType, "StructType")
    partitioned = result.withSinglePartition or result.partitionBy
    if table < 0 and (partitioned or result.select):
        raise ValueError("analyze asks to partition or select from a table, but the call has none.")
    if (result.withSinglePartition and result.partitionBy) or (result.orderBy and not partitioned):
        raise ValueError("analyze can set withSinglePartition or partitionBy, and orderBy only beside one.")
    yield result.schema.json()
    yield to_text(result)
    yield from ["1"] * result.withSinglePartition
    yield from (f"P{column.name}" for column in result.partitionBy)
    for key in result.orderBy:
        letter = "a" if key.ascending else "d"
        nulls_first = key.ascending if key.overrideNullsFirst is None else key.overrideNullsFirst
        yield (letter.upper() if nulls_first else letter) + key.name
    for column in result.select:
        yield f"S{column.name} AS `{column.alias.replace('`', '``')}`" if column.alias else f"S{column.name}"


class _Instance:
    """One object of the user's class, which sees one partition."""

    def __init__(self, call: Call) -> None:
        takes_result = call.details["analyzed"] and inspect.signature(call.function).parameters
        self._object = call.function(*([from_text(call.details["analyzed"])] if takes_result else []))
        self._eval = call.by_position(self._object.eval)
        self._skipping = False

    def _results(self, name: str, method: Any, arguments: Sequence[Any]) -> Iterator[Any]:
        try:
            results = method(*arguments)
            if isinstance(results, Iterable):
                yield from results
        except _SKIP_REST:
            self._skipping = True
            return
        except Exception as error:
            raise failure("UDTF_EXEC_ERROR", method_name=name, error=error) from error
        if results is not None and not isinstance(results, Iterable):
            raise failure("UDTF_RETURN_NOT_ITERABLE", type=type(results).__name__, func=name)

    def eval(self, arguments: Sequence[Any]) -> Iterable[Any]:
        return () if self._skipping else self._results("eval", self._eval, arguments)

    def terminate(self) -> Iterable[Any]:
        return self._results("terminate", getattr(self._object, "terminate", tuple), ())

    def __enter__(self) -> "_Instance":
        return self

    def __exit__(self, *_: object) -> None:
        getattr(self._object, "cleanup", tuple)()


def _rows(task: Task, call: Call, batch: pa.RecordBatch) -> Iterable[tuple[Any, ...]]:
    columns = [
        values.reader(kind, task)(column) for kind, column in zip(call.argument_types, batch, strict=True)
    ]
    return zip(*columns, strict=True) if columns else repeat((), len(batch))


def _checked(row: Any, schema: StructType, lenient: bool) -> Any:
    if row is None:
        return (None,) * len(schema)
    if not isinstance(row, tuple | list | dict):
        raise failure("UDTF_INVALID_OUTPUT_ROW_TYPE", type=type(row).__name__, func="eval")
    if len(row) != len(schema):
        raise failure("UDTF_RETURN_SCHEMA_MISMATCH", expected=len(schema), actual=len(row), func="eval")
    return fit(row, schema) if lenient else row if isinstance(row, dict) else tuple(row)


def _by_partition(call: Call, inputs: Iterable[tuple[Any, Sequence[Any]]]) -> Iterator[Any]:
    """Takes pairs of a partition's key and arguments."""
    for _, run in groupby(inputs, lambda pair: pair[0]):
        with _Instance(call) as instance:
            for _, arguments in run:
                yield from instance.eval(arguments)
            yield from instance.terminate()


def _lateral(task: Task, call: Call, batches: Batches, lenient: bool) -> Batches:
    """Gives an array of rows for each row. Those of `terminate` go with the last."""
    schema = cast(StructType, cast(ArrayType, call.type).elementType)
    write = values.writer(call.type, task)
    batch = next(batches, None)
    if batch is None:
        return
    with _Instance(call) as instance:
        while batch is not None:
            lists = [
                [_checked(row, schema, lenient) for row in instance.eval(arguments)]
                for arguments in _rows(task, call, batch)
            ]
            if (batch := next(batches, None)) is None:
                lists[-1] += [_checked(row, schema, lenient) for row in instance.terminate()]
            yield pa.record_batch([write(lists)], ["_0"])


def row_by_row(task: Task, calls: list[Call], batches: Batches, *, lenient: bool) -> Batches:
    (call,) = calls
    if not isinstance(call.type, StructType):
        yield from _lateral(task, call, batches, lenient)
        return
    split = len(call.argument_types) - call.details["keys"]
    inputs = ((row[split:], row[:split]) for batch in batches for row in _rows(task, call, batch))
    rows = (_checked(row, call.type, lenient) for row in _by_partition(call, inputs))
    write = values.writer(call.type, task)
    while some := list(islice(rows, _RESULT_ROWS)):
        yield pa.RecordBatch.from_struct_array(write(some))


def batch_by_batch(dialect: ArrowDialect, calls: list[Call], batches: Batches) -> Iterator[pa.Table]:
    (call,) = calls
    split = len(call.argument_types) - call.details["keys"]

    def inputs() -> Iterator[tuple[Any, Sequence[Any]]]:
        for batch in batches:
            keys = [column.to_pylist() for column in batch.columns[split:]]
            start = 0
            for key, run in groupby(zip(*keys, strict=True) if keys else repeat((), len(batch))):
                size = sum(1 for _ in run)
                arguments = batch.slice(start, size).columns[:split]
                start += size
                if (table := call.details["table"]) >= 0:
                    arguments[table] = pa.RecordBatch.from_struct_array(arguments[table])
                yield key, arguments

    for result in _by_partition(call, inputs()):
        yield from dialect.from_frames([result], cast(StructType, call.type))
