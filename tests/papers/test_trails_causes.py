import copy
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import accord
from accord.agents.tom.kernels import ACCEPT, WITHDRAW
from accord.core.metric import values_of
from accord.core.splits import Splits
from accord.core.trial import Record
from accord.papers.energy_trails.causes import scoring
from accord.papers.energy_trails.causes.departures import LOGS, PROGRAM, TEXT, Departure
from accord.papers.energy_trails.causes.minds import HigherOrder, MixedOrders, OrderZero, Situation
from accord.papers.energy_trails.causes.series import Instance, PairingSeries
from accord.papers.energy_trails.causes.thesis_tests import chi_squared, dunn
from accord.studies.metrics import belief_correct

NO_DRAWS = {Departure.RANDOM_TIES}


@pytest.mark.parametrize("scoring", ["competitive", "cooperative"])
@pytest.mark.parametrize(("boards", "games"), [(2, 8), (4, 2)])
@pytest.mark.parametrize("orders", [[0, 0], [0, 1], [1, 1], [0, 2], [2, 2]])
def test_with_no_departure_a_series_goes_as_with_tom(orders, boards, games, scoring):
    series = PairingSeries(orders, scoring == "cooperative", TEXT)
    agents = [accord.negotiator(f"tom:order={k},shortcut={boards == 4}") for k in orders]
    for seed in range(games):
        result = accord.negotiate(f"energy-trails:boards={boards},scoring={scoring}", agents, seed)
        guesses = values_of([belief_correct], Record({}, result.log, result))
        assert series.play(Instance.of(seed, boards, TEXT)) == {
            "outcome": result.outcome,
            "rounds": len(result.offers),
            **{f"gain_{seat}": gain for seat, gain in enumerate(result.gains)},
            **{column: right for column, right in guesses.items() if right is not None},
        }


@pytest.mark.parametrize("departure", Departure)
def test_each_departure_changes_some_game(departure):
    boards = 4 if departure == Departure.DEEP_SHORTCUT else 2
    orders = [2, 2] if departure == Departure.DEEP_SHORTCUT else [1, 1]

    def rows(departures):
        series = PairingSeries(orders, True, departures)
        return (series.play(Instance.of(seed, boards, departures)) for seed in range(40))

    assert any(a != b for a, b in zip(rows(TEXT), rows(frozenset([departure])), strict=True))


def situation_of(seed, departures, boards=1):
    game = Instance.of(seed, boards, departures)
    seats = tuple(game.seat(seat, True, np.ones(game.kinds.max() + 1)) for seat in (0, 1))
    return Situation(game.splits, seats, departures, np.random.default_rng(seed))


