"""The results of a UDF without Arrow, in which a value of another type than was declared is null."""

import datetime
import decimal
from typing import Any

from pyspark.sql import types

BITS: dict[type, int] = {types.ByteType: 8, types.ShortType: 16, types.IntegerType: 32, types.LongType: 64}
_CLASSES: dict[type, type | tuple[type, ...]] = {
    types.BooleanType: bool,
    types.FloatType: float,
    types.DoubleType: float,
    types.DateType: datetime.date,
    **({types.TimeType: datetime.time} if hasattr(types, "TimeType") else {}),
    types.TimestampType: datetime.datetime,
    types.TimestampNTZType: datetime.datetime,
    types.DayTimeIntervalType: datetime.timedelta,
}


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
    if value is None:
        return None
    if bits := BITS.get(type(kind)):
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


def fit_all(values: list[Any], kind: types.DataType) -> list[Any]:
    exact = (
        str if isinstance(kind, types.StringType) else int if type(kind) in BITS else _CLASSES.get(type(kind))
    )
    if set(map(type, values)) <= {exact, type(None)}:
        if exact is not int:
            return values
        half = 1 << (BITS[type(kind)] - 1)
        if max(map(abs, filter(None, values)), default=0) < half:
            return values
    return [fit(value, kind) for value in values]
