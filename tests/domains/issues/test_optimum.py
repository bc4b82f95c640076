import math

import numpy as np
import pytest

import accord
from accord.domains.issues import optimum
from accord.domains.issues.domain import assemble
from accord.domains.issues.solving import counting, diagram, legal
from accord.domains.issues.space import Issue, Space
from accord.domains.issues.utility import Line, Linear, Profile
from accord.games.mediation import mediate
from tests.domains.issues.random_domains import (
    equal_to,
    from_tables,
    neighbours_differ,
    random_domain,
)
from tests.reference.frontiers import (
    every_deal,
    every_point,
    hypervolume,
    plain_frontier,
    plain_rational,
)


@pytest.fixture
def unlisted(monkeypatch):
    """Small domains take the paths of large ones."""
    monkeypatch.setattr(optimum, "MAX_LISTED", 0)
    monkeypatch.setattr(counting, "MAX_LISTED", 0)


@pytest.fixture(params=["diagram", "entangled"])
def either_way(request, monkeypatch):
    if request.param == "entangled":
        monkeypatch.setattr(diagram, "MAX_ARCS", 0)
    for cached in (diagram.diagram_of, legal.best_deal):
        cached.cache_clear()
    yield request.param
    diagram.diagram_of.cache_clear()


def checked_points(domain, frontier):
    """The frontier's points, once its deals are shown to be legal and worth what it says."""
    for deal, point in zip(frontier.deals, frontier.utilities.T.tolist(), strict=True):
        assert [domain.utility(seat, dict(deal)) for seat in range(domain.seats)] == point
    return [tuple(round(u, 10) for u in point) for point in frontier.utilities.T.tolist()]


def reservation(domain):
    return [profile.reservation for profile in domain.profiles]


def test_linear_frontiers_are_exact_without_listing(unlisted):
    for seed in range(300):
        domain = random_domain(seed)
        frontier = domain.frontier()
        assert frontier.exact
        assert checked_points(domain, frontier) == plain_frontier(every_point(domain)), seed


@pytest.mark.parametrize("kinds", [None, "ll", "hh", "lh", "hlh"])
def test_small_domains_are_counted_and_solved_exactly(kinds):
    for seed in range(120):
        domain = random_domain(seed, kinds)
        analysis, points = accord.analyze(domain), every_point(domain)
        assert (analysis.pareto_exact, analysis.n_rational_exact) == (True, True)
        assert checked_points(domain, domain.frontier()) == plain_frontier(points), seed
        assert analysis.n_deals == len(points), seed
        assert analysis.n_rational == plain_rational(points, reservation(domain)), seed


@pytest.mark.parametrize(("kinds", "seeds"), [("l", 20), ("ll", 200), ("lll", 100)])
def test_linear_seats_are_counted_without_listing(unlisted, kinds, seeds):
    for seed in range(seeds):
        domain = random_domain(seed, kinds, constraints=0)
        census = domain.census()
        assert census.rational_exact
        assert census.rational == plain_rational(every_point(domain), reservation(domain)), seed


def test_deals_that_leave_both_seats_level_are_left_out_however_many():
    scores = np.tile(np.arange(2.0), (2, 26, 1))
    census = from_tables(scores, (13, 13)).census()
    assert census.rational_exact
    assert census.rational == sum(math.comb(26, ones) for ones in range(14, 27))


def test_a_zero_sum_domain_of_ten_to_the_fifty_does_not_blow_up():
    shares = np.tile(np.arange(10) / 9 / 50, (50, 1))
    analysis = accord.analyze(from_tables([shares, 1 / 50 - shares], (0, 0)))
    assert (analysis.n_deals, analysis.n_rational) == (10**50, 10**50)
    assert (analysis.pareto_exact, len(analysis.pareto)) == (True, 451)
    assert analysis.nash == pytest.approx((0.5, 0.5))


def test_constraints_are_counted_in_whole_numbers_of_any_size():
    scores = np.tile(np.arange(5.0), (2, 500, 1))
    domain = from_tables(scores, (0, 0), neighbours_differ(200, 5))
    analysis = accord.analyze(domain)
    assert analysis.n_deals == analysis.n_rational == 5 * 4**199 * 5**300
    assert analysis.pareto == ((100 * 7 + 300 * 4,) * 2,)
    assert accord.analyze(from_tables(scores, (0, 0))).n_rational == 5**500 - 1


