import numpy as np
import pytest

import accord
from accord import Propose
from accord.agents.bayes.agent import Bayes
from accord.core.errors import InputError
from benchmarks.firm import Firm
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


def test_without_the_last_word_it_takes_a_fair_offer_rather_than_gamble_on_a_hardliner():
    partner = Script(*[Propose({"mine": 7})] * 10)
    assert accord.negotiate(pie(), ["bayes", partner], rounds=20).utilities[0] >= 0.7


def test_with_the_last_word_it_tries_for_more_before_it_takes_that_offer():
    partner = Script(*[Propose({"mine": 5})] * 10)
    result = accord.negotiate(pie(), ["bayes", partner], rounds=21)
    assert (len(result.offers), result.utilities[0]) == (20, 0.5)


@pytest.mark.parametrize(
    ("partner", "kind"),
    [("linear", "conceding"), (Firm(0.7), "firm")],
    ids=["conceding", "firm"],
)
def test_it_names_the_kind_of_its_partner(partner, kind):
    spec = "linear:issues=3,values=6,opposition=0.95"
    games = (accord.negotiate(spec, ["bayes", partner], seed, 100) for seed in range(4))
    assert np.mean([beliefs(game)[-1]["kinds"][kind] for game in games]) > 0.5


def test_it_settles_with_a_partner_that_never_yields():
    games = [accord.negotiate(pie(), ["bayes", Firm(0.7)], seed, 41) for seed in range(5)]
    assert [game.outcome for game in games] == ["agreement"] * 5
    assert np.median([game.utilities[0] for game in games]) == 0.3


def against_a_reader(agent):
    spec, seeds = "linear:issues=4,values=5,opposition=0.8", range(3)
    return [accord.negotiate(spec, [agent, "frequency"], s, 200, track_models=True) for s in seeds]


def test_concealing_makes_it_harder_to_read_and_it_knows_that():
    plain, hidden = map(against_a_reader, ("bayes", "bayes:conceal=2"))

    def mean(measure):
        return [np.mean(list(map(measure, games))) for games in (plain, hidden)]

    read = mean(lambda game: accord.measure(game, "model_accuracy")[1])
    believed = mean(lambda game: beliefs(game)[-1]["thinks_of_me"]["accuracy"])
    score = mean(lambda game: accord.measure(game, "anl2026_score")[0])
    assert read[1] < read[0] - 0.15
    assert believed[1] < believed[0] - 0.15
    assert score[1] > score[0]


def test_no_decoy_is_worth_less_than_no_deal():
    domain = accord.load("linear:issues=4,values=5,reservation=0.6")
    result = accord.negotiate(domain, ["bayes:conceal=100", "hardliner"], rounds=60)
    assert min(domain.utility(0, offer) for offer in result.offers[::2]) >= 0.6


def test_where_goals_are_public_it_knows_that_its_offers_give_its_own_away():
    chances = []
    for seed in range(12):
        result = accord.negotiate("energy-trails:boards=4", ["bayes", "hardliner"], seed)
        if stated := beliefs(result)[1:]:
            chances.append(stated[-1]["thinks_of_me"]["goals"][result.domain.goals[0]])
    assert np.mean(chances) > 2 / 7


def test_each_order_believes_more_than_the_one_below():
    def game(order):
        seats = [f"bayes:order={order}", "linear"]
        return accord.negotiate("linear:opposition=0.4", seats, 1, 60, track_models=True)

    games = list(map(game, range(3)))
    zero, one, _ = (accord.measure(each, "model_accuracy")[0] for each in games)
    assert one > zero + 0.1
    assert ["thinks_of_me" in beliefs(each)[-1] for each in games] == [False, False, True]


@pytest.mark.parametrize("options", [{"order": 1, "conceal": 1}, {"order": 0, "prior": "p.json"}])
def test_a_setting_that_its_order_cannot_use_is_refused(options):
    with pytest.raises(InputError, match="needs order="):
        Bayes(**options)


def test_a_partner_that_ignores_its_goal_does_not_hide_its_own():
    """A partner that concedes by the clock opens by asking for every chip, whatever its goal."""
    games = [accord.negotiate("colored-trails", ["bayes", "linear"], s) for s in (12, 18, 20)]
    assert min(game.gains[0] for game in games) >= 500


def test_six_seats_find_one_of_the_few_deals_that_suit_all():
    agreed = []
    for seed in (1, 2, 3):
        points = np.random.default_rng(seed).integers(20, size=(6, 4, 4))
        totals = sum(np.moveaxis(points[:, n, :, None, None, None], 1, n + 1) for n in range(4))
        ranks = totals.reshape(6, -1).argsort().argsort().min(axis=0)
        reservations = totals.reshape(6, -1)[:, np.argsort(ranks)[-2:]].min(axis=1) - 3
        domain = accord.issue_domain(
            issues={name: list("wxyz") for name in "abcd"},
            profiles={
                f"party {n}": {
                    "points": dict(zip("abcd", own.tolist(), strict=True)),
                    "reservation": int(least),
                }
                for n, (own, least) in enumerate(zip(points, reservations, strict=True))
            },
        )
        assert (domain.utilities >= reservations[:, None]).all(axis=0).mean() < 0.04
        agreed.append(accord.negotiate(domain, ["bayes"] * 6, seed).outcome == "agreement")
    assert all(agreed)


def test_two_of_them_find_the_exchange_in_queue_stack():
    games = [accord.negotiate("queue-stack:round=3", ["bayes"] * 2, s, 40) for s in range(8)]
    shares = [game.share_of_mediator for game in games if min(game.mediator.gains) > 0]
    assert len(shares) >= 5
    assert np.mean(shares) > 0.85


def test_over_a_series_it_learns_that_a_partner_does_not_give_in():
    """It gambles on the last offer at first, since most partners do."""
    mind, earned = Bayes(), []
    for game in range(6):
        partner = Script(*[Propose({"mine": 2})] * 50)
        earned.append(accord.negotiate(pie(), [mind, partner], game, 100).utilities[0])
    assert earned[0] == 0
    assert earned[-2:] == [0.2, 0.2]


def test_a_style_carries_over_to_another_domain_but_a_utility_does_not():
    mind = Bayes()
    for seed in range(4):
        accord.negotiate("linear:issues=3", [mind, "hardliner"], seed, 60)
    kept, fresh = (
        beliefs(accord.negotiate("linear:issues=3", [own, "hardliner"], 9, 60))[0]
        for own in (mind, "bayes")
    )
    assert kept["final_demand"] > fresh["final_demand"] + 0.1
    assert len(mind._partners[1].evidence.offered) == 1


@pytest.mark.parametrize(("second", "is_kept"), [(0, True), (10, False)])
def test_old_offers_count_again_only_if_the_partner_opens_as_before(second, is_kept):
    mind = Bayes()
    for offers in ([0, 1, 2], [second]):
        partner = Script(*[Propose({"mine": each}) for each in offers], accord.Withdraw())
        accord.negotiate(pie(), [mind, partner], rounds=100)
    assert ((2,) in mind._partners[1].evidence.offered) == is_kept
