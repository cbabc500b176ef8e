"""The two forms in which a vectorized function takes and gives data: pandas' and Arrow's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkTypeError
from pyspark.sql.types import DataType, StructType

from skiff.releases import failure
from skiff.worker import series
from skiff.worker.task import Task
from skiff.worker.values import arrow_type, is_safe

# How many rows of results are gathered before they are converted.
_RESULT_ROWS = 50_000


def require_type(value: Any, wanted: type | tuple[type, ...], name: str) -> None:
    if not isinstance(value, wanted):
        raise failure("UDF_RETURN_TYPE", PySparkTypeError, expected=name, actual=type(value).__name__)


def _column_order(names: Sequence[Any], schema: StructType, by_name: bool, surplus: bool) -> list[int]:
    """Where each of the schema's columns is in a result."""
    names = list(names)
    if by_name and names != schema.names and all(isinstance(name, str) for name in names):
        missing, extra = sorted(set(schema.names) - set(names)), sorted(set(names) - set(schema.names))
        if missing or (extra and not surplus):
            raise failure(
                "RESULT_COLUMN_NAMES_MISMATCH",
                missing=f" Missing: {', '.join(missing)}." if missing else "",
                extra=f" Unexpected: {', '.join(extra)}." if extra else "",
            )
        return [names.index(name) for name in schema.names]
    if len(names) < len(schema) or (len(names) > len(schema) and not surplus):
        raise failure("RESULT_COLUMN_SCHEMA_MISMATCH", expected=len(schema), actual=len(names))
    return list(range(len(schema)))


def _bounds(lists: pa.ListArray) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(lists.value_lengths().fill_null(0).to_pylist(), initial=0))


class ArrowDialect:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.by_name = task.flag("spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName", True)

    def reader(self, kind: DataType) -> Callable[[pa.Array, str], Any]:
        """Gives a function of a column and its name."""
        return lambda array, _: array

    def writer(self, kind: DataType) -> Callable[[Any], pa.Array]:
        wanted = arrow_type(kind)

        def write(result: Any) -> pa.Array:
            require_type(result, (pa.Array, pa.ChunkedArray), "pyarrow.Array")
            array = result.combine_chunks() if isinstance(result, pa.ChunkedArray) else result
            return array.cast(wanted, safe=is_safe(self.task))

        return write

    def from_values(self, values: list[Any], kind: DataType) -> pa.Array:
        return pa.array(
            [value.as_py() if isinstance(value, pa.Scalar) else value for value in values], arrow_type(kind)
        )

    def keys(self, array: pa.Array, kind: DataType) -> Sequence[Any]:
        return array

    def frame_reader(self, schema: StructType) -> Callable[[pa.StructArray], Any]:
        return pa.RecordBatch.from_struct_array

    def rows(self, whole: Any, begin: int, end: int) -> Any:
        """Of a column or a frame."""
        return whole[begin:end]

    def split(self, lists: pa.ListArray, read: Callable[..., list[Any]]) -> Iterator[list[Any]]:
        """The columns or frames that `read` makes of each list of rows."""
        rows = lists.flatten()
        return (read(rows[begin:end]) for begin, end in _bounds(lists))

    def from_frames(
        self, results: Iterable[Any], schema: StructType, surplus: bool = False
    ) -> Iterator[pa.Table]:
        """With `surplus`, the results may have more columns than the schema."""
        wanted = pa.schema(arrow_type(schema))
        for result in results:
            require_type(result, (pa.Table, pa.RecordBatch), "pyarrow.Table or pyarrow.RecordBatch")
            if result.num_rows > 0 and len(schema) > 0:
                order = _column_order(result.schema.names, schema, self.by_name and not surplus, surplus)
                yield pa.table(result).select(order).rename_columns(wanted.names).cast(wanted)


def _own_rows(whole: Any, begin: int, end: int) -> Any:
    """As `iloc[begin:end].reset_index(drop=True)`, which takes as long as many a function does."""
    manager = whole._mgr.get_slice(slice(begin, end), whole.ndim - 1)
    manager.axes[-1] = pd.RangeIndex._simple_new(range(end - begin))
    if whole.ndim == 2:
        manager.axes[0] = manager.axes[0]._view()
        return pd.DataFrame._from_mgr(manager, manager.axes)
    part = pd.Series._from_mgr(manager, manager.axes)
    object.__setattr__(part, "_name", whole._name)
    return part


