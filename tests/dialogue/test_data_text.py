"""ParlAI's text, transcripts, and Accord's own dialogue and scene files."""

import json
from collections import Counter
from pathlib import Path

import pytest

from accord.core.errors import InputError
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.data.own import read_scene
from accord.dialogue.dialogues import TASKS
from accord.dialogue.scene import Scene
from accord.dialogue.world.actions import refusal, witness
from accord.dialogue.world.first_graph import first_graph

EXAMPLES = Path(__file__).parents[2] / "examples"
STORED = Path(__file__).with_name("dialogues-format-1.jsonl")

TRANSCRIPT = """\
Setting:
* Mill - It creaks - day
and night.

Characters:
* The Miller - I grind.
* Stray Cat - I hunt
mice.

Objects:
* sack - Full of flour.

Conversation:
The miller: "Listen: you may stay,
but mind the "good" flour."
Stray cat: Gestures - Yawn
miller: Stage Direction - Get sack
Stray cat: Mew
"""


def header(task="speech", room="Cellar, cold", own="cook", partner="guard"):
    return (
        rf"_task_{task}\n_setting_name {room}, Castle\n_setting_desc Damp.\nAnd dark."
        rf"\n_partner_name {partner}\n_self_name {own}\n_self_persona I stir."
        r"\n_object_desc a key : Marked : 7\n"
    )


def save(path, *lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def everything(source):
    return [dialogue for split in read_corpus(source).splits.values() for dialogue in split]


def said(dialogue):
    return [(turn.speaker, turn.task, turn.text, turn.predicted) for turn in dialogue.turns]


def test_an_episode_accumulates_without_repeating_its_labels(tmp_path):
    path = save(
        tmp_path / "speech_valid.head.txt",
        f"text:{header()}\teval_labels:A__PIPE__B: yes\tlabel_candidates:No| A__PIPE__B: yes",
        "text:_self_say A__PIPE__B: yes\\n_partner_say One\\ntwo\\tthree\\n_self_act get key"
        "\tlabels:Well.\tlabel_candidates:No|Maybe",
        "text:_self_say Well.\\n_partner_emote nod\\n_self_say Well.\tlabels:Bye",
    )
    (dialogue,) = read_corpus(path).splits["valid"]
    assert said(dialogue) == [
        ("cook", "speech", "A|B: yes", True),
        ("guard", "speech", "One\ntwo\tthree", False),
        ("cook", "action", "get key", False),
        ("cook", "speech", "Well.", True),
        ("guard", "emote", "nod", False),
        ("cook", "speech", "Well.", False),
        ("cook", "speech", "Bye", True),
    ]
    listed = [turn.candidates for turn in dialogue.turns if turn.predicted]
    assert listed == [("No", "A|B: yes"), ("No", "Maybe", "Well."), ()]
    scene = dialogue.scene
    assert (scene.name, scene.description) == ("Cellar, cold", "Damp.\nAnd dark.")
    assert [(thing.name, thing.description) for thing in scene.things] == [("a key", "Marked : 7")]
    assert [character.persona for character in scene.characters] == ["I stir.", ""]
    assert not scene.holdings_known


def test_action_labels_between_namesakes(tmp_path):
    path = save(
        tmp_path / "action_test_unseen.txt",
        f"text:{header('action', own='guard')}\tlabels:hug guard"
        "\tlabel_candidates:get  egg|hug guard",
        "text:_self_say There.\\n_self_act hug guard\\n_partner_act hit guard\tlabels:get egg",
    )
    (dialogue,) = read_corpus(path).splits["unseen"]
    assert said(dialogue) == [
        ("guard", "action", "hug other guard", True),
        ("guard", "speech", "There.", False),
        ("other guard", "action", "hit guard", False),
        ("guard", "action", "get egg", True),
    ]
    assert dialogue.turns[0].candidates == ("get egg", "hug other guard")


def test_a_folder_of_parlai_files(tmp_path):
    (folder := tmp_path / "LIGHT").mkdir()
    save(folder / "which_train.txt", f"text:{header('which')}\tlabels:none")
    with pytest.raises(InputError, match="`which` task is not supported"):
        read_corpus(folder)
    line = f"text:{header()}\tlabels:Hi"
    save(folder / "speech_train.txt", line, f"{line}\tepisode_done:True", line)
    save(folder / "speech_train_cands.txt", "Hi")
    save(folder / "emote_test.txt", "text:_self_name cook\tlabels:nod")
    read = read_corpus(folder)
    tasks = {split: [each.turns[0].task for each in read.splits[split]] for split in read.splits}
    assert tasks == {"train": ["speech"] * 3, "valid": [], "test": ["emote"]}
    assert read.name == "LIGHT (not the official files)"


def test_both_views_of_a_dialogue_fall_in_one_split(tmp_path):
    lines = [
        f"text:{header('speech', f'room {number}', *pair)}\tlabels:Hi"
        for number in range(9)
        for pair in (("cook", "guard"), ("guard", "cook"))
    ]
    splits = read_corpus(save(tmp_path / "all.txt", *lines)).splits.values()
    assert [len({each.scene.name for each in split}) for split in splits] == [7, 1, 1]
    assert [len(split) for split in splits] == [14, 2, 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"text:{header('which')}\tlabels:none", "`which` task is not supported"),
        ("text:_partner_say Hi\tlabels:Hi", "line 1: an episode begins without a header"),
        ("text:_self_name cook\tlabels:Hi", "nothing says what its labels are"),
        ("text:Where is the milk?\tlabels:here", "does not begin with one of LIGHT's tokens"),
        (f"text:{header()}_self_sya Hi\tlabels:Hi", "Did you mean '_self_say'"),
        (f"text:{header()}\tlabels:Hi|Ho", "it has 2 labels"),
        (f"text:{header()}\tlabels:Hi\tthere", "not of the form key:value"),
        (f"text:{header()}", "no line has labels"),
    ],
)
def test_an_unusable_example_is_explained(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(tmp_path / "lines.txt", line))


