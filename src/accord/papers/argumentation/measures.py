"""The rows of the argumentation experiment, and estimates from them."""

from collections import defaultdict

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, mean_of, rate_of
from accord.core.arrays import Floats
from accord.studies.reporting.rows import StudyRows

MEDIATOR, PROPOSALS, ARGUMENTS, FIRM = "mediator", "proposals", "arguments", "arguments, bar=offer"

_FIRST, _SECOND = pl.col("payoff_0"), pl.col("payoff_1")
WELFARE = {
    "egalitarian": pl.min_horizontal(_FIRST, _SECOND),
    "elitist": pl.max_horizontal(_FIRST, _SECOND),
    "utilitarian": _FIRST + _SECOND,
    "nash": _FIRST * _SECOND,
}


class Settings(dict[str, pl.DataFrame]):
    """One domain's games under each setting. Repetition n has the same seed in all."""

    def values_of(self, setting: str, column: str) -> Floats:
        return np.asarray(self[setting][column].cast(pl.Float64).to_numpy())

    def mean(self, setting: str, column: str) -> Estimate:
        values = self.values_of(setting, column)
        return mean_of(values[~np.isnan(values)])

    def rate(self, setting: str, column: str) -> Estimate:
        return rate_of(self.values_of(setting, column))

    def difference(self, first: str, second: str, column: str) -> Estimate:
        """Paired, over the games that both played."""
        ours, theirs = self.values_of(first, column), self.values_of(second, column)
        count = min(len(ours), len(theirs))
        differences = ours[:count] - theirs[:count]
        return mean_of(differences[~np.isnan(differences)])


def by_part(study: StudyRows) -> dict[str, dict[str, Settings]]:
    """Indexed by part of the experiment, and then by the name of the domain."""
    parts: dict[str, dict[str, Settings]] = defaultdict(lambda: defaultdict(Settings))
    for cell in study.cells:
        units = pl.col("proposal_units") + pl.col("argument_units")
        games = cell.games.with_columns(units=units, **WELFARE)
        parts[cell.config["part"]][cell.config["name"]][cell.config["setting"]] = games
    return parts
