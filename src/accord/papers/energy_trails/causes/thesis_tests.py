"""One run of the experiment as the thesis analyses it: with its numbers of games, and its tests."""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import stats

from accord.core.arrays import Floats
from accord.papers.energy_trails.figures import PAIRINGS, Measured
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.rows import CellRows
from accord.studies.reporting.summary import Condition, Finding, Pairing

GAMES = {
    (2, "competitive"): (600, 600, 600, 600, 250, 160),
    (2, "cooperative"): (600, 600, 600, 600, 290, 140),
    (4, "competitive"): (125, 125, 125, 25, 50, 125),
    (4, "cooperative"): (125, 125, 125, 20, 40, 125),
}
"""Table 4: for each number of boards and scoring, the games of each pairing."""

_RANKED = ("gain", "gain_given_agreement", "rounds")
_UNTESTED = ("timeouts", "belief_correct_0", "belief_correct_1")


def as_in_the_thesis(games: pl.DataFrame) -> Measured:
    """From rows that also have `boards`, `scoring` and `pairing`."""
    cells = games.partition_by("boards", "scoring", "pairing", as_dict=True)
    return Measured(
        [
            _condition(
                [
                    cells[*condition, pairing].sort("game", "repetition").head(size)
                    for pairing, size in zip(PAIRINGS, sizes, strict=True)
                ]
            )
            for condition, sizes in GAMES.items()
        ]
    )


def _condition(cells: list[pl.DataFrame]) -> Condition:
    def samples(key: str) -> list[Floats]:
        value = MEASURES[key].value.cast(pl.Float64)
        return [cell.select(value).to_series().drop_nulls().to_numpy() for cell in cells]

    p_values = {key: dunn(samples(key)) for key in _RANKED}
    p_values |= {key: [math.nan] * len(cells) for key in _UNTESTED}
    p_values["acceptance"] = chi_squared(samples("acceptance"))
    pairings = []
    for place, cell in enumerate(cells):
        rows = CellRows({}, cell.sort("repetition", "game"))
        findings = {
            key: Finding(MEASURES[key].estimate(rows), None, each[place], math.nan)
            for key, each in p_values.items()
        }
        pairings.append(Pairing([], len(cell), 0, findings))
    return Condition("", [], math.nan, pairings, {})


def chi_squared(samples: Sequence[Floats]) -> list[float]:
    """The p-value of each sample of zeros and ones against the first, with Yates's correction."""
    counts = np.array([[each.sum(), len(each) - each.sum()] for each in samples])
    tables = (counts[[0, place]] for place in range(len(counts)))
    return [stats.chi2_contingency(each).pvalue if each.sum(0).all() else 1.0 for each in tables]


def dunn(samples: Sequence[Floats]) -> list[float]:
    """The uncorrected p-value of each sample against the first, from the ranks among them all."""
    ranks = stats.rankdata(np.concatenate(samples))
    groups = np.split(ranks, np.cumsum(list(map(len, samples)))[:-1])
    first = groups[0]

    def p_value(group: Floats) -> float:
        if not (len(group) and len(first) and np.ptp(ranks)):
            return math.nan
        # The variance of the mid-ranks carries the correction for ties.
        error = math.sqrt(ranks.var(ddof=1) * (1 / len(group) + 1 / len(first)))
        return float(2 * stats.norm.sf(abs(group.mean() - first.mean()) / error))

    return list(map(p_value, groups))
