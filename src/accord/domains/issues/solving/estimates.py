"""Counts of deals that are estimated from samples."""

import math
from fractions import Fraction

import numpy as np

from accord.analysis.bargaining import TOLERANCE, is_rational
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Census
from accord.domains.issues.solving import legal
from accord.domains.issues.solving.chains import Chains, sweep_cost
from accord.domains.issues.solving.landscape import Landscape

SAMPLE = 20_000

_ENOUGH_HITS = 100
_CHAINS = 512
_SURVIVING = 0.2
_EFFORT = 10_000
"""The most steps for each chain."""


def estimate(
    land: Landscape, reservation: Floats, known: int | None, rng: np.random.Generator
) -> Census:
    """`known` is the number of legal deals, if it could be counted."""
    deals, log_weights = legal.draw(land.space, SAMPLE, rng)
    if not len(deals):
        return Census(1, 0, deals_exact=False, rational_exact=False)
    count = known or land.space.combinations
    if log_weights is not None:
        # As a power of two and a fraction, since the count may not fit in a float.
        power = int(log_weights.max() / math.log(2))
        weights = np.exp(log_weights - power * math.log(2))
        count = max(1, round(Fraction(weights.sum() / SAMPLE) * (1 << power)))
        deals = rng.choice(deals, SAMPLE, p=weights / weights.sum())
    utilities = land.evaluate(deals)
    hits = int(is_rational(utilities, reservation).sum())
    share = hits / SAMPLE
    if hits < _ENOUGH_HITS:
        share = _rare_share(land, reservation, deals, utilities, rng) or share
    return Census(count, round(count * Fraction(share)), known is not None, rational_exact=False)


def _rare_share(
    land: Landscape, reservation: Floats, deals: Ints, utilities: Floats, rng: np.random.Generator
) -> float:
    """Multilevel splitting: a product of shares, each among the deals that passed the last bar."""
    floors, spread = (reservation - TOLERANCE)[:, None, None], land.spread[:, None, None]

    def least_gain(options: Floats) -> Floats:
        return np.asarray(((options - floors) / spread).min(axis=0))

    share, bar = 1.0, -math.inf

    def above_bar(options: Floats) -> Floats:
        return np.where(least_gain(options) < bar, -1e3, 0.0)

    for _ in range(int(np.clip(_EFFORT / (2 * sweep_cost(land)), 2, 100))):
        gains = least_gain(utilities[:, None])[0]
        higher = gains[gains > gains.min() + TOLERANCE]
        if not higher.size:
            break
        bar = max(float(np.quantile(gains, 1 - _SURVIVING)), higher.min()) - TOLERANCE / 2
        if bar >= 0:
            break
        share *= float((gains >= bar).mean())
        chains = Chains(land, rng.choice(deals[gains >= bar], _CHAINS), rng, is_unbiased=True)
        for _ in range(2):
            chains.sweep(above_bar, temperature=1.0)
        deals, utilities = chains.deals, chains.utilities
    return share * float(is_rational(utilities, reservation).mean())
