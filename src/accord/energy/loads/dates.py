"""Cells to dates and times of day. Each distinct piece of text is parsed once."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from accord.core.arrays import Floats, Ints
from accord.core.errors import quote
from accord.energy.loads.source import Source
from accord.energy.loads.vocabulary import ZONES, month_number, plain

MINUTE, HOUR, DAY = 60, 3600, 86400
TIME_OF_DAY = r"\d\d?(?:[:.h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)"

_SPREADSHEET_EPOCH = 25569
# Files without a year are placed in one of these. The common year has common neighbours.
_LEAP_YEAR, _COMMON_YEAR = 2000, 2002
_WEEKDAY = r"(?:[a-z]{2,10}\.?,? )?"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,11})\.?"
_YEAR = r"(?:(?:, ?|[-/ ])(?P<year>\d{4}|\d\d))?"
_DATES = [
    re.compile(_WEEKDAY + form)
    for form in (
        r"(?P<year>(?:19|2[01])\d\d)(?P<_>[-/.])(?P<month>\d\d?)(?P=_)(?P<day>\d\d?)\.?",
        r"(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)",
        r"(?P<month>\d\d?)(?P<mark>[-/.]) ?(?P<day>\d\d?)(?:(?P=mark) ?(?P<year>\d{4}|\d\d)?)?",
        rf"{_DAY}[-/ ]?{_MONTH}{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
    )
]
_BEFORE_COLON = r"(?i)^\s*(?<date>.*?\S)(?:,?\s+(?:-\s+)?|[t_,-])(?<hour>\d\d?)$"
_AFTER_COLON = (
    r"(?i)^(?<minute>[0-5]\d)(?::(?<second>[0-5]\d(?:[.,]\d+)?))?\s?(?:(?<half>[ap])\.?m\.?)?"
    rf"(?: uhr)?\s?\(?(?<zone>{'|'.join(ZONES)})?"
    r"(?:(?<sign>[+-])(?<hours>[0-2]?\d)(?::?(?<minutes>[0-5]\d))?)?\)?(?:\[[\w/]+\]| [a-z]{3,4})?"
    r"(?<until>\s*(?:-|\u2013|to|bis)\s*\d.*)?\s*$"
)
_WITH_COLON = {
    r"(?i)^(\d{8})[t _]?(\d\d)(\d\d)(\d\d)": "$1 $2:$3:$4",
    r"(?i)^(\d{8})[t _]?(\d\d)(\d\d)": "$1 $2:$3",
    r" (\d\d?)[.h](\d\d)(?:\.00)?$": " $1:$2",
    r"(?i) (\d\d?) ?([ap]\.?m\.?)$": " $1:00 $2",
    r"^([^:]+)$": "$1 0:00",
}
_ON_A_CLOCK = re.compile(r"(?:,?\s+(?:-\s+)?|[t_,-])\d\d?(?::\d\d| ?[ap]m).*| \d\d?[.h]\d\d$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T])\d\d:\d\d(:\d\d)?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_NUMERIC_STAMP = re.compile(
    r"[2-7]\d{4}(?:[.,]\d+)?|1\d{9}(?:\d{3}|\.\d+)?|(?:19|20)\d{6}(?:t?\d{4}(?:\d\d)?z?)?"
)


class WrittenDate(NamedTuple):
    """With a `mark` between its numbers, month and day may yet be the other way round."""

    year: int
    """0 if it has none."""
    month: int
    day: int
    mark: str = ""


class Times(NamedTuple):
    """For each cell. `seconds` is NaN where a cell is no stamp, and `offsets` where it has none."""

    dates: list[str]
    date_codes: Ints
    seconds: Floats
    offsets: Floats
    are_ranges: bool = False


@lru_cache(maxsize=8192)
def parse_date(text: str) -> WrittenDate | None:
    text = " ".join(plain(text).split())
    for match in filter(None, (pattern.fullmatch(text) for pattern in _DATES)):
        month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
        if month and not (_NUMBER.fullmatch(text) and len(text) < len("yyyymmdd")):
            year = int(match["year"] or 0)
            year += (2000 if year < 70 else 1900) * (len(match["year"] or "") == 2)
            return WrittenDate(year, month, int(match["day"]), match.groupdict().get("mark", ""))
    return None


def is_date(cell: str, *, numeric: bool = False) -> bool:
    """Whether the cell begins with a date. A bare number counts only if `numeric`."""
    cell = cell.strip().lower()
    if _NUMERIC_STAMP.fullmatch(cell):
        return numeric or "t" in cell
    return len(cell) < 80 and parse_date(_ON_A_CLOCK.sub("", cell)) is not None


def distinct(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The different texts, and each cell's place among them."""
    cells = cells.fill_null("")
    texts = cells.unique(maintain_order=True)
    return texts, cells.cast(pl.Enum(texts)).to_physical().to_numpy().astype(np.int64)


