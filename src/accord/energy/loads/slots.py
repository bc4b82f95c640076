"""The hours of a day across files, whose clocks may differ or change."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import InputError
from accord.energy.loads.clock import format_offset, zone_changes_on
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.hourly import DECIMALS, GAPS_HINT
from accord.energy.loads.reader import LoadFile
from accord.energy.loads.source import error_at


class Slot(NamedTuple):
    hour: int
    repeated: bool = False


_ORDINARY = [Slot(hour) for hour in range(24)]


def slots_of(file: LoadFile, day: int) -> list[Slot]:
    clock = file.timeline.clock
    hours = (clock.wall(clock.hours_of(day)) % DAY // HOUR).tolist()
    return [Slot(hour, hour in hours[:index]) for index, hour in enumerate(hours)]


def describe_clock(file: LoadFile, day: int, slots: Sequence[Slot]) -> list[str]:
    """A note if the file's clock changes on this day, or should and does not."""
    zone = file.options.timezone
    if odd := min(set(slots) ^ set(_ORDINARY), default=None):
        change = "back and repeat" if odd.repeated else "forward and skip"
        note = f"the clocks go {change} the hour from {odd.hour:02}:00"
        if not (zone or file.timeline.clock.knows_utc):
            note += ", as they do in many countries on that date; --timezone names yours"
    elif zone and file.timeline.has_year and zone_changes_on(day, zone):
        note = f"the stamps do not follow the clock change in {zone}, and are read as written"
    else:
        return []
    return [f"{file.path.name}: {note}."]


def check_offsets(files: Sequence[LoadFile], days: Sequence[int], label: str) -> list[str]:
    """Refuse files known to be on different clocks; note it where that cannot be known."""
    known = []
    for file, day in zip(files, days, strict=True):
        clock = file.timeline.clock
        if clock.knows_utc:
            offsets = dict.fromkeys(clock.offset(clock.hours_of(day)).tolist())
            known.append((file, " then ".join(map(format_offset, offsets))))
    if len({offsets for _, offsets in known}) > 1:
        clocks = ", ".join(f"{file.path} is on {offsets}" for file, offsets in known)
        raise InputError(
            f"The files keep different clocks on {label}: {clocks}. Give the site's --timezone, "
            "such as Europe/Berlin, to put them on one."
        )
    if known and len(known) < len(files):
        for file, _ in known:
            # Exports are often in UTC wherever the site is, so it says nothing of the local clock.
            if not file.options.timezone and not any(file.timeline.clock.offsets):
                local = next(other for other in files if not other.timeline.clock.knows_utc)
                raise InputError(
                    f"{file.path} is stamped in UTC, and {local.path} does not say which clock it "
                    "keeps. Give that clock as --timezone, such as Europe/Berlin, or --timezone "
                    "UTC if both are in UTC."
                )
        return [f"Stamps without a UTC offset are taken to be on the same clock, {known[0][1]}."]
    return []


def align(
    file: LoadFile, kwh: NDArray[np.float64], own: list[Slot], shared: list[Slot], label: str
) -> tuple[NDArray[np.float64], list[str]]:
    """A file's hours on the shared slots. A slot that only another file has is a gap."""
    lacking = [index for index, slot in enumerate(shared) if slot not in own]
    if not lacking:
        return kwh, []
    odd = shared[lacking[0]]
    hour = f"the {'second ' if odd.repeated else ''}hour from {odd.hour:02}:00 on {label}"
    if file.options.gaps == "refuse":
        raise error_at(
            file.path,
            f"a gap in {hour}, which another file has: the two do not show the same clock "
            f"change. {GAPS_HINT}",
        )
    places = [shared.index(slot) for slot in own]
    filled = np.stack([np.interp(range(len(shared)), places, use) for use in kwh.T], axis=1)
    how = "by interpolation"
    if file.options.gaps == "zero":
        filled[lacking], how = 0, "with zero"
    return filled.round(DECIMALS), [f"{file.path.name}: filled {hour} {how}."]
