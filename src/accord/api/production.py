"""A whole Queue-Stack game: rounds of allocation and negotiation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from accord.api.names import DomainLike, load, seeded_players
from accord.api.negotiation import Result, play_out, set_up
from accord.core.errors import IncompatibleError
from accord.core.events import to_json
from accord.core.negotiator import Negotiator
from accord.core.play import Player
from accord.core.seeds import derive_seed, generator
from accord.domains.queue_stack.bundles import Exchange
from accord.domains.queue_stack.domain import QueueStack
from accord.protocols.mediation import mediate


@dataclass(frozen=True)
class Round:
    domain: QueueStack = field(repr=False, compare=False)
    opener: int | None
    """None under the mediator, as is the negotiation."""
    negotiation: Result | None = field(repr=False)
    deal: Exchange | None
    rewards: tuple[int, ...]
    """So far, once the deal is carried out."""

    def to_dict(self) -> dict[str, Any]:
        result = self.negotiation
        fields = {
            "round": self.domain.number,
            "queues": [held.queue for held in self.domain.holdings],
            "stacks": [held.stack for held in self.domain.holdings],
            "opener": self.opener,
            "deal": self.deal,
            "rewards": self.rewards,
            "communication": result and result.communication,
        }
        return {key: to_json(value) for key, value in fields.items()}


@dataclass(frozen=True)
class Production:
    rounds: tuple[Round, ...] = field(repr=False)
    rewards: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"rewards": list(self.rewards), "rounds": [each.to_dict() for each in self.rounds]}


def play_queue_stack(
    domain: DomainLike = "queue-stack",
    agents: Sequence[str | Negotiator] | None = None,
    seed: int = 0,
) -> Production:
    """Play from the domain's round to the last. Without agents, the Nash mediator makes the deals.

    A seed gives the same resources and the same openers whoever plays.
    """
    current = load(domain, seed)
    if not isinstance(current, QueueStack):
        raise IncompatibleError(f"{current.name} is not the Queue-Stack game. Give queue-stack.")
    if agents is None:
        return _produce(current, None, seed)
    with seeded_players(agents, current, seed) as players:
        return _produce(current, players, seed)


def _produce(current: QueueStack, players: Sequence[Player] | None, seed: int) -> Production:
    openers = generator(seed, "openers").integers(2, size=current.rules.rounds).tolist()
    rounds = []
    while True:
        if players is None:
            settlement = mediate(current)
            opener, result, deal = None, None, settlement.deal if settlement else None
        else:
            opener, own_seed = (
                openers[current.number - 1],
                derive_seed(seed, "round", current.number),
            )
            game = set_up(current, players, own_seed, None, None, opener=opener)
            result = play_out(game, own_seed)
            deal = result.deal
        holdings = current.settled(deal)
        rounds.append(
            Round(current, opener, result, deal, tuple(held.rewards for held in holdings))
        )
        if current.number == current.rules.rounds:
            return Production(tuple(rounds), rounds[-1].rewards)
        current = current.next_round(holdings)
