"""The days of a campus's files, and those that --day and --days choose."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Ints
from accord.core.errors import InputError, quote
from accord.energy.loads import Load
from accord.energy.loads.clock import as_datetime
from accord.energy.loads.dates import DAY
from accord.energy.loads.joining import check_clocks

KEYS_IN_A_DAY = 48
"""Of `Load.hours`."""

_DAY_PATTERN = re.compile(r"(?:(\d{4})-)?(\d\d?)-(\d\d?)")
_ANY_LEAP_YEAR = 2000
_NO_SUCH_DAY = -(2**40)


class Date(NamedTuple):
    year: int
    """0 if it is not known."""
    month_day: str

    def __str__(self) -> str:
        return f"{self.year}-{self.month_day}" if self.year else self.month_day


class Calendar:
    """The hours on which files are laid side by side. Days are numbered from 1970.

    Files of other years, or without years, are matched to it on month and day.
    """

    def __init__(self, loads: Sequence[Load]) -> None:
        self._loads = loads
        dated = [load for load in loads if load.has_year]
        if not _share_a_day(dated):
            dated = [min(dated or loads, key=lambda load: (-len(load.hours), load.hours[0]))]
        self._anchors, self.notes = dated, check_clocks(dated)
        self.hours = np.unique(np.concatenate([load.hours for load in dated]))
        self._dates = _dates(self.hours, dated[0].has_year)
        self._is_matched = len(dated) < len(loads)
        repeats = len({each.month_day for each in self._dates.values()}) < len(self._dates)
        self.has_year = dated[0].has_year and (repeats or not self._is_matched)
        self.has_weekdays = dated[0].has_year and not self._is_matched
        if self._is_matched and dated[0].has_year:
            self.notes.append(
                "The files are of different years, or have none. They are matched on month and "
                "day, so weekdays may differ."
            )

    @property
    def days(self) -> list[int]:
        return list(self._dates)

    def label(self, day: int) -> str:
        return str(self._dates[day]) if self.has_year else self._dates[day].month_day

    def own_hours(self, load: Load, hours: Ints) -> Ints:
        """Those of the load's hours that stand for these of the calendar."""
        if load in self._anchors:
            return hours
        own = {each.month_day: day for day, each in _dates(load.hours, False).items()}
        days, places = np.unique(hours // KEYS_IN_A_DAY, return_inverse=True)
        matched = np.array([own.get(self._dates[day].month_day, _NO_SUCH_DAY) for day in days])
        # The hour that the clocks repeat on the calendar is read twice.
        return np.asarray(matched[places] * KEYS_IN_A_DAY + hours % KEYS_IN_A_DAY // 2 * 2)

    def find(self, text: str) -> int:
        wanted = parse_day(text)
        alike = [day for day, each in self._dates.items() if each.month_day == wanted.month_day]
        if wanted.year and self.has_year:
            alike = [day for day in alike if self._dates[day] == wanted]
        if len(alike) > 1:
            choices = list(map(self.label, alike))
            raise InputError(
                f"--day {wanted} is ambiguous: the files have {' and '.join(choices)}. Give one of "
                f"these, as in --day {choices[-1]}."
                if self.has_year
                else f"--day {wanted} is ambiguous: the files have it {len(alike)} times, and no "
                "years. Add years to their dates, or keep one year."
            )
        if not alike:
            raise InputError(
                f"There are no readings on {wanted}: {self.spans()}. Choose a --day that all have."
            )
        return alike[0]

    def within(self, text: str) -> list[int]:
        first, last = parse_range(text)

        def is_inside(day: Date) -> bool:
            if first.year and day.year:
                return first <= day <= last
            after, before = day.month_day >= first.month_day, day.month_day <= last.month_day
            new_years = last.year - first.year if first.year else int(first > last)
            return after and before if not new_years else after or before or new_years > 1

        if inside := [day for day, each in self._dates.items() if is_inside(each)]:
            return inside
        raise InputError(
            f"--days {quote(text)} has none of the files' days, which run from "
            f"{self.label(self.days[0])} to {self.label(self.days[-1])}. Choose a range among them."
        )

    def spans(self) -> str:
        """Which days each file covers, in words."""
        files = defaultdict(list)
        for load in self._loads:
            first, *_, last = [*_dates(load.hours[[0, -1]], load.has_year).values()] * 2
            files[f"{first} to {last}"].append(load.origin)
        return "; ".join(
            f"{names[0]}{' and others cover' if len(set(names)) > 1 else ' covers'} {span}"
            for span, names in files.items()
        )


def _share_a_day(loads: Sequence[Load]) -> bool:
    return bool(loads) and max(each.hours[0] for each in loads) <= min(
        each.hours[-1] for each in loads
    )


def _dates(hours: Ints, has_year: bool) -> dict[int, Date]:
    days = {day: as_datetime(day * DAY) for day in np.unique(hours // KEYS_IN_A_DAY).tolist()}
    return {day: Date(each.year * has_year, f"{each:%m-%d}") for day, each in days.items()}


def parse_range(text: str, where: str = "--days") -> tuple[Date, Date]:
    ends = str(text).split("..")
    if len(ends) > 2 or not all(_DAY_PATTERN.fullmatch(end.strip()) for end in ends):
        raise InputError(
            f"{where} {quote(text)} is not a range. Write FIRST..LAST, such as 07-01..07-31."
        )
    first, last = (parse_day(end, where) for end in (ends[0], ends[-1]))
    if bool(first.year) != bool(last.year) or (first.year and first > last):
        raise InputError(
            f"{where} {quote(text)}: give the earlier day first, and a year for both or neither."
        )
    return first, last


def parse_day(text: str, where: str = "--day") -> Date:
    problem = InputError(
        f"{where} {quote(text)} is not a day. Write it as MM-DD or YYYY-MM-DD, such as 07-21."
    )
    if not (match := _DAY_PATTERN.fullmatch(text.strip())):
        raise problem
    try:
        day = date(int(match[1] or _ANY_LEAP_YEAR), int(match[2]), int(match[3]))
    except ValueError:
        raise problem from None
    return Date(day.year if match[1] else 0, f"{day:%m-%d}")
