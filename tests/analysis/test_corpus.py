"""The ANAC folders, against what Genius's own classes give."""

import json

import numpy as np
import pytest

import accord
from accord.analysis.bargaining import is_rational, pareto_frontier
from tests.reference.frontiers import hypervolume, published_frontier, true_frontier


def test_sizes_frontiers_and_nash_points_are_as_expected(corpus):
    compared = 0
    for path in sorted(corpus.glob("anac/*/*/expected.json")):
        expected, domain = json.loads(path.read_text()), accord.load(path.parent)
        if not isinstance(domain, accord.Listed):
            assert domain.census().deals == int(expected["n_outcomes"]), path
            continue
        analysis = accord.analyze(domain)
        assert analysis.n_deals == int(expected["n_outcomes"]), path
        assert (analysis.pareto_exact, analysis.n_rational_exact) == (True, True), path
        rational = is_rational(domain.utilities, np.array(analysis.reservation))
        assert analysis.n_rational == rational.sum(), path
        listed = domain.utilities[:, pareto_frontier(domain.utilities)].T
        np.testing.assert_allclose(analysis.pareto, listed, rtol=0, atol=1e-9, err_msg=str(path))
        if oracle := expected.get("bilateral"):
            compared += 1
            assert len(analysis.pareto) == oracle["pareto_size"], path
            if points := oracle.get("pareto_utilities"):
                assert np.abs(np.subtract(analysis.pareto, sorted(points))).max() <= 1e-9, path
            ties = [pytest.approx(tuple(tie), abs=1e-9) for tie in oracle["nash_all_ties"]]
            assert analysis.nash in (ties or [None]), path
    assert compared


def test_the_search_matches_each_published_frontier(corpus):
    folders = [path.parent for path in sorted(corpus.glob("anac/2014/*/pareto.xml"))]
    assert folders
    for folder in folders:
        analysis = accord.analyze(folder)
        assert not analysis.pareto_exact
        share = hypervolume(analysis.pareto) / hypervolume(published_frontier(folder))
        assert share >= 0.995, folder


def test_the_search_finds_a_whole_true_frontier(corpus):
    domain = accord.load(corpus / "anac" / "2014" / "10issues")
    np.testing.assert_allclose(accord.analyze(domain).pareto, true_frontier(domain), atol=1e-9)
