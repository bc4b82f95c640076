"""What a seat can do. The rules of each game allow some of these, or acts of their own."""

from dataclasses import dataclass, field
from typing import Any, Literal

Purpose = Literal["justification", "critique"]

MAX_TEXT_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Act:
    """The base of every act. Its event is named after its class, and holds its fields."""

    text: str | None = field(default=None, kw_only=True, repr=False)
    """Words for those who hear of the act. They bind nobody."""


@dataclass(frozen=True, slots=True)
class Propose(Act):
    """Offer a deal, in the domain's own deal type."""

    deal: Any


@dataclass(frozen=True, slots=True)
class Accept(Act):
    """Agree to the standing offer, or to an earlier one where the protocol allows it."""

    deal: Any = None


@dataclass(frozen=True, slots=True)
class Reject(Act):
    """Turn the standing offer down without making another."""


@dataclass(frozen=True, slots=True)
class Inform(Act):
    """State an argument."""

    argument: Any
    purpose: Purpose | None = None


@dataclass(frozen=True, slots=True)
class Say(Act):
    """Send free text to one seat, or to all."""

    text: str = field()
    to: int | None = None


@dataclass(frozen=True, slots=True)
class Pass(Act):
    """Do nothing in this step."""


@dataclass(frozen=True, slots=True)
class Withdraw(Act):
    """Leave. Every seat gets its reservation value."""
