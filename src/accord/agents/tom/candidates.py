"""The deals from which each turn's table is drawn, and how far apart any two of them are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from accord.agents.menu import Found
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Factored, Part, Searchable, is_listed

MAX_CANDIDATES = 10_000


class Candidate(NamedTuple):
    deal: Any
    codes: tuple[int, ...]
    gain: float

    @property
    def key(self) -> tuple[tuple[int, ...], float]:
        """A real value between two steps has the codes of a deal that it is not."""
        return self.codes, round(self.gain, 9)


class Candidates:
    """Every deal if they are few. Otherwise what searches find, or the best and a sample."""

    def __init__(self, view: Any, rng: np.random.Generator) -> None:
        self._view, self._rng = view, rng
        is_few = is_listed(view) and len(view.deals) <= MAX_CANDIDATES
        self._searches = not is_few and isinstance(view, Searchable)
        self._has_parts = isinstance(view, Factored)
        self._parts: Sequence[Part] = (
            view.parts if self._has_parts else [Part("deal", range(len(view.deals)), False)]
        )
        self.deals: list[Any] = []
        self.codes: Ints = np.zeros((0, len(self._parts)), dtype=np.int64)
        self.gains: Floats = np.zeros(0)
        self._known: set[bytes] = set()
        self._add(Found(view, rng) if self._searches else view)

    def __getitem__(self, index: int) -> Candidate:
        codes = tuple(self.codes[index].tolist())
        return Candidate(self.deals[index], codes, float(self.gains[index]))

    def of_offer(self, deal: Any) -> Candidate:
        view = self._view
        if self._has_parts:
            codes = tuple(view.encode(deal))
        else:
            codes = (next((n for n, each in enumerate(view.deals) if each == deal), -1),)
        return Candidate(deal, codes, view.utility(deal) - view.reservation)

    def search_near(self, offers: Sequence[Candidate]) -> None:
        if self._searches:
            columns = np.array([offer.codes for offer in offers]).T
            guide = [
                -_apart(part, column, np.arange(len(part.values))).mean(axis=0)
                for part, column in zip(self._parts, columns, strict=True)
            ]
            self._add(Found(self._view, self._rng, guide))

    def distances(self, first: Ints, second: Ints) -> Floats:
        """The share of the parts in which two deals differ, indexed [first, second]."""
        total = np.zeros((len(first), len(second)))
        for part, rows, columns in zip(self._parts, first.T, second.T, strict=True):
            total += _apart(part, rows, columns)
        return total / max(sum(len(part.values) > 1 for part in self._parts), 1)

    def _add(self, listing: Any) -> None:
        utilities = np.asarray(listing.utilities, dtype=float)
        kept = np.argsort(-utilities, kind="stable")
        if len(kept) > MAX_CANDIDATES:
            half = MAX_CANDIDATES // 2
            kept = np.append(kept[:half], self._rng.choice(kept[half:], half, replace=False))
        codes = self._codes_of(listing, kept)
        is_new = np.array([row.tobytes() not in self._known for row in codes], dtype=bool)
        self._known.update(row.tobytes() for row in codes)
        self.deals += [listing.deals[index] for index in kept[is_new].tolist()]
        self.codes = np.concatenate([self.codes, codes[is_new]])
        self.gains = np.append(self.gains, utilities[kept[is_new]] - self._view.reservation)

    def _codes_of(self, listing: Any, indices: Ints) -> Ints:
        if not self._has_parts:
            return indices[:, None]
        if hasattr(listing, "listed_codes"):
            return np.asarray(listing.listed_codes(indices))
        return np.array([self._view.encode(listing.deals[index]) for index in indices.tolist()])


def _apart(part: Part, first: Ints, second: Ints) -> Floats:
    """Ordered values differ by the share of the range that lies between them."""
    gaps = np.abs(first[:, None] - second)
    return np.asarray(gaps / max(len(part.values) - 1, 1) if part.ordered else gaps > 0, float)
