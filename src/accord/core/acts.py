"""What a negotiator can do. Each protocol allows some of these."""

from dataclasses import dataclass
from typing import Any, Literal

Purpose = Literal["justification", "critique"]


@dataclass(frozen=True, slots=True)
class Propose:
    """Offer a deal, in the domain's own deal type."""

    deal: Any


@dataclass(frozen=True, slots=True)
class Accept:
    """Agree to the standing offer, or to an earlier one where the protocol allows it."""

    deal: Any = None


@dataclass(frozen=True, slots=True)
class Reject:
    """Turn the standing offer down without making another."""


@dataclass(frozen=True, slots=True)
class Inform:
    """State an argument."""

    argument: Any
    purpose: Purpose | None = None


@dataclass(frozen=True, slots=True)
class Say:
    """Send free text."""

    text: str


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Leave. Every seat gets its reservation value."""


Act = Propose | Accept | Reject | Inform | Say | Withdraw
