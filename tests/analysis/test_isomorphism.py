from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import accord
from tests.domains.issues.random_domains import from_tables
from tests.scripted import TableDomain

few_points = st.lists(st.tuples(*[st.sampled_from([-1, 0, 0, 1, 2])] * 2), min_size=1, max_size=3)


def table(points, reservation=(0, 0)):
    return TableDomain(np.transpose(points), reservation)


def by_trying_every_scale(first, second):
    scales = {Fraction(1, 2), 1, 2}
    return any(
        sorted((a * x, b * y) for x, y in first) == sorted(second) for a in scales for b in scales
    )


@settings(max_examples=400)
@given(few_points, few_points)
def test_both_tests_match_their_definitions(first, second):
    def rational(points):
        return [point for point in points if min(point) >= 0 < max(point)]

    domains = table(first), table(second)
    assert accord.isomorphic(*domains) == by_trying_every_scale(first, second)
    weakly = by_trying_every_scale(rational(first), rational(second))
    assert accord.isomorphic(*domains, weak=True) == weakly


@pytest.mark.parametrize("seed", range(20))
def test_rescaling_shuffling_and_rounding_change_nothing(seed):
    rng = np.random.default_rng(seed)
    seats = 2 + seed % 3
    steps = rng.integers(6, size=(2, 300, seats))
    points, reservation = (0.1 * steps).sum(axis=0), np.full(seats, 0.3)
    scale, shift = 10 ** rng.uniform(-3, 6, seats), rng.uniform(-1e5, 1e5, seats)
    copy = rng.permutation(steps.sum(axis=0) / 10) * scale + shift
    first, floor = table(points, reservation), reservation * scale + shift
    assert accord.isomorphic(first, table(copy, floor))
    assert accord.isomorphic(first, table(copy, floor), weak=True)

    with_bad_deal = table(np.vstack([copy, floor - 1e3 * scale]), floor)
    assert not accord.isomorphic(first, with_bad_deal)
    assert accord.isomorphic(first, with_bad_deal, weak=True)

    assert not accord.isomorphic(first, table(copy, floor + scale / 100))
    copy[((copy - floor) / scale).min(axis=1).argmax(), 0] += 1e-4 * scale[0]
    assert not accord.isomorphic(first, table(copy, floor), weak=True)


def test_deals_are_counted_with_their_repeats():
    assert not accord.isomorphic(table([(1, 2), (1, 2), (2, 1)]), table([(1, 2), (2, 1), (2, 1)]))


def test_rounding_is_not_scaled_up_into_a_preference():
    indifferent = table([(0.1 + 0.2, 1), (0.3, 2)], (0.3, 0))
    assert accord.isomorphic(indifferent, table([(7, 1), (7, 2)], (7, 0)))
    assert not accord.isomorphic(indifferent, table([(8, 1), (7, 2)], (7, 0)))


def test_domains_of_different_kinds_compare():
    issues = from_tables([[[0, 1], [0, 2]], [[3, 0], [1, 0]]], (0, 0))
    assert accord.isomorphic(issues, table([(0, 8), (1, 2), (2, 6), (3, 0)]))
    assert not accord.isomorphic(issues, table([(1, 1, 1)] * 4, (0, 0, 0)), weak=True)


def test_a_domain_too_large_to_list_is_refused():
    large = from_tables(np.ones((2, 7, 10)), (0, 0))
    with pytest.raises(accord.InputError, match=r"'tables' is too large to compare.*1,000,000"):
        accord.isomorphic(TableDomain(), large)
