import json
import tomllib
from pathlib import Path

import pytest

import accord
from accord.core.errors import InputError, TooLargeError

EXAMPLE = Path(__file__).parents[3] / "examples" / "street-festival.toml"
ISSUES = {"colour": ["red", "blue"], "count": {"integer": [3, 6]}, "price": {"real": [10, 20]}}
NOTHING = dict.fromkeys(ISSUES, 0)


def test_table_1_of_de_jonge_and_zhang():
    phones = accord.issue_domain(
        issues={
            "Brand": ["Samsung", "Apple", "Huawei"],
            "Color": ["Black", "Silver"],
            "Memory": ["16 GB", "32 GB"],
        },
        profiles={
            "buyer": {
                "points": {"Brand": [0, 25, 39], "Color": [20, 30], "Memory": [18, 30]},
                "reservation": 10,
            },
            "seller": {
                "points": {"Brand": [40, 59, 0], "Color": 30, "Memory": {"32 GB": 0, "16 GB": 10}},
                "reservation": 35,
            },
        },
    )
    cheap = {"Brand": "Samsung", "Color": "Black", "Memory": "16 GB"}
    dear = {"Brand": "Huawei", "Color": "Silver", "Memory": "32 GB"}
    assert [phones.utility(s, deal) for deal in (cheap, dear) for s in (0, 1)] == [38, 80, 99, 30]
    assert (len(phones.deals), phones.reservation(0), phones.reservation(1)) == (12, 10, 35)


def test_the_example():
    festival = accord.load(EXAMPLE)
    deal = {"day": "Saturday", "music": "amplified", "closing": 22, "fund": 1500}
    assert (festival.utility(0, deal), festival.utility(1, deal)) == (
        30 + 25 + 18 + 5,
        20 + 15 + 30,
    )
    assert (festival.name, festival.discount(0)) == ("street-festival", 0.9)
    assert len(festival.deals) == (3 * 2 * 5 - 2) * 11


def test_toml_json_and_python_agree(tmp_path):
    fields = tomllib.loads(EXAMPLE.read_text(encoding="utf-8"))
    (tmp_path / "festival.json").write_text(json.dumps(fields))
    assert accord.load(tmp_path / "festival.json") == accord.load(fields) == accord.load(EXAMPLE)
    del fields["kind"]
    assert accord.issue_domain(**fields) == accord.load(EXAMPLE)


def test_a_list_of_profiles_keeps_its_order_under_sorted_keys(tmp_path):
    seats = [{"name": "z", "points": NOTHING}, {"boxes": [], "reservation": 3}]
    fields = {"kind": "issues", "issues": ISSUES, "profiles": seats}
    (tmp_path / "sorted.json").write_text(json.dumps(fields, sort_keys=True))
    profiles = accord.load(tmp_path / "sorted.json").profiles
    assert [(p.name, p.reservation) for p in profiles] == [("z", 0), ("seat-1", 3)]


def test_weights_shapes_and_cap():
    points = {"colour": [1, 2], "count": {"peak": 4}, "price": {"ends": [-10, 30]}}
    profile = {"points": points, "weights": {"price": 0.5, "colour": 3, "count": 8}}
    domain = accord.issue_domain(ISSUES, {"a": profile, "b": {**profile, "cap": 7}, "c": profile})
    deal = {"colour": "blue", "count": 5, "price": 11.25}
    assert [domain.utility(seat, deal) for seat in range(3)] == [6 + 4 - 2.5, 7, 7.5]


def points(**changes):
    return {"profiles": {"a": {"points": {**NOTHING, **changes}}}}


def profile(**fields):
    return {"profiles": {"a": fields}}


def when(**region):
    return profile(boxes=[{"pay": 1, "when": region}])


BROKEN = {
    "version: format 2 is newer": {"version": 2},
    "no issues": {"issues": {}},
    "two profiles are named 'a'": {"profiles": [{"name": "a"}, {"name": "a"}]},
    "no profiles": {"profiles": {}},
    "issues.size: give values in quotes": {"issues": {"size": [16, 32]}},
    "issues.n: give values": {"issues": {"n": {"integer": [0, 9], "steps": 3}}},
    "'n' has its lower bound 2": {"issues": {"n": {"integer": [2, 1]}}},
    "'n' has no values": {"issues": {"n": []}},
    "profiles.a: give either points": profile(),
    "profiles.a: weights goes with points": profile(boxes=[], weights={}),
    "profiles.a: discount": profile(points=NOTHING, discount=0),
    "Did you mean 'reservation'": profile(points=NOTHING, reservaton=1),
    "points: the issue 'count' is missing": profile(points={"colour": 0}),
    "weights: the issue 'count' is missing": profile(points=NOTHING, weights={"colour": 1}),
    "no issue 'color'. Did you mean 'colour'": points(color=0),
    "points.colour: the value 'blue' is missing": points(colour={"red": 1}),
    "points.colour: there is no value 'green'": points(colour={"red": 1, "blue": 1, "green": 1}),
    "points.count: there are 2 numbers for 4 values": points(count=[1, 2]),
    "points.colour.blue: give a finite number": points(colour=[1, float("nan")]),
    "points.colour.red: give a finite number": points(colour=[True, 1]),
    "points.price: a real issue takes": points(price=[1, 2]),
    "points.price: peak must be from": points(price={"peak": 3}),
    "points.price: give either ends or peak": points(price={}),
    "boxes[0].when.colour: issue 'colour' has no value 'pink'": when(colour=["pink"]),
    "boxes[0].when.count: give one number, or a range": when(count=[3, 5]),
    "boxes[0].when.count: issue 'count' takes a whole number": when(count={"max": 9}),
    "boxes[0].when.price: min, 15.0, is above": when(price={"min": 15, "max": 12}),
    "boxes[0]: give either when or unless": profile(boxes=[{"pay": 1, "when": {}, "unless": {}}]),
    "boxes[0].boxes[0]: pay is missing": profile(boxes=[{"boxes": [{}]}]),
    "forbidden[0]: there is no issue 'size'": {"forbidden": [{"size": 1}]},
    "forbidden[0]: it names no issue": {"forbidden": [{}]},
    "forbid every deal": {"forbidden": [{"colour": "red"}, {"colour": "blue"}]},
}


@pytest.mark.parametrize("message", BROKEN)
def test_faults_are_named_with_their_place(tmp_path, message):
    file = tmp_path / "broken.json"
    file.write_text(json.dumps({"kind": "issues", "issues": ISSUES, **points(), **BROKEN[message]}))
    with pytest.raises(InputError) as refusal:
        accord.load(file)
    assert str(refusal.value).startswith(f"{file}: ")
    assert message in str(refusal.value)


def test_limits():
    endless = {"boxes": []}
    endless["boxes"].append(endless)
    with pytest.raises(TooLargeError, match="nested deeper"):
        accord.issue_domain(ISSUES, {"a": endless})
    with pytest.raises(TooLargeError, match="values"):
        accord.issue_domain({"x": {"real": [0, 1], "steps": 10**12}}, {"a": {"boxes": []}})
    with pytest.raises(TooLargeError, match="hard constraints"):
        accord.issue_domain(ISSUES, {"a": {"boxes": []}}, [{"count": 3}] * 1001)
