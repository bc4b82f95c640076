from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import accord
from accord.agents.tom import kernels
from accord.agents.tom.learning import ChipLearning
from accord.agents.tom.models import HigherOrder, OrderZero
from accord.core.splits import Splits
from accord.domains.issues.domain import assemble
from tests.reference import tom as plain
from tests.strategies import colored_scenarios, energy_scenarios

seeds = st.integers(0, 10_000)
speeds = st.sampled_from([0.8, 0.0, 0.2, 0.5, 1.0])


def generated(*specs):
    return st.builds(accord.load, st.sampled_from(specs), seeds)


tiny_games = generated(
    "colored-trails:size=3,chips=2,colours=3",
    "colored-trails:size=3,chips=2,colours=4",
    "energy-trails:boards=1,colours=2,chips=2,scoring=cooperative",
)
small_games = generated(
    "colored-trails:chips=3,colours=4",
    "energy-trails:boards=1,colours=3",
    "energy-trails:boards=1,colours=3,scoring=cooperative",
    "energy-trails:boards=2,colours=2,chips=3,scoring=cooperative",
)


def assert_same_games(domains, orders, oracle=plain.PlainTom, terms=(8, None), **rules):
    """The same agents play every domain in turn, so what they learn is compared too."""
    options = "".join(f",{key}={value}" for key, value in rules.items() if value is not None)
    fast_agents = [accord.negotiator(f"tom:order={order}{options}") for order in orders]
    plain_agents = [oracle(order, **rules) for order in orders]
    rounds, cost = terms
    for domain in domains:
        fast = accord.negotiate(domain, fast_agents, rounds=rounds, offer_cost=cost)
        slow = accord.negotiate(domain, plain_agents, rounds=rounds, offer_cost=cost)
        assert (fast.outcome, fast.offers) == (slow.outcome, slow.offers)
        turns = zip(
            payloads(fast, "beliefs"),
            payloads(fast, "values"),
            payloads(slow, "thought"),
            strict=True,
        )
        for beliefs, values, thought in turns:
            best = values["best"][0]["value"] if values["best"] else 0
            assert best == pytest.approx(thought["best"], abs=1e-7)
            if beliefs["order"]:
                assert list(beliefs["goals"].values()) == pytest.approx(thought["goals"])
                assert beliefs["confidence"][-1] == pytest.approx(thought["confidence"])


def payloads(result, kind):
    return [event.payload for event in result.events if event.kind == kind]


def orders_up_to(highest):
    return st.tuples(st.integers(0, highest), st.integers(0, highest))


@settings(max_examples=30)
@given(st.lists(small_games, min_size=1, max_size=3), orders_up_to(2), speeds, st.booleans())
def test_series_of_games(domains, orders, speed, no_repeat):
    assert_same_games(domains, orders, learning_speed=speed, no_repeat=no_repeat)


@given(colored_scenarios() | energy_scenarios(), orders_up_to(2), st.booleans())
def test_lopsided_scenarios(scenario, orders, no_repeat):
    assert_same_games([accord.load(scenario)], orders, no_repeat=no_repeat)


@settings(max_examples=15)
@given(tiny_games, st.integers(0, 3), st.booleans())
def test_order_three(domain, partner, no_repeat):
    assert_same_games([domain], (3, partner), no_repeat=no_repeat)


@settings(max_examples=25)
@given(small_games, st.integers(2, 3), st.integers(0, 2))
def test_shortcut(domain, order, partner):
    assert_same_games([domain], (order, partner), no_repeat=True, shortcut=True)


@pytest.mark.parametrize("scoring", ["competitive", "cooperative"])
@pytest.mark.parametrize("seed", range(2))
def test_two_full_boards(scoring, seed):
    domain = accord.load(f"energy-trails:boards=2,scoring={scoring}", seed)
    assert_same_games([domain], (1, 1), no_repeat=True)


