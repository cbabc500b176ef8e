"""The steps of reading and writing a Python data source; session/python_sources.cpp puts them together."""

import traceback
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, cast

import pyarrow as pa
from pyspark.errors import PySparkAssertionError
from pyspark.sql import Row, datasource
from pyspark.sql.types import StructType

from skiff.releases import failure
from skiff.worker import values
from skiff.worker.columns import Batches
from skiff.worker.dialects import ArrowDialect, require_type
from skiff.worker.task import Call, Task, from_text, to_text

_PUSHDOWN = "spark.sql.python.filterPushdown.enabled"
_RESULT_ROWS = 10_000


def open_source(task: Task, calls: list[Call], batches: Batches) -> Iterator[str]:
    (call,) = calls
    source = call.function(datasource.CaseInsensitiveDict(call.details))
    schema = call.type if isinstance(call.type, StructType) else source.schema()
    require_type(schema, (str, StructType), "StructType or str")
    yield to_text(source)
    yield schema if isinstance(schema, str) else schema.json()


def _filters(described: list[Any], constants: list[Any]) -> list[Any]:
    """The filter, after the IsNotNull that it implies."""
    kind, operand, *places = described
    if kind == "Not":
        *implied, inner = _filters(operand, constants)
        if isinstance(inner, datasource.IsNull):
            return [datasource.IsNotNull(inner.attribute)]
        return [*implied, datasource.Not(inner)]
    given = tuple(constants[place] for place in places)
    made = getattr(datasource, kind)((operand,), *([given] if kind == "In" else given))
    return [made] if kind in ("In", "IsNull", "EqualNullSafe") else [datasource.IsNotNull((operand,)), made]


def plan_read(task: Task, calls: list[Call], batches: Batches) -> Iterator[str]:
    (call,) = calls
    reader = from_text(call.details["source"]).reader(call.type)
    require_type(reader, datasource.DataSourceReader, "DataSourceReader")
    if not task.flag(_PUSHDOWN, False):
        own, inherited = (
            getattr(each, "pushFilters", None) for each in (type(reader), datasource.DataSourceReader)
        )
        if own is not inherited:
            raise failure(
                "DATA_SOURCE_PUSHDOWN_DISABLED",
                PySparkAssertionError,
                type=type(reader).__name__,
                conf=_PUSHDOWN,
            )
    elif call.details["filters"]:
        columns = zip(call.argument_types, next(batches), strict=True)
        constants = [values.reader(kind, task)(column)[0] for kind, column in columns]
        filters = dict.fromkeys(each for one in call.details["filters"] for each in _filters(one, constants))
        # It may be a generator, which does its work only as it is read.
        list(reader.pushFilters(sorted(filters, key=lambda each: not isinstance(each, datasource.IsNotNull))))
    try:
        partitions = list(reader.partitions()) or [None]
    except NotImplementedError:
        partitions = [None]
    yield to_text(reader)
    yield from map(to_text, partitions)


def _in_order(row: Any, schema: StructType) -> tuple[Any, ...]:
    require_type(row, (tuple, list), "tuple, list, Row or pyarrow.RecordBatch")
    if len(row) != len(schema):
        raise failure("DATA_SOURCE_RETURN_SCHEMA_MISMATCH", expected=len(schema), actual=len(row))
    by_name = isinstance(row, Row) and hasattr(row, "__fields__")
    return tuple(row[name] for name in schema.names) if by_name else tuple(row)


def read(task: Task, calls: list[Call], batches: Batches) -> Iterator[pa.RecordBatch | pa.Table]:
    (call,) = calls
    schema = cast(StructType, call.type)
    write = values.writer(schema, task)
    rows = iter(from_text(call.details).read(from_text(next(batches)[0][0].as_py())))
    for first in rows:
        if isinstance(first, pa.RecordBatch):
            yield from ArrowDialect(task).from_frames([first], schema)
        else:
            some = [_in_order(row, schema) for row in chain([first], islice(rows, _RESULT_ROWS))]
            yield pa.RecordBatch.from_struct_array(write(some))


def plan_write(task: Task, calls: list[Call], batches: Batches) -> Iterator[str]:
    (call,) = calls
    source = call.function(datasource.CaseInsensitiveDict(call.details["options"]))
    writer = source.writer(call.type, call.details["overwrite"])
    require_type(writer, datasource.DataSourceWriter, "DataSourceWriter")
    yield to_text(writer)


def write(task: Task, calls: list[Call], batches: Batches) -> Batches:
    """A failure is an outcome too, as `abort` needs the other partitions' messages."""
    (call,) = calls
    writer = from_text(call.details)
    to_rows = values.reader(call.argument_types[0], task)
    try:
        if isinstance(writer, datasource.DataSourceArrowWriter):
            message = writer.write(pa.RecordBatch.from_struct_array(batch[0]) for batch in batches)
        else:
            message = writer.write(row for batch in batches for row in to_rows(batch[0]))
        require_type(message, datasource.WriterCommitMessage, "WriterCommitMessage")
        trace = ""
    except Exception:
        message, trace = None, traceback.format_exc()
    yield pa.record_batch({"message": [to_text(message)], "failure": [trace]})


def finish_write(task: Task, calls: list[Call], batches: Batches) -> Batches:
    writer = from_text(calls[0].details)
    outcomes = [tuple(row.values()) for batch in batches for row in batch.to_pylist()]
    messages = [from_text(message) for message, _ in outcomes]
    try:
        for _, trace in outcomes:
            if trace:
                raise RuntimeError(f"A partition could not be written:\n{trace}")
        writer.commit(messages)
    except Exception:
        writer.abort(messages)
        raise
    return iter(())
