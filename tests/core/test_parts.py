"""A view that only lists its deals is enough for every built-in negotiator."""

import copy
import itertools
import pickle
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import pytest

import accord
from accord import Accept, Part, Propose
from accord.api.names import NEGOTIATORS
from accord.core.events import to_json
from accord.core.parts import completed
from tests.scripted import Script


class Side(accord.View):
    def __init__(self, seat, deals, worth, reservation=0.0):
        self.seat, self.deals, self.reservation, self._worth = seat, deals, reservation, worth
        self.utilities = [worth(deal) for deal in deals]

    def utility(self, deal):
        return float(self._worth(deal))


class Own(accord.Domain):
    """Each seat may list only some of the deals."""

    def __init__(self, deals, worths, reservation=0.0, lists=lambda seat, deal: True):
        self._deals, self.seats = {repr(to_json(deal)): deal for deal in deals}, len(worths)
        self._views = [
            Side(seat, [deal for deal in deals if lists(seat, deal)], worth, reservation)
            for seat, worth in enumerate(worths)
        ]

    def view(self, seat):
        return self._views[seat]

    def utility(self, seat, deal):
        return self._views[seat].utility(deal)

    def reservation(self, seat):
        return self._views[seat].reservation

    def parse_deal(self, deal):
        if repr(to_json(deal)) not in self._deals:
            raise accord.InputError("There is no such deal.")
        return self._deals[repr(to_json(deal))]


@dataclass
class Job:
    salary: int
    city: str
    days: int

    def to_json(self):
        return asdict(self)


@dataclass(frozen=True)
class Box:
    size: float
    colour: str


class Pair(NamedTuple):
    left: int
    right: bool


class Token:
    pass


def split(seed=0, **options):
    """Three kinds of item, which the seats value differently. A deal is what seat 0 gets."""
    first, second = np.random.default_rng(seed).dirichlet([1, 1, 1], 2) / 4
    deals = list(itertools.product(range(5), repeat=3))
    return Own(deals, [lambda d: first @ d, lambda d: second @ (4 - np.array(d))], 0.1, **options)


def _random_sum(rng, values):
    weights = rng.dirichlet(np.ones(len(values)))
    scores = {
        key: dict(zip(each, weight * rng.permutation(len(each)) / (len(each) - 1), strict=True))
        for weight, (key, each) in zip(weights, values.items(), strict=True)
    }
    return lambda deal: sum(scores[key][value] for key, value in to_json(deal).items())


def trip(seed=0):
    """Dictionaries, of which a third are not on offer."""
    rng = np.random.default_rng(seed)
    values = {"place": "abcde", "month": "fghi", "hotel": "jkl", "travel": "mno"}
    deals = [dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())]
    deals = [deal for deal in deals if rng.random() < 2 / 3]
    return Own(deals, [_random_sum(rng, values) for _ in range(2)], 0.1)


def job(seed=0):
    """Dataclasses that cannot be hashed."""
    rng = np.random.default_rng(seed)
    values = {"city": ["Oslo", "Rome", "St. Louis, MO"], "days": [20, 25, 30, 35]}
    deals = [Job(*row) for row in itertools.product(range(40, 90, 5), *values.values())]
    first, second = (_random_sum(rng, values) for _ in range(2))

    def worth(rest, best):
        return lambda d: (
            (1 - abs(d.salary - best) / 45 + rest({"city": d.city, "days": d.days})) / 2
        )

    return Own(deals, [worth(first, 85), worth(second, 40)], 0.1)


def baskets():
    """Lists of different lengths, which are one part."""
    deals = [list(each) for size in range(4) for each in itertools.combinations("abc", size)]
    return Own(deals, [len, lambda deal: 3 - len(deal) + ("a" in deal) / 2], 0.5)


def only_gains():
    """Neither seat lists what would cost it, and so each is offered deals that it never listed."""
    whole = split()
    return split(lists=lambda seat, deal: whole.utility(seat, deal) > 0.3 and deal[0] != seat)


def with_parts(deals, worth=lambda deal: 0):
    return completed(Side(0, deals, worth), [accord.ListedByParts])


@pytest.mark.parametrize(
    ("deals", "parts"),
    [
        ([3, 1, 2.5], [Part("deal", (1.0, 2.5, 3.0), True)]),
        (range(2), [Part("deal", (0, 1), True)]),
        (["b", "a"], [Part("deal", ("b", "a"), False)]),
        ([1, "1", None], [Part("deal", ("1 #0", "1 #1", "None"), False)]),
        ([[1], [1, 2]], [Part("deal", ("[1]", "[1, 2]"), False)]),
        ([{"a": 1}, {"b": 1}], [Part("deal", ("{'a': 1}", "{'b': 1}"), False)]),
        ([{"y", "x"}, set()], [Part("deal", ("{x, y}", "{}"), False)]),
        ([Token(), Token()], [Part("deal", ("Token #0", "Token #1"), False)]),
        ([(2, "x"), (1, "x")], [Part("deal[0]", (1, 2), True), Part("deal[1]", ("x",), False)]),
        (
            np.array([[0, 5], [1, 4]]),
            [Part("deal[0]", (0, 1), True), Part("deal[1]", (4, 5), True)],
        ),
        (
            [Pair(1, True), Pair(0, False)],
            [Part("left", (0, 1), True), Part("right", ("True", "False"), False)],
        ),
        (
            [{"box": Box(2, "red"), "to": [7]}, {"to": [8], "box": Box(0.5, "red")}],
            [
                Part("box.size", (0.5, 2.0), True),
                Part("box.colour", ("red",), False),
                Part("to[0]", (7, 8), True),
            ],
        ),
    ],
)
def test_parts_follow_the_shape_of_the_deals(deals, parts):
    view = with_parts(deals)
    assert list(view.parts) == parts
    codes = view.listed_codes(np.arange(len(deals))).tolist()
    assert len(set(map(tuple, codes))) == len(deals)
    for deal, row in zip(deals, codes, strict=True):
        assert view.encode(deal) == tuple(row)
        assert repr(view.decode(row)) == repr(deal)


