"""The methods for RDDs of keys and values. Keys go to the partitions that Spark sends them to."""

import bisect
import copy
import sys
from collections.abc import Iterable, Iterator
from itertools import product
from operator import itemgetter
from typing import Any, Self

from pyspark.rddsampler import RDDStratifiedSampler
from pyspark.resultiterable import ResultIterable

from skiff.rdd.actions import Actions
from skiff.rdd.base import Function, Partitioner

_SAMPLES_PER_PARTITION = 200


def portable_hash(key: Any) -> int:
    """The same in every process, given PYTHONHASHSEED. Python's own hash of None may not be."""
    if not isinstance(key, tuple):
        return 0 if key is None else hash(key)
    mixed = 0x345678
    for part in key:
        mixed = ((mixed ^ portable_hash(part)) * 1000003) & sys.maxsize
    return mixed ^ len(key)


def _itself(value: Any) -> Any:
    return value


def _combined(pairs: Iterable[Any], start: Function, add: Function) -> Iterable[Any]:
    states: dict[Any, Any] = {}
    for key, value in pairs:
        states[key] = add(states[key], value) if key in states else start(value)
    return states.items()


def _appended(values: list[Any], value: Any) -> list[Any]:
    values.append(value)
    return values


def _even_sample(keys: Iterator[Any]) -> list[Any]:
    sample, stride = [], 1
    for place, key in enumerate(keys):
        if place % stride == 0:
            sample.append(key)
        if len(sample) == 2 * _SAMPLES_PER_PARTITION:
            sample, stride = sample[::2], stride * 2
    return sample


class Pairs(Actions):
    def _reducers(self, wanted: int | None) -> int:
        return wanted or int(self.context.getConf().get("spark.default.parallelism", "0")) or self._count()

    def keys(self) -> Self:
        return self.map(itemgetter(0))

    def values(self) -> Self:
        return self.map(itemgetter(1))

    def mapValues(self, f: Function) -> Self:
        return self.map(lambda pair: (pair[0], f(pair[1])), True)

    def flatMapValues(self, f: Function) -> Self:
        return self.flatMap(lambda pair: ((pair[0], value) for value in f(pair[1])), True)

    def partitionBy(self, numPartitions: int | None, partitionFunc: Function = portable_hash) -> Self:
        count = self._reducers(numPartitions)
        if self.partitioner == (count, partitionFunc):
            return self
        return self._shuffle(
            count,
            lambda _, pairs: ((partitionFunc(key) % count, (key, value)) for key, value in pairs),
            Partitioner(count, partitionFunc),
        )

    def combineByKey(
        self,
        createCombiner: Function,
        mergeValue: Function,
        mergeCombiners: Function,
        numPartitions: int | None = None,
        partitionFunc: Function = portable_hash,
    ) -> Self:
        partials = self.mapPartitions(lambda pairs: _combined(pairs, createCombiner, mergeValue), True)
        shuffled = partials.partitionBy(numPartitions, partitionFunc)
        return shuffled.mapPartitions(lambda pairs: _combined(pairs, _itself, mergeCombiners), True)

    def reduceByKey(
        self, func: Function, numPartitions: int | None = None, partitionFunc: Function = portable_hash
    ) -> Self:
        return self.combineByKey(_itself, func, func, numPartitions, partitionFunc)

    def aggregateByKey(
        self,
        zeroValue: Any,
        seqFunc: Function,
        combFunc: Function,
        numPartitions: int | None = None,
        partitionFunc: Function = portable_hash,
    ) -> Self:
        return self.combineByKey(
            lambda value: seqFunc(copy.deepcopy(zeroValue), value),
            seqFunc,
            combFunc,
            numPartitions,
            partitionFunc,
        )

    def foldByKey(
        self,
        zeroValue: Any,
        func: Function,
        numPartitions: int | None = None,
        partitionFunc: Function = portable_hash,
    ) -> Self:
        return self.aggregateByKey(zeroValue, func, func, numPartitions, partitionFunc)

    def groupByKey(self, numPartitions: int | None = None, partitionFunc: Function = portable_hash) -> Self:
        shuffled = self.partitionBy(numPartitions, partitionFunc)
        lists = shuffled.mapPartitions(lambda pairs: _combined(pairs, lambda value: [value], _appended), True)
        return lists.mapValues(ResultIterable)

    def _cogroup(self, others: Iterable[Self], numPartitions: int | None) -> Self:
        tagged, *rest = (
            side.mapValues(lambda value, place=place: (place, value))
            for place, side in enumerate([self, *others])
        )
        for side in rest:
            tagged = tagged.union(side)
        places = range(len(rest) + 1)
        return tagged.groupByKey(numPartitions).mapValues(
            lambda group: tuple(
                ResultIterable([value for tag, value in group if tag == place]) for place in places
            )
        )

    def groupWith(self, other: Self, *others: Self) -> Self:
        return self._cogroup([other, *others], None)

    def cogroup(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._cogroup([other], numPartitions)

    def _join(self, other: Self, count: int | None, no_left: list[None], no_right: list[None]) -> Self:
        return self.cogroup(other, count).flatMapValues(
            lambda sides: product(sides[0] or no_left, sides[1] or no_right)
        )

    def join(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join(other, numPartitions, [], [])

    def leftOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join(other, numPartitions, [], [None])

    def rightOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join(other, numPartitions, [None], [])

    def fullOuterJoin(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._join(other, numPartitions, [None], [None])

    def subtractByKey(self, other: Self, numPartitions: int | None = None) -> Self:
        return self.cogroup(other, numPartitions).flatMapValues(lambda sides: () if sides[1] else sides[0])

    def repartitionAndSortWithinPartitions(
        self,
        numPartitions: int | None = None,
        partitionFunc: Function = portable_hash,
        ascending: bool = True,
        keyfunc: Function = _itself,
    ) -> Self:
        return self.partitionBy(numPartitions, partitionFunc).mapPartitions(
            lambda pairs: sorted(pairs, key=lambda pair: keyfunc(pair[0]), reverse=not ascending), True
        )

    def sortByKey(
        self, ascending: bool = True, numPartitions: int | None = None, keyfunc: Function = _itself
    ) -> Self:
        count = self._reducers(numPartitions)
        sample = sorted(self.keys().map(keyfunc).mapPartitions(_even_sample).collect()) if count > 1 else []
        bounds = [sample[len(sample) * step // count] for step in range(1, count if sample else 0)]

        def place(key: Any) -> int:
            rank = bisect.bisect_left(bounds, keyfunc(key))
            return rank if ascending else count - 1 - rank

        return self.repartitionAndSortWithinPartitions(count, place, ascending, keyfunc)

    def sampleByKey(
        self, withReplacement: bool, fractions: dict[Any, float], seed: int | None = None
    ) -> Self:
        return self.mapPartitionsWithIndex(RDDStratifiedSampler(withReplacement, fractions, seed).func, True)

    def collectAsMap(self) -> dict[Any, Any]:
        return dict(self.collect())

    def countByKey(self) -> dict[Any, int]:
        return self.keys().countByValue()

    def reduceByKeyLocally(self, func: Function) -> dict[Any, Any]:
        partials = self.mapPartitions(lambda pairs: _combined(pairs, _itself, func)).collect()
        return dict(_combined(partials, _itself, func))

    def lookup(self, key: Any) -> list[Any]:
        return self.filter(lambda pair: pair[0] == key).values().collect()
