"""What an RDD is: a stage that is planned when an action needs it, and the ways to derive another."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial, reduce
from typing import Any, NamedTuple, Self

from pyspark import StorageLevel
from pyspark.util import fail_on_stopiteration

from skiff.rdd.dealing import deal_out
from skiff.rdd.stage import Stage, Step

Function = Callable[..., Any]

_ids = itertools.count()


class Partitioner(NamedTuple):
    numPartitions: int
    partitionFunc: Function

    def __call__(self, key: Any) -> int:
        return self.partitionFunc(key) % self.numPartitions


class BaseRDD:
    def __init__(
        self, context: Any, plan: Callable[[], Stage], count: Callable[[], int], partitioner: Any = None
    ) -> None:
        """`count` gives the number of partitions."""
        self.context = self.ctx = context
        self.partitioner = partitioner
        self.is_cached = False
        self._plan = plan
        self._count = cache(count)
        self._kept: Stage | None = None
        self._checkpoints = False
        self._level = StorageLevel.NONE
        self._name: str | None = None
        self._id = next(_ids)

    def __reduce__(self) -> Any:
        raise TypeError("An RDD cannot be used inside a function that runs on workers.")

    def __repr__(self) -> str:
        return f"{self._name or 'PythonRDD'}[{self._id}]"

    def _stage(self) -> Stage:
        if self._kept is None and (self.is_cached or self._checkpoints):
            self._kept = self._plan().kept()
        return self._kept or self._plan()

    def _shuffle(self, count: int, route: Step, partitioner: Any = None) -> Self:
        """`route` gives pairs of a partition and an item. As in Spark, all actions share one shuffle."""
        if count < 1:
            raise ValueError("The number of partitions must be positive.")
        plan = cache(lambda: self._stage().then(route).shuffled(count))
        return type(self)(self.context, plan, lambda: count, partitioner)

    def toDebugString(self) -> bytes:
        return f"({self._count()}) {self!r}".encode()

    def id(self) -> int:
        return self._id

    def name(self) -> str | None:
        return self._name

    def setName(self, name: str) -> Self:
        self._name = name
        return self

    def getNumPartitions(self) -> int:
        return self._count()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> Self:
        self.is_cached, self._level = True, storageLevel
        return self

    def cache(self) -> Self:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self.is_cached, self._level = False, StorageLevel.NONE
        self._kept = self._kept if self._checkpoints else None
        return self

    def getStorageLevel(self) -> StorageLevel:
        return self._level

    def checkpoint(self) -> None:
        self._checkpoints = True

    def isCheckpointed(self) -> bool:
        return self._checkpoints and self._kept is not None

    localCheckpoint = checkpoint
    isLocallyCheckpointed = isCheckpointed

    def mapPartitionsWithIndex(self, f: Step, preservesPartitioning: bool = False) -> Self:
        partitioner = self.partitioner if preservesPartitioning else None
        return type(self)(self.context, lambda: self._stage().then(f), self._count, partitioner)

    mapPartitionsWithSplit = mapPartitionsWithIndex

    def mapPartitions(
        self, f: Callable[[Iterator[Any]], Iterable[Any]], preservesPartitioning: bool = False
    ) -> Self:
        return self.mapPartitionsWithIndex(lambda _, items: f(items), preservesPartitioning)

    def map(self, f: Function, preservesPartitioning: bool = False) -> Self:
        return self.mapPartitions(lambda items: map(fail_on_stopiteration(f), items), preservesPartitioning)

    def flatMap(self, f: Function, preservesPartitioning: bool = False) -> Self:
        return self.map(f, True).mapPartitions(itertools.chain.from_iterable, preservesPartitioning)

    def filter(self, f: Function) -> Self:
        return self.mapPartitions(lambda items: filter(fail_on_stopiteration(f), items), True)

    def glom(self) -> Self:
        return self.mapPartitions(lambda items: [list(items)])

    def _concatenate(self, others: list[Self]) -> Self:
        parts = [self, *others]
        return type(self)(
            self.context,
            lambda: Stage(
                reduce(lambda left, right: left.union(right), (part._stage().encoded() for part in parts))
            ),
            lambda: sum(part.getNumPartitions() for part in parts),
        )

    def _side_by_side(self, others: list[Self]) -> Self:
        """Each partition holds that partition of each RDD in turn. All have as many."""
        parts = [
            part.mapPartitionsWithIndex(lambda index, items: zip(itertools.repeat(index), items))
            for part in (self, *others)
        ]
        return (
            parts[0]._concatenate(parts[1:])._shuffle(self._count(), lambda _, pairs: pairs, self.partitioner)
        )

    def union(self, other: Self) -> Self:
        alike = self.partitioner is not None and self.partitioner == other.partitioner
        return self._side_by_side([other]) if alike else self._concatenate([other])

    __add__ = union

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> Self:
        if shuffle or numPartitions < 1:
            return self._shuffle(numPartitions, partial(deal_out, numPartitions))
        return type(self)(
            self.context,
            lambda: Stage(self._stage().encoded().coalesce(numPartitions)),
            lambda: min(numPartitions, self._count()),
        )

    def repartition(self, numPartitions: int) -> Self:
        return self.coalesce(numPartitions, shuffle=True)
