"""The negotiated schedule beside other ways to divide the pools."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.core.arrays import Floats
from accord.energy.connection import Connection
from accord.energy.optimum import least_unmet_kwh
from accord.energy.service import TOLERANCE_KWH, Demand, joint, unmet_kwh

LABELS = {
    "standing_rights": "Standing rights",
    "equal_shares": "Equal shares",
    "proportional_shares": "Shares in proportion to demand",
    "pooled": "Spare capacity pooled",
    "negotiated": "Negotiated",
    "optimum": "Optimum",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Unmet kWh, by building."""

    standing_rights: Floats
    equal_shares: Floats
    proportional_shares: Floats
    pooled: Floats
    negotiated: Floats
    optimum: float
    """In all, since many divisions reach it."""

    def __add__(self, other: "Comparison") -> "Comparison":
        return Comparison(**{way: getattr(self, way) + getattr(other, way) for way in LABELS})

    @property
    def share_of_optimum(self) -> float | None:
        """The unmet demand that the schedule removes, over what the optimum removes."""
        before = float(self.standing_rights.sum())
        if before - self.optimum <= max(1e-9 * before, TOLERANCE_KWH):
            return None
        return (before - float(self.negotiated.sum())) / (before - self.optimum)

    def to_json(self) -> dict[str, Any]:
        def entry(way: str) -> dict[str, Any]:
            unmet = getattr(self, way)
            harm = 0 if way == "optimum" else unmet - self.standing_rights
            worse_off = int(np.count_nonzero(harm > TOLERANCE_KWH))
            return {"unmet_kwh": float(np.sum(unmet)), "buildings_worse_off": worse_off}

        return {way: entry(way) for way in LABELS}


def compare(
    connection: Connection, demand: Demand, pooled: Floats, negotiated: Floats
) -> Comparison:
    equal, drawn = np.ones(len(demand.kwh)), np.maximum(demand.total, 0).sum(axis=1)
    return Comparison(
        standing_rights=unmet_kwh(demand, connection.rights_kwh),
        equal_shares=unmet_kwh(demand, connection.divided(equal)),
        proportional_shares=unmet_kwh(demand, connection.divided(drawn if drawn.any() else equal)),
        pooled=unmet_kwh(demand, pooled),
        negotiated=unmet_kwh(demand, negotiated),
        optimum=least_unmet_kwh(joint(demand.total), joint(demand.movable), connection.pool_kwh),
    )


def share_removed(before: float, after: float) -> float | None:
    return None if before <= TOLERANCE_KWH else (before - after) / before
