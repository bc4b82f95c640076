"""How probable the evidence is, given a partner's utility and its style of concession.

A partner offers any deal that meets its curve, with equal chance. So a demand that few deals meet
explains an offer better than one that many meet. It accepts what meets its curve or its ending,
and refuses the rest. Utilities here run up to 1 for the partner's best deal, and its `base` is its
reservation value.
"""

import math
from typing import NamedTuple

import numpy as np

from accord.agents.bayes.concession import Deadline, Styles
from accord.agents.bayes.evidence import Summary
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

_SLACK = 0.045
"""The standard deviation of the share by which an offer or answer may be on the wrong side."""
_WORST_OFFER = 9.0
_WORST_ANSWER = 2.0
"""The most that one act can count against a hypothesis, in log-likelihood."""
_LOSS = 3.0
"""What it counts against a hypothesis that the partner has offered or accepted a loss."""
_BANDS = 64


class Observed(NamedTuple):
    asks: Floats
    """Indexed [curve, period]."""
    demands: Floats
    """Indexed [curve, answer]."""
    endings: Floats
    """Indexed [answer, ending]."""
    signs: Floats
    """For each answer: 1 for a refusal, and -1 for an acceptance."""
    log_prior: Floats
    """By style."""
    periods: Ints
    weights: Floats
    period_weights: Floats
    one_deal: float
    """As a share of all deals."""


def observed(
    summary: Summary, styles: Styles, prior: Floats, deadline: Deadline, deals: int
) -> Observed:
    period_weights = np.bincount(summary.periods, summary.weights).astype(float)
    of_offers, of_answers = np.split(summary.moments, [len(period_weights)], axis=1)
    return Observed(
        np.ascontiguousarray(styles.curves.asks(*of_offers)),
        np.ascontiguousarray(styles.curves.demands(*of_answers)),
        np.ascontiguousarray(styles.endings.demands(of_answers[0], deadline).T),
        np.where(summary.accepted, -1.0, 1.0),
        np.log(prior),
        summary.periods,
        summary.weights,
        period_weights,
        1 / min(deals, 10**6),
    )


@compiled(inline="always")
def _logit(share: float) -> float:
    share = min(max(share, 0.01), 0.99)
    return math.log(share / (1 - share))


@compiled(inner=True, fastmath=True)
def _rarity(mean: float, spread: float, base: float, curve: int, seen: Observed) -> float:
    """Minus the log of the share of deals that meet each ask, if utility's logit were normal."""
    centre, scale, total = _logit(mean), mean * (1 - mean) / (spread + 1e-3), 0.0
    for period in range(len(seen.period_weights)):
        z = (_logit(base + (1 - base) * (seen.asks[curve, period] - _SLACK)) - centre) * scale
        share = 1 / (1 + math.exp(min(z * (1.6 + 0.07 * z * z), 30.0)))
        total -= seen.period_weights[period] * math.log(share + seen.one_deal)
    return total


@compiled(inner=True, fastmath=True)
def _offers_fit(values: Floats, base: float, curve: int, seen: Observed) -> float:
    asks, scale, total = seen.asks[curve], 1 / (1 - base), 0.0
    for offer in range(len(seen.periods)):
        share = (values[offer] - base) * scale
        short = max(asks[seen.periods[offer]] - share, 0.0) / _SLACK
        misfit = min(short * short / 2, _WORST_OFFER) + (_LOSS if share < 0 else 0.0)
        total -= seen.weights[offer] * misfit
    return total


@compiled(inline="always")
def _answer_misfit(share: float, sign: float, demand: float) -> float:
    wrong = max(sign * (share - demand), 0.0) * (1 / _SLACK)
    return min(wrong * wrong / 2, _WORST_ANSWER) + (_LOSS if max(share, sign) < 0 else 0.0)


@compiled(inner=True, fastmath=True)
def log_likelihood(
    values: Floats, mean: float, spread: float, base: float, style: int, seen: Observed
) -> float:
    """`values` are of the deals seen, and `mean` and `spread` of all."""
    curve, ending = divmod(style, seen.endings.shape[1])
    total = _rarity(mean, spread, base, curve, seen) + _offers_fit(values, base, curve, seen)
    for answer in range(len(seen.signs)):
        share = (values[len(seen.periods) + answer] - base) / (1 - base)
        demand = min(seen.demands[curve, answer], seen.endings[answer, ending])
        total -= _answer_misfit(share, seen.signs[answer], demand)
    return float(total)


def rarities(means: Floats, spreads: Floats, bases: Floats, seen: Observed) -> Floats:
    """What each curve gains by being met by few deals, indexed [utility, curve]."""
    table = np.empty((len(means), len(seen.asks)))
    _fill_rarities(means, spreads, bases, seen, table)
    return table


@compiled(allocates=False, fastmath=True)
def _fill_rarities(
    means: Floats, spreads: Floats, bases: Floats, seen: Observed, table: Floats
) -> None:
    for h in range(len(means)):
        for curve in range(len(seen.asks)):
            table[h, curve] = _rarity(means[h], spreads[h], bases[h], curve, seen)


class Tails:
    """The same, counted: for a fixed set of utilities, and deals that are not equally likely."""

    def __init__(self, shares: Floats, chances: Floats) -> None:
        """`shares` is each deal's share of each utility's range, indexed [utility, deal]."""
        # Band 0 has the losses, and the last whatever is 1 or more.
        bands = np.floor(shares * _BANDS).clip(-1, _BANDS).astype(np.int64) + 1
        masses = np.array([np.bincount(row, chances / chances.sum(), _BANDS + 2) for row in bands])
        tails = masses[:, :0:-1].cumsum(axis=1)[:, ::-1]
        self._logs = np.log(tails + 1 / shares.shape[1])

    def rarities(self, seen: Observed) -> Floats:
        bands = ((seen.asks - _SLACK).clip(0, 1) * _BANDS).astype(np.int64)
        return np.asarray(-self._logs[:, bands] @ seen.period_weights)


def log_posteriors(values: Floats, bases: Floats, rarities: Floats, seen: Observed) -> Floats:
    """Up to a constant, indexed [utility, style]."""
    table = np.empty((len(values), len(seen.log_prior)))
    _fill_posteriors(values, bases, np.ascontiguousarray(rarities), seen, table)
    return table


@compiled(allocates=False, fastmath=True)
def _fill_posteriors(
    values: Floats, bases: Floats, rarities: Floats, seen: Observed, table: Floats
) -> None:
    count = seen.endings.shape[1]
    for h in range(len(values)):
        for curve in range(len(seen.asks)):
            offers = rarities[h, curve] + _offers_fit(values[h], bases[h], curve, seen)
            # The innermost loops run along the endings, where the processor can do several at once.
            row = table[h, curve * count : (curve + 1) * count]
            for ending in range(count):
                row[ending] = seen.log_prior[curve * count + ending] + offers
            for answer in range(len(seen.signs)):
                share = (values[h, len(seen.periods) + answer] - bases[h]) / (1 - bases[h])
                sign, demand = seen.signs[answer], seen.demands[curve, answer]
                endings = seen.endings[answer]
                for ending in range(count):
                    row[ending] -= _answer_misfit(share, sign, min(demand, endings[ending]))
