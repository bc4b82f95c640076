"""Amounts, counts and times, as the sentences of a schedule write them."""

import math
from collections.abc import Sequence

from accord.energy.service import TOLERANCE_KWH

_INTERVALS = {15: "quarter-hour", 30: "half-hour", 60: "hour"}


def kwh(amount: float) -> str:
    """One decimal, or two significant digits where that would hide a small amount."""
    small = TOLERANCE_KWH < abs(amount) < 0.95
    return f"{amount:.2g} kWh" if small else f"{round(amount, 6):z,.1f} kWh"


def kw(power: float) -> str:
    """Up to two decimals, or two significant digits where that would hide a small amount."""
    if TOLERANCE_KWH < abs(power) < 0.095:
        return f"{power:.2g} kW"
    return f"{power:z,.2f}".rstrip("0").rstrip(".") + " kW"


def enough(peak_kw: float) -> float:
    """Rounded up to what `kw` shows, so that a limit copied from the page holds."""
    return max(math.ceil(round(peak_kw * 100, 4)), 0) / 100


def limit(limits_kw: Sequence[float]) -> str:
    low, high = min(limits_kw), max(limits_kw)
    return f"{low:,.10g} kW" if low == high else f"{low:,.10g} to {high:,.10g} kW"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def interval(minutes: int) -> str:
    return _INTERVALS.get(minutes, f"{minutes}-minute interval")


def percent(share: float) -> str:
    """Never rounded to none or all of it."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:z.1%}".replace(".0%", "%")


def clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
