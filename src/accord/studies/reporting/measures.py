"""What a report estimates from the rows, and how each is tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from accord.analysis.estimates import Estimate, mean_of, rate_difference, rate_of
from accord.core.arrays import Floats
from accord.studies.reporting.statistics import chi_squared, dunn


@dataclass(frozen=True, eq=False)
class Measure:
    key: str
    title: str
    value: pl.Expr
    """For each game, or null where the game does not count."""
    test: Callable[[Sequence[Floats], int], list[float]] | None = dunn
    estimator: Callable[[Floats], Estimate] = mean_of
    percent: bool = False

    def values(self, games: pl.DataFrame) -> pl.DataFrame:
        value = self.value.cast(pl.Float64).fill_nan(None).alias("value")
        return games.select("repetition", "game", value).drop_nulls()

    def sample(self, games: pl.DataFrame) -> Floats:
        return self.values(games)["value"].to_numpy()

    def difference(self, games: pl.DataFrame, baseline: pl.DataFrame) -> Estimate:
        """Paired over the instances that count on both sides."""
        pairs = self.values(games).join(
            self.values(baseline), on=["repetition", "game"], maintain_order="left"
        )
        estimator = rate_difference if self.estimator is rate_of else mean_of
        return estimator((pairs["value"] - pairs["value_right"]).to_numpy())


def _each_seat(name: str) -> pl.Expr:
    return pl.col(rf"^{name}_\d+$")


def _share_of_mediator() -> pl.Expr:
    """A ratio of totals. Linearised, so that its mean is that ratio and its spread the error."""
    mediator = pl.sum_horizontal(_each_seat("mediator_gain"))
    mediator = pl.when(pl.col("mediator_gain_0").is_not_null()).then(mediator)
    joint = pl.sum_horizontal(_each_seat("gain"))
    ratio = joint.sum() / mediator.sum()
    return pl.when(mediator.sum() > 0).then(ratio + (joint - ratio * mediator) / mediator.mean())


_AGREED, _TIMED_OUT = pl.col("outcome") == "agreement", pl.col("outcome") == "timeout"
_GAIN = pl.mean_horizontal(_each_seat("gain"))

MEASURES = {
    measure.key: measure
    for measure in (
        Measure("acceptance", "Acceptance", _AGREED, chi_squared, rate_of, percent=True),
        Measure("gain", "Gain per seat", _GAIN),
        Measure(
            "gain_given_agreement", "Gain per seat, given agreement", pl.when(_AGREED).then(_GAIN)
        ),
        Measure("timeouts", "Time-outs", _TIMED_OUT, chi_squared, rate_of, percent=True),
        Measure(
            "rounds", "Offers made, time-outs aside", pl.when(~_TIMED_OUT).then(pl.col("rounds"))
        ),
        Measure(
            "belief_correct_0",
            "Opener's guess is right",
            pl.col("belief_correct_0"),
            None,
            percent=True,
        ),
        Measure(
            "belief_correct_1",
            "Responder's guess is right",
            pl.col("belief_correct_1"),
            None,
            percent=True,
        ),
        Measure("utility", "Utility per seat", pl.mean_horizontal(_each_seat("utility"))),
        Measure("net_gain", "Gain per seat, net of the offers' cost", _GAIN - pl.col("cost")),
        Measure("gain_0", "Opener's gain", pl.col("gain_0")),
        Measure("gain_1", "Responder's gain", pl.col("gain_1")),
        Measure("frontier_distance", "Distance to the frontier", pl.col("frontier_distance")),
        Measure(
            "share_of_mediator",
            "Share of the mediator's joint gain",
            _share_of_mediator(),
            None,
            percent=True,
        ),
    )
}