def plain_replies(situation, mind, goals, offered):
    """For each goal, every reply that the rules allow the responder once it has the offer."""
    mind = copy.deepcopy(mind)
    mind.receive(offered)
    replies = []
    for goal in goals:
        valued = goals[0] if Departure.FIRST_GOAL_COUNTER in situation.departures else goal
        values, gain = mind.values(np.array([valued]))[0], situation.seats[1].gains[goal, offered]
        if gain > 0 and gain >= values.max() - 1e-9:
            replies.append({ACCEPT})
        elif values.max() <= situation.reasoning.least:
            replies.append({WITHDRAW})
        else:
            ties = np.flatnonzero(np.isclose(values, values.max(), rtol=1e-11, atol=1e-12))
            replies.append({ACCEPT if code == offered else code for code in ties.tolist()})
    return replies


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize(
    "departures", [TEXT, PROGRAM - NO_DRAWS, LOGS - NO_DRAWS - {Departure.FIRST_GOAL_COUNTER}]
)
def test_the_kernels_reply_as_a_mind_that_receives_each_offer_would(order, departures):
    for seed in range(2):
        situation = situation_of(seed, departures)
        mind = HigherOrder(situation, 1, False, 1) if order else OrderZero(situation, 1, False)
        mind.receive(situation.splits.size // 3)
        beliefs = np.array([0, 0.5, 0, 0.2, 0.1, 0.1, 0.1])
        replies = mind.replies(beliefs, np.ones(situation.splits.size, dtype=bool))
        goals = np.flatnonzero(beliefs)
        for offered in range(situation.splits.size):
            allowed = plain_replies(situation, mind, goals, offered)
            assert all(map(set.__contains__, allowed, replies[goals, offered].tolist()))


def test_random_ties_reach_every_best_offer_and_no_other():
    situation = situation_of(0, LOGS, boards=2)
    mind, size = OrderZero(situation, 1, False), situation.splits.size
    drawn = np.array([mind.replies(np.eye(7)[3], np.ones(size, dtype=bool))[3] for _ in range(200)])
    allowed = [plain_replies(situation, mind, [3], offered)[0] for offered in range(size)]
    assert list(map(set, drawn.T.tolist())) == allowed
    assert max(map(len, allowed)) > 1


@pytest.mark.parametrize("departures", [TEXT, frozenset([Departure.COUNTER_AS_OFFER])])
def test_an_offer_is_worth_what_its_replies_bring(departures):
    situation, goal = situation_of(3, departures, boards=2), 2
    seat, size = situation.seats[0], situation.splits.size
    worth = seat.gains[goal] + seat.shared.mean(axis=0)
    replies = OrderZero(situation, 1, False).replies(np.ones(7), np.ones(size, dtype=bool))

    def after(offer, reply):
        if reply < 0:
            return worth[offer] - 1 if reply == ACCEPT else 0
        return max(-1, worth[offer if departures else size - 1 - reply] - 2)

    offers = np.flatnonzero(seat.gains[goal] > 0)
    expected = [np.mean([after(each, reply) for reply in replies[:, -1 - each]]) for each in offers]
    values = HigherOrder(situation, 0, False, 1).values(np.array([goal]))[0]
    assert len(offers) > 10
    assert values[offers] == pytest.approx(expected)


@pytest.mark.parametrize(("departures", "gives_chips_away"), [(PROGRAM, False), (LOGS, True)])
def test_only_by_the_logs_rule_does_order_0_open_by_giving_chips_away(departures, gives_chips_away):
    def gives(seed):
        situation = situation_of(seed, departures - {Departure.OVERDRAWN_HANDS}, boards=2)
        start, player = situation.splits.start[0], MixedOrders(situation, 0, 0, [], False)
        player.receive(situation.splits.code(start))
        offer = player.reply(situation.splits.code(start))
        return (situation.splits.hands[:, offer] < start).any()

    assert any(map(gives, range(20))) == gives_chips_away


def test_a_trail_may_take_one_detour_and_the_longest_earns_the_goal():
    board = ("33333", "33333", "33032", "33133", "33033")
    splits, on = Splits([(2, 2, 2, 2)] * 2), frozenset([Departure.LONGEST_TRAIL])

    def points(wanted):
        trails = scoring._trails(board, np.array(wanted), False, splits, on)
        spent = ("".join(map(str, each)) for each in trails.spent.tolist())
        return dict(zip(spent, (trails.keys // scoring._OWN).tolist(), strict=True))

    assert points([1, 1, 0, 0]) == {"0000": 0, "0100": 100, "1100": 500}
    assert points([0, 0, 1, 0]) == {"0000": 0, "0001": 100, "0011": 500}
    assert points([1, 1, 1, 0]) == {"0000": 0, "0100": 100, "1100": 500}


@pytest.mark.parametrize("seed", range(4))
def test_overdrawn_hands_score_as_a_plain_listing_has_them(seed):
    game, on = accord.load("energy-trails:boards=2", seed), frozenset([Departure.LONGEST_TRAIL])
    splits, hands = game.splits, game.splits.hands.T
    boards = [
        scoring._trails(each, np.array([1, 2, 1, 0]), False, splits, on) for each in game.boards
    ]
    most, listed = sum(np.array(max(each.spent.tolist())) for each in boards), {}
    for first, second in itertools.product(*(zip(b.spent, b.keys, strict=True) for b in boards)):
        spent, points = first[0] + second[0], (first[1] + second[1]) // scoring._OWN
        if (spent <= most).all() and (code := splits.code(spent)) < splits.size:
            listed[code] = max(points, listed.get(code, 0))

    def score(code):
        within = [each for each in sorted(listed) if (hands[each] <= hands[code]).all()]
        best = code if code in listed else max(within, key=listed.get)
        return listed[best] + 50 * (hands[code] - hands[best]).sum()

    scores = scoring._overdrawn(boards, splits) // scoring._OWN
    assert scores.tolist() == list(map(score, range(splits.size)))


def test_dunns_test_of_two_samples_is_kruskals():
    samples = np.random.default_rng(0).integers([[5], [7]], size=(2, 30))
    assert dunn(list(samples)) == pytest.approx([1, stats.kruskal(*samples).pvalue])


def test_chi_squared_compares_each_sample_with_the_first():
    first, second = np.arange(100) < 30, np.arange(50) < 25
    assert chi_squared([first, second]) == pytest.approx([1, 0.0266], abs=1e-4)
    assert chi_squared([np.zeros(5), np.zeros(9)]) == [1, 1]


def test_reproduce_from_end_to_end(run):
    status, out, _ = run("reproduce", "energy-trails-causes", "--quick", "--json")
    written = json.loads(out)
    findings, claims, _ = written["tables"]
    assert (status, len(written["claims"]), len(claims["rows"])) == (0, 4, 39)
    for place, row in enumerate(findings["rows"]):
        assert int(row[findings["headers"].index("Claims")]) == sum(
            int(claim[2 + place]) for claim in claims["rows"]
        )
    assert "The logs" in Path(written["report"]).read_text()
