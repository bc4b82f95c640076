"""One negotiation from start to result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from accord.api.names import DomainLike, as_player, load
from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.core.events import Event, EventLog, to_json
from accord.core.negotiator import Negotiator
from accord.core.play import Game, Player
from accord.core.protocol import Outcome
from accord.protocols.alternating import AlternatingOffers
from accord.protocols.mediation import Settlement, mediate, settle


@dataclass(frozen=True)
class Result:
    domain: Domain[Any] = field(repr=False, compare=False)
    agents: tuple[str, ...]
    seed: int
    outcome: Outcome
    offers: tuple[Any, ...]
    deal: Any
    """None without an agreement."""
    time: float
    """When it ended, from 0 to 1."""
    utilities: tuple[float, ...]
    """Discounted to that time."""
    gains: tuple[float, ...]
    """Over the reservation value, discounted likewise, before the cost of the offers."""
    cost: float
    """What the offers cost each seat."""
    _log: EventLog = field(repr=False, compare=False)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._log)

    @property
    def undiscounted_utilities(self) -> tuple[float, ...]:
        return settle(self.domain, self.deal).utilities

    @property
    def net_gains(self) -> tuple[float, ...]:
        return tuple(gain - self.cost for gain in self.gains)

    @cached_property
    def mediator(self) -> Settlement | None:
        """What the Nash mediator reaches, or None if the domain cannot be solved."""
        return mediate(self.domain)

    @property
    def share_of_mediator(self) -> float | None:
        """The joint gain over the mediator's, or None if the mediator gains nothing."""
        if self.mediator is None or self.mediator.deal is None:
            return None
        return sum(self.gains) / sum(self.mediator.gains)

    def to_dict(self) -> dict[str, Any]:
        summary: dict[str, Any] = to_json(
            {
                "domain": self.domain.name,
                "agents": self.agents,
                "seed": self.seed,
                "outcome": self.outcome,
                "offers": self.offers,
                "deal": self.deal,
                "time": self.time,
                "utilities": self.utilities,
                "undiscounted_utilities": self.undiscounted_utilities,
                "gains": self.gains,
                "cost": self.cost,
                "net_gains": self.net_gains,
                "mediator": self.mediator and vars(self.mediator),
                "share_of_mediator": self.share_of_mediator,
            }
        )
        return {**summary, "events": [event.to_dict() for event in self.events]}


def negotiate(
    domain: DomainLike,
    agents: Sequence[str | Negotiator],
    seed: int = 0,
    rounds: int | None = None,
    *,
    offer_cost: float | None = None,
) -> Result:
    """Play alternating offers, with the first agent opening.

    `rounds` limits the number of offers, and each costs every seat `offer_cost`. Both default
    to the domain's own. An agent's exception, or IllegalActError, ends the call.
    """
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise InputError('Give a list with an agent for each seat, such as ["tom", "tom"].')
    players = [as_player(agent) for agent in agents]
    game = set_up(load(domain, seed), players, seed, rounds, offer_cost, EventLog())
    return play_out(game, seed)


def set_up(
    domain: Domain[Any],
    players: Sequence[Player],
    seed: int,
    rounds: int | None,
    offer_cost: float | None,
    log: EventLog,
) -> Game:
    protocol = AlternatingOffers(
        domain.default_rounds if rounds is None else rounds,
        domain.default_offer_cost if offer_cost is None else offer_cost,
    )
    return Game(domain, players, protocol, seed, log)


def play_out(game: Game, seed: int) -> Result:
    ending = game.play()
    settlement = settle(game.domain, ending.deal, ending.time)
    return Result(
        domain=game.domain,
        agents=tuple(player.name for player in game.players),
        seed=seed,
        outcome=ending.outcome,
        offers=tuple(game.offers),
        deal=ending.deal,
        time=ending.time,
        utilities=settlement.utilities,
        gains=settlement.gains,
        cost=game.protocol.offer_cost * len(game.offers),
        _log=game.log,
    )
