"""A building's load: signed mean power by use, on a grid of whole hours of the wall clock."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import TooLargeError
from accord.energy.loads.clock import Clock
from accord.energy.loads.dates import DAY, HOUR, MINUTE
from accord.energy.loads.options import USES, ReadOptions
from accord.energy.loads.source import Source

MAX_INTERVALS = 6_000_000

Kind = Literal["use", "import", "net", "export", "generation"]
"""What the readings are of. Import and net are at the meter, after any generation behind it."""


@dataclass(frozen=True, eq=False)
class Load:
    name: str
    """Empty if its file holds no other building."""
    origin: str
    """The file or files."""
    options: ReadOptions
    hours: Ints
    """Twice the wall clock's hours since 1970, and one more on the second pass through an hour."""
    kw: Floats
    """Indexed [hour, part of the hour, use], with NaN for a gap."""
    minutes: Ints
    """The length of the readings in each hour, or 0 if it has none."""
    utc_offsets: Ints | None
    """For each hour, if the file says."""
    has_year: bool = True
    net_kwh: float = 0.0
    """Import less export, with what registers counted across gaps."""
    notes: tuple[str, ...] = ()
    timing_question: str | None = None
    kind: Kind = "use"
    partial_kw: Floats | None = None
    """Like `kw`, from those of several meters that have a reading."""

    @property
    def interval_minutes(self) -> int:
        """The longest, if it changes."""
        return int(self.minutes.max())

    @cached_property
    def net_kw(self) -> Floats:
        """For each part of each hour, in order."""
        return np.asarray(self.kw @ np.ones(len(USES))).ravel()

    @property
    def starts(self) -> Ints:
        """The wall time of each of `net_kw`."""
        return starts_of(self.hours, self.kw.shape[1])

    @property
    def changes_clock(self) -> bool:
        return bool((np.diff(self.hours) != 2).any())

    def minutes_at(self, hours: Ints) -> Ints:
        rows = np.minimum(np.searchsorted(self.hours, hours), len(self.hours) - 1)
        return np.where(self.hours[rows] == hours, self.minutes[rows], 0)

    def at(self, hours: Ints, parts: int, *, partial: bool = False) -> Floats:
        """Mean kW in those hours, each cut in so many parts, indexed [hour, part, use].

        If `partial`, a missing reading counts as nothing and makes no gap.
        """
        rows = np.minimum(np.searchsorted(self.hours, hours), len(self.hours) - 1)
        kw = (self.partial_kw if partial and self.partial_kw is not None else self.kw)[rows]
        kw[self.hours[rows] != hours] = np.nan
        kw = np.nan_to_num(kw) if partial else kw
        if parts == kw.shape[1]:
            return kw
        common = math.lcm(parts, kw.shape[1])
        kw = kw if common == kw.shape[1] else np.repeat(kw, common // kw.shape[1], axis=1)
        weights = np.full(common // parts, parts / common)
        return np.asarray(weights @ kw.reshape(len(hours), parts, -1, len(USES)))


def starts_of(hours: Ints, parts: int) -> Ints:
    return np.asarray(hours[:, None] // 2 * HOUR + np.arange(parts) * (HOUR // parts)).ravel()


def filled(values: Floats, how: str, fillable: Bools | bool = True) -> Floats:
    """With its gaps filled as --gaps says."""
    known = ~np.isnan(values)
    if how not in ("zero", "interpolate") or not known.any():
        return values
    places = np.arange(len(values))
    guess = 0.0 if how == "zero" else np.interp(places, places[known], values[known])
    return np.where(~known & fillable, guess, values)


def gridded(
    starts: Ints, seconds: Ints, kw: Floats, step: int | None, clock: Clock, source: Source
) -> Load:
    """From readings indexed [reading, use]. With a `step`, they are spread over such intervals."""
    kept = ~np.isnan(kw[:, -1]) & (seconds <= (1.5 * HOUR if step else HOUR))
    if not kept.all():
        starts, seconds, kw = starts[kept], seconds[kept], kw[kept]
    if step and len(starts):
        starts, seconds, kw = _spread(starts, seconds, kw, step)
    if not len(starts):
        raise source.error("no interval has a complete reading. Check which columns are empty.")
    hours = np.arange(starts[0] // HOUR - 25, starts[-1] // HOUR + 26) * HOUR
    walls = hours + clock.shift(hours)
    first, last = walls[[25, -26]] // DAY
    inside = (first <= walls // DAY) & (walls // DAY <= last)
    hours, walls = hours[inside], walls[inside]
    part = math.gcd(HOUR, *seconds[np.diff(seconds, prepend=0) != 0].tolist())
    if (size := len(hours) * (HOUR // part)) > MAX_INTERVALS:
        raise TooLargeError(
            f"{source.name}: spans {size:,} intervals, and the limit is {MAX_INTERVALS:,}. Export "
            "a shorter time, and delete any rows whose dates are wrong."
        )
    grid, places = np.full((size, len(USES)), np.nan), (starts - hours[0]) // part
    for index in range(int(seconds.max()) // part):
        covers = slice(None) if not index else seconds > index * part
        grid[places[covers] + index] = kw[covers]
    minutes = np.zeros(len(hours), dtype=np.int64)
    np.maximum.at(minutes, (starts - hours[0]) // HOUR, seconds // MINUTE)
    keys = walls // HOUR * 2 + (np.diff(walls, prepend=walls[0] - 1) == 0)
    offsets = None if clock.utc_offset is None else clock.utc_offset + walls - hours
    by_hour = grid.reshape(len(hours), -1, len(USES))
    return Load("", source.name, source.options, keys, by_hour, minutes, offsets)


def _spread(starts: Ints, seconds: Ints, kw: Floats, step: int) -> tuple[Ints, Ints, Floats]:
    """Each reading's energy, shared among the intervals that it overlaps."""
    edges = np.arange(starts[0] // step, -(-(starts[-1] + seconds[-1]) // step) + 1) * step
    moments = np.column_stack([starts, starts + seconds]).ravel()

    def gathered(amounts: Floats) -> Floats:
        running = np.repeat(np.r_[0, np.cumsum(amounts)], 2)[1:-1]
        return np.asarray(np.diff(np.interp(edges, moments, running)))

    covered = gathered(seconds.astype(float))
    kept = covered >= 0.9 * step
    means = np.column_stack([gathered(use * seconds) for use in kw.T])[kept] / covered[kept, None]
    return edges[:-1][kept], np.full(kept.sum(), step), means


def with_gaps_filled(load: Load) -> Load:
    """As --gaps says, on the days that have any reading. The others stay unchecked."""
    if (how := load.options.gaps) not in ("zero", "interpolate"):
        return load
    days, missing = load.starts // DAY, np.isnan(load.net_kw)
    fillable = missing & np.isin(days, days[~missing])
    if not fillable.any():
        return load
    kw = np.column_stack([filled(use, how, fillable) for use in load.kw.reshape(-1, len(USES)).T])
    parts = load.kw.shape[1]
    minutes = np.where(load.minutes, load.minutes, 60 // parts)
    note = f"{fillable.sum():,} missing intervals are filled ({how})."
    added = float(kw[fillable].sum()) / parts
    return replace(
        load,
        kw=kw.reshape(load.kw.shape),
        minutes=minutes,
        net_kwh=float(np.nansum(load.net_kw)) / parts + added,
        notes=(*load.notes, note),
    )


def on_hours(loads: Sequence[Load]) -> tuple[Ints, Ints]:
    """Every hour that any of them has, and the longest reading in each."""
    hours = np.unique(np.concatenate([load.hours for load in loads]))
    minutes = np.zeros(len(hours), dtype=np.int64)
    for load in loads:
        np.maximum.at(minutes, np.searchsorted(hours, load.hours), load.minutes)
    return hours, minutes
