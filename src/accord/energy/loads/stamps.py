"""Which columns tell the time, and each row's time as it is written."""

import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import polars as pl

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import quote
from accord.energy.loads.clock import clock_of_periods
from accord.energy.loads.dates import DAY, HOUR, TIME_OF_DAY, day_numbers, is_date, parse_times
from accord.energy.loads.meanings import unit_of
from accord.energy.loads.numbers import is_number
from accord.energy.loads.source import Source
from accord.energy.loads.table import Column, Table
from accord.energy.loads.vocabulary import concepts, words

_TIME = re.compile(rf"(?i){TIME_OF_DAY}(?: ?[-+\u2013] ?{TIME_OF_DAY}| ?[a-z]{{1,4}})?")
_PERIODS_IN_A_DAY = (24, 48, 96, 144, 288)
_ENERGYPLUS = re.compile(r"(?i)\]\s*\((?:hourly|timestep)\)")


@dataclass(frozen=True, eq=False)
class Stamps:
    """Times are whole seconds since 1970, as a wall clock shows them."""

    walls: Ints
    offsets: Ints | None
    """Ahead of UTC, if the file says."""
    lines: Ints
    has_year: bool
    stated: tuple[str, str] | None
    """Whether they mark the "start" or the "end", and how the file says so."""

    def rows(self, kept: Ints) -> "Stamps":
        offsets = None if self.offsets is None else self.offsets[kept]
        return replace(self, walls=self.walls[kept], offsets=offsets, lines=self.lines[kept])


def read_stamps(table: Table, source: Source) -> tuple[Stamps, Table]:
    """The stamps, and the other columns of the rows that have one."""
    dated = [column for column in table.columns if _holds_dates(column, table)]
    timed = [column for column in table.columns if column not in dated and _holds_times(column)]
    date, time = _most_telling(dated, timed, source)
    periods = _period_numbers(time)
    times = parse_times(_joined(date, time if periods is None else None))
    is_stamp = ~np.isnan(times.seconds if periods is None else times.seconds + periods)
    others = [column for column in table.columns if column not in dated + timed]
    _check_undated(table, [date, *filter(None, [time])], others, ~is_stamp, source)
    kept = np.flatnonzero(is_stamp)
    lines, seconds = table.lines[kept], times.seconds[kept].astype(np.int64)
    is_energyplus = any(_ENERGYPLUS.search(column.heading) for column in others)
    days, has_year = day_numbers(times.dates, times.date_codes[kept], lines, is_energyplus, source)
    heading = f"{date.heading} {time.heading if time else ''}"
    if periods is not None:
        seconds = _seconds_of_periods(days, periods[kept].astype(np.int64), source)
        stated: tuple[str, str] | None = ("start", "the intervals of each day are numbered")
    elif times.are_ranges:
        stated = ("start", "each gives a range")
    else:
        if is_misdated := _puts_midnight_last(days, seconds):
            seconds[seconds == 0] = DAY
        stated = _stated((time or date).heading, date.heading, seconds, is_misdated, table.title)
        if is_energyplus and seconds[0] and not stated:
            stated = ("end", "EnergyPlus does so")
    if len(np.unique(seconds[:2000] % DAY)) == 1 and days[:2000].min() < days[:2000].max():
        raise source.error(
            f"column {quote(date.name)} has dates but no time of day, so the readings are coarser "
            "than hourly. Export hourly or 15-minute readings."
        )
    offsets = _offsets(times.offsets[kept], heading, lines, source)
    rest = replace(table, columns=others)
    stamps = Stamps(days * DAY + seconds, offsets, lines, has_year, stated)
    return stamps, rest if is_stamp.all() else rest.rows(kept)


def _mostly(column: Column, fits: list[bool]) -> bool:
    return 2 * sum(fits) > len(column.sample)