def _joined(parts: Sequence[Any]) -> pd.Series:
    """Takes arrays of one dtype."""
    whole = np.concatenate(parts) if isinstance(parts[0], np.ndarray) else parts[0]._concat_same_type(parts)
    return pd.Series(whole, dtype=whole.dtype, copy=False)


class PandasDialect(ArrowDialect):
    def reader(self, kind: DataType) -> Callable[[pa.Array, str], Any]:
        if not isinstance(kind, StructType):
            return series.reader(kind, self.task)
        read = self.frame_reader(kind)
        return lambda array, _: read(array)

    def writer(self, kind: DataType) -> Callable[[Any], pa.Array]:
        write_series = series.writer(kind, self.task)
        wanted = arrow_type(kind)

        def write(result: Any) -> pa.Array:
            if not isinstance(kind, StructType):
                require_type(result, pd.Series, "pandas.Series")
                return write_series(result)
            require_type(result, pd.DataFrame, "pandas.DataFrame")
            if len(result) == 0 or len(result.columns) == 0 or len(kind) == 0:
                return pa.array([{}] * len(result), wanted)
            (table,) = self.from_frames([result], kind, surplus=True)
            return pa.StructArray.from_arrays(
                [column.chunk(0) for column in table.columns], fields=list(wanted)
            )

        return write

    def from_values(self, values: list[Any], kind: DataType) -> pa.Array:
        return series.writer(kind, self.task)(pd.Series(values, dtype=object))

    def keys(self, array: pa.Array, kind: DataType) -> Sequence[Any]:
        if isinstance(kind, StructType):
            return array.to_pylist()
        read = self.reader(kind)
        if array.null_count > 0:  # One null would make floats of all the integers.
            return [read(array.slice(row, 1), "").iloc[0] for row in range(len(array))]
        return list(read(array, "").array)

    def frame_reader(self, schema: StructType) -> Callable[[pa.StructArray], Any]:
        readers = [series.reader(field.dataType, self.task) for field in schema]

        def read(rows: pa.StructArray) -> pd.DataFrame:
            if not readers:
                return pd.DataFrame(index=range(len(rows)))
            frame = pd.DataFrame(
                {place: readers[place](column, "") for place, column in enumerate(rows.flatten())}
            )
            frame.columns = schema.names
            return frame

        return read

    def rows(self, whole: Any, begin: int, end: int) -> Any:
        return whole.iloc[begin:end]

    def split(self, lists: pa.ListArray, read: Callable[..., list[Any]]) -> Iterator[list[Any]]:
        rows = lists.flatten()
        # A null changes the dtype of such a column, but only in its own group.
        mixed = np.zeros(len(rows), bool)
        for column in rows.flatten():
            if column.null_count and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
                mixed |= column.is_null().to_numpy(zero_copy_only=False)
        skipped = np.concatenate([[0], mixed.cumsum()]).tolist() if mixed.any() else None
        wholes = read(rows.filter(~mixed) if skipped else rows)
        for begin, end in _bounds(lists):
            shift = skipped[begin] if skipped else 0
            if skipped and skipped[end] > shift:
                yield read(rows[begin:end])
            else:
                yield [_own_rows(whole, begin - shift, end - shift) for whole in wholes]

    def from_frames(
        self, results: Iterable[Any], schema: StructType, surplus: bool = False
    ) -> Iterator[pa.Table]:
        # Converting costs far more for each frame than for each row, so like frames go together.
        writers = [series.writer(field.dataType, self.task) for field in schema]
        run: list[list[Any]] = []
        names, order, dtypes, rows = None, [], None, 0

        def converted() -> Iterator[pa.Table]:
            if run:
                columns = [
                    write(_joined(parts))
                    for write, parts in zip(writers, zip(*run, strict=True), strict=True)
                ]
                run.clear()
                yield pa.table(columns, schema.names)

        for result in results:
            require_type(result, pd.DataFrame, "pandas.DataFrame")
            if (size := len(result)) == 0 or not writers:
                continue
            if (given := result.columns.tolist()) != names:
                names, order = given, _column_order(given, schema, self.by_name, surplus)
            # The function may write to its result again.
            arrays = [result._get_column_array(place).copy() for place in order]
            if (own := [array.dtype for array in arrays]) != dtypes or rows >= _RESULT_ROWS:
                yield from converted()
                dtypes, rows = own, 0
            run.append(arrays)
            rows += size
        yield from converted()
