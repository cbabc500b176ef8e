"""The methods that run an RDD."""

import bisect
import copy
import heapq
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import Any

from pyspark.statcounter import StatCounter

from skiff.rdd import text_files
from skiff.rdd.base import BaseRDD, Function


class Actions(BaseRDD):
    def _each_partition(self, f: Function) -> list[Any]:
        return self.mapPartitions(lambda items: [f(items)]).collect()

    def collect(self) -> list[Any]:
        return self._stage().collect()

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        return self._stage().stream()

    def take(self, num: int) -> list[Any]:
        if num <= 0:
            return []
        stage = self._stage().then(lambda _, items: islice(items, num))
        taken = stage.collect(range(1))
        if len(taken) < num:
            taken += stage.collect(range(1, 1 << 31))
        return taken[:num]

    def first(self) -> Any:
        for item in self.take(1):
            return item
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def foreachPartition(self, f: Function) -> None:
        def run(items: Iterator[Any]) -> None:
            if isinstance(result := f(items), Iterator):
                list(result)

        self._each_partition(run)

    def foreach(self, f: Function) -> None:
        self.map(f).count()

    def count(self) -> int:
        return sum(self._each_partition(lambda items: sum(1 for _ in items)))

    def sum(self) -> Any:
        return sum(self._each_partition(sum))

    # These three take as long as the exact answer does.
    def countApprox(self, timeout: int, confidence: float = 0.95) -> int:
        return self.count()

    def sumApprox(self, timeout: int, confidence: float = 0.95) -> float:
        return float(self.sum())

    def meanApprox(self, timeout: int, confidence: float = 0.95) -> float:
        return self.mean()

    def reduce(self, f: Function) -> Any:
        partials = self.mapPartitions(
            lambda items: [reduce(f, items, first) for first in islice(items, 1)]
        ).collect()
        if not partials:
            raise ValueError("Can not reduce() empty RDD")
        return reduce(f, partials)

    def treeReduce(self, f: Function, depth: int = 2) -> Any:
        return self.reduce(f)

    def aggregate(self, zeroValue: Any, seqOp: Function, combOp: Function) -> Any:
        return reduce(combOp, self._each_partition(lambda items: reduce(seqOp, items, zeroValue)), zeroValue)

    def treeAggregate(self, zeroValue: Any, seqOp: Function, combOp: Function, depth: int = 2) -> Any:
        return reduce(
            combOp, self._each_partition(lambda items: reduce(seqOp, items, copy.deepcopy(zeroValue)))
        )

    def fold(self, zeroValue: Any, op: Function) -> Any:
        return self.aggregate(zeroValue, op, op)

    def max(self, key: Function | None = None) -> Any:
        return self.reduce(lambda left, right: max(left, right, key=key))

    def min(self, key: Function | None = None) -> Any:
        return self.reduce(lambda left, right: min(left, right, key=key))

    def stats(self) -> StatCounter:
        return reduce(StatCounter.mergeStats, self._each_partition(StatCounter))

    def mean(self) -> float:
        return self.stats().mean()

    def variance(self) -> float:
        return self.stats().variance()

    def stdev(self) -> float:
        return self.stats().stdev()

    def sampleVariance(self) -> float:
        return self.stats().sampleVariance()

    def sampleStdev(self) -> float:
        return self.stats().sampleStdev()

    def countByValue(self) -> dict[Any, int]:
        return defaultdict(int, reduce(operator.iadd, self._each_partition(Counter)))

    def top(self, num: int, key: Function | None = None) -> list[Any]:
        return heapq.nlargest(
            num, self.mapPartitions(lambda items: heapq.nlargest(num, items, key)).collect(), key
        )

    def takeOrdered(self, num: int, key: Function | None = None) -> list[Any]:
        return heapq.nsmallest(
            num, self.mapPartitions(lambda items: heapq.nsmallest(num, items, key)).collect(), key
        )

    def histogram(self, buckets: int | Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
        values = self.filter(lambda value: value is not None and value == value)
        if isinstance(buckets, int):
            if buckets < 1:
                raise ValueError("There must be at least one bucket.")
            low, high = values.min(), values.max()
            width = (high - low) // buckets if (high - low) % buckets == 0 else (high - low) / buckets
            buckets = [low, *(low + width * step for step in range(1, buckets if low < high else 0)), high]
        elif len(buckets) < 2 or list(buckets) != sorted(set(buckets)):
            raise ValueError("The buckets need two or more ascending bounds.")
        bounds, last = buckets, len(buckets) - 1
        inside = values.filter(lambda value: bounds[0] <= value <= bounds[-1])
        counts = inside.map(lambda value: bisect.bisect_right(bounds, value, hi=last) - 1).countByValue()
        return bounds, [counts[place] for place in range(last)]

    def saveAsTextFile(self, path: str, compressionCodecClass: str | None = None) -> None:
        with text_files.new_folder(path, compressionCodecClass, text_files.as_lines) as write:
            self.mapPartitionsWithIndex(write).collect()

    def saveAsPickleFile(self, path: str, batchSize: int = 10) -> None:
        with text_files.new_folder(path, None, text_files.as_pickles) as write:
            self.mapPartitionsWithIndex(write).collect()
