"""The bargaining solutions of utilities listed as [seat, deal].

Each picks among the deals in which no gain is negative, and is None if there is none. Ties go to
the larger sum, which keeps the choice on the frontier, and then to the earlier deal.
"""

from collections.abc import Callable

import numpy as np

from accord.analysis.dominance import TOLERANCE, pareto_frontier
from accord.core.arrays import Bools, Floats, Ints

__all__ = ["SOLUTIONS", "TOLERANCE", "is_rational", "nash_deal", "nash_deals", "pareto_frontier"]


def is_rational(utilities: Floats, reservation: Floats) -> Bools:
    """Whether each deal leaves no seat below its reservation value, and some seat above it."""
    gains = utilities - reservation[:, None]
    return np.asarray((gains >= -TOLERANCE).all(axis=0) & (gains > TOLERANCE).any(axis=0))


def nash_deal(utilities: Floats, reservation: Floats) -> int | None:
    """The deal with the largest product of gains."""
    return _first(nash_deals(utilities, reservation))


def nash_deals(utilities: Floats, reservation: Floats) -> Ints:
    """All that tie for it."""
    deals, gains = _acceptable(utilities, reservation)
    # The product itself overflows or vanishes with many seats.
    logs = np.zeros(len(deals))
    with np.errstate(divide="ignore"):
        for row in gains:
            logs += np.log(row)
    best = logs.max(initial=-np.inf)
    return _ties(deals, np.exp(logs - best if np.isfinite(best) else logs), gains)


def kalai_smorodinsky_deal(utilities: Floats, reservation: Floats) -> int | None:
    """The deal with the largest least share, a share being a gain over that seat's best gain."""
    deals, gains = _acceptable(utilities, reservation)
    best = gains.max(axis=1, initial=0)
    shares = gains[best > 0] / best[best > 0, None]
    return _pick(deals, shares.min(axis=0, initial=1), shares)


def utilitarian_deal(utilities: Floats, reservation: Floats) -> int | None:
    """The deal with the largest sum of gains. Among equal sums, the largest least gain."""
    deals, gains = _acceptable(utilities, reservation)
    return _pick(deals, gains.sum(axis=0), gains.min(axis=0, keepdims=True))


def egalitarian_deal(utilities: Floats, reservation: Floats) -> int | None:
    """The deal with the largest least gain."""
    deals, gains = _acceptable(utilities, reservation)
    return _pick(deals, gains.min(axis=0), gains)


SOLUTIONS: dict[str, Callable[[Floats, Floats], int | None]] = {
    "nash": nash_deal,
    "kalai_smorodinsky": kalai_smorodinsky_deal,
    "utilitarian": utilitarian_deal,
    "egalitarian": egalitarian_deal,
}


def _acceptable(utilities: Floats, reservation: Floats) -> tuple[Ints, Floats]:
    gains = utilities - reservation[:, None]
    deals = np.flatnonzero((gains >= -TOLERANCE).all(axis=0))
    if len(deals) < gains.shape[1]:
        gains = gains.take(deals, axis=1)
    gains[gains <= TOLERANCE] = 0.0
    return deals, gains


def _pick(deals: Ints, scores: Floats, tie_breakers: Floats) -> int | None:
    return _first(_ties(deals, scores, tie_breakers))


def _ties(deals: Ints, scores: Floats, tie_breakers: Floats) -> Ints:
    if not deals.size:
        return deals
    sums = np.where(scores >= scores.max() - TOLERANCE, tie_breakers.sum(axis=0), -np.inf)
    return np.asarray(deals[sums >= sums.max() - TOLERANCE])


def _first(deals: Ints) -> int | None:
    return int(deals[0]) if deals.size else None
