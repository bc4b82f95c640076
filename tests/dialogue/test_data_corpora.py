"""Sources by name, CaSiNo, Social IQa and the fixed splits."""

import json

import pytest

from accord.core import files
from accord.core.errors import InputError, TooLargeError
from accord.dialogue.data import corpora
from accord.dialogue.data.casino import read_casino
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.data.social_iqa import Question, read_social_iqa


def negotiation(number=0):
    def worker(*order):
        return {
            "value2issue": {"Low": order[2], "High": order[0], "Medium": order[1]},
            "value2reason": {"Low": "I packed some,", "Medium": "Why not? ", "High": "I need it"},
            "demographics": {"age": 77},
        }

    said = [(2, f"Hello {number}"), (1, "Submit-Deal"), (2, "Reject-Deal"), (1, " Fine. ")]
    return {
        "chat_logs": [{"id": f"mturk_agent_{who}", "text": text} for who, text in said],
        "participant_info": {
            "mturk_agent_2": worker("Food", "Firewood", "Water"),
            "mturk_agent_1": worker("Water", "Food", "Firewood"),
        },
    }


def save(path, numbers):
    path.write_text(json.dumps([negotiation(number) for number in numbers]))
    return path


def sizes(corpus):
    return {split: len(dialogues) for split, dialogues in corpus.splits.items()}


def numbers_in(dialogues):
    return [int(dialogue.turns[0].text.split()[1]) for dialogue in dialogues]


def test_a_negotiation_keeps_only_words_priorities_and_reasons(tmp_path):
    (dialogue,) = read_casino(save(tmp_path / "one.json", [0]))
    first, second = dialogue.scene.characters
    assert (first.name, first.priorities) == ("first camper", ("Water", "Food", "Firewood"))
    assert (second.name, second.priorities) == ("second camper", ("Food", "Firewood", "Water"))
    assert first.persona == "I need it. Why not? I packed some."
    assert [thing.name for thing in dialogue.scene.things] == ["Food", "Water", "Firewood"]
    assert [(turn.speaker, turn.text) for turn in dialogue.turns] == [
        ("second camper", "Hello 0"),
        ("first camper", "Fine."),
    ]
    assert "77" not in dialogue.model_dump_json()


def test_a_damaged_negotiation_is_named(tmp_path):
    damaged = negotiation()
    del damaged["participant_info"]["mturk_agent_1"]["value2issue"]["High"]
    (path := tmp_path / "bad.json").write_text(json.dumps([negotiation(), damaged]))
    with pytest.raises(InputError, match=r"bad.json, record 2: .*value2issue.High is missing"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("count", "expected"), [(1, (0, 0, 1)), (2, (0, 0, 2)), (3, (1, 1, 1)), (36, (26, 4, 6))]
)
def test_a_file_is_split_in_proportion(tmp_path, count, expected):
    read = read_corpus(save(tmp_path / "mine.json", range(count)))
    assert read.name == "mine.json"
    assert sizes(read) == dict(zip(("train", "valid", "test"), expected, strict=True))
    assert sorted(n for split in read.splits.values() for n in numbers_in(split)) == [*range(count)]


def test_a_casino_folder_holds_out_of_its_training_file(tmp_path):
    save(tmp_path / "casino_train.json", range(18))
    save(tmp_path / "casino_valid.json", [100])
    save(tmp_path / "casino_test.json", [200, 201])
    splits = read_corpus(tmp_path).splits
    # Published results depend on this draw.
    assert (numbers_in(splits["test"]), numbers_in(splits["valid"])) == ([0, 7, 10], [3, 5])
    assert numbers_in(splits["train"])[-1] == 100
    assert numbers_in(splits["unseen"]) == [200, 201]


