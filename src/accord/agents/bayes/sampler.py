"""Metropolis moves that keep a population of additive utilities in step with the evidence.

A hypothesis has a latent number for each value of each part, a log-weight for each part, and a
correlation between those latents and the seat's own preferences. All the values of all the parts
lie along one axis, and `starts` says where each part's begin.
"""

import math
from typing import NamedTuple

import numpy as np

from accord.agents.bayes.likelihood import Observed, log_likelihood
from accord.agents.bayes.testimony import NEAR_BEST
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

WEIGHT_SPREAD = 0.65
"""Of the prior over log-weights."""
CORRELATIONS = (-0.97, 0.4)
"""The range of the uniform prior: partners are more often opposed than aligned."""


class Layout(NamedTuple):
    starts: Ints
    own: Floats
    """The seat's own preference for each value, standardised within its part."""
    smoothness: Floats
    """For each part, the prior correlation between the latents of neighbouring values."""


class Population(NamedTuple):
    latents: Floats
    log_weights: Floats
    correlations: Floats
    curves: Ints


class Claimed(NamedTuple):
    """What the partner has said of each part. Its stake is its weight times its scores' range."""

    stakes: Floats
    """The bounds within which the claim is true, indexed [part, lower or upper]."""
    wanted: Ints
    """A place on the axis of values, or -1."""
    log_odds: Floats
    """In favour of a utility under which the claim is true. 0 where there is none."""


@compiled(inner=True, fastmath=True)
def score_part(latents: Floats, scores: Floats) -> tuple[float, float]:
    """Fill in scores whose best is 1, and return their mean and variance."""
    best = total = squares = 0.0
    for value in range(len(latents)):
        scores[value] = 1 / (1 + math.exp(-1.7 * latents[value]))
        best = max(best, scores[value])
    for value in range(len(latents)):
        scores[value] /= best
        total += scores[value]
        squares += scores[value] ** 2
    mean = total / len(latents)
    return mean, max(squares / len(latents) - mean * mean, 0.0)


@compiled(inner=True, fastmath=True)
def _log_prior(latents: Floats, part: int, correlation: float, layout: Layout) -> float:
    total = previous = 0.0
    first, end, smoothness = layout.starts[part], layout.starts[part + 1], layout.smoothness[part]
    for value in range(first, end):
        residual = latents[value] - correlation * layout.own[value]
        total += (residual - smoothness * previous) ** 2 / (
            1 - smoothness**2 if value > first else 1.0
        )
        previous = residual
    variance = 1 - correlation**2
    return float(-(total / variance + (end - first) * math.log(variance)) / 2)


@compiled(inner=True, fastmath=True)
def _log_claim(scores: Floats, weight: float, part: int, layout: Layout, claimed: Claimed) -> float:
    span = 0.0
    for value in range(layout.starts[part], layout.starts[part + 1]):
        span = max(span, 1 - scores[value])
    wanted = claimed.wanted[part]
    if wanted >= 0 and 1 - scores[wanted] > NEAR_BEST * span:
        return 0.0
    holds = claimed.stakes[part, 0] <= weight * span <= claimed.stakes[part, 1]
    return claimed.log_odds[part] if holds else 0.0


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
    by_value, by_part = np.empty((2, layout.starts[-1])), np.empty((3, len(cells)))
    by_deal = np.empty((2, cells.shape[1]))
    _move(population, layout, claimed, cells, seen, steps, rng, by_value, by_part, by_deal)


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
    starts, parts, deals = layout.starts, len(cells), cells.shape[1]
    scores, trial_scores = by_value[0], by_value[1]
    weights, means, variances = by_part[0], by_part[1], by_part[2]
    values, trial_values = by_deal[0], by_deal[1]
    for h in range(len(population.latents)):
        latents, log_weights = population.latents[h], population.log_weights[h]
        curve, correlation = population.curves[h], population.correlations[h]
        total = mean = variance = 0.0
        for part in range(parts):
            weights[part] = math.exp(log_weights[part])
        for part in range(parts):
            total += weights[part]
        for deal in range(deals):
            values[deal] = 0.0
        for part in range(parts):
            first, end = starts[part], starts[part + 1]
            means[part], variances[part] = score_part(latents[first:end], scores[first:end])
            mean += weights[part] * means[part]
            variance += weights[part] ** 2 * variances[part]
            for deal in range(deals):
                values[deal] += weights[part] * scores[cells[part, deal]] / total
        fit = log_likelihood(values, mean / total, math.sqrt(variance) / total, 0.0, curve, seen)
        for step in range(steps):
            threshold = math.log(rng.random() + 1e-300)
            if step % 8 == 0:
                other = int(rng.random() * len(seen.log_prior))
                spread = math.sqrt(variance) / total
                trial_fit = log_likelihood(values, mean / total, spread, 0.0, other, seen)
                if trial_fit + seen.log_prior[other] - fit - seen.log_prior[curve] > threshold:
                    curve, fit = other, trial_fit
                continue
            if step % 32 == 1:
                correlation = _move_correlation(latents, correlation, layout, threshold, rng)
                continue
            part = int(rng.random() * parts)
            first, end = starts[part], starts[part + 1]
            value = first + int(rng.random() * (end - first))
            latent, log_weight = latents[value], log_weights[part]
            if step % 4 == 2:
                log_weight += 0.6 * rng.standard_normal()
                odds = (log_weights[part] ** 2 - log_weight**2) / (2 * WEIGHT_SPREAD**2)
            else:
                odds = -_log_prior(latents, part, correlation, layout)
                latents[value] += 0.8 * rng.standard_normal()
                odds += _log_prior(latents, part, correlation, layout)
            part_mean, part_variance = score_part(latents[first:end], trial_scores[first:end])
            old, new = weights[part], math.exp(log_weight)
            if claimed.log_odds[part]:
                odds += _log_claim(trial_scores, new, part, layout, claimed)
                odds -= _log_claim(scores, old, part, layout, claimed)
            trial_total = total - old + new
            trial_mean = mean - old * means[part] + new * part_mean
            trial_variance = max(variance - old**2 * variances[part] + new**2 * part_variance, 0.0)
            for deal in range(deals):
                cell = cells[part, deal]
                change = new * trial_scores[cell] - old * scores[cell]
                trial_values[deal] = (values[deal] * total + change) / trial_total
            spread = math.sqrt(trial_variance) / trial_total
            trial_fit = log_likelihood(
                trial_values, trial_mean / trial_total, spread, 0.0, curve, seen
            )
            if trial_fit - fit + odds > threshold:
                values, trial_values = trial_values, values
                for cell in range(first, end):
                    scores[cell] = trial_scores[cell]
                weights[part], log_weights[part] = new, log_weight
                means[part], variances[part] = part_mean, part_variance
                total, mean, variance, fit = trial_total, trial_mean, trial_variance, trial_fit
            else:
                latents[value] = latent
        population.curves[h], population.correlations[h] = curve, correlation


@compiled(inner=True)
def _move_correlation(
    latents: Floats, old: float, layout: Layout, threshold: float, rng: np.random.Generator
) -> float:
    new = old + 0.25 * rng.standard_normal()
    if not CORRELATIONS[0] <= new <= CORRELATIONS[1]:
        return old
    odds = 0.0
    for part in range(len(layout.smoothness)):
        odds += _log_prior(latents, part, new, layout) - _log_prior(latents, part, old, layout)
    return new if odds > threshold else old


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
