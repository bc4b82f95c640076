from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from accord import InputError, gdl
from tests.gdl.rulesheets import MAZE, ONE_STEP, REASONERS, random_rules
from tests.reference import games as plain


@pytest.fixture(params=REASONERS)
def reasoner(request):
    return request.param


def test_recursion_through_a_cycle_finds_the_least_model(reasoner):
    game = gdl.loads(MAZE, reasoner=reasoner)
    assert game.reasoner == reasoner
    assert game.legal(game.initial, "WALKER") == (*(f"(go (to {x}))" for x in "bcde"), "stay")
    state = game.next(game.initial, ["( GO  (to d))", "(shut b)"])
    assert game.facts(state) == {"(at d)", "(shut b)", "(time 1)"}
    # The cycle through a, b and c must not hold itself up.
    assert game.legal(state, "walker") == ("(go (to e))", "stay")
    assert game.goals(state) == (0, 30)


@pytest.mark.parametrize("seed", range(24))
def test_the_circuit_agrees_with_the_prover_on_random_rules(seed):
    games = [gdl.loads(random_rules(seed), reasoner=reasoner) for reasoner in REASONERS]
    rng = np.random.default_rng(seed)

    def seen(game, state):
        legal = [game.legal(state, role) for role in game.roles]
        ending = game.is_terminal(state), game.goals(state), game.negotiates(state)
        return legal, game.facts(state), ending

    for _ in range(12):
        states = [game.initial for game in games]
        while True:
            ours, theirs = map(seen, games, states)
            assert ours == theirs
            if games[0].is_terminal(states[0]):
                break
            moves = [legal[rng.integers(len(legal))] for legal in ours[0]]
            states = [game.next(state, moves) for game, state in zip(games, states, strict=True)]


@pytest.mark.parametrize("banned", [[], [("walker", "stay"), ("(guard 1)", "(shut c)")]])
def test_batches_agree_with_single_states(reasoner, banned):
    game = gdl.loads(MAZE, reasoner=reasoner).without(banned)
    states = [game.initial]
    while states:
        expansion = game.expand(game.pack(states))
        expected = [
            (joint, game.next(state, joint))
            for state in states
            if not game.is_terminal(state)
            for joint in plain.joint_moves(game, state)
        ]
        assert expansion.terminal.tolist() == list(map(game.is_terminal, states))
        assert [tuple(map(game.move_name, row)) for row in expansion.moves.tolist()] == [
            joint for joint, _ in expected
        ]
        states = list(map(game.unpack, expansion.children))
        assert states == [state for _, state in expected]
    lines = game.lines(game.pack([game.initial] * 700), 1)
    for line, goals in enumerate(lines.goals.tolist()):
        steps = lines.moves[lines.starts[line] : lines.starts[line + 1]].tolist()
        assert plain.replay(game, [tuple(map(game.move_name, s)) for s in steps]) == tuple(goals)


def test_a_ban_yields_where_no_other_move_is_left(reasoner):
    game = gdl.loads(ONE_STEP, reasoner=reasoner).without([("a", "go")])
    assert game.legal(game.initial, "a") == ("go",)
    assert game.playouts(3).tolist() == [[100]] * 3


def test_playouts_follow_the_exact_distribution(reasoner):
    game = gdl.loads(MAZE, reasoner=reasoner)
    chances, states = Counter(), Counter({game.initial: 1.0})
    while states:
        following = Counter()
        for state, chance in states.items():
            if game.is_terminal(state):
                chances[game.goals(state)] += chance
                continue
            joints = list(plain.joint_moves(game, state))
            for joint in joints:
                following[game.next(state, joint)] += chance / len(joints)
        states = following
    count = 400_000 if reasoner == "circuit" else 8_000
    seen = Counter(map(tuple, game.playouts(count, seed=3).tolist()))
    assert seen.keys() == chances.keys()
    test = stats.chisquare(
        [seen[goals] for goals in chances], np.array([*chances.values()]) * count
    )
    assert test.pvalue > 0.001


@pytest.mark.parametrize("count", [2, 3, 7, 9, 64, 100])
def test_the_circuit_picks_among_any_number_of_moves_evenly(count):
    moves = " ".join(f"(legal a {move})" for move in range(count))
    text = f"(role a) {moves} (<= (next ?m) (does a ?m)) (<= terminal (true ?m))"
    goals = gdl.loads(f"{text} (<= (goal a ?m) (true ?m))").playouts(100_000)
    assert stats.chisquare(np.bincount(goals.ravel(), minlength=count)).pvalue > 0.001


def test_playouts_depend_on_the_seed_and_not_on_the_jobs(reasoner):
    game, count = gdl.loads(MAZE, reasoner=reasoner), 100_000 if reasoner == "circuit" else 50
    goals = game.playouts(count, seed=1)
    assert goals.shape == (count, 2)
    assert (goals == game.playouts(count, seed=1, jobs=2)).all()
    assert (goals != game.playouts(count, seed=2)).any()


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (["(go (to a))", "(shut b)"], "not a legal move for walker"),
        (["stay"], "one move for each"),
        ("stay", "one move for each"),
        (["stay", 3], "Expected KIF"),
    ],
)
def test_a_wrong_move_is_refused(reasoner, moves, message):
    game = gdl.loads(MAZE, reasoner=reasoner)
    with pytest.raises(InputError, match=message):
        game.next(game.initial, moves)


