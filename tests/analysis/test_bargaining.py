import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import accord
from accord.analysis import dominance
from accord.analysis.bargaining import pareto_frontier
from accord.games.mediation import mediate
from tests.reference.frontiers import plain_frontier, plain_rational
from tests.scripted import TableDomain


@st.composite
def tables(draw):
    point = st.tuples(*[st.integers(-3, 5)] * draw(st.integers(2, 3)))
    return draw(st.lists(point, min_size=1, max_size=25)), draw(point)


@settings(max_examples=200)
@given(tables())
def test_frontier_and_nash_point_match_their_definitions(table):
    points, reservation = table
    analysis = accord.analyze(TableDomain(list(zip(*points, strict=True)), reservation))

    def dominated(point):
        return any(other != point and all(map(int.__ge__, other, point)) for other in points)

    def gains(point):
        return [utility - floor for utility, floor in zip(point, reservation, strict=True)]

    assert list(analysis.pareto) == sorted({point for point in points if not dominated(point)})
    products = [math.prod(gains(point)) for point in points if min(gains(point)) >= 0]
    if products:
        assert analysis.nash in analysis.pareto
        assert min(gains(analysis.nash)) >= 0
        assert math.prod(gains(analysis.nash)) == max(products)
        assert points[analysis.nash_deal] == analysis.nash
    else:
        assert analysis.nash is None


def test_rounding_does_not_add_frontier_points():
    analysis = accord.analyze(TableDomain([[0.1 + 0.2, 0.3], [1, 2]], (0, 0)))
    assert analysis.to_dict() == {
        "n_deals": 2,
        "reservation": [0, 0],
        "pareto": [[0.3, 2]],
        "nash": [0.3, 2],
        "nash_deal": 1,
        "kalai_smorodinsky": [0.3, 2],
        "kalai_smorodinsky_deal": 1,
        "utilitarian": [0.3, 2],
        "utilitarian_deal": 1,
        "egalitarian": [0.3, 2],
        "egalitarian_deal": 1,
        "n_rational": 2,
        "n_deals_exact": True,
        "n_rational_exact": True,
        "pareto_exact": True,
        "grid": {},
    }


def test_the_mediator_makes_no_deal_where_nobody_gains():
    assert mediate(TableDomain([[1, 5], [1, 0]], (1, 1))).deal is None


@settings(max_examples=200)
@given(tables())
def test_the_other_solutions_match_their_definitions(table):
    points, reservation = table
    analysis = accord.analyze(TableDomain(list(zip(*points, strict=True)), reservation))
    assert analysis.n_rational == plain_rational(points, reservation)

    def gains(point):
        return [int(utility) - floor for utility, floor in zip(point, reservation, strict=True)]

    acceptable = [gains(point) for point in points if min(gains(point)) >= 0]
    ideal = [max(column) for column in zip(*acceptable, strict=True)]

    def least_share(gain):
        shares = [Fraction(own, best) for own, best in zip(gain, ideal, strict=True) if best]
        return min(shares, default=1), sum(shares)

    for name, merit in {
        "kalai_smorodinsky": least_share,
        "utilitarian": lambda gain: (sum(gain), min(gain)),
        "egalitarian": lambda gain: (min(gain), sum(gain)),
    }.items():
        point, deal = getattr(analysis, name), getattr(analysis, f"{name}_deal")
        if acceptable:
            assert point in analysis.pareto
            assert points[deal] == point
            assert min(gains(point)) >= 0
            assert merit(gains(point)) == max(map(merit, acceptable))
        else:
            assert (point, deal) == (None, None)


@pytest.mark.parametrize(("seats", "top"), [(1, 50), (3, 4), (3, 60), (5, 9), (9, 3)])
def test_a_frontier_of_many_blocks_matches_comparing_every_pair(seats, top):
    rng = np.random.default_rng(seats)
    points = rng.integers(top, size=(seats, 5_000))
    points[0] -= points[1:].sum(axis=0) * 4
    distinct, firsts = np.unique(points, axis=1, return_index=True)
    rivals = [(distinct >= point[:, None]).all(axis=0).sum() for point in distinct.T]
    assert pareto_frontier(points / 7).tolist() == firsts[np.equal(rivals, 1)].tolist()


@pytest.mark.parametrize("seconds", [0, -1, math.nan, math.inf, "5"])
def test_seconds_must_be_positive_and_finite(seconds):
    with pytest.raises(accord.InputError, match="seconds must be a number above 0"):
        accord.analyze(TableDomain(), seconds=seconds)


@pytest.mark.parametrize("unit", [1e-7, 1e7])
def test_the_nash_deal_of_many_seats_does_not_depend_on_the_unit(unit):
    # The second deal has the larger product, and the first the larger sum.
    utilities = np.array([[1, 3], [6, 3]] * 32) * unit
    domain = TableDomain(utilities, [0] * 64)
    assert accord.analyze(domain).nash_deal == mediate(domain).deal == 1


@pytest.mark.parametrize(("issues", "seats"), [(8, 12), (6, 64)])
def test_the_mediator_of_many_seats_needs_no_frontier(issues, seats):
    domain = accord.load(f"linear:issues={issues},seats={seats}")
    domain.frontier = None
    assert mediate(domain).deal == domain.deals[int(np.log(domain.utilities).sum(axis=0).argmax())]


@pytest.mark.parametrize("seed", range(20))
def test_it_breaks_ties_as_the_analysis_does(seed):
    points = np.random.default_rng(seed).integers(1, 3, (4, 2, 4)).tolist()
    profiles = [{"points": {"a": first, "b": second}} for first, second in points]
    domain = accord.issue_domain({name: {"integer": [0, 3]} for name in "ab"}, profiles)
    assert mediate(domain).utilities == accord.analyze(domain).nash


@pytest.mark.parametrize(("seats", "levels"), [(3, 40), (6, 4), (12, 3), (64, 2)])
def test_the_tree_finds_the_same_frontier(seats, levels, monkeypatch):
    monkeypatch.setattr(dominance, "_MOST_FOR_BLOCKS", 100)
    monkeypatch.setattr(dominance, "_WORTHWHILE", 2)
    table = np.random.default_rng(seats).integers(levels, size=(seats, 401)).astype(float)
    table[:, 300:] = table[:, :101]
    table[0, 350:] -= 1
    points = list(map(tuple, table.T))
    assert pareto_frontier(table).tolist() == list(map(points.index, plain_frontier(points)))
