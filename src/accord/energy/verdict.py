"""The joint load, as the meters give it, against the connection's limits."""

from functools import cached_property
from typing import Any

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.energy.campus import Campus
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.faults import moment
from accord.energy.terms import Terms

_TOLERANCE_KW = 1e-6


class Verdict:
    """Arrays are indexed by the intervals that were checked."""

    def __init__(self, campus: Campus, terms: Terms, days: list[int]) -> None:
        self.campus, self.terms = campus, terms
        inside = np.isin(campus.days, days)
        self.checked: Bools = inside & campus.checked
        """Among the campus's intervals."""
        self.unchecked: Bools = inside & campus.unchecked
        self.starts: Ints = campus.starts[self.checked]
        self.days: Ints = self.starts // DAY
        self.load_kw: Floats = campus.joint_kw[self.checked]
        limit_kw = terms.limit_at(campus.starts % DAY // HOUR)
        self.limit_kw: Floats = limit_kw[self.checked]
        self.excess_kw = self.load_kw - self.limit_kw
        self.above: Bools = self.excess_kw > _TOLERANCE_KW
        export_limit = np.inf if terms.export_limit_kw is None else terms.export_limit_kw
        self.export_excess_kw: Floats = -self.load_kw - export_limit
        self.above_export: Bools = self.export_excess_kw > _TOLERANCE_KW
        is_beyond = np.maximum(campus.joint_kw - limit_kw, -campus.joint_kw - export_limit)
        self.in_doubt: Bools = self.unchecked & (is_beyond > _TOLERANCE_KW)
        """The unchecked intervals in which the readings that there are already pass a limit."""
        self.finer_peak_kw: Floats = campus.quarter_hour_peak_kw[self.checked]
        is_hidden = ~self.above & (self.finer_peak_kw > self.limit_kw + _TOLERANCE_KW)
        self.hides_breach: Bools = is_hidden & (terms.interval is None)
        """Where only a coarser file keeps the finer ones from showing a quarter-hour above."""

    @property
    def fits(self) -> bool | None:
        """None where only incomplete or finer readings say otherwise."""
        if self.above.any() or self.above_export.any():
            return False
        return None if self.in_doubt.any() or self.hides_breach.any() else True

    @property
    def worst(self) -> int:
        """The interval that is furthest above the limit, or nearest to it."""
        return int(self.excess_kw.round(6).argmax())

    @property
    def peak(self) -> int:
        """The first interval with the highest load."""
        return int(self.load_kw.round(6).argmax())

    @property
    def peak_kw(self) -> float:
        return float(self.load_kw.max())

    @cached_property
    def own_peaks_kw(self) -> Floats:
        """The connection that each building would need for itself, to draw power."""
        return np.asarray(self.campus.net_kw[:, self.checked].max(axis=1, initial=0))

    def kwh(self, kw: Floats) -> float:
        return float(kw.sum()) * self.campus.minutes / 60

    def count_days(self, intervals: Bools | slice = slice(None)) -> int:
        return len(np.unique(self.days[intervals]))

    def moment(self, interval: int) -> str:
        return moment(self.starts[interval], self.campus.calendar.has_year)

    def to_json(self) -> dict[str, Any]:
        return {
            "intervals_checked": len(self.starts),
            "intervals_unchecked": int(self.unchecked.sum()),
            "peak_kw": self.peak_kw,
            "peak_at": self.moment(self.peak),
            "smallest_limit_kw": max(self.peak_kw, 0.0),
            "intervals_above_limit": int(self.above.sum()),
            "hours_above_limit": _whole_if_possible(self.kwh(self.above.astype(float))),
            "kwh_above_limit": self.kwh(self.excess_kw[self.above]),
            "days_above_limit": self.count_days(self.above),
            "peak_export_kw": float(np.max(-self.load_kw, initial=0)),
            "intervals_above_export_limit": int(self.above_export.sum()),
            "kwh_above_export_limit": self.kwh(self.export_excess_kw[self.above_export]),
            "own_peaks_kw": self.own_peaks_kw.tolist(),
        }


def _whole_if_possible(hours: float) -> float:
    return int(hours) if hours.is_integer() else hours
