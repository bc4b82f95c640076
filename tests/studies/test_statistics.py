import math

import numpy as np
import polars as pl
import pytest
from scipy import stats

import accord
from accord.analysis.estimates import Estimate, mean_of, rate_of
from accord.studies import metrics
from accord.studies.reporting import formats
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.statistics import chi_squared, dunn, holm
from accord.studies.reporting.summary import CellRows, _ranking
from tests.scripted import Script, TableDomain


def hits(count, of):
    return np.arange(of) < count


def test_intervals_have_their_textbook_values():
    assert vars(mean_of(np.array([1.0, 2, 3, 4, 5]))) == pytest.approx(
        {"n": 5, "mean": 3, "low": 1.0368, "high": 4.9632}, abs=1e-4
    )
    assert vars(rate_of(hits(0, 10))) == pytest.approx(
        {"n": 10, "mean": 0, "low": 0, "high": 0.2775}, abs=1e-4
    )
    assert math.isnan(mean_of(np.array([1.0])).low)


def test_chi_squared_uses_yatess_correction():
    statistic = 100 * (abs(30 * 30 - 20 * 20) - 50) ** 2 / 50**4
    p = chi_squared([hits(20, 50), hits(30, 50), hits(0, 0)], baseline=0)
    assert p == pytest.approx([math.nan, stats.chi2.sf(statistic, 1), math.nan], nan_ok=True)
    assert chi_squared([hits(0, 9), hits(0, 9)], baseline=0)[1] == 1


def test_dunn_ranks_all_groups_together():
    groups = [np.array(values, dtype=float) for values in ([], [4, 5, 6], [1, 2, 3], [7, 8, 9])]
    error = math.sqrt(9 * 10 / 12 * (2 / 3))
    near, far = (2 * stats.norm.sf(gap / error) for gap in (3, 6))
    assert dunn(groups, baseline=2) == pytest.approx([math.nan, near, math.nan, far], nan_ok=True)
    assert dunn([np.zeros(3), np.zeros(2)], baseline=0)[1] == 1


def test_holm_skips_comparisons_that_were_not_made():
    corrected = holm([0.04, math.nan, 0.01, 0.03, 0.9])
    assert corrected == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.9], nan_ok=True)


def games(**columns):
    size = len(next(iter(columns.values())))
    return pl.DataFrame({"repetition": range(size), "game": [0] * size, **columns})


def test_differences_are_paired_by_instance():
    luck = np.random.default_rng(0).normal(0, 100, 50)
    better = games(gain_0=luck + 1)[::-1][:40]
    difference = MEASURES["gain_0"].difference(better, games(gain_0=luck))
    assert vars(difference) == pytest.approx({"n": 40, "mean": 1, "low": 1, "high": 1})


def test_the_share_of_the_mediator_is_a_ratio_of_totals_with_a_true_interval():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        possible = rng.exponential(100, 150) * (rng.random(150) < 0.6)
        gained = possible * (rng.random(150) < 0.7)
        rows = games(
            gain_0=gained, gain_1=gained, mediator_gain_0=possible, mediator_gain_1=possible
        )
        share = mean_of(MEASURES["share_of_mediator"].sample(rows))
        assert share.mean == pytest.approx(gained.sum() / possible.sum())
        covered += share.low <= 0.7 <= share.high
    assert 0.9 < covered / 300 < 0.98


def test_distance_is_to_the_nearest_frontier_point():
    domain = TableDomain([[4, 1, 9], [5, 1, 0]], (1, 1))
    assert metrics.measure(accord.negotiate(domain, [Script(), Script()]))["frontier_distance"] == 5


def test_belief_correctness_is_chance_until_an_offer_is_seen():
    opened = metrics.measure(
        accord.negotiate("energy-trails:boards=1", ["tom", Script()], rounds=1)
    )
    assert opened["belief_correct_0"] == opened["belief_chance"] == 1 / 7
    assert "belief_correct_1" not in opened


def test_belief_correctness_compares_with_the_partners_goal():
    class Seer(Script):
        def act(self, turn):
            self.context.emit("beliefs", {"goals": {domain.goals[1]: 0.9, domain.goals[0]: 0.1}})
            return super().act(turn)

    domain = accord.load("energy-trails:boards=1")
    measured = metrics.measure(
        accord.negotiate(domain, [Seer(accord.Propose(domain.deals[0])), Seer()])
    )
    assert (measured["belief_correct_0"], measured["belief_correct_1"]) == (1, 0)
    assert measured["belief_chance"] == 1 / 7


def test_numbers_keep_the_digits_that_the_interval_supports():
    assert formats.number(Estimate(9, 312.44, 264.1, 360.9)) == "312 [264, 361]"
    assert formats.number(Estimate(9, 0.5712, 0.501, 0.637), percent=True) == "57.1% [50.1, 63.7]"
    assert formats.number(Estimate(0)) == formats.MISSING


def test_a_paired_difference_of_rates_is_uncertain_even_when_no_pair_differs():
    same = games(outcome=["agreement"] * 18)
    difference = MEASURES["acceptance"].difference(same, same)
    assert (difference.low, difference.mean) == pytest.approx((-1.96 / 20, 0), abs=1e-4)


def test_failing_in_bad_games_does_not_lift_an_agent_in_the_ranking():
    def cell(agents):
        played = games(gain_0=[0.0, 10.0], gain_1=[0.0, 10.0])
        played = played[1:] if "picky" in agents else played
        return CellRows({"agents": agents}, played, 2 - len(played))

    ranking = _ranking(
        [cell([first, second]) for first in ("fair", "picky") for second in ("fair", "picky")]
    )
    assert [(gain.n, gain.mean) for gain in ranking.values()] == [(1, 10), (1, 10)]
