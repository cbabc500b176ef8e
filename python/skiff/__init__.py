"""Skiff's Python side: runs unchanged PySpark programs against the native server."""

import os
from collections.abc import Mapping, Sequence
from importlib.util import find_spec


def install(
    settings: Mapping[str, str] | None = None, options: Sequence[str] = (), *, fatal_crash: bool = False
) -> None:
    """Sends every SparkSession that this process builds from now on to a private server.

    `settings` are defaults, as with `--conf`, and `options` are further flags for `skiff serve`. With
    `fatal_crash`, the process exits if the server dies. A second call does nothing.
    """
    from skiff.shim import placement

    if placement.current is None:
        placement.current = placement.Placement(settings or {}, options, fatal_crash)
        # As spark-submit does: `pyspark.testing` exits without it.
        if (client := find_spec("pyspark")) and client.origin:
            os.environ.setdefault("SPARK_HOME", os.path.dirname(client.origin))
        # Importing PySpark takes longer than the server takes to start.
        from skiff.shim import patches

        patches.apply(placement.current)
