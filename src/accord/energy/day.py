"""One day traded, with what the result means in kWh."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.energy.comparison import Comparison, compare
from accord.energy.connection import Connection
from accord.energy.loads import DayLoads
from accord.energy.meeting import Meeting, Talks, mediated
from accord.energy.service import TOLERANCE_KWH, Service, serve, unmet_kwh
from accord.energy.terms import Terms
from accord.energy.trading import Trading, trade


@dataclass(frozen=True, eq=False)
class Plan:
    """A division of the pools. Arrays are indexed by building, then by period and use."""

    allocation: Floats
    services: tuple[Service, ...]

    @property
    def unmet(self) -> Floats:
        return np.asarray(self.unmet_by_period.sum(axis=1))

    @property
    def unmet_by_period(self) -> Floats:
        return np.array([service.unmet.sum(axis=1) for service in self.services])


class Day:
    def __init__(self, loads: DayLoads, terms: Terms, talks: Talks) -> None:
        self.loads, self.terms, self.talks = loads, terms, talks
        self.connection = Connection(terms, loads.hours)
        self.demands = self.connection.demands(loads)

    def plan(self, allocation: Floats) -> Plan:
        return Plan(allocation, tuple(map(serve, self.demands, allocation)))

    @cached_property
    def trading(self) -> Trading:
        return trade(self.connection, self.demands, self.talks.hold, self.talks.seed)

    @cached_property
    def mediation(self) -> Trading:
        """The same rounds, with the Nash mediator settling every meeting."""
        return trade(self.connection, self.demands, mediated, self.talks.seed)

    @property
    def opening(self) -> Meeting | None:
        return next(iter(self.trading.meetings), None)

    @cached_property
    def before(self) -> Plan:
        return self.plan(self.connection.rights_kwh)

    @cached_property
    def after(self) -> Plan:
        return self.plan(self.trading.held_kwh)

    @cached_property
    def mediated(self) -> Plan:
        return self.plan(self.mediation.held_kwh)

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.connection, self.demands, self.after.allocation)

    @cached_property
    def unmet_kwh(self) -> float:
        """On standing rights alone."""
        return float(unmet_kwh(self.demands, self.connection.rights_kwh).sum())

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
