"""One day shared out: by standing rights, by pooling and by negotiation."""

import hashlib
from functools import cached_property

import numpy as np

from accord.api.playing import start
from accord.core.arrays import Floats, Ints
from accord.energy.campus import DayLoads
from accord.energy.comparison import Comparison, compare
from accord.energy.connection import Connection
from accord.energy.notices import phases
from accord.energy.pooling import Pooling, pool
from accord.energy.service import TOLERANCE_KWH, Service, demand_of, joint, serve, unmet_kwh
from accord.energy.terms import Terms
from accord.energy.trading import Market, Meeting, Talks, Trading


class Day:
    """Holdings are in kWh, indexed [building, interval]."""

    def __init__(self, loads: DayLoads, terms: Terms, talks: Talks) -> None:
        self.loads, self.terms, self.talks = loads, terms, talks
        self.connection = Connection(terms, loads.starts // 60, loads.minutes)
        self.demand = demand_of(loads.kwh, terms)

    @cached_property
    def pooling(self) -> Pooling:
        return pool(self.demand, self.connection.rights_kwh)

    @cached_property
    def market(self) -> Market:
        return Market(self.connection, self.demand, self._start, self._order, self.loads.names)

    @cached_property
    def trading(self) -> Trading:
        talks = self.talks
        trading: Trading = start(self.market, talks.agents, talks.seed, talks.rounds).result
        return trading

    @cached_property
    def mediation(self) -> Trading:
        """The same rounds, with the Nash mediator settling every meeting."""
        return self.market.mediate(self.talks.seed)

    @property
    def opening(self) -> Meeting | None:
        return next(iter(self.trading.meetings), None)

    @cached_property
    def before(self) -> Service:
        """On standing rights."""
        return serve(self.demand, self.connection.rights_kwh)

    @cached_property
    def after(self) -> Service:
        return serve(self.demand, self.trading.held_kwh)

    @property
    def settlement(self) -> Floats:
        """The credit that each building earns, or pays if negative."""
        pooled = self.terms.pooled_credit * self.pooling.lent_kwh * self.terms.pools
        return pooled + self.trading.settlement

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.connection, self.demand, self.pooling.held_kwh, self.trading.held_kwh)

    @cached_property
    def may_negotiate(self) -> bool:
        """Whether some building is short, and the terms leave that to negotiation."""
        return bool(phases(self.terms)) and self.unmet(self._start).sum() > TOLERANCE_KWH

    @property
    def kwh_above_pools(self) -> float:
        """Joint demand above each period's whole pool."""
        excess = joint(self.demand.total) - self.connection.pool_kwh
        return float(np.maximum(self.connection.by_period(excess), 0).sum())

    def unmet(self, held_kwh: Floats) -> Floats:
        """By building."""
        return unmet_kwh(self.demand, held_kwh)

    def skip_talks(self) -> None:
        """Settle the day with no meeting."""
        self.trading = self.mediation = Trading([], self._start)

    @property
    def _start(self) -> Floats:
        return self.pooling.held_kwh if self.terms.pools else self.connection.rights_kwh

    @cached_property
    def _order(self) -> Ints:
        """The buildings, by a lot drawn from their own facts and not from the files' order."""

        def lot(building: int) -> tuple[bytes, str, str]:
            own, right = self.demand.of(building), self.connection.rights_kwh[building]
            facts = np.concatenate([own.kwh.ravel(), right, own.is_main, own.shiftable])
            drawn = hashlib.sha256(f"{self.talks.seed}".encode() + (facts.round(6) + 0).tobytes())
            return drawn.digest(), self.talks.names[building], self.loads.names[building]

        return np.array(sorted(range(self.terms.buildings), key=lot))
