"""Claims as evidence, for each kind of hypothesis that `bayes` keeps."""

from pathlib import Path

import numpy as np
import pytest

import accord
from accord import Claim, Propose
from accord.agents.bayes import sampler
from accord.agents.bayes.axis import Axis
from accord.agents.bayes.concession import Deadline
from accord.agents.bayes.evidence import Evidence, Moment
from accord.agents.bayes.likelihood import observed
from accord.agents.bayes.sums import SampledSums
from accord.core.claims import IMPORTANCES, ranked

CAMP = "casino:first=food+water+firewood,second=water+food+firewood"
PRIOR = Path(__file__).with_name("bayes-prior-format-1.json")
COLD = [Claim("Firewood", "high"), Claim("Water", "low")]


def belief(claims, trust, offers=(), domain=CAMP, agent="bayes", seed=0):
    """What it believes of seat 1, which claims that and then makes those offers."""
    mind = accord.negotiator(agent)
    episode = accord.start(domain, [mind, None], rounds=40, seed=seed)
    mind.hear(1, claims, trust)
    for deal in offers or [episode.turn(1).offer]:
        episode.submit(1, Propose(deal))
    return [event.payload for event in episode.events if event.kind == "beliefs"][-1]


def sampled(domain, rng):
    view = accord.load(domain).view(0)
    codes = view.listed_codes(np.arange(len(view.deals)))
    return SampledSums(Axis(view, codes, view.utilities), rng), view


def seen_by(model, summary, deals):
    return observed(summary, model.styles, model.styles.prior, Deadline(200, 2), deals)


@pytest.mark.parametrize(
    ("stakes", "expected"),
    [
        ([3, 5, 4], "low high middle"),
        ([1, 2], "low high"),
        ([7], "middle"),
        ([5, 5, 0], "high high low"),
        ([10, 0, 0], "high low low"),
        ([2, 2, 2], "middle middle middle"),
        ([5, 4, 3, 2, 1], "high high middle low low"),
    ],
)
def test_parts_are_ranked_in_thirds(stakes, expected):
    assert [IMPORTANCES[place] for place in ranked(np.array(stakes, float))] == expected.split()


@pytest.mark.parametrize("trust", [0.2, 0.9])
@pytest.mark.parametrize("has_offers", [False, True])
def test_the_sampler_agrees_with_bayes_rule(trust, has_offers):
    """The oracle weighs draws from the prior, and makes no Metropolis move."""
    rng = np.random.default_rng(0)
    model, view = sampled("linear:issues=2,values=3", rng)
    evidence, first = Evidence(2), view.parts[0]
    for codes, time in [((0, 1), 0.1), ((2, 1), 0.3)] * has_offers:
        evidence.offer(codes, Moment(time))
    summary = evidence.summary()
    seen, cells = seen_by(model, summary, 9), model.locate(summary.codes)
    model.hear([Claim(first.name, "high", first.values[0])], trust)

    holds, fits = [], []
    for _ in range(400):
        model._population = sampler.draw(model._layout, model.styles.prior, 32, rng)
        model._tabulate()
        holds += list(model._holds(model._tables)[:, 0])
        fits += list(np.exp(model.fits(cells, seen)).sum(axis=1))
    if_sincere = np.mean(np.array(fits)[holds])
    expected = trust * if_sincere / (trust * if_sincere + (1 - trust) * np.mean(fits))
    chain = [model.honesty(model.weigh(cells, seen, rng).sum(axis=1)) for _ in range(600)]
    assert np.mean(chain[50:]) == pytest.approx(expected, abs=0.04)
    assert expected < trust - 0.05 if has_offers else expected == pytest.approx(trust)


def test_trust_sets_how_far_a_claim_moves_it():
    def lead(trust):
        rng = np.random.default_rng(0)
        model, _ = sampled(CAMP, rng)
        model.hear(COLD, trust)
        summary = Evidence(3).summary()
        weights = model.weigh(summary.codes, seen_by(model, summary, 64), rng).sum(axis=1)
        believed = model.beliefs(weights)["weights"]
        return believed["Firewood"] - believed["Water"]

    assert lead(0.95) > lead(0.3) + 0.1 > lead(0) + 0.1


def test_offers_that_contradict_a_claim_discount_it():
    def honesty(offers):
        deals = [dict(zip(("Food", "Water", "Firewood"), each, strict=True)) for each in offers]
        return np.mean([belief(COLD, 0.7, deals, seed=seed)["honesty"] for seed in range(3)])

    keeps_firewood = honesty([(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 3, 0)])
    keeps_water = honesty([(0, 0, 0), (0, 0, 1), (0, 0, 2), (0, 0, 3)])
    assert keeps_water < 0.6 < 0.7 < keeps_firewood


def test_a_claim_picks_among_a_prior_files_hypotheses():
    agent, offers = f"bayes:prior={PRIOR}", [{"Food": 0, "Water": 0, "Firewood": 0}]
    told, untold = (belief(COLD[:1], trust, offers, agent=agent) for trust in (0.95, 0))
    assert told["goals"]["cold"] > 0.6 > untold["goals"]["cold"]
    assert 0.5 < told["honesty"] < 1
    assert "honesty" not in untold


def test_a_claim_picks_among_public_goals():
    domain = accord.load("colored-trails", 3)
    start = domain.view(0).splits.start
    told, untold = (belief([Claim("colour 0", "high")], t, [start], domain) for t in (0.9, 0))
    assert 0 <= told["honesty"] <= 1
    assert max(abs(told["goals"][goal] - chance) for goal, chance in untold["goals"].items()) > 0.05


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (Claim("Fod", "high"), "no part 'Fod'"),
        (Claim("Food", "huge"), "no importance 'huge'"),
        (Claim("Food", "high", "lots"), "has no value 'lots'"),
    ],
)
def test_a_claim_that_does_not_fit_the_domain_is_refused(claim, message):
    with pytest.raises(accord.InputError, match=message):
        belief([claim], 0.5)
