"""One negotiation from start to result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from accord.api.names import DomainLike, load, seeded_players
from accord.core.acts import Inform
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError, check_choice
from accord.core.events import Event, EventLog, to_json
from accord.core.negotiator import Negotiator
from accord.core.play import Game, Player, unmet_need
from accord.core.protocol import Outcome
from accord.language.spans import usage
from accord.protocols.alternating import AlternatingOffers
from accord.protocols.argumentation import Argumentation
from accord.protocols.mediation import Settlement, mediate, settle
from accord.protocols.offers import OfferProtocol

MOST_ARGUED_OFFERS = 100_000

PROTOCOLS: dict[str, type[OfferProtocol]] = {
    kind.name: kind for kind in (AlternatingOffers, Argumentation)
}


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
    protocol: str
    log: EventLog = field(repr=False, compare=False)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(self.log)

    @cached_property
    def communication(self) -> dict[str, int] | None:
        """Under argumentation: the turns taken, and the statements in proposals and arguments."""
        if self.protocol != Argumentation.name:
            return None
        said = [act.argument for _, _, act in self.log.entries() if type(act) is Inform]
        return {
            "steps": len(self.offers) + (self.outcome != "timeout"),
            "proposal_units": len(self.offers) * len(getattr(self.domain.view(0), "parts", [0])),
            "arguments": len(said),
            "argument_units": sum(argument.units for argument in said),
        }

    @cached_property
    def usage(self) -> dict[str, int] | None:
        """If a language model took part: its calls, tokens and failures."""
        totals = usage((kind, payload) for _, kind, payload in self.log.entries())
        return totals if totals["calls"] else None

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
                "protocol": self.protocol,
                "outcome": self.outcome,
                "offers": self.offers,
                "deal": self.deal,
                "time": self.time,
                "utilities": self.utilities,
                "undiscounted_utilities": self.undiscounted_utilities,
                "gains": self.gains,
                "cost": self.cost,
                "net_gains": self.net_gains,
                "communication": self.communication,
                "usage": self.usage,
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
    protocol: str | None = None,
) -> Result:
    """Play one negotiation, with the first agent opening.

    The `protocol` is "alternating-offers", unless it is "argumentation" or an agent needs that.
    `rounds` limits the number of offers, and each costs every seat `offer_cost`. Both default
    to the domain's own. An agent's exception, or IllegalActError, ends the call.
    """
    with seeded_players(agents, domain, seed) as players:
        game = set_up(load(domain, seed), players, seed, rounds, offer_cost, protocol)
        return play_out(game, seed)


def set_up(
    domain: Domain[Any],
    players: Sequence[Player],
    seed: int,
    rounds: int | None,
    offer_cost: float | None,
    protocol: str | None = None,
    opener: int = 0,
) -> Game:
    kind = _protocol_for(players, protocol)
    if rounds is None:
        rounds = domain.default_rounds
        if kind is Argumentation and (deals := getattr(domain.view(0), "deals", None)):
            # Enough for each seat to offer every deal.
            rounds = max(rounds, min(2 * len(deals) + 2, MOST_ARGUED_OFFERS))
    cost = domain.default_offer_cost if offer_cost is None else offer_cost
    return Game(domain, players, kind(rounds, cost, opener), seed, EventLog())


def refusal(negotiator: Negotiator | type[Negotiator], domain: Domain[Any]) -> str | None:
    """By the same tests as a game makes before its first move."""
    try:
        PROTOCOLS[negotiator.protocol or AlternatingOffers.name](1, 0.0).open(domain)
    except IncompatibleError as error:
        return str(error).rstrip(".")
    needs = (unmet_need(negotiator, domain.view(s), domain.seats) for s in range(domain.seats))
    return next(filter(None, needs), None)


def _protocol_for(players: Sequence[Player], asked: str | None = None) -> type[OfferProtocol]:
    needs = {player.name: need for player in players if (need := player.negotiator.protocol)}
    name = next(iter(needs.values()), AlternatingOffers.name) if asked is None else asked
    check_choice("protocol", name, list(PROTOCOLS))
    for player, need in needs.items():
        if need != name:
            raise IncompatibleError(f"{player} cannot play {name}: it needs the protocol {need}.")
    return PROTOCOLS[name]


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
        protocol=game.protocol.name,
        log=game.log,
    )
