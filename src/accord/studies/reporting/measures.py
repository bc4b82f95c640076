"""What a report estimates from the rows. Each is a ratio of totals, with an error over trials."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, linearised, mean_of, rate_of
from accord.core.arrays import Floats
from accord.studies.reporting.rows import CellRows
from accord.studies.reporting.statistics import compared


@dataclass(frozen=True, eq=False)
class Measure:
    key: str
    title: str
    value: pl.Expr
    """For each game, or null where the game does not count."""
    weight: pl.Expr | None = field(default=None, kw_only=True)
    """For each game, what the value is a share of. Without it, the measure is a mean."""
    is_rate: bool = field(default=False, kw_only=True)

    @property
    def percent(self) -> bool:
        return self.is_rate or self.weight is not None

    def estimate(self, cell: CellRows) -> Estimate:
        values = self._by_trial(cell.games)[: 1 if cell.is_repeated else None]
        return (rate_of if self.is_rate else mean_of)(values[~np.isnan(values)])

    def difference(self, cell: CellRows, baseline: CellRows) -> tuple[Estimate, float]:
        """With its p-value, over the trials that both finished."""
        sides = [cell.games, baseline.games]
        if not sides[0]["repetition"].equals(sides[1]["repetition"]):
            sides = [
                own.join(other, on="repetition", how="semi", maintain_order="left")
                for own, other in (sides, sides[::-1])
            ]
        most = 1 if cell.is_repeated and baseline.is_repeated else None
        first, second = (self._by_trial(games)[:most] for games in sides)
        return compared(first, second, are_rates=self.is_rate)

    def _by_trial(self, games: pl.DataFrame) -> Floats:
        """A value for each trial, or NaN if none of its games counts. Their mean is the measure."""
        columns = games.select(
            "repetition",
            value=self.value.cast(pl.Float64),
            weight=pl.lit(1.0) if self.weight is None else self.weight,
        )
        trial = np.unique(columns["repetition"].to_numpy(), return_inverse=True)[1]
        values, weights = columns["value"].to_numpy(), columns["weight"].to_numpy()
        counts = ~np.isnan(values + weights)
        totals, sizes, counted = (
            np.bincount(trial, np.where(counts, each, 0)).astype(float)
            for each in (values, weights, 1)
        )
        by_trial = np.full(len(counted), np.nan)
        if sizes.sum() > 0:
            by_trial[counted > 0] = linearised(totals[counted > 0], sizes[counted > 0])
        return by_trial


def _each_seat(name: str) -> pl.Expr:
    return pl.col(rf"^{name}_\d+$")


_AGREED, _TIMED_OUT = pl.col("outcome") == "agreement", pl.col("outcome") == "timeout"
_GAIN = pl.mean_horizontal(_each_seat("gain"))

MEASURES = {
    measure.key: measure
    for measure in (
        Measure("acceptance", "Acceptance", _AGREED, is_rate=True),
        Measure("gain", "Gain per seat", _GAIN),
        Measure(
            "gain_given_agreement", "Gain per seat, given agreement", pl.when(_AGREED).then(_GAIN)
        ),
        Measure("timeouts", "Time-outs", _TIMED_OUT, is_rate=True),
        Measure(
            "rounds", "Offers made, time-outs aside", pl.when(~_TIMED_OUT).then(pl.col("rounds"))
        ),
        Measure(
            "belief_correct_0", "Opener's guess is right", pl.col("belief_correct_0"), is_rate=True
        ),
        Measure(
            "belief_correct_1",
            "Responder's guess is right",
            pl.col("belief_correct_1"),
            is_rate=True,
        ),
        Measure("utility", "Utility per seat", pl.mean_horizontal(_each_seat("utility"))),
        Measure("net_gain", "Gain per seat, net of the offers' cost", _GAIN - pl.col("cost")),
        Measure("gain_0", "Opener's gain", pl.col("gain_0")),
        Measure("gain_1", "Responder's gain", pl.col("gain_1")),
        Measure("frontier_distance", "Distance to the frontier", pl.col("frontier_distance")),
        Measure(
            "share_of_mediator",
            "Share of the mediator's joint gain",
            _GAIN,
            weight=pl.mean_horizontal(_each_seat("mediator_gain")),
        ),
    )
}
