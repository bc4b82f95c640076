"""A day's rounds of meetings, until no notices match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.negotiator import Negotiator
from accord.core.rules import GameResult
from accord.core.seeds import derive_seed
from accord.core.splits import ChipDeal
from accord.energy.connection import Connection
from accord.energy.domain import SharedConnection
from accord.energy.notices import Phase, phases, post_notices
from accord.energy.pairing import Clerk
from accord.energy.presentation import MarketPresentation
from accord.energy.service import Demand
from accord.energy.table import Table, blind_table, opens_blind
from accord.games.mediation import settle
from accord.games.one_shot import Contest, OneShot
from accord.games.result import Outcome, Result
from accord.games.stages import Interlude, Stage, Staged, StagedState, mediated


@dataclass(frozen=True)
class Talks:
    """Who negotiates for the buildings, and for how long."""

    agents: Sequence[str | Negotiator]
    """One for each building."""
    seed: int
    rounds: int | None

    @property
    def names(self) -> list[str]:
        return [each if isinstance(each, str) else type(each).__name__ for each in self.agents]


@dataclass(frozen=True, eq=False)
class Meeting:
    tables: Sequence[Table]
    """One, or under the one-shot protocol the allocator's and then the competitor's."""
    table: Table
    """The one at which the deal was made, or the first."""
    deal: ChipDeal | None
    gains: tuple[float, ...]
    """By seat."""
    result: Result | None = None
    """None where the mediator settled it."""

    @property
    def buildings(self) -> list[int]:
        """By seat."""
        return list(_buildings(self.tables))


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


class _Progress(NamedTuple):
    seed: int
    held_kwh: Floats
    phases: Sequence[Phase]
    """Those still to come."""
    rounds: tuple[tuple[Meeting, ...], ...] = ()
    called: Sequence[Sequence[Table]] = ()
    """The tables of each meeting that this round has yet to hold."""
    clerk: Clerk | None = None
    """Of the phase under way."""

    def trading(self, results: Sequence[Result] = ()) -> Trading:
        left = iter(results)
        rounds = [[replace(each, result=next(left, None)) for each in held] for held in self.rounds]
        return Trading(rounds, self.held_kwh)


@dataclass(eq=False)
class Market(Staged[_Progress]):
    """One day's trading, from the given holdings. A payoff is what a building's deals gain it."""

    connection: Connection
    demand: Demand
    held_kwh: Floats
    order: Ints
    """Of the buildings, for whatever their notices leave open."""
    names: Sequence[str]
    is_mediated: bool = False
    name = "campus"
    presentation = MarketPresentation

    def __post_init__(self) -> None:
        self.seats = len(self.order)

    def mediate(self, seed: int) -> Trading:
        """The same rounds, with the Nash deal of each meeting's first table."""
        return mediated(replace(self, is_mediated=True), seed).trading()

    def begin(self, seed: int) -> Interlude[_Progress]:
        terms = self.connection.terms
        progress = _Progress(seed, self.held_kwh, phases(terms))
        if opens_blind(terms):
            first, second = self.order.tolist()
            table = blind_table(self.connection, (first, second))
            progress = progress._replace(rounds=((),), called=[[table]])
        return self._next_meeting(progress)

    def resume(self, progress: _Progress, stage: Stage, deal: Any) -> Interlude[_Progress]:
        tables, *called = progress.called
        gains, seat = settle(stage.domain, deal).gains, 0
        if isinstance(stage.domain, Contest):
            seat, deal = deal or (0, None)
        meeting = Meeting(tables[: len(stage.seats) - 1], tables[seat], deal, gains)
        held_kwh, clerk = progress.held_kwh.copy(), progress.clerk
        held_kwh[list(meeting.table.buildings)] = meeting.table.after(deal)
        # To be outbid is no failure to trade.
        tried = meeting.tables if deal is None else [meeting.table]
        clerk = clerk and clerk.after(tried, held_kwh - progress.held_kwh)
        rounds = (*progress.rounds[:-1], (*progress.rounds[-1], meeting))
        return self._next_meeting(
            progress._replace(held_kwh=held_kwh, rounds=rounds, called=called, clerk=clerk)
        )

    def payoffs(self, state: StagedState[_Progress]) -> Sequence[float]:
        gains = np.zeros(self.seats)
        for meetings in state.progress.rounds:
            for meeting in meetings:
                gains[meeting.buildings] += meeting.gains
        return list(gains.tolist())

    def result(self, state: StagedState[_Progress], played: GameResult) -> Trading:
        return state.progress.trading(played.negotiations)

    def _next_meeting(self, progress: _Progress) -> Interlude[_Progress]:
        progress = progress if progress.called else self._next_round(progress)
        if not progress.called:
            return Interlude(progress)
        tables, held = progress.called[0], sum(map(len, progress.rounds))
        seed = derive_seed(progress.seed, "meeting", held) if held else progress.seed
        title = f"Round {len(progress.rounds)}, meeting {len(progress.rounds[-1]) + 1}"
        if self.is_mediated or self.connection.terms.protocol == "pairwise":
            domain = SharedConnection(tables[0], self.demand, seed)
            stage = Stage(title, domain, tables[0].buildings, seed)
        else:
            contest = Contest([SharedConnection(table, self.demand, seed) for table in tables])
            stage = Stage(title, contest, _buildings(tables), seed, protocol=OneShot())
        return Interlude(progress, (), stage._replace(has_new_negotiators=True))

    def _next_round(self, progress: _Progress) -> _Progress:
        """With no meetings called, if the day's trading is over."""
        connection, terms = self.connection, self.connection.terms
        # Notices are in kWh, which a building that counts points does not care for.
        most = 1 if terms.utility == "points" else terms.trading_rounds
        while progress.phases and len(progress.rounds) < most:
            phase, held_kwh = progress.phases[0], progress.held_kwh
            notices = post_notices(connection, self.demand, held_kwh, phase)
            clerk = progress.clerk or Clerk(connection, notices, phase.credit(terms), self.order)
            if notices.any() and (called := clerk.meetings(notices, held_kwh)):
                return progress._replace(rounds=(*progress.rounds, ()), called=called, clerk=clerk)
            progress = progress._replace(phases=progress.phases[1:], clerk=None)
        return progress


def _buildings(tables: Sequence[Table]) -> tuple[int, ...]:
    """Those that open at each table, and then the one that they all meet."""
    return (*(table.buildings[0] for table in tables), tables[0].buildings[1])
