import json
from pathlib import Path

import pytest

import accord
from accord.domains.issues.domain import assemble
from accord.domains.issues.space import Issue, Space
from accord.domains.issues.utility import Line, Linear, Profile, Table
from tests.scripted import TableDomain


def price():
    space = Space((Issue.real("[bold]price\x1b[2J", 0, 1), Issue.discrete("a", ["\x1b[31m"])))
    scores = (Line(1, 0), Table((0.0,))), (Line(-1, 1), Table((0.0,)))
    return assemble("price", space, [Profile("p", Linear((1.0, 1.0), own)) for own in scores])


def hopeless():
    return TableDomain(reservations=(9, 9))


def doubled():
    return TableDomain(((6, 4, 0), (0, 2, 3)), (2, 1))


def padded():
    return TableDomain(((3, 2, 0, 0), (0, 2, 3, 0)))


@pytest.mark.parametrize("domain", ["colored-trails", "linear:issues=50,values=10"])
def test_json_is_what_the_library_returns(run, domain):
    status, out, _ = run("analyze", domain, "--seed", 3, "--json")
    printed = json.loads(out)
    assert (status, printed.pop("domain")) == (0, accord.load(domain, 3).name)
    assert printed == accord.analyze(domain, 3).to_dict()


def test_the_summary_names_each_solution_and_the_plot(run):
    status, out, _ = run("analyze", "tests.scripted:TableDomain", "--plot", "space.svg")
    assert status == 0
    assert "Deals: 3\nIndividually rational: 1 (33.3%)\nPareto frontier: 3 points, exact" in out
    assert "Nash, Kalai-Smorodinsky, Utilitarian, Egalitarian\n  1\n" in out
    assert "Pareto frontier" in Path(out.split()[-1]).read_text()


def test_a_search_and_an_estimate_are_marked(run):
    status, out, _ = run("analyze", "hypercube:issues=50,reservation=0.3", "--seconds", 0.1)
    assert status == 0
    assert "Deals: 1e50" in out
    assert "estimated from samples" in out
    assert "approximate" in out


def test_rational_deals_that_no_estimate_reaches_are_given_as_found(run, monkeypatch):
    monkeypatch.setattr("accord.domains.issues.solving.estimates._rare_share", lambda *_: 0.0)
    _, out, _ = run("analyze", "linear:issues=40,values=10,reservation=0.7")
    assert " found, too rare to estimate" in out


def test_a_grid_is_stated_and_names_stay_text(run):
    status, out, _ = run("analyze", "tests.cli.test_analyze:price")
    assert status == 0
    assert "solved on a grid: [bold]price\\x1b[2J (21 steps)" in out
    assert "\x1b" not in out


def test_a_domain_without_a_solution_says_so(run):
    _, out, _ = run("analyze", "tests.cli.test_analyze:hopeless")
    assert "Every deal leaves some seat below its reservation value." in out


@pytest.mark.parametrize(
    ("other", "verdict", "flags"),
    [
        ("doubled", ": isomorphic.", [True, True]),
        ("padded", ": weakly isomorphic", [False, True]),
        ("hopeless", ": neither", [False, False]),
    ],
)
def test_compare(run, other, verdict, flags):
    command = (
        "analyze",
        "tests.scripted:TableDomain",
        "--compare",
        f"tests.cli.test_analyze:{other}",
    )
    assert verdict in run(*command)[1]
    comparison = json.loads(run(*command, "--json")[1])["comparison"]
    assert [comparison["isomorphic"], comparison["weakly_isomorphic"]] == flags


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--plot", "a.gif"), "a.gif: a plot's name must end in .png, .svg or .pdf."),
        (("--seconds", 0), "seconds must be a number above 0"),
        (("--compare", "linear:issues=30"), "too large to compare"),
        (("--compare", "missing.toml"), "missing.toml: no such file"),
    ],
)
def test_bad_input_gets_one_message(run, options, message):
    status, out, err = run("analyze", "colored-trails", *options)
    assert (status, out) == (2, "")
    assert message in err
