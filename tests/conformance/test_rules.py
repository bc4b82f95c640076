"""`check_rules` passes the example auction, and finds each fault that is put into it."""

import importlib.util
import random
import time
from pathlib import Path

import pytest

import accord

_FILE = Path(__file__).parents[2] / "examples" / "auction" / "auction.py"
_SPEC = importlib.util.spec_from_file_location("example_auction", _FILE)
auction = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(auction)


def twin(state, seat):
    values = (value if n == seat else 100 - value for n, value in enumerate(state.values))
    return state._replace(values=tuple(values))


@pytest.mark.parametrize("price", ["first", "second"])
def test_the_auction_passes(price):
    passed = accord.check_rules(auction.SealedBid(3, price), agent=auction.Bidder, twin=twin)
    assert passed == [
        "legal acts",
        "same seed, same game",
        "it can be shown",
        "a step changes nothing",
        "no private leak",
    ]


def test_the_winner_pays_the_second_bid_and_sees_no_other():
    episode = accord.start(auction.SealedBid(3))
    for seat, amount in [(2, 30), (0, 70), (1, 10)]:
        episode.submit(seat, auction.Bid(amount))
    assert episode.payoffs == (episode.view(0).value - 30, 0, 0)
    assert [(e.kind, e.actor) for e in episode.seen_by(1)][1:-1] == [
        ("bid", 1),
        ("sale", 0),
        ("payoff", 1),
    ]


class Peeking(auction.SealedBid):
    def observe(self, state, seat):
        return auction.Lot(state.values[seat], max(state.values))


class Hinting(auction.SealedBid):
    def choices(self, state, seat):
        amounts = range(max(state.values) + 1)
        return [accord.Choice("bid", auction.Bid, [accord.Part("amount", amounts, True)])]


class Remembering(auction.SealedBid):
    sales = 0

    def step(self, state, acts):
        self.sales += 1
        state, events = super().step(state, acts)
        return state, [*events, accord.Announcement("count", {"sales": self.sales})]


class Unseeded(auction.SealedBid):
    def initial(self, seed):
        return auction.State((time.perf_counter_ns(),) * 2, seed)


class Tossing(auction.SealedBid):
    def step(self, state, acts):
        return super().step(state, acts)[0], [accord.Announcement("toss", {"x": random.random()})]


class Endless(auction.SealedBid):
    def step(self, state, acts):
        return state, []


class Unpaid(auction.SealedBid):
    def payoffs(self, state):
        return [float("nan"), 0]


class Trusting(auction.SealedBid):
    def admit(self, state, seat, act):
        return auction.Bid(act.amount)


class Refusing(auction.SealedBid):
    def admit(self, state, seat, act):
        raise accord.IllegalActError("Not today.")


class Unrecordable(auction.SealedBid):
    def step(self, state, acts):
        return super().step(state, acts)[0], [accord.Move(0, auction.Bid({1, 2}))]


@pytest.mark.parametrize(
    ("rules", "check", "cause"),
    [
        (Peeking, "no private leak", "`observe` gives seat"),
        (Hinting, "no private leak", "`choices` gives seat"),
        (Remembering, "a step changes nothing", "changed its state or the rules"),
        (Tossing, "a step changes nothing", "drew from a generator"),
        (Unseeded, "same seed, same game", "'payoff'"),
        (Endless, "legal acts", "not over after"),
        (Unpaid, "legal acts", "Give a list of 2 finite numbers"),
        (Trusting, "legal acts", "AttributeError"),
        (Refusing, "legal acts", "Not today"),
        (Unrecordable, "legal acts", "cannot be recorded"),
    ],
)
def test_a_fault_is_found(rules, check, cause, monkeypatch):
    monkeypatch.setattr("accord.conformance.rules.MAX_ACTS", 50)
    with pytest.raises(accord.ConformanceError, match=cause) as raised:
        accord.check_rules(rules(), twin=twin)
    assert raised.value.check == check


def test_a_twin_that_changes_nothing_is_refused():
    with pytest.raises(accord.InputError, match="no leak could show"):
        accord.check_rules(auction.SealedBid(), twin=lambda state, seat: state)


def test_rules_without_choices_are_checked_through_an_agent():
    class Plain(auction.SealedBid):
        choices = accord.Rules.choices

    with pytest.raises(accord.InputError, match="no choices"):
        accord.check_rules(Plain())
    assert len(accord.check_rules(Plain(), agent=auction.Bidder)) == 3


def sold(self, state):
    return state._replace(winner=0)


@pytest.mark.parametrize(
    ("method", "wrong", "cause"),
    [
        ("payoffs", lambda s, state: {0: -6, 1: 6}, "payoffs returned {0: -6, 1: 6}"),
        ("payoffs", lambda s, state: [1], "a list of 2 finite"),
        ("to_act", lambda s, state: 0, "to_act returned 0"),
        ("to_act", lambda s, state: (0, 2), "different seats"),
        ("admit", lambda s, state, seat, act: None, "admit returned None"),
        ("step", lambda s, state, acts: sold(s, state), "the next state and a list"),
        ("step", lambda s, state, acts: ([], sold(s, state)), "events in a list"),
        ("step", lambda s, state, acts: (state, accord.Move(0, acts[0])), "events in a list"),
        ("step", lambda s, state, acts: (state, list(acts.values())), "accord.Move or"),
        ("step", lambda s, state, acts: (state, [accord.Move(0, acts[0], 0)]), "an audience"),
        ("step", lambda s, state, acts: (state, [accord.Announcement("a", "b")]), "a dictionary"),
        ("opening", lambda s, state: [accord.Announcement("a", {"b": {1}})], "set cannot be"),
    ],
)
def test_a_wrong_shape_stops_any_game_and_blames_no_seat(method, wrong, cause):
    rules = type("Mine", (auction.SealedBid,), {method: wrong})()
    with pytest.raises(accord.InputError, match=f"Mine.{method}") as raised:
        accord.start(rules, [auction.Bidder(), auction.Bidder()])
    assert cause in str(raised.value)
    assert not hasattr(raised.value, "__notes__")


def test_forgotten_payoffs_do_not_pass_for_a_void_game():
    with pytest.raises(accord.ConformanceError, match="returned None"):
        accord.check_rules(type("Mine", (auction.SealedBid,), {"payoffs": lambda s, state: None})())


@pytest.mark.parametrize(
    ("member", "wrong", "cause"),
    [
        ("title", lambda s: "Sale", "`title` gives"),
        ("rules", "Bid once.", "not a method"),
        ("panels", lambda s, moment: accord.Panel.text("One"), "a list of panels"),
        ("sentence", lambda s, event: event.payload["prize"], "KeyError"),
    ],
)
def test_a_broken_presentation_is_found(member, wrong, cause):
    shown = type("Shown", (auction.Saleroom,), {member: wrong})
    with pytest.raises(accord.ConformanceError, match=cause) as raised:
        accord.check_rules(type("Mine", (auction.SealedBid,), {"presentation": shown})())
    assert raised.value.check == "it can be shown"
