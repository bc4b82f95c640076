"""Branches, with the goals at their ends."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from accord.analysis.dominance import undominated
from accord.core.arrays import Bools, Ints
from accord.core.compiling import compiled
from accord.gdl.game import Branch, Game


class Outcome(NamedTuple):
    goals: tuple[int, ...]
    branch: Branch
    n_branches: int | None = None
    """How many branches end in these goals, where that is known."""


def named(game: Game, moves: NDArray[Any]) -> Branch:
    """The branch of move numbers that are indexed [step, role]."""
    return tuple(tuple(map(game.move_name, joint)) for joint in moves.tolist())


class Outcomes(Sequence[Outcome]):
    """Many outcomes, whose branches are spelled out only when they are asked for."""

    def __init__(
        self, goals: Ints, branch: Callable[[int], Branch], counts: Sequence[int] | None = None
    ) -> None:
        self.goals = goals
        """Indexed [outcome, role]."""
        self.counts = counts
        """Each outcome's `n_branches`, where those are known."""
        self._branch = branch

    def __len__(self) -> int:
        return len(self.goals)

    @overload
    def __getitem__(self, index: int) -> Outcome: ...
    @overload
    def __getitem__(self, index: slice) -> list[Outcome]: ...
    def __getitem__(self, index: int | slice) -> Outcome | list[Outcome]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        count = None if self.counts is None else self.counts[index]
        return Outcome(tuple(self.goals[index].tolist()), self._branch(index), count)

    def spread(self, most: int) -> list[Outcome]:
        """The first half of that many, and an even sample of the rest."""
        half = most // 2
        return self[:half] + self[half :: max(1, -(-(len(self) - half) // half))]

    def pareto(self) -> list[Outcome]:
        """One for each undominated goal vector, by rising goal of the first role."""
        return [self[index] for index in pareto_indices(self.goals)]


def pareto_indices(goals: Ints) -> Ints:
    return undominated(np.ascontiguousarray(goals.T)) if len(goals) else np.zeros(0, np.int64)


@compiled()
def unmatched(goals: Ints, rivals: Ints) -> Bools:
    """Which goal vectors have no rival that is as good for every role."""
    result = np.ones(len(goals), dtype=np.bool_)
    rival = 0  # The last one to win is tried first, since neighbouring branches are alike.
    for index in range(len(goals)):
        for _ in range(len(rivals)):
            as_good = True
            for role in range(goals.shape[1]):
                as_good &= rivals[rival, role] >= goals[index, role]
            if as_good:
                result[index] = False
                break
            rival = rival + 1 if rival + 1 < len(rivals) else 0
    return result