def test_past_the_budget_a_linear_domain_is_listed_or_searched(monkeypatch):
    rng = np.random.default_rng(0)
    small, large = (from_tables(rng.random((2, n, 6)), (0, 0)) for n in (4, 20))
    exact = [domain.frontier(seed=1) for domain in (small, large)]
    monkeypatch.setattr(optimum, "MAX_SUMS", 10)
    listed, searched = small.frontier(), large.frontier()
    assert (listed.exact, searched.exact) == (True, False)
    assert checked_points(small, listed) == checked_points(small, exact[0])
    assert hypervolume(checked_points(large, searched)) > 0.999 * hypervolume(exact[1].utilities.T)


@pytest.mark.parametrize(
    ("seed", "kinds", "sizes"),
    [(1, "hh", [5] * 6), (2, "lh", [4] * 7), (3, "hhl", [4] * 5), (4, "hl", [300, 40, 1, 3])],
)
def test_the_search_finds_what_listing_does(seed, kinds, sizes, either_way, monkeypatch):
    domain = random_domain(seed, kinds, sizes, constraints=6)
    listed = domain.frontier()
    monkeypatch.setattr(optimum, "MAX_LISTED", 0)
    searched = domain.frontier(seed=1)
    assert (listed.exact, searched.exact) == (True, False)
    assert checked_points(domain, searched) == checked_points(domain, listed)


def test_a_search_repeats_and_the_mediator_agrees_with_it():
    first, second = (random_domain(5, "hl", [10] * 8) for _ in range(2))
    analysis = accord.analyze(first)
    assert analysis == accord.analyze(second)
    assert mediate(second).deal == analysis.nash_deal is not None


def test_a_search_with_no_time_still_gives_legal_deals():
    domain = random_domain(1, "hhl", [10] * 50, constraints=10)
    points = checked_points(domain, domain.frontier(seconds=1e-9))
    assert points == plain_frontier(points) != []


def test_estimates_are_marked_seeded_and_close(unlisted, either_way):
    scores = np.random.default_rng(0).random((3, 6, 4))
    domain = from_tables(scores, (2.5, 2.5, 2.5), [*neighbours_differ(6, 3), (equal_to(0, 3),)])
    census, points = domain.census(), every_point(domain)
    assert (census.deals_exact, census.rational_exact) == (either_way == "diagram", False)
    assert census.deals == pytest.approx(len(points), rel=0.02)
    assert census.rational == pytest.approx(plain_rational(points, reservation(domain)), rel=0.06)
    assert census == domain.census() != domain.census(seed=1)


@pytest.mark.parametrize("values", [2, 60])
def test_rational_deals_too_rare_to_sample_are_still_estimated(values):
    scores = np.tile(np.arange(values) % 2, (2, 60, 1)).astype(float)
    census = from_tables(scores, (51.5, 0)).census()
    truth = sum(math.comb(60, ones) for ones in range(52, 61)) * (values // 2) ** 60
    assert not census.rational_exact
    assert 0.4 < census.rational / truth < 2.5


def test_every_legal_deal_is_drawn_equally_often():
    space = random_domain(3, "l", [3, 4, 2, 3], constraints=8).space
    deals, _ = legal.draw(space, 50_000, np.random.default_rng(0))
    drawn, counts = np.unique(deals, axis=0, return_counts=True)
    assert [space.decode(codes) for codes in drawn.tolist()] == list(every_deal(space))
    assert len(drawn) < space.combinations
    assert counts == pytest.approx(50_000 / len(drawn), rel=0.15)


def test_a_large_space_without_a_legal_deal_is_refused(either_way):
    forbidden = [(equal_to(0, a), equal_to(1, b)) for a in (0, 1) for b in (0, 1)]
    with pytest.raises(accord.InputError, match="forbid every deal"):
        accord.analyze(from_tables(np.ones((2, 30, 2)), (0, 0), forbidden))


def test_a_real_issue_is_solved_on_its_grid_and_says_so():
    lines = Line(1, 0), Line(-1, 1)
    profiles = [Profile("p", Linear((1.0,), (line,))) for line in lines]
    analysis = accord.analyze(assemble("price", Space((Issue.real("price", 0, 1),)), profiles))
    assert (analysis.grid, analysis.pareto_exact, analysis.n_deals) == ({"price": 21}, False, 21)
    assert analysis.nash_deal == {"price": 0.5}
