"""The wall clock that a file keeps, and its changes in spring and autumn.

Times are whole seconds since 1970. A *wall* time is what the clock shows. An *instant* runs on
without a break, and equals the wall time until the clock first changes.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from accord.core.arrays import Ints
from accord.energy.loads.dates import DAY, HOUR, MINUTE
from accord.energy.loads.source import Source

# One zone for each rule that is taken on trust. Some zone or other changes its clocks on so many
# nights that trusting them all would hide real gaps. The US and Canada change at one local hour.
_WIDESPREAD_ZONES = (
    "Europe/Berlin",
    "Europe/London",
    "Europe/Helsinki",
    "America/New_York",
    "Australia/Sydney",
    "Pacific/Auckland",
)


@dataclass(frozen=True)
class Clock:
    changes: tuple[int, ...] = ()
    """The instants at which the next shift takes over."""
    shifts: tuple[int, ...] = (0,)
    utc_offset: int | None = None
    """Of the instants, if the file says."""

    def shift(self, instants: Ints) -> Ints:
        return np.take(self.shifts, np.searchsorted(self.changes, instants, side="right"))


class _Change(NamedTuple):
    wall: int
    """On the old clock."""
    shift: int
    old_offset: int


def as_datetime(wall: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=int(wall))


def format_offset(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // MINUTE, 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"


def _offset(zone: str, utc: int) -> int:
    moment = as_datetime(utc).replace(tzinfo=UTC).astimezone(ZoneInfo(zone))
    return int((moment.utcoffset() or timedelta()).total_seconds())


@cache
def _changes_in(zone: str, year: int) -> list[_Change]:
    first, last = (int(datetime(each, 1, 1, tzinfo=UTC).timestamp()) for each in (year, year + 1))
    changes = []
    for day in range(first, last, DAY):
        if (old := _offset(zone, day)) != (new := _offset(zone, day + DAY)):
            # Every zone changes its clocks on the hour or the half hour of UTC.
            halves = range(day, day + DAY + 1, HOUR // 2)
            utc = next(half for half in halves if _offset(zone, half) == new)
            changes.append(_Change(utc + old, new - old, old))
    return changes


def _changes(zone: str | None, times: Ints) -> list[_Change]:
    """Those of the zone, or of all the widespread ones, around these times."""
    first, last = int(times.min()) - DAY, int(times.max()) + DAY
    years = range(as_datetime(first).year, as_datetime(last).year + 1)
    zones = [zone] if zone else _WIDESPREAD_ZONES
    found = (change for name in zones for year in years for change in _changes_in(name, year))
    return [change for change in found if first <= change.wall <= last]


def clock_of_offsets(walls: Ints, offsets: Ints, lines: Ints, source: Source) -> tuple[Ints, Clock]:
    """Instants and a clock for stamps with offsets: that of --timezone, or else their own."""
    utc, zone = walls - offsets, source.options.timezone
    if zone:
        known = _changes(zone, utc)
        base = known[0].old_offset if known else _offset(zone, int(utc[0]))
        moves = [(each.wall - each.old_offset, each.old_offset + each.shift) for each in known]
        source.note(f"Stamps are converted to {zone}.")
    else:
        order = np.argsort(utc, kind="stable")
        base, moves = int(offsets[order[0]]), []
        for row in np.flatnonzero(np.diff(offsets[order])):
            before, after = order[row : row + 2]
            old, new = int(offsets[before]), int(offsets[after])
            if abs(new - old) != HOUR or (moves and utc[after] - moves[-1][0] < DAY):
                raise source.error(
                    f"the offset moves from {format_offset(old)} to {format_offset(new)}, which "
                    "is no ordinary clock change. Give --timezone to put every stamp on one clock.",
                    lines[after],
                )
            # The change lies between the two stamps, and the widespread rules show at which hour.
            latest = (int(utc[after]) + old) // HOUR * HOUR
            usual = [each.wall for each in _changes(None, walls[[before, after]])]
            inside = (wall for wall in usual if walls[before] <= wall <= latest)
            moves.append((next(inside, latest) - old, new))
        own = " and ".join(map(format_offset, np.unique(offsets).tolist()))
        source.note(f"Stamps are read on their own clock, {own}; --timezone converts them.")
    if any((offset - base) % HOUR for _, offset in moves):
        raise source.error(
            f"{zone} moves its clocks by part of an hour in this period. Give a --timezone that "
            "keeps one offset."
        )
    changes, shifts = [at + base for at, _ in moves], [offset - base for _, offset in moves]
    return utc + base, Clock(tuple(changes), (0, *shifts), base)


def infer_clock(walls: Ints, step: int, source: Source) -> tuple[Ints, Clock, bool]:
    """Instants and a clock for wall times, oldest first, that may skip or repeat an hour.

    The last result is whether the change shows that stamps mark ends: 02:00, and then 03:15.
    """
    instants, shifts, shows_ends = walls.copy(), [0], False
    changes: list[tuple[int, int, int]] = []
    ordered, is_hourly = np.sort(walls), step >= HOUR
    for wall, shift, _ in _changes(source.options.timezone, walls):
        if abs(shift) != HOUR or any(abs(wall - at) < DAY for at, _, _ in changes):
            continue
        for late in (0, step):  # The interval that ends at the change may bear the old time.
            first = wall + min(shift, 0) + late
            if _shows_change(ordered, first, shift, step):
                changes.append((wall, first, shift))
                shows_ends |= bool(late) and not is_hourly
                break
    moments = []
    for wall, first, shift in sorted(changes):
        after = walls >= first + HOUR
        if shift < 0:
            for stamp in range(first, first + HOUR, step):
                after[np.flatnonzero(walls == stamp)[1::2]] = True
        instants[after] -= shift
        moments.append(wall - shifts[-1])
        shifts.append(shifts[-1] + shift)
    if changes:
        days = ", ".join(f"{as_datetime(wall):%Y-%m-%d}" for wall, _, _ in sorted(changes)[:4])
        source.note(f"The clocks change on {days}{' and later' * (len(changes) > 4)}.")
    return instants, Clock(tuple(moments), tuple(shifts)), shows_ends


def _shows_change(ordered: Ints, first: int, shift: int, step: int) -> bool:
    """Whether the hour from `first` is missing, or doubled, and the stamps beside it are not."""
    stamps = np.arange(first - step, first + HOUR + step, step)
    counts = np.searchsorted(ordered, stamps, "right") - np.searchsorted(ordered, stamps, "left")
    beside, inside = counts[[0, -1]], counts[1:-1]
    if shift > 0:
        return bool(beside.all() and not inside.any())
    return bool(inside[[0, -1]].min() > max(beside.max(), 1))


def clock_of_periods(days: Ints, elapsed: Ints, step: int, zone: str | None) -> Ints:
    """The wall time of day for numbered intervals, which count on through a clock change."""
    seconds, seen = elapsed.copy(), set()
    for wall, shift, _ in _changes(zone, days * DAY):
        day, moment = divmod(wall, DAY)
        rows = days == day
        if day not in seen and rows.any() and elapsed[rows].max() + step == DAY - shift:
            seconds[rows & (elapsed >= moment)] += shift
            seen.add(day)
    return seconds
