"""De Weerd, Verbrugge and Verheij's comparison of orders 0 to 2 in Colored Trails."""

from typing import Any

import numpy as np
import polars as pl

from accord.analysis.estimates import mean_of, rate_of
from accord.core.arrays import Floats
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.tom_series import series, tom_pairing, unless_one_series
from accord.studies.reporting.formats import number
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.summary import summarise

_ORDERS = range(3)
_PAIRINGS = [f"{opener}v{responder}" for opener in _ORDERS for responder in _ORDERS]
_OFTEN = 0.25


class ColoredTrailsPaper(Paper):
    title = "Colored Trails: orders 0 to 2"
    note = (
        "From de Weerd, Verbrugge and Verheij, Negotiating with other minds, as its abstract and "
        "Tilleman's thesis report it, which is without numbers. The test of each claim is our "
        "own."
    )

    def design(self, request: PaperRequest) -> Design:
        return Design.of_studies(studies(request.seed, request.quick))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        games = {name: cell.games for name, cell in zip(_PAIRINGS, study.cells, strict=True)}

        def by_series(pairing: str, value: pl.Expr) -> Floats:
            means = (
                games[pairing].group_by("repetition", maintain_order=True).agg(mean=value.mean())
            )
            return means["mean"].drop_nulls().to_numpy()

        def gain(order: int) -> Floats:
            """Over both seats and all three partners."""
            opening = [by_series(f"{order}v{partner}", pl.col("gain_0")) for partner in _ORDERS]
            responding = [by_series(f"{partner}v{order}", pl.col("gain_1")) for partner in _ORDERS]
            return np.asarray(np.mean(opening + responding, axis=0))

        def missed(pairing: str) -> Floats:
            """Of the games where both could gain, the share without an agreement."""
            possible = (pl.col("mediator_gain_0") > 0) & (pl.col("mediator_gain_1") > 0)
            return by_series(pairing, (pl.col("outcome") != "agreement").filter(possible))

        first_step, second_step = gain(1) - gain(0), gain(2) - gain(1)
        first, second, further = map(mean_of, (first_step, second_step, second_step - first_step))
        failures = rate_of(missed("0v0"))
        prevented = mean_of(missed("0v0") - (missed("0v1") + missed("1v0")) / 2)
        claims = [
            Claim(
                "Order 1 helps",
                "It gains a little more than order 0",
                f"{number(first, signed=True)} points a game",
                first.low > 0,
            ),
            Claim(
                "Order 2 helps much more",
                "The step from order 1 to 2 is larger than that from 0 to 1",
                f"{number(second, signed=True)} against {number(first, signed=True)}",
                second.low > 0 and further.low > 0,
            ),
            Claim(
                "Order 0 often fails to agree",
                f"Two order-0 agents often fail "
                f"(taken as {_OFTEN:.0%} of games where both can gain)",
                f"They fail in {number(failures, percent=True)} of those games",
                failures.low >= _OFTEN,
            ),
            Claim(
                "Order 1 prevents failures",
                "An order-1 agent prevents some of those failures",
                f"With one, {number(prevented, percent=True)} more of those games end in agreement",
                prevented.low > 0,
            ),
        ]
        return ClaimVerdict(summarise(study), unless_one_series(study, claims), [])


def studies(seed: int, quick: bool) -> list[dict[str, Any]]:
    pairings = list(map(tom_pairing, _PAIRINGS))
    return [series(seed, ["colored-trails"], pairings, 50 if quick else 1000)]
