"""All that a building discloses: in each period, roughly how much it seeks or could lend."""

from enum import Enum, auto

import numpy as np

from accord.core.arrays import Floats
from accord.energy.service import TOLERANCE_KWH, Demand
from accord.energy.terms import Terms

BAND = 4.0
"""A notice is rounded down to a power of this, so the truth is less than this many times it."""


class Stage(Enum):
    """In the order of trading. A building never gives back capacity that it uses."""

    SPARE = auto()
    """Spare capacity goes to load that cannot move."""
    ROOM = auto()
    """What is still spare, in any period, goes to movable load that has no room yet."""
    FREED = auto()
    """Buildings shift load into their own room, and lend the capacity that this frees."""

    def credit(self, terms: Terms) -> float:
        """A lender who has to shift load is paid for that too."""
        return terms.credit + (terms.shift_discount if self is Stage.FREED else 0.0)


def notice(demand: Demand, held_kwh: Floats, stage: Stage) -> Floats:
    """By period: the kWh that it could lend or, if negative, that it seeks."""
    spare = np.maximum(held_kwh - demand.total, 0)
    deficit = np.maximum(demand.total - held_kwh, 0)
    room = spare.sum() - np.minimum(deficit, demand.movable).sum()
    sought = np.maximum(deficit - demand.movable, 0)
    if stage is Stage.ROOM:
        sought += max(-room, 0)
    elif stage is Stage.FREED:
        spare += np.maximum(demand.movable - deficit, 0)
    return _rounded_down(np.minimum(spare, max(room, 0))) - _rounded_down(sought)


def _rounded_down(kwh: Floats) -> Floats:
    powers = np.floor(np.log2(np.maximum(kwh, TOLERANCE_KWH)) / np.log2(BAND))
    return np.where(kwh > TOLERANCE_KWH, BAND**powers, 0.0)