@st.composite
def few_issues(draw):
    """Each seat has one of three profiles, as both know."""
    spec = draw(st.sampled_from(["linear:values=2-3", "hypercube:values=3"]))
    drawn = accord.load(f"{spec},issues=2,seats=6,reservation=0.3", draw(seeds))
    profiles = [replace(p, discount=draw(st.sampled_from([1.0, 0.4]))) for p in drawn.profiles]
    possible = [{each.name: each for each in profiles[seat::2]} for seat in (0, 1)]
    return assemble("few", drawn.space, profiles[:2], possible)


rounds_and_costs = st.tuples(st.sampled_from([1, 2, 5, 8, 21]), st.sampled_from([0, 0.01, 0.1]))
customs = st.none() | st.booleans()


@given(few_issues(), orders_up_to(2), rounds_and_costs, speeds, customs, st.booleans())
def test_games_without_chips(domain, orders, terms, speed, no_repeat, shortcut):
    rules = {"learning_speed": speed, "no_repeat": no_repeat, "shortcut": shortcut}
    assert_same_games([domain], orders, plain.PlainTableTom, terms, **rules)


@pytest.mark.parametrize(
    ("spec", "orders"),
    [("centipede", (3, 2)), ("casino", (1, 0)), ("queue-stack:round=3,transfer=2,seed=1", (0, 1))],
)
def test_each_source_of_conjectures(spec, orders):
    assert_same_games([accord.load(spec)], orders, plain.PlainTableTom)


def twin_models(order, pool, goals, cooperative, speed, rng):
    """A fast and a plain model after the same offers. Few distinct gains make ties common."""
    splits = Splits((pool, [0] * len(pool)))
    gains = rng.choice([-50.0, 0, 4, 24, 124, 624], size=(2, goals, splits.size))
    shared = rng.choice([-250.0, 0, 250], size=gains.shape) if cooperative else None
    rules = ChipLearning(splits.size, speed, no_repeat=True, shortcut=False, splits=splits)
    fast = OrderZero(rules, np.ones(splits.size))
    if order:
        through_partner = shared[1][:, ::-1].copy() if cooperative else None
        fast = HigherOrder(rules, np.full(goals, 1 / goals), fast, gains[1], through_partner)
    slow = plain.model(order, locked=True)
    slow.begin(plain.Table(splits.hands.T, splits.start, gains, shared, speed, True, False), 0)
    for move, code in enumerate(rng.integers(splits.size, size=rng.integers(4)).tolist()):
        fast = (fast.sent if move % 2 else fast.received)(code, real=True)
        (slow.send if move % 2 else slow.receive)(code, real=True)
    return fast, slow, gains[0]


@settings(max_examples=150)
@given(
    st.integers(0, 1),
    st.lists(st.integers(0, 3), min_size=1, max_size=3),
    st.sampled_from([1, 2, 3, 9]),
    st.booleans(),
    speeds,
    seeds,
)
def test_every_imagined_reply(order, pool, goals, cooperative, speed, seed):
    """A wrong tie rule seldom changes a real move, so the replies are compared directly."""
    pool = pool[:2] if goals > 3 else pool
    rng = np.random.default_rng(seed)
    fast, slow, gains = twin_models(order, pool, goals, cooperative, speed, rng)
    asked = rng.random(gains.shape[1]) < 0.8
    replies = fast.replies(gains, asked)
    codes = {"accept": kernels.ACCEPT, "withdraw": kernels.WITHDRAW}
    for offered in np.flatnonzero(asked).tolist():
        imagined = slow.clone()
        imagined.receive(offered, real=False)
        expected = [imagined.decide(goal, offered) for goal in gains]
        assert replies[:, offered].tolist() == [codes.get(reply, reply) for reply in expected]


@settings(max_examples=6)
@given(st.booleans(), seeds)
def test_shared_passes_change_no_reply_in_a_game_too_large_for_the_plain_agent(cooperative, seed):
    fast, _, gains = twin_models(1, [5, 3, 4, 4], 7, cooperative, 0.8, np.random.default_rng(seed))
    replies = fast.replies(gains, np.ones(gains.shape[1], dtype=bool))
    for offered in range(gains.shape[1]):
        values = fast.received(offered, real=False).values(gains)
        alone = [
            kernels.choose(*rows, np.array([offered]))[0]
            for rows in zip(values, gains, strict=True)
        ]
        assert replies[:, offered].tolist() == alone
