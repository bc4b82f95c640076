"""Listed deals as a game in which each move settles one part, and whose tree is known whole."""

import numpy as np

from accord.core.arrays import Ints
from accord.core.capabilities import ListedByParts
from accord.core.seeds import generator
from accord.gdl.search import Branch, Outcome
from accord.gdl.search.outcomes import Outcomes

_BLENDS = 64


def branch_of(codes: tuple[int, ...]) -> Branch:
    return tuple((str(code),) for code in codes)


def codes_of(branch: Branch) -> list[int]:
    return [int(move) for (move,) in branch]


class ListedTree:
    """Stands in for a `DealTree`. A branch's goal is its rank among those that gain the seat."""

    complete = True

    def __init__(self, view: ListedByParts, reservation: float, seed: int) -> None:
        self._rng = generator(seed, "listed tree")
        # Shuffled, or an even sample of a regular list would miss whole values of a part.
        gaining = self._rng.permutation(np.flatnonzero(view.utilities > reservation))
        best_first = gaining[np.argsort(-view.utilities[gaining], kind="stable")]
        self._codes: Ints = view.listed_codes(best_first)
        ranks = np.arange(len(best_first), 0, -1)[:, None]
        self._outcomes = Outcomes(ranks, lambda place: branch_of(self._codes[place].tolist()))

    def grow(self, effort: float) -> None:
        """There is nothing left to find."""

    def deals(self) -> Outcomes:
        return self._outcomes

    def blend(self, first: Branch, second: Branch, effort: float) -> list[Outcome]:
        """Some of the deals that take each part from one of the two, but for at most one."""
        is_new = (self._codes != codes_of(first)) & (self._codes != codes_of(second))
        near = np.flatnonzero(is_new.sum(axis=1) <= 1)
        chosen = self._rng.permutation(near)[: max(1, round(_BLENDS * effort))]
        return [self._outcomes[place] for place in chosen.tolist()]