def parse_times(cells: pl.Series) -> Times:
    if iso := _ISO.fullmatch(cells[0] or ""):
        form = f"%F{iso[1]}{'%T' if iso[2] else '%R'}"
        walls = cells.str.to_datetime(form, time_unit="ms", strict=False, cache=False).dt.epoch("s")
        if walls.is_between(0, 2**32).all(ignore_nulls=False):
            days, seconds = np.divmod(walls.to_numpy(), DAY)
            dates = np.arange(days.min(), days.max() + 1).astype("M8[D]").astype(str).tolist()
            return Times(
                dates, days - days.min(), seconds.astype(float), np.full(len(days), np.nan)
            )
    return _parse_any(cells)


def _parse_any(cells: pl.Series) -> Times:
    """Split at the first colon, a year of minutes has under 9,000 different halves."""
    if len(bare := (~cells.str.contains(":", literal=True)).arg_true()):
        cells = cells.clone().scatter(bare, _with_colon(cells.gather(bare).str.strip_chars()))
    halves = cells.str.splitn(":", 2).struct.unnest()
    (heads, head), (tails, tail) = map(distinct, halves)
    before = heads.str.extract_groups(_BEFORE_COLON).struct.unnest()
    after = tails.str.extract_groups(_AFTER_COLON).struct.unnest()
    dates, date_codes = distinct(before["date"])

    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64)

    within, offsets, half = (
        after.select(
            within=number("minute") * MINUTE + number("second").round().fill_null(0),
            offset=pl.coalesce(
                (number("hours") * HOUR + number("minutes").fill_null(0) * MINUTE)
                * pl.col("sign").replace_strict({"+": 1, "-": -1}, default=None),
                pl.col("zone").str.to_lowercase().replace_strict(ZONES, default=None) * HOUR,
            ),
            half=pl.col("half").str.to_lowercase().replace_strict({"a": 0, "p": 12}, default=None),
        )
        .cast(pl.Float64)
        .to_numpy()
        .T
    )
    is_dated = np.array([parse_date(text) is not None for text in dates])[date_codes]
    hours = np.where(is_dated, before["hour"].cast(pl.Float64).to_numpy(), np.nan)[head]
    if not np.isnan(half).all():
        hours = np.where(np.isnan(half[tail]) | (hours > 12), hours, hours % 12 + half[tail])
    seconds = hours * HOUR + within[tail]
    seconds[seconds > DAY] = np.nan
    # In "13:00-13:15" the end looks like an offset, but no clock has so many.
    are_ranges = len(np.unique(offsets)) > 6 or after["until"].is_not_null().any()
    offsets = np.full_like(offsets, np.nan) if len(np.unique(offsets)) > 6 else offsets
    return Times(dates.to_list(), date_codes[head], seconds, offsets[tail], are_ranges)


def _with_colon(cells: pl.Series) -> pl.Series:
    """Stamps that are numbers, or have no colon in their time, in the usual form."""
    cell = pl.col("cell")
    number = cell.str.replace(",", ".").cast(pl.Float64, strict=False)
    unix = pl.when(number > 1e11).then(number / 1000).otherwise(number)
    serial = ((number - _SPREADSHEET_EPOCH) * DAY / MINUTE).round() * MINUTE

    def written(seconds: pl.Expr, form: str) -> pl.Expr:
        bounded = seconds.clip(0, 2**32).fill_nan(0).cast(pl.Int64)
        return pl.from_epoch(bounded).dt.to_string(form)

    text = cell
    for pattern, replacement in _WITH_COLON.items():
        text = text.str.replace(pattern, replacement)
    is_unix = cell.str.contains(r"^1\d{9}(?:\d{3}|\.\d+)?$")
    return pl.DataFrame({"cell": cells}).select(
        pl.when(is_unix)
        .then(written(unix, "%F %TZ"))
        .when(number.is_between(20_000, 80_000))
        .then(written(serial, "%F %T"))
        .otherwise(text)
    )[:, 0]


