import math

import numpy as np
import polars as pl
import pytest
from scipy import stats

import accord
from accord.analysis.estimates import Estimate, mean_of, rate_of
from accord.core.metric import values_of
from accord.studies import metrics
from accord.studies.reporting import formats
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.rows import CellRows
from accord.studies.reporting.statistics import compared, holm, paired_p
from tests.scripted import Script, TableDomain


def measure(result):
    return values_of(metrics.NEGOTIATION, accord.Record({}, result.events, result))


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


def test_paired_tests_have_their_textbook_values():
    first, second = np.array([[1.0, 4, 2, 8, 5], [0, 1, 3, 4, 1]])
    assert compared(first, second)[1] == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert paired_p(np.repeat([1.0, -1, 0], [7, 1, 13])) == pytest.approx(2 * (1 + 8 / 2) / 2**8)
    assert paired_p(np.zeros(9)) == 1
    assert paired_p(np.full(3, 2.5)) == 1 / 8


def test_holm_skips_comparisons_that_were_not_made():
    corrected = holm([0.04, math.nan, 0.01, 0.03, 0.9])
    assert corrected == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.9], nan_ok=True)


def games(length=1, **columns):
    """A cell of series of this length."""
    trial, game = np.divmod(np.arange(len(next(iter(columns.values())))), length)
    return CellRows({"games": length}, pl.DataFrame({"repetition": trial, "game": game, **columns}))


def test_differences_are_paired_over_the_trials_that_both_finished():
    luck = np.random.default_rng(0).normal(0, 100, 50)
    better = CellRows({}, games(gain_0=luck + 1).games[10:])
    difference, _ = MEASURES["gain_0"].difference(better, games(gain_0=luck))
    assert vars(difference) == pytest.approx({"n": 40, "mean": 1, "low": 1, "high": 1})


def test_a_series_is_one_observation():
    series = games(50, gain_0=np.repeat([1.0, 2, 6], 50))
    assert MEASURES["gain_0"].estimate(series) == mean_of(np.array([1.0, 2, 6]))
    _, p = MEASURES["gain_0"].difference(series, games(50, gain_0=np.zeros(150)))
    assert p == pytest.approx(stats.ttest_1samp([1, 2, 6], 0).pvalue)


def test_where_only_some_games_count_the_difference_is_that_of_the_estimates():
    gains, measure = [1.0, 2, 6, 7], MEASURES["gain_given_agreement"]
    choosy = games(gain_0=gains, outcome=["timeout"] * 2 + ["agreement"] * 2)
    difference, _ = measure.difference(choosy, games(gain_0=gains, outcome=["agreement"] * 4))
    assert difference.low < difference.mean == 6.5 - 4


def test_the_share_of_the_mediator_is_a_ratio_of_totals_with_a_true_interval():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        possible = rng.exponential(100, 150) * (rng.random(150) < 0.6)
        gained = possible * (rng.random(150) < 0.7)
        rows = games(
            gain_0=gained, gain_1=gained, mediator_gain_0=possible, mediator_gain_1=possible
        )
        share = MEASURES["share_of_mediator"].estimate(rows)
        assert share.mean == pytest.approx(gained.sum() / possible.sum())
        covered += share.low <= 0.7 <= share.high
    assert 0.9 < covered / 300 < 0.98


def test_distance_is_to_the_nearest_frontier_point():
    domain = TableDomain([[4, 1, 9], [5, 1, 0]], (1, 1))
    assert measure(accord.negotiate(domain, [Script(), Script()]))["frontier_distance"] == 5


def test_belief_correctness_is_chance_until_an_offer_is_seen():
    opened = measure(accord.negotiate("energy-trails:boards=1", ["tom", Script()], rounds=1))
    assert opened["belief_correct_0"] == opened["belief_chance"] == 1 / 7
    assert "belief_correct_1" not in opened


def test_belief_correctness_compares_with_the_partners_goal():
    class Seer(Script):
        def act(self, turn):
            self.context.emit("beliefs", {"goals": {domain.goals[1]: 0.9, domain.goals[0]: 0.1}})
            return super().act(turn)

    domain = accord.load("energy-trails:boards=1")
    measured = measure(accord.negotiate(domain, [Seer(accord.Propose(domain.deals[0])), Seer()]))
    assert (measured["belief_correct_0"], measured["belief_correct_1"]) == (1, 0)
    assert measured["belief_chance"] == 1 / 7


def test_numbers_keep_the_digits_that_the_interval_supports():
    assert formats.number(Estimate(9, 312.44, 264.1, 360.9)) == "312 [264, 361]"
    assert formats.number(Estimate(9, 0.5712, 0.501, 0.637), percent=True) == "57.1% [50.1, 63.7]"
    assert formats.number(Estimate(0)) == formats.MISSING


def test_a_paired_difference_of_rates_is_uncertain_even_when_no_pair_differs():
    same = games(outcome=["agreement"] * 18, rounds=range(18))
    difference, _ = MEASURES["acceptance"].difference(same, same)
    assert (difference.low, difference.mean) == pytest.approx((-1.96 / 20, 0), abs=1e-4)


def answers(names, correct, repetitions=1, questions="set.csv", agent="llm"):
    rows = games(len(names), question=names * repetitions, correct=correct * repetitions).games
    config = {"questions": questions, "agent": agent}
    return Answers.of(CellRows(config, rows.with_columns(group=pl.lit("all"))))


@pytest.mark.parametrize(
    "names",
    [
        [f"{story}, task {task}, true" for story in range(12) for task in range(5)],
        [str(700 + story + 20 * order) for story in range(12) for order in range(5)],
    ],
    ids=["bigtom", "hi-tom"],
)
def test_a_story_counts_once_however_many_questions_it_has_and_however_often_they_are_put(names):
    right = [1.0] * 30 + [0.0] * 30
    once, often = (answers(names, right, repetitions) for repetitions in (1, 30))
    assert once.accuracy() == often.accuracy()
    assert once.accuracy().low < rate_of(hits(6, 12)).low
    _, p = often.lead_over(answers(names, [0.0] * 60, 30))
    assert p == pytest.approx(stats.ttest_1samp(hits(6, 12), 0).pvalue)


def test_the_papers_one_story_is_evidence_only_of_answers_that_are_drawn():
    twins, right = ["missed", "read"] * 20, [0.0, 1.0] * 20
    assert math.isnan(answers(twins, right, questions="paper").accuracy().low)
    drawn = answers(twins, right, questions="paper", agent="llm:pick=draw")
    assert drawn.accuracy().low == pytest.approx(rate_of(hits(10, 20)).low)
