"""Arrow columns to and from pandas' series."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql import types
from pyspark.sql.pandas.types import _create_converter_from_pandas, _create_converter_to_pandas

from skiff.releases import with_known
from skiff.worker.task import Task
from skiff.worker.values import arrow_type, is_safe

_NUMBERS = (types.IntegralType, types.FloatType, types.DoubleType)


def reader(kind: types.DataType, task: Task) -> Callable[[pa.Array, str], pd.Series]:
    """Gives a function of a column and its name."""
    extension = isinstance(kind, types.IntegralType) and task.flag(
        "spark.sql.execution.pythonUDF.pandas.preferIntExtensionDtype", False
    )
    convert = with_known(
        _create_converter_to_pandas,
        kind,
        True,
        timezone=task.zone,
        struct_in_pandas="dict",
        integer_object_nulls=True,
    )

    def read(column: pa.Array, name: str) -> pd.Series:
        if extension:
            series = column.to_pandas(types_mapper=pd.ArrowDtype).astype(str(column.type).title())
        elif isinstance(kind, _NUMBERS):
            return pd.Series(column.to_numpy(zero_copy_only=False), name=name, copy=False)
        elif isinstance(kind, types.BooleanType | types.StringType):
            series = column.to_pandas(deduplicate_objects=False)
        else:
            series = convert(column.to_pandas(coerce_temporal_nanoseconds=True, integer_object_nulls=True))
        series.name = name
        return series

    return read


def writer(kind: types.DataType, task: Task) -> Callable[[Any], pa.Array]:
    """Gives a function of a series. NaN becomes null."""
    wanted, safe, is_text = arrow_type(kind), is_safe(task), isinstance(kind, types.StringType)
    exact = np.dtype(wanted.to_pandas_dtype()) if isinstance(kind, _NUMBERS) else None
    convert = with_known(
        _create_converter_from_pandas,
        kind,
        timezone=task.zone,
        error_on_duplicated_field_names=False,
        int_to_decimal_coercion_enabled=task.flag(
            "spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled", False
        ),
    )

    def to_arrow(series: pd.Series) -> pa.Array:
        if isinstance(series.dtype, pd.CategoricalDtype):
            series = series.astype(series.dtype.categories.dtype)
        series = convert(series)
        nulls = (
            None
            if series.dtype == object and is_text or hasattr(series.array, "__arrow_array__")
            else series.isna()
        )
        try:
            array = pa.Array.from_pandas(series, nulls, wanted, safe)
        except pa.ArrowInvalid:
            array = pa.Array.from_pandas(series, nulls).cast(wanted, safe)
        return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array

    def write(series: pd.Series) -> pa.Array:
        if exact is not None and series.dtype is exact:
            numbers = series._values.copy()  # The function may write to its result again.
            if exact.kind == "f" and np.isnan(numbers).any():
                return pa.array(numbers, from_pandas=True)
            return pa.Array.from_buffers(wanted, len(numbers), [None, pa.py_buffer(numbers)], 0)
        try:
            return to_arrow(series)
        except (TypeError, ValueError) as error:
            raise (PySparkTypeError if isinstance(error, TypeError) else PySparkValueError)(
                f"The function gave {series.dtype}, which does not fit {kind.simpleString()}: {error}"
            ) from error

    return write
