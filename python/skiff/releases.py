"""What differs between the releases of PySpark that Skiff works with, 3.5 to 4.2."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from pyspark.errors import PySparkException, PySparkRuntimeError


@cache
def _parameters(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)


def with_known(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Calls one of PySpark's functions with those of the options that this release has."""
    return function(*arguments, **{key: options[key] for key in options.keys() & _parameters(function)})


def failure(
    condition: str, kind: type[PySparkException] = PySparkRuntimeError, /, **parameters: object
) -> PySparkException:
    """PySpark's error, in its words if this release has any for the condition."""
    texts = {key: str(value) for key, value in parameters.items()}
    try:
        return kind(None, condition, texts)
    except (AssertionError, ValueError):
        return kind(f"[{condition}] {texts}")


def conversions() -> Any:
    """The module that converts between Arrow and rows."""
    try:
        from pyspark.sql import conversion
    except ImportError:
        from pyspark.sql.connect import conversion  # type: ignore[no-redef]
    return conversion
