"""What one seat of a society may know. It is all that its negotiator is ever handed."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from accord.core.acts import Act, Propose
from accord.core.domain import View
from accord.core.validation import AnyCase, Settings

MAX_PLAYERS = 100
STATES = (
    *("Cooperative", "Hostile", "Isolated", "Neutral", "Influential", "Suspicious"),
    *("Deceptive", "Diplomatic", "Charismatic", "Defensive", "Expansive", "Conciliatory"),
    *("Receptive", "Secretive", "Opportunistic", "Collaborative", "Revolutionary", "Indecisive"),
)

Thoughts = Annotated[Literal["text", "states"], AnyCase]
THOUGHTS = "text, or states for one of 18 words"


class SocietyTerms(Settings):
    """The parameters of a society, which every seat knows."""

    rounds: int = Field(5, ge=1, le=1000, description="Each is think, mingle, post")
    exchanges: int = Field(
        1, ge=0, le=100, description="Each player's chances to send a private message in a round"
    )
    memory: Annotated[Literal["full", "markov"], AnyCase] = Field(
        "full", description="full, or markov for this round and the last only"
    )
    thoughts: Thoughts = Field("text", description=THOUGHTS)
    seats: int | None = Field(
        None, ge=2, le=MAX_PLAYERS, description="One for each agent, or 4 where none are given"
    )

    def rules(self) -> dict[str, Any]:
        """Those that do not follow from who plays."""
        return self.model_dump(exclude={"seats"})


class Entry(NamedTuple):
    """A line of the board, a private message or a thought. The rules set all but the text."""

    kind: str
    round: int
    """Introductions are round 0."""
    author: int | None
    audience: tuple[int, ...] | None = None
    """None for the public board."""
    text: str = ""
    recipient: int | None = None
    amount: int | None = None
    payoff: float | None = None


class SocietyView(View[Any]):
    """A seat in a society, such as public-goods or voting.

    Its deals are its own possible moves, each with what it earns if the others add nothing.
    """

    def __init__(
        self,
        game: str,
        terms: Any,
        seat: int,
        moves: Sequence[Any],
        utilities: Sequence[float],
        reservation: float,
        stance: str | None,
        seed: int,
    ) -> None:
        self.game, self.terms, self.seat, self.stance = game, terms, seat, stance
        self.deals, self.utilities, self.reservation = moves, np.array(utilities), reservation
        self._seed = seed

    def utility(self, deal: Any) -> float:
        return float(self.utilities[self.deals.index(deal)])


def game_seed(view: SocietyView) -> int:
    """Stored replies are keyed by it. It also draws the others' stances, so no view shows it."""
    return view._seed


class SocietyTurn(NamedTuple):
    """Where a society stands. It passes for a Turn at which no offer has been made."""

    seat: int
    round: int
    rounds: int
    step: str
    """introduce, think, mingle, post, contribute or vote."""
    exchange: int
    """From 1 in a step of mingling, and otherwise 0."""
    entries: tuple[Entry, ...]
    offer: None = None
    offers_made: int = 0
    accepted: int = 0
    said: int = 0

    @property
    def time(self) -> float:
        return max(self.round - 1, 0) / self.rounds

    @property
    def is_talk(self) -> bool:
        return self.step not in ("contribute", "vote")

    def allows(self, act: Act) -> bool:
        """Whether an act of this kind belongs in this step."""
        return isinstance(act, Propose) != self.is_talk

    def features(self) -> list[float]:
        """For a learner: the time, and the coins given in the last round and in all it recalls."""
        given = [entry for entry in self.entries if entry.amount is not None]
        amounts = []
        for entries in ([entry for entry in given if entry.round == self.round - 1], given):
            own = [e.amount or 0 for e in entries if e.author == self.seat] or [0]
            others = [e.amount or 0 for e in entries if e.author != self.seat] or [0]
            amounts += [fmean(own), fmean(others), min(others), max(others)]
        return [self.time, self.round <= 1, self.round == self.rounds, *map(math.log1p, amounts)]


def step_name(step: str, exchange: int) -> str:
    return f"{step} {exchange}" if exchange else step
