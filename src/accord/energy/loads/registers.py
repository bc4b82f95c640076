"""Telling a meter's running total from a load curve by its values."""

import numpy as np
from numpy.typing import NDArray

_FEWEST_STEPS = 12
_STEPS_PER_CORRECTION = 500
# A register that is reset daily and read hourly has 23 rises to a reset.
_FEWEST_RISES_PER_RESET = 8
_NEARLY_ALL = 0.8


def mostly_rises(readings: NDArray[np.float64]) -> bool:
    """Evidence enough for a column whose name says that it is a register."""
    steps = np.diff(readings)
    return bool((steps > 0).sum() > 4 * (steps < 0).sum())


def counts_up(readings: NDArray[np.float64]) -> bool:
    """Whether the readings keep rising, and fall only by a reset. A load falls gradually."""
    steps = np.diff(readings)
    rises = steps[steps > 0]
    if len(steps) < _FEWEST_STEPS or 2 * len(rises) <= len(steps):
        return False
    before, after = readings[:-1][steps < 0], readings[1:][steps < 0]
    corrections = len(steps) // _STEPS_PER_CORRECTION
    if len(after) <= corrections:
        return True
    if len(rises) < _FEWEST_RISES_PER_RESET * len(after):
        return False
    if len(rises) >= _NEARLY_ALL * len(steps):
        # A replaced meter may start anywhere, so any fall that undoes many rises will do.
        is_reset = (2 * after < before) | (
            before - after > _FEWEST_RISES_PER_RESET * np.median(rises)
        )
    else:
        # With idle hours it may be a load that is switched off at night, down to its base load.
        is_reset = after <= rises.max()
    return bool((~is_reset).sum() <= corrections)
