"""Runs each task that the server sends, by the kind of its function."""

import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import count
from typing import Any

from pyspark import cloudpickle
from pyspark.accumulators import _accumulatorRegistry

from skiff.worker import columns, frames, tables
from skiff.worker.channel import Channel
from skiff.worker.dialects import ArrowDialect, PandasDialect
from skiff.worker.task import Task


def _source_step(name: str) -> tuple[Callable[[Task], Any], Callable[..., Iterator[Any]]]:
    """PySpark 3.5 has no data sources."""
    return lambda task: task, lambda *given: getattr(import_module("skiff.worker.sources"), name)(*given)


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
    902: _source_step("open_source"),
    903: _source_step("plan_read"),
    904: _source_step("plan_write"),
    905: _source_step("read"),
    906: _source_step("write"),
    907: _source_step("finish_write"),
}


def _run(task: Task, channel: Channel) -> None:
    if task.kind not in _KINDS:
        raise NotImplementedError(
            f"Skiff does not support Python functions of evaluation type {task.kind} yet."
        )
    task.enter()
    prepare, run = _KINDS[task.kind]
    for output in run(prepare(task), task.load_calls(), channel.batches()):
        if isinstance(output, str):
            channel.send(b"S", output.encode())
        else:
            channel.send_batch(output, at_once=task.iterates)
    for number, accumulator in _accumulatorRegistry.items():
        channel.send(b"A", cloudpickle.dumps((number, accumulator._value)))


def serve(channel: Channel) -> None:
    while True:
        messages = (channel.receive().to_pybytes() for _ in count())
        task = Task(next(messages), next(messages), messages)
        try:
            _run(task, channel)
            letter, text = b"D", ""
        except BaseException:
            letter, text = b"E", traceback.format_exc()
        sys.stdout.flush()
        channel.send(letter, text.encode(errors="replace"))
