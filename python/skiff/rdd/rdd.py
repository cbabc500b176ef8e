"""The RDD class, with the transformations that are made of simpler ones."""

import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise, product
from typing import Any, Self

from pyspark.rddsampler import RDDRangeSampler, RDDSampler

from skiff.rdd.base import Function
from skiff.rdd.dealing import sample_fraction
from skiff.rdd.pairs import Pairs, portable_hash


def _sides(tagged: Iterator[tuple[int, Any]]) -> tuple[list[Any], list[Any]]:
    sides: tuple[list[Any], list[Any]] = [], []
    for side, item in tagged:
        sides[side].append(item)
    return sides


class RDD(Pairs):
    def __class_getitem__(cls, _: Any) -> type:
        return cls

    def _as_keys(self) -> Self:
        return self.map(lambda item: (item, None))

    def keyBy(self, f: Function) -> Self:
        return self.map(lambda item: (f(item), item))

    def groupBy(
        self, f: Function, numPartitions: int | None = None, partitionFunc: Function = portable_hash
    ) -> Self:
        return self.keyBy(f).groupByKey(numPartitions, partitionFunc)

    def sortBy(self, keyfunc: Function, ascending: bool = True, numPartitions: int | None = None) -> Self:
        return self.keyBy(keyfunc).sortByKey(ascending, numPartitions).values()

    def distinct(self, numPartitions: int | None = None) -> Self:
        return self._as_keys().reduceByKey(lambda *_: None, numPartitions).keys()

    def intersection(self, other: Self) -> Self:
        return self._as_keys().cogroup(other._as_keys()).filter(lambda pair: all(pair[1])).keys()

    def subtract(self, other: Self, numPartitions: int | None = None) -> Self:
        return self._as_keys().subtractByKey(other._as_keys(), numPartitions).keys()

    def cartesian(self, other: Self) -> Self:
        rows, columns = self._count(), other._count()
        left = self.mapPartitionsWithIndex(
            lambda row, items: (
                (row * columns + column, (0, item)) for item in items for column in range(columns)
            )
        )
        right = other.mapPartitionsWithIndex(
            lambda column, items: (
                (row * columns + column, (1, item)) for item in items for row in range(rows)
            )
        )
        cells = left._concatenate([right])._shuffle(rows * columns, lambda _, pairs: pairs)
        return cells.mapPartitions(lambda tagged: product(*_sides(tagged)))

    def zip(self, other: Self) -> Self:
        if self._count() != other._count():
            raise ValueError("Can only zip with RDD which has the same number of partitions")
        both = self.map(lambda item: (0, item))._side_by_side([other.map(lambda item: (1, item))])
        return both.mapPartitions(lambda tagged: zip(*_sides(tagged), strict=True))

    def zipWithIndex(self) -> Self:
        sizes = self._each_partition(lambda items: sum(1 for _ in items)) if self._count() > 1 else []
        starts = list(accumulate(sizes, initial=0))
        return self.mapPartitionsWithIndex(lambda index, items: zip(items, count(starts[index])))

    def zipWithUniqueId(self) -> Self:
        step = self._count()
        return self.mapPartitionsWithIndex(lambda index, items: zip(items, count(index, step)))

    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> Self:
        if fraction < 0:
            raise ValueError("The fraction cannot be negative.")
        return self.mapPartitionsWithIndex(RDDSampler(withReplacement, fraction, seed).func, True)

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list[Self]:
        seed = random.getrandbits(32) if seed is None else seed
        bounds = pairwise(accumulate((weight / sum(weights) for weight in weights), initial=0.0))
        return [
            self.mapPartitionsWithIndex(RDDRangeSampler(low, high, seed).func, True) for low, high in bounds
        ]

    def takeSample(self, withReplacement: bool, num: int, seed: int | None = None) -> list[Any]:
        """Draws as Spark does, so that a seed picks the same items: a sample with some to spare, shuffled."""
        if num < 0:
            raise ValueError("Sample size cannot be negative.")
        if num == 0 or (size := self.count()) == 0:
            return []
        draw = random.Random(seed)
        taken = self.collect() if num >= size and not withReplacement else []
        while not taken or len(taken) < num <= (num if withReplacement else size):
            taken = self.sample(withReplacement, sample_fraction(num, size, withReplacement), seed).collect()
            seed = draw.randint(0, sys.maxsize) if len(taken) < num else seed
        draw.shuffle(taken)
        return taken[:num]

    def countApproxDistinct(self, relativeSD: float = 0.05) -> int:
        return self.distinct().count()

    def pipe(self, command: str, env: dict[str, str] | None = None, checkCode: bool = False) -> Self:
        def run(items: Iterator[Any]) -> Iterator[str]:
            with tempfile.TemporaryFile("w+") as lines:
                lines.writelines(str(item).rstrip("\n") + "\n" for item in items)
                lines.seek(0)
                words = shlex.split(command)
                with subprocess.Popen(
                    words, stdin=lines, stdout=subprocess.PIPE, env=os.environ | (env or {}), text=True
                ) as process:
                    yield from (line.rstrip("\n") for line in process.stdout or ())
            if checkCode and process.returncode:
                raise subprocess.CalledProcessError(process.returncode, words)

        return self.mapPartitions(run)

    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> Any:
        return self.context._session.createDataFrame(self, schema, sampleRatio)
