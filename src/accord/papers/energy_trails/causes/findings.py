"""The four findings that are followed through the arms, and the thesis's claims in each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from accord.analysis.estimates import Estimate
from accord.papers.energy_trails import claims
from accord.papers.energy_trails.causes.arms import SERIES
from accord.papers.energy_trails.causes.thesis_tests import as_in_the_thesis
from accord.papers.energy_trails.figures import PAIRINGS, Measured
from accord.papers.paper import Claim
from accord.studies.reporting.formats import number
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.rows import CellRows


@dataclass(frozen=True, eq=False)
class Arm:
    name: str
    games: pl.DataFrame

    def estimate(self, key: str, **columns: object) -> Estimate:
        """Of a measure, in the games with those values."""
        return MEASURES[key].estimate(self._rows(**columns))

    def added_acceptance(self, scoring: str) -> Estimate:
        pair = (self._rows(boards=2, scoring=scoring, pairing=each) for each in ("0v1", "0v0"))
        return MEASURES["acceptance"].difference(*pair)[0]

    def _rows(self, **columns: object) -> CellRows:
        return CellRows({}, self.games.filter(**columns))

    @cached_property
    def runs(self) -> list[Measured]:
        """Each run of the thesis's experiment, if the arm has every pairing."""
        if self.games["pairing"].n_unique() < len(PAIRINGS):
            return []
        runs = self.games.with_columns(run=pl.col("repetition") // SERIES).partition_by("run")
        return list(map(as_in_the_thesis, runs))

    @cached_property
    def claims(self) -> list[list[Claim]]:
        return list(map(claims.judge, self.runs))


@dataclass(frozen=True)
class PublishedFinding:
    name: str
    published: str
    measure: Callable[[Arm], Estimate]
    is_back: Callable[[Estimate], bool]
    is_share: bool = True
    is_difference: bool = False

    def holds(self, arm: Arm) -> bool:
        return self.is_back(self.measure(arm))

    def shown(self, arm: Arm) -> str:
        return number(self.measure(arm), self.is_share, self.is_difference)


FINDINGS = (
    PublishedFinding(
        "Help",
        "With competitive scoring on two boards, 0v1 accepts more often than 0v0",
        lambda arm: arm.added_acceptance("competitive"),
        lambda estimate: estimate.low > 0,
        is_difference=True,
    ),
    PublishedFinding(
        "Harm",
        "With cooperative scoring on two boards, 0v1 accepts less often than 0v0",
        lambda arm: arm.added_acceptance("cooperative"),
        lambda estimate: estimate.high < 0,
        is_difference=True,
    ),
    PublishedFinding(
        "Time-outs",
        "1v1 often times out on four boards (taken as in over 5% of games)",
        lambda arm: arm.estimate("timeouts", boards=4, pairing="1v1"),
        lambda estimate: estimate.low > 0.05,
    ),
    PublishedFinding(
        "Offers",
        "With cooperative scoring on four boards, 1v1 takes almost 12 offers (taken as over 6)",
        lambda arm: arm.estimate("rounds", boards=4, scoring="cooperative", pairing="1v1"),
        lambda estimate: estimate.low > 6,
        is_share=False,
    ),
)
