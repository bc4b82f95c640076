"""The Nash mediator: with full information, the benchmark for every negotiation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.analysis.bargaining import TOLERANCE, nash_deal
from accord.core.capabilities import Listed
from accord.core.domain import Domain


@dataclass(frozen=True)
class Settlement:
    """A deal, or None for no deal, and what it is worth to each seat."""

    deal: Any
    utilities: tuple[float, ...]
    gains: tuple[float, ...]


def settle(domain: Domain[Any], deal: Any) -> Settlement:
    seats = range(domain.seats)
    reservation = tuple(domain.reservation(seat) for seat in seats)
    utilities = reservation if deal is None else tuple(domain.utility(seat, deal) for seat in seats)
    return Settlement(deal, utilities, tuple(utilities[seat] - reservation[seat] for seat in seats))


def mediate(domain: Domain[Any]) -> Settlement | None:
    """The Nash deal, or no deal if it gains nobody anything. None if the deals are not listed."""
    if not isinstance(domain, Listed):
        return None
    no_deal = settle(domain, None)
    index = nash_deal(np.asarray(domain.utilities, dtype=float), np.array(no_deal.utilities))
    best = no_deal if index is None else settle(domain, domain.deals[index])
    return best if max(best.gains) > TOLERANCE else no_deal
