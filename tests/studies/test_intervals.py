"""A quick form of benchmarks/intervals.py: intervals cover the truth 95% of the time."""

import numpy as np
import pytest

from benchmarks import intervals

_MEASURES = ("acceptance", "gain")


def check(simulations, studies):
    """These few studies settle only the rate over all of a design's intervals, and of its tests."""
    found = [item for each in simulations for item in intervals.rates(each, studies).items()]
    covered = [rate for key, rate in found if not key.endswith("test")]
    rejected = [rate for key, rate in found if key.endswith("test")]
    assert 0.93 <= np.mean(covered) <= 0.97
    assert min(covered) > 0.88
    assert 0.02 <= np.mean(rejected) <= 0.08


@pytest.mark.parametrize(
    "agents", [intervals.DETERMINISTIC, intervals.RANDOM], ids=["set", "random"]
)
def test_intervals_cover_the_truth_on_generated_and_fixed_domains(tmp_path, agents):
    generated = intervals.pool(tmp_path / "generated", [intervals.DOMAIN], agents, 100)
    fixed = intervals.pool(tmp_path / "fixed", intervals.fixed(40), agents, 4)
    simulations = (
        intervals.pairings(generated, 40, _MEASURES),
        intervals.round_robin(30, generated),
        intervals.round_robin(4, sampled=fixed, count=5),
    )
    check(simulations, 150)


def test_intervals_cover_the_truth_on_questions():
    check([intervals.questions("bigtom", 96, 3)], 300)
