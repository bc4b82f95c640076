"""Metropolis moves that keep a population of additive utilities in step with the evidence.

A hypothesis is a style and a row of standard normal numbers, from which its utility follows: a
residual for each value of each part, one for each part's weight, and two traits. The traits say how
it is related to the seat's own utility, and where its reservation value lies. A move redraws a
share of some of these numbers, which leaves their prior as it was. So only the likelihood decides.
(Cotter, Roberts, Stuart and White, "MCMC Methods for Functions".)

All the values of all the parts lie along one axis, and `starts` says where each part's begin.
"""

import math
from typing import NamedTuple

import numpy as np

from accord.agents.bayes.likelihood import Observed, log_likelihood
from accord.agents.bayes.testimony import NEAR_BEST
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

_WEIGHT_SPREAD = 0.65
"""Of the prior over log-weights."""
_FIXED_PIE = 0.18
"""The chance that the partner wants the opposite of the seat in each part, and as much."""
_DIVIDED = 0.12
"""The chance that it wants the opposite, with weights of its own."""
_MIRRORED = 0.985
_CORRELATIONS = (-0.97, 0.4)
"""Otherwise, the range of its correlation with the seat: it is more often opposed than aligned."""
_RESERVATION_SPREAD = 0.35
"""Its reservation value is like the seat's, give or take this many standard deviations."""
_HIGHEST_BASE = 0.85
_SMALLEST_MOVE = 0.15

_RELATION, _RESERVATION = TRAITS = range(2)


class Layout(NamedTuple):
    starts: Ints
    own: Floats
    """The seat's own preference for each value, standardised within its part."""
    own_log_weights: Floats
    own_reservation: float
    """In standard deviations above the mean deal."""
    smoothness: Floats
    """For each part, the prior correlation between the residuals of neighbouring values."""


class Population(NamedTuple):
    """Indexed by hypothesis first."""

    residuals: Floats
    weight_residuals: Floats
    traits: Floats
    styles: Ints


class Tables(NamedTuple):
    """The utilities of a population, indexed by hypothesis first."""

    scores: Floats
    """For each value. Each part's best is 1."""
    weights: Floats
    """For each part, on no scale."""
    means: Floats
    spreads: Floats
    bases: Floats


class Claimed(NamedTuple):
    """What the partner has said of each part. Its stake is its weight times its scores' range."""

    stakes: Floats
    """The bounds within which the claim is true, indexed [part, lower or upper]."""
    wanted: Ints
    """A place on the axis of values, or -1."""
    log_odds: Floats
    """In favour of a utility under which the claim is true. 0 where there is none."""


@compiled(inner=True, fastmath=True)
def _correlations(trait: float) -> tuple[float, float]:
    """Of the partner's scores and its log-weights with the seat's."""
    chance = (1 + math.erf(trait / math.sqrt(2))) / 2
    if chance < _FIXED_PIE + _DIVIDED:
        return -_MIRRORED, _MIRRORED if chance < _FIXED_PIE else 0.0
    share = (chance - _FIXED_PIE - _DIVIDED) / (1 - _FIXED_PIE - _DIVIDED)
    return _CORRELATIONS[0] + share * (_CORRELATIONS[1] - _CORRELATIONS[0]), 0.0


@compiled(inner=True, fastmath=True)
def _score_part(
    residuals: Floats, weight: float, trait: float, part: int, layout: Layout, scores: Floats
) -> tuple[float, float, float]:
    """Fill in the part's scores. Return its weight, and their weighted mean and variance."""
    first, end, smoothness = layout.starts[part], layout.starts[part + 1], layout.smoothness[part]
    correlation, of_weights = _correlations(trait)
    free, fresh = math.sqrt(1 - correlation**2), math.sqrt(1 - smoothness**2)
    residual, best, total, squares = residuals[first], 0.0, 0.0, 0.0
    for value in range(first, end):
        if value > first:
            residual = smoothness * residual + fresh * residuals[value]
        latent = correlation * layout.own[value] + free * residual
        scores[value] = 1 / (1 + math.exp(-1.7 * latent))
        best = max(best, scores[value])
    for value in range(first, end):
        scores[value] /= best
        total += scores[value]
        squares += scores[value] ** 2
    weight *= _WEIGHT_SPREAD * math.sqrt(1 - of_weights**2)
    weight = math.exp(weight + of_weights * layout.own_log_weights[part])
    mean = total / (end - first)
    return weight, weight * mean, weight**2 * max(squares / (end - first) - mean**2, 0.0)


