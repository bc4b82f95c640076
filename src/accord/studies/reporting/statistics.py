"""Tests of significance. NaN stands for a figure that the data cannot give."""

import math
from collections.abc import Sequence

import numpy as np
import scikit_posthocs
from scipy import stats

from accord.core.arrays import Floats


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
