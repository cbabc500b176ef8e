"""Runs each task that the server sends, by the kind of its function."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyspark import TaskContext, cloudpickle
from pyspark.accumulators import _accumulatorRegistry

from skiff.exports import export
from skiff.files import SparkFiles, use_artifacts
from skiff.worker import columns, frames, sources, tables
from skiff.worker.channel import Channel
from skiff.worker.dialects import ArrowDialect, PandasDialect
from skiff.worker.task import Task

_ENVIRONMENT_PREFIX = "spark.executorEnv."

# By PySpark's evaluation type: what is made of the task, and what is then run with that.
_KINDS: dict[int, tuple[Callable[[Task], Any], Callable[..., Iterator[Any]]]] = {
    100: (lambda task: task, partial(columns.row_by_row, lenient=True)),
    101: (lambda task: task, partial(columns.row_by_row, lenient=False)),
    200: (PandasDialect, columns.batch_by_batch),
    201: (PandasDialect, frames.over_groups),
    202: (PandasDialect, columns.over_groups),
    204: (PandasDialect, columns.over_iterator),
    205: (PandasDialect, frames.over_partition),
    206: (PandasDialect, partial(frames.over_groups, sides=2)),
    207: (ArrowDialect, frames.over_partition),
    209: (ArrowDialect, frames.over_groups),
    210: (ArrowDialect, partial(frames.over_groups, sides=2)),
    215: (ArrowDialect, partial(frames.over_groups, iterates=True)),
    216: (PandasDialect, partial(frames.over_groups, iterates=True)),
    217: (PandasDialect, partial(columns.over_groups, iterates=True)),
    250: (ArrowDialect, columns.batch_by_batch),
    251: (ArrowDialect, columns.over_iterator),
    252: (ArrowDialect, columns.over_groups),
    254: (ArrowDialect, partial(columns.over_groups, iterates=True)),
    300: (lambda task: task, partial(tables.row_by_row, lenient=True)),
    301: (lambda task: task, partial(tables.row_by_row, lenient=False)),
    302: (ArrowDialect, tables.batch_by_batch),
    # Skiff's own, from plan/python_tables.h.
    901: (lambda task: task, tables.analyze),
    902: (lambda task: task, sources.open_source),
    903: (lambda task: task, sources.plan_read),
    904: (lambda task: task, sources.plan_write),
    905: (lambda task: task, sources.read),
    906: (lambda task: task, sources.write),
    907: (lambda task: task, sources.finish_write),
}


def _run(task: Task, channel: Channel) -> None:
    if task.kind not in _KINDS:
        raise NotImplementedError(
            f"Skiff does not support Python functions of evaluation type {task.kind} yet."
        )
    for key, value in task.settings.items():
        if key.startswith(_ENVIRONMENT_PREFIX):
            os.environ[key.removeprefix(_ENVIRONMENT_PREFIX)] = value
    context = TaskContext._getOrCreate()
    context._partitionId, context._stageId, context._attemptNumber = task.partition, 0, 0
    context._taskAttemptId, context._localProperties, context._resources, context._cpus = (
        task.partition,
        {},
        {},
        1,
    )
    if task.artifacts:
        use_artifacts(Path(task.artifacts))
    _accumulatorRegistry.clear()
    prepare, run = _KINDS[task.kind]
    for output in run(prepare(task), task.load_calls(), channel.batches()):
        if isinstance(output, str):
            channel.send(b"O", output.encode())
        else:
            channel.send_batch(output)
    for number, accumulator in _accumulatorRegistry.items():
        channel.send(b"A", cloudpickle.dumps((number, accumulator._value)))


def serve(channel: Channel) -> None:
    export("files", SparkFiles)
    while True:
        task = Task(channel)
        try:
            _run(task, channel)
            letter, text = b"D", ""
        except BaseException:
            letter, text = b"E", traceback.format_exc()
        sys.stdout.flush()
        channel.send(letter, text.encode(errors="replace"))
