"""The arithmetic by which Spark deals out and samples items, which shows in a program's results."""

import itertools
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_DEALT_TOGETHER = 10
_WORD = (1 << 32) - 1
_LONG = (1 << 64) - 1


def _rotate(word: int, bits: int) -> int:
    return (word << bits | word >> 32 - bits) & _WORD


def _murmur3(data: bytes, state: int) -> int:
    """Of whole words."""
    for start in range(0, len(data), 4):
        word = int.from_bytes(data[start : start + 4], "little") * 0xCC9E2D51 & _WORD
        state = _rotate(state ^ _rotate(word, 15) * 0x1B873593 & _WORD, 13) * 5 + 0xE6546B64 & _WORD
    state ^= len(data)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        state = (state ^ state >> shift) * factor & _WORD
    return state


def _first_draw(seed: int, bound: int) -> int:
    """Of Spark's xorshift generator."""
    data = seed.to_bytes(8, signed=True)
    low = _murmur3(data, 0x3C074A61)
    state = _murmur3(data, low) << 32 | low
    state ^= state << 21 & _LONG
    state ^= state >> 35
    bits = (state ^ state << 4) & (1 << 31) - 1
    return bits * bound >> 31 if bound.bit_count() == 1 else bits % bound


@lru_cache(maxsize=16)
def partition_keys(count: int) -> list[int]:
    """For each of `count` partitions, an INT that `repartition` sends there."""
    keys: dict[int, int] = {}
    for key in itertools.count():
        hashed = _murmur3(key.to_bytes(4, "little"), 42)
        keys.setdefault((hashed - (hashed >> 31 << 32)) % count, key)
        if len(keys) == count:
            break
    return [keys[partition] for partition in range(count)]


def deal_out(count: int, index: int, items: Iterator[Any]) -> Iterator[tuple[int, Any]]:
    """Pairs each item of partition `index` with its new partition."""
    first = _first_draw(index, count) + 1
    return (((first + place // _DEALT_TOGETHER) % count, item) for place, item in enumerate(items))


def sample_fraction(wanted: int, size: int, with_replacement: bool) -> float:
    """One that all but certainly gives `wanted` of `size` items."""
    if with_replacement:
        return (wanted + (9 if wanted < 12 else 5) * math.sqrt(wanted)) / size
    share, margin = wanted / size, -math.log(0.00005) / size
    return min(1, share + margin + math.sqrt(margin * (margin + 2 * share)))