@pytest.mark.parametrize("between", ["===", ""])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_transcript(tmp_path, between, encoding):
    typeset = TRANSCRIPT.replace("* ", "\u2022 ").replace("Gestures -", "gesture \u2013")
    typeset = typeset.replace('"Listen', "\u201cListen").replace('flour."', "flour.\u201d")
    path = tmp_path / "play.txt"
    path.write_text(f"{TRANSCRIPT}{between}\n{typeset}", encoding=encoding, newline="\r\n")
    first, second = everything(path)
    assert first == second
    assert said(first) == [
        ("The Miller", "speech", 'Listen: you may stay, but mind the "good" flour.', True),
        ("Stray Cat", "emote", "yawn", True),
        ("The Miller", "action", "get sack", True),
        ("Stray Cat", "speech", "Mew", True),
    ]
    assert (first.scene.name, first.scene.description) == ("Mill", "It creaks - day and night.")
    assert [character.persona for character in first.scene.characters] == [
        "I grind.",
        "I hunt mice.",
    ]
    assert [thing.name for thing in first.scene.things] == ["sack"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Stray cat: Mew", "Dog: Woof", "line 18: the scene has no character 'Dog'"),
        ("Stray cat: Mew", "Mew", "line 18: 'Mew' names no speaker"),
        ("Yawn", "Yawns", "line 16: there is no emote 'yawns'. Did you mean 'yawn'"),
        ("Conversation:", "", "line 1: .*nothing under Conversation:"),
        ("Setting:", "My play\nSetting:", "line 1: 'My play' is outside any dialogue"),
    ],
)
def test_an_unusable_transcript_is_explained(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(tmp_path / "play.txt", TRANSCRIPT.replace(old, new)))


def test_format_1_is_still_read():
    splits = read_corpus(STORED).splits
    (cellar,), (yard,) = splits["train"], splits["valid"]
    assert said(cellar) == [
        ("guard", "speech", "Who has the key?", False),
        ("Cook", "action", "give key to guard", True),
        ("guard", "emote", "nod", True),
    ]
    assert cellar.scene.characters[0].priorities == ("jam", "box", "key")
    assert cellar.scene.things[2].inside == "box"
    assert yard.turns[0].candidates == ("Good morning.", "Café? Naïve of me.")


def test_dialogues_may_be_indented_or_in_a_list(tmp_path):
    rows = [json.loads(line) for line in STORED.read_text(encoding="utf-8").splitlines()]
    indented = save(tmp_path / "indented", *(json.dumps(row, indent=2) for row in rows))
    listed = save(tmp_path / "listed", json.dumps(rows))
    assert everything(indented) == everything(listed) == everything(STORED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2, "new": 1', "line 1: version: format 2 is newer"),
        ('"split": "dev", ', "", "line 2: split is missing"),
        ('"dev"', '"tset"', "line 2: .*Did you mean 'test'"),
        ('"GUARD"', '"gaurd"', r"line 1: turns\[0\]: .*Did you mean 'guard'"),
        ('"Nod"', '"bow"', r"turns\[2\]: there is no emote 'bow'"),
        ('"inside": "box"', '"inside": "bx"', "line 1: .*Did you mean 'box'"),
        ('"turns"', '"turn"', "Did you mean 'turns'"),
    ],
)
def test_an_unusable_dialogue_is_explained(tmp_path, old, new, message):
    path = save(tmp_path / "mine.jsonl", STORED.read_text(encoding="utf-8").replace(old, new))
    with pytest.raises(InputError, match=message):
        read_corpus(path)


def test_the_example_dialogues_keep_to_the_rules():
    read = read_corpus(EXAMPLES / "dialogues.jsonl")
    for split in read.splits.values():
        assert {turn.task for dialogue in split for turn in dialogue.turns} == set(TASKS)
        for dialogue in split:
            graph = first_graph(dialogue.scene)
            for turn in (turn for turn in dialogue.turns if turn.task == "action"):
                assert refusal(graph, turn.speaker, turn.text) is None
                graph = witness(graph, turn.speaker, turn.text)


def test_a_scene_is_read_from_toml_or_json(tmp_path):
    scene = read_scene(EXAMPLES / "watchtower.toml")
    assert type(scene) is Scene
    assert refusal(first_graph(scene), "courier", "get map from chest") is None
    assert read_scene(save(tmp_path / "scene.json", scene.model_dump_json())) == scene
    with pytest.raises(InputError, match="format 2 is newer"):
        read_scene(save(tmp_path / "new.toml", "version = 2"))


def test_the_real_parlai_examples(corpus):
    dialogues = everything(corpus / "light" / "parlai_text")
    predicted = [turn for dialogue in dialogues for turn in dialogue.turns if turn.predicted]
    assert (len(dialogues), len(predicted)) == (3, 15)
    assert all(len(turn.candidates) == 20 and turn.text in turn.candidates for turn in predicted)


def test_the_real_transcripts(corpus):
    dialogues = everything(corpus / "light" / "five_dialogues.txt")
    tasks = Counter(turn.task for dialogue in dialogues for turn in dialogue.turns)
    assert (len(dialogues), tasks) == (5, {"speech": 70, "action": 11, "emote": 12})
