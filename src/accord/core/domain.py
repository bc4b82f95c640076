"""What is at stake, and the part of it that one seat may know."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from accord.core.errors import InputError, quote
from accord.core.presentation import Presentation

Deal = TypeVar("Deal")


class View(ABC, Generic[Deal]):
    """One seat's knowledge. It holds nothing that depends on another seat's private state."""

    seat: int
    reservation: float
    discount: float = 1.0

    @abstractmethod
    def utility(self, deal: Deal) -> float:
        """What the deal is worth to this seat, as far as it can know."""


class Domain(ABC, Generic[Deal]):
    """The deals, with each seat's utility, reservation value and view. Immutable."""

    name: str = "domain"
    seats: int = 2
    default_rounds: int = 100
    default_offer_cost: float = 0.0
    presentation: ClassVar[type[Presentation[Any]]] = Presentation
    """The class that shows it to people."""

    @abstractmethod
    def utility(self, seat: int, deal: Deal) -> float: ...

    @abstractmethod
    def reservation(self, seat: int) -> float:
        """What the seat gets without a deal."""

    def discount(self, seat: int) -> float:
        """At time t, from 0 to 1, the seat's utility and reservation value shrink by discount^t."""
        return 1.0

    @abstractmethod
    def view(self, seat: int) -> View[Deal]: ...

    @abstractmethod
    def parse_deal(self, deal: Any) -> Deal:
        """The deal in this domain's own type. Raises InputError if there is no such deal."""

    def objection(self, seat: int, deal: Deal) -> str | None:
        """Why the seat may neither propose nor accept the deal, or None if it may.

        A deal that a seat objects to must be worth less to it than its reservation value.
        """
        return None


def check_seat(domain: Domain[Any], seat: int) -> int:
    if seat not in range(domain.seats):
        raise InputError(f"{domain.name} has seats 0 to {domain.seats - 1}, not {quote(seat)}.")
    return int(seat)
