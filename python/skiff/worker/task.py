"""What the server asks a worker to do; plan/python.cpp writes it."""

import json
import pickle
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.errors import PySparkRuntimeError
from pyspark.sql.types import DataType, _parse_datatype_json_value

from skiff.worker.channel import Channel


@dataclass
class Call:
    function: Callable[..., Any]
    type: DataType
    argument_types: list[DataType]
    keywords: list[str]
    first_column: int

    def arguments(self, columns: Sequence[Any]) -> Sequence[Any]:
        """Its own among all calls' columns."""
        return columns[self.first_column : self.first_column + len(self.argument_types)]

    def by_position(self) -> Callable[..., Any]:
        if not self.keywords:
            return self.function
        split = -len(self.keywords)
        return lambda *given: self.function(
            *given[:split], **dict(zip(self.keywords, given[split:], strict=True))
        )


class Task:
    def __init__(self, channel: Channel) -> None:
        description = json.loads(channel.receive().to_pybytes())
        self._described: list[dict[str, Any]] = description["calls"]
        self._commands = [channel.receive() for _ in self._described]
        self.kind: int = self._described[0]["kind"]
        self.partition: int = description["partition"]
        self.settings: dict[str, str] = description["settings"]

    def flag(self, key: str, default: bool) -> bool:
        return self.settings.get(key, str(default)).lower() == "true"

    def load_calls(self) -> list[Call]:
        calls = []
        column = 0
        own_version = f"{sys.version_info.major}.{sys.version_info.minor}"
        for call, command in zip(self._described, self._commands, strict=True):
            if call["version"] != own_version:
                versions = {"worker_version": own_version, "driver_version": call["version"]}
                raise PySparkRuntimeError(errorClass="PYTHON_VERSION_MISMATCH", messageParameters=versions)
            types = [_parse_datatype_json_value(written) for written in [call["type"], *call["arguments"]]]
            calls.append(Call(pickle.loads(command)[0], types[0], types[1:], call["keywords"], column))
            column += len(types) - 1
        return calls