@compiled(inner=True, fastmath=True)
def _base(trait: float, mean: float, spread: float, layout: Layout) -> float:
    base = mean + spread * (layout.own_reservation + _RESERVATION_SPREAD * trait)
    return min(max(base, 0.0), _HIGHEST_BASE)


@compiled(inner=True, fastmath=True)
def _log_claim(scores: Floats, weight: float, part: int, layout: Layout, claimed: Claimed) -> float:
    if not claimed.log_odds[part]:
        return 0.0
    span = 0.0
    for value in range(layout.starts[part], layout.starts[part + 1]):
        span = max(span, 1 - scores[value])
    wanted = claimed.wanted[part]
    if wanted >= 0 and 1 - scores[wanted] > NEAR_BEST * span:
        return 0.0
    holds = claimed.stakes[part, 0] <= weight * span <= claimed.stakes[part, 1]
    return float(claimed.log_odds[part]) if holds else 0.0


def draw(layout: Layout, prior: Floats, count: int, rng: np.random.Generator) -> Population:
    """From the prior. `prior` is that of the styles."""
    widths = len(layout.own), len(layout.smoothness), len(TRAITS)
    residuals, weights, traits = (rng.standard_normal((count, width)) for width in widths)
    return Population(residuals, weights, traits, rng.choice(len(prior), count, p=prior))


def tabulate(population: Population, layout: Layout) -> Tables:
    scores, weights = map(np.empty_like, population[:2])
    tables = Tables(scores, weights, *np.empty((3, len(scores))))
    _fill_tables(population, layout, tables)
    return tables


@compiled(allocates=False, fastmath=True)
def _fill_tables(population: Population, layout: Layout, tables: Tables) -> None:
    for h in range(len(population.styles)):
        residuals, traits = population.residuals[h], population.traits[h]
        total = mean = variance = 0.0
        for part in range(len(layout.smoothness)):
            residual = population.weight_residuals[h, part]
            sums = _score_part(
                residuals, residual, traits[_RELATION], part, layout, tables.scores[h]
            )
            tables.weights[h, part] = sums[0]
            total, mean, variance = total + sums[0], mean + sums[1], variance + sums[2]
        tables.means[h], tables.spreads[h] = mean / total, math.sqrt(variance) / total
        tables.bases[h] = _base(traits[_RESERVATION], tables.means[h], tables.spreads[h], layout)


def move(
    population: Population,
    layout: Layout,
    claimed: Claimed,
    cells: Ints,
    seen: Observed,
    steps: int,
    rng: np.random.Generator,
) -> None:
    """`cells` has the place on the axis of values of each deal seen, indexed [part, deal]."""
    by_value, by_part = np.zeros((3, len(layout.own))), np.zeros((2, 5, len(cells)))
    by_deal = np.zeros((3, cells.shape[1]))
    _move(population, layout, claimed, cells, seen, steps, rng, by_value, by_part, by_deal)


@compiled(inline="always")
def _nudged(number: float, size: float, rng: np.random.Generator) -> float:
    return math.sqrt(1 - size * size) * number + size * rng.standard_normal()


