"""How a building spends its allowance on its demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.core.arrays import Floats
from accord.energy.loads import USES

MAIN_WEIGHT = 2.0
TOLERANCE_KWH = 1e-6


@dataclass(frozen=True, eq=False)
class Demand:
    kwh: Floats
    """Indexed [period, use]."""
    main_use: int
    shiftable: Floats
    """The share of each use that can run in another period."""

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.kwh.sum(axis=1))

    @cached_property
    def movable(self) -> Floats:
        """The kWh of each period that can run in another."""
        return self.kwh @ self.shiftable


@dataclass(frozen=True, eq=False)
class Shortfall:
    """In kWh, indexed [allowance, period]."""

    unmet: Floats
    unmet_main: Floats
    """The part of `unmet` that falls on the main use."""
    shifted: Floats
    """Demand of this period that runs in others."""


def shortfall(demand: Demand, allowances: Floats) -> Shortfall:
    """Shift what can be shifted into spare capacity, then serve the main use first."""
    deficit = np.maximum(demand.total - allowances, 0)
    main = demand.kwh[:, demand.main_use]
    shifted = np.zeros_like(deficit)
    if demand.shiftable.any():
        spare = np.maximum(allowances - demand.total, 0).sum(axis=1, keepdims=True)
        wanted = np.minimum(deficit, demand.movable)
        shifted = _portions(wanted) * np.minimum(spare, wanted.sum(axis=1, keepdims=True))
        main = main - shifted * _portions(demand.kwh * demand.shiftable)[:, demand.main_use]
    return Shortfall(np.maximum(deficit - shifted, 0), np.maximum(main - allowances, 0), shifted)


def unmet_kwh(demands: Sequence[Demand], allocation: Floats) -> Floats:
    """Each building's total, from its kWh indexed [building, period]."""
    pairs = zip(demands, allocation, strict=True)
    return np.array([shortfall(demand, held[None]).unmet.sum() for demand, held in pairs])


@dataclass(frozen=True, eq=False)
class Service:
    """In kWh, indexed [period, use]. Served = demand - unmet - shifted out + shifted in."""

    served: Floats
    unmet: Floats
    shifted_out: Floats
    shifted_in: Floats


def serve(demand: Demand, allowance: Floats) -> Service:
    """One allowance in detail. The uses other than the main one go short in proportion."""
    short = shortfall(demand, allowance[None])
    shifted_out = short.shifted.T * _portions(demand.kwh * demand.shiftable)
    spare = np.maximum(allowance - demand.total, 0)
    shifted_in = np.outer(_portions(spare), shifted_out.sum(axis=0))
    is_main = np.arange(len(USES)) == demand.main_use
    others = _portions((demand.kwh - shifted_out) * ~is_main)
    unmet = short.unmet_main.T * is_main + (short.unmet - short.unmet_main).T * others
    return Service(demand.kwh - unmet - shifted_out + shifted_in, unmet, shifted_out, shifted_in)


def _portions(amounts: Floats) -> Floats:
    """Each amount's share of its row, or zero in an empty row."""
    totals = amounts.sum(axis=-1, keepdims=True)
    portions: Floats = np.divide(amounts, totals, out=np.zeros_like(amounts), where=totals > 0)
    return portions
