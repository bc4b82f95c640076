"""Hypotheses about how a partner concedes.

Its demand is a share of the way from its worst acceptable deal to its best. It falls from `start`
to `floor` as time ** power. Apart from that, the partner may cave in just before the deadline.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from accord.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Curves:
    start: Floats
    floor: Floats
    power: Floats
    log_prior: Floats

    def demands(self, times: Floats) -> Floats:
        """Indexed [curve, time]."""
        fall = (self.start - self.floor)[:, None] * times ** self.power[:, None]
        return np.asarray(self.start[:, None] - fall)


def _curves(
    starts: dict[float, float], floors: dict[float, float], powers: dict[float, float]
) -> Curves:
    rows = [
        (start, floor, power, starts[start] * floors[floor] * powers[power])
        for start, floor, power in product(starts, floors, powers)
        if floor < start
    ]
    start, floor, power, prior = np.array(rows).T
    return Curves(start, floor, power, np.log(prior / prior.sum()))


_POWERS = {0.4: 0.04, 1: 0.2, 2: 0.12, 5: 0.3, 12: 0.2, 30: 0.14}

FROM_THE_TOP = _curves(
    starts={0.98: 0.97, 0.6: 0.03},
    floors={
        0.95: 0.08,
        0.85: 0.14,
        0.75: 0.22,
        0.65: 0.16,
        0.55: 0.14,
        0.4: 0.12,
        0.2: 0.07,
        0.0: 0.07,
    },
    powers=_POWERS,
)
"""Over issues, a partner nearly always opens with its best deal."""

FROM_ANYWHERE = _curves(
    starts={0.98: 0.15, 0.7: 0.15, 0.45: 0.25, 0.25: 0.25, 0.1: 0.2},
    floors={0.6: 0.1, 0.3: 0.2, 0.01: 0.7},
    powers={0.4: 0.3, 1: 0.3, 5: 0.4},
)
"""Where goals are public, a partner that reasons about them opens with what could be accepted."""

_CAVES = 0.4
_CAVES_EARLY = 0.6
_EARLY = 0.988


def draw_caving(count: int, last_answer: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """When each imagined partner caves in, if ever, and its demand from then on."""
    times = np.where(rng.random(count) < _CAVES_EARLY, min(_EARLY, last_answer), last_answer)
    levels = rng.choice([0.0, 0.0, 0.25, 0.5], count)
    return np.where(rng.random(count) < _CAVES, times, np.inf), levels
