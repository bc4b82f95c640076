import math

import numpy as np
import pytest

from accord.core.errors import InputError, TooLargeError
from accord.gdl.game import RulesError
from accord.gdl.search import graph, solve, solve_many
from tests.gdl.tabled import TabledGame, listed, random_game, vast
from tests.reference import games as plain

RULES = {"minimax": plain.minimax, "maximax": plain.maximax}
DILEMMA = [[[1], [2]], [[6, 3]], [[4, 5]], (0, 100), (100, 0), (10, 35)]
"""Cooperation by both leads to state 6."""


def check(game, rule, value, state):
    oracle = RULES[rule](game)
    roles = range(len(game.roles))
    assert value.proven
    assert value.values == tuple(oracle(state, role) for role in roles)
    if game.is_terminal(state):
        assert set(value.moves) == {None}
    else:
        assert value.values == tuple(oracle.after(state, role, value.moves[role]) for role in roles)


@pytest.mark.parametrize("method", ["exact", "mcts", "auto"])
@pytest.mark.parametrize("rule", RULES)
def test_values_and_moves_are_those_of_the_definitions(rule, method):
    for seed in range(120):
        game = random_game(seed)
        check(game, rule, solve(game, rule, method=method, seed=seed), game.initial)


@pytest.mark.parametrize("method", ["exact", "mcts"])
@pytest.mark.parametrize("rule", RULES)
def test_many_states_share_a_search(rule, method):
    states = [30, 0, 53, 7, 0, 12, 13, 14, 22, 3]
    for seed in range(24):
        game = random_game(seed)
        values = solve_many(game, rule, game.pack(states), method=method)
        for state, value in zip(states, values, strict=True):
            check(game, rule, value, state)
    assert solve_many(game, rule, game.pack([])) == []


@pytest.mark.parametrize("method", ["auto", "mcts"])
@pytest.mark.parametrize("rule", RULES)
def test_a_search_cut_short_claims_no_false_proof(rule, method):
    labels = set()
    for seed in range(48):
        game = random_game(seed, depth=8, width=20)
        value = solve(game, rule, method=method, effort=0.001 * (1 + seed % 7))
        labels.add(value.proven)
        if value.proven:
            check(game, rule, value, game.initial)
        for role, worth, move in zip(game.roles, value.values, value.moves, strict=True):
            assert game.goal_range[0] <= worth <= game.goal_range[1]
            assert move in game.legal(game.initial, role)
    assert labels == {True, False}


@pytest.mark.parametrize("method", ["exact", "mcts", "auto"])
@pytest.mark.parametrize("rule", RULES)
def test_bounds_prove_a_dilemma_whatever_follows_cooperation(rule, method):
    game = vast(DILEMMA)
    value = solve(game, rule, method=method)
    assert (value.values, value.proven) == ((10, 35), True)
    assert game.expanded <= 12


def test_an_indifferent_mover_is_assumed_to_hurt_the_other():
    game = listed([[1], [2], [3]], (50, 80), (50, 20), (49, 0))
    value = solve(game, "maximax")
    assert (value.values, value.moves) == ((50, 20), ("m001", "m000"))


def test_each_role_is_valued_as_if_it_moved_first():
    pennies = listed([[1, 2], [2, 1]], (100, 0), (0, 100))
    assert solve(pennies, "minimax").values == solve(pennies, "maximax").values == (0, 0)
    chicken = listed([[1, 2], [3, 4]], (60, 60), (20, 90), (90, 20), (0, 0))
    assert solve(chicken, "minimax").values == (20, 20)
    assert solve(chicken, "maximax").values == (90, 90)


@pytest.mark.parametrize("method", ["auto", "mcts"])
def test_minimax_for_one_role_does_not_depend_on_the_others_goals(method):
    game = vast()

    def censored(state):
        entry = game.table(state)
        return (0, entry[1]) if isinstance(entry, tuple) else entry

    seen, blind = (
        solve(each, "minimax", role=1, method=method, effort=0.005)
        for each in (game, TabledGame(2, censored))
    )
    assert math.isnan(seen.values[0])
    assert seen.moves[0] is None
    assert not seen.proven
    assert (seen.values[1], seen.moves) == (blind.values[1], blind.moves)


def test_an_estimate_repeats_with_its_seed():
    first, again, other = (
        solve(vast(), "maximax", method="mcts", effort=0.005, seed=seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_every_state_gets_an_estimate_however_short_the_time():
    game = vast()
    values = solve_many(game, "maximax", game.pack(range(4**10, 4**10 + 40)), seconds=1e-9)
    assert all(not value.proven and 0 < sum(value.values) < 200 for value in values)


def test_exact_search_says_which_limit_it_reached(monkeypatch):
    with pytest.raises(TooLargeError, match="limit of effort"):
        solve(vast(), "maximax", method="exact", effort=1e-4)
    with pytest.raises(TooLargeError, match="limit of time"):
        solve(vast(), "maximax", method="exact", seconds=1e-9)
    monkeypatch.setattr(graph, "MAX_WORDS", 10_000)
    with pytest.raises(TooLargeError, match="limit of memory"):
        solve(vast(), "maximax", method="exact")
    assert not solve(vast(), "maximax").proven


@pytest.mark.parametrize("method", ["exact", "mcts"])
@pytest.mark.parametrize("rule", RULES)
def test_a_cycle_is_an_error(rule, method):
    game = listed([[1], [2]], [[0, 3], [3, 3]], (10, 10), (50, 50))
    with pytest.raises(RulesError, match=r"return to the state \(at 0\)"):
        solve(game, rule, method=method)


def test_depth_is_no_problem_until_the_game_never_ends():
    deep = TabledGame(1, lambda state: (7,) if state == 3000 else np.array([state + 1]))
    assert solve(deep, "minimax", method="exact").values == (7,)
    with pytest.raises(RulesError, match="never to end"):
        solve(TabledGame(1, lambda state: np.array([state + 1])), "minimax", method="exact")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "minmax"}, "Did you mean 'minimax'"),
        ({"method": "uct"}, "no method 'uct'"),
        ({"role": 2}, "from 0 to 1"),
        ({"role": "r0"}, "from 0 to 1"),
        ({"effort": 0}, "effort must be"),
        ({"seconds": math.nan}, "seconds must be"),
        ({"seed": 0.5}, "seed must be"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        solve(vast(), **{"rule": "minimax", **options})
