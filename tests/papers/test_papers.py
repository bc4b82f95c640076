import json
import math
from pathlib import Path
from types import NoneType

import pytest

from accord.analysis.estimates import Estimate
from accord.papers.colored_trails import experiment as colored_trails
from accord.papers.energy_trails import claims as thesis_claims
from accord.papers.energy_trails import experiment as energy_trails
from accord.papers.energy_trails.figures import PAIRINGS, PUBLISHED_P, Measured
from accord.studies.reporting.summary import Condition, Finding, Pairing

# Made-up means with the shape that the thesis describes: a row per condition, a column per pairing.
AS_PUBLISHED = {
    "acceptance": [[3, 4, 5, 5, 6, 5], [4, 3, 3, 5, 5, 5], [1, 7, 7, 2, 7, 7], [4, 4, 5, 4, 4, 5]],
    "gain": [[3, 4, 4, 4, 4, 4], [4, 3, 4, 5, 5, 5], [1, 7, 7, 2, 7, 7], [4, 4, 5, 4, 4, 5]],
    "gain_given_agreement": [[4] * 6, [4, 5, 5, 5, 5, 5], [1, 7, 7, 7, 7, 7], [4] * 6],
    "timeouts": [[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 2, 3], [0, 0, 0, 6, 5, 4], [0, 0, 0, 5, 5, 5]],
    "rounds": [[4, 2, 2, 3, 3, 3], [4, 2, 2, 8, 8, 8], [4, 2, 2, 6, 6, 6], [4, 4, 2, 11.8, 9, 9]],
    "belief_correct_0": [[0.2] * 6] * 4,
    "belief_correct_1": [[0.3] * 6] * 2 + [[0.3, 0.4] * 3] * 2,
}


def world(mean, p):
    def pairing(row, column):
        findings = {
            key: Finding(
                Estimate(1, *[mean(key, row, column)] * 3), None, p(key, row, column), math.nan
            )
            for key in AS_PUBLISHED
        }
        return Pairing([], 1, 0, findings)

    columns = range(len(PAIRINGS))
    return Measured(
        [Condition("", [], 0, [pairing(row, c) for c in columns], {}) for row in range(4)]
    )


def published_p(key, row, column):
    return PUBLISHED_P[key][row][column - 1] if column and key in PUBLISHED_P else math.nan


def test_every_claim_holds_of_results_like_the_thesiss():
    like_it = world(lambda key, row, column: AS_PUBLISHED[key][row][column], published_p)
    assert [claim.name for claim in thesis_claims.judge(like_it) if not claim.holds] == []


def test_every_claim_can_fail():
    def upside_down(key, row, column):
        return -AS_PUBLISHED[key][(row + 1) % 4][column]

    worlds = [world(lambda *_: 0.1, lambda *_: 0.0), world(upside_down, lambda *_: 1.0)]
    verdicts = zip(*map(thesis_claims.judge, worlds), strict=True)
    assert [first.name for first, second in verdicts if first.holds and second.holds] == []


@pytest.mark.parametrize(
    ("name", "paper", "series", "games", "claims", "verdict"),
    [
        ("colored-trails", colored_trails, 2, 15, 4, bool),
        ("energy-trails", energy_trails, 1, 1, 39, NoneType),
    ],
)
def test_reproduce_from_end_to_end(run, monkeypatch, name, paper, series, games, claims, verdict):
    smaller = {"games": games, "rounds": 3, "repetitions": series}
    parts = [part | smaller for part in paper.studies(0, quick=True)]
    monkeypatch.setattr(paper, "studies", lambda seed, quick: parts)
    status, out, _ = run("reproduce", name, "--quick", "--json")
    written = json.loads(out)
    assert (status, len({claim["name"] for claim in written["claims"]})) == (0, claims)
    assert {type(claim["holds"]) for claim in written["claims"]} == {verdict}
    page = Path(written["report"])
    assert "The published claims" in (first := page.read_text())
    assert run("report", page.parent)[0] == 0
    assert page.read_text() == first
