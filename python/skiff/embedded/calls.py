"""What udf/embedded_calls.cpp asks of Python."""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

# These do not work in a subinterpreter, and may crash it if they are so much as imported.
_BLOCKED = ["numpy", "pandas", "pyarrow", "grpc"]
if sys.version_info < (3, 13):
    _BLOCKED += ["_datetime", "_decimal", "_zoneinfo"]  # Python has slower modules in their place.
sys.modules.update(dict.fromkeys(_BLOCKED, None))  # type: ignore[arg-type]
# Nor do these in every release. PySpark imports them for its own workers, and for the sizes of C's integers.
_STAND_INS = {name: ModuleType(name) for name in ("faulthandler", "cProfile", "ctypes")}
_SIZES = {"byte": 1, "short": 2, "int": 4, "long": 8, "longlong": 8}
vars(_STAND_INS["ctypes"]).update(
    {f"c_{sign}{name}": size for name, size in _SIZES.items() for sign in ("", "u")}, c_wchar=4, sizeof=int
)
sys.modules.update(_STAND_INS)
sys.stdout = sys.stderr

from pyspark.accumulators import _accumulatorRegistry  # noqa: E402
from pyspark.sql import types  # noqa: E402

from skiff.worker.lenient import BITS, fit  # noqa: E402
from skiff.worker.task import Task  # noqa: E402

for _name in _STAND_INS:
    del sys.modules[_name]

_LENIENT = 100


def _cast(value: Any, kind: types.DataType) -> Any:
    """As Arrow's casts do in a worker."""
    if isinstance(kind, types.StringType):
        return str(value).lower() if isinstance(value, bool) else str.__str__(str(value))
    if isinstance(value, float | str) or (isinstance(value, int) and -(1 << 63) <= value < 1 << 63):
        if bits := BITS.get(type(kind)):
            if not isinstance(value, bool) and -(1 << bits - 1) <= int(value) < 1 << bits - 1:
                return int(value)
        elif not isinstance(kind, types.BooleanType):
            return float(value)
        elif not isinstance(value, str):
            return bool(value)
    raise TypeError(f"The function gave {value!r}, which does not fit {kind.simpleString()}.")


def _fit(value: Any, kind: types.DataType) -> Any:
    fitted = fit(value, kind)
    return None if fitted is None else _cast(fitted, kind)


def load(
    artifacts: bytes, description: bytes, *commands: bytes
) -> list[tuple[Callable[..., Any], ...]] | None:
    """Each function, with one that converts its results. None if they need a worker."""
    task = Task(artifacts, description, commands)
    task.enter()
    try:
        calls = task.load_calls()
    except ImportError:
        return None
    if _accumulatorRegistry:
        return None
    return [
        (call.by_position(), partial(_fit if task.kind == _LENIENT else _cast, kind=call.type))
        for call in calls
    ]


def describe(error: BaseException) -> str:
    if isinstance(error, ImportError):
        error.add_note("The function ran in a subinterpreter; it may need skiff.inProcessUdfs to be false.")
    return "".join(traceback.format_exception(error)).encode(errors="replace").decode()
