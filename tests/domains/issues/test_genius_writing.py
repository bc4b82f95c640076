import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord import InputError
from tests.domains.issues.genius_samples import LINE, save

ISSUES = {"colour": ["red", "blue"], "count": {"integer": [3, 6]}, "price": {"real": [10, 20]}}
NUMBERS = {"x": {"integer": [0, 3]}, "y": {"integer": [-2, 2]}}


def again(domain, folder):
    return accord.load(accord.write_genius(domain, folder))


def one_seat(issues, **profile):
    return accord.issue_domain(issues, {"only": profile})


def points(**changes):
    return one_seat(ISSUES, points={"colour": 0, "count": 0, "price": 0, **changes})


@pytest.mark.parametrize(
    "evaluator",
    [
        LINE,
        '<evaluator ftype="constant" parameter0="0.1"/>',
        '<evaluator ftype="triangular" parameter0="0" parameter1="4" parameter2="1.7"/>',
    ],
)
def test_what_was_read_comes_back_equal(tmp_path, evaluator):
    folder = save(tmp_path / "first", guest=(LINE, evaluator))
    for number, order in enumerate(([0, 1], [1, 0], [1, 1, 0])):
        domain = accord.load(folder, profiles=order)
        assert again(domain, tmp_path / str(number)) == domain


@pytest.mark.parametrize(
    "spec",
    [
        "linear",
        "linear:issues=30,values=2-9,seats=12,reservation=0.25,discount=0.7",
        "hypercube",
        "hypercube:issues=2,values=3,seats=3",
    ],
)
def test_generated_domains_come_back_equal(tmp_path, spec):
    domain = accord.load(spec, seed=3)
    assert again(domain, tmp_path) == domain


AWKWARD = st.text("aA .\t\n\r&<>\"'/\\:é珈\x85\u2028😀", max_size=6) | st.sampled_from(
    ["../up", "/root", "domain", "pareto", "NUL", ".hidden", "&amp;", "x" * 300]
)
NAMES = st.lists(AWKWARD, min_size=1, max_size=4, unique=True)


@given(NAMES, NAMES, NAMES)
def test_any_names_survive_and_stay_in_the_folder(issues, values, seats):
    profile = {"points": dict.fromkeys(issues, 1), "cap": 1}
    domain = accord.issue_domain(dict.fromkeys(issues, values), dict.fromkeys(seats, profile))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "out"
        assert again(domain, folder) == domain
        assert {file.parent for file in Path(scratch).rglob("*.xml")} == {folder}


EXPRESSIBLE = {
    "raw points": lambda: points(colour=[0.1, 0.3], count=[0.4, 0.3, 0.2, 0.1], price=0.2),
    "costs": lambda: points(colour=[-5, -2], count={"ends": [0, -3]}, price={"ends": [-1, -9]}),
    "mixed signs": lambda: points(colour=[-4, 0.5], count=0.25),
    "lines": lambda: points(count={"ends": [0.5, 0.1]}, price={"ends": [0.2, 0.5]}),
    "unit line": lambda: points(price={"ends": [0, 1]}),
    "peak": lambda: points(price={"peak": 12.2}),
    "tiny points": lambda: points(colour=[1e-7, 3e-7]),
    "capped": lambda: one_seat(NUMBERS, points={"x": {"ends": [0, 3]}, "y": 0}, cap=1),
    "curves": lambda: one_seat(NUMBERS, points={"x": [0, -1, -4, -9], "y": {"peak": 0}}),
    "boxes that never meet": lambda: one_seat(
        NUMBERS,
        boxes=[{"pay": 5, "when": {"x": 0}}, {"pay": 5, "unless": {"x": {"max": 2}}}],
        divisor=5,
    ),
    "nothing is outside": lambda: one_seat(NUMBERS, boxes=[{"pay": 1, "unless": {}}]),
}


@pytest.mark.parametrize("name", EXPRESSIBLE)
def test_a_written_domain_keeps_its_utilities(tmp_path, name):
    domain = EXPRESSIBLE[name]()
    copy = again(domain, tmp_path)
    assert copy.space == domain.space
    np.testing.assert_allclose(copy.utilities, domain.utilities, rtol=1e-12, atol=1e-14)


def test_a_space_too_large_to_list_is_judged_by_a_bound(tmp_path):
    issues = {f"i{number}": {"integer": [0, 9]} for number in range(10)}
    boxes = [{"aggregation": "max", "boxes": [{"pay": 3, "when": {n: 1}} for n in issues]}]
    copy = again(one_seat(issues, boxes=boxes, divisor=3), tmp_path)
    assert copy.utility(0, dict.fromkeys(issues, 1)) == 1
    with pytest.raises(InputError, match=r"may reach 1\.5"):
        accord.write_genius(one_seat(issues, boxes=boxes, divisor=2), tmp_path)


REFUSED = {
    "no hard constraints": lambda: accord.issue_domain(
        NUMBERS, {"only": {"boxes": []}}, forbidden=[{"x": 0}]
    ),
    "'only': its utility may reach 40": lambda: points(colour=[10, 40]),
    "no cap of 0.5": lambda: one_seat(NUMBERS, boxes=[{"pay": 1}], cap=0.5),
    "'count' on a straight line": lambda: points(count=[0, 0.1, 0.9, 1]),
    "'price' on a straight line": lambda: points(price={"ends": [-1, 1]}),
    "discrete issue 'colour'": lambda: one_seat(
        ISSUES, boxes=[{"pay": 1, "when": {"colour": "red"}}]
    ),
    "5 steps": lambda: one_seat({"x": {"real": [0, 1], "steps": 5}}, points={"x": 0}),
    "XML does not allow": lambda: one_seat({"x": ["\x07"]}, points={"x": 0}),
    "not an issue domain": lambda: accord.load("colored-trails"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_genius_cannot_express_is_refused(tmp_path, message):
    with pytest.raises(InputError, match=message):
        accord.write_genius(REFUSED[message](), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_another_domain_is_never_overwritten_or_mixed_in(tmp_path):
    domain = accord.load("linear")
    accord.write_genius(domain, tmp_path)
    accord.write_genius(domain, tmp_path)
    for other in (accord.load("linear", seed=1), accord.load("linear", profiles=[0])):
        with pytest.raises(InputError, match="already holds"):
            accord.write_genius(other, tmp_path)
    assert accord.load(tmp_path) == domain
    with pytest.raises(InputError, match="cannot be written"):
        accord.write_genius(domain, tmp_path / "domain.xml")
