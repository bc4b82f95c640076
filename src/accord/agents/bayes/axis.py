"""A layout for additive utilities: a number for each value of each part, all in one row."""

from itertools import pairwise
from typing import Any

import numpy as np

from accord.core.arrays import Floats, Ints

_ORDERED_LEVELS = 12
"""A part with ordered values is modelled in at most this many bands."""


class Axis:
    """The values of all parts in one row, with the seat's own utility as a sum over them."""

    def __init__(self, view: Any, codes: Ints, own: Floats) -> None:
        """`codes` and `own` are a sample of deals with the seat's utilities."""
        self.parts = view.parts
        self._sizes = sizes = np.array([len(part.values) for part in self.parts])
        self.ordered = np.array([part.ordered for part in self.parts])
        self.levels = np.where(self.ordered, sizes.clip(max=_ORDERED_LEVELS), sizes)
        self.starts = np.append(0, np.cumsum(self.levels))
        cells = self.locate(codes).ravel()
        sums = np.bincount(cells, np.repeat(own - own.mean(), len(sizes)), self.starts[-1])
        self.own = self.centred(sums / np.bincount(cells, minlength=len(sums)).clip(min=1))
        """What each value adds to the seat's utility."""
        self.own_reservation = float((view.reservation - own.mean()) / (own.std() + 1e-12))
        """In standard deviations above the mean deal."""

    def locate(self, codes: Ints) -> Ints:
        if (self.levels < self._sizes).any():
            codes = codes * self.levels // self._sizes
        return np.ascontiguousarray(codes + self.starts[:-1])

    def means(self, row: Floats) -> Floats:
        """For each part."""
        return np.asarray(np.add.reduceat(row, self.starts[:-1]) / self.levels)

    def centred(self, row: Floats) -> Floats:
        return np.asarray(row - np.repeat(self.means(row), self.levels))

    def stakes(self, rows: Floats) -> Floats:
        """The range of each part's values, along the last axis."""
        firsts = self.starts[:-1]
        highest = np.maximum.reduceat(rows, firsts, axis=-1)
        return np.asarray(highest - np.minimum.reduceat(rows, firsts, axis=-1))

    def tables(self, row: Floats) -> list[Floats]:
        """Part by part, with an entry for each of the view's own values."""
        shapes = zip(pairwise(self.starts.tolist()), self._sizes, strict=True)
        return [row[first + np.arange(n) * (end - first) // n] for (first, end), n in shapes]

    def summary(self, row: Floats, weights: Floats) -> dict[str, Any]:
        """A utility as an event shows it."""
        tables = zip(self.parts, self.tables(row), strict=True)
        shares = (weights / max(weights.sum(), 1e-12)).tolist()
        return {
            "weights": {part.name: share for part, share in zip(self.parts, shares, strict=True)},
            "favourite": {part.name: part.values[int(table.argmax())] for part, table in tables},
        }
