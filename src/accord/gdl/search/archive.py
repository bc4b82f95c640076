"""The best and the most varied of the branches that a search has seen."""

from collections.abc import Callable

import numpy as np

from accord.core.arrays import Bools, Ints
from accord.gdl.game import Game
from accord.gdl.search.graph import Numbers
from accord.gdl.search.outcomes import Outcomes, named, pareto_indices, unmatched
from accord.gdl.search.transpositions import RowTable, grown

CAPACITY = 4096
"""Once this many branches are kept, only a Pareto-optimal one gets in."""
VARIETY = 16
"""How many branches are kept for each level of a single role's goal."""


class Archive:
    """The shortest branch for each goal vector, or with one role several for each goal."""

    def __init__(self, game: Game, n_roles: int) -> None:
        self._game = game
        self._variety = VARIETY if n_roles == 1 else 1
        self._clear(n_roles)
        self._best = np.zeros((0, n_roles), dtype=np.int64)

    def _clear(self, n_roles: int) -> None:
        self._kinds = RowTable(n_roles)
        self._branches: list[list[Numbers]] = []
        self._to_beat = np.zeros(64, dtype=np.int64)  # A length, or 0 while there is room.
        self._size = 0

    @property
    def goals(self) -> Ints:
        """The distinct goal vectors, indexed [kind, role]."""
        return self._kinds.rows[: self._kinds.size].view(np.int64)

    def add(self, goals: Ints, lengths: Ints, moves: Callable[[int], Numbers]) -> None:
        """`moves` is asked only for the branches that may be kept."""
        goals = np.ascontiguousarray(goals)
        record = unmatched(goals, self._best)
        if record.any():
            rivals = np.concatenate([self._best, goals[record]])
            self._best = rivals[pareto_indices(rivals)]
        offered = np.arange(len(goals))
        if self._size >= CAPACITY:
            offered = np.flatnonzero(self._near_best(goals))
        kinds = self._kinds.add(goals[offered].view(np.uint64))
        self._to_beat = grown(self._to_beat, self._kinds.size)
        self._branches += [[] for _ in range(self._kinds.size - len(self._branches))]
        to_beat = self._to_beat[kinds]
        hopeful = np.flatnonzero((to_beat == 0) | (lengths[offered] < to_beat))
        hopeful = hopeful[np.argsort(lengths[offered[hopeful]], kind="stable")]
        for index, kind in zip(offered[hopeful].tolist(), kinds[hopeful].tolist(), strict=True):
            if not 0 < self._to_beat[kind] <= lengths[index]:
                self._keep(kind, moves(index))
        if self._size >= 2 * max(CAPACITY, len(self._best)):
            self._thin()

    def _near_best(self, goals: Ints) -> Bools:
        """Whether no vector on the frontier is better for every role."""
        return unmatched(goals + 1, self._best)

    def _keep(self, kind: int, moves: Numbers) -> None:
        kept = self._branches[kind]
        if any(moves.tobytes() == other.tobytes() for other in kept):
            return
        if len(kept) == self._variety:
            kept.pop()
        else:
            self._size += 1
        kept.append(moves)
        kept.sort(key=len)
        if len(kept) == self._variety:
            self._to_beat[kind] = len(kept[-1])

    def _thin(self) -> None:
        """Down to the frontier and an even sample of the rest."""
        goals, branches, to_beat = self.goals, self._branches, self._to_beat
        sample = np.arange(0, len(goals), -(-self._size // CAPACITY))
        kept = np.union1d(pareto_indices(goals), sample)
        self._clear(goals.shape[1])
        self._kinds.add(goals[kept].view(np.uint64))
        self._branches, self._to_beat = [branches[kind] for kind in kept], to_beat[kept]
        self._size = sum(map(len, self._branches))

    def outcomes(self) -> Outcomes:
        """By falling sum of goals. Later additions leave the result as it is."""
        order = np.argsort(-self.goals.sum(axis=1), kind="stable")
        moves = [branch for kind in order for branch in self._branches[kind]]
        goals = np.repeat(self.goals[order], [len(self._branches[k]) for k in order], axis=0)
        return Outcomes(goals, lambda index: named(self._game, moves[index]))
