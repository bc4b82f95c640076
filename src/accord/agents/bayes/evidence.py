"""What one partner has offered and answered, weighted so that repeats do not pass for news."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Bools, Floats, Ints

Codes = tuple[int, ...]

_PERIOD_ENDS = (0.01, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.99)
_OFFERS_KEPT = 6
_PERIOD_WEIGHT = 1.2
"""No partner fits the model exactly, so a period counts as this many offers at most."""
_REPEAT_WEIGHT = 0.3
_ANSWERS_KEPT = 32


class Moment(NamedTuple):
    time: float
    given: float = 0.0
    """The largest share of its range that the seat has offered to give up by then."""


class Summary(NamedTuple):
    codes: Ints
    """The offers and then the deals answered, indexed [deal, part]."""
    moments: Floats
    """Of each period with offers, and then of each answer, indexed [time or given, moment]."""
    periods: Ints
    """For each offer."""
    weights: Floats
    """For each offer."""
    accepted: Bools
    """For each answer."""


class Evidence:
    def __init__(self, parts: int) -> None:
        self._parts = parts
        self.offered: set[Codes] = set()
        self.answers: dict[Codes, tuple[Moment, bool]] = {}
        """The last answer to each deal, and whether it was yes, in that order."""
        self.wanted: dict[Codes, float] = {}
        """When each deal was first offered or accepted, unless it was refused later."""
        self._periods: dict[int, dict[Codes, tuple[Moment, float]]] = {}

    def offer(self, codes: Codes, moment: Moment) -> None:
        period = self._periods.setdefault(bisect_right(_PERIOD_ENDS, moment.time), {})
        weight = _REPEAT_WEIGHT if codes in self.offered else 1.0
        period[codes] = (moment, period[codes][1] if codes in period else weight)
        self.offered.add(codes)
        self._want(codes, moment.time)

    def answer(self, codes: Codes, moment: Moment, accepted: bool) -> None:
        if accepted:
            self._want(codes, moment.time)
        elif self.wanted.get(codes, np.inf) <= moment.time:
            del self.wanted[codes]
        # In a series, a refusal early in one game says less than any answer late in another.
        if codes not in self.answers or accepted or self.answers[codes][0].time <= moment.time:
            self.answers.pop(codes, None)
            self.answers[codes] = moment, accepted

    def _want(self, codes: Codes, time: float) -> None:
        self.wanted[codes] = min(self.wanted.get(codes, time), time)

    def summary(self) -> Summary:
        codes: list[Codes] = []
        moments, periods, weights = [], [], []
        for number, period in enumerate(self._periods.values()):
            kept = list(period)[:: -(-len(period) // _OFFERS_KEPT)]
            total = min(sum(weight for _, weight in period.values()), _PERIOD_WEIGHT)
            codes += kept
            moments.append(max(moment for moment, _ in period.values()))
            periods += [number] * len(kept)
            weights += [total / len(kept)] * len(kept)
        latest = sorted(self.answers.items(), key=lambda item: item[1][0].time)[-_ANSWERS_KEPT:]
        return Summary(
            np.array(codes + [deal for deal, _ in latest], np.int64).reshape(-1, self._parts),
            np.array(moments + [moment for _, (moment, _) in latest], float).reshape(-1, 2).T,
            np.array(periods, dtype=np.int64),
            np.array(weights, dtype=float),
            np.array([accepted for _, (_, accepted) in latest], dtype=bool),
        )
