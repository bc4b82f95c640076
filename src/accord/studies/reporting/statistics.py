"""Intervals and tests. NaN stands for a figure that the data cannot give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scikit_posthocs
from scipy import stats

from accord.core.arrays import Floats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    n: int
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan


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


def chi_squared(groups: Sequence[Floats], baseline: int) -> list[float]:
    """Each group of zeros and ones against the baseline, with Yates's correction."""

    def test(group: Floats) -> float:
        table = np.array(
            [[each.sum(), len(each) - each.sum()] for each in (group, groups[baseline])]
        )
        if not table.sum(axis=1).all():
            return math.nan
        return float(stats.chi2_contingency(table).pvalue) if table.sum(axis=0).all() else 1.0

    return [math.nan if index == baseline else test(group) for index, group in enumerate(groups)]


def dunn(groups: Sequence[Floats], baseline: int) -> list[float]:
    """Each group against the baseline, by ranks over all the groups."""
    p = np.full(len(groups), np.nan)
    present = [index for index, group in enumerate(groups) if len(group)]
    if baseline in present and len(present) > 1:
        samples = [groups[index] for index in present]
        if np.ptp(np.concatenate(samples)) == 0:
            p[present] = 1.0
        else:
            p[present] = scikit_posthocs.posthoc_dunn(samples).to_numpy()[present.index(baseline)]
        p[baseline] = np.nan
    return list(p.tolist())


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for making all these comparisons."""
    p = np.array(p_values)
    rising = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[rising] = np.minimum(np.maximum.accumulate(p[rising] * np.arange(len(rising), 0, -1)), 1)
    return list(p.tolist())
