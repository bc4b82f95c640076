"""Nothing that a negotiator does to what it is handed reaches the scores or another game."""

import copy
import dataclasses
import pickle
import threading
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType

import numpy as np
import pytest

import accord
from accord.conformance.kinds import KINDS
from accord.conformance.surface import digest, members
from accord.conformance.twins import sample_deals
from accord.core.isolation import Copier
from tests.scripted import Script, TableDomain, TableView


def spoil(value, depth=4):
    """Changes all that it can, without a name that starts with an underscore."""
    if not depth or isinstance(value, str | int | float | range | type) or callable(value):
        return
    if isinstance(value, np.ndarray):
        with suppress(ValueError):
            value.setflags(write=True)
            value += 7
        return
    if isinstance(value, list | tuple | dict):
        for item in list(value.values() if isinstance(value, dict) else value)[:3]:
            spoil(item, depth - 1)
    with suppress(AttributeError, TypeError):
        value.clear()
    for name in dir(value):
        if not name.startswith("_") and not callable(member := getattr(value, name)):
            spoil(member, depth - 1)
            with suppress(AttributeError, TypeError):
                setattr(value, name, member + 5 if isinstance(member, float) else None)


class Vandal(accord.Negotiator):
    """Spoils every deal that passes through its hands, and at the end all the rest."""

    def __init__(self, deals):
        self.deals, self.offered = iter(deals), []

    def observe(self, seat, act):
        spoil(act)
        spoil(self.offered)

    def act(self, turn):
        spoil(turn)
        if (deal := next(self.deals, None)) is not None:
            self.offered = [deal]
            return accord.Propose(deal)
        view, rng = self.view, self.context.rng
        if hasattr(view, "search"):
            spoil(view.search(rng))
        if hasattr(view, "conjectures"):
            spoil(view.conjectures(1, [], rng))
        spoil(view)
        return accord.Accept()


def everything(domain):
    seats = range(domain.seats)
    deals = [sample_deals(domain, seat)[:4] for seat in seats]
    views = [members(domain.view(seat), deals[seat], domain.seats) for seat in seats]
    scores = [[domain.reservation(s), *(domain.utility(s, d) for d in deals[s])] for s in seats]
    return [{name: digest(member) for name, member in view.items()} for view in views], scores


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if "large" not in kind.name], ids=lambda kind: kind.name
)
def test_no_built_in_domain_can_be_changed(kind):
    domain = kind.load()
    before = everything(domain)
    seats = range(domain.seats)
    deals = sample_deals(domain, 0)
    deal = next(each for each in deals if not any(domain.objection(s, each) for s in seats))
    worth = tuple(domain.utility(seat, deal) for seat in seats)

    result = accord.negotiate(domain, [Vandal([deal]), *(Vandal([]) for _ in seats[1:])])
    assert result.undiscounted_utilities == worth
    assert everything(domain) == before


class Taste:
    def __init__(self, weights):
        self.weights, self.floor = weights, 1.0


@dataclasses.dataclass(frozen=True)
class Limits:
    cap: float

    @cached_property
    def most(self):
        return [self.cap]


def shop():
    """A domain that shares its data with its views in each of the ways that Python has."""
    orders = [{"size": size, "extras": [size]} for size in range(4)]
    table = np.array([[1.0, 2, 3, 4], [4, 3, 2, 1]])

    class Customer(accord.View):
        bonus = [0.5]  # noqa: RUF012
        limits = Limits(10.0)

        def __init__(self, seat):
            self.seat, self.reservation, self.taste = seat, 1.0, Taste({"size": 2.0})

        @property
        def deals(self):
            return orders

        @property
        def utilities(self):
            return table[self.seat]

        def conjectures(self, seat, deals, rng):
            return {"any": table[seat]}

        def utility(self, deal):
            base = self.taste.weights["size"] * table[self.seat, deal["size"]]
            return min(base + self.bonus[0] + self.taste.floor, self.limits.most[0])

    class Shop(accord.Domain):
        views = (Customer(0), Customer(1))

        def view(self, seat):
            return self.views[seat]

        def utility(self, seat, deal):
            return self.views[seat].utility(deal)

        def reservation(self, seat):
            return self.views[seat].reservation

        def parse_deal(self, deal):
            return orders[orders.index(deal)]

    return Shop()


def test_a_users_domain_cannot_be_changed_however_it_holds_its_data():
    domain, deals = shop(), [{"size": size, "extras": [size]} for size in (3, 1, 2)]
    agents = [Vandal(copy.deepcopy(deals[::2])), Vandal(copy.deepcopy(deals[1:2]))]
    result = accord.negotiate(domain, agents)
    assert (list(result.offers), result.deal, result.gains) == (deals, deals[2], (6.5, 4.5))
    assert [event.payload["deal"] for event in result.events[1:4]] == deals
    assert everything(domain) == everything(shop())


