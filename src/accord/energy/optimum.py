"""The least unmet demand that a planner who knew every load could reach."""

import numpy as np

from accord.core.arrays import Floats


def least_unmet_kwh(joint_kwh: Floats, movable_kwh: Floats, pool_kwh: Floats) -> float:
    """Of one day, from the campus's amounts in each interval.

    The planner treats the campus as one building, which shifts what it can of its excess into the
    intervals that have room. It can always do so without raising any building's unmet demand.
    """
    excess, room = np.maximum(joint_kwh - pool_kwh, 0), np.maximum(pool_kwh - joint_kwh, 0)
    return float(excess.sum() - min(np.minimum(excess, movable_kwh).sum(), room.sum()))
