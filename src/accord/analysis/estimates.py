"""Means and rates with their intervals. NaN stands for a figure that the data cannot give."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from accord.core.arrays import Floats, Ints

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    n: int
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def to_dict(self) -> dict[str, float | None]:
        return {name: None if math.isnan(value) else value for name, value in vars(self).items()}


def mean_of(values: Floats) -> Estimate:
    """With Student's t interval."""
    if len(values) < 2:
        return Estimate(len(values), *map(float, values))
    mean, error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    margin = error * float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1))
    return Estimate(len(values), mean, mean - margin, mean + margin)


def rate_of(values: Floats) -> Estimate:
    """With Wilson's interval, which stays sound at rates of 0 and 1."""
    if not len(values):
        return Estimate(0)
    low, high = stats.binomtest(int(values.sum()), len(values)).proportion_ci(CONFIDENCE, "wilson")
    return Estimate(len(values), float(values.mean()), float(low), float(high))


def rate_difference(differences: Floats) -> Estimate:
    """Of paired zeros and ones, with Agresti and Min's interval, which never has zero width."""
    if not len(differences):
        return Estimate(0)
    n, net, discordant = len(differences) + 2, differences.sum(), np.count_nonzero(differences) + 1
    margin = stats.norm.ppf((1 + CONFIDENCE) / 2) * math.sqrt(discordant - net**2 / n) / n
    low, high = np.clip([net / n - margin, net / n + margin], -1, 1).tolist()
    return Estimate(len(differences), float(differences.mean()), low, high)


def clustered(values: Floats, clusters: Ints, *, are_differences: bool = False) -> Estimate:
    """A rate, or a difference of paired rates, whose values come in clusters such as dialogues.

    The interval is Student's t on the clusters' totals, and never narrower than without clusters.
    """
    labels = np.unique(clusters, return_inverse=True)[1]
    count = labels.max(initial=-1) + 1
    if count < 2:
        return Estimate(len(values), *([float(values.mean())] if count else []))
    mean = float(values.mean())
    variance = (np.bincount(labels, values - mean) ** 2).sum() * count / (count - 1)
    margin = math.sqrt(variance) / len(values) * float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1))
    plain = rate_difference(values) if are_differences else rate_of(values)
    low, high = min(mean - margin, plain.low), max(mean + margin, plain.high)
    return Estimate(len(values), mean, max(low, -1.0 if are_differences else 0.0), min(high, 1.0))
