"""What other limits would have meant for the same readings."""

import math
from typing import NamedTuple

import numpy as np

from accord.energy.optimum import least_unmet_kwh
from accord.energy.service import demand_of, joint
from accord.energy.verdict import Verdict
from accord.energy.words import enough

_STEPS = 5


class Row(NamedTuple):
    limit_kw: float
    intervals_above: int
    days_above: int
    unmet_kwh: float
    """With spare capacity pooled, and nothing shifted."""
    least_unmet_kwh: float
    """With the best shifting."""


def other_limits(verdict: Verdict) -> list[Row]:
    """Round limits from below the given one up to the peak, with those two among them."""
    campus, given, peak = verdict.campus, min(verdict.terms.limit_kw), enough(verdict.peak_kw)
    if not peak:
        return []
    low = min(given, 0.8 * peak)
    size = 10.0 ** math.floor(math.log10((peak - low) / _STEPS))
    step = next(size * each for each in (1, 2, 5, 10) if size * each * (_STEPS + 2) >= peak - low)
    rounds = np.arange(max(math.ceil(low / step) - (low == given), 1), peak / step) * step
    limits = sorted({*rounds.round(6).tolist(), given, peak})

    hours = campus.minutes / 60
    movable = joint(demand_of(campus.kw, verdict.terms).movable)[verdict.checked] * hours
    days = np.flatnonzero(np.diff(verdict.days)) + 1
    by_day = list(
        zip(np.split(verdict.load_kw * hours, days), np.split(movable, days), strict=True)
    )

    def row(limit: float) -> Row:
        excess = verdict.load_kw - limit
        above = excess.round(6) > 0
        least = sum(least_unmet_kwh(load, can, np.array(limit * hours)) for load, can in by_day)
        return Row(
            limit, int(above.sum()), verdict.count_days(above), verdict.kwh(excess[above]), least
        )

    return list(map(row, limits))
