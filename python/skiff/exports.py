"""Puts Skiff's classes where programs import PySpark's JVM-backed ones from."""

import importlib
import sys
import types


def export(module: str, *classes: type, **others: object) -> None:
    """As `pyspark.MODULE.NAME` and `pyspark.NAME`. `others` go only in the module."""
    pyspark = importlib.import_module("pyspark")
    # The full package has the module already. Its own code goes on using its own classes.
    exported = types.ModuleType(f"pyspark.{module}")
    vars(exported).update(vars(sys.modules.get(exported.__name__, exported)), **others)
    for each in classes:
        setattr(exported, each.__name__, each)
        setattr(pyspark, each.__name__, each)
    setattr(pyspark, module, exported)
    sys.modules[exported.__name__] = exported
