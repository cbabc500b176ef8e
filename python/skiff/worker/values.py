"""Arrow columns to and from lists of Python values."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from pyspark.sql import types
from pyspark.sql.pandas.types import to_arrow_type

from skiff.releases import conversions, with_known
from skiff.worker.task import Task


def arrow_type(kind: types.DataType) -> pa.DataType:
    return with_known(to_arrow_type, kind, timezone="UTC")


def is_safe(task: Task) -> bool:
    """Whether a value that a cast would change is an error."""
    return task.flag("spark.sql.execution.pandas.convertToArrowArraySafely", True)


def reader(kind: types.DataType, task: Task) -> Callable[[pa.Array], list[Any]]:
    as_bytes = task.flag("spark.sql.execution.pyspark.binaryAsBytes", True)
    convert = with_known(
        conversions().ArrowTableToRowsConversion._create_converter,
        kind,
        none_on_identity=True,
        binary_as_bytes=as_bytes,
    )
    is_number = isinstance(kind, types.IntegralType | types.DoubleType | types.FloatType)

    def read(column: pa.Array) -> list[Any]:
        # numpy makes Python's objects several times as fast as pyarrow does.
        if isinstance(kind, types.StringType) or (is_number and column.null_count == 0):
            return column.to_numpy(zero_copy_only=False).tolist()
        values = column.to_pylist()
        return values if convert is None else list(map(convert, values))

    return read


def writer(kind: types.DataType, task: Task) -> Callable[[list[Any]], pa.Array]:
    wanted = arrow_type(kind)
    from_int = task.flag("spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled", False)
    convert = with_known(
        conversions().LocalDataToArrowConversion._create_converter,
        kind,
        none_on_identity=True,
        int_to_decimal_coercion_enabled=from_int,
    )

    def write(values: list[Any]) -> pa.Array:
        plain_text = isinstance(kind, types.StringType) and set(map(type, values)) <= {str, type(None)}
        if convert is not None and not plain_text:
            values = list(map(convert, values))
        try:
            return pa.array(values, wanted)
        except pa.ArrowInvalid:
            return pa.array(values).cast(wanted, safe=is_safe(task))

    return write
