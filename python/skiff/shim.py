"""Sends every SparkSession that a program builds to one Skiff server."""

import os
from typing import Any

# Whatever a program says about where to run, it runs on the server that it was submitted to.
_PLACEMENT_KEYS = ("spark.master", "spark.remote", "spark.api.mode")


def connect_builders_to(url: str) -> None:
    """Call before the program builds its session. Works with `pyspark-client` and with `pyspark`."""
    os.environ["SPARK_REMOTE"] = url
    os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    os.environ.pop("MASTER", None)

    from pyspark.sql import SparkSession

    # The builder calls this after each option, to refuse a master beside a Connect URL.
    def drop_placement(builder: Any) -> None:
        for key in _PLACEMENT_KEYS:
            builder._options.pop(key, None)

    SparkSession.Builder._validate_startup_urls = drop_placement  # type: ignore[method-assign,assignment]
