"""The work between two shuffles: a DataFrame, and a Python function over each of its partitions.

Between stages, items travel as rows of `items`, a pickled list, and `partition`, by which they are shuffled.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.sql.types import BinaryType, IntegerType, StructType

from skiff.rdd.dealing import partition_keys

Step = Callable[[int, Iterator[Any]], Iterable[Any]]
"""Takes a partition's number and its items."""

_SCHEMA = StructType().add("partition", IntegerType()).add("items", BinaryType())
_CHUNK_ITEMS = 5_000
_SHUFFLE_ITEMS = 100_000


def chunks(items: Iterable[Any], size: int = _CHUNK_ITEMS) -> Iterator[list[Any]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _encode(lists: Iterable[tuple[int, list[Any]]]) -> pa.RecordBatch:
    rows = [{"partition": partition, "items": cloudpickle.dumps(items)} for partition, items in lists]
    return pa.RecordBatch.from_pylist(rows, pa.schema({"partition": pa.int32(), "items": pa.binary()}))


def _decode(_: int, batches: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    for batch in batches:
        for items in batch["items"]:
            yield from pickle.loads(items.as_py())


def _unpickled(rows: Iterable[Any]) -> Iterator[Any]:
    return (item for row in rows for item in pickle.loads(row["items"]))


def _whole(index: int, items: Iterator[Any]) -> Iterator[pa.RecordBatch]:
    return (_encode([(index, chunk)]) for chunk in chunks(items))


@dataclass(frozen=True)
class Stage:
    frame: Any
    steps: tuple[Step, ...] = (_decode,)

    @staticmethod
    def of_lists(session: Any, partitions: list[list[Any]]) -> "Stage":
        pairs = zip(partition_keys(len(partitions)), partitions, strict=True)
        batch = _encode((key, chunk) for key, items in pairs for chunk in chunks(items))
        frame = session.createDataFrame([tuple(row.values()) for row in batch.to_pylist()], _SCHEMA)
        return Stage(frame.repartition(len(partitions), "partition"))

    def then(self, step: Step) -> "Stage":
        return Stage(self.frame, (*self.steps, step))

    def to_frame(self, last: Step, schema: StructType, only: range | None = None) -> Any:
        """`last` makes Arrow batches of the items. Partitions outside `only` are not computed."""
        steps = (*self.steps, last)

        def run(items: Any) -> Iterable[pa.RecordBatch]:
            index = TaskContext._getOrCreate().partitionId()
            if only is not None and index not in only:
                return ()
            for step in steps:
                items = iter(step(index, items))
            return items

        return self.frame.mapInArrow(run, schema)

    def encoded(self) -> Any:
        return self.frame if self.steps == (_decode,) else self.to_frame(_whole, _SCHEMA)

    def kept(self) -> "Stage":
        """Runs it now. The engine keeps the items, and spills them if need be."""
        frame = self.encoded()
        try:
            return Stage(frame.localCheckpoint())
        except (AttributeError, NotImplementedError):  # PySpark 3.5
            return Stage(frame.cache())

    def shuffled(self, count: int) -> "Stage":
        """Takes pairs of a new partition and an item."""

        keys = partition_keys(count)

        def scatter(_: int, pairs: Iterator[tuple[int, Any]]) -> Iterator[pa.RecordBatch]:
            for chunk in chunks(pairs, _SHUFFLE_ITEMS):
                lists = defaultdict(list)
                for partition, item in chunk:
                    lists[partition].append(item)
                yield _encode((keys[partition], items) for partition, items in lists.items())

        return Stage(self.to_frame(scatter, _SCHEMA).repartition(count, "partition")).kept()

    def collect(self, only: range | None = None) -> list[Any]:
        return list(_unpickled(self.to_frame(_whole, _SCHEMA, only).collect()))

    def stream(self) -> Iterator[Any]:
        return _unpickled(self.encoded().toLocalIterator())
