"""What the server asks a worker to do; plan/python.cpp writes it."""

import base64
import json
import pickle
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pyspark import cloudpickle
from pyspark.errors import PySparkRuntimeError
from pyspark.sql.types import DataType, _parse_datatype_json_value

from skiff.worker.channel import Channel


def to_text(value: Any) -> str:
    """The form in which the server carries an object from one worker to another."""
    return base64.b64encode(cloudpickle.dumps(value)).decode()


def from_text(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


@dataclass
class Call:
    function: Callable[..., Any]
    type: DataType
    argument_types: list[DataType]
    keywords: list[str]
    first_column: int
    details: Any

    def arguments(self, columns: Sequence[Any]) -> Sequence[Any]:
        """Its own among all calls' columns."""
        return columns[self.first_column : self.first_column + len(self.argument_types)]

    def by_position(self, method: Callable[..., Any] | None = None) -> Callable[..., Any]:
        """The function, or else `method`, taking its keyword arguments by position too."""
        function = method or self.function
        if not self.keywords:
            return function
        split = -len(self.keywords)
        return lambda *given: function(*given[:split], **dict(zip(self.keywords, given[split:], strict=True)))


class Task:
    def __init__(self, channel: Channel) -> None:
        self.artifacts = channel.receive().to_pybytes().decode()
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
            loaded = pickle.loads(command)  # A function with its type, or a class.
            function = loaded[0] if isinstance(loaded, tuple) else loaded
            calls.append(Call(function, types[0], types[1:], call["keywords"], column, call["details"]))
            column += len(types) - 1
        return calls