IMPROPER = {
    "never ends|never end": ONE_STEP.replace("(next over)", "(next start)"),
    "a has no legal move": ONE_STEP.replace("(legal a go)", "(<= (legal a go) (true over))"),
    "a has no goal": ONE_STEP.replace("(goal a 100)", "(<= (goal a 100) (true start))"),
    "more than one goal": ONE_STEP + "(goal a 0)",
    "not a whole number": ONE_STEP.replace("100", "win"),
}
USES = {
    "playouts": lambda game: game.playouts(4),
    "solve": lambda game: gdl.solve(game, "maximax"),
    "mcts": lambda game: gdl.solve(game, "minimax", method="mcts"),
    "explore": gdl.explore,
}


@pytest.mark.parametrize(("fault", "use"), list(product(IMPROPER, USES)))
def test_an_improper_game_gets_a_clear_error(reasoner, fault, use):
    game = gdl.loads(IMPROPER[fault], reasoner=reasoner)
    with pytest.raises(gdl.RulesError, match=f"{fault}|never to end"):
        USES[use](game)


COUNTER = """
(role a) (init (n z)) (legal a go) (goal a 1)
(<= (next (n (s ?x))) (true (n ?x)))
(<= terminal (true (n {last})))
"""


def test_rules_that_ground_without_bound_fall_back_on_the_prover():
    text = COUNTER.format(last="(s (s z))")
    game = gdl.loads(text, seconds=0.5)
    assert (game.reasoner, game.playouts(1).tolist()) == ("prover", [[1]])
    assert "over its budget" in game.reason
    with pytest.raises(InputError, match="Grounding"):
        gdl.loads(text, reasoner="circuit", seconds=0.5)


@pytest.mark.parametrize("growth", ["(s ?x)", "(s ?x ?x)"])
def test_a_state_that_grows_for_ever_is_stopped(growth):
    game = gdl.loads(COUNTER.format(last="never").replace("(s ?x)", growth), seconds=0.5)
    with pytest.raises(gdl.RulesError, match="grows without bound"):
        game.playouts(1)


def test_grounding_keeps_to_its_memory():
    facts = " ".join(f"(n {n})" for n in range(100))
    text = f"{ONE_STEP} {facts} (<= (next (p ?a ?b ?c ?d)) (n ?a) (n ?b) (n ?c) (n ?d))"
    assert "50 MB" in gdl.loads(text, megabytes=50).reason


def test_a_long_chain_of_rules_needs_no_recursion(reasoner):
    chain = " ".join(f"(<= p{n + 1} p{n})" for n in range(3000))
    text = ONE_STEP.replace("(<= terminal", f"{chain} (<= terminal p3000) (<= p0")
    assert gdl.loads(text, reasoner=reasoner).playouts(1).tolist() == [[100]]


def test_a_rule_is_not_planned_as_if_the_board_stayed_empty():
    """Five conditions on a board of 30 stones would combine in 24 million ways."""
    chain = " ".join(
        f"(true (stone ?x{n} ?y{n})) (place ?x{n} ?y{n} ?p{n}) (after ?p{n} ?p{n + 1})"
        for n in range(5)
    )
    text = f"""
        (role a) (init (time 0)) (legal a go) (goal a 1)
        {" ".join(f"(cell {n} {n} {2 * n}) (after {n} {n + 1})" for n in range(30))}
        (<= (place ?x ?y ?p) (cell ?x ?y ?p))
        (<= (next (stone ?x ?y)) (cell ?x ?y ?p))
        (<= (next (time ?n)) (true (time ?m)) (after ?m ?n))
        (<= terminal {chain}) (<= terminal (true (time 2)))
    """
    game = gdl.loads(text, reasoner="prover")
    game.playouts(1)
    assert game.steps < 100_000


def test_building_a_large_term_counts_toward_the_limit_of_steps(monkeypatch):
    monkeypatch.setattr("accord.gdl.prover.engine.MAX_STEPS", 200_000)
    rules = f"""
        (role a) (legal a go) (goal a 0) (<= terminal (true over))
        {" ".join(f"(init (n {n}))" for n in range(100))} (load (cart {"x " * 500}))
        (<= (next (pair ?x ?y ?z)) (true (n ?x)) (true (n ?y)) (load ?z))
    """
    game = gdl.loads(rules, reasoner="prover")
    with pytest.raises(gdl.RulesError, match="200,000 steps"):
        game.next(game.initial, ["go"])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_arithmetic_is_asked_last_wherever_it_is_written(order):
    conditions = ["(held left ?x)", "(held right ?y)", "(gap ?x ?y ?z)"]
    text = f"""
        (role a) (legal a go) (<= terminal) (init (has left 30)) (init (has right 42))
        {" ".join(f"(after {n} {n + 1})" for n in range(300))}
        (<= (held ?hand ?n) (true (has ?hand ?n)))
        (<= (gap ?x ?x 0) (after ?x ?y))
        (<= (gap ?x ?y ?z) (after ?b ?y) (gap ?x ?b ?c) (after ?c ?z))
        (<= (goal a ?z) {" ".join(conditions[index] for index in order)})
    """
    game = gdl.loads(text, reasoner="prover")
    assert game.goals(game.initial) == (12,)
    assert game.steps < 20_000
