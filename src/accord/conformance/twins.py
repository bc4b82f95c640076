"""A user's twin of a domain, made sure to be one with which a leak could show."""

from collections.abc import Sequence
from typing import Any

from accord.agents.menu import listing_of
from accord.conformance.games import LEGAL, failing
from accord.conformance.kinds import Twin
from accord.conformance.surface import spread
from accord.core.capabilities import Listed, Searchable
from accord.core.domain import Domain
from accord.core.errors import InputError, quote
from accord.core.seeds import generator

SAMPLE = 64


def sample_deals(domain: Domain[Any], seat: int) -> list[Any]:
    """An even spread of those that the seat can list or find, if it can do either."""
    view = domain.view(seat)
    if not isinstance(view, Listed | Searchable):
        return []
    return spread(listing_of(view, generator(0, "sample")).deals, SAMPLE)


def twin_of(domain: Domain[Any], seat: int, twin: Twin, offers: Sequence[Any]) -> Domain[Any]:
    if not callable(twin):
        raise InputError(f"twin must be a function of a domain and a seat, not {quote(twin)}.")
    other = twin(domain, seat)
    if not isinstance(other, Domain) or other.seats != domain.seats:
        raise InputError(
            f"twin(domain, {seat}) must give a domain with {domain.seats} seats, "
            f"not {quote(other)}."
        )
    with failing(LEGAL, f"the twin of {domain.name} for seat {seat}"):
        deals = [*sample_deals(domain, seat), *offers]
        stakes = [
            [_stakes(each, n, deals) for n in range(domain.seats) if n != seat]
            for each in (domain, other)
        ]
    if stakes[0] == stakes[1]:
        raise InputError(
            f"twin(domain, {seat}) gives the other seats of {domain.name} the same utilities, "
            "reservation values and discounts, so no leak could show. Change one of them."
        )
    return other


def _stakes(domain: Domain[Any], seat: int, deals: Sequence[Any]) -> list[float]:
    utilities = (domain.utility(seat, domain.parse_deal(deal)) for deal in deals)
    return [domain.reservation(seat), domain.discount(seat), *utilities]
