from pathlib import Path

import pytest

import accord
from accord.domains.strategic.named import EXAMPLES
from tests.domains.issues.random_domains import random_domain

FESTIVAL = Path(__file__).parents[2] / "examples" / "street-festival.toml"


def check_self_play(domain):
    analysis = accord.analyze(domain)
    assert analysis.pareto_exact
    for seed, rounds in enumerate([2, 3, 10, 25, 100, 101]):
        result = accord.negotiate(domain, ["mcns", "mcns"], seed, rounds)
        assert result.utilities in analysis.pareto
        assert min(result.gains) > 0


@pytest.mark.parametrize("name", EXAMPLES)
def test_against_itself_it_ends_on_the_frontier_with_gains_for_both(name):
    check_self_play(accord.load(name))


@pytest.mark.parametrize("name", ["gt_centipede", "gt_prisoner"])
def test_likewise_in_public_games(corpus, name):
    check_self_play(accord.load(corpus / "gdl" / "games" / f"{name}.kif"))


def test_it_withdraws_from_a_zero_sum_game(corpus):
    result = accord.negotiate(corpus / "gdl" / "games" / "ticTacToe.kif", ["mcns", "mcns"])
    assert (result.outcome, result.offers) == ("withdrawal", ())


def test_it_concedes_toward_its_reservation_value():
    result = accord.negotiate("prisoners-dilemma", ["mcns", "hardliner"], rounds=40)
    targets = [event.payload["target"] for event in result.events if event.kind == "plan"]
    assert targets == sorted(targets, reverse=True)
    assert (targets[0], targets[-1]) == (84, 20)


@pytest.mark.parametrize("seat", [0, 1])
def test_on_the_gdl_form_it_negotiates_with_an_agent_on_the_genius_form(seat):
    agents = ["mcns", "boulware"][:: -1 if seat else 1]
    result = accord.negotiate(FESTIVAL, agents, rounds=60)
    assert result.outcome == "agreement"
    assert result.gains[seat] > 0
    assert result.deal.keys() == {"day", "music", "closing", "fund"}


@pytest.mark.parametrize("seed", range(6))
def test_it_offers_only_legal_deals_that_gain_it_something(seed):
    domain = random_domain(seed, "hlh", sizes=[3, 4, 3, 2], constraints=4)
    result = accord.negotiate(domain, ["random", "mcns", "linear"], seed, rounds=20)
    for event in result.events:
        if event.kind == "propose" and event.actor == 1:
            assert domain.utility(1, event.payload["deal"]) > domain.reservation(1)
    assert result.gains[1] >= 0


def test_it_plays_a_domain_that_cannot_be_listed():
    result = accord.negotiate("hypercube:issues=20", ["mcns", "boulware"], rounds=40)
    assert result.outcome == "agreement"
    assert result.domain.utility(0, result.offers[0]) > 0.9


@pytest.mark.parametrize("spec", ["colored-trails", "queue-stack:round=3"])
def test_among_listed_deals_it_gains_more_than_by_conceding_blindly(spec):
    def joint_gain(agent):
        games = [accord.negotiate(spec, [agent, agent], seed, 30) for seed in range(8)]
        assert all(min(game.gains) >= 0 for game in games)
        return sum(sum(game.gains) for game in games)

    assert joint_gain("mcns") > joint_gain("linear")
