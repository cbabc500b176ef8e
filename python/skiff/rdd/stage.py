"""The work between two shuffles: a DataFrame, and a Python function over each of its partitions.

Between stages, items travel as rows of `partition` and `items`, a pickled list.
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


def _whole(index: int, items: Iterator[Any]) -> Iterator[pa.RecordBatch]:
    return (_encode([(index, chunk)]) for chunk in chunks(items))


@dataclass(frozen=True)
class Stage:
    frame: Any
    steps: tuple[Step, ...] = (_decode,)

    @staticmethod
    def of_lists(session: Any, partitions: list[list[Any]]) -> "Stage":
        batch = _encode((index, chunk) for index, items in enumerate(partitions) for chunk in chunks(items))
        frame = session.createDataFrame(pa.table(batch) if len(batch) else [], _SCHEMA)
        return Stage(frame.repartitionById(len(partitions), "partition"))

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
        return Stage(self.encoded().localCheckpoint())

    def shuffled(self, count: int) -> "Stage":
        """Takes pairs of a new partition and an item."""

        def scatter(_: int, pairs: Iterator[tuple[int, Any]]) -> Iterator[pa.RecordBatch]:
            for chunk in chunks(pairs, _SHUFFLE_ITEMS):
                lists = defaultdict(list)
                for partition, item in chunk:
                    lists[partition].append(item)
                yield _encode(lists.items())

        return Stage(self.to_frame(scatter, _SCHEMA).repartitionById(count, "partition")).kept()

    def collect(self, only: range | None = None) -> list[Any]:
        return list(_decode(0, self.to_frame(_whole, _SCHEMA, only).toArrow().to_batches()))

    def stream(self) -> Iterator[Any]:
        return (item for row in self.encoded().toLocalIterator() for item in pickle.loads(row["items"]))
