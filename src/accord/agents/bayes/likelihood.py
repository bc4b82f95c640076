"""How probable the evidence is, given a partner's utility and its concession curve.

A partner offers any deal that meets its demand, with equal chance, and refuses those that do not.
So a demand that few deals meet explains an offer better than one that many meet. Utilities here
run from 0 for the partner's worst deal to 1 for its best.
"""

import math
from typing import NamedTuple

import numpy as np

from accord.agents.bayes.concession import Curves
from accord.agents.bayes.evidence import Summary
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

_SLACK = 0.04
"""The standard deviation of the amount by which an offer or refusal may be on the wrong side."""
_WORST_OFFER = 12.0
_WORST_REFUSAL = 2.0
"""The most that one act can count against a hypothesis, in log-likelihood."""


class Observed(NamedTuple):
    demands: Floats
    """Indexed [curve, period or refusal]."""
    log_prior: Floats
    periods: Ints
    weights: Floats
    period_weights: Floats
    one_deal: float
    """As a share of all deals."""


def observed(summary: Summary, curves: Curves, deals: int) -> Observed:
    return Observed(
        curves.demands(summary.times),
        curves.log_prior,
        summary.periods,
        summary.weights,
        np.bincount(summary.periods, summary.weights).astype(float),
        1 / min(deals, 10**6),
    )


@compiled(inline="always")
def _logit(share: float) -> float:
    share = min(max(share, 0.01), 0.99)
    return math.log(share / (1 - share))


@compiled(inner=True, fastmath=True)
def log_likelihood(
    values: Floats, mean: float, spread: float, base: float, curve: int, seen: Observed
) -> float:
    """`values` are of the deals seen, `mean` and `spread` of all, and `base` of no deal."""
    demands, offers, periods = seen.demands[curve], len(seen.periods), len(seen.period_weights)
    total = 0.0
    for offer in range(offers):
        short = max(base + (1 - base) * demands[seen.periods[offer]] - values[offer], 0.0) / _SLACK
        total -= seen.weights[offer] * min(short * short / 2, _WORST_OFFER)
    for refusal in range(len(values) - offers):
        demand = base + (1 - base) * demands[periods + refusal]
        excess = max(values[offers + refusal] - demand, 0.0) / _SLACK
        total -= min(excess * excess / 2, _WORST_REFUSAL)
    # The share of deals that meet a demand, as if the logit of utility were normal.
    centre, scale = _logit(mean), mean * (1 - mean) / (spread + 1e-3)
    for period in range(periods):
        z = (_logit(base + (1 - base) * demands[period] - _SLACK) - centre) * scale
        share = 1 / (1 + math.exp(min(z * (1.6 + 0.07 * z * z), 30.0)))
        total -= seen.period_weights[period] * math.log(share + seen.one_deal)
    return total


def log_posteriors(
    values: Floats, means: Floats, spreads: Floats, bases: Floats, seen: Observed
) -> Floats:
    """Up to a constant, indexed [utility, curve]."""
    table = np.empty((len(values), len(seen.log_prior)))
    _fill_posteriors(values, means, spreads, bases, seen, table)
    return table


@compiled(allocates=False)
def _fill_posteriors(
    values: Floats, means: Floats, spreads: Floats, bases: Floats, seen: Observed, table: Floats
) -> None:
    for h in range(len(values)):
        for curve in range(len(seen.log_prior)):
            fit = log_likelihood(values[h], means[h], spreads[h], bases[h], curve, seen)
            table[h, curve] = seen.log_prior[curve] + fit
