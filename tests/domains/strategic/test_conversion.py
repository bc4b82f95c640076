from pathlib import Path

import numpy as np
import pytest

import accord
from accord import gdl
from accord.domains.strategic.conversion.trails import random_board
from tests.domains.issues.random_domains import from_tables, random_domain
from tests.reference import games as plain

PHONE = Path(__file__).parents[3] / "examples" / "mobile-phone.toml"


@pytest.mark.parametrize("seed", range(40))
def test_theorem_1_a_domain_is_weakly_isomorphic_to_its_game(seed):
    domain = random_domain(seed, ["ll", "hh", "lh", "hl", "llh"][seed % 5])
    conversion = accord.to_gdl(domain, scale=2_000)
    assert conversion.error == 0
    game = gdl.loads(conversion.text)
    for utilities in ("hidden", "known"):
        assert accord.isomorphic(domain, accord.strategic_domain(game, utilities), weak=True)
    deals = [conversion.to_deal(branch) for branch in plain.all_branches(game, game.initial)]
    assert sorted(deal.codes for deal in deals if deal) == sorted(d.codes for d in domain.deals)


def test_the_phone_domain_keeps_its_numbers():
    conversion = accord.to_gdl(PHONE)
    game = gdl.loads(conversion.text)
    assert (conversion.error, game.warnings) == (0, ())
    for rule in ("minimax", "maximax"):
        assert gdl.solve(game, rule).values == (10, 35)
    deal = {"brand": "Huawei", "colour": "silver", "memory": "32 GB"}
    assert plain.replay(game, conversion.to_branch(deal)) == (99, 30)
    assert conversion.to_deal(conversion.to_branch(deal)) == deal


@pytest.mark.parametrize("spec", ["linear:reservation=0.3", "hypercube:issues=12", "hypercube"])
@pytest.mark.parametrize("scale", [100, 5_000])
def test_the_reported_error_bounds_the_rounding(spec, scale):
    domain, conversion = accord.load(spec, 1), accord.to_gdl(spec, 1, scale=scale)
    game, rng = gdl.loads(conversion.text), np.random.default_rng(0)
    assert game.goal_range == (0, scale)
    assert conversion.error < 4 / scale
    for _ in range(100):
        deal = domain.space.decode(rng.integers(domain.space.sizes).tolist())
        for seat, goal in enumerate(plain.replay(game, conversion.to_branch(deal))):
            mapping = conversion.scales[seat]
            assert (
                abs(mapping.to_utility(goal) - domain.utility(seat, deal)) <= mapping.error + 1e-12
            )


def test_one_seats_form_says_nothing_of_the_other():
    own = [[1, 5, 9], [0, 4]]
    domains = [
        from_tables([other, own], [r, 3]) for other, r in ((own, 1), ([[7, 0, 2], [9, 1]], 4))
    ]
    first, second = (accord.to_gdl(domain, only_seat=1).text for domain in domains)
    assert first == second
    assert gdl.solve(gdl.loads(first), "minimax", role=1).values[1] == 3


@pytest.mark.parametrize("kind", ["linear", "hypercube"])
def test_the_size_is_linear_in_the_domains(kind):
    sizes = [len(accord.to_gdl(f"{kind}:issues={n}").text) for n in (25, 100)]
    assert sizes[1] < 5 * sizes[0]


def test_names_cannot_become_rules():
    names = ["a) (role intruder", "?x", "not", "É ; 1", "é ; 1"]
    points = {"points": {"true)": [1, 2, 3, 4, 5]}}
    domain = accord.issue_domain({"true)": names}, {"a": points, "b": points}, name="x\n(role y)")
    conversion = accord.to_gdl(domain)
    game = gdl.loads(conversion.text)
    assert game.roles == ("seat0", "seat1")
    deals = map(conversion.to_deal, plain.all_branches(game, game.initial))
    assert sorted(deal["true)"] for deal in deals if deal) == sorted(names)


def test_what_is_no_branch_is_refused():
    conversion = accord.to_gdl(PHONE)
    assert conversion.to_deal([["defect", "noop"], ["noop", "cooperate"]]) is None
    with pytest.raises(accord.InputError, match="not a branch"):
        conversion.to_deal([["cooperate", "noop"], ["noop", "cooperate"]])


@pytest.mark.parametrize("seed", range(6))
def test_on_an_all_dependent_board_only_a_deal_makes_moving_pay(seed):
    board = random_board(3, 2, seed, rounds=10)
    game = gdl.loads(board.text)
    for rule in ("minimax", "maximax"):
        assert gdl.solve(game, rule, method="exact").values == board.standing_still
    assert plain.replay(game, board.both_arrive) == (50, 50)


@pytest.mark.parametrize("seed", range(8))
def test_mcts_matches_exact_maximax_where_moving_pays(seed):
    board = random_board(4, 4, seed, rounds=12, kind="moving-pays")
    game = gdl.loads(board.text)
    exact = gdl.solve(game, "maximax", method="exact").values
    assert exact == board.alone != board.standing_still
    assert gdl.solve(game, "maximax", method="mcts", seed=seed).values == exact


@pytest.mark.parametrize("size", [6, 7, 8])
@pytest.mark.parametrize("method", ["auto", "mcts"])
def test_mcts_finds_the_reservation_values_of_the_papers_boards(size, method):
    board = random_board(size, size + 1, 0)
    value = gdl.solve(gdl.loads(board.text), "maximax", method=method)
    assert (value.values, value.proven) == (board.standing_still, False)
