"""How a building spends its allowance on its demand, interval by interval."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.energy.loads import USES
from accord.energy.terms import Terms

MAIN_WEIGHT = 2.0
TOLERANCE_KWH = 1e-6


@dataclass(frozen=True, eq=False)
class Demand:
    """One building's day, or every building's along a first axis."""

    kwh: Floats
    """Indexed [interval, use]. A use is negative where generation outweighs it."""
    is_main: Bools
    """By use."""
    shiftable: Floats
    """The share of each use that can run at another time."""

    def of(self, buildings: int | list[int]) -> "Demand":
        return Demand(self.kwh[buildings], self.is_main[buildings], self.shiftable[buildings])

    def during(self, intervals: Ints) -> "Demand":
        return replace(self, kwh=self.kwh[..., intervals, :])

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.kwh.sum(axis=-1))

    @cached_property
    def used(self) -> Floats:
        """The part of `kwh` that could go unmet."""
        return np.maximum(self.kwh, 0)

    @cached_property
    def movable_by_use(self) -> Floats:
        return self.used * self.shiftable[..., None, :]

    @cached_property
    def movable(self) -> Floats:
        """The kWh of each interval that can run in another."""
        return np.asarray((self.used @ self.shiftable[..., None])[..., 0])

    @cached_property
    def least(self) -> Floats:
        """What it draws with every use switched off: nothing, or its export."""
        return np.asarray(self.total - self.used.sum(axis=-1))


def demand_of(kwh: Floats, terms: Terms) -> Demand:
    """Every building's, from kWh indexed [building, interval, use]."""
    is_main = [[use == main for use in USES] for main in terms.main_use]
    shares = [{str(use): share for use, share in each.items()} for each in terms.shiftable]
    shiftable = [[each.get(use, 0.0) for use in USES] for each in shares]
    shape = (len(kwh), len(USES))
    return Demand(kwh, np.broadcast_to(is_main, shape), np.broadcast_to(shiftable, shape))


class Shortfall(NamedTuple):
    """In kWh, with the shape of the allowances."""

    unmet: Floats
    shifted: Floats
    """Demand of this interval that runs in others."""


def shortfall(demand: Demand, allowances: Floats) -> Shortfall:
    """What the allowances do not cover is shifted into their room, as far as it can be."""
    deficit = np.maximum(demand.total - allowances, 0)
    if not demand.shiftable.any():
        return Shortfall(deficit, np.zeros_like(deficit))
    room = np.maximum(allowances - demand.total, 0).sum(axis=-1, keepdims=True)
    wanted = np.minimum(deficit, demand.movable)
    shifted = portions(wanted) * np.minimum(room, wanted.sum(axis=-1, keepdims=True))
    return Shortfall(np.maximum(deficit - shifted, 0), shifted)


def unmet_kwh(demand: Demand, allowances: Floats) -> Floats:
    """Over the day."""
    return np.asarray(shortfall(demand, allowances).unmet.sum(axis=-1))


def unmet_main(demand: Demand, short: Shortfall) -> Floats:
    """The part of the unmet demand that falls on the main use, which is served first."""
    is_other = ~demand.is_main[..., None, :]
    others = (demand.used * is_other).sum(axis=-1)
    if demand.shiftable.any():
        others = others - short.shifted * (portions(demand.movable_by_use) * is_other).sum(axis=-1)
    return np.asarray(np.maximum(short.unmet - others, 0))


@dataclass(frozen=True, eq=False)
class Service:
    """In kWh, with the shape of the demand. Served = demand - unmet - shifted out + shifted in."""

    served: Floats
    unmet: Floats
    shifted_out: Floats
    shifted_in: Floats


def serve(demand: Demand, allowances: Floats) -> Service:
    """The shortfall by use. The uses other than the main one go short in proportion."""
    short, is_main = shortfall(demand, allowances), demand.is_main[..., None, :]
    shifted_out = short.shifted[..., None] * portions(demand.movable_by_use)
    spare = np.maximum(allowances - demand.total, 0)
    shifted_in = portions(spare)[..., None] * shifted_out.sum(axis=-2, keepdims=True)
    main, others = unmet_main(demand, short), portions((demand.used - shifted_out) * ~is_main)
    unmet = main[..., None] * is_main + (short.unmet - main)[..., None] * others
    return Service(demand.kwh - unmet - shifted_out + shifted_in, unmet, shifted_out, shifted_in)


def portions(amounts: Floats) -> Floats:
    """Each amount's share of its row, or zero in an empty row."""
    return ratio(amounts, amounts.sum(axis=-1, keepdims=True))


def ratio(part: Floats, whole: Floats) -> Floats:
    """Zero where the whole is."""
    shape = np.broadcast_shapes(part.shape, whole.shape)
    return np.asarray(np.divide(part, whole, out=np.zeros(shape), where=whole > 0))


def joint(amounts: Floats) -> Floats:
    """The sum over buildings, the same to the last bit in whatever order they come."""
    return np.asarray(np.sort(amounts, axis=0).sum(axis=0))
