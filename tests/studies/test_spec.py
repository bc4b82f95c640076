import re

import pytest

import accord
from accord.studies.study_file import plan_study

STUDY = {"domains": ["colored-trails"], "pairings": [["tom", "tom"]]}


def configs(**study):
    return [cell.config for cell in plan_study(study).cells]


def test_a_round_robin_plays_both_seats():
    study = {"domains": ["d"], "agents": ["a", "b:x={x}"], "parameters": {"x": [1, True]}}
    entrants = ["a", "b:x=1", "b:x=true"]
    pairs = [[first, second] for first in entrants for second in entrants]
    assert [config["agents"] for config in configs(**study)] == pairs
    assert len(configs(**study, self_play=False)) == 6


def test_parameters_multiply_only_the_cells_that_use_them():
    study = {
        "domains": ["d:n={n}"],
        "pairings": [["a", "a"], ["a", "b:k={k},n={n}"]],
        "rounds": [5, 10],
        "parameters": {"n": [1, 2], "k": [0.5, 1.5, 2.5]},
    }
    cells = plan_study(study).cells
    assert len(cells) == 2 * 2 * (1 + 3)
    assert cells[-1].labels == {
        "domain": "d:n=2",
        "agent_0": "a",
        "agent_1": "b:k=2.5,n=2",
        "round_limit": 10,
        "param_n": 2,
        "param_k": 2.5,
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"repetition": 5}, "'repetition' is unknown. Did you mean 'repetitions'?"),
        ({"repetitions": 0}, "repetitions: should be greater"),
        ({"agents": ["tom"]}, "either pairings, or agents"),
        ({"pairings": ["tom", "tom"]}, "pairings[0]: should list an agent for each seat"),
        ({"domains": ["x:n={size}"], "parameters": {"sizes": 3}}, "Did you mean 'sizes'?"),
        ({"parameters": {"seed": 3}}, "parameters.seed is never used"),
        ({"baseline": ["tom", "tomm"]}, "baseline is not among the pairings. Did you mean"),
        ({"version": 2}, "format 2 is newer"),
        ({"rounds": list(range(1, 10_002))}, "10,001 cells, and the limit is 10,000"),
        ({"pairings": [["tom", "tom"], ["tom", "tmo"]]}, "Did you mean 'tom'?"),
        ({"pairings": [["tom", "tom:ordre=1"]]}, "Did you mean 'order'?"),
        ({"pairings": [["tom"] * 3]}, "has 2 seats"),
        ({"domains": ["colored-trails", "energy-trail"]}, "Did you mean 'energy-trails'?"),
        ({"domains": ["tests.scripted:UnlistedDomain"]}, "tom cannot play table"),
        ({"domains": ["energy-trails"], "pairings": [["tom", "tom:order=3"]]}, "Lower order"),
    ],
)
def test_a_mistake_is_reported_before_anything_runs(tmp_path, changes, message):
    with pytest.raises(accord.InputError, match=re.escape(message)):
        accord.studies.run({**STUDY, **changes}, tmp_path / "out")
    assert not (tmp_path / "out").exists()
