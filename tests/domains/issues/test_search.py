import numpy as np
import pytest

import accord
from accord.domains.issues.search import shortlist
from accord.domains.issues.solving import diagram, legal
from accord.domains.issues.solving.chains import Chains, weighted
from accord.domains.issues.solving.landscape import Landscape
from accord.domains.issues.space import Issue, Space
from accord.domains.issues.utility import Box, Group, Hypercube
from tests.domains.issues.random_domains import (
    equal_to,
    from_tables,
    neighbours_differ,
    random_domain,
)


def rng(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.parametrize("seed", range(40))
def test_chains_keep_their_books(seed):
    domain = random_domain(seed, "hlh", [3, 40, 1, 5, 2], constraints=3)
    land = Landscape(domain.space, [profile.utility for profile in domain.profiles])
    chains = Chains(land, legal.starting_deals(domain.space, 30, rng(seed)), rng(seed))
    allowed = set(domain.deals)
    for penalty in (0, 1e6):
        chains.sweep(weighted(land, np.ones((3, 30))), temperature=1.0, penalty=penalty)
        deals = [domain.space.decode(codes) for codes in chains.deals.tolist()]
        plain = [[profile.utility(deal) for deal in deals] for profile in domain.profiles]
        np.testing.assert_allclose(chains.utilities, plain, atol=1e-12)
        assert chains.is_legal.tolist() == [deal in allowed for deal in deals]


@pytest.mark.parametrize("seed", range(30))
def test_a_shortlist_is_legal_distinct_exact_and_holds_the_best_deal(seed):
    view = random_domain(seed, "lh"[seed % 3 > 0], [4, 30, 1, 5, 3], constraints=seed % 5).view(0)
    guide = [rng(seed).random(len(part.values)) for part in view.parts] if seed % 2 else None
    codes, utilities = view.search(rng(seed), guide)
    assert len(np.unique(codes, axis=0)) == len(codes)
    assert [view.utility(dict(view.decode(row))) for row in codes.tolist()] == utilities.tolist()
    assert utilities[0] == pytest.approx(view.utilities.max(), abs=1e-12)
    assert (np.diff(utilities) <= 0).all()


def test_a_space_of_one_deal_gives_it():
    codes, utilities = from_tables([[[0.25], [0.5]]], (0,)).view(0).search(rng())
    assert (codes.tolist(), utilities.tolist()) == ([[0, 0]], [0.75])


def test_the_best_linear_deal_is_found_where_constraints_are_too_entangled(monkeypatch):
    domain = from_tables(rng(1).random((1, 30, 3)), (0,), neighbours_differ(30, 3))
    best = domain.frontier().utilities.max()
    monkeypatch.setattr(diagram, "MAX_ARCS", 0)
    diagram.diagram_of.cache_clear()
    assert domain.view(0).search(rng())[1][0] == pytest.approx(best, abs=1e-12)
    diagram.diagram_of.cache_clear()


@pytest.mark.parametrize("spec", ["linear:issues=40,values=10", "hypercube:issues=40,values=10"])
def test_a_shortlist_is_dense_at_the_top_covers_the_rest_and_repeats(spec):
    view = accord.load(spec, seed=1).view(0)
    codes, utilities = view.search(rng())
    assert len(codes) > 1_500
    assert utilities[0] > 0.99
    assert (utilities > 0.9).sum() > 300
    assert utilities[-1] < 0.25
    assert -np.diff(utilities).min() < 0.02
    assert np.array_equal(codes, view.search(rng())[0])


def test_a_guide_gets_nearly_its_best_score_at_each_level():
    own, guide = rng().random((2, 40, 10)) / 40
    domain = from_tables([own, guide], (0, 0))
    codes, utilities = domain.view(0).search(rng(), list(guide))
    scores = guide[np.arange(40), codes].sum(axis=1)
    for level, best in domain.frontier().utilities.T:
        assert scores[utilities >= level - 0.005].max() > best - 0.01


def test_a_box_that_is_narrow_on_many_issues_is_found():
    space = Space(tuple(Issue.integer(f"i{at}", 0, 999) for at in range(20)))
    needle = Box(5.0, tuple(equal_to(at, 7 * at) for at in range(20)))
    decoys = [Box(0.1, (equal_to(at, 500),)) for at in range(20)]
    assert shortlist(space, Hypercube(Group((needle, *decoys))), rng())[1][0] == 5.0


@pytest.mark.parametrize("guide", [[[0, 1]], [[0, 1], [0]], [[0, 1], [0, np.nan]]])
def test_a_guide_that_does_not_fit_is_refused(guide):
    with pytest.raises(accord.InputError, match="finite score for each value"):
        from_tables(np.ones((1, 2, 2)), (0,)).view(0).search(rng(), guide)