def test_a_name_wins_over_a_folder_in_the_way(tmp_path, monkeypatch):
    for folder in ("data/casino", "casino"):
        (tmp_path / folder).mkdir(parents=True)
    save(tmp_path / "data/casino/casino_train.json", range(3))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ACCORD_CORPUS", "data")
    assert read_corpus("CaSiNo").name == "CaSiNo"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("casino", "does not ship casino.*set ACCORD_CORPUS"),
        ("casnio", "Did you mean 'casino'"),
        ("gone.jsonl", "gone.jsonl: no such file"),
        (".", "holds no casino_train.json"),
        ("play", "set ACCORD_CORPUS"),
        ("play:rooms", "write play or play:rooms=PATH"),
        ("play:dialogs=5", "Did you mean 'dialogues'"),
        ("play:dialogues=many", "dialogues: should be a valid integer"),
    ],
)
def test_an_unusable_source_is_explained(tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ACCORD_CORPUS", raising=False)
    with pytest.raises(InputError, match=message):
        read_corpus(source)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("// mine\n{}", "no format of dialogues begins with '// mine'"),
        ("[]", "holds no dialogue"),
        ("[1]", "record 1: expected an object"),
        ('\n\n{"scene": ', "line 3: not valid JSON"),
        ('{"turns": 1, "turns": 2}', "given twice"),
        ("[" * 30 + "]" * 30, "deeper than the limit of 20"),
        pytest.param("[" * 200_000, "deeper than the limit of 20", id="endless"),
    ],
)
def test_an_unusable_file_is_explained(tmp_path, text, message):
    (path := tmp_path / "odd").write_text(text)
    with pytest.raises(InputError, match=message):
        read_corpus(path)


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLargeError, match="larger than the limit"):
        read_corpus(save(tmp_path / "big.json", [0]))


def test_the_cache_folder_follows_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("ACCORD_CACHE", str(tmp_path / "own"))
    assert files.cache_folder() == tmp_path / "own"
    monkeypatch.delenv("ACCORD_CACHE")
    assert files.cache_folder() == tmp_path / "accord"


@pytest.fixture
def questions(tmp_path):
    row = {"context": "Jo lost a bet.", "question": "How does Jo feel?"}
    row |= {"answerA": "glad", "answerB": "tall", "answerC": "sore"}
    (tmp_path / "dev.jsonl").write_text(f"{json.dumps(row)}\n" * 2)
    return tmp_path


def test_labels_count_from_zero(questions):
    (questions / "dev-labels.lst").write_bytes(b"\xef\xbb\xbf3\r\n1\r\n\r\n")
    assert read_social_iqa(questions, "dev") == [
        Question("Jo lost a bet.", "How does Jo feel?", ("glad", "tall", "sore"), label)
        for label in (2, 0)
    ]


@pytest.mark.parametrize(
    ("labels", "message"),
    [("3\n", "1 labels, but dev.jsonl has 2"), ("1\n0\n", "line 2: '0' is not a label")],
)
def test_labels_that_do_not_fit_are_refused(questions, labels, message):
    (questions / "dev-labels.lst").write_text(labels)
    with pytest.raises(InputError, match=message):
        read_social_iqa(questions, "dev")


def test_the_real_casino(corpus):
    read = read_corpus(corpus / "casino")
    assert sizes(read) == {"train": 680, "valid": 100, "test": 150}
    dialogues = [dialogue for split in read.splits.values() for dialogue in split]
    assert len(set(dialogues)) == 930
    assert not any(turn.text.endswith("-Deal") for each in dialogues for turn in each.turns)


def test_the_real_social_iqa(corpus, monkeypatch):
    monkeypatch.setenv("ACCORD_CORPUS", str(corpus))
    assert len(read_social_iqa("social-iqa", "train")) == 33_410
    assert len(read_social_iqa(corpus / "social-iqa", "dev")) == 1_954


def test_play_is_generated_in_the_real_rooms(corpus):
    read = read_corpus(f"play:rooms={corpus / 'light'},dialogues=10")
    assert read.synthetic
    assert sum(sizes(read).values()) == 10


def test_a_dialogue_keeps_its_split_when_the_file_is_edited(tmp_path):
    def splits(numbers):
        scene = {"name": "mill", "characters": [{"name": "cat"}]}
        rows = ({"scene": scene, "turns": [{"speaker": "cat", "text": f"{n}"}]} for n in numbers)
        (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
        found = read_corpus(tmp_path / "own.jsonl").splits
        return {name: {each.turns[0].text for each in found[name]} for name in found}

    before = splits(range(60))
    assert splits([*reversed(range(60)), *range(60)]) == before
    assert not splits([60, 61, 62, *range(60)])["test"] & before["train"]
