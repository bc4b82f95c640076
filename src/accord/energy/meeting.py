"""One meeting: the buildings negotiate, or a mediator who knows their loads settles it."""

from collections.abc import Sequence
from dataclasses import dataclass

from accord.api.names import seeded_players
from accord.api.negotiation import Result, negotiate, play_out
from accord.core.negotiator import Negotiator
from accord.core.splits import ChipDeal
from accord.energy.domain import SharedConnection
from accord.energy.service import Demand
from accord.energy.table import Table
from accord.protocols.mediation import mediate
from accord.protocols.one_shot import one_shot


@dataclass(frozen=True, eq=False)
class Meeting:
    tables: Sequence[Table]
    """One, or under the one-shot protocol the allocator's and then the competitor's."""
    table: Table
    """The one at which the deal was made, or the first."""
    deal: ChipDeal | None
    result: Result | None = None
    """None where the mediator settled it."""

    @property
    def buildings(self) -> list[int]:
        """By seat."""
        return [*(table.buildings[0] for table in self.tables), self.table.buildings[1]]


@dataclass(frozen=True)
class Talks:
    agents: Sequence[str | Negotiator]
    """One for each building."""
    seed: int
    rounds: int | None

    @property
    def names(self) -> list[str]:
        return [each if isinstance(each, str) else type(each).__name__ for each in self.agents]

    def hold(self, tables: Sequence[Table], demand: Demand, seed: int) -> Meeting:
        domains = [SharedConnection(table, demand, seed) for table in tables]
        first = tables[0]
        if first.connection.terms.protocol == "pairwise":
            agents = [self.agents[building] for building in first.buildings]
            result = negotiate(domains[0], agents, seed, self.rounds)
            return Meeting(tables, first, result.deal, result)
        agents = [self.agents[table.buildings[0]] for table in tables]
        with seeded_players(agents, domains[0], seed) as proposers:
            result = play_out(one_shot(domains, proposers, seed), seed)
        seat, deal = result.deal or (0, None)
        return Meeting(tables, tables[seat], deal, result)


def mediated(tables: Sequence[Table], demand: Demand, seed: int) -> Meeting:
    """The Nash deal of the first table."""
    settlement = mediate(SharedConnection(tables[0], demand, seed))
    return Meeting(tables[:1], tables[0], settlement.deal if settlement else None)