@compiled(allocates=False, fastmath=True)
def _move(
    population: Population,
    layout: Layout,
    claimed: Claimed,
    cells: Ints,
    seen: Observed,
    steps: int,
    rng: np.random.Generator,
    by_value: Floats,
    by_part: Floats,
    by_deal: Floats,
) -> None:
    starts, parts, deals, endings = layout.starts, len(cells), cells.shape[1], seen.endings.shape[1]
    # `added` is what each value adds to the unscaled utility, and `sums` that of each deal seen.
    added, scores, trial_residuals = by_value[0], by_value[1], by_value[2]
    sums, trial_sums, values = by_deal[0], by_deal[1], by_deal[2]
    # Indexed [weight, mean, variance, claim or weight's residual, part].
    terms, trial_terms = by_part[0], by_part[1]
    for h in range(len(population.styles)):
        residuals, weights = population.residuals[h], population.weight_residuals[h]
        traits, fit = population.traits[h], -1e300
        # The first step changes nothing, and fills the sums in for this hypothesis.
        for step in range(steps + 1):
            relation, reservation = traits[_RELATION], traits[_RESERVATION]
            style, size = population.styles[h], _SMALLEST_MOVE ** rng.random()
            low, high, of_values, of_weight = 0, parts if step == 0 else 0, 0.0, 0.0
            if step % 16 == 4:
                relation, high = _nudged(relation, math.sqrt(size), rng), parts
            elif step % 16 == 12:
                reservation = _nudged(reservation, math.sqrt(size), rng)
            elif step % 16 == 8:
                style += int(rng.random() * endings) - style % endings
            elif step % 8 == 2:
                style = int(rng.random() * len(seen.asks)) * endings + style % endings
            elif step:
                low = int(rng.random() * parts)
                high = low + 1
                of_values, of_weight = (0.0, math.sqrt(size)) if step % 4 == 1 else (size, 0.0)
            for deal in range(deals):
                trial_sums[deal] = sums[deal]
            for part in range(low, high):
                for value in range(starts[part], starts[part + 1]):
                    residual = residuals[value]
                    trial_residuals[value] = _nudged(residual, size, rng) if of_values else residual
                residual = _nudged(weights[part], of_weight, rng) if of_weight else weights[part]
                weight, mean, variance = _score_part(
                    trial_residuals, residual, relation, part, layout, scores
                )
                trial_terms[0, part], trial_terms[1, part] = weight, mean
                trial_terms[2, part], trial_terms[4, part] = variance, residual
                trial_terms[3, part] = _log_claim(scores, weight, part, layout, claimed)
                for deal in range(deals):
                    cell = cells[part, deal]
                    trial_sums[deal] += weight * scores[cell] - added[cell]
            total = mean = variance = trial_fit = 0.0
            for part in range(parts):
                now = trial_terms if low <= part < high else terms
                total, mean, variance = (
                    total + now[0, part],
                    mean + now[1, part],
                    variance + now[2, part],
                )
                trial_fit += now[3, part]
            for deal in range(deals):
                values[deal] = trial_sums[deal] * (1 / total)
            mean, spread = mean / total, math.sqrt(variance) / total
            base = _base(reservation, mean, spread, layout)
            trial_fit += seen.log_prior[style] + log_likelihood(
                values, mean, spread, base, style, seen
            )
            if trial_fit - fit <= math.log(rng.random() + 1e-300):
                continue
            fit, sums, trial_sums = trial_fit, trial_sums, sums
            traits[_RELATION], traits[_RESERVATION] = relation, reservation
            population.styles[h] = style
            for part in range(low, high):
                for row in range(len(terms)):
                    terms[row, part] = trial_terms[row, part]
                weights[part] = terms[4, part]
                for value in range(starts[part], starts[part + 1]):
                    residuals[value] = trial_residuals[value]
                    added[value] = terms[0, part] * scores[value]


def add_up(tables: Floats, cells: Ints) -> Floats:
    """Utilities [hypothesis, deal], from tables [hypothesis, value] and cells [deal, part]."""
    sums = np.empty((len(tables), len(cells)))
    _fill_sums(tables, cells, sums)
    return sums


@compiled(allocates=False)
def _fill_sums(tables: Floats, cells: Ints, sums: Floats) -> None:
    for h in range(len(tables)):
        for deal in range(len(cells)):
            total = 0.0
            for part in range(cells.shape[1]):
                total += tables[h, cells[deal, part]]
            sums[h, deal] = total
