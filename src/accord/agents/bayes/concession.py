"""Hypotheses about how a partner concedes. A style is a curve and an ending.

A demand is a share of the way from the partner's reservation value to its best deal. The curve
is what its offers demand. It accepts what meets the curve, or else the ending: a second demand,
which its offers do not show, and which falls as the deadline nears.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Bools, Floats, Ints

KINDS = ("conceding", "firm", "reactive", "bluffing")
"""Its curve falls with time, stays level, falls as the seat concedes, or is not meant."""
CONCEDING, FIRM, REACTIVE, BLUFFING = range(len(KINDS))

TOP = 0.98
_ALL_BUT_OVER = 0.972
_LAG = 3.5
"""A gradual ending reaches its level this many offers after that time: in a short game, never."""
_ROOM_WITH_A_THIRD = 0.62
_NEVER = 2.0
"""A demand that no deal meets."""


class Deadline(NamedTuple):
    rounds: int
    seats: int

    @property
    def room(self) -> float:
        """How much room the seats have to hold out: 1 for two, and less with each further veto."""
        return float(_ROOM_WITH_A_THIRD ** (self.seats - 2))


@dataclass(frozen=True, eq=False)
class Curves:
    """Each falls from `start` to `floor` as progress ** power.

    Progress is time. For a reactive partner it is the share of its range that the seat has offered
    to give up.
    """

    kind: Ints
    start: Floats
    floor: Floats
    power: Floats

    @property
    def bluffs(self) -> Bools:
        return np.asarray(self.kind == BLUFFING)

    def asks(self, times: Floats, given: Floats) -> Floats:
        """What its offers demand, indexed [curve, moment]."""
        progress = np.where(self.kind[:, None] == REACTIVE, given, times)
        fall = (self.start - self.floor)[:, None] * progress ** self.power[:, None]
        return np.asarray(self.start[:, None] - fall)

    def demands(self, times: Floats, given: Floats) -> Floats:
        """What it would accept, apart from its ending."""
        return np.where(self.bluffs[:, None], TOP, self.asks(times, given))


@dataclass(frozen=True, eq=False)
class Endings:
    """Each falls from `start` to `level`: as a power of time, or at once for the last answers."""

    level: Floats
    start: Floats
    power: Floats
    """0 for a sudden ending."""
    needs_last_word: Bools
    """If not, a sudden ending comes on the partner's last turn, even if it could still counter."""

    def reached(self, deadline: Deadline) -> Floats:
        """The time from which each demands its level."""
        answers = np.where(self.needs_last_word, 1, deadline.seats)
        gradual = _ALL_BUT_OVER + _LAG / deadline.rounds
        return np.where(self.power > 0, gradual, 1 - (answers + 0.5) / deadline.rounds)

    def demands(self, times: Floats, deadline: Deadline) -> Floats:
        """Indexed [ending, time]."""
        level, start, power = self.level[:, None], self.start[:, None], self.power[:, None]
        reached = self.reached(deadline)[:, None]
        fall = (start - level) * (times / reached.clip(min=_ALL_BUT_OVER)) ** power
        falling = np.where(power > 0, start - fall, _NEVER)
        return np.where(times >= reached, level, falling)


@dataclass(frozen=True, eq=False)
class Styles:
    curves: Curves
    endings: Endings
    """The first is none: the partner keeps to its curve."""
    prior: Floats
    """By style, which is curve * endings + ending."""

    def prior_for(self, deadline: Deadline) -> Floats:
        """A partner with no room to hold out soon takes whatever beats no deal."""
        table, endings = self.by_curve(self.prior), self.endings
        is_soon = (endings.level == 0) & (endings.power == _AT_ONCE.power)
        pressed = np.outer(table.sum(axis=1), is_soon)
        return np.asarray(deadline.room * table + (1 - deadline.room) * pressed).ravel()

    def by_curve(self, chances: Floats) -> Floats:
        """Chances by style, indexed [curve, ending]."""
        return chances.reshape(len(self.curves.kind), -1)


Chances = dict[float, float]


class _Onset(NamedTuple):
    start: float = 1.0
    power: float = 0.0
    needs_last_word: bool = False


