"""Spare capacity, lent by rule to the buildings that are short."""

from dataclasses import dataclass

import numpy as np

from accord.core.arrays import Floats
from accord.energy.service import (
    TOLERANCE_KWH,
    Demand,
    joint,
    portions,
    ratio,
    serve,
    unmet_kwh,
)


@dataclass(frozen=True, eq=False)
class Pooling:
    held_kwh: Floats
    """Indexed [building, interval]."""
    lent_kwh: Floats
    """What each building lent for load in the same interval, less what it borrowed."""


def pool(demand: Demand, rights_kwh: Floats) -> Pooling:
    """Lenders give in proportion to their spare, and borrowers get in proportion to their need."""
    if not demand.shiftable.any():
        received = _lend(rights_kwh - demand.total)
        return Pooling(rights_kwh + received, -received.sum(axis=1))
    alone = serve(demand, rights_kwh)
    withheld = np.zeros_like(rights_kwh)
    while True:
        received = _lend(rights_kwh - demand.total - withheld)
        held = _with_room(demand, rights_kwh + received)
        # On a day so full that no room is left, a lender keeps what its own shifting needs.
        harmed = unmet_kwh(demand, held) > alone.unmet.sum(axis=(1, 2)) + TOLERANCE_KWH
        if not (harmed := harmed & ~withheld.any(axis=1) & alone.shifted_in.any(axis=(1, 2))).any():
            return Pooling(held, -received.sum(axis=1))
        withheld[harmed] = alone.shifted_in[harmed].sum(axis=2)


def _lend(surplus: Floats) -> Floats:
    """What each building receives, or gives if negative, from its surplus along the first axis."""
    spare, need = np.maximum(surplus, 0), np.maximum(-surplus, 0)
    all_spare, all_need = joint(spare), joint(need)
    moved = np.minimum(all_spare, all_need)
    return np.asarray(need * ratio(moved, all_need) - spare * ratio(moved, all_spare))


def _with_room(demand: Demand, held_kwh: Floats) -> Floats:
    """What is still spare goes, at any time of day, to buildings with load to shift into it.

    First comes load that they must shift, and then load that they could shift for another's sake.
    """
    deficit = np.maximum(demand.total - held_kwh, 0)
    own = np.minimum(deficit, demand.movable)
    for_others = np.minimum(demand.movable - own, joint(deficit - own))
    for claim in (own, own + for_others):
        spare = np.maximum(held_kwh - demand.total, 0)
        received = _lend((spare - claim).sum(axis=1, keepdims=True))
        given = portions(spare) * np.maximum(-received, 0)
        held_kwh = held_kwh - given + np.maximum(received, 0) * portions(joint(given))
    return held_kwh
