"""Stamps to intervals: how long each is, and the instant at which it begins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accord.energy.loads.clock import (
    Clock,
    Times,
    as_datetime,
    clock_of_offsets,
    clock_of_zone,
    format_offset,
    infer_clock,
)
from accord.energy.loads.dates import DAY, HOUR, MINUTE
from accord.energy.loads.options import Convention
from accord.energy.loads.source import Source
from accord.energy.loads.stamps import Stamps


@dataclass(frozen=True)
class Timeline:
    starts: Times  # In order of time.
    rows: Times  # The table's row for each start.
    step: int
    clock: Clock
    has_year: bool


def build_timeline(stamps: Stamps, lines: Sequence[int], source: Source) -> Timeline:
    step = _step(stamps.walls, lines, source)
    source.note(f"One reading every {describe_span(step)}.")
    walls = _on_grid(stamps.walls, step, lines, source)
    ending = _convention(stamps, walls, step, lines, source) == "end"
    zone = source.options.timezone

    # Oldest first, so that the two passes through a repeated hour come in their true order.
    rows = np.arange(len(walls), dtype=np.int64)[:: -1 if walls[0] > walls[-1] else 1]
    if stamps.offsets is not None:
        instants = walls - stamps.offsets
        starts = instants[rows] - step * ending
        if zone:
            clock = clock_of_zone(starts, zone)
            source.note(f"Stamps are converted to {zone}.")
        else:
            clock = clock_of_offsets(instants, stamps.offsets, lines, source)
            offsets = " and ".join(map(format_offset, sorted(set(clock.offsets))))
            source.note(f"Stamps are read on their own clock, {offsets}; --timezone converts them.")
        if (clock.wall(starts) % step).any() or len({o % HOUR for o in clock.offsets}) > 1:
            raise source.error(
                f"the intervals do not line up with the hours of {zone or 'one clock'}. Give "
                "another --timezone, or export shorter intervals."
            )
    elif stamps.has_year:
        starts, clock = infer_clock(walls[rows] - step * ending, step, ending, zone)
    else:
        starts, clock = walls[rows] - step * ending, Clock()
    order = np.argsort(starts, kind="stable")
    return Timeline(starts[order], rows[order], step, clock, stamps.has_year)


def describe_span(seconds: int) -> str:
    size, unit = next(
        (size, unit)
        for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
        if seconds % size == 0
    )
    return unit if seconds == size else f"{seconds // size} {unit}s"


def _step(walls: Times, lines: Sequence[int], source: Source) -> int:
    """The most common distance between stamps."""
    distances = np.diff(np.unique(walls))
    if not len(distances):
        raise source.error("there is only one timestamp. Export at least a whole day.", lines[0])
    if np.median(distances) >= MINUTE:
        distances = (distances + MINUTE // 2) // MINUTE * MINUTE
    sizes, counts = np.unique(distances[distances > 0], return_counts=True)
    step = int(sizes[counts.argmax()])
    if HOUR % step:
        cause = "is coarser than hourly" if step > HOUR else "does not divide an hour"
        raise source.error(
            f"there is one reading every {describe_span(step)}, which {cause}. Export hourly or "
            "15-minute readings."
        )
    return step


def _on_grid(walls: Times, step: int, lines: Sequence[int], source: Source) -> Times:
    """Stamps moved to the nearest boundary: loggers run seconds late, and some write 23:59."""
    nearest = (walls + step // 2) // step * step
    astray = np.abs(walls - nearest) > min(MINUTE, step // 5)
    if astray.any():
        row = int(astray.argmax())
        raise source.error(
            f"the time {as_datetime(walls[row]):%H:%M:%S} does not fit one reading every "
            f"{describe_span(step)}, counted from the full hour. Export one regular interval.",
            lines[row],
        )
    if (nearest != walls).any():
        source.note("Stamps within a minute of an interval's boundary are moved to it.")
    return nearest


def _convention(
    stamps: Stamps, walls: Times, step: int, lines: Sequence[int], source: Source
) -> Convention:
    convention: Convention
    if stamps.stated:
        convention, reason = stamps.stated
        source.overrule("stamps", convention, reason)
    elif source.options.stamps:
        convention, reason = source.options.stamps, "--stamps says so"
    elif inferred := _convention_of_span(stamps, walls, step, source.options.timezone):
        convention, reason = inferred
    else:
        raise source.error(
            f"the stamps run from {as_datetime(walls.min()):%H:%M} to "
            f"{as_datetime(walls.max()):%H:%M}, so each may mark the start or the end of its "
            "interval. Give --stamps start or --stamps end.",
            lines[int(walls.argmin())],
        )
    source.note(f"Each stamp marks the {convention} of its interval: {reason}.")
    return convention


def _convention_of_span(
    stamps: Stamps, walls: Times, step: int, zone: str | None
) -> tuple[Convention, str] | None:
    """What the first and last stamps suggest, given that exports cover whole days."""
    ends = [walls.argmin(), walls.argmax()]
    spans = [walls[ends]]
    if zone and stamps.offsets is not None:
        instants = walls[ends] - stamps.offsets[ends]
        spans.insert(0, clock_of_zone(instants, zone).wall(instants))
    times = [(int(first % DAY), int(last % DAY)) for first, last in spans]
    # A span of whole days on either clock is better evidence than one end of it.
    if (0, DAY - step) in times and (step, 0) in times:
        return None
    if (step, 0) in times:
        return "end", "the file runs from one interval past midnight to midnight"
    if any(first == 0 for first, _ in times):
        return "start", "the file begins at 00:00"
    if any(last == DAY - step for _, last in times):
        return "start", "the file ends one interval before midnight"
    return None