_AT_ONCE = _Onset(power=0.1)
_LAST_TURN, _LAST_WORD = _Onset(), _Onset(needs_last_word=True)


class _Family(NamedTuple):
    """Curves of one kind, with every combination of these values."""

    kind: int
    chance: float
    chance_of_ending: float
    starts: Chances
    floors: Chances | None = None
    """None for a level curve."""
    powers: Chances | None = None


def _styles(families: list[_Family], levels: Chances, onsets: dict[_Onset, float]) -> Styles:
    rows = []
    for kind, chance, ends, starts, floors, powers in families:
        shapes = [
            (start, floor, power, a * b * c)
            for start, a in starts.items()
            for (floor, b), (power, c) in product(
                (floors or {start: 1}).items(), (powers or {1: 1}).items()
            )
            if floor < start or not floors
        ]
        total = sum(shape[-1] for shape in shapes)
        rows += [(kind, *shape, chance * weight / total, ends) for *shape, weight in shapes]
    kinds, start, floor, power, prior, has_ending = np.array(rows).T
    pairs = [(_NEVER, _LAST_WORD), *product(levels, onsets)]
    *numbers, needs_last_word = np.array([(level, *onset) for level, onset in pairs]).T
    endings = np.outer([*levels.values()], [*onsets.values()]).ravel()
    table = np.column_stack([1 - has_ending, np.outer(has_ending, endings / endings.sum())])
    return Styles(
        Curves(kinds.astype(np.int64), start, floor, power),
        Endings(numbers[0], numbers[1], numbers[2], needs_last_word > 0),
        (table * prior[:, None] / prior.sum()).ravel(),
    )


FROM_THE_TOP = _styles(
    [
        _Family(
            CONCEDING,
            chance=0.72,
            chance_of_ending=0.74,
            starts={TOP: 1},
            floors={0.93: 0.13, 0.83: 0.13, 0.7: 0.15, 0.55: 0.17, 0.4: 0.15, 0.2: 0.12, 0: 0.14},
            powers={0.5: 0.06, 1: 0.16, 2: 0.16, 5: 0.32, 14: 0.12, 50: 0.18},
        ),
        _Family(FIRM, 0.12, 0.2, starts={0.85: 0.3, 0.75: 0.25, 0.65: 0.2, 0.5: 0.15, 0.35: 0.1}),
        _Family(FIRM, 0.025, 0.6, starts={1: 1}),
        _Family(REACTIVE, 0.07, 0.4, starts={TOP: 1}, floors={0: 0.7, 0.5: 0.3}),
        _Family(BLUFFING, 0.05, 0.95, starts={0.35: 1}),
    ],
    levels={0: 0.36, 0.1: 0.2, 0.2: 0.18, 0.33: 0.13, 0.5: 0.13},
    onsets={
        _AT_ONCE: 0.02,
        _Onset(0.7, 2): 0.035,
        _Onset(1, 1.5): 0.045,
        _Onset(0.9, 4): 0.14,
        _Onset(0.95, 12): 0.24,
        _Onset(1, 40): 0.28,
        _LAST_TURN: 0.13,
        _LAST_WORD: 0.13,
    },
)
"""Over issues, a partner nearly always opens with its best deal."""

FROM_ANYWHERE = _styles(
    [
        _Family(
            CONCEDING,
            chance=0.9,
            chance_of_ending=0.7,
            starts={TOP: 0.36, 0.75: 0.26, 0.5: 0.22, 0.25: 0.16},
            floors={0.6: 0.1, 0.3: 0.2, 0: 0.7},
            powers={0.4: 0.3, 1: 0.3, 5: 0.4},
        ),
        _Family(FIRM, 0.1, 0.5, starts={0.7: 0.2, 0.3: 0.2, 0: 0.6}),
    ],
    levels={0: 0.8, 0.25: 0.2},
    onsets={_AT_ONCE: 0.05, _Onset(1, 12): 0.15, _LAST_TURN: 0.3, _LAST_WORD: 0.5},
)
"""Where goals are public, a partner that reasons about them opens with what could be accepted."""
