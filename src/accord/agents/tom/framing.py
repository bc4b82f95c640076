"""How a domain is put to a mind, which knows only numbered offers and gains in points."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from accord.agents.tom.mixture import Deliberation, OrderMixture
from accord.core.acts import Act
from accord.core.arrays import Floats
from accord.core.negotiator import Turn

MAX_WORK = 2 * 10**10
"""About what exact reasoning may cost for one move."""


@dataclass(frozen=True)
class Parameters:
    """The parameters that a mind is built with."""

    order: int
    learning_speed: float
    no_repeat: bool
    shortcut: bool
    repeats_to_wait: bool
    """Despite `no_repeat`, where the deadline counts."""


@dataclass(frozen=True, eq=False)
class Position:
    """A mind that has digested the offers, what it would do, and what its codes stand for."""

    mind: OrderMixture
    thought: Deliberation
    offer_gain: float | None
    deal: Callable[[int], Any]
    gains: Floats
    point: float
    goals: Sequence[str]
    waiting: float | None = None
    """The value of waiting, where the deadline counts. The thought's values are over it."""


class Framing(ABC):
    """Of one game."""

    @abstractmethod
    def observe(self, seat: int, act: Act) -> None: ...

    @abstractmethod
    def position(self, turn: Turn) -> Position: ...

    @abstractmethod
    def partner_gains(self, deals: Sequence[Any]) -> Floats:
        """What the partner gains under each goal that a position names, indexed [goal, deal]."""
