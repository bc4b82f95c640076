import json
import re

import numpy as np
import pytest

import accord
from accord.domains.trails.profiles import thesis_catalogue

COLORED = {
    "kind": "colored-trails",
    "board": ["01234", "12340", "23401", "34012", "40123"],
    "hands": [[1, 0, 1, 1, 1], [0, 1, 1, 0, 2]],
    "goals": [[1, 0], [4, 0]],
}
ENERGY = {
    "kind": "energy-trails",
    "boards": [["01230", "12301", "23012", "30123", "01230"]] * 2,
    "hands": [[2, 2, 3, 1], [1, 4, 0, 3]],
    "profiles": ["biology", "exam-hall"],
}


def test_random_colored_games_need_a_trade():
    for seed in range(40):
        domain = accord.load("colored-trails", seed)
        assert [sum(hand) for hand in domain.splits.start] == [4, 4]
        assert not any(domain.trails(seat, domain.splits.start)[0].complete for seat in (0, 1))


@pytest.mark.parametrize("boards", [1, 2, 3, 4, 5])
def test_random_energy_games_follow_the_rules(boards):
    for seed in range(15):
        scenario = accord.load(f"energy-trails:boards={boards}", seed).to_dict()
        assert [sum(hand) for hand in scenario["hands"]] == [4 * boards] * 2
        assert np.sum(scenario["hands"], axis=0).all()
        assert [set("".join(board)) for board in scenario["boards"]] == [set("0123")] * boards
        assert scenario["profiles"][0] != scenario["profiles"][1]


def test_the_two_board_profiles_stay_distinct():
    catalogue = thesis_catalogue(2, 4)
    assert len(set(catalogue.values())) == 7
    assert catalogue["conference-hall"].main == 0
    assert catalogue["observatory"].compositions == ("1111", "1012")


@pytest.mark.parametrize("spec", ["colored-trails:size=7", "energy-trails:scoring=cooperative"])
def test_a_seed_fixes_the_game_and_its_scenario_restores_it(spec, tmp_path):
    domain = accord.load(spec, 3)
    assert domain.to_dict() == accord.load(spec, 3).to_dict() != accord.load(spec, 4).to_dict()
    assert domain.to_dict() == accord.load(f"{spec},seed=3", 4).to_dict()
    (tmp_path / "game.json").write_text(json.dumps(domain.to_dict()))
    assert np.array_equal(accord.load(tmp_path / "game.json").utilities, domain.utilities)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("form", ["json", "toml"])
def test_files_as_editors_save_them(tmp_path, encoding, form):
    scenario = {**ENERGY, "kind": "Energy-Trails", "profiles": ["Biology", "Exam hall"]}
    lines = ["# Café [campus", *(f"{key} = {json.dumps(item)}" for key, item in scenario.items())]
    text = json.dumps(scenario, indent=2) if form == "json" else "\n".join(lines)
    path = tmp_path / f"game.{form}"
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert np.array_equal(accord.load(str(path)).utilities, accord.load(ENERGY).utilities)


