"""A table's time columns, and the wall time that they give each row."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accord.core.errors import quote
from accord.energy.loads.clock import Times
from accord.energy.loads.dates import (
    DAY,
    HOUR,
    TimeOfDay,
    day_numbers,
    is_date,
    parse_time,
    split_stamp,
)
from accord.energy.loads.options import Convention
from accord.energy.loads.source import Source
from accord.energy.loads.table import Column, Table
from accord.energy.loads.units import unit_in_name

_SAMPLE_ROWS = 200
_START = re.compile(r"start|begin|(?<![a-z])(?:from|von|hb)(?![a-z])")
_END = re.compile(
    r"ending|(?:(?<![a-z])|interval|period|hour|time|date)end|\b(?:to|until|bis|he)\b"
)
_IN_TITLE = re.compile(r"(?:hour|interval|period)[ -](ending|beginning|starting)(?! ?:? ?\d)")
_UTC = re.compile(r"(?<![a-z])(?:utc|gmt)(?![a-z]| ?[+-])")
_HOUR_NAME = re.compile(
    r"(?=.*[a-z])(?:hour|hr|he|hb|time|stunde|start|beginning|end|ending|of.day|utc|[^a-z])+"
)
_NOT_A_TIME = re.compile(r"duration|length|offset|zone")
_RANGE = re.compile(r"(\d\d?:\d\d(?: ?[ap]m)?) ?(?:-|\N{EN DASH}|to) ?(\d\d?:\d\d)(?: ?[ap]m)?")
_ENERGYPLUS_STAMP = re.compile(r"\d\d/\d\d  \d\d:\d\d:\d\d")
_ENERGYPLUS_NAME = re.compile(r"\] ?\((?:hourly|timestep)\)", re.I)


@dataclass(frozen=True)
class Stamps:
    walls: Times
    offsets: Times | None
    has_year: bool
    stated: tuple[Convention, str] | None  # Which end of its interval a stamp is, and the proof.
    columns: Sequence[Column]  # Every column of dates or times, used or not.


def read_stamps(table: Table, source: Source) -> Stamps:
    dates = [column for column in table.columns if column is table.dated or _holds_dates(column)]
    times = [column for column in table.columns if column not in dates and _holds_times(column)]
    date_column = min(dates, key=lambda column: _rank(column, times))
    date_texts, time_texts = _split_stamps(date_column.cells)
    heading = date_column.heading.lower()
    ranged = False
    if times and len(set(time_texts)) == 1:
        time_column = min(times, key=lambda column: _rank(column, ()))
        time_texts, ranged = _times_in(time_column)
        heading += f" {time_column.heading.lower()}"
    elif any(time_texts):
        time_texts = tuple(text or "0:00" for text in time_texts)  # Spreadsheets drop midnight.
    else:
        raise source.error(
            f"{quote(date_column.cells[0])} has no time of day, and no column gives one. Export a "
            "row for every hour or less.",
            table.lines[0],
        )

    parsed = _parse_times(time_texts, table.lines, source)
    energyplus = any(_ENERGYPLUS_NAME.search(column.name) for column in table.columns)
    month_first = energyplus or bool(_ENERGYPLUS_STAMP.fullmatch(date_column.cells[0]))
    numbers, has_year = day_numbers(date_texts, table.lines, month_first, source)
    days = np.array(numbers, dtype=np.int64)
    seconds = _close_days(days, np.array([time.seconds for time in parsed], dtype=np.int64))
    walls = days * DAY + seconds

    stated: tuple[Convention, str] | None = None
    if ranged:
        stated = "start", "each time is a range"
    elif convention := _convention_in(heading):
        stated = convention, "the header says so"
    elif (seconds == DAY).any():
        stated = "end", "days close at 24:00"
    elif in_title := _IN_TITLE.search(" ".join(table.title).lower()):
        stated = "end" if in_title[1] == "ending" else "start", "the title says so"
    elif energyplus and walls.min() % DAY:  # From midnight on, the stamps are not its own.
        stated = "end", "the header is from EnergyPlus"
    offsets = _offsets(parsed, bool(_UTC.search(heading)), table.lines, source)
    return Stamps(walls, offsets if has_year else None, has_year, stated, [*dates, *times])


def _split_stamps(cells: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The dates and the times of day. Both recur, so equal ones share one string."""
    dates, times = [], []
    for date, time in map(split_stamp, cells):
        dates.append(sys.intern(date))
        times.append(sys.intern(time))
    return tuple(dates), tuple(times)


