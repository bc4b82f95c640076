"""De Weerd, Verbrugge and Verheij's comparison of orders 0 to 2 in Colored Trails."""

from typing import Any

import numpy as np
import polars as pl

from accord.analysis.estimates import mean_of, rate_of
from accord.core.arrays import Floats
from accord.studies.papers.claims import Claim, Verdict, series, tom_pairing
from accord.studies.reporting.formats import number
from accord.studies.reporting.summary import StudyRows, summarise

TITLE = "Colored Trails: orders 0 to 2"
NOTE = (
    "From de Weerd, Verbrugge and Verheij, Negotiating with other minds, as its abstract and "
    "Tilleman's thesis report it, which is without numbers. The test of each claim is our own."
)

_ORDERS = range(3)
_PAIRINGS = [f"{opener}v{responder}" for opener in _ORDERS for responder in _ORDERS]
_OFTEN = 0.25


def studies(seed: int, quick: bool) -> list[dict[str, Any]]:
    pairings = list(map(tom_pairing, _PAIRINGS))
    return [series(seed, ["colored-trails"], pairings, 300 if quick else 5000)]


def judge(study: StudyRows) -> Verdict:
    games = {name: cell.games for name, cell in zip(_PAIRINGS, study.cells, strict=True)}

    def gain(order: int) -> Floats:
        """On each instance, over both seats and all three partners."""
        opening = [games[f"{order}v{partner}"]["gain_0"] for partner in _ORDERS]
        responding = [games[f"{partner}v{order}"]["gain_1"] for partner in _ORDERS]
        return np.asarray(np.mean([each.to_numpy() for each in opening + responding], axis=0))

    def missed(pairing: str) -> Floats:
        """In the games where both could gain, whether they failed to agree."""
        possible = games[pairing].filter(
            pl.col("mediator_gain_0") > 0, pl.col("mediator_gain_1") > 0
        )
        return (possible["outcome"] != "agreement").to_numpy().astype(np.float64)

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
            f"Two order-0 agents often fail (taken as {_OFTEN:.0%} of games where both can gain)",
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
    return Verdict(summarise(study), claims, [])
