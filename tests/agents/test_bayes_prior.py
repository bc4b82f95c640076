import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

import accord
from accord.agents.bayes.axis import Axis
from accord.agents.bayes.concession import Deadline
from accord.agents.bayes.evidence import Evidence, Moment
from accord.agents.bayes.informed import Informed
from accord.agents.bayes.likelihood import observed
from accord.agents.bayes.prior import Guesses
from accord.agents.bayes.sums import SampledSums
from accord.studies.negotiations import NegotiationTrial

SAMPLE = Path(__file__).with_name("bayes-prior-format-1.json")
THIRSTY, COLD = json.loads(SAMPLE.read_text())["hypotheses"]
CAMP = "casino:first=food+water+firewood,second=water+food+firewood"

LEFT = {"name": "left", "points": {"a": [4, 3, 2, 1, 0], "b": [4, 3, 2, 1, 0]}}
RIGHT = {"name": "right", "points": {"a": [0, 1, 2, 3, 4], "b": [0, 1, 2, 3, 4]}}


def corners(*partners, forbidden=()):
    """Seat 0 wants one corner of a square, and its partners want one on the other diagonal."""
    own = {"points": {"a": [4, 3, 2, 1, 0], "b": [0, 1, 2, 3, 4]}}
    issues = {"a": list("vwxyz"), "b": list("vwxyz")}
    return accord.issue_domain(issues, [own, *partners], forbidden)


@pytest.fixture
def bayes(tmp_path):
    def bayes(*hypotheses, **fields):
        path = tmp_path / "prior.json"
        path.write_text(json.dumps({"seat": 1, "hypotheses": hypotheses, **fields}))
        return f"bayes:prior={path}"

    return bayes


def beliefs(domain, agents, rounds=30):
    events = accord.negotiate(domain, agents, rounds=rounds).events
    return [event.payload for event in events if (event.kind, event.actor) == ("beliefs", 0)]


def test_format_1_is_where_its_beliefs_start():
    first = beliefs(CAMP, [f"bayes:prior={SAMPLE}", "boulware"], rounds=4)[0]
    assert first["goals"] == pytest.approx({"thirsty": 0.7, "cold": 0.25, "none of these": 0.05})


def test_a_prior_steers_its_offers(bayes):
    def offer(hypothesis):
        agents = [bayes({**hypothesis, "weight": 1}), "hardliner"]
        return accord.negotiate(corners(LEFT), agents, rounds=2).offers[0]

    left, right = corners(LEFT), corners(RIGHT)
    assert left.utility(1, offer(LEFT)) > left.utility(1, offer(RIGHT))
    assert right.utility(1, offer(RIGHT)) > right.utility(1, offer(LEFT))


def test_offers_bring_back_a_hypothesis_with_no_weight(bayes):
    agent = bayes({**LEFT, "weight": 7}, {**RIGHT, "weight": 0})
    first, *_, last = beliefs(corners(RIGHT), [agent, "boulware"])
    assert first["goals"]["left"] > 0.9
    assert last["goals"]["left"] < 0.01
    assert last["goals"]["right"] > 0.5


def test_offers_overturn_a_prior_that_lacks_the_truth(bayes):
    agents = [bayes({**LEFT, "weight": 1}), "boulware"]
    assert beliefs(corners(RIGHT), agents)[-1]["goals"]["none of these"] > 0.99
    assert beliefs(corners(LEFT), agents)[-1]["goals"]["left"] > 0.9


