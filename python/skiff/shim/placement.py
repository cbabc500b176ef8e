"""Decides, from a builder's options, which server a new session goes to and what it starts with."""

import re
from collections.abc import Mapping, Sequence

from skiff.server import PrivateServer, program_path

WAREHOUSE = "spark.sql.warehouse.dir"
# Whatever a program says about where to run, it runs on the private server.
IGNORED = ("spark.remote", "spark.api.mode")


class Placement:
    def __init__(self, settings: Mapping[str, str], options: Sequence[str], fatal_crash: bool) -> None:
        self.settings = dict(settings)
        self._options = options
        self._fatal_crash = fatal_crash
        self._start(self.settings.get(WAREHOUSE))

    def _start(self, warehouse: str | None) -> None:
        self._warehouse = warehouse
        self.server = PrivateServer(
            [*self._options, *(["--conf", f"{WAREHOUSE}={warehouse}"] if warehouse else [])]
        )
        if self._fatal_crash:
            self.server.end_program_if_it_dies()

    def prepare(self, given: Mapping[str, str]) -> dict[str, str]:
        """A new session's settings. No other may be open: a new warehouse or path takes a new server."""
        settings = {**self.settings, **given}
        warehouse = settings.get(WAREHOUSE)
        if warehouse != self._warehouse or self.server.path != program_path():
            self.server.stop()
            self._start(warehouse)
        # `local[N]` shows in a program's results, as the number of partitions.
        cores = re.fullmatch(r"local(?:\[\s*(\d+)\s*(?:,.*)?\])?", settings.get("spark.master", ""))
        if cores and "spark.default.parallelism" not in settings:
            settings.setdefault("spark.sql.leafNodeDefaultParallelism", cores[1] or "1")
        return settings


current: Placement | None = None
