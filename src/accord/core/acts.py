"""What a negotiator can do. Each protocol allows some of these."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Propose:
    """Offer a deal, in the domain's own deal type."""

    deal: Any


@dataclass(frozen=True, slots=True)
class Accept:
    """Agree to the standing offer."""


@dataclass(frozen=True, slots=True)
class Reject:
    """Turn the standing offer down without making another."""


@dataclass(frozen=True, slots=True)
class Inform:
    """State an argument."""

    argument: Any


@dataclass(frozen=True, slots=True)
class Say:
    """Send free text."""

    text: str


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Leave. Every seat gets its reservation value."""


Act = Propose | Accept | Reject | Inform | Say | Withdraw
