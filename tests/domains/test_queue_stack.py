import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord.domains.queue_stack.bundles import Bundles
from accord.domains.queue_stack.rules import Holdings
from tests.reference import queue_stack as plain

NOTHING = (0, 0)
SPECS = st.builds(
    "queue-stack:types={},capacity={},get={},push={},transfer={},rounds=4,blocks={}".format,
    *(st.integers(1, most) for most in (3, 5, 4, 3, 3)),
    st.sampled_from([0, 0.2, 3]),
)
SEEDS = st.integers(0, 10_000)


@pytest.mark.parametrize(
    ("stack", "pushed", "after"),
    [
        ((1, 1), (0, 1), Holdings((), (1,), 0, 3)),
        ((1, 1), (1, 1), Holdings((), (), 1, 0)),
        ((), (0, 0), Holdings((), (0, 0), 0, 0)),
        ((1, 1, 1), (1, 0), Holdings((), (0,), 1, 0)),
    ],
)
def test_the_papers_four_cases(stack, pushed, after):
    assert Holdings((), stack).pushed(pushed, 4) == after


@given(SPECS, SEEDS, st.integers(1, 3))
def test_utilities_are_the_best_of_every_choice_and_are_realised(spec, seed, number):
    domain = accord.load(f"{spec},round={number}", seed)
    rules, weights = domain.rules, domain.weights
    for seat, held in enumerate(domain.holdings):
        for deal in domain.view(seat).deals[:: 1 + seed % 3]:
            expected = plain.utility(held, deal[seat], deal[1 - seat], rules, weights)
            assert (domain.objection(seat, deal) is None) == (expected is not None)
            if expected is None:
                assert domain.utility(seat, deal) < domain.reservation(seat)
            else:
                assert domain.utility(seat, deal) == pytest.approx(expected, abs=1e-9)
        for deal in domain.deals[:: 1 + seed % 3]:
            after = domain.settled(deal)[seat]
            realised = (
                (after.rewards - held.rewards)
                - weights.waste * (after.spoiled - held.spoiled)
                + weights.balance * (sum(deal[1 - seat]) - sum(deal[seat]))
                + plain.worth(after.stack, after.queue, rules, weights)
            )
            assert realised == pytest.approx(domain.utility(seat, deal), abs=1e-9)


def utility(queue, stack=(), gives=NOTHING, gets=NOTHING):
    holdings = (Holdings(tuple(queue), tuple(stack)), Holdings())
    return replace(accord.load("queue-stack"), holdings=holdings).utility(0, (gives, gets))


def test_the_utility_meets_the_papers_six_criteria():
    assert utility([0, 1, 1]) > utility([0, 1])
    assert utility([0, 0, 1, 1]) > utility([0, 1, 0, 1])
    assert utility([0] * 4 + [1] * 4) > utility([0] * 5 + [1] * 3)
    # These pairs end with the same holdings.
    assert utility([], gets=(1, 0)) > utility([], stack=[1, 1], gets=(1, 0))
    assert utility([0, 0, 0, 0, 1, 1]) > utility([1, 1, 0, 0, 0, 0])
    assert utility([0, 0]) > utility([0, 0, 1], gives=(0, 1))
    assert utility([], gets=(2, 0)) > utility([], stack=[0], gets=(1, 0))


def test_received_resources_are_pushed_in_the_best_order():
    holdings = (Holdings((), (1, 1, 1)), Holdings((0, 0, 1)))
    after = replace(accord.load("queue-stack"), holdings=holdings).settled((NOTHING, (2, 1)))
    assert after == (Holdings((), (0, 0), 1, 0), Holdings())


@given(SPECS, SEEDS, st.sampled_from([None, ["arguing"] * 2, ["proposing", "conceder"]]))
def test_resources_are_conserved_but_for_spoilage_and_sales(spec, seed, agents):
    for each in accord.play_queue_stack(spec, agents, seed).rounds:
        rules, before, after = (
            each.domain.rules,
            each.domain.holdings,
            each.domain.settled(each.deal),
        )
        accounts = [
            [len(h.queue) + len(h.stack) + h.spoiled + rules.capacity * h.rewards for h in held]
            for held in (before, after)
        ]
        assert sum(accounts[0]) == sum(accounts[1]) == 2 * rules.get * each.domain.number
        for seat, bundle in enumerate(each.deal or ()):
            taken = [
                before[seat].queue.count(n) - after[seat].queue.count(n) for n in range(rules.types)
            ]
            assert tuple(taken) == bundle


@given(SPECS, SEEDS)
def test_the_mediators_deal_is_pareto_optimal_and_harms_nobody(spec, seed):
    for each in accord.play_queue_stack(spec, seed=seed).rounds:
        domain = each.domain
        default = [domain.reservation(seat) for seat in (0, 1)]
        chosen = [domain.utility(seat, each.deal) for seat in (0, 1)] if each.deal else default
        gains = domain.utilities.T - chosen
        assert not ((gains > -1e-9).all(axis=1) & (gains > 1e-8).any(axis=1)).any()
        assert min(chosen[0] - default[0], chosen[1] - default[1]) > -1e-9


def test_every_setting_meets_the_same_resources_and_openers():
    games = [
        accord.play_queue_stack(agents=[agent] * 2, seed=3) for agent in ("arguing", "proposing")
    ]
    openers = [[each.opener for each in game.rounds] for game in games]
    assert openers[0] == openers[1]
    assert set(openers[0]) == {0, 1}
    for ours, theirs in zip(games[0].rounds, games[1].rounds, strict=True):
        for first, second in zip(ours.domain.holdings, theirs.domain.holdings, strict=True):
            assert first.queue[-2:] == second.queue[-2:]
        first_act = next(event for event in ours.negotiation.events if event.actor is not None)
        assert first_act.actor == ours.opener


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("types=5,transfer=8", "1,656,369 possible worlds, and the limit is 250,000"),
        ("types=500,transfer=60", r"about 10\^\d+ possible worlds"),
        ("get=20", "could grow to 180"),
        ("round=11", "no round 11"),
        ("capacity=0", "capacity"),
    ],
)
def test_parameters_past_a_limit_are_refused(parameters, message):
    with pytest.raises(accord.InputError, match=message):
        accord.load(f"queue-stack:{parameters}")


def test_there_can_be_many_types():
    assert (
        len(accord.play_queue_stack("queue-stack:types=12,transfer=2", ["arguing"] * 2).rounds)
        == 10
    )


@pytest.mark.parametrize(
    "deal", [[[1, 0]], [[7, 0], [0, 0]], [[-1, 1], [0, 0]], [[True, 0], [0, 0]], 3]
)
def test_a_wrong_deal_is_refused(deal):
    with pytest.raises(accord.InputError, match="is not a deal"):
        accord.load("queue-stack").utility(0, deal)


def test_the_most_types_that_are_allowed_take_little_memory():
    tracemalloc.start()
    try:
        bundles = Bundles(499, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6
    assert bundles.with_one_more[0].tolist() == list(range(1, 500))
    assert (bundles.with_one_more[1:] == -1).all()
