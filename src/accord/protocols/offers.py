"""What the protocols in which seats exchange offers share."""

from typing import Any

from pydantic import Field

from accord.core.acts import Propose
from accord.core.domain import Domain
from accord.core.errors import IllegalActError, InputError, quote
from accord.core.protocol import Protocol
from accord.core.validation import Settings, validate


class _Terms(Settings):
    rounds: int = Field(ge=1)
    offer_cost: float = Field(ge=0)


class OfferProtocol(Protocol):
    def __init__(self, rounds: int, offer_cost: float, opener: int = 0) -> None:
        terms = validate(_Terms, {"rounds": rounds, "offer_cost": offer_cost}, self.name)
        self.rounds, self.offer_cost, self.opener = terms.rounds, terms.offer_cost, opener


def parsed(domain: Domain[Any], deal: Any) -> Any:
    """In the domain's own type."""
    try:
        return domain.parse_deal(deal)
    except InputError as error:
        raise IllegalActError(str(error)) from None


def proposal(domain: Domain[Any], seat: int, act: Propose) -> Propose:
    deal = parsed(domain, act.deal)
    check_consent(domain, seat, "propose", deal)
    return act if deal is act.deal and type(act) is Propose else Propose(deal)


def check_consent(domain: Domain[Any], seat: int, verb: str, deal: Any) -> None:
    if reason := domain.objection(seat, deal):
        raise IllegalActError(f"Seat {seat} may not {verb} {quote(deal)}: {reason}.")