def day_numbers(
    texts: Sequence[str], codes: Ints, lines: Ints, month_first: bool, source: Source
) -> tuple[Ints, bool]:
    """Each row's date in days since 1970, and whether the file gives years."""
    turns = np.flatnonzero(np.diff(codes, prepend=-1))
    used, firsts = np.unique(codes[turns], return_index=True)
    line_of = {
        texts[code]: int(line) for code, line in zip(used, lines[turns[firsts]], strict=True)
    }
    written = {text: found for text in line_of if (found := parse_date(text))}
    has_year = bool(written[texts[codes[0]]].year)
    for text, found in written.items():
        if bool(found.year) != has_year:
            raise source.error(
                "some dates have a year and some have none. Write them all in one way.",
                line_of[text],
            )
    if _is_day_first(written, line_of, month_first and not has_year, source):
        written = {text: _swapped(found) for text, found in written.items()}
    for text, found in written.items():
        if _ordinal(found) is None:
            raise source.error(
                f"{quote(text)} is not a real date: it reads as month {found.month}, day "
                f"{found.day}. Correct it.",
                line_of[text],
            )
    year, month, day = np.array([written.get(text, (0, 1, 1))[:3] for text in texts]).T
    if not has_year:
        year, month, day = (
            _stand_in_years(month[codes] * 100 + day[codes]),
            month[codes],
            day[codes],
        )
    days = ((year - 1970) * 12 + month - 1).astype("M8[M]").astype("M8[D]").astype(np.int64) + day
    return (days[codes] if has_year else days) - 1, has_year


def _swapped(found: WrittenDate) -> WrittenDate:
    return WrittenDate(found.year, found.day, found.month) if found.mark else found


def _ordinal(found: WrittenDate) -> int | None:
    try:
        return date(found.year or _LEAP_YEAR, found.month, found.day).toordinal()
    except ValueError:
        return None


def _is_day_first(
    written: dict[str, WrittenDate], lines: dict[str, int], month_first: bool, source: Source
) -> bool:
    unsettled = {text: found for text, found in written.items() if found.mark}
    differing = [text for text, found in unsettled.items() if found.month != found.day]
    if not differing:
        return False
    example = differing[0]
    years, firsts, seconds, _ = map(len, map(set, zip(*unsettled.values(), strict=True)))
    if years > max(firsts, seconds):
        raise source.error(
            f"{quote(example)} may begin with its year, since the last number changes most from "
            "date to date. Write the dates as 2024-03-31.",
            lines[example],
        )
    order: str | None = source.options.date_order
    if proof := next((text for text in differing if max(written[text][1:3]) > 12), None):
        order = "dmy" if written[proof].month > 12 else "mdy"
        source.overrule("date_order", order, f"line {lines[proof]} has the date {quote(proof)}")
    elif month_first:
        order = "mdy"
        source.overrule("date_order", order, "EnergyPlus writes the month first")
    elif not order and len(unsettled) > 2 and min(firsts, seconds) == 1:
        order = "dmy" if seconds == 1 else "mdy"  # The other reading has one day in each month.
    elif not order and written[example].mark == ".":
        order = "dmy"
    elif not order:
        source.ask(
            f"the date {quote(example)} is ambiguous: it may have the day or the month first, and "
            "no other date shows which. Give --date-order dmy or --date-order mdy.",
            lines[example],
        )
        return seconds == 1
    source.note(f"Dates have the {'day' if order == 'dmy' else 'month'} first.")
    return order == "dmy"


def _stand_in_years(month_days: Ints) -> Ints:
    """Years that keep the days in sequence over New Year, and have a 29 February if needed."""
    steps = np.diff(month_days, prepend=month_days[0])
    elapsed = np.cumsum((steps == 101 - 1231).astype(np.int64) - (steps == 1231 - 101))
    leap = elapsed[month_days == 229]
    return np.asarray(elapsed + (_LEAP_YEAR - leap[0] if len(leap) else _COMMON_YEAR))
