"""The parts of `bayes`, each beside a plain way to get the same numbers."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import accord
from accord.agents.bayes import concession, crowd, planner, sampler
from accord.agents.bayes.axis import Axis
from accord.agents.bayes.concession import Deadline
from accord.agents.bayes.evidence import Moment
from accord.agents.bayes.likelihood import Tails, log_likelihood, observed
from accord.agents.bayes.partner import Partner
from accord.agents.bayes.reading import CountedValues
from accord.agents.bayes.sums import SampledSums

DEADLINE = Deadline(200, 2)
STYLES = [concession.FROM_THE_TOP, concession.FROM_ANYWHERE]


def partner_of(domain, seed=0):
    view, rng = domain.view(0), np.random.default_rng(seed)
    codes = view.listed_codes(np.arange(len(view.deals)))
    model = SampledSums(Axis(view, codes, view.utilities), rng)
    return Partner(model, [len(part.values) for part in view.parts], DEADLINE, 2), codes, rng


def test_offers_teach_it_the_partners_utility():
    before, after = [], []
    for seed in range(6):
        domain = accord.load("linear:opposition=0.5", seed)
        partner, codes, rng = partner_of(domain)
        truth, cells = domain.utilities[1], partner.utilities.locate(codes)
        partner.update(DEADLINE, rng)
        before.append(stats.pearsonr(partner.expected(cells), truth).statistic)
        for turn, deal in enumerate(np.argsort(-truth)[:300:3]):
            partner.evidence.offer(tuple(codes[deal]), Moment(turn / 100))
            if turn % 10 == 0:
                partner.update(DEADLINE, rng)
        after.append(stats.pearsonr(partner.expected(cells), truth).statistic)
    assert np.mean(before) < 0.3
    assert np.mean(after) > 0.8


def test_a_refusal_lowers_its_estimate_of_a_deal_and_an_acceptance_raises_it():
    def estimate(*answer):
        partner, codes, rng = partner_of(accord.load("linear:issues=2,values=4"))
        if answer:
            partner.evidence.answer(tuple(codes[5]), *answer)
        estimates = []
        for _ in range(40):
            partner.update(DEADLINE, rng)
            estimates.append(partner.expected(partner.utilities.locate(codes[5:6]))[0])
        return np.mean(estimates)

    assert estimate(Moment(0.99), False) + 0.02 < estimate() < estimate(Moment(0.5), True) - 0.02


def with_some_evidence():
    partner, codes, rng = partner_of(accord.load("linear:issues=2,values=3"))
    partner.evidence.offer((0, 1), Moment(0.5, 0.1))
    partner.evidence.offer((2, 1), Moment(0.9, 0.3))
    partner.evidence.answer((1, 0), Moment(0.8, 0.3), False)
    partner.evidence.answer((1, 1), Moment(0.97, 0.3), True)
    summary = partner.evidence.summary()
    seen = observed(summary, partner.utilities.styles, partner.prior, DEADLINE, 9)
    return partner, codes, np.ravel_multi_index(summary.codes.T, (3, 3)), seen, rng


def test_the_sampler_agrees_with_plain_importance_sampling():
    """The oracle weighs draws from the prior, and shares none of the sampler's running sums."""
    partner, codes, rows, seen, rng = with_some_evidence()
    model = partner.utilities
    cells, draws, weights, chain = model.locate(codes), [], [], []
    for _ in range(600):
        model._population = sampler.draw(model._layout, partner.prior, 32, rng)
        model._tabulate()
        for values, base, style in zip(
            model.values(cells), model.bases, model._population.styles, strict=True
        ):
            fit = log_likelihood(values[rows], values.mean(), values.std(), base, style, seen)
            draws.append([*values, base])
            weights.append(np.exp(fit))
    for _ in range(400):
        model.weigh(cells[rows], seen, rng)
        chain.append([*model.values(cells).mean(axis=0), model.bases.mean()])
    expected = np.average(draws, axis=0, weights=weights)
    assert np.abs(expected - np.mean(draws, axis=0)).max() > 0.1
    np.testing.assert_allclose(np.mean(chain[40:], axis=0), expected, atol=0.02)


def test_the_table_of_all_styles_agrees_with_each_likelihood():
    partner, codes, rows, seen, _ = with_some_evidence()
    model = partner.utilities
    values, table = model.values(model.locate(codes)), model.fits(model.locate(codes)[rows], seen)
    for h, style in product(range(4), range(0, table.shape[1], 7)):
        own = values[h]
        fit = log_likelihood(own[rows], own.mean(), own.std(), model.bases[h], style, seen)
        assert table[h, style] == pytest.approx(fit + seen.log_prior[style])


