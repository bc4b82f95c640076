from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings

import accord
from accord.domains.trails.profiles import thesis_catalogue
from tests.reference import scoring
from tests.strategies import colored_scenarios, energy_scenarios


def spent_on(board, trail):
    """The chips that a trail spends, after checking that it can be walked."""
    path = [(len(board) // 2,) * 2, *trail.tiles]
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in pairwise(path))
    return Counter(int(board[row][column]) for row, column in trail.tiles)


@given(colored_scenarios())
def test_colored_scores_and_trails_match_brute_force(scenario):
    domain, scores = accord.load(scenario), scenario["scores"]
    for deal in domain.deals:
        for seat, hand in enumerate(deal):
            goal = scenario["goals"][seat]
            expected = scoring.colored_score(scenario["board"], hand, goal, scores)
            assert domain.utility(seat, deal) == expected
            (trail,) = domain.trails(seat, deal)
            assert spent_on(scenario["board"], trail) <= Counter(dict(enumerate(hand)))
            assert trail.points + scores["chip"] * (sum(hand) - len(trail.tiles)) == expected
            assert trail.complete == (trail.tiles[-1:] == (goal,))


def assert_matches_brute_force(domain, every=1):
    scenario, pool = domain.to_dict(), domain.splits.pool
    boards, scores = scenario["boards"], scenario["scores"]
    catalogue = scenario.get("catalogue") or {
        name: profile.model_dump() for name, profile in thesis_catalogue(len(boards), 4).items()
    }
    wanted, scorers = [], []
    for name in scenario["profiles"]:
        wanted.append([tuple(map(int, counts)) for counts in catalogue[name]["compositions"]])
        scorers.append(
            scoring.energy_scorer(boards, wanted[-1], catalogue[name]["main"], pool, scores)
        )
    for deal in domain.deals[::every]:
        earned = [scorer(hand) for scorer, hand in zip(scorers, deal, strict=True)]
        for seat, hand in enumerate(deal):
            shared = earned[1 - seat][1] if scenario["scoring"] == "cooperative" else 0
            assert domain.utility(seat, deal) == earned[seat][0] + shared
            trails, total = domain.trails(seat, deal), Counter()
            for board, composition, trail in zip(boards, wanted[seat], trails, strict=True):
                spent = spent_on(board, trail)
                assert len({(len(board) // 2,) * 2, *trail.tiles}) == len(trail.tiles) + 1
                assert trail.complete == (
                    Counter() < Counter(dict(enumerate(composition))) <= spent
                )
                total += spent
            assert total <= Counter(dict(enumerate(hand)))
            left = sum(hand) - total.total()
            assert sum(trail.points for trail in trails) + scores["chip"] * left == earned[seat][0]


@settings(max_examples=80)
@given(energy_scenarios())
def test_energy_scores_and_trails_match_brute_force(scenario):
    assert_matches_brute_force(accord.load(scenario))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("boards", "every"), [(2, 1), (4, 97)])
def test_the_thesis_games_match_brute_force(boards, every, seed):
    domain = accord.load(f"energy-trails:boards={boards},scoring=cooperative", seed)
    assert_matches_brute_force(domain, every)


def test_a_detour_costs_its_chip_and_scores_nothing():
    """Every trail must cross a morning tile to reach the night tiles in the corners."""
    wants_night = {"compositions": ["01"], "main": 0}
    domain = accord.load(
        {
            "kind": "energy-trails",
            "boards": [["101", "000", "101"]],
            "hands": [[0, 1], [2, 0]],
            "catalogue": {"a": wants_night, "b": wants_night},
            "profiles": ["a", "b"],
            "scoring": "cooperative",
        }
    )
    assert (domain.reservation(0), domain.reservation(1)) == (50, 100)
    assert domain.utility(0, [[1, 1], [1, 0]]) == 100 + 1000
    assert domain.utility(1, [[1, 1], [1, 0]]) == 50 + 750
