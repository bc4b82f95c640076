"""Reading LIGHT's environment, and generating play in its rooms."""

import json
from collections import Counter
from itertools import combinations, pairwise

import pytest

from accord.core.errors import InputError, TooLargeError
from accord.dialogue.dialogues import EMOTES
from accord.dialogue.graph import Kind
from accord.dialogue.world import rooms as reader
from accord.dialogue.world.actions import candidates, operations
from accord.dialogue.world.first_graph import first_graph
from accord.dialogue.world.rooms import read_rooms
from accord.dialogue.world.synthetic import generated_play

TRAITS = ("gettable", "container", "surface", "food", "drink", "wearable", "weapon")


def thing(name, **shares):
    traits = {f"is_{trait}": shares.get(trait, 0.0) for trait in TRAITS}
    return {"name": name, "descriptions": [f"Just {name}"], **traits}


def environment(rooms=2):
    """Odd rooms have no characters."""
    return {
        "rooms": {
            number: {
                "setting": f"Cellar {number}",
                "description": "A pie sits on the table.",
                "in_characters": [] if number % 2 else [7, 7],
                "in_objects": [1, 2, 1],
                "ex_objects": [3, 5],
            }
            for number in range(rooms)
        },
        "characters": {
            7: {
                "name": "cok",
                "corrected_name": "cook",
                "personas": ["I cook."],
                "carrying_objects": [99, "a spoon"],
                "wielding_objects": [4],
            }
        },
        "objects": {
            1: thing("a pie.", gettable=1.0, food=0.5, weapon=0.33),
            2: thing("table", surface=1.0),
            3: thing("ale", gettable=1.0, drink=1.0),
            4: thing("knife", gettable=1.0, weapon=1.0),
            5: thing("hat", gettable=1.0, wearable=1.0),
        },
    }


def rooms_of(data, folder):
    (folder / "whole.json").write_text(json.dumps(data))
    return read_rooms(folder / "whole.json")


def test_rooms_become_scenes(tmp_path):
    cellar, empty = rooms_of(environment(), tmp_path)
    assert [item.name for item in cellar.things] == ["pie", "table", "ale", "hat", "knife"]
    assert cellar.things[0].traits == {"gettable", "food"}
    (cook,) = cellar.characters
    assert (cook.name, cook.persona) == ("cook", "I cook.")
    assert (cook.carrying, cook.wielding) == (("a spoon",), ("knife",))
    assert [character.name for character in empty.characters] == ["visitor"]


def test_a_folder_is_merged_before_ids_are_followed(tmp_path):
    whole, folder = environment(), tmp_path / "environment"
    folder.mkdir()
    (folder / "light_environment_a.json").write_text(json.dumps({**whole, "objects": {}}))
    (folder / "light_environment_b.json").write_text(json.dumps({**whole, "rooms": {}}))
    assert read_rooms(tmp_path) == read_rooms(folder) == rooms_of(whole, tmp_path)
    assert read_rooms(folder / "light_environment_a.json")[0].things == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(environment())[:200], "not valid JSON.*line 1"),
        ("[1, 2]", "not LIGHT's environment"),
        ("[" * 100_000, "nested too deeply"),
        ('{"rooms": {}, "characters": {}}', "objects is missing"),
        ('{"rooms": {}, "characters": {}, "objects": {}}', "has no rooms"),
        (json.dumps(environment()).replace("0.33", "7"), r"objects\.1\.is_weapon"),
    ],
    ids=["cut", "list", "deep", "field", "empty", "value"],
)
def test_a_damaged_file_is_named_with_the_cause(tmp_path, text, message):
    (tmp_path / "world.json").write_text(text)
    with pytest.raises(InputError, match=rf"world\.json: .*{message}"):
        read_rooms(tmp_path / "world.json")


def test_a_wrong_folder_and_a_large_file_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="has no light_environment"):
        read_rooms(tmp_path)
    monkeypatch.setattr(reader, "MAX_FILE_BYTES", 100)
    (tmp_path / "world.json").write_text(json.dumps(environment()))
    with pytest.raises(TooLargeError, match="limit"):
        read_rooms(tmp_path / "world.json")


def check_play(corpus):
    """Replay every dialogue, and return how often each verb occurs."""
    names = [{dialogue.scene.name for dialogue in split} for split in corpus.splits.values()]
    assert all(one.isdisjoint(other) for one, other in combinations(names, 2))
    verbs = Counter()
    for dialogue in (dialogue for split in corpus.splits.values() for dialogue in split):
        graph = first_graph(dialogue.scene)
        assert len(dialogue.scene.characters) == 2
        assert 12 <= len(dialogue.turns) <= 16
        assert sum(node.kind is Kind.OBJECT for node in graph.nodes.values()) <= 12
        for turn in dialogue.turns:
            assert turn.predicted == (turn.task != "speech")
            assert turn.task != "emote" or turn.text in EMOTES
            if turn.task == "action":
                assert turn.text in candidates(graph, turn.speaker)
                graph = graph.apply(operations(graph, turn.speaker, turn.text))
                verbs[turn.text.split()[0]] += 1
    return verbs


@pytest.fixture(scope="module")
def cellars(tmp_path_factory):
    return rooms_of(environment(10), tmp_path_factory.mktemp("cellars"))


def test_generated_play_is_legal_labelled_and_split_by_room(cellars):
    corpus = generated_play(cellars, 100, seed=0)
    assert corpus.synthetic
    assert "synthetic" in corpus.name
    sizes = {name: len(split) for name, split in corpus.splits.items()}
    assert sizes == {"train": 70, "valid": 10, "test": 20}
    assert len(check_play(corpus)) == 12


def test_generated_play_in_the_rooms_of_light(corpus):
    assert len(check_play(generated_play(read_rooms(corpus / "light"), 500, seed=0))) == 12


def test_generated_play_follows_the_seed(cellars):
    assert generated_play(cellars, 5, seed=1) == generated_play(cellars, 5, seed=1)
    assert generated_play(cellars, 5, seed=1) != generated_play(cellars, 5, seed=2)


def test_a_blow_is_often_but_not_always_returned(cellars):
    answers = [
        second.text.startswith("hit ")
        for dialogue in generated_play(cellars, 200, seed=0).splits["train"]
        for first, second in pairwise(turn for turn in dialogue.turns if turn.task != "emote")
        if first.text.startswith("hit ")
    ]
    assert 0.45 < sum(answers) / len(answers) < 0.75


@pytest.mark.parametrize(
    ("rooms", "count", "message"),
    [(2, 10, "differently named room"), (3, 2, "a dialogue for each"), (3, 10**6, "limit")],
)
def test_generated_play_refuses_sizes_that_it_cannot_split(cellars, rooms, count, message):
    with pytest.raises(InputError, match=message):
        generated_play(cellars[:rooms], count, seed=0)