def test_an_unlisted_deal_passes_for_a_near_one_that_is_worth_no_more():
    view = with_parts([(0, 0), (0, 2), (2, 0), (2, 2)], sum)
    assert [view.decode(view.encode(deal)) for deal in [(2, 1), (1, 2), (9, 9), (-1, 0)]] == [
        (2, 0),
        (0, 2),
        (2, 2),
        (0, 0),
    ]
    with pytest.raises(accord.InputError, match="No listed deal"):
        with_parts([(0, 0), (1, 1)]).decode((0, 1))


def test_what_a_view_has_of_its_own_is_kept():
    class Rich(Side):
        parts, rumour = [Part("size", ("small", "large"), True)], "heard"

        def encode(self, deal):
            return (deal // 10,)

        def decode(self, codes):
            return 10 * codes[0]

        def describe(self, deal):
            return f"{deal} cm"

        def conjectures(self, seat, deals, rng):
            return {"mine": deals}

    own = Rich(0, [10, 0], float)
    assert completed(own, [accord.Factored, (accord.Transparent, accord.Listed)]) is own
    assert completed(own, [accord.Transparent]) is own
    view = completed(own, [accord.ListedByParts])
    assert (view.parts, view.listed_codes(np.arange(2)).tolist()) == (own.parts, [[1], [0]])
    assert isinstance(view, accord.Described)
    assert not isinstance(view, accord.Transparent)
    assert (view.rumour, view.conjectures(1, [0], None)) == ("heard", {"mine": [0]})


def test_a_list_without_a_utility_for_each_deal_is_refused():
    view = Side(1, [1, 2], float)
    view.utilities = [1.0]
    with pytest.raises(accord.InputError, match=r"Seat 1's view lists 2 deals .* shape \(1,\)"):
        completed(view, [accord.Factored])


def test_a_completed_view_can_be_copied_and_pickled():
    view = with_parts([(0, 1), (1, 0)], sum)
    for twin in (copy.deepcopy(view), pickle.loads(pickle.dumps(view))):
        assert twin.encode((1, 0)) == (1, 0)


def test_a_users_negotiator_gets_parts_only_if_it_needs_them():
    class Plain(accord.Negotiator):
        def act(self, turn):
            return accord.Withdraw()

    class Needy(Plain):
        needs = (accord.Factored,)

    agents = [Plain(), Needy()]
    accord.negotiate(job(), agents)
    assert isinstance(agents[0].view, Side)
    assert not hasattr(agents[0].view, "parts")
    assert [part.name for part in agents[1].view.parts] == ["salary", "city", "days"]
    assert agents[1].view.decode((0, 1, 2)) == Job(40, "Rome", 30)


OTHERS = {"llm", "free-rider", "conditional-cooperator", "random-move"}  # Three play no domain.
AGENTS = [*(NEGOTIATORS.built_in.keys() - OTHERS), "tom:order=2", "negmas:Atlas3"]


@pytest.mark.parametrize("make", [split, trip, job, baskets, only_gains])
@pytest.mark.parametrize("agent", sorted(AGENTS))
def test_every_built_in_plays_and_never_settles_for_a_loss(agent, make):
    domain = make()
    for agents in ([agent, agent], [agent, "random"], ["conceder", agent]):
        assert min(accord.negotiate(domain, agents, rounds=20).gains) >= 0


def test_a_model_plays(model):
    model.script = lambda request: request.choices[0] if request.choices else "Hello."
    assert accord.negotiate(job(), ["llm", "boulware"], rounds=4).usage["failures"] == 0


def test_a_negmas_agent_does_not_take_a_loss_for_the_listed_deal_that_stands_in():
    domain = Own(range(5), [float, float], 2, lists=lambda seat, deal: deal > 2)
    agents = [Script(Propose(0), Accept()), "negmas:NiceNegotiator"]
    assert accord.negotiate(domain, agents).outcome == "withdrawal"


def test_arguments_name_the_derived_parts():
    meaning = accord.interpret("is(city, Oslo) and is(days, 20) and not is(salary, 41)", job())
    assert meaning.deals == tuple(Job(salary, "Oslo", 20) for salary in range(40, 90, 5))
    with pytest.raises(accord.InputError, match="Did you mean 'city'"):
        accord.interpret("is(cty, Oslo)", job())


def test_a_listed_domain_has_a_negmas_form():
    space, (first, _) = accord.to_negmas_domain(job())
    assert space.cardinality == 120
    assert first((45, "Rome", 25)) == job().utility(0, Job(45, "Rome", 25))


@pytest.mark.parametrize("make", [split, trip, job])
@pytest.mark.parametrize("agent", ["bayes", "frequency"])
def test_a_model_of_the_partner_does_no_worse_than_none(agent, make):
    def earned(agent):
        total = 0
        for seed, partner in itertools.product(range(20), ["boulware", "linear", "conceder"]):
            seat = seed % 2
            agents = [partner, agent] if seat else [agent, partner]
            total += accord.negotiate(make(seed), agents, seed, rounds=50).gains[seat]
        return total

    assert earned(agent) >= earned("boulware")