def _holds_dates(column: Column, table: Table) -> bool:
    is_named = bool(concepts(column.heading) & {"time", "start", "end"})
    is_unnamed_first = column is table.columns[0] and not column.heading
    numeric = (is_named and not unit_of(column.heading)) or is_unnamed_first
    return _mostly(column, [is_date(cell, numeric=numeric) for cell in column.sample])


def _holds_times(column: Column) -> bool:
    found = concepts(column.heading)
    is_named = bool(found & {"time", "start", "end"}) and not unit_of(column.heading)
    if is_named and not found & {"consumption", "import", "export", "total", "measurement"}:
        whole = [cell.isdigit() and int(cell[:5]) <= 2400 for cell in column.sample]
        return _mostly(column, whole) or _mostly(
            column, [bool(_TIME.fullmatch(c)) for c in column.sample]
        )
    return _mostly(column, [":" in cell and bool(_TIME.fullmatch(cell)) for cell in column.sample])


def _most_telling(
    dated: list[Column], timed: list[Column], source: Source
) -> tuple[Column, Column | None]:
    """The stamp, or the date and time, that tells most rows apart: a start before an end."""
    if not dated:
        raise source.error("no column holds dates. Write them as 2024-03-31 13:00.")
    choices = list(product(dated, [None, *timed]))
    if len(choices) == 1:
        return choices[0]
    counts = [
        pl.DataFrame(
            {str(at): each.cells[:20_000] for at, each in enumerate(choice) if each}
        ).n_unique()
        for choice in choices
    ]

    def rank(choice: tuple[Column, Column | None]) -> tuple[object, ...]:
        date, time = choice
        headings = [column.heading for column in choice if column]
        has_own_time = len({cell.partition(":")[0][-2:] for cell in date.sample if ":" in cell}) > 2
        return (
            time is not None and has_own_time,
            any("status" in concepts(heading) for heading in headings),
            time is not None,
            sum(concepts(heading) & {"start", "end"} == {"end"} for heading in headings),
            _says_utc(" ".join(headings)),
            _period_numbers(time) is not None,
        )

    best = [each for each, count in zip(choices, counts, strict=True) if count >= 0.8 * max(counts)]
    return min(best, key=rank)


def _joined(date: Column, time: Column | None) -> pl.Series:
    if time is None:
        return date.cells
    times = time.cells.str.strip_chars()
    if _is_numbered(time):
        times = times.str.zfill(4).str.replace(r"^(\d\d)(\d\d)$", "$1:$2")
    days = date.cells.str.strip_chars().str.replace(r"[ T]0?0:00(?::00(?:\.0+)?)?$", "")
    return days + " " + times


def _is_numbered(time: Column) -> bool:
    return _mostly(time, [cell.isdigit() for cell in time.sample])


def _period_numbers(time: Column | None) -> Floats | None:
    """The numbers of a column that counts a day's intervals. One that runs to 2345 tells times."""
    if time is None or not _is_numbered(time):
        return None
    numbers = time.cells.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
    return numbers if np.nanmax(numbers) <= _PERIODS_IN_A_DAY[-1] + 12 else None