def test_a_catalogue_file_replaces_the_profiles(tmp_path):
    path = tmp_path / "profiles.toml"
    path.write_text(
        '[catalogue]\nday = {compositions = ["20"], main = 0}\n'
        'night = {compositions = ["02"], main = 0}'
    )
    domain = accord.load(f"energy-trails:boards=1,colours=2,catalogue={path}")
    assert sorted(domain.goals) == ["day", "night"]
    header, *profiles = path.read_text().splitlines()
    path.write_text("\n".join([header, *reversed(profiles)]))
    assert accord.load(f"energy-trails:boards=1,colours=2,catalogue={path}").goals == domain.goals


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({**COLORED, "kind": "coloured-trails"}, "Did you mean 'colored-trails'?"),
        ({"board": []}, "kind is missing"),
        ({**COLORED, "hand": 1}, "'hand' is unknown. Did you mean 'hands'?"),
        ({**COLORED, "board": COLORED["board"][:4]}, "board: a board needs a centre"),
        ({**COLORED, "board": ["0123", *COLORED["board"][1:]]}, "board: row 0 has 4 tiles"),
        ({**COLORED, "board": ["0123x", *COLORED["board"][1:]]}, "board[0]: write a digit"),
        ({**COLORED, "board": ["01237", *COLORED["board"][1:]]}, "board: has colour 7"),
        ({**COLORED, "hands": [[1, 0, -1, 1, 1], [0] * 5]}, "hands[0][2]: should be greater"),
        ({**COLORED, "hands": [[1, 0, 1.5, 1, 1], [0] * 5]}, "hands[0][2]: should be a valid int"),
        ({**COLORED, "hands": [[True] * 5, [0] * 5]}, "hands[0][0]: should be a whole number"),
        ({**COLORED, "hands": [[1] * 5, [1] * 4]}, "hands: both need a count"),
        ({**COLORED, "hands": [[1] * 5]}, "hands[1] is missing"),
        ({**COLORED, "goals": [[1, 0], [2, 2]]}, "goals[1]: [2, 2] is not a goal tile"),
        ({**COLORED, "version": 2, "novel": 1}, "version: format 2 is newer"),
        ({**ENERGY, "profiles": ["biology", "cantene"]}, "profiles[1]: no profile is named"),
        ({**ENERGY, "scoring": "friendly"}, "scoring: should be 'competitive' or 'cooperative'"),
        ({**ENERGY, "boards": []}, "boards: list should have at least 1 item"),
        ({**ENERGY, "scores": {"chip": -1}}, "scores.chip: should be greater"),
        (
            {**ENERGY, "catalogue": dict.fromkeys("ab", {"compositions": ["11"], "main": 0})},  # noqa: RUF024
            "catalogue.a.compositions: needs one for each of the 2 boards",
        ),
    ],
)
def test_a_malformed_scenario_names_its_field(tmp_path, scenario, message):
    (tmp_path / "game.json").write_text(json.dumps(scenario))
    with pytest.raises(accord.InputError, match=f"game.json: .*{re.escape(message)}"):
        accord.load(tmp_path / "game.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'{"kind": }', "not valid JSON: .*line 1"),
        (b'{"kind": 1, "kind": 2}', "given twice"),
        (b"[1]", "expected an object"),
        (b"[" * 100_000, "nested deeper than the limit"),
        (b" " * 1_000_001, "larger than the limit"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(accord.InputError, match=message):
        accord.load(tmp_path / "game.json")


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        ("energy-trails:boards=12", "390,625 deals, and the limit is 200,000. Lower boards"),
        ("energy-trails:boards=1000000000", r"about 10\^37 deals"),
        ("colored-trails:chips=40", "1,419,857 deals.*Lower chips"),
        ("colored-trails:size=9,chips=24", "for each of 40 goals"),
        ({**ENERGY, "hands": [[99] * 4, [0] * 4]}, "100,000,000 deals.*Lower the counts in hands"),
    ],
)
def test_a_game_too_large_is_refused_with_its_size(domain, message):
    with pytest.raises(accord.InputError, match=message):
        accord.load(domain)


def test_an_endless_trail_search_is_refused():
    """The corners cannot all be reached early, and a plentiful pool allows every long trail."""
    board = ["100000001", *["0" * 9] * 7, "100000001"]
    corners = {"compositions": ["04"], "main": 0}
    scenario = {**ENERGY, "boards": [board], "hands": [[30, 2], [30, 2]], "profiles": ["a", "b"]}
    with pytest.raises(accord.InputError, match="passes the limit of 20,000,000 steps"):
        accord.load({**scenario, "catalogue": {"a": corners, "b": corners}})


@pytest.mark.parametrize("deal", [None, [[1] * 5], [[1] * 4] * 2, [[1] * 5] * 2, [[0.5] * 5] * 2])
def test_a_deal_that_does_not_split_the_pool_is_refused(deal):
    with pytest.raises(accord.InputError, match="is not a deal"):
        accord.load(COLORED).utility(0, deal)


def test_an_unknown_seat_is_refused():
    with pytest.raises(accord.InputError, match="seats 0 to 1, not -1"):
        accord.load(COLORED).reservation(-1)
