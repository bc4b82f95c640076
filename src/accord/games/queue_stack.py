"""A whole Queue-Stack game: rounds of allocation and negotiation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from accord.core.events import EventLog, to_json
from accord.core.rules import Announcement, GameResult
from accord.core.seeds import derive_seed, generator
from accord.domains.queue_stack.bundles import Exchange
from accord.domains.queue_stack.domain import QueueStack
from accord.games.presentation import QueueStackGamePresentation
from accord.games.result import Result
from accord.games.stages import Interlude, Stage, Staged, StagedState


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
    log: EventLog = field(default_factory=EventLog, repr=False, compare=False)
    """Empty under the mediator."""

    def to_dict(self) -> dict[str, Any]:
        return {"rewards": list(self.rewards), "rounds": [each.to_dict() for each in self.rounds]}


class _Progress(NamedTuple):
    seed: int
    rounds: tuple[Round, ...] = ()
    """Without their negotiations."""

    def production(self, negotiations: Sequence[Result] = ()) -> Production:
        """Without negotiations, as the mediator made it."""
        rounds = [replace(each, opener=None) for each in self.rounds]
        if negotiations:
            pairs = zip(self.rounds, negotiations, strict=True)
            rounds = [replace(each, negotiation=result) for each, result in pairs]
        return Production(tuple(rounds), rounds[-1].rewards)


class QueueStackGame(Staged[_Progress]):
    """From one round to the last. A seat's payoff is the products that it sells."""

    name = "queue-stack-game"
    presentation = QueueStackGamePresentation

    def __init__(self, first: QueueStack) -> None:
        self._first = first

    def begin(self, seed: int) -> Interlude[_Progress]:
        return Interlude(_Progress(seed), (), _stage(self._first, seed))

    def resume(self, progress: _Progress, stage: Stage, deal: Any) -> Interlude[_Progress]:
        domain = stage.domain
        assert isinstance(domain, QueueStack)
        holdings = domain.settled(deal)
        rewards = tuple(held.rewards for held in holdings)
        played = Round(domain, stage.opener, None, deal, rewards)
        sales = [Announcement("sales", {"sold": sold}, n, (n,)) for n, sold in enumerate(rewards)]
        is_last = domain.number == domain.rules.rounds
        following = None if is_last else _stage(domain.next_round(holdings), progress.seed)
        return Interlude(_Progress(progress.seed, (*progress.rounds, played)), sales, following)

    def payoffs(self, state: StagedState[_Progress]) -> Sequence[float]:
        return state.progress.rounds[-1].rewards

    def result(self, state: StagedState[_Progress], played: GameResult) -> Production:
        return replace(state.progress.production(played.negotiations), log=played.log)


def _stage(domain: QueueStack, seed: int) -> Stage:
    number = domain.number
    opener = int(generator(seed, "openers").integers(2, size=domain.rules.rounds)[number - 1])
    return Stage(f"Round {number}", domain, (0, 1), derive_seed(seed, "round", number), opener)
