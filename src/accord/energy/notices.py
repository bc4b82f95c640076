"""All that a building discloses to be paired: roughly how much it seeks or could lend, and when."""

from enum import Enum, auto

import numpy as np

from accord.core.arrays import Floats
from accord.energy.connection import Connection
from accord.energy.service import TOLERANCE_KWH, Demand, ratio
from accord.energy.terms import Terms

BAND = 4.0
"""A notice is rounded down to a power of this, so the truth is less than this many times it."""


class Phase(Enum):
    """In the order of trading. A building never gives back capacity that it uses."""

    SPARE = auto()
    """Spare capacity goes to load that cannot move."""
    ROOM = auto()
    """What is still spare, at any time, goes to movable load that has no room yet."""
    FREED = auto()
    """Buildings shift load into their own room, and lend the capacity that this frees."""

    def credit(self, terms: Terms) -> float:
        """A lender who has to shift load is paid for that too."""
        return terms.credit + (terms.shift_discount if self is Phase.FREED else 0.0)


def phases(terms: Terms) -> list[Phase]:
    """Those that are negotiated. Pooling settles the first two by rule."""
    wanted = list(Phase) if terms.can_shift else [Phase.SPARE]
    return wanted[2:] if terms.pools else wanted


def post_notices(connection: Connection, demand: Demand, held_kwh: Floats, phase: Phase) -> Floats:
    """The kWh that each building could lend in each interval or, if negative, that it seeks.

    Of the others, a building needs to know only when any of them seeks or offers something.
    """

    def in_its_period(kwh: Floats) -> Floats:
        return connection.by_period(kwh)[..., connection.period]

    offered = np.maximum(held_kwh - demand.total, 0)
    deficit = np.maximum(demand.total - held_kwh, 0)
    room = (offered - np.minimum(deficit, demand.movable)).sum(axis=1, keepdims=True)
    sought = np.maximum(deficit - demand.movable, 0)
    if phase is Phase.FREED:
        offered += np.maximum(demand.movable - deficit, 0)
    offered *= room > TOLERANCE_KWH
    if phase is Phase.ROOM:
        on_offer = (offered > TOLERANCE_KWH).any(axis=0).astype(float)
        sought += np.maximum(-room, 0) * ratio(on_offer, in_its_period(on_offer))
    offered *= (sought > TOLERANCE_KWH).any(axis=0)
    # Whatever it lends takes up its room, so it offers no more than that in any one period.
    offered *= np.clip(ratio(room, in_its_period(offered)), 0, 1)
    return _rounded_down(offered) - _rounded_down(sought)


def _rounded_down(kwh: Floats) -> Floats:
    powers = np.floor(np.log2(np.maximum(kwh, TOLERANCE_KWH)) / np.log2(BAND) + 1e-12)
    return np.where(kwh > TOLERANCE_KWH, BAND**powers, 0.0)
