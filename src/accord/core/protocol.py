"""Who may do what, when. A protocol is only rules: `play` drives negotiators through them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

from accord.core.acts import Act
from accord.core.domain import Domain
from accord.core.negotiator import Turn

Outcome = Literal["agreement", "withdrawal", "timeout"]


@dataclass(frozen=True, slots=True)
class Ending:
    outcome: Outcome
    time: float
    """From 0 to 1, as in a turn."""
    deal: Any = None


class Protocol(ABC):
    name: str
    offer_cost: float

    @abstractmethod
    def open(self, domain: Domain[Any]) -> Turn:
        """The first turn. Raises IncompatibleError if the domain cannot be played this way."""

    @abstractmethod
    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        """The act as others will see it. Raises IllegalActError with the reason."""

    def audience(self, turn: Turn) -> tuple[int, ...] | None:
        """The seats that hear of this turn's act, or None for all."""
        return None

    @abstractmethod
    def advance(self, domain: Domain[Any], turn: Turn, act: Act) -> Turn | Ending:
        """What follows an admitted act."""