def test_a_deal_that_is_changed_after_it_was_offered_stays_as_it_was():
    class Lists(TableDomain):
        def parse_deal(self, deal):
            return deal

        def utility(self, seat, deal):
            return super().utility(seat, deal[0])

    result = accord.negotiate(Lists(), [Vandal([[1]]), Script(accord.Accept())])
    assert (result.deal, result.utilities) == ([1], (2, 2))


class Picky(accord.Negotiator):
    def start(self, view, context):
        super().start(view, context)
        self.view.reservation += 5

    def act(self, turn):
        return accord.Withdraw()


@pytest.mark.parametrize("spec", ["linear", "colored-trails", "queue-stack"])
def test_a_negotiator_may_assign_to_its_view_and_sees_its_own_value(spec):
    domain, picky = accord.load(spec), Picky()
    reservation = domain.reservation(0)
    for _ in range(2):
        accord.negotiate(domain, [picky, "hardliner"])
        assert (picky.view.reservation, domain.reservation(0)) == (reservation + 5, reservation)


def test_a_context_records_nothing_once_its_game_is_over():
    agent = Script()
    result = accord.negotiate(TableDomain(), [agent, Script()])
    with pytest.raises(ValueError, match="is over"):
        agent.context.emit("late", {})
    assert result.events[-1].kind == "end"


def test_a_negotiators_view_passes_for_the_domains_own():
    agent = Picky()
    accord.negotiate(TableDomain(), [agent, Script()])
    view = agent.view
    assert isinstance(view, TableView)
    assert isinstance(view, accord.Listed)
    assert not hasattr(view, "parts")
    assert dataclasses.replace(view, seat=1).utility(0) == view.utility(0) == 3
    for again in (copy.copy(view), copy.deepcopy(view), pickle.loads(pickle.dumps(agent)).view):
        assert (again.reservation, again.utility(1), list(again.utilities)) == (6, 2, [3, 2, 0])


def test_what_compares_by_identity_or_cannot_be_copied_still_serves():
    class Prize:
        def to_json(self):
            return "prize"

    class Topic:
        pass

    prizes, topic = [Prize(), Prize()], Topic()

    class Raffle(TableDomain):
        def view(self, seat):
            view = TableView(seat, 0.0, prizes, self.utilities[seat, :2])
            view.lock, view.topics, view.weights = threading.Lock(), [topic], {topic: 2}
            view.tree = {"children": []}
            view.tree["children"].append({"parent": view.tree})
            view.weight_of = {topic: 3}.get
            return view

        def parse_deal(self, deal):
            return prizes[prizes.index(deal)]

        def utility(self, seat, deal):
            return super().utility(seat, prizes.index(deal))

    class Entrant(accord.Negotiator):
        def act(self, turn):
            view = self.view
            assert view.tree["children"][0]["parent"] is view.tree
            with view.lock:
                self.weights = view.weights[view.topics[0]], view.weight_of(view.topics[0])
            return accord.Accept() if turn.offer in view.deals else accord.Propose(view.deals[1])

    agents = [Entrant(), Entrant()]
    assert accord.negotiate(Raffle(), agents).deal is prizes[1]
    assert agents[0].weights == (2, 3)


class Front(accord.Negotiator):
    def __init__(self, spec):
        self.inner = accord.negotiator(spec)
        self.protocol = self.inner.protocol

    def start(self, view, context):
        self.inner.start(view, context)

    def observe(self, seat, act):
        self.inner.observe(seat, act)

    def act(self, turn):
        return self.inner.act(turn)


@pytest.mark.parametrize(
    ("domain", "spec"),
    [
        ("colored-trails", "tom"),
        ("linear:issues=3", "bayes"),
        ("queue-stack", "arguing"),
        ("centipede", "mcns"),
    ],
)
def test_copies_make_no_difference_to_a_game(domain, spec):
    plain = accord.negotiate(domain, [spec, spec], seed=2, rounds=8)
    behind = accord.negotiate(domain, [Front(spec), Front(spec)], seed=2, rounds=8)
    assert len(plain.events) > 3
    assert behind.events[1:] == plain.events[1:]


@pytest.mark.parametrize(
    "hand_over",
    [
        lambda table: (row for row in table.values()),
        lambda table: table.values(),
        lambda table: MappingProxyType(table).values(),
    ],
)
def test_what_a_method_yields_is_a_copy_too(hand_over):
    table = {"row": np.ones(2)}
    for row in Copier().copy(lambda: hand_over(table))():
        row[0] = 100
    assert table["row"].tolist() == [1, 1]
