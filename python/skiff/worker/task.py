"""What the server asks a worker to do; plan/python.cpp writes it."""

import base64
import io
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pyspark import TaskContext, cloudpickle
from pyspark.accumulators import _accumulatorRegistry
from pyspark.sql.types import DataType, _parse_datatype_json_value

from skiff.exports import export
from skiff.files import SparkFiles, use_artifacts
from skiff.releases import failure

_ENVIRONMENT_PREFIX = "spark.executorEnv."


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


def _load(command: bytes) -> Any:
    """Each pickle is a class, or a function with its type. A function takes the result of the one before."""
    stream = io.BytesIO(command)
    loaded = pickle.load(stream)
    inner = loaded[0] if isinstance(loaded, tuple) else loaded
    if not (rest := stream.read()):
        return inner
    outer = _load(rest)
    return lambda *given, **named: outer(inner(*given, **named))


class Task:
    def __init__(self, artifacts: bytes, description: bytes, commands: Iterable[Any]) -> None:
        """It takes one of `commands` for each call."""
        self._artifacts = os.fsdecode(artifacts)
        fields = json.loads(description)
        self._described: list[dict[str, Any]] = fields["calls"]
        self._commands = list(islice(commands, len(self._described)))
        self.kind: int = self._described[0]["kind"]
        self.iterates: bool = self._described[0]["iterates"]
        self.partition: int = fields["partition"]
        self.settings: dict[str, str] = fields["settings"]

    @property
    def zone(self) -> str:
        return self.settings["spark.sql.session.timeZone"]

    def enter(self) -> None:
        """Sets what the user's code can see of the task."""
        for key, value in self.settings.items():
            if key.startswith(_ENVIRONMENT_PREFIX):
                os.environ[key.removeprefix(_ENVIRONMENT_PREFIX)] = value
        context = TaskContext._getOrCreate()
        context._partitionId = context._taskAttemptId = self.partition
        context._stageId, context._attemptNumber, context._cpus = 0, 0, 1
        context._localProperties, context._resources = {}, {}
        export("files", SparkFiles)
        if self._artifacts:
            use_artifacts(Path(self._artifacts))
        _accumulatorRegistry.clear()

    def flag(self, key: str, default: bool) -> bool:
        return self.settings.get(key, str(default)).lower() == "true"

    def load_calls(self) -> list[Call]:
        calls = []
        column = 0
        own_version = f"{sys.version_info.major}.{sys.version_info.minor}"
        for call, command in zip(self._described, self._commands, strict=True):
            if call["version"] != own_version:
                raise failure(
                    "PYTHON_VERSION_MISMATCH", worker_version=own_version, driver_version=call["version"]
                )
            types = [_parse_datatype_json_value(written) for written in [call["type"], *call["arguments"]]]
            calls.append(Call(_load(command), types[0], types[1:], call["keywords"], column, call["details"]))
            column += len(types) - 1
        return calls
