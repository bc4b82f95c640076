"""What a series of readings looks like, where its heading leaves doubt."""

import numpy as np

from accord.core.arrays import Floats, Ints


def agree(first: Floats, second: Floats, share: float = 0.02) -> bool:
    """Whether two series measure the same, apart from rounding."""
    both = ~np.isnan(first + second)
    apart, size = np.abs(first - second)[both].sum(), np.abs(first[both]).sum()
    return bool(both.any() and apart <= share * size)


def follows_sun(kw: Floats, hours: Ints) -> bool:
    """Whether it is nothing in the same five hours of every day, and something at other times."""
    by_hour = _by_hour(kw, hours)
    # The hours are not fixed, since the stamps may be in UTC.
    nights = np.convolve(np.tile(by_hour, 2), np.ones(5), "valid")
    return bool(by_hour.any() and nights.min() <= 0.001 * by_hour.sum())


def alternate(first: Floats, second: Floats) -> bool:
    """Whether one is mostly nothing while the other is something, as import and export are."""
    first, second = np.nan_to_num(np.abs(first)), np.nan_to_num(np.abs(second))
    least = min(first.sum(), second.sum())
    return bool(least > 0 and np.minimum(first, second).sum() < 0.1 * least)


def is_solar_shaped(kw: Floats, hours: Ints) -> bool:
    """Whether it follows the sun, and rises and sets gradually as no load that is switched does."""
    by_hour = _by_hour(kw, hours)
    lit = np.roll(by_hour, 12 - by_hour.argmax())
    lit = np.trim_zeros(lit * (lit > 0.001 * by_hour.sum()))
    is_bell = len(lit) > 5 and lit.all() and max(lit[0], lit[-1]) < lit.max() / 2 < np.sort(lit)[-4]
    return bool(is_bell and follows_sun(kw, hours))


def _by_hour(kw: Floats, hours: Ints) -> Floats:
    step = 1 if len(kw) < 100_000 else 7  # A sample of a long file has its daily shape.
    return np.asarray(
        np.bincount(hours[::step], np.nan_to_num(np.abs(kw[::step])), 24), dtype=float
    )
