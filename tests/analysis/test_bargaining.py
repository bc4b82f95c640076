import math

from hypothesis import given, settings
from hypothesis import strategies as st

import accord
from accord.protocols.mediation import mediate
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
    }


def test_the_mediator_makes_no_deal_where_nobody_gains():
    assert mediate(TableDomain([[1, 5], [1, 0]], (1, 1))).deal is None
