"""Choosing a day that several files share."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import InputError, quote
from accord.energy.loads.dates import DAY, date_of
from accord.energy.loads.hourly import Day
from accord.energy.loads.reader import LoadFile
from accord.energy.loads.slots import align, check_offsets, describe_clock, slots_of
from accord.energy.loads.source import error_at

_DAY_PATTERN = re.compile(r"(?:(\d{4})-)?(\d\d?)-(\d\d?)")
_ANY_LEAP_YEAR = 2000


@dataclass(frozen=True)
class DayLoads:
    """One day of every building."""

    day: str
    hours: tuple[int, ...]  # The wall-clock hour at which each slot begins.
    kwh: NDArray[np.float64]  # [building, slot, use]
    notes: tuple[str, ...] = ()


class _Wanted(NamedTuple):
    year: int | None
    month_day: str

    def __str__(self) -> str:
        return f"{self.year}-{self.month_day}" if self.year else self.month_day


class _Calendar:
    """The days on which a file has rows."""

    def __init__(self, file: LoadFile) -> None:
        timeline = file.timeline
        numbers = np.unique(timeline.clock.wall(timeline.starts) // DAY).tolist()
        self.file = file
        self.days = {number: self._named(date_of(number)) for number in numbers}
        self.by_month_day: dict[str, list[int]] = defaultdict(list)
        for number, day in self.days.items():
            self.by_month_day[day.month_day].append(number)

    def matches(self, wanted: _Wanted) -> list[int]:
        """The very day if the file has it; otherwise that month and day in any year."""
        alike = self.by_month_day.get(wanted.month_day, [])
        return [number for number in alike if wanted.year and self.days[number] == wanted] or alike

    def span(self) -> str:
        return f"{self.days[min(self.days)]} to {self.days[max(self.days)]}"

    def _named(self, day: date) -> _Wanted:
        return _Wanted(day.year if self.file.timeline.has_year else None, f"{day:%m-%d}")


def select_day(files: Sequence[LoadFile], day: str) -> DayLoads:
    """The loads on a day given as MM-DD or YYYY-MM-DD."""
    return _select(_calendars(files), parse_day(day))


def all_days(
    files: Sequence[LoadFile], between: str | None = None
) -> tuple[list[DayLoads], dict[str, str]]:
    """Every usable day that the files share, in order, and why each other shared day is not.

    `between`, as FIRST..LAST, keeps only those days and the ones between.
    """
    calendars = _calendars(files)
    dated = [calendar for calendar in calendars if calendar.file.timeline.has_year]
    fullest = max(dated or calendars, key=lambda calendar: len(calendar.days))
    candidates = list(dict.fromkeys(fullest.days.values()))
    same_dates = set(candidates).intersection(*(calendar.days.values() for calendar in dated))
    shared = [
        wanted
        for wanted in candidates
        if (wanted in same_dates or not same_dates)
        and all(calendar.matches(wanted) for calendar in calendars)
    ]
    if not shared:
        spans = "; ".join(f"{one.file.path} covers {one.span()}" for one in calendars)
        raise InputError(f"The files have no day in common: {spans}. Export the same period.")
    if between is not None:
        shared = _within(shared, between)
    usable, left_out = [], {}
    for wanted in shared:
        try:
            usable.append(_select(calendars, wanted))
        except InputError as error:
            left_out[_label(calendars, wanted)] = str(error)
    return usable, left_out


def _calendars(files: Sequence[LoadFile]) -> list[_Calendar]:
    if not files:
        raise InputError("No load files were given. Give at least one.")
    return [_Calendar(file) for file in files]


def _within(days: list[_Wanted], between: str) -> list[_Wanted]:
    first, last = parse_range(between)

    def is_inside(day: _Wanted) -> bool:
        if first.year and day.year:
            return first <= day <= last
        after, before = day.month_day >= first.month_day, day.month_day <= last.month_day
        new_years = last.year - first.year if first.year and last.year else int(first > last)
        return after and before if not new_years else after or before or new_years > 1

    if inside := [day for day in days if is_inside(day)]:
        return inside
    raise InputError(
        f"--days {quote(between)} has none of the files' days, which run from {days[0]} to "
        f"{days[-1]}. Choose a range among them."
    )


def parse_range(text: str, where: str = "--days") -> tuple[_Wanted, _Wanted]:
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


def parse_day(text: str, where: str = "--day") -> _Wanted:
    problem = InputError(
        f"{where} {quote(text)} is not a day. Write it as MM-DD or YYYY-MM-DD, such as 07-21."
    )
    if not (match := _DAY_PATTERN.fullmatch(text.strip())):
        raise problem
    try:
        day = date(int(match[1] or _ANY_LEAP_YEAR), int(match[2]), int(match[3]))
    except ValueError:
        raise problem from None
    return _Wanted(day.year if match[1] else None, f"{day:%m-%d}")


def _select(calendars: Sequence[_Calendar], wanted: _Wanted) -> DayLoads:
    files = [calendar.file for calendar in calendars]
    numbers = [_find(calendar, wanted) for calendar in calendars]
    found = [calendar.days[number] for calendar, number in zip(calendars, numbers, strict=True)]
    if wanted.year and wanted not in found:
        for calendar in calendars:
            if calendar.file.timeline.has_year:
                raise _outside(calendar, wanted)
    label = _label(calendars, wanted)
    notes = check_offsets(files, numbers, label)
    if len({day.year for day in found}) > 1 or (wanted.year and wanted not in found):
        years = ", ".join(
            f"{file.path.name} has {day.year or 'no year'}"
            for file, day in zip(files, found, strict=True)
        )
        notes.append(f"Matched on month and day, so weekdays may differ: {years}.")

    slots = [slots_of(file, number) for file, number in zip(files, numbers, strict=True)]
    shared = sorted({slot for own in slots for slot in own})
    buildings = []
    for file, number, name, own in zip(files, numbers, found, slots, strict=True):
        day = Day(file, number, str(name))
        kwh, filled = align(file, day.kwh(), own, shared, label)
        buildings.append(kwh)
        notes += [*describe_clock(file, number, own), *day.notes, *filled]
    return DayLoads(label, tuple(slot.hour for slot in shared), np.stack(buildings), tuple(notes))


def _find(calendar: _Calendar, wanted: _Wanted) -> int:
    numbers = calendar.matches(wanted)
    if not numbers:
        raise _outside(calendar, wanted)
    if len(numbers) == 1:
        return numbers[0]
    if not calendar.file.timeline.has_year:
        raise error_at(
            calendar.file.path,
            f"{wanted.month_day} is ambiguous: the file has it {len(numbers)} times, and no "
            "years. Add years to its dates, or keep one year.",
        )
    choices = [str(calendar.days[number]) for number in numbers]
    raise error_at(
        calendar.file.path,
        f"{wanted} is ambiguous: the file has {' and '.join(choices)}. Give one of these, as in "
        f"--day {choices[-1]}.",
    )


def _outside(calendar: _Calendar, wanted: _Wanted) -> InputError:
    return error_at(
        calendar.file.path,
        f"no readings on {wanted}. The file covers {calendar.span()}; choose a --day that it has.",
    )


def _label(calendars: Sequence[_Calendar], wanted: _Wanted) -> str:
    """The year is part of the label where the files agree on it, or one of them has several."""
    found = {calendar.days[number] for calendar in calendars for number in calendar.matches(wanted)}
    if len(found) == 1:
        return str(found.pop())
    several = any(len(calendar.by_month_day[wanted.month_day]) > 1 for calendar in calendars)
    return str(wanted) if several else wanted.month_day
