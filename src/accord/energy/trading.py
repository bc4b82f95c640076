"""A day's rounds of meetings, until no notices match."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.protocol import Outcome
from accord.core.seeds import derive_seed
from accord.energy.connection import Connection
from accord.energy.meeting import Meeting
from accord.energy.notices import Stage, post_notices, stages
from accord.energy.pairing import Clerk
from accord.energy.service import Demand
from accord.energy.table import Table, blind_table, opens_blind

Hold = Callable[[Sequence[Table], Demand, int], Meeting]
"""Brings a meeting at these tables to its end, given every building's demand and a seed."""


@dataclass(frozen=True, eq=False)
class Trading:
    rounds: list[list[Meeting]]
    held_kwh: Floats
    """At the end, indexed [building, interval]."""

    @property
    def meetings(self) -> list[Meeting]:
        return [meeting for meetings in self.rounds for meeting in meetings]

    @property
    def deals(self) -> int:
        return sum(meeting.deal is not None for meeting in self.meetings)

    @property
    def outcome(self) -> Outcome | None:
        """Agreement if there was any, and otherwise how the last negotiation ended."""
        outcomes = [meeting.result.outcome for meeting in self.meetings if meeting.result]
        return "agreement" if self.deals else next(reversed(outcomes), None)

    @property
    def settlement(self) -> Floats:
        """The credit that each building earns by its deals, or pays if negative."""
        credits = np.zeros(len(self.held_kwh))
        for meeting in self.meetings:
            credits[list(meeting.table.buildings)] += meeting.table.settlement(meeting.deal)
        return credits


@dataclass
class Market:
    """One day's trading, from the given holdings."""

    connection: Connection
    demand: Demand
    held_kwh: Floats
    order: Ints
    """Of the buildings, for whatever their notices leave open."""
    hold: Hold
    seed: int
    _meetings: int = 0

    def trade(self) -> Trading:
        terms = self.connection.terms
        # Notices are in kWh, which a building that counts points does not care for.
        most = 1 if terms.utility == "points" else min(terms.trading_rounds, 10**9)
        rounds = list(islice(self._rounds(), most))
        return Trading(rounds, self.held_kwh)

    def _rounds(self) -> Iterator[list[Meeting]]:
        if opens_blind(self.connection.terms):
            first, second = self.order.tolist()
            yield [self._meet([blind_table(self.connection, (first, second))])]
        for stage in stages(self.connection.terms):
            yield from self._rounds_on_notices(stage)

    def _rounds_on_notices(self, stage: Stage) -> Iterator[list[Meeting]]:
        connection = self.connection
        notices = post_notices(connection, self.demand, self.held_kwh, stage)
        clerk = Clerk(connection, notices, stage.credit(connection.terms), self.order)
        while notices.any() and (called := clerk.meetings(notices, self.held_kwh)):
            meetings = []
            for tables in called:
                before = self.held_kwh
                meetings.append(meeting := self._meet(tables))
                # To be outbid is no failure to trade.
                tried = meeting.tables if meeting.deal is None else [meeting.table]
                clerk.record(tried, self.held_kwh - before)
            yield meetings
            notices = post_notices(connection, self.demand, self.held_kwh, stage)

    def _meet(self, tables: Sequence[Table]) -> Meeting:
        seed = derive_seed(self.seed, "meeting", self._meetings) if self._meetings else self.seed
        meeting = self.hold(tables, self.demand, seed)
        self._meetings += 1
        self.held_kwh = self.held_kwh.copy()
        self.held_kwh[list(meeting.table.buildings)] = meeting.table.after(meeting.deal)
        return meeting
