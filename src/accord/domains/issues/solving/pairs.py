"""Counting two linear seats' deals above given utilities, by meeting in the middle."""

import math
from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats, Ints

MAX_HALF = 400_000


def split(tables: Sequence[Floats]) -> tuple[Floats, Floats] | None:
    """Every sum over each of two like halves of the issues. None if one would pass MAX_HALF."""
    halves: tuple[list[Floats], list[Floats]] = ([], [])
    for table in sorted(tables, key=lambda table: -table.shape[1]):
        min(halves, key=_size).append(table)
    if max(map(_size, halves)) > MAX_HALF:
        return None
    return _sums(halves[0]), _sums(halves[1])


def count_at_least(first: Floats, second: Floats, floors: Floats) -> int:
    """The pairs of a point from each whose sum reaches both floors."""
    best_first = np.argsort(-second[0])
    lengths = np.searchsorted(-second[0, best_first], first[0] - floors[0], "right")
    ladder = np.sort(second[1])
    rungs = np.searchsorted(ladder, second[1, best_first])
    return _count_in_prefixes(rungs, lengths, np.searchsorted(ladder, floors[1] - first[1]))


def _count_in_prefixes(values: Ints, lengths: Ints, least: Ints) -> int:
    """The sum of `(values[:length] >= least).sum()` over the queries, by a wavelet matrix."""
    total, starts, ends = 0, np.zeros_like(lengths), lengths
    for bit in reversed(range(len(values).bit_length())):
        is_set = (values >> bit & 1).astype(bool)
        ones = np.append(0, np.cumsum(is_set))
        zeros, needs_one = len(values) - ones[-1], (least >> bit & 1).astype(bool)
        before, through = ones[starts], ones[ends]
        total += int((through - before)[~needs_one].sum())
        starts = np.where(needs_one, zeros + before, starts - before)
        ends = np.where(needs_one, zeros + through, ends - through)
        values = np.concatenate([values[~is_set], values[is_set]])
    return total + int((ends - starts).sum())


def _size(tables: Sequence[Floats]) -> int:
    return math.prod(table.shape[1] for table in tables)


def _sums(tables: Sequence[Floats]) -> Floats:
    sums = np.zeros((2, 1))
    for table in tables:
        sums = (sums[:, :, None] + table[:, None]).reshape(2, -1)
    return sums
