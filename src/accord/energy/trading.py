"""A day's rounds of meetings, from the standing rights until no notices match."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from accord.core.arrays import Floats
from accord.core.protocol import Outcome
from accord.core.seeds import derive_seed
from accord.energy.connection import Connection
from accord.energy.meeting import Meeting
from accord.energy.notices import Stage, notice
from accord.energy.pairing import Clerk
from accord.energy.service import Demand
from accord.energy.table import Table, blind_table, opens_blind

Hold = Callable[[Sequence[Table], Sequence[Demand], int], Meeting]
"""Brings a meeting at these tables to its end, given every building's demand and a seed."""


@dataclass(frozen=True, eq=False)
class Trading:
    rounds: list[list[Meeting]]
    held_kwh: Floats
    """At the end, indexed [building, period]."""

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
        """The credit that each building earns, or pays if negative."""
        credits = np.zeros(len(self.held_kwh))
        for meeting in self.meetings:
            credits[list(meeting.table.buildings)] += meeting.table.settlement(meeting.deal)
        return credits


def trade(connection: Connection, demands: Sequence[Demand], hold: Hold, seed: int) -> Trading:
    market = _Market(connection, demands, hold, seed)
    terms = connection.terms
    # Notices are in kWh, which a building that counts points does not care for.
    most = 1 if terms.utility == "points" else min(terms.trading_rounds, 10**9)
    return Trading(list(islice(market.rounds(), most)), market.held_kwh)


class _Market:
    def __init__(
        self, connection: Connection, demands: Sequence[Demand], hold: Hold, seed: int
    ) -> None:
        self._connection, self._demands, self._hold, self._seed = connection, demands, hold, seed
        self.held_kwh = connection.rights_kwh.copy()
        self._meetings = 0

    def rounds(self) -> Iterator[list[Meeting]]:
        terms = self._connection.terms
        if opens_blind(terms):
            yield [self._meet([blind_table(self._connection)])]
        for stage in Stage if terms.can_shift else [Stage.SPARE]:
            yield from self._rounds_on_notices(stage)

    def _rounds_on_notices(self, stage: Stage) -> Iterator[list[Meeting]]:
        def post(building: int) -> Floats:
            return notice(self._demands[building], self.held_kwh[building], stage)

        notices = np.array([post(building) for building in range(len(self._demands))])
        clerk = Clerk(self._connection, notices, stage.credit(self._connection.terms))
        while called := clerk.meetings(notices, self.held_kwh):
            meetings = []
            for tables in called:
                before = self.held_kwh.copy()
                meetings.append(meeting := self._meet(tables))
                # To be outbid is no failure to trade.
                tried = meeting.tables if meeting.deal is None else [meeting.table]
                clerk.record(tried, self.held_kwh - before)
                for building in meeting.table.buildings:
                    notices[building] = post(building)
            yield meetings

    def _meet(self, tables: Sequence[Table]) -> Meeting:
        seed = derive_seed(self._seed, "meeting", self._meetings) if self._meetings else self._seed
        meeting = self._hold(tables, self._demands, seed)
        self._meetings += 1
        self.held_kwh[list(meeting.table.buildings)] = meeting.table.after(meeting.deal)
        return meeting
