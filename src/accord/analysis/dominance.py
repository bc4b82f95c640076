"""Which of many utility vectors, listed as [seat, deal], no other one beats."""

import numpy as np
from numpy.typing import NDArray

from accord.analysis.dominance_tree import beaten
from accord.core.arrays import Bools, Floats, Ints

TOLERANCE = 1e-9
"""Utilities this close count as equal."""

_LARGEST_BLOCK = 2048
_CHUNK = 2048
_MOST_FOR_BLOCKS = 200_000
_WORTHWHILE = 0.1
"""With more numbers left than the first, a block must beat this share, or a tree takes over."""


def pareto_frontier(utilities: Floats) -> Ints:
    """One deal for each undominated utility vector, by rising utility of seat 0."""
    points = np.empty(utilities.shape, dtype=np.int64)
    for seat, row in enumerate(utilities):
        points[seat] = ranks(row)
    return undominated(points)


def ranks(values: Floats, tolerance: float = TOLERANCE) -> Ints:
    """Whole numbers in the same order as the values, equal where those differ only by rounding."""
    order = np.argsort(values)
    result = np.zeros(len(values), dtype=np.int64)
    result[order[1:]] = np.cumsum(np.diff(values[order]) > tolerance)
    return result


def undominated(points: Ints) -> Ints:
    """The first of each undominated column, in rising order of their rows."""
    if len(points) <= 2:
        best_first = np.lexsort(-points[::-1])
        record = np.maximum.accumulate(points[-1, best_first])
        return best_first[np.diff(record, prepend=record[:1] - 1) > 0][::-1]

    # In this order a point can be beaten only by an earlier one.
    waiting = np.argsort(-points.sum(axis=0), kind="stable")
    kept, size = [waiting[:0]], 64
    while waiting.size:
        rivals = _Rivals(points[:, waiting[:size]])
        if (waiting.size - size) * len(points) > _MOST_FOR_BLOCKS:
            sample = waiting[size :: waiting.size // _CHUNK + 1]
            if rivals.beat(points[:, sample]).mean() < _WORTHWHILE:
                kept.append(waiting[~beaten(points.take(waiting, axis=1))])
                break
        block, waiting = waiting[:size], waiting[size:]
        kept.append(block[~rivals.beat_each_other()])
        if waiting.size:
            waiting = waiting[~rivals.beat(points[:, waiting])]
        size = min(4 * size, _LARGEST_BLOCK)
    return _in_rising_order(np.concatenate(kept), points)


def _in_rising_order(places: Ints, points: Ints) -> Ints:
    """By the first row, then the second and so on. Only ties need the later rows sorted."""
    places = places[np.lexsort(points[1::-1].take(places, axis=1))]
    is_tied = ~np.diff(points[:2].take(places, axis=1)).any(axis=0)
    tied = np.union1d(np.flatnonzero(is_tied), np.flatnonzero(is_tied) + 1)
    places[tied] = places[tied][np.lexsort(points.take(places[tied], axis=1)[::-1])]
    return places


class _Rivals:
    """A block of points as bits, so that one machine word compares 64 of them."""

    def __init__(self, points: Ints) -> None:
        self._points = points
        places = np.arange(points.shape[1])
        bits = np.zeros((len(places) + 1, -(-len(places) // 64)), dtype=np.uint64)
        bits[places + 1, places // 64] = np.uint64(1) << (places % 64).astype(np.uint64)
        self._earlier = np.bitwise_or.accumulate(bits)[:-1]
        self._sorted = np.sort(-points)
        # For each seat, row k holds its k best points.
        self._best = [
            np.bitwise_or.accumulate(bits[np.append(0, np.argsort(-row) + 1)]) for row in points
        ]

    def beat_each_other(self) -> Bools:
        return np.asarray((self._no_worse(self._points) & self._earlier).any(axis=1))

    def beat(self, points: Ints) -> Bools:
        chunks = (points[:, at : at + _CHUNK] for at in range(0, points.shape[1], _CHUNK))
        return np.concatenate([self._no_worse(chunk).any(axis=1) for chunk in chunks])

    def _no_worse(self, points: Ints) -> NDArray[np.uint64]:
        counts = [
            np.searchsorted(own, -row, "right")
            for own, row in zip(self._sorted, points, strict=True)
        ]
        bits: NDArray[np.uint64] = self._best[0].take(counts[0], axis=0)
        for best, count in zip(self._best[1:], counts[1:], strict=True):
            bits &= best.take(count, axis=0)
        return bits
