import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import accord
from accord.games.mediation import mediate
from accord.papers.argumentation.cause_trials import RevaluedGame
from accord.papers.argumentation.expected_reward import ExpectedReward, Revalued
from accord.papers.argumentation.mediators import NASH, RULES
from accord.papers.argumentation.rollouts import Outcomes, Rollouts

SMALL = "queue-stack:capacity=3,get=2,push=1,transfer=3,rounds=3"


def plain_rollout(domain, holdings, draws, window):
    """The products sold in all, by Accord's own mediator and rules."""
    for new in draws.tolist():
        resources = [[bits >> place & 1 for place in range(domain.rules.get)] for bits in new]
        whole = [
            held.allocated(r, domain.rules) for held, r in zip(holdings, resources, strict=True)
        ]
        seen = replace(domain, holdings=tuple(h._replace(queue=h.queue[:window]) for h in whole))
        after = zip(seen.settled(mediate(seen).deal), whole, strict=True)
        holdings = [held._replace(queue=held.queue + was.queue[window:]) for held, was in after]
    return [held.rewards for held in holdings]


@pytest.mark.parametrize("window", [3, 7])
def test_rollouts_sell_what_the_mediator_does(window):
    domain = accord.load("queue-stack:round=4", 1)
    rollouts = Rollouts(domain.rules, domain.weights, window)
    first, second = (Outcomes(held, domain.rules, domain.weights) for held in domain.holdings)
    draws = rollouts.draws(4, 6, np.random.default_rng(window))
    for deal in domain.deals[::23]:
        given, received = domain.view(0).encode(deal)
        codes = [first.codes[given, received], second.codes[received, given]]
        before = [held.rewards for held in domain.holdings]
        now = np.add(before, [first.sales[given, received], second.sales[received, given]])
        expected = [plain_rollout(domain, domain.settled(deal), each, window) for each in draws]
        assert (now + rollouts.play(np.array([[codes]]), draws)[0][0]).tolist() == expected


@pytest.fixture(scope="module")
def reward():
    domain = accord.load(SMALL)
    return ExpectedReward(domain.rules, domain.weights, 4, 20_000)


def test_true_reward_is_the_mean_over_every_future(reward):
    domain = accord.load(f"{SMALL},round=2", 2)
    futures = np.array(list(product(range(4, 8), repeat=2)))[:, None]
    exact = [
        np.mean([plain_rollout(domain, domain.settled(deal), each, 4) for each in futures], axis=0)
        for deal in domain.deals
    ]
    assert np.ptp(exact) > 0.5
    found = reward.true(domain, 20_000, np.random.default_rng(0))
    np.testing.assert_allclose(found.T, exact, atol=0.02)


def test_private_reward_is_the_mean_over_partners_and_futures(reward):
    domain = accord.load(SMALL, 2)
    own = accord.load(f"{SMALL},round=2", 2).holdings[0]
    pairs = np.array(list(product(range(4, 8), repeat=2)))
    partners = [accord.play_queue_stack(SMALL, None, seed).rounds[1] for seed in range(60)]
    partners = [each.domain.settled(each.deal)[1] for each in partners]
    sold = [
        plain_rollout(domain, (own, partner), draws[None], 4)[0]
        for partner in set(partners)
        for draws in pairs
    ]
    weights = np.repeat([partners.count(each) for each in set(partners)], len(pairs))
    assert reward.private(own, 2)[0, 0] == pytest.approx(
        np.average(sold, weights=weights), abs=0.05
    )


def test_no_reward_sees_the_games_own_draws_and_a_private_one_not_the_partner(reward):
    domain, other = (accord.load(f"{SMALL},round=2", seed) for seed in (2, 3))
    elsewhere = replace(other, holdings=domain.holdings)
    true = [reward.true(each, 50, np.random.default_rng(0)) for each in (domain, elsewhere)]
    assert true[0].tolist() == true[1].tolist()
    assert domain.holdings[1] != other.holdings[1]
    mixed = replace(other, holdings=(domain.holdings[0], other.holdings[1]))
    views = [Revalued.of(each, reward.private).view(0) for each in (domain, mixed)]
    assert views[0].utilities.tolist() == views[1].utilities.tolist()
    assert views[0].utilities.tolist() != domain.view(0).utilities.tolist()


def test_in_the_last_round_a_reward_is_what_the_deal_sells(reward):
    domain = accord.load(f"{SMALL},round=3", 1)
    before = [held.rewards for held in domain.holdings]
    sold = np.array([[held.rewards for held in domain.settled(deal)] for deal in domain.deals])
    assert (sold - before).any()
    for found in (
        reward.true(domain, 1, np.random.default_rng(0)),
        Revalued.of(domain, reward.exact_at_the_end).utilities,
    ):
        assert found.T.tolist() == (sold - before).tolist()


def test_the_readings_of_the_mediator_differ():
    utilities = np.array([[5, 7, 1, 10, 12, 17], [5, 7, 1, 5, 4.5, 1]])
    assert [rule(utilities) for rule in RULES.values()] == [1, 1, 2, 3, 4, 5]
    assert [rule(utilities[:, [0, 3]]) for rule in list(RULES.values())[:2]] == [1, 0]


def test_the_study(run):
    status, out, _ = run("reproduce", "argumentation-causes", "--quick", "--json", "--out", "out")
    tables = {table["title"]: table["rows"] for table in json.loads(out)["tables"]}
    assert (status, len(tables)) == (0, 5)
    rows = accord.studies.read("out")
    joint = {
        key: (games["payoff_0"] + games["payoff_1"]).to_numpy()
        for key, games in rows.filter(part="main").group_by("setting")
    }
    lead = (joint["mediator",] - joint["arguments",]).mean()
    assert float(tables["Joint reward by utility"][0][4].split()[0]) == pytest.approx(lead)
    assert tables["What ten games show"][0][1] == ("100%" if lead > 0 else "0%")
    assert set(rows.filter(setting="no trade")["agreed"]) == {0}
    assert set(rows.filter(name="Round 10")["noise"]) == {0}

    first = rows.filter(part="main", setting="mediator").row(0, named=True)
    config = {"window": 6, "private_rollouts": 16, "seats": None, "rule": NASH}
    [record] = RevaluedGame(config | {"utility": "our utility"}).run(first["seed"])
    assert record.metrics == {key: first[key] for key in record.metrics}
