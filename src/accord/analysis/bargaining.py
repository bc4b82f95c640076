"""The Pareto frontier and the Nash point of utilities listed as [seat, deal]."""

import numpy as np

from accord.core.arrays import Floats, Ints

TOLERANCE = 1e-9
"""Utilities this close count as equal."""


def pareto_frontier(utilities: Floats) -> Ints:
    """One deal for each undominated utility vector, by rising utility of seat 0."""
    ranks = np.array([_ranks(row) for row in utilities])
    best_first = np.lexsort(-ranks[::-1])
    if len(ranks) == 2:
        second = ranks[1, best_first]
        improves = np.diff(np.maximum.accumulate(second), prepend=-1) > 0
        return best_first[improves][::-1]
    frontier = []
    while best_first.size:
        frontier.append(best_first[0])
        best_first = best_first[(ranks[:, best_first] > ranks[:, best_first[:1]]).any(axis=0)]
    return np.array(frontier[::-1], dtype=np.int64)


def nash_deal(utilities: Floats, reservation: Floats) -> int | None:
    """The deal with the largest product of gains, among those in which no gain is negative.

    Ties go to the larger sum, which keeps the choice on the frontier when a gain must be zero.
    """
    gains = utilities - reservation[:, None]
    candidates = np.flatnonzero((gains >= -TOLERANCE).all(axis=0))
    if not candidates.size:
        return None
    gains = gains[:, candidates]
    gains[gains <= TOLERANCE] = 0.0
    products = gains.prod(axis=0)
    sums = np.where(products >= products.max() * (1 - TOLERANCE), gains.sum(axis=0), -np.inf)
    return int(candidates[np.argmax(sums >= sums.max() - TOLERANCE)])


def _ranks(values: Floats) -> Ints:
    """Whole numbers in the same order as the values, equal where those differ only by rounding."""
    order = np.argsort(values)
    ranks = np.zeros(len(values), dtype=np.int64)
    ranks[order[1:]] = np.cumsum(np.diff(values[order]) > TOLERANCE)
    return ranks
