import numpy as np
import pytest

from accord.core.errors import InputError
from accord.gdl.game import RulesError
from accord.gdl.search import DealTree, archive, branches, explore, frontier
from tests.gdl.tabled import TabledGame, listed, random_game, vast
from tests.reference import games as plain

CYCLE = [[[1], [2]], [[0, 2]], (10, 10)]


def small_games():
    return (random_game(seed, depth=3, width=6) for seed in range(48))


def check_branches(game, outcomes, state=None):
    for outcome in outcomes:
        assert plain.replay(game, outcome.branch, state) == outcome.goals


def test_every_branch_comes_once_with_its_goals():
    for game in small_games():
        for state in (0, 7, 23):
            found = [
                (chunk.branch(index), tuple(goals))
                for chunk in branches(game, state)
                for index, goals in enumerate(chunk.goals.tolist())
            ]
            assert sorted(found) == sorted(plain.all_branches(game, state).items())


def test_exploring_gives_the_count_and_the_frontier():
    for seed in range(48):
        game = random_game(seed, depth=4)
        counts, found = plain.goal_counts(game), explore(game, None)
        assert (found.count, found.complete) == (counts.total(), True)
        assert [point.goals for point in found.pareto] == plain.pareto(counts)
        check_branches(game, found.pareto)
        assert explore(game, found.count).complete
        if found.count > 1:
            short = explore(game, found.count - 1)
            assert (short.count, short.complete) == (found.count - 1, False)


def test_a_limit_bounds_the_work_in_a_vast_game():
    game = vast()
    assert explore(game, 2000).count == 2000
    assert game.expanded < 20_000
    with pytest.raises(InputError, match="limit must be"):
        branches(game, limit=0)


def test_the_exact_frontier_counts_every_outcome_and_gives_a_shortest_branch():
    for game in small_games():
        found, every = frontier(game), plain.all_branches(game, game.initial)
        assert (found.exact, found.n_branches) == (True, len(every))
        assert {each.goals: each.n_branches for each in found.outcomes} == plain.goal_counts(game)
        assert [point.goals for point in found.pareto] == plain.pareto(every.values())
        for goals, branch, _ in found.outcomes:
            assert every[branch] == goals
            assert len(branch) == min(len(other) for other in every if every[other] == goals)


@pytest.mark.parametrize("rounds", [30, 31, 32, 100])
def test_branches_are_counted_past_64_bits(rounds):
    game = TabledGame(2, lambda at: (1, 2) if at == rounds else np.full((2, 2), at + 1))
    assert frontier(game).n_branches == 4**rounds


def test_a_vast_game_gets_an_inexact_frontier():
    game = vast()
    found = frontier(game, effort=0.01)
    assert (found.exact, found.n_branches) == (False, 4**24)
    assert [point.goals for point in found.pareto] == plain.pareto(o.goals for o in found.outcomes)
    check_branches(game, found.pareto)


def test_a_complete_tree_has_a_deal_for_every_goal_vector():
    for seed in range(48):
        game = random_game(seed)
        tree = DealTree(game, seed=seed)
        assert (tree.complete, len(tree.deals())) == (False, 0)
        tree.grow()
        assert tree.complete
        assert {deal.goals for deal in tree.deals()} == set(plain.goal_counts(game))
        assert len(game.roles) == 1 or len(tree.deals()) == len(plain.goal_counts(game))
        check_branches(game, tree.deals())


@pytest.mark.parametrize("state", [10, 53])
def test_a_tree_starts_from_any_state(state):
    game = random_game(4)
    tree = DealTree(game, state, seed=0)
    tree.grow()
    assert {deal.goals for deal in tree.deals()} == set(plain.all_branches(game, state).values())
    check_branches(game, tree.deals(), state)


def test_a_tree_for_one_role_is_blind_to_the_other_and_keeps_variety():
    game = vast()

    def censored(state):
        entry = game.table(state)
        return (0, entry[1]) if isinstance(entry, tuple) else entry

    trees = [DealTree(each, seed=3, roles=[1]) for each in (game, TabledGame(2, censored))]
    for tree in trees:
        tree.grow(0.02)
    deals = list(trees[0].deals())
    assert deals == list(trees[1].deals())
    assert len({deal.branch for deal in deals}) == len(deals) > 3 * len({d.goals for d in deals})
    assert all(plain.replay(game, deal.branch)[1:] == deal.goals for deal in deals)


def test_a_full_archive_keeps_the_frontier(monkeypatch):
    monkeypatch.setattr(archive, "CAPACITY", 20)
    rng = np.random.default_rng(0)
    kept, seen = archive.Archive(vast(), 2), []
    for batch in range(40):
        first = rng.integers(30, size=50)
        goals = np.stack([first, batch - first - rng.integers(9, size=50)], axis=1) + 100
        kept.add(goals, np.ones(50, dtype=np.int64), lambda i, g=goals: g[[i]].astype(np.int32))
        seen += map(tuple, goals.tolist())
    outcomes = kept.outcomes()
    assert [point.goals for point in outcomes.pareto()] == plain.pareto(seen)
    assert len(outcomes) <= 60 < len(set(seen))
    assert all(each.branch == (tuple(f"m{goal:03}" for goal in each.goals),) for each in outcomes)


@pytest.mark.parametrize("roles", [[], [0, 0], [2]])
def test_bad_roles_are_refused(roles):
    with pytest.raises(InputError, match="role"):
        DealTree(vast(), seed=0, roles=roles)


def test_a_game_that_need_not_end_is_an_error():
    with pytest.raises(RulesError, match="return to the state"):
        frontier(listed(*CYCLE))
    with pytest.raises(RulesError, match="return to the state"):
        DealTree(listed(*CYCLE), seed=0).grow()
    with pytest.raises(RulesError, match="never to end"):
        explore(listed(*CYCLE), None)
    with pytest.raises(RulesError, match="never to end"):
        frontier(TabledGame(1, lambda state: np.array([state + 1])))
