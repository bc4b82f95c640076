"""The best that a seat could have had instead, at no cost to any other."""

from typing import Any

import numpy as np

from accord.analysis.bargaining import TOLERANCE
from accord.core.capabilities import Frontier
from accord.core.domain import Domain
from accord.games.mediation import Settlement, settle


def better_deal(
    domain: Domain[Any], frontier: Frontier | None, deal: Any, seat: int, time: float = 0.0
) -> Settlement | None:
    """Than that deal, or than none. It has no deal if walking away was the seat's best choice."""
    got = np.array(settle(domain, deal).utilities)
    best, better = max(got[seat], domain.reservation(seat)), None
    if best > got[seat] + TOLERANCE:
        better = settle(domain, None, time)
    if frontier is not None:
        is_harmless = (frontier.utilities >= got[:, None] - TOLERANCE).all(axis=0)
        own = np.where(is_harmless, frontier.utilities[seat], -np.inf)
        if own.max(initial=-np.inf) > best + TOLERANCE:
            better = settle(domain, frontier.deals[int(own.argmax())], time)
    return better
