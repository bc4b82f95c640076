"""Counting linear seats' deals above given utilities, by meeting in the middle."""

import math
from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats, Ints

MAX_HALF = 1_000_000
MAX_PAIRS = 100_000_000
"""With three seats or more, every pair is compared."""


def split(tables: Sequence[Floats]) -> tuple[Floats, Floats] | None:
    """Every sum over each of two like halves of the issues. None if that passes a limit."""
    halves: tuple[list[Floats], list[Floats]] = ([], [])
    for table in sorted(tables, key=lambda table: -table.shape[1]):
        min(halves, key=_size).append(table)
    if max(map(_size, halves)) > MAX_HALF:
        return None
    seats = len(tables[0])
    if seats != 2 and _size(tables) > MAX_PAIRS:
        return None
    return _sums(halves[0], seats), _sums(halves[1], seats)


def count_rational(first: Floats, second: Floats, low: Floats, high: Floats) -> int:
    """The pairs of a point from each whose sum reaches every low floor and any high one."""
    if len(first) != 2:
        return _compare_each(first, second, low, high)
    first, second = (half[:, np.argsort(-half[0])] for half in (first, second))
    starts, ends = (_reaching(first, second, floors) for floors in (high, low))
    if (ends - starts).sum() <= MAX_HALF:
        # Few pairs leave seat 0 level, so those that leave both level can be listed.
        ours = np.repeat(np.arange(len(ends)), ends - starts)
        theirs = np.arange(len(ours)) + (ends - np.cumsum(ends - starts))[ours]
        own, other = first[1, ours], second[1, theirs]
        level = (other >= low[1] - own) & (other < high[1] - own)
        return _count_at_least(first, second, low) - int(level.sum())
    first_gains, second_gains, both_gain = (
        _count_at_least(first, second, np.array(floors))
        for floors in ((high[0], low[1]), (low[0], high[1]), high)
    )
    return first_gains + second_gains - both_gain


def _compare_each(first: Floats, second: Floats, low: Floats, high: Floats) -> int:
    total, step = 0, max(MAX_HALF // second.shape[1], 1)
    for start in range(0, first.shape[1], step):
        block = first[:, start : start + step, None]
        none_loses, some_gains = np.ones(1, dtype=bool), np.zeros(1, dtype=bool)
        for own, other, level, above in zip(block, second, low, high, strict=True):
            none_loses = none_loses & (other >= level - own)
            some_gains = some_gains | (other >= above - own)
        total += int(np.count_nonzero(none_loses & some_gains))
    return total


def _reaching(first: Floats, second: Floats, floors: Floats) -> Ints:
    """How many of the second's points, which fall in seat 0's sum, lift each to seat 0's floor."""
    return np.asarray(np.searchsorted(-second[0], first[0] - floors[0], "right"))


def _count_at_least(first: Floats, second: Floats, floors: Floats) -> int:
    order = np.argsort(second[1])
    rungs = np.empty_like(order)
    rungs[order] = np.arange(len(order))
    least = np.searchsorted(second[1, order], floors[1] - first[1])
    return _count_in_prefixes(rungs, _reaching(first, second, floors), least)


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


def _sums(tables: Sequence[Floats], seats: int) -> Floats:
    sums = np.zeros((seats, 1))
    for table in tables:
        sums = (sums[:, :, None] + table[:, None]).reshape(seats, -1)
    return sums
