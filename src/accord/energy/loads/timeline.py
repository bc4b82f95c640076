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
    zone = source.options.timezone
    local = stamps.walls
    if zone and stamps.offsets is not None:
        utc = stamps.walls - stamps.offsets
        local = clock_of_zone(utc, zone).wall(utc)
    step = _step(local, lines, source)
    source.note(f"One reading every {describe_span(step)}.")
    drift = _drift(local, step, stamps.offsets is not None, lines, source)
    walls = stamps.walls - drift
    ending = _convention(stamps, [local - drift, walls], step, lines, source) == "end"

    # Oldest first, so that the two passes through a repeated hour come in their true order.
    rows = np.arange(len(walls), dtype=np.int64)[:: -1 if walls[0] > walls[-1] else 1]
    if stamps.offsets is not None:
        instants = walls - stamps.offsets
        starts = instants[rows] - step * ending
        if zone:
            clock = clock_of_zone(starts, zone)
            if len({offset % HOUR for offset in clock.offsets}) > 1:
                raise source.error(
                    f"{zone} moves its clocks by part of an hour in this period, which hourly "
                    "slots cannot hold. Give a --timezone that keeps one offset."
                )
            source.note(f"Stamps are converted to {zone}.")
        else:
            clock = clock_of_offsets(instants, stamps.offsets, lines, source)
            offsets = " and ".join(map(format_offset, sorted(set(clock.offsets))))
            source.note(f"Stamps are read on their own clock, {offsets}; --timezone converts them.")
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


def _drift(
    walls: Times, step: int, has_offsets: bool, lines: Sequence[int], source: Source
) -> Times:
    """How far each stamp is past its boundary: loggers run seconds late, and some write 23:59."""
    drift = (walls + step // 2) % step - step // 2
    astray = np.abs(drift) > min(MINUTE, step // 5)
    if astray.any():
        row = int(astray.argmax())
        other_fix = (
            ", or give the --timezone whose hours the readings follow" if has_offsets else ""
        )
        raise source.error(
            f"the time {as_datetime(walls[row]):%H:%M:%S} does not fit one reading every "
            f"{describe_span(step)}, counted from the full hour. Export one regular "
            f"interval{other_fix}.",
            lines[row],
        )
    if drift.any():
        source.note("Stamps within a minute of an interval's boundary are moved to it.")
    return drift


def _convention(
    stamps: Stamps, views: Sequence[Times], step: int, lines: Sequence[int], source: Source
) -> Convention:
    """`views` holds the stamps on the site's clock and as they are written."""
    walls = views[-1]
    convention: Convention
    if stamps.stated:
        convention, reason = stamps.stated
        source.overrule("stamps", convention, reason)
    elif source.options.stamps:
        convention, reason = source.options.stamps, "--stamps says so"
    elif inferred := _convention_of_span(views, step):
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


def _convention_of_span(views: Sequence[Times], step: int) -> tuple[Convention, str] | None:
    """What the first and last stamps suggest, given that exports cover whole days."""
    times = [(int(walls.min() % DAY), int(walls.max() % DAY)) for walls in views]
    if (0, DAY - step) in times and (step, 0) in times:
        return None  # Whole days on both clocks, by opposite conventions.
    if (step, 0) in times:
        return "end", "the file runs from one interval past midnight to midnight"
    if any(first == 0 for first, _ in times):
        return "start", "the file begins at 00:00"
    if any(last == DAY - step for _, last in times):
        return "start", "the file ends one interval before midnight"
    return None
