from itertools import product

import numpy as np
import pytest
from scipy import stats

import accord
from accord import Propose
from accord.agents.bayes import concession, planner, sampler
from accord.agents.bayes.evidence import Evidence
from accord.agents.bayes.likelihood import log_likelihood, observed
from accord.agents.bayes.partner import Partner
from accord.agents.bayes.utilities import SampledSums
from tests.scripted import Script


def beliefs(result, seat=0):
    return [e.payload for e in result.events if (e.kind, e.actor) == ("beliefs", seat)]


def pie(reservation=0.0, discount=1.0):
    """Eleven ways to split 1."""
    shares = [share / 10 for share in range(11)]
    return accord.issue_domain(
        issues={"mine": {"integer": [0, 10]}},
        profiles={
            "first": {"points": {"mine": shares}, "reservation": reservation, "discount": discount},
            "second": {"points": {"mine": shares[::-1]}},
        },
    )


def partner_of(domain, seed=0):
    view, rng = domain.view(0), np.random.default_rng(seed)
    codes = view.listed_codes(np.arange(len(view.deals)))
    model = SampledSums(view, codes, view.utilities, rng)
    return Partner(model, codes.shape[1], len(codes)), codes, rng


def test_offers_teach_it_the_partners_utility():
    before, after = [], []
    for seed in range(6):
        domain = accord.load("linear:opposition=0.5", seed)
        partner, codes, rng = partner_of(domain)
        truth, cells = domain.utilities[1], partner.utilities.locate(codes)
        partner.update(rng)
        before.append(stats.pearsonr(partner.expected(cells), truth).statistic)
        for turn, deal in enumerate(np.argsort(-truth)[:300:3]):
            partner.evidence.offer(tuple(codes[deal]), turn / 100)
            if turn % 10 == 0:
                partner.update(rng)
        after.append(stats.pearsonr(partner.expected(cells), truth).statistic)
    assert np.mean(before) < 0.3
    assert np.mean(after) > 0.8


def test_a_refusal_lowers_its_estimate_of_that_deal():
    def estimate(refused):
        partner, codes, rng = partner_of(accord.load("linear:issues=2,values=4"))
        if refused:
            partner.evidence.refuse(tuple(codes[5]), 0.99)
        estimates = []
        for _ in range(30):
            partner.update(rng)
            estimates.append(partner.expected(partner.utilities.locate(codes[5:6]))[0])
        return np.mean(estimates)

    assert estimate(refused=True) < estimate(refused=False) - 0.02


def test_the_sampler_agrees_with_plain_importance_sampling():
    """The oracle weighs draws from the prior, and shares none of the sampler's running sums."""
    partner, codes, rng = partner_of(accord.load("linear:issues=2,values=3"))
    model, evidence = partner.utilities, Evidence(2)
    evidence.offer((0, 1), 0.5)
    evidence.offer((2, 1), 0.9)
    evidence.refuse((1, 0), 0.8)
    summary = evidence.summary()
    seen, cells = observed(summary, model.curves, 9), model.locate(codes)
    rows = np.ravel_multi_index(summary.codes.T, (3, 3))

    draws, weights = [], []
    for _ in range(600):
        model._population = model._draw_prior(rng, 32)
        model._tabulate()
        for values, curve in zip(model.values(cells), model._population.curves, strict=True):
            fit = log_likelihood(values[rows], values.mean(), values.std(), 0.0, curve, seen)
            draws.append(values)
            weights.append(np.exp(fit))
    chain = []
    for _ in range(200):
        fixed = model._population, model._layout, model._claimed
        sampler.move(*fixed, cells[rows].T.copy(), seen, 200, rng)
        model._tabulate()
        chain.append(model.values(cells).mean(axis=0))
    expected = np.average(draws, axis=0, weights=weights)
    assert np.abs(expected - np.mean(draws, axis=0)).max() > 0.1
    np.testing.assert_allclose(np.mean(chain[20:], axis=0), expected, atol=0.02)


def worth_of(choices, when, times, payoffs, leaving, at_deadline):
    def outcome(partner):
        for step, choice in enumerate(choices):
            if choice == planner.LEAVE:
                return leaving[step]
            if choice != planner.WAIT and when[choice, partner] <= times[step]:
                return payoffs[step, choice]
        return at_deadline

    return np.mean([outcome(partner) for partner in range(when.shape[1])])


def test_a_plan_is_worth_what_it_says_and_nearly_the_best_there_is():
    shortfalls = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        own, times = np.sort(rng.random(4)), np.array([0.2, 0.6, 1.0])
        discounts = rng.uniform(0.4, 1) ** times
        when = np.sort(rng.uniform(-0.2, 1.6, (4, 20)), axis=0)
        problem = (when, times, np.outer(discounts, own), 0.2 * discounts, 0.2 * discounts[-1])
        choices, yields = planner.plan(*problem)
        assert yields[0].mean() == pytest.approx(worth_of(choices, *problem))
        best = max(worth_of(each, *problem) for each in product(range(-2, 4), repeat=3))
        shortfalls.append(1 - yields[0].mean() / best)
    assert min(shortfalls) > -1e-9
    assert np.mean(shortfalls) < 0.01


@pytest.mark.parametrize("curves", [concession.FROM_THE_TOP, concession.FROM_ANYWHERE])
def test_demands_fall_from_start_to_floor(curves):
    demands = curves.demands(np.linspace(0, 1, 9))
    assert (np.diff(demands) <= 0).all()
    np.testing.assert_allclose(demands[:, [0, -1]].T, [curves.start, curves.floor], atol=1e-12)


def test_it_tells_a_conceder_from_a_hardliner():
    def final_demand(partner):
        games = (
            accord.negotiate("linear:opposition=0.95", ["bayes", partner], s) for s in range(3)
        )
        return np.mean([beliefs(game)[-1]["final_demand"] for game in games])

    assert final_demand("hardliner") > final_demand("linear") + 0.2


def test_it_waits_for_a_partner_that_is_conceding():
    assert accord.negotiate(pie(), ["bayes", "linear"]).utilities[0] >= 0.8


@pytest.mark.parametrize("reservation", [0.8, 0.6])
def test_it_leaves_early_when_waiting_costs_more_than_it_can_win(reservation):
    result = accord.negotiate(pie(reservation, discount=0.3), ["bayes", "hardliner"])
    assert (result.outcome, result.time < 0.1) == ("withdrawal", True)


@pytest.mark.parametrize(("reservation", "outcome"), [(0.05, "agreement"), (0.15, "withdrawal")])
def test_with_the_last_word_it_takes_whatever_beats_no_deal(reservation, outcome):
    partner = Script(*[Propose({"mine": 1})] * 10)
    assert accord.negotiate(pie(reservation), ["bayes", partner], rounds=21).outcome == outcome


def test_it_guesses_goals_better_than_chance():
    chances = []
    for seed in range(40):
        result = accord.negotiate("energy-trails:boards=2", ["tom:order=0", "bayes"], seed)
        if stated := beliefs(result, 1):
            assert sum(stated[-1]["goals"].values()) == pytest.approx(1)
            chances.append(stated[-1]["goals"][result.domain.goals[0]])
    assert np.mean(chances) > 1.2 / 7


def test_it_keeps_beliefs_about_each_partner():
    result = accord.negotiate("linear:seats=3", ["bayes", "boulware", "linear"])
    assert {belief["partner"] for belief in beliefs(result)} == {1, 2}
    assert result.outcome == "agreement"
