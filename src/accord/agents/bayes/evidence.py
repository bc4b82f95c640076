"""What one partner has offered and refused, weighted so that repeats do not pass for news."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Floats, Ints

Codes = tuple[int, ...]

_PERIOD_ENDS = (0.01, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.99)
_OFFERS_KEPT = 8
_PERIOD_WEIGHT = 1.2
"""No partner fits the model exactly, so a period counts as this many offers at most."""
_REPEAT_WEIGHT = 0.3
_REFUSALS_KEPT = 48


class Summary(NamedTuple):
    codes: Ints
    """The offers and then the refusals, indexed [deal, part]."""
    times: Floats
    """Of each period with offers, and then of each refusal."""
    periods: Ints
    """For each offer."""
    weights: Floats
    """For each offer."""


class Evidence:
    def __init__(self, parts: int) -> None:
        self._parts = parts
        self.offered: dict[Codes, float] = {}
        """When each deal was last offered or accepted."""
        self.refused: dict[Codes, float] = {}
        """When each deal was last refused, in that order."""
        self._periods: dict[int, dict[Codes, tuple[float, float]]] = {}

    def offer(self, codes: Codes, time: float) -> None:
        period = self._periods.setdefault(bisect_right(_PERIOD_ENDS, time), {})
        weight = _REPEAT_WEIGHT if codes in self.offered else 1.0
        period[codes] = (time, period[codes][1] if codes in period else weight)
        self.offered[codes] = time

    def refuse(self, codes: Codes, time: float) -> None:
        self.refused.pop(codes, None)
        self.refused[codes] = time

    def summary(self) -> Summary:
        codes: list[Codes] = []
        times, periods, weights = [], [], []
        for number, period in enumerate(self._periods.values()):
            kept = list(period)[:: -(-len(period) // _OFFERS_KEPT)]
            total = min(sum(weight for _, weight in period.values()), _PERIOD_WEIGHT)
            codes += kept
            times.append(max(time for time, _ in period.values()))
            periods += [number] * len(kept)
            weights += [total / len(kept)] * len(kept)
        refused = list(self.refused)[-_REFUSALS_KEPT:]
        return Summary(
            np.array(codes + refused, dtype=np.int64).reshape(-1, self._parts),
            np.array(times + [self.refused[deal] for deal in refused], dtype=float),
            np.array(periods, dtype=np.int64),
            np.array(weights, dtype=float),
        )