def _seconds_of_periods(days: Ints, numbers: Ints, source: Source) -> Ints:
    numbers = numbers - min(numbers.min(), 1)
    # The day on which the clocks go back has an hour more.
    in_a_day = next(size for size in _PERIODS_IN_A_DAY if numbers.max() < size + size // 24)
    if numbers.max() < in_a_day - in_a_day // 24 - 1:
        raise source.error(
            f"the intervals of a day are numbered, but only {numbers.max() + 1} occur, so their "
            "length is unknown. Export whole days, or write the times as 13:00."
        )
    step = DAY // in_a_day
    return clock_of_periods(days, numbers * step, step, source.options.timezone)


def _check_undated(
    table: Table, stamp: list[Column], others: list[Column], undated: Bools, source: Source
) -> None:
    """Comments, sums and repeated headers are passed over. A reading without a time is not."""
    if undated.all():
        written = " ".join(column.cells[0] or "" for column in stamp)
        raise source.error(f"{quote(written)} is not a timestamp.", table.lines[0])
    if not undated.any():
        return
    last = np.flatnonzero(~undated)[-1]
    rows = np.flatnonzero(undated)
    cells = pl.DataFrame(
        {str(at): each.cells.gather(rows) for at, each in enumerate(stamp + others)}
    )
    odd = cells.fill_null("").with_columns(row=rows).unique(cells.columns, keep="first").sort("row")
    skipped = []
    for *texts, row in odd.iter_rows():
        written, rest = " ".join(texts[: len(stamp)]).strip(), texts[len(stamp) :]
        rest = [" ".join(cell.split()) for cell in rest]
        is_header = concepts(written) & {"time"} and not any(map(is_number, rest))
        names = [column.name for column in others]
        if is_header and row < last and sum(map(bool, rest)) * 2 >= len(rest):
            if all(cell in column.heading for cell, column in zip(rest, others, strict=True)):
                continue
            raise source.error(
                f"a second header differs from the first, {quote(', '.join(names))}. Save each "
                "table in a file of its own.",
                table.lines[row],
            )
        first = table.columns[0].cells[int(row)] or ""
        if first.lstrip().startswith("#") or not any(map(is_number, rest)):
            continue
        is_sum = concepts(written) & {"total", "extreme", "aggregate"}
        if not is_sum and (row < last or any(is_date(cell) for cell in written.split()[:1])):
            raise source.error(
                f"{quote(written)} is not a timestamp. Write it as 2024-03-31 13:00, or delete "
                "the row.",
                table.lines[row],
            )
        skipped.append(str(table.lines[row]))
    if skipped:
        more = f" and {len(skipped) - 5} more" * (len(skipped) > 5)
        source.note(f"Skipped line {', '.join(skipped[:5])}{more}: no timestamp.")


def _puts_midnight_last(days: Ints, seconds: Ints) -> bool:
    """Whether 00:00 comes after 23:45 under the same date, and so means 24:00."""
    same_day = np.diff(days) == 0
    if not (same_day & (np.diff(seconds) < 0)).any():
        return False
    steps = np.diff(seconds)[same_day]
    if (steps < 0).sum() > (steps > 0).sum():
        seconds, same_day = seconds[::-1], same_day[::-1]
    arrivals = (seconds[1:] == 0) & (seconds[:-1] >= DAY - HOUR)
    return bool(arrivals.any() and same_day[arrivals].all())


def _stated(
    heading: str, date_heading: str, seconds: Ints, is_misdated: bool, title: list[str]
) -> tuple[str, str] | None:
    for each in (heading, date_heading):
        if len(ends := concepts(each) & {"start", "end"}) == 1:
            return next(iter(ends)), f"the heading is {quote(each)}"
    if is_misdated or (seconds == DAY).any():
        return "end", "the day ends with " + ("00:00" if is_misdated else "24:00")
    said = re.search(r"(?:hour|interval|period)[ -](ending|beginning)", " ".join(title).lower())
    return said and ("end" if said[1] == "ending" else "start", "the title says so")


def _says_utc(heading: str) -> bool:
    return any(word.text in ("utc", "gmt") for word in words(heading))


def _offsets(offsets: Floats, heading: str, lines: Ints, source: Source) -> Ints | None:
    lacking = np.isnan(offsets)
    if lacking.all():
        if not _says_utc(heading):
            return None
        ahead = re.search(r"(?i)(?:utc|gmt) ?([+-])(\d\d?)(?::?(\d\d))?", heading)
        minutes = int(f"{ahead[1]}1") * (int(ahead[2]) * 60 + int(ahead[3] or 0)) if ahead else 0
        return np.full(len(offsets), minutes * 60)
    if lacking.any():
        raise source.error(
            "this stamp has no UTC offset, and others have one. Write them all in one way.",
            lines[lacking.argmax()],
        )
    return offsets.astype(np.int64)
