"""A meter's running total: telling it from a load curve, and turning it into one."""

import numpy as np

from accord.core.arrays import Floats

_SURE_RISES = 48
"""No load rises so often without once falling."""
# A register that is reset daily and read hourly has 23 rises to a reset.
_FEWEST_RISES_PER_RESET = 8


def _without_blanks(values: Floats) -> Floats:
    """A logger that cannot reach the meter writes 0, and later carries on where it was."""
    places = np.flatnonzero(values > 0)
    gaps = np.flatnonzero((np.diff(places) > 1) & (np.diff(values[places]) >= 0))
    values = values.copy()
    for gap in gaps:
        values[places[gap] + 1 : places[gap + 1]] = np.nan
    return values


def is_register(values: Floats, is_named: bool) -> bool | None:
    """By whether it keeps rising, and falls only by a reset. None where it may be either."""
    readings = values[~np.isnan(values)]
    steps = np.diff(readings)
    rises, falls = steps[steps > 0], np.flatnonzero(steps < 0)
    if not len(rises):
        return is_named and not len(falls)
    is_high = np.median(readings) > 100 * np.median(rises)
    if is_high and len(falls):
        readings = (cleaned := _without_blanks(readings))[~np.isnan(cleaned)]
        steps = np.diff(readings)
        rises, falls = steps[steps > 0], np.flatnonzero(steps < 0)
    if is_named and len(rises) > 4 * len(falls):
        return True
    if len(falls) <= len(rises) // 500:
        if len(rises) >= _SURE_RISES or (is_high and len(rises) > 2):
            return True
        return None if is_high or len(rises) >= _FEWEST_RISES_PER_RESET else False
    if len(rises) >= _FEWEST_RISES_PER_RESET * len(falls):
        before, after = readings[falls], readings[falls + 1]
        # A load that is switched off at night falls to its base load, and a register to nothing.
        is_reset = (after <= rises.max()) & (before > 4 * np.median(rises))
        is_swap = is_high & (before - after > 100 * np.median(rises))
        if (~(is_reset | is_swap)).sum() <= len(rises) // 500:
            return True if is_high or len(rises) >= 0.8 * len(steps) else None
    # A register that runs backwards under export wanders slowly, far from zero.
    return None if readings.min() > 1000 * np.quantile(np.abs(steps), 0.99) > 0 else False


def increments(values: Floats, is_net: bool) -> tuple[Floats, Floats]:
    """The rise from each reading to the next, and each rise that spans missing readings."""
    values = values if is_net else _without_blanks(values)
    places = np.flatnonzero(~np.isnan(values))
    steps, after = np.diff(values[places]), values[places[1:]]
    if not is_net and (steps < 0).any():
        # After a reset it shows what was used since. A fall to anything else tells nothing.
        since = np.where((after > 0) & (after <= steps.max()), after, np.nan)
        steps = np.where(steps < 0, since, steps)
    rises, is_next = np.full(len(values), np.nan), np.diff(places) == 1
    rises[places[:-1][is_next]] = steps[is_next]
    return rises[:-1], steps[~is_next]