def test_the_running_credit_of_the_sums_agrees_with_plain_draws_from_their_prior():
    view, rng = corners(LEFT).view(0), np.random.default_rng(0)
    codes, evidence = view.listed_codes(np.arange(25)), Evidence(2)

    def sums():
        return SampledSums(Axis(view, codes, view.utilities), rng)

    values = np.linspace(0, 1, len(view.deals))[None]
    moments = np.array([values.mean(axis=1), values.std(axis=1)])
    guesses = Guesses(["rising"], np.ones(1), values, moments, np.zeros(1))
    models = [Informed(view, guesses, sums()) for _ in range(12)]
    start = models[0]._log_rest
    for deal, time in [((0, 0), 0.05), ((0, 0), 0.25), ((1, 0), 0.55), ((1, 1), 0.85)]:
        evidence.offer(deal, Moment(time))
        summary = evidence.summary()
        seen = observed(summary, SampledSums.styles, SampledSums.styles.prior, Deadline(200, 2), 25)
        for model in models:
            model.weigh(model.locate(summary.codes), seen, rng)
    fits = [each.fits(each.locate(summary.codes), seen) for each in (sums() for _ in range(300))]
    plain = logsumexp(fits) - np.log(300 * 32)
    running = logsumexp([model._log_rest - start for model in models]) - np.log(12)
    assert abs(plain) > 1
    assert running == pytest.approx(plain, abs=0.6)


def test_boxes_hard_constraints_and_a_third_seat(bayes):
    domain = corners(LEFT, RIGHT, forbidden=[{"a": "v", "b": "w"}])
    boxed = {"weight": 1, "boxes": [{"pay": 1, "when": {"a": "v"}}]}
    stated = beliefs(domain, [bayes(boxed, {**RIGHT, "weight": 1}, seat=2), "linear", "boulware"])
    last = {belief["partner"]: belief for belief in stated}
    assert "favourite" in last[1]
    assert last[2]["goals"]["right"] > 10 * last[2]["goals"]["hypothesis 0"]


@pytest.mark.parametrize(
    ("hypotheses", "fields", "message"),
    [
        ([], {}, "hypotheses: list should have at least 1"),
        ([{**COLD, "weight": -1}], {}, r"hypotheses\[0\].weight: should be greater"),
        ([{**COLD, "weight": float("nan")}], {}, "weight: should be a finite number"),
        ([{**COLD, "weight": "25%"}], {}, "weight: should be a valid number"),
        ([{**COLD, "weight": 0}], {}, "every weight is 0"),
        ([COLD, COLD], {}, "'cold' is taken"),
        ([{"weight": 1}] * 1001, {}, "limit is 1,000"),
        ([{"weight": 1}], {}, "either points for each issue, or boxes"),
        ([THIRSTY, {**COLD, "discount": 0.5}], {}, r"hypotheses\[1\]: bayes does not model"),
        ([{**COLD, "reservation": 36}], {}, "less than its best deal's utility, 36"),
        ([{"weight": 1, "boxes": []}], {}, "every deal alike"),
        ([{**LEFT, "weight": 1}], {}, "there is no issue 'a'"),
        ([COLD], {"version": 2}, "upgrade Accord"),
        ([COLD], {"seat": 0}, "about seat 0, which this bayes itself plays"),
        ([COLD], {"profile": "first camper"}, "about 'first camper', which"),
        ([COLD], {"seat": 2}, "seats 0 to 1, not 2"),
        ([], {"accepted": [[1]]}, "a prior for tom"),
    ],
)
def test_a_bad_prior_is_refused_before_the_first_move(bayes, hypotheses, fields, message):
    with pytest.raises(accord.InputError, match=rf"prior\.json: .*{message}"):
        accord.negotiate(CAMP, [bayes(*hypotheses, **fields), "boulware"])


@pytest.mark.parametrize(
    ("domain", "count", "message"),
    [
        ("colored-trails", 1, "needs an issue domain"),
        ("linear:issues=9", 1, "1 x 1,953,125"),
        ("linear:issues=6", 1000, "1,000 x 15,625"),
    ],
)
def test_a_domain_that_it_cannot_tabulate_is_refused(bayes, domain, count, message):
    with pytest.raises(accord.InputError, match=message):
        accord.negotiate(domain, [bayes(*[{"weight": 1}] * count), "boulware"])


def test_an_edited_prior_is_never_mixed_with_old_results(bayes):
    trial = NegotiationTrial({"domain": CAMP, "agents": [bayes(COLD), "boulware"]})
    version = trial.version()
    bayes(COLD, THIRSTY)
    assert trial.version() != version
