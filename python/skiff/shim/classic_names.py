"""What a program finds under the names that it imports for classic Spark."""

import sys
import types
from importlib.util import find_spec
from typing import Any

import pyspark.sql
from pyspark.errors.exceptions import connect as errors
from pyspark.sql.connect import catalog, group, readwriter, session

_CONNECT_CLASSES = (
    session.SparkSession,
    catalog.Catalog,
    group.GroupedData,
    readwriter.DataFrameReader,
    readwriter.DataFrameWriter,
)


def _pass_for_classic(own: Any) -> None:
    """For `isinstance`: the class does not derive from its namesake in `pyspark.sql`."""
    classic = getattr(pyspark.sql, own.__name__)
    own.__getattribute__ = lambda self, name: (
        classic if name == "__class__" else object.__getattribute__(self, name)
    )


def _export_py4j_errors() -> None:
    """Programs catch these for the failures that PySpark has no class of its own for."""
    package, protocol = types.ModuleType("py4j"), types.ModuleType("py4j.protocol")
    vars(protocol).update(dict.fromkeys(("Py4JError", "Py4JJavaError"), errors.SparkConnectGrpcException))
    vars(package).update(protocol=protocol)
    sys.modules.update({"py4j": package, "py4j.protocol": protocol})


def apply() -> None:
    for own in _CONNECT_CLASSES:
        _pass_for_classic(own)
    if not find_spec("py4j"):
        _export_py4j_errors()

    initialize = pyspark.InheritableThread.__init__

    def with_session(thread: Any, *arguments: Any, **keywords: Any) -> None:
        keywords["session"] = keywords.get("session") or session.SparkSession.active()
        initialize(thread, *arguments, **keywords)

    pyspark.InheritableThread.__init__ = with_session  # type: ignore[method-assign, assignment]
