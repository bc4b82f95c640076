"""Several utilities and the hard constraints, laid out to score many deals at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.domains.issues.solving.runs import cut
from accord.domains.issues.space import Region, Space
from accord.domains.issues.utility import Box, Group, Hypercube, Linear

Utility = Linear | Hypercube

_CHUNK_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Tangle:
    """A min or max group, which cannot be split into a term for each box."""

    seat: int
    factor: float
    group: Group
    boxes: int


class Landscape:
    """A seat's total is a sum of tables, boxes and tangles. Its cap comes last.

    Regions are numbered with the forbidden ones first.
    """

    def __init__(self, space: Space, utilities: Sequence[Utility]) -> None:
        self.space, self.utilities, self.seats = space, utilities, len(utilities)
        self.caps = np.array([utility.cap for utility in utilities])
        self.tables = stacked_tables(space, utilities)
        self.favourites = [table.argmax(axis=1) for table in self.tables]
        boxes = (box for u in utilities if isinstance(u, Hypercube) for box in u.top.boxes())
        regions = [*space.forbidden, *(box.region for box in boxes)]
        # By identity, since hashing a region at every step would be slow.
        self._numbers = {id(region): at for at, region in enumerate(regions)}
        self.runs = cut(space, regions)

        self.pays = np.zeros((self.seats, len(regions)))
        """What being inside each region adds, apart from tangles."""
        self.appeal = np.zeros((self.seats, len(regions)))
        """The same, as if every tangle were a sum."""
        self.tangles: list[list[Tangle]] = [[] for _ in space.issues]
        """Those that each issue can change."""
        for seat, utility in enumerate(utilities):
            if isinstance(utility, Hypercube):
                self._add(seat, utility)

        ranges = np.array([np.ptp(table, axis=1) for table in self.tables]).T
        terms = np.hstack([ranges, np.abs(self.appeal)])
        terms[~terms.any(axis=1), 0] = 1.0
        self.grain: Floats = terms.sum(axis=1) / (terms > 0).sum(axis=1)
        """The size of each seat's typical term."""
        self.spread: Floats = np.sqrt((terms**2).sum(axis=1))
        """About how far each seat's utility varies."""

    def _add(self, seat: int, utility: Hypercube) -> None:
        for factor, term in _terms(utility.top, 1 / utility.divisor, sums_only=True):
            if isinstance(term, Box):
                self.pays[seat, self.number(term.region)] += factor * _step(term)
                continue
            boxes = list(term.boxes())
            tangle = Tangle(seat, factor, term, len(boxes))
            for issue in {condition.issue for box in boxes for condition in box.region}:
                self.tangles[issue].append(tangle)
        for factor, term in _terms(utility.top, 1 / utility.divisor, sums_only=False):
            if isinstance(term, Box):
                self.appeal[seat, self.number(term.region)] += factor * _step(term)

    def number(self, region: Region) -> int:
        return self._numbers[id(region)]

    def misses(self, deals: Ints) -> Any:
        """How many issues keep each deal out of each region, indexed [region, deal]."""
        misses = np.zeros((self.pays.shape[1], len(deals)), dtype=np.int16)
        for runs, codes in zip(self.runs, deals.T, strict=True):
            if runs.regions.size:
                misses[runs.regions] += (~runs.holds.T).take(runs.of_code[codes], axis=1)
        return misses

    def totals(self, deals: Ints, misses: Any) -> Floats:
        """Before the cap, and added up in the order that each utility itself uses."""
        totals = np.zeros((self.seats, len(deals)))
        if any(isinstance(utility, Linear) for utility in self.utilities):
            for table, codes in zip(self.tables, deals.T, strict=True):
                totals += table.take(codes, axis=1)
        inside = misses == 0
        for seat, utility in enumerate(self.utilities):
            if isinstance(utility, Hypercube):
                value = utility.top.value(lambda region: inside[self.number(region)])
                totals[seat] = value / utility.divisor
        return totals

    def evaluate(self, deals: Ints) -> Floats:
        """Exact utilities, indexed [seat, deal]."""
        chunks = np.array_split(deals, 1 + len(deals) * self.pays.shape[1] // _CHUNK_CELLS)
        totals = np.hstack([self.totals(chunk, self.misses(chunk)) for chunk in chunks])
        return np.asarray(np.minimum(totals, self.caps[:, None]))


def stacked_tables(space: Space, utilities: Sequence[Utility]) -> list[Floats]:
    """What each value adds to each linear seat, indexed [issue][seat, code]."""
    tables = [np.zeros((len(utilities), size)) for size in space.sizes]
    for seat, utility in enumerate(utilities):
        if isinstance(utility, Linear):
            for table, own in zip(tables, utility.tables(space), strict=True):
                table[seat] = own
    return tables


def _terms(group: Group, factor: float, sums_only: bool) -> Iterator[tuple[float, Box | Group]]:
    if sums_only and group.aggregation != "sum":
        yield factor, group
        return
    for member in group.members:
        if isinstance(member, Box):
            yield factor * group.weight, member
        else:
            yield from _terms(member, factor * group.weight, sums_only)


def _step(box: Box) -> float:
    """What a deal gains by entering the box's region."""
    return -box.pay if box.excludes else box.pay