def _holds_dates(column: Column) -> bool:
    name = column.heading.lower()
    numeric = _convention_in(name) is not None and unit_in_name(name) is None
    return all(is_date(cell, numeric=numeric) for cell in column.cells[:_SAMPLE_ROWS])


def _holds_times(column: Column) -> bool:
    name = column.heading.lower()
    if _NOT_A_TIME.search(name) or unit_in_name(name):
        return False
    sample = [cell.lower() for cell in column.cells[:_SAMPLE_ROWS]]
    written = sum(bool(re.match(r"\d\d?(?::\d\d| ?[ap]m)", cell)) for cell in sample)
    numbered = _HOUR_NAME.fullmatch(name) and all(cell.isdecimal() for cell in sample)
    return 2 * written > len(sample) or bool(numbered)


def _rank(column: Column, times: Sequence[Column]) -> tuple[bool, ...]:
    """Lowest for the column that best says when an interval begins, on the local clock."""
    name = column.heading.lower()
    sample = column.cells[:_SAMPLE_ROWS]
    return (
        not times and len(set(sample)) == 1,
        not times and not any(":" in cell or split_stamp(cell)[1] for cell in sample),
        bool(_UTC.search(name)),
        _convention_in(name) != "start",
        _convention_in(name) == "end",
    )


def _convention_in(name: str) -> Convention | None:
    words = name.replace("_", " ")
    return "start" if _START.search(words) else "end" if _END.search(words) else None


def _times_in(column: Column) -> tuple[tuple[str, ...], bool]:
    """The times of day in a column, and whether they are the starts of ranges."""
    texts = tuple(" ".join(cell.lower().split()) for cell in column.cells)
    ranges = [match for text in texts if (match := _RANGE.fullmatch(text))]
    # "01:00-05:00" is a time and its offset if the second part hardly varies.
    if len(ranges) == len(texts) and len({match[2] for match in ranges}) > 2:
        return tuple(match[1] for match in ranges), True
    return texts, False


def _parse_times(texts: Sequence[str], lines: Sequence[int], source: Source) -> list[TimeOfDay]:
    times = []
    for text, line in zip(texts, lines, strict=True):
        if (time := parse_time(text)) is None:
            raise source.error(
                f"{quote(text)} is not a time of day. Write it as 13:00, 1:00 PM or "
                "13:00+01:00, up to 24:00.",
                line,
            )
        times.append(time)
    return times


def _close_days(days: Times, seconds: Times) -> Times:
    """Read 00:00 as 24:00 in a file that always puts it after the same date's last hour."""
    midnight = seconds == 0
    follows_evening = np.append(False, (np.diff(days) == 0) & (seconds[:-1] >= DAY - HOUR))
    return np.where(midnight, DAY, seconds) if follows_evening[midnight].all() else seconds


def _offsets(
    times: Sequence[TimeOfDay], utc: bool, lines: Sequence[int], source: Source
) -> Times | None:
    offsets = [0 if utc and time.offset is None else time.offset for time in times]
    missing = offsets.count(None)
    if missing == len(offsets):
        return None
    if missing:
        raise source.error(
            "this stamp has no UTC offset, but others have. Write them all in one way.",
            lines[offsets.index(None)],
        )
    return np.array(offsets, dtype=np.int64)
