import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord import Accept, Propose
from accord.agents.classic.frequency import FrequencyModel
from accord.agents.menu import _falling_order
from accord.core.capabilities import Part
from tests.scripted import Script, TableDomain, UnlistedDomain

NAMES = ["boulware", "linear", "conceder", "hardliner", "random", "tit-for-tat", "micro"]
EVERYONE = [*NAMES, "frequency", "bayes", "classic:bidding=micro,model=frequency,acceptance=combi"]
SHARES = np.arange(101)
PIE = TableDomain([SHARES, 100 - SHARES], (0, 0))


def offers_against(agent, replies, domain=PIE, **options):
    partner = Script(*map(Propose, replies))
    return list(accord.negotiate(domain, [agent, partner], **options).offers[::2])


@pytest.mark.parametrize(("agent", "exponent"), [("boulware", 0.2), ("linear", 1), ("conceder", 2)])
def test_time_dependent_offers_follow_the_published_curve(agent, exponent):
    domain = TableDomain([SHARES, 100 - SHARES], (20, 0))
    targets = 100 - 80 * (np.arange(0, 50, 2) / 50) ** (1 / exponent)
    assert offers_against(agent, [0] * 25, domain, rounds=50) == list(np.ceil(targets - 1e-9))


@pytest.mark.parametrize("agent", ["boulware", "linear", "conceder"])
def test_time_dependent_agents_reach_their_worst_rational_deal(agent):
    domain = TableDomain([[9, 5, 1], [1, 5, 9]], (3, 3))
    assert accord.negotiate(domain, [agent, agent], rounds=50).deal == 1


def test_the_hardliner_never_moves():
    assert offers_against("hardliner", [99] * 5, rounds=10) == [100] * 5


def test_tit_for_tat_returns_each_concession_and_takes_none_back():
    assert offers_against("tit-for-tat", [0, 10, 5, 25]) == [100, 95, 85, 85, 70]


def test_micro_concedes_one_deal_for_each_new_one():
    offers = offers_against("micro", [0, 1, 1, 1, 0, 2])
    assert (offers[:3], offers[-1]) == ([100, 99, 98], 97)
    assert set(offers[3:6]) <= {100, 99, 98}


def test_two_micros_meet_in_the_middle():
    assert accord.negotiate(PIE, ["micro", "micro"], rounds=200).deal == 50


def test_micro_waits_for_its_slowest_partner():
    domain = TableDomain([SHARES, 100 - SHARES, 100 - SHARES], (0, 0, 0))
    partners = [Script(*map(Propose, range(6))), Script(*[Propose(0)] * 6)]
    assert set(accord.negotiate(domain, ["micro", *partners]).offers[::3]) == {100, 99}


def test_random_offers_cover_the_rational_deals():
    domain = TableDomain([SHARES, 100 - SHARES], (95, 0))
    assert set(offers_against("random", [0] * 99, domain, rounds=200)) == set(range(95, 101))


@pytest.mark.parametrize(("acceptance", "outcome"), [("next", "timeout"), ("combi", "agreement")])
def test_combi_takes_a_late_offer_that_next_refuses(acceptance, outcome):
    agent = f"classic:exponent=0,acceptance={acceptance}"
    result = accord.negotiate(PIE, [Script(*[Propose(90)] * 10), agent], rounds=20)
    assert (result.outcome, len(result.offers) >= 19) == (outcome, True)


def test_the_frequency_model_favours_what_stays_the_same():
    model = FrequencyModel([Part("a", "xyz", False), Part("b", "xyz", False)])
    for codes in [(2, 0), (2, 1), (2, 0)]:
        model.hear(codes)
    first = (0.6 / 1.1 + 0.1) / 1.1
    np.testing.assert_allclose(model.weights, [first, 1 - first])
    np.testing.assert_allclose(model.tables()[1], (1 - first) * np.array([1, 2 / 3, 1 / 3]))


def test_the_frequency_model_finds_better_deals_than_none():
    def joint_gain(agent):
        games = (accord.negotiate("linear", [agent, agent], seed) for seed in range(12))
        return sum(sum(game.gains) for game in games)

    assert joint_gain("frequency") > joint_gain("boulware")


@pytest.mark.parametrize("agent", EVERYONE)
@pytest.mark.parametrize(
    "spec",
    [
        "colored-trails",
        "energy-trails:boards=1,scoring=cooperative",
        "linear:seats=3,reservation=0.5,discount=0.7",
        "hypercube:issues=50,values=10,reservation=0.4",
        "examples/street-festival.toml",
    ],
)
def test_every_agent_plays_every_domain_without_a_loss(agent, spec):
    domain = accord.load(spec, seed=2)
    agents = [agent, *["conceder"] * (domain.seats - 1)]
    result = accord.negotiate(domain, agents, seed=5, rounds=12)
    own = [e.payload["deal"] for e in result.events if (e.kind, e.actor) == ("propose", 0)]
    assert own
    assert min(domain.utility(0, deal) for deal in own) >= domain.reservation(0)
    assert result.gains[0] >= 0


@pytest.mark.parametrize("agent", NAMES)
def test_with_no_rational_deal_it_withdraws(agent):
    result = accord.negotiate(TableDomain(reservations=(0, 9)), [Script(Propose(2)), agent])
    assert result.outcome == "withdrawal"


@pytest.mark.parametrize("agent", ["frequency", "bayes"])
def test_a_model_needs_deals_to_choose_among(agent):
    with pytest.raises(accord.InputError, match="cannot play table: it needs a list of the deals"):
        accord.negotiate(UnlistedDomain(), [agent, Script(Accept())])


@given(st.integers(0, 10**6), st.sampled_from([3, 1000, 10**9]))
def test_the_packed_sort_is_a_stable_argsort(seed, levels):
    utilities = np.random.default_rng(seed).integers(-levels, levels, 20_000) / 7
    assert (_falling_order(utilities) == np.argsort(-utilities, kind="stable")).all()
