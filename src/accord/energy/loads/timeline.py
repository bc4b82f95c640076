"""Stamps to intervals: when each begins, and how long it lasts."""

from dataclasses import dataclass, replace

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import TooLargeError
from accord.energy.loads.clock import Clock, as_datetime, clock_of_offsets, infer_clock
from accord.energy.loads.dates import DAY, HOUR, MINUTE
from accord.energy.loads.source import Source
from accord.energy.loads.stamps import Stamps

MAX_YEARS = 25

_RUN = 12
"""So many equal distances in a row are an interval. Fewer are missing readings."""
_UNEVEN_STEPS = (15 * MINUTE, 30 * MINUTE, HOUR)


@dataclass(frozen=True, eq=False)
class Timeline:
    instants: Ints
    """Of the stamps: in order, and each once."""
    seconds: Ints
    """The length of each stamp's interval."""
    lines: Ints
    step: int
    """The usual length."""
    marks_ends: bool
    clock: Clock
    stray_line: int | None
    """A stamp that fits no steady interval, if there is one."""
    order: Ints
    """The table's rows in order of time."""
    firsts: Ints
    """Where in `order` each instant's rows begin."""

    @property
    def hours_of_day(self) -> Ints:
        return np.asarray((self.instants + self.clock.shift(self.instants)) % DAY // HOUR)

    def arranged(self, values: Floats) -> tuple[Floats, Bools]:
        """A column in order of time, and where two rows for one time disagree, leaving a gap."""
        values = values[self.order]
        if len(values) == len(self.firsts):
            return values, np.zeros(len(values), dtype=bool)
        low, high = np.fmin.reduceat(values, self.firsts), np.fmax.reduceat(values, self.firsts)
        return np.where(low < high, np.nan, low), low < high

    def lengths_for(self, values: Floats) -> Ints:
        """The intervals of a column, which may be longer than those of the others."""
        filled = np.flatnonzero(~np.isnan(values))
        if not _RUN < len(filled) <= len(values) * 0.6 or self.stray_line:
            return self.seconds
        distances = np.diff(self.instants[filled])
        own = _most_common(distances)
        if not self.step < own <= HOUR or (distances % own == 0).mean() < 0.95:
            return self.seconds
        return np.full(len(values), own)


def build_timeline(stamps: Stamps, source: Source) -> Timeline:
    """`stamps` are oldest first, so that the two passes through a repeated hour are in order."""
    if np.ptp(stamps.walls) > MAX_YEARS * 366 * DAY:
        first, last = (as_datetime(int(each(stamps.walls))) for each in (np.min, np.max))
        raise TooLargeError(
            f"{source.name}: the stamps run from {first:%Y-%m-%d} to {last:%Y-%m-%d}, past the "
            f"limit of {MAX_YEARS} years. Delete the rows whose dates are wrong."
        )
    stamps, step = _on_boundaries(stamps, source)
    instants, clock, stated = stamps.walls, Clock(), stamps.stated
    if stamps.offsets is not None:
        instants, clock = clock_of_offsets(stamps.walls, stamps.offsets, stamps.lines, source)
    elif stamps.has_year:
        instants, clock, shows_ends = infer_clock(stamps.walls, step, source)
        if shows_ends and not stated:
            stated = ("end", "the clock change shows it")
    order = np.argsort(instants, kind="stable")
    firsts = np.flatnonzero(np.diff(instants[order], prepend=-(2**60)))
    instants, lines = instants[order[firsts]], stamps.lines[order[firsts]]
    local = instants[[0, -1]] + clock.shift(instants[[0, -1]])
    distances = np.diff(instants)
    usual = _usual_lengths(distances, step)
    # The first and the last stamp are judged by the interval that holds there.
    spans = [local, np.array([stamps.walls.min(), stamps.walls.max()])]
    marks_ends = _marks_ends(stated, spans, int(usual[0]), int(usual[-1]), source)
    strays = np.flatnonzero(distances % usual.min())
    if is_uneven := bool(len(strays) or HOUR % step):
        typical = 0.9 * np.quantile(distances, 0.75)
        step = next((each for each in _UNEVEN_STEPS if each >= typical), HOUR)
        usual = np.where(distances > 1.5 * step, np.median(distances).astype(int), distances)
    seconds = np.minimum(usual, distances)
    seconds = np.r_[usual[0], seconds] if marks_ends else np.r_[seconds, usual[-1]]
    stray_line = int(lines[strays[0] + 1 if len(strays) else 1]) if is_uneven else None
    return Timeline(
        instants,
        seconds,
        lines,
        step,
        marks_ends,
        clock,
        stray_line,
        order,
        firsts,
    )


def describe_span(seconds: int) -> str:
    size, unit = next(
        (size, unit)
        for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
        if seconds % size == 0
    )
    return unit if seconds == size else f"{seconds // size} {unit}s"


def _most_common(distances: Ints) -> int:
    sizes, counts = np.unique(distances, return_counts=True)
    return int(sizes[counts.argmax()])


def _on_boundaries(stamps: Stamps, source: Source) -> tuple[Stamps, int]:
    """Loggers run seconds late, and some write 23:59. Also gives the most common distance."""
    distances = np.asarray(np.diff(stamps.walls), dtype=np.int64)
    step = int(distances[0]) if len(distances) else 0
    if step > 0 and not (HOUR % step or stamps.walls[0] % step) and (distances == step).all():
        return stamps, step
    distances = np.diff(np.sort(stamps.walls)).astype(np.int64)
    if not len(distances := distances[distances > 0]):
        raise source.error("there is only one timestamp. Export at least a whole day.")
    if np.median(distances) > 0.9 * MINUTE:
        distances = np.maximum((distances + MINUTE // 2) // MINUTE, 1) * MINUTE
    if (step := _most_common(distances)) > HOUR:
        raise source.error(
            f"there is one reading every {describe_span(step)}, which is coarser than hourly. "
            "Export hourly or 15-minute readings."
        )
    finest = int(_usual_lengths(distances, step).min())
    drift = (stamps.walls + finest // 2) % finest - finest // 2
    drift[np.abs(drift) > min(MINUTE, finest // 5)] = 0
    if drift.any():
        source.note("Stamps within a minute of an interval's boundary are moved to it.")
    return replace(stamps, walls=stamps.walls - drift), step


def _usual_lengths(distances: Ints, step: int) -> Ints:
    """For each distance between stamps, the interval that the file keeps at that point."""
    starts = np.flatnonzero(np.diff(distances, prepend=0))
    sizes, counts = distances[starts], np.diff(starts, append=len(distances))
    is_kept = (sizes == step) | (counts >= _RUN) | ((sizes >= DAY) & (counts >= 3))
    if not is_kept.any():
        return np.full(len(distances), step)
    latest = np.maximum.accumulate(np.where(is_kept, np.arange(len(sizes)), is_kept.argmax()))
    return np.repeat(sizes[latest], counts)


def _marks_ends(
    stated: tuple[str, str] | None,
    spans: list[Ints],
    first_step: int,
    last_step: int,
    source: Source,
) -> bool:
    """`spans` has the first and the last stamp: on the site's clock, and as they are written."""
    if stated:
        source.overrule("stamps", *stated)
    elif source.options.stamps:
        stated = (source.options.stamps, "--stamps says so")
    else:
        # Exports cover whole days, or at least whole hours.
        days = [(int(first % DAY), int(last % DAY)) for first, last in spans]
        hours = (days[0][0] % HOUR, days[0][1] % HOUR)
        as_starts, as_ends = (0, DAY - last_step) in days, (first_step, 0) in days
        if as_ends and not as_starts:
            stated = ("end", "the file runs from one interval past midnight to midnight")
        elif not as_ends and any(first == 0 for first, _ in days):
            stated = ("start", "the file begins at 00:00")
        elif not as_ends and any(last == DAY - last_step for _, last in days):
            stated = ("start", "the file ends one interval before midnight")
        elif last_step < HOUR and hours in ((0, HOUR - last_step), (first_step, 0)):
            stated = ("end" if hours[0] else "start", "so the file covers whole hours")
    if not stated:
        first, last = map(as_datetime, spans[0])
        source.timing_question = (
            f"the stamps run from {first:%H:%M} to {last:%H:%M}, so each may mark the start or "
            "the end of its interval. Give --stamps start or --stamps end."
        )
        return False
    source.note(f"Each stamp marks the {stated[0]} of its interval: {stated[1]}.")
    return stated[0] == "end"
