"""The buildings' loads side by side, in the intervals at which the limit is checked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import InputError, TooLargeError
from accord.energy.days import KEYS_IN_A_DAY, Calendar
from accord.energy.loads import USES, Load
from accord.energy.loads.dates import DAY, MINUTE
from accord.energy.loads.faults import suspicions
from accord.energy.loads.load import starts_of
from accord.energy.service import joint

MAX_READINGS = 10_000_000
"""Buildings times intervals."""

_GRID_MINUTES = 15
"""Grid operators check the mean power of each quarter-hour."""


@dataclass(frozen=True, eq=False)
class DayLoads:
    """The intervals of one day in which every building has a reading."""

    number: int
    """In days since 1970."""
    day: str
    names: Sequence[str]
    minutes: int
    starts: Ints
    """In minutes since midnight, on the wall clock."""
    kwh: Floats
    """Indexed [building, interval, use]."""


class Campus:
    """Arrays are indexed by interval, after building if they have one."""

    def __init__(
        self,
        loads: Mapping[str, Load],
        calendar: Calendar,
        days: Sequence[int],
        interval: int | None,
    ) -> None:
        self.names, self.calendar, self._loads = list(loads), calendar, list(loads.values())
        hours = calendar.hours[np.isin(calendar.hours // KEYS_IN_A_DAY, days)]
        self._own_hours = [calendar.own_hours(load, hours) for load in self._loads]
        self.minutes = self._interval(interval)
        parts = 60 // self.minutes
        if (size := len(loads) * len(hours) * parts) > MAX_READINGS:
            raise TooLargeError(
                f"The buildings have {size:,} intervals between them, and the limit is "
                f"{MAX_READINGS:,}. Choose fewer --days, or a longer --interval."
            )
        self.starts = starts_of(hours, parts)
        """In seconds since 1970, on the wall clock."""
        self.days = self.starts // DAY
        self.kw = np.empty((len(loads), len(self.starts), len(USES)))
        for kw, load, own in zip(self.kw, self._loads, self._own_hours, strict=True):
            kw[:] = load.at(own, parts).reshape(kw.shape)
        self.net_kw: Floats = self.kw @ np.ones(len(USES))
        self.missing = np.isnan(self.net_kw)
        # The hours before the first reading and after the last are no part of the files.
        is_read = np.asarray(~self.missing.all(axis=0))
        is_inside = np.ones_like(is_read)
        if hours[0] == calendar.hours[0]:
            is_inside &= np.logical_or.accumulate(is_read)
        if hours[-1] == calendar.hours[-1]:
            is_inside &= np.logical_or.accumulate(is_read[::-1])[::-1]
        for missing, load in zip(self.missing, self._loads, strict=True):
            if load.options.gaps == "refuse":
                missing |= np.isin(self.days, self.days[missing])
        self.checked: Bools = np.asarray(~self.missing.any(axis=0))
        self.unchecked: Bools = is_inside & ~self.checked

    @cached_property
    def joint_kw(self) -> Floats:
        """In an interval that is not checked, the sum of the readings that there are."""
        kw = self.net_kw.copy()
        for own_kw, load, own in zip(kw, self._loads, self._own_hours, strict=True):
            if (gaps := np.isnan(own_kw)).any():
                own_kw[gaps] = (
                    load.at(own, 60 // self.minutes, partial=True).sum(axis=2).ravel()[gaps]
                )
        return joint(kw)

    @cached_property
    def quarter_hour_peak_kw(self) -> Floats:
        """In each interval, if the loads of the coarser files are steady through it."""
        if self.minutes <= _GRID_MINUTES:
            return self.joint_kw
        parts = math.lcm(60 // self.minutes, 60 // _GRID_MINUTES)
        pairs = zip(self._loads, self._own_hours, strict=True)
        kw = joint(np.array([load.at(own, 60 // _GRID_MINUTES).sum(axis=2) for load, own in pairs]))
        finest = np.repeat(kw, parts // kw.shape[1], axis=1)
        return np.asarray(finest.reshape(len(self.starts), -1).max(axis=1))

    @cached_property
    def usable_days(self) -> list[int]:
        return list(np.unique(self.days[self.checked]).tolist())

    def loads_on(self, day: int) -> DayLoads:
        first, last = np.searchsorted(self.days, [day, day + 1])
        kept = first + np.flatnonzero(self.checked[first:last])
        starts, kwh = self.starts[kept] % DAY // MINUTE, self.kw[:, kept] * self.minutes / 60
        return DayLoads(day, self.calendar.label(day), self.names, self.minutes, starts, kwh)

    def why_left_out(self, day: int) -> str:
        """For a day without an interval to check."""
        first, last = np.searchsorted(self.days, [day, day + 1])
        building = min(
            range(len(self.names)),
            key=lambda each: (-self.missing[each, first:last].sum(), self.names[each]),
        )
        label, load = self.calendar.label(day), self._loads[building]
        gaps = np.isnan(self.net_kw[building, first:last])
        if gaps.all():
            return f"{load.origin} has no readings on {label}."
        skip = "skip, " * (load.options.gaps == "refuse")
        hour, minute = divmod(self.starts[first + gaps.argmax()] % DAY // MINUTE, 60)
        return (
            f"{load.origin} lacks {gaps.sum():,} of its readings on {label}, from {hour:02}:"
            f"{minute:02}. Give --gaps {skip}interpolate or zero."
        )

    def suspicions(self) -> list[str]:
        """The dropouts and spikes on these days."""
        return [
            f"{name}: {sentence}"
            for name, load, own in zip(self.names, self._loads, self._own_hours, strict=True)
            for sentence in suspicions(load, np.unique(own // KEYS_IN_A_DAY))
        ]

    def _interval(self, asked: int | None) -> int:
        pairs = zip(self._loads, self._own_hours, strict=True)
        minutes = np.array([load.minutes_at(own) for load, own in pairs])
        longest = (minutes * minutes.all(axis=0)).max(axis=1)
        if asked and asked < longest.max():
            raise InputError(
                f"--interval {asked}: {self._loads[longest.argmax()].origin} has a reading only "
                f"every {longest.max()} minutes. Give at least that, or export finer readings."
            )
        return asked or max(int(longest.max()), _GRID_MINUTES)
