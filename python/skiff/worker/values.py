"""Arrow columns to and from lists of Python values."""

import datetime
import decimal
from collections.abc import Callable
from typing import Any

import pyarrow as pa
from pyspark.sql import types
from pyspark.sql.conversion import ArrowTableToRowsConversion, LocalDataToArrowConversion
from pyspark.sql.pandas.types import to_arrow_type

from skiff.worker.task import Task

_BITS: dict[type, int] = {types.ByteType: 8, types.ShortType: 16, types.IntegerType: 32, types.LongType: 64}
_CLASSES: dict[type, type | tuple[type, ...]] = {
    types.BooleanType: bool,
    types.FloatType: float,
    types.DoubleType: float,
    types.DateType: datetime.date,
    types.TimeType: datetime.time,
    types.TimestampType: datetime.datetime,
    types.TimestampNTZType: datetime.datetime,
    types.DayTimeIntervalType: datetime.timedelta,
}


def arrow_type(kind: types.DataType) -> pa.DataType:
    return to_arrow_type(kind, timezone="UTC")


def is_safe(task: Task) -> bool:
    """Whether a value that a cast would change is an error."""
    return task.flag("spark.sql.execution.pandas.convertToArrowArraySafely", True)


def reader(kind: types.DataType, task: Task) -> Callable[[pa.Array], list[Any]]:
    as_bytes = task.flag("spark.sql.execution.pyspark.binaryAsBytes", True)
    convert = ArrowTableToRowsConversion._create_converter(
        kind, none_on_identity=True, binary_as_bytes=as_bytes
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
    convert = LocalDataToArrowConversion._create_converter(
        kind, none_on_identity=True, int_to_decimal_coercion_enabled=from_int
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


def _java_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, list):
        return f"[{', '.join(map(_java_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_java_text(key)}={_java_text(item)}" for key, item in value.items()) + "}"
    return str(value)


def _fit_decimal(value: Any, kind: types.DecimalType) -> decimal.Decimal | None:
    if not isinstance(value, decimal.Decimal):
        return None
    context = decimal.Context(kind.precision, decimal.ROUND_HALF_UP, traps=[])
    rounded = value.quantize(decimal.Decimal(1).scaleb(-kind.scale), context=context)
    return None if rounded.is_nan() else rounded


def _fit_struct(value: Any, kind: types.StructType) -> tuple[Any, ...]:
    if not isinstance(value, tuple | list):
        value = [(value if isinstance(value, dict) else vars(value)).get(name) for name in kind.names]
    return tuple(fit(item, field.dataType) for item, field in zip(value, kind.fields, strict=True))


def fit(value: Any, kind: types.DataType) -> Any:
    """The result of a UDF without Arrow, in which a value of another type than was declared is null."""
    if value is None:
        return None
    if bits := _BITS.get(type(kind)):
        half = 1 << (bits - 1)
        return (value + half) % (2 * half) - half if type(value) is int and value.bit_length() <= 64 else None
    if wanted := _CLASSES.get(type(kind)):
        return value if isinstance(value, wanted) else None
    match kind:
        case types.StringType():
            return _java_text(value)
        case types.BinaryType() if not isinstance(value, bytes | bytearray):
            return value.encode() if isinstance(value, str) else None
        case types.DecimalType():
            return _fit_decimal(value, kind)
        case types.ArrayType():
            return (
                [fit(item, kind.elementType) for item in value] if isinstance(value, list | tuple) else None
            )
        case types.MapType() if isinstance(value, dict):
            return {fit(key, kind.keyType): fit(item, kind.valueType) for key, item in value.items()}
        case types.MapType():
            return None
        case types.StructType():
            return _fit_struct(value, kind)
    return value
