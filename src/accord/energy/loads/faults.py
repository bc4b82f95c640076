"""Readings that look wrong. They are pointed out, and still counted."""

import numpy as np

from accord.core.arrays import Bools, Ints
from accord.energy.loads.clock import as_datetime
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.load import Load

_DROPOUT_HOURS = 2
_RARE_SPELLS = 5
_SPIKE_TIMES = 10


def suspicions(load: Load, days: Ints | None = None) -> list[str]:
    """Of all its days, or of those given in days since 1970."""
    starts = load.starts
    days_of = load.hours // 2 * HOUR // DAY
    inside = np.repeat(np.isin(days_of, days_of if days is None else days), load.kw.shape[1])
    return [
        *_dropouts(load, starts, inside),
        *_spikes(load, starts, inside),
        *_catch_ups(load, starts, inside),
    ]


def moment(wall: int, has_year: bool) -> str:
    return f"{as_datetime(wall):{'%Y-' * has_year}%m-%d %H:%M}"


def _dropouts(load: Load, starts: Ints, inside: Bools) -> list[str]:
    edges = np.flatnonzero(np.diff(load.net_kw == 0, prepend=False, append=False))
    firsts, hours = edges[::2], (edges[1::2] - edges[::2]) / load.kw.shape[1]
    is_long = hours >= _DROPOUT_HOURS
    is_daily = is_long.sum() > max(np.count_nonzero(load.minutes) * HOUR / DAY / 4, 2)
    if is_daily or is_long.sum() > _RARE_SPELLS:
        # Chargers and panels often stand idle, so only a spell far beyond their habit is a fault.
        is_long &= hours > (7 * 24 if is_daily else 2 * np.median(hours[is_long]))
    if not len(runs := np.flatnonzero(is_long & (inside[firsts] | inside[edges[1::2] - 1]))):
        return []
    longest = runs[hours[runs].argmax()]
    others = f", and in {len(runs) - 1:,} shorter spells" * (len(runs) > 1)
    return [
        f"Possible dropout: the load is exactly zero for {hours[longest]:,.3g} hours from "
        f"{moment(starts[firsts[longest]], load.has_year)}{others}. If the meter was off, the real "
        "load was higher."
    ]


def _spikes(load: Load, starts: Ints, inside: Bools) -> list[str]:
    size = np.fmax(np.abs(load.net_kw), 0)
    if not size.any() or np.count_nonzero(size > size.max() / _SPIKE_TIMES) > 0.03 * len(size):
        return []
    usual = np.quantile(size[size > 0], 0.98, method="lower")
    if not (is_spike := inside & (size > _SPIKE_TIMES * usual)).any():
        return []
    highest = np.where(is_spike, size, 0).argmax()
    count = int((np.diff(is_spike.astype(int), prepend=0) > 0).sum())
    return [
        f"Possible spike: {load.net_kw[highest]:,.1f} kW at "
        f"{moment(starts[highest], load.has_year)}"
        f"{f', the largest of {count:,}' * (count > 1)}, where 98% of the readings are within "
        f"{usual:,.1f} kW. It is counted; if it is a meter's error, empty its cell."
    ]


def _catch_ups(load: Load, starts: Ints, inside: Bools) -> list[str]:
    """A meter that stalls later books all that it missed in one interval."""
    if not 0 < np.count_nonzero(is_zero := load.net_kw == 0) < 0.05 * len(is_zero):
        return []
    if not (kw := np.nan_to_num(load.net_kw)).any():
        return []
    usual = np.quantile(kw[kw != 0], 0.98, method="lower")
    is_jump = inside & np.r_[False, is_zero[:-1]] & (kw > 1.5 * abs(usual))
    if not is_jump.any():
        return []
    highest = np.where(is_jump, kw, 0).argmax()
    return [
        f"Possible stall: {kw[highest]:,.1f} kW at {moment(starts[highest], load.has_year)} "
        "follows readings of zero. If the meter was catching up, the real peak was lower: empty "
        "those cells."
    ]
