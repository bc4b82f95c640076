"""One day negotiated, with what any deal would mean in kWh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.api.negotiation import Result, negotiate
from accord.core.arrays import Floats, Ints
from accord.core.negotiator import Negotiator
from accord.core.splits import ChipDeal
from accord.energy.connection import Connection
from accord.energy.domain import TOLERANCE_KWH, SharedConnection
from accord.energy.loads import DayLoads
from accord.energy.service import Service, serve
from accord.energy.terms import Terms


@dataclass(frozen=True, eq=False)
class Plan:
    """A deal in kWh. Arrays are indexed by building, then by period and use."""

    allocation: Floats
    services: tuple[Service, ...]
    settlement: Floats
    """The credit that each building earns, or pays if negative."""

    @property
    def unmet(self) -> Floats:
        return np.array([service.unmet.sum() for service in self.services])


@dataclass(frozen=True)
class Talks:
    agents: Sequence[str | Negotiator]
    seed: int
    rounds: int | None


class Day:
    def __init__(self, loads: DayLoads, terms: Terms, talks: Talks) -> None:
        self.loads, self._talks = loads, talks
        self.connection = Connection(terms, loads.hours)
        self.demands = self.connection.demands(loads)

    def plan(self, deal: ChipDeal | None) -> Plan:
        allocation, terms = self.connection.allocation(deal), self.connection.terms
        handed_over = (self.connection.rights_kwh - allocation).sum(axis=1)
        credit = terms.credit if terms.utility == "kwh" else 0.0
        return Plan(allocation, tuple(map(serve, self.demands, allocation)), credit * handed_over)

    def negotiate(self) -> Result:
        domain = SharedConnection(self.connection, self.demands, self._talks.seed)
        return negotiate(domain, self._talks.agents, self._talks.seed, self._talks.rounds)

    @cached_property
    def negotiation(self) -> Result:
        return self.negotiate()

    @cached_property
    def before(self) -> Plan:
        return self.plan(None)

    @cached_property
    def after(self) -> Plan:
        return self.plan(self.negotiation.deal)

    @cached_property
    def mediated(self) -> Plan:
        mediator = self.negotiation.mediator
        return self.plan(mediator.deal if mediator else None)

    @property
    def unmet_kwh(self) -> float:
        """On standing rights alone."""
        return float(self.before.unmet.sum())

    @property
    def kwh_above_pools(self) -> float:
        """Joint demand above each period's pool, which no split of those pools can serve."""
        joint = self.connection.in_period @ self.joint_kw
        return float(np.maximum(joint - self.connection.pool_kwh, 0).sum())

    @cached_property
    def joint_kw(self) -> Floats:
        return np.asarray(self.loads.kwh.sum(axis=(0, 2)))

    @cached_property
    def limit_kw(self) -> Floats:
        return np.take(self.connection.limit_kw, self.connection.slot_period)

    @cached_property
    def slots_above_limit(self) -> Ints:
        return np.flatnonzero(self.joint_kw > self.limit_kw + TOLERANCE_KWH)

    @property
    def kwh_above_limit(self) -> float:
        return float((self.joint_kw - self.limit_kw)[self.slots_above_limit].sum())


def share_removed(before: float, after: float) -> float | None:
    return None if before <= TOLERANCE_KWH else (before - after) / before
