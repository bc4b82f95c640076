"""A mind at the table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from accord.core.acts import Act
from accord.core.claims import Claim
from accord.core.clock import Clock
from accord.core.domain import View
from accord.core.seeds import generator

Emit = Callable[[str, Mapping[str, Any]], object]


class Turn(NamedTuple):
    """Where the negotiation stands when a seat is to act."""

    seat: int
    offer: Any
    """The standing offer, or None before the first."""
    offers_made: int
    rounds: int
    """The most offers that can be made. The offer that reaches it goes unanswered."""
    accepted: int = 0
    """How many seats have accepted the standing offer, apart from the one that made it."""
    said: int = 0
    """How many messages this seat has sent in this turn."""

    @property
    def time(self) -> float:
        """How much of the limit is used, from 0 to 1."""
        return self.offers_made / self.rounds


def _as_it_is(given: Any) -> Any:
    """A default that can be pickled with its negotiator, as a lambda cannot."""
    return given


@dataclass(frozen=True)
class Context:
    """What a negotiator is given for one game, besides its view."""

    seed: int
    offer_cost: float
    """What each offer costs every seat."""
    emit: Emit
    """Record an event, with a kind and a JSON payload, that only this seat can see."""
    rounds: int = 100
    seats: int = 2
    check_offer: Callable[[Any], Any] = _as_it_is
    """The deal in the domain's own type. Raises IllegalActError if this seat may not offer it."""
    clock: Clock | None = None
    """If the game has a deadline in seconds."""
    answer: Callable[[str], object] = _as_it_is
    """While `observe` is handed another seat's `Say`: say this back at once, out of turn."""
    may_answer: Callable[[], bool] = bool
    """Whether an answer would now be sent. None is to a message that is itself an answer."""

    @cached_property
    def rng(self) -> np.random.Generator:
        return generator(self.seed)


class Negotiator(ABC):
    """Observes acts and chooses one. Only `act` must be written.

    One instance may play many games in a row, and keep what it learns. `start` begins each.
    """

    needs: tuple[type | tuple[type, ...], ...] = ()
    """The capabilities that its view must have. Of those in a nested tuple, one is enough."""
    protocol: str | None = None
    """The name of the only protocol that it can play, if it needs more than alternating offers."""
    most_seats: int | None = None
    """The largest table at which its reasoning has a meaning."""
    uses_model: bool = False
    """Whether it calls a language model, so that a study allows it the time and a budget."""
    warm_up_games: tuple[tuple[str, str], ...] = ()
    """A domain and an agent for each game that a study plays first, to compile its code."""

    view: Any
    context: Context

    def start(self, view: View[Any], context: Context) -> None:
        self.view = view
        self.context = context

    def observe(self, seat: int, act: Act) -> None:  # noqa: B027 - optional to override
        """Hear of an act by any seat, this one included."""

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:  # noqa: B027
        """Hear what a partner says that it cares for, if a voice listens for this negotiator.

        `trust` is the chance that the partner tells the truth, before its offers are weighed.
        """

    @abstractmethod
    def act(self, turn: Turn) -> Act: ...

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> ArrayLike | None:
        """Its opponent model: what it now believes each deal is worth to that partner.

        The scale is its own, and only the order is scored. None if it has no such belief. It may
        be asked at any time after `start`, and being asked must not change how it plays.
        """
        return None

    async def act_async(self, turn: Turn, session: Any) -> Act:
        """`act`, for when seats think at once. The calls made in one session share batches."""
        return self.act(turn)
