"""Several files for one building, and whether different files keep one clock."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.errors import InputError
from accord.energy.loads.clock import format_offset
from accord.energy.loads.load import Load, on_hours


def joined(loads: Sequence[Load]) -> Load:
    """Files that follow each other in time are one meter, and the meters are added up."""
    if len(loads) == 1:
        return loads[0]
    if len({load.has_year for load in loads}) > 1:
        raise InputError(f"{loads[0].origin}: files for one building need years in all or none.")
    notes = check_clocks(loads)
    hours, minutes = on_hours(loads)
    parts = math.lcm(*(load.kw.shape[1] for load in loads))
    meters: list[Floats] = []
    repeated_kwh = 0.0
    for load in sorted(loads, key=lambda each: (each.hours[0], each.origin)):
        kw = load.at(hours, parts)
        for meter in meters:
            if _continues(meter.sum(axis=2), kw.sum(axis=2)):
                repeated_kwh += float(np.nansum(np.where(np.isnan(kw), 0, meter))) / parts
                np.copyto(meter, kw, where=~np.isnan(kw))
                break
        else:
            meters.append(kw)
    kw = np.sum(meters, axis=0)
    origin = " + ".join(load.origin for load in loads)
    if np.isnan(kw).all():
        raise InputError(f"{origin}: the meters have no interval in common.")
    how = "follow each other in time" if len(meters) == 1 else f"are {len(meters)} meters, added up"
    notes = [*dict.fromkeys(note for load in loads for note in load.notes), *notes]
    return replace(
        loads[0],
        name="",
        origin=origin,
        hours=hours,
        kw=kw,
        minutes=minutes,
        utc_offsets=_offsets(loads, hours),
        net_kwh=sum(load.net_kwh for load in loads) - repeated_kwh,
        notes=(f"The {len(loads)} parts {how}.", *notes),
        timing_question=next(filter(None, (load.timing_question for load in loads)), None),
    )


def _continues(earlier: Floats, later: Floats) -> bool:
    """Whether they barely overlap, or repeat each other where they do. Indexed [hour, part]."""
    both = ~np.isnan(earlier + later)
    shorter = min((~np.isnan(each)).sum() for each in (earlier, later))
    if both.sum() <= both.shape[1]:
        return True
    is_repeat = np.isclose(earlier[both], later[both]).mean() > 0.95
    # Two meters may well show the same flat load.
    return bool(is_repeat and (np.ptp(later[both]) > 0 or both.sum() < shorter))


def _offsets(loads: Sequence[Load], hours: Ints) -> Ints | None:
    offsets = np.zeros(len(hours), dtype=np.int64)
    for load in loads:
        if load.utc_offsets is None:
            return None
        offsets[np.searchsorted(hours, load.hours)] = load.utc_offsets
    return offsets


def check_clocks(loads: Sequence[Load]) -> list[str]:
    """Refuse files whose wall clocks may differ, and note what is taken on trust."""
    zoned = [(load, load.utc_offsets) for load in loads if load.utc_offsets is not None]
    bare = [load for load in loads if load.utc_offsets is None]
    for index, (load, offsets) in enumerate(zoned):
        for other, others in zoned[:index]:
            _, ours, theirs = np.intersect1d(load.hours, other.hours, True, return_indices=True)
            if len(differing := np.flatnonzero(offsets[ours] != others[theirs])):
                one, two = offsets[ours[differing[0]]], others[theirs[differing[0]]]
                raise InputError(
                    f"{other.origin} is stamped in {format_offset(two)} and {load.origin} in "
                    f"{format_offset(one)}. Give --timezone to put them on one clock."
                )
        changing = [each for each in bare if each.changes_clock and not load.changes_clock]
        if bare and not load.options.timezone and (changing or not offsets.any()):
            raise InputError(
                f"{load.origin} is stamped in {format_offset(offsets[0])}, and "
                f"{(changing or bare)[0].origin} names no zone. Give the --timezone of the second, "
                "such as Europe/Berlin, or --timezone UTC if it is in UTC too."
            )
    if zoned and bare:
        return ["Files with and without UTC offsets are taken to be on the same clock."]
    return []
