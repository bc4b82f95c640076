from xml.etree import ElementTree

import numpy as np
import pytest

import accord
from accord.domains.issues.domain import assemble
from accord.rendering.utility_space import draw
from accord.rendering.words import amount
from tests.domains.issues.random_domains import from_tables, random_domain
from tests.scripted import Eager, Script, TableDomain


def lines(axes):
    return {line.get_label(): line.get_xydata().tolist() for line in axes.lines}


def test_a_path_shows_each_seats_offers_in_order_and_the_agreement():
    domain = TableDomain(((5, 4, 3, 0), (0, 2, 3, 5)))
    first = Script(accord.Propose(0), accord.Propose(1), accord.Accept())
    result = accord.negotiate(domain, [first, Script(accord.Propose(3), accord.Propose(2))])
    drawn = lines(draw(domain, accord.analyze(domain), result, 0).axes[0])
    assert drawn["Offers by seat 0\nScript"] == [[5, 0], [4, 2]]
    assert drawn["Offers by seat 1\nScript"] == [[0, 5], [3, 3]]
    assert drawn["Agreement"] == drawn["Nash"] == [[3, 3]]
    assert drawn["Pareto frontier"] == sorted(drawn["Deals"])


def test_a_game_without_offers_or_solutions_still_draws():
    domain = TableDomain(reservations=(9, 8))
    result = accord.negotiate(domain, [Script(), Eager()])
    drawn = lines(draw(domain, accord.analyze(domain), result, 0).axes[0])
    assert drawn["No deal (withdrawal)"] == [[9, 8]]
    assert "Nash" not in drawn


@pytest.mark.parametrize(("seats", "panels"), [(3, 3), (8, 15)])
def test_many_seats_get_a_panel_for_each_pair(seats, panels):
    domain = from_tables(np.random.default_rng(0).random((seats, 2, 3)), [0] * seats)
    analysis = accord.analyze(domain)
    figure = draw(domain, analysis, None, 0)
    assert len(figure.axes) == panels
    assert lines(figure.axes[2])["Nash"] == [list(analysis.nash[1:3])]
    assert ("the first 6 of 8 seats" in figure.get_suptitle()) == (seats == 8)


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("new/a.pdf", b"%PDF")])
def test_the_name_picks_the_format(tmp_path, name, start):
    assert accord.plot(TableDomain(), tmp_path / name).read_bytes().startswith(start)


def test_names_stay_text_and_a_search_is_marked(tmp_path):
    large = random_domain(0, "hh", [10] * 7)
    domain = assemble("<b>$x^$ & \x1b", large.space, large.profiles)
    analysis = accord.analyze(domain, seconds=0.05)
    path = accord.plot(domain, tmp_path / "a.svg", analysis=analysis)
    texts = list(ElementTree.parse(path).getroot().itertext())
    assert "<b>$x^$ & \\x1b: 10,000,000 deals" in texts
    assert "Pareto frontier (approximate)" in texts


def test_one_seat_is_refused(tmp_path):
    with pytest.raises(accord.InputError, match="needs two seats or more"):
        accord.plot(TableDomain([[1, 2]], [0]), tmp_path / "a.png")


@pytest.mark.parametrize(
    ("count", "exact", "words"),
    [
        (390_625, True, "390,625"),
        (390_625, False, "about 390,000"),
        (0, False, "about 0"),
        (10**400, True, "1e400"),
        (10**50 - 1, True, "about 1e50"),
        (1234 * 10**20, True, "about 1.23e23"),
    ],
)
def test_amounts(count, exact, words):
    assert amount(count, exact) == words