def test_counted_rarities_are_the_shares_of_deals_that_meet_each_ask():
    *_, seen, rng = with_some_evidence()
    shares, chances = rng.uniform(-0.5, 1.2, (3, 4000)), rng.random(4000)
    meets = shares[:, None, None, :] >= (seen.asks - 0.045).clip(min=0)[..., None]
    plain = -np.log(meets @ chances / chances.sum()) @ seen.period_weights
    np.testing.assert_allclose(Tails(shares, chances).rarities(seen), plain, atol=0.15)


def test_an_imagined_partner_accepts_from_when_its_demand_is_met(monkeypatch):
    monkeypatch.setattr(crowd, "_MISFIT", 0)
    partner, codes, rng = partner_of(accord.load("linear:issues=2,values=5"))
    styles, model = partner.utilities.styles, partner.utilities
    shares = (model.values(model.locate(codes))[0] - model.bases[0]) / (1 - model.bases[0])
    deals, times = list(map(tuple, codes.tolist())), np.arange(1, 200, 9) / 200
    for style in rng.choice(len(styles.prior), 150, replace=False):
        partner.posterior = np.zeros((len(model.bases), len(styles.prior)))
        partner.posterior[0, style] = 1
        when = crowd.imagine(partner, deals, np.full(25, 0.3), DEADLINE, 1, rng).accepts
        curve, ending = divmod(style, len(styles.endings.level))
        demands = np.minimum(
            styles.curves.demands(times, np.full(len(times), 0.3))[curve],
            styles.endings.demands(times, DEADLINE)[ending],
        )
        gaps = shares[:, None] - demands
        assert ((when <= times) == (gaps > 0))[np.abs(gaps) > 1e-4].all()


@pytest.mark.parametrize("styles", STYLES)
@pytest.mark.parametrize("seats", [2, 6])
def test_demands_fall_and_priors_add_up(styles, seats):
    times, deadline = np.linspace(0, 1, 41), Deadline(40, seats)
    asks = styles.curves.asks(times, times)
    np.testing.assert_allclose(
        asks[:, [0, -1]].T, [styles.curves.start, styles.curves.floor], atol=1e-12
    )
    assert (np.diff(asks) <= 0).all()
    assert (np.diff(styles.endings.demands(times, deadline)) <= 0).all()
    assert styles.prior_for(deadline).sum() == pytest.approx(1)


def test_a_reactive_partner_falls_with_the_seats_concessions_and_not_with_time():
    curves = concession.FROM_THE_TOP.curves
    waited, gave = curves.asks(np.array([0.9, 0.0]), np.array([0.0, 0.5])).T
    reacts = curves.kind == concession.REACTIVE
    assert (waited[reacts] == curves.start[reacts]).all()
    assert (gave[reacts] < 0.8).all()
    assert (gave[~reacts] == curves.start[~reacts]).all()


def test_the_believed_accuracy_is_the_correlation_of_plain_counts_over_all_deals():
    view = accord.load("linear:issues=3,values=4").view(0)
    codes = view.listed_codes(np.arange(64))

    def plain(offers):
        counts = (codes[:, None] == codes[offers]).sum(axis=(1, 2))
        return (1 + stats.pearsonr(counts, view.utilities).statistic) / 2

    reading, offers = CountedValues(Axis(view, codes, view.utilities)), [5, 17, 40, 17]
    for offer in offers:
        reading.hear(codes[offer : offer + 1])
    counted = [5, 5, *offers]  # The first counts three times.
    assert reading.accuracy() == pytest.approx(plain(counted))
    changes = [plain([*counted, deal]) - plain(counted) for deal in range(64)]
    np.testing.assert_allclose(reading.tells(codes, 1), changes, atol=1e-9)


def worth_of(choices, when, times, payoffs, leaving, at_deadline):
    def outcome(partner):
        for step, choice in enumerate(choices):
            if choice == planner.SETTLE:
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


def test_a_plan_gambles_early_enough_to_settle_afterwards():
    """Three in five take the deal worth 1 at either step, and 0.5 can be had without an offer."""
    when = np.array([[0.0, 0.0, 0.0, 2.0, 2.0]])
    problem = np.array([0.9, 1.0]), np.ones((2, 1)), np.full(2, 0.5), np.zeros(5)
    choices, yields = planner.plan(when, *problem)
    assert (choices.tolist(), yields[0].mean()) == ([0, planner.SETTLE], pytest.approx(0.8))
