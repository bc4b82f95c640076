"""Several files for one building, and whether different files keep one clock."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np

from accord.core.arrays import Ints
from accord.core.errors import InputError
from accord.energy.loads.clock import format_offset
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.load import Load, on_hours, with_gaps_filled
from accord.energy.loads.options import ReadOptions
from accord.energy.loads.shapes import agree, alternate, is_solar_shaped

_GIVING = ("generation", "export")


def joined(loads: Sequence[Load], options: ReadOptions) -> Load:
    """Files that follow each other in time are one meter, and the meters are added up."""
    if len(loads) == 1:
        return with_gaps_filled(replace(loads[0], options=options))
    origin = " + ".join(dict.fromkeys(load.origin for load in loads))
    if len({load.has_year for load in loads}) > 1:
        raise InputError(f"{origin}: files for one building need years in all or none.")
    notes = [*dict.fromkeys(note for load in loads for note in load.notes), *check_clocks(loads)]
    hours, minutes = on_hours(loads)
    parts = math.lcm(*(load.kw.shape[1] for load in loads))
    meters: list[Load] = []
    for load in sorted(loads, key=lambda each: (each.hours[0], each.origin)):
        load = replace(
            load, hours=hours, kw=load.at(hours, parts), minutes=minutes, options=options
        )
        for at, meter in enumerate(meters):
            if _continues(meter, load):
                repeated = float(np.nansum(np.where(np.isnan(load.kw), 0, meter.kw))) / parts
                kw = np.where(np.isnan(load.kw), meter.kw, load.kw)
                meters[at] = replace(meter, kw=kw, net_kwh=meter.net_kwh + load.net_kwh - repeated)
                break
        else:
            meters.append(load)
    _check_kinds(meters)
    meters = list(map(with_gaps_filled, meters))
    drawing = [each for each in meters if each.kind not in _GIVING] or meters
    partial_kw = np.nansum([each.kw for each in meters], axis=0)
    # Panels are silent at night, and a building draws no more for a gap in their readings.
    silent = np.isnan(np.array([each.kw for each in drawing])).sum(axis=0)
    is_gap = silent > 0
    if is_gap.all():
        raise InputError(f"{origin}: the meters have no interval in common.")
    kw = np.where(is_gap, np.nan, partial_kw)
    how = "follow each other in time" if len(meters) == 1 else f"are {len(meters)} meters, added up"
    notes.insert(0, f"The {len(loads)} parts {how}.")
    if lacking := int((is_gap & (silent < len(drawing)))[..., 0].sum()):
        notes.insert(1, f"Left out: {lacking:,} intervals for which only some have a reading.")
    if np.isnan([each.kw[~is_gap] for each in meters]).any():
        notes.insert(1, "Where generation or export has no reading, it counts as 0.")
    return replace(
        meters[0],
        name="",
        origin=origin,
        kw=kw,
        partial_kw=partial_kw if lacking else None,
        utc_offsets=_offsets(loads, hours),
        net_kwh=meters[0].net_kwh if len(meters) == 1 else float(np.nansum(kw)) / parts,
        notes=tuple(notes),
        timing_question=next(filter(None, (load.timing_question for load in loads)), None),
    )


def _continues(earlier: Load, later: Load) -> bool:
    """Whether they barely overlap, or repeat each other where they do."""
    if (earlier.kind in _GIVING) != (later.kind in _GIVING):
        return False
    first, second = (each.kw.sum(axis=2).mean(axis=1) for each in (earlier, later))
    both = ~np.isnan(first + second)
    if (~np.isnan(earlier.net_kw + later.net_kw)).sum() <= earlier.kw.shape[1]:
        return True
    is_partial = 2 * both.sum() <= min((~np.isnan(each)).sum() for each in (first, second))
    # Two meters may well show the same flat load, and a later download has been rounded or revised.
    is_repeat = agree(first, second, 0.1 if is_partial else 0.01)
    if is_partial and not is_repeat:
        raise InputError(
            f"{earlier.origin} and {later.origin} overlap for only {both.sum():,} hours, and "
            "differ there. If they are one meter's, delete the overlap from one. If they are two "
            "meters', export the same period for both."
        )
    return is_repeat and (is_partial or bool(np.ptp(second[both])))


def _check_kinds(meters: Sequence[Load]) -> None:
    """Refuse files that may count the same solar power twice, or as a load."""
    for first, second in permutations(meters, 2):
        file, hours = Path(second.origin).name, second.starts % DAY // HOUR
        if first.kind in ("import", "net") and second.kind == "generation":
            raise InputError(
                f"{first.origin} gives the flow at the meter, from which generation behind it is "
                f"already taken off. Leave out {second.origin}. If that is what goes into the "
                f"grid, give --column '{file}:NAME=export' with its column's name."
            )
        is_like_export = alternate(first.net_kw, second.net_kw) and is_solar_shaped(
            second.net_kw, hours
        )
        is_said = any(
            name.startswith((f"{file}:", f"{Path(first.origin).name}:"))
            for name in second.options.columns
        )
        if second.kind == "use" and is_like_export and not is_said:
            raise InputError(
                f"{second.origin} has readings only by day, when {first.origin} draws nothing, as "
                f"an export does. Give --column '{file}:NAME=export' with its column's name if it "
                "is one, or put total in place of export."
            )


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
