"""The Nash mediator: with full information, the benchmark for every negotiation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.analysis.bargaining import TOLERANCE, nash_deal
from accord.core.capabilities import Listed, Solvable
from accord.core.domain import Domain


@dataclass(frozen=True)
class Settlement:
    """A deal, or None for no deal, and what it is worth to each seat."""

    deal: Any
    utilities: tuple[float, ...]
    gains: tuple[float, ...]


def settle(domain: Domain[Any], deal: Any, time: float = 0.0) -> Settlement:
    """Utilities and the reservation values under the gains are both discounted to that time."""
    utilities, gains = [], []
    for seat in range(domain.seats):
        reservation, share = domain.reservation(seat), domain.discount(seat) ** time
        utility = reservation if deal is None else domain.utility(seat, deal)
        utilities.append(utility * share)
        gains.append((utility - reservation) * share)
    return Settlement(deal, tuple(utilities), tuple(gains))


def mediate(domain: Domain[Any]) -> Settlement | None:
    """The Nash deal, or no deal if it gains nobody anything. None if it cannot be found."""
    candidates = domain.frontier() if isinstance(domain, Solvable) else domain
    if not isinstance(candidates, Listed):
        return None
    no_deal = settle(domain, None)
    index = nash_deal(np.asarray(candidates.utilities, dtype=float), np.array(no_deal.utilities))
    best = no_deal if index is None else settle(domain, candidates.deals[index])
    return best if max(best.gains) > TOLERANCE else no_deal
