"""The two forms in which a vectorized function takes and gives data: pandas' and Arrow's."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkRuntimeError, PySparkTypeError
from pyspark.sql.conversion import ArrowBatchTransformer, PandasToArrowConversion
from pyspark.sql.types import DataType, StructField, StructType

from skiff.worker.task import Task
from skiff.worker.values import arrow_type, is_safe


def require_type(value: Any, wanted: type | tuple[type, ...], name: str) -> None:
    if not isinstance(value, wanted):
        parameters = {"expected": name, "actual": type(value).__name__}
        raise PySparkTypeError(errorClass="UDF_RETURN_TYPE", messageParameters=parameters)


def _column_order(names: Sequence[Any], schema: StructType, by_name: bool, surplus: bool) -> list[int]:
    """Where each of the schema's columns is in a result."""
    names = list(names)
    if by_name and names != schema.names and all(isinstance(name, str) for name in names):
        missing, extra = sorted(set(schema.names) - set(names)), sorted(set(names) - set(schema.names))
        if missing or (extra and not surplus):
            raise PySparkRuntimeError(
                errorClass="RESULT_COLUMN_NAMES_MISMATCH",
                messageParameters={
                    "missing": f" Missing: {', '.join(missing)}." if missing else "",
                    "extra": f" Unexpected: {', '.join(extra)}." if extra else "",
                },
            )
        return [names.index(name) for name in schema.names]
    if len(names) < len(schema) or (len(names) > len(schema) and not surplus):
        parameters = {"expected": str(len(schema)), "actual": str(len(names))}
        raise PySparkRuntimeError(errorClass="RESULT_COLUMN_SCHEMA_MISMATCH", messageParameters=parameters)
    return list(range(len(schema)))


class ArrowDialect:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.by_name = task.flag("spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName", True)

    def column(self, array: pa.Array, kind: DataType) -> Any:
        return array

    def from_column(self, result: Any, kind: DataType) -> pa.Array:
        require_type(result, (pa.Array, pa.ChunkedArray), "pyarrow.Array")
        array = result.combine_chunks() if isinstance(result, pa.ChunkedArray) else result
        return array.cast(arrow_type(kind), safe=is_safe(self.task))

    def from_values(self, values: list[Any], kind: DataType) -> pa.Array:
        return pa.array(
            [value.as_py() if isinstance(value, pa.Scalar) else value for value in values], arrow_type(kind)
        )

    def keys(self, array: pa.Array, kind: DataType) -> Sequence[Any]:
        return array

    def frame(self, rows: pa.StructArray, schema: StructType) -> Any:
        return pa.RecordBatch.from_struct_array(rows)

    def groups(self, lists: pa.ListArray, schema: StructType) -> Iterator[Any]:
        """A frame for each list of rows."""
        for group in lists:
            yield self.frame(group.values if group.is_valid else lists.values.slice(0, 0), schema)

    def from_frames(
        self, results: list[Any], schema: StructType, surplus: bool = False
    ) -> Iterator[pa.Table]:
        """With `surplus`, the results may have more columns than the schema."""
        wanted = pa.schema(arrow_type(schema))
        for result in results:
            require_type(result, (pa.Table, pa.RecordBatch), "pyarrow.Table or pyarrow.RecordBatch")
            if result.num_rows > 0 and len(schema) > 0:
                order = _column_order(result.schema.names, schema, self.by_name and not surplus, surplus)
                yield pa.table(result).select(order).rename_columns(wanted.names).cast(wanted)


class PandasDialect(ArrowDialect):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.zone = task.settings["spark.sql.session.timeZone"]

    def _series(self, batch: pa.RecordBatch, schema: StructType, struct_as_frame: bool) -> list[Any]:
        extension = self.task.flag("spark.sql.execution.pythonUDF.pandas.preferIntExtensionDtype", False)
        return ArrowBatchTransformer.to_pandas(
            batch, self.zone, schema, prefer_int_ext_dtype=extension, df_for_struct=struct_as_frame
        )

    def _batch(self, columns: list[Any], schema: StructType) -> pa.RecordBatch:
        return PandasToArrowConversion.convert(
            columns,
            schema,
            timezone=self.zone,
            safecheck=is_safe(self.task),
            arrow_cast=True,
            assign_cols_by_name=self.by_name,
            int_to_decimal_coercion_enabled=self.task.flag(
                "spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled", False
            ),
        )

    def column(self, array: pa.Array, kind: DataType) -> Any:
        return self._series(pa.record_batch([array], ["_0"]), StructType([StructField("_0", kind)]), True)[0]

    def from_column(self, result: Any, kind: DataType) -> pa.Array:
        is_struct = isinstance(kind, StructType)
        wanted = pd.DataFrame if is_struct else pd.Series
        require_type(result, wanted, f"pandas.{wanted.__name__}")
        return self._batch([result], StructType([StructField("_0", kind)])).column(0)

    def from_values(self, values: list[Any], kind: DataType) -> pa.Array:
        return self._batch([pd.Series(values, dtype=object)], StructType([StructField("_0", kind)])).column(0)

    def keys(self, array: pa.Array, kind: DataType) -> Sequence[Any]:
        if array.null_count > 0:  # One null would make floats of all the integers.
            return [self.column(array.slice(row, 1), kind).iloc[0] for row in range(len(array))]
        return list(self.column(array, kind).array) if not isinstance(kind, StructType) else array.to_pylist()

    def frame(self, rows: pa.StructArray, schema: StructType) -> Any:
        if len(schema) == 0:
            return pd.DataFrame(index=range(len(rows)))
        frame = pd.DataFrame(
            dict(enumerate(self._series(pa.RecordBatch.from_struct_array(rows), schema, False)))
        )
        frame.columns = schema.names
        return frame

    def groups(self, lists: pa.ListArray, schema: StructType) -> Iterator[Any]:
        rows = lists.flatten()
        # A null changes the dtype of such a column, but only in its own group.
        if any(
            column.null_count > 0 and (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type))
            for column in rows.flatten()
        ):
            yield from super().groups(lists, schema)
            return
        whole = self.frame(rows, schema)
        start = 0
        for size in lists.value_lengths().fill_null(0).to_pylist():
            group = whole.iloc[start : start + size].copy()
            group.index = pd.RangeIndex(size)
            start += size
            yield group

    def from_frames(
        self, results: list[Any], schema: StructType, surplus: bool = False
    ) -> Iterator[pa.Table]:
        # Converting costs far more for each frame than for each row, so like frames go together.
        runs: list[list[pd.DataFrame]] = []
        last = None
        for result in results:
            require_type(result, pd.DataFrame, "pandas.DataFrame")
            if len(result) == 0 or len(schema) == 0:
                continue
            layout = (result.columns.tolist(), list(result._mgr.get_dtypes()))
            if layout != last:
                runs.append([])
            runs[-1].append(result)
            last = layout
        for run in runs:
            frame = run[0] if len(run) == 1 else pd.concat(run, ignore_index=True)
            order = _column_order(frame.columns, schema, self.by_name, surplus)
            yield pa.table(self._batch([frame.iloc[:, index] for index in order], schema))
