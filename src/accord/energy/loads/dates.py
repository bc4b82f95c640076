"""Cells to dates and times of day."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from accord.core.errors import quote
from accord.energy.loads.options import DateOrder
from accord.energy.loads.source import Source

MINUTE = 60
HOUR = 3600
DAY = 86400

_UNIX_EPOCH = date(1970, 1, 1)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YEARS = range(1900, 2200)
# Files without a year are placed in one of these. The common year has common neighbours.
_LEAP_YEAR, _COMMON_YEAR = 2000, 2002
_MONTHS = "january february march april may june july august september october november december"

_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"((?:19|2[01])\d\d)([-/.]?)(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d)?)?")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?:(?:, ?|[-/ ])(?P<year>\d{4}|\d\d))?"
_NAMED_MONTH = (
    re.compile(rf"{_DAY}[-/ ]?{_MONTH}{_YEAR}"),
    re.compile(rf"{_MONTH}[-/ ]{_DAY}{_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}"),
)
_TIME_BEGINS = re.compile(r"(?:,? |t|_)(?=\d\d?(?::\d\d| ?[ap]\.?m))")
_TIME = re.compile(
    r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt)?(?:([+-])([01]?\d)(?::?([0-5]\d))?)?"
)
_COMPACT = re.compile(r"((?:19|20)\d{6})[t _]?(\d\d)(\d\d)(\d\d)?(z|[+-][\d:]+)?")
_BARE_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"([12]\d{9})(?:\d{3}|\.0+)?")
_TIME_NAME = re.compile(
    r"date|time|datum|zeit|fecha|heure|stamp|period|interval|epoch"
    r"|(?<![a-z])(?:day|hour|hr|he|ts|start|end|from|to|utc)(?![a-z])"
)
_MAX_STAMP_LENGTH = 80


class WrittenDate(NamedTuple):
    """A date as written. With a `separator`, month and day may yet be the other way round."""

    year: int | None
    month: int
    day: int
    separator: str = ""


class TimeOfDay(NamedTuple):
    seconds: int
    offset: int | None


def names_time(name: str) -> bool:
    return _TIME_NAME.search(name.lower()) is not None


def is_date(cell: str, *, numeric: bool) -> bool:
    """Whether the cell begins with a date. A bare number counts only if `numeric`."""
    if len(cell) > _MAX_STAMP_LENGTH:
        return False
    text = split_stamp(cell)[0]
    if _BARE_NUMBER.fullmatch(cell):
        return numeric and _YEAR_FIRST.fullmatch(text) is not None and parse_date(text) is not None
    return parse_date(text) is not None


def split_stamp(cell: str) -> tuple[str, str]:
    """The date and the time of day in a cell, as text. The time may be empty."""
    text = " ".join(cell.lower().split())
    if begins := _TIME_BEGINS.search(text):
        return text[: begins.start()], text[begins.end() :]
    if match := _COMPACT.fullmatch(text):
        return match[1], f"{match[2]}:{match[3]}:{match[4] or '00'}{match[5] or ''}"
    if _SERIAL.fullmatch(text):
        day, minute = divmod(round(float(text.replace(",", ".")) * DAY / MINUTE), DAY // MINUTE)
        time = f"{minute // 60}:{minute % 60:02}" if minute else ""
        return str(_SPREADSHEET_EPOCH + timedelta(day)), time
    if match := _UNIX_TIME.fullmatch(text):
        day, second = divmod(int(match[1]), DAY)
        return str(date_of(day)), f"{timedelta(seconds=second)}z"
    return text, ""


@lru_cache(maxsize=4096)
def parse_date(text: str) -> WrittenDate | None:
    text = _WEEKDAY.sub("", text)
    if match := _YEAR_FIRST.fullmatch(text):
        if not match[2] and len(text) != len("yyyymmdd"):
            return None
        return WrittenDate(int(match[1]), int(match[3]), int(match[4]))
    if match := _YEAR_LAST.fullmatch(text):
        return WrittenDate(_year(match[4]), int(match[1]), int(match[3]), match[2])
    for pattern in _NAMED_MONTH:
        if match := pattern.fullmatch(text):
            for month, name in enumerate(_MONTHS.split(), 1):
                if name.startswith(match["month"]):
                    return WrittenDate(_year(match["year"]), month, int(match["day"]))
    return None


@lru_cache(maxsize=4096)
def parse_time(text: str) -> TimeOfDay | None:
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    hour, minute, second, half, utc, sign, offset_hours, offset_minutes = match.groups("")
    if half and int(hour) > 12:
        return None
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    seconds = hours * HOUR + int(minute or 0) * MINUTE + round(float(second.replace(",", ".") or 0))
    offset = 0 if utc else None
    if sign:
        offset = int(f"{sign}1") * (int(offset_hours) * HOUR + int(offset_minutes or 0) * MINUTE)
    return TimeOfDay(seconds, offset) if seconds <= DAY else None


def date_of(day: int) -> date:
    return _UNIX_EPOCH + timedelta(day)


def day_numbers(
    texts: Sequence[str], lines: Sequence[int], energyplus: bool, source: Source
) -> tuple[list[int], bool]:
    """Each date in days since 1970, and whether the file gives years."""
    first_lines = dict(zip(reversed(texts), reversed(lines), strict=True))
    written = {}
    for text in dict.fromkeys(texts):
        if (parsed := parse_date(text)) is None:
            raise source.error(
                f"{quote(text)} is not a date. Write it as 2024-03-31.", first_lines[text]
            )
        written[text] = parsed
    has_year = written[texts[0]].year is not None
    if _date_order(written, first_lines, energyplus and not has_year, source) == "dmy":
        written = {
            text: WrittenDate(found.year, found.day, found.month) if found.separator else found
            for text, found in written.items()
        }
    years = [written[text].year for text in texts]
    if None in years and any(years):
        raise source.error(
            "some dates have a year and some have none. Write them all in one way.",
            lines[[year is not None for year in years].index(not has_year)],
        )
    if not has_year:
        years = list(_stand_in_years([written[text] for text in texts]))
    days = {}
    for text, year in dict.fromkeys(zip(texts, years, strict=True)):
        if (day := _day_number(year, written[text])) is None:
            raise source.error(
                f"{quote(text)} is not a real date: it reads as month {written[text].month}, day "
                f"{written[text].day}{f' of {year}' if has_year else ''}. Correct it.",
                first_lines[text],
            )
        days[text, year] = day
    return [days[key] for key in zip(texts, years, strict=True)], has_year


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _day_number(year: int | None, written: WrittenDate) -> int | None:
    if year is None or year not in _YEARS:
        return None
    try:
        return (date(year, written.month, written.day) - _UNIX_EPOCH).days
    except ValueError:
        return None


def _date_order(
    written: dict[str, WrittenDate], lines: dict[str, int], energyplus: bool, source: Source
) -> DateOrder | None:
    unsettled = {text: found for text, found in written.items() if found.separator}
    differing = [text for text, found in unsettled.items() if found.month != found.day]
    if not differing:
        return None
    example = differing[0]
    firsts, middles, lasts = (len({found[i] for found in unsettled.values()}) for i in (1, 2, 0))
    if lasts > max(firsts, middles):
        raise source.error(
            f"{quote(example)} may begin with its year, since the last number changes most from "
            "date to date. Write the dates as 2024-03-31.",
            lines[example],
        )
    proof = next((text for text in differing if max(written[text][1:3]) > 12), None)
    order: DateOrder
    if proof:
        order = "dmy" if written[proof].month > 12 else "mdy"
        source.overrule("date_order", order, f"line {lines[proof]} has the date {quote(proof)}")
    elif energyplus:
        order = "mdy"
        source.overrule("date_order", order, "EnergyPlus writes the month first")
    elif source.options.date_order:
        order = source.options.date_order
    elif written[example].separator == ".":
        order = "dmy"
    else:
        raise source.error(
            f"the date {quote(example)} is ambiguous: it may have the day or the month first, and "
            "no other date shows which. Give --date-order dmy or --date-order mdy.",
            lines[example],
        )
    source.note(f"Dates have the {'day' if order == 'dmy' else 'month'} first.")
    return order


def _stand_in_years(dates: Sequence[WrittenDate]) -> list[int]:
    """Years that keep the days in sequence over New Year, and have a 29 February if needed."""
    turns = {((12, 31), (1, 1)): 1, ((1, 1), (12, 31)): -1}
    first_year, elapsed, previous = _COMMON_YEAR, 0, None
    years = []
    for found in dates:
        current = found.month, found.day
        elapsed += turns.get((previous, current), 0) if previous else 0
        if current == (2, 29):
            first_year = _LEAP_YEAR - elapsed
        years.append(elapsed)
        previous = current
    return [first_year + year for year in years]
