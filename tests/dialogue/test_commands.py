import io
import json
import re
from pathlib import Path

import pytest

import accord
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import EMOTES
from accord.dialogue.neural.ranker_training import train_ranker
from accord.dialogue.progress import silent
from accord.dialogue.settings import MODELS, Recipe
from tests.dialogue.material import DIALOGUES, FLAN, GOODS, WATCHTOWER, bargain, mixed_corpus


@pytest.fixture(scope="module")
def ranker(small_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ACCORD_CACHE", str(folder / "cache"))
        train_ranker(mixed_corpus(), Recipe(encoder=small_bert, epochs=1), folder, silent)
    return folder


@pytest.fixture
def chat(run, ranker, monkeypatch):
    def chat(lines, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        return run("dialogue", "chat", ranker, *options)

    return chat


def result(run, *arguments):
    status, out, errors = run(*arguments, "--json")
    assert status == 0, errors
    return json.loads(out)


def test_train_add_an_epoch_and_evaluate(run):
    train = ("dialogue", "train", "--data", DIALOGUES, "--out", "my agent", "--epochs")
    first, out = result(run, *train, 1), run(*train, 2)[1]
    assert f"{first['epochs'][0]['loss']:.3f}" in out
    assert "Next: accord dialogue eval 'my agent' --data" in out
    evaluate = ("dialogue", "eval", "my agent", "--data", DIALOGUES)
    tasks = result(run, *evaluate, "--utility", FLAN)["tasks"]
    assert set(tasks) == {"speech", "action", "emote"}
    assert all(task["utility"] and task["weight"] >= 0 for task in tasks.values())
    assert re.search(r"Chance +Ranker +With mask\n", run(*evaluate)[1].replace(" \n", "\n"))


def test_lights_real_dialogues_run_from_end_to_end(corpus, small_bert, tmp_path):
    text, five = corpus / "light/parlai_text", corpus / "light/five_dialogues.txt"
    accord.dialogue.train(text, tmp_path, encoder=small_bert, epochs=1)
    speech = accord.dialogue.evaluate(tmp_path, text)["tasks"]["speech"]
    assert (speech["examples"], speech["chance"]) == (5, pytest.approx(1 / 20))
    for split, dialogues in read_corpus(five).splits.items():
        tasks = accord.dialogue.evaluate(tmp_path, five, split=split)["tasks"]
        turns = sum(len(dialogue.turns) for dialogue in dialogues)
        assert sum(task["examples"] for task in tasks.values()) == turns


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", "--data", DIALOGUES, "--out", "o", "--model", "hybird"), "hybrid"),
        (("train", "--data", DIALOGUES, "--out", "o", "--epochs", 0), "epochs"),
        (("train", "--data", DIALOGUES, "--out", DIALOGUES), "is a file"),
        (("train", "--data", DIALOGUES, "--out", "o", "--encoder", "."), "cannot be loaded"),
        (("eval", "nowhere", "--data", DIALOGUES), "nowhere: no such file"),
        (("eval", "tfidf", "--data", DIALOGUES), "tf-idf"),
        (("eval", "tf-idf", "--data", DIALOGUES, "--split", "unseen"), "train, valid, test"),
        (("eval-utility", "--data", "nowhere"), "not a folder"),
        (("chat", "nowhere", "--weight", 1), "--utility"),
        (("download", "--url", "nowhere"), "not a web address"),
    ],
)
def test_bad_input_is_named(run, arguments, message):
    status, out, errors = run("dialogue", *arguments)
    assert (status, out) == (2, "")
    assert message in errors


def test_help_gives_the_real_defaults(run):
    shown = " ".join(run("dialogue", "train", "--help")[1].split()).replace("- ", "-")
    for value in Recipe().model_dump(exclude={"tune_encoder", "patience"}).values():
        assert f"[default: {value}]" in shown


def test_a_chat_shows_the_graph_the_mask_and_the_ranking(chat):
    lines = [
        "/do eat key",
        "/do drop letter",
        "/graph",
        "/mask",
        "/ranking",
        "/quit",
        "Hi",
    ]
    status, out, _ = chat(lines, "--scene", WATCHTOWER, "--you", "Courier", "--utility", FLAN)
    _, refused, _, graph, mask, ranking, rest = out.split("\ncourier> ")
    assert (status, rest.strip()) == (0, "/quit")
    assert "You cannot" in refused
    assert "sentry:" not in refused
    assert "courier carries letter" not in graph
    assert "watch here all winter" in graph
    assert "letters over the pass" not in graph
    assert re.search(r"Refused.*\n  eat chest: .+\nAllowed\n.*hug courier", mask, re.DOTALL)
    assert re.search(r"% +[\d.]+% +chosen", ranking)


def test_a_chat_is_kept_as_training_data(chat, tmp_path):
    lines = ["[bold]Hello\x1b[2J", "/emote NOD", "/emote fly", "/dance", "/do", "", "/do drop key"]
    _, out, errors = chat(lines, "--scene", WATCHTOWER, "--json")
    assert "[bold]Hello\\x1b[2J" in errors
    assert all(text in errors for text in ("no emote", "no command", "after /do"))
    (tmp_path / "kept.jsonl").write_text(out)
    [dialogue] = read_corpus(tmp_path / "kept.jsonl").splits["test"]
    own = [turn.text for turn in dialogue.turns if turn.speaker == "sentry"]
    replies = [t.text for t in dialogue.turns if t.speaker == "courier" and t.task == "speech"]
    assert own == [lines[0], "nod", "drop key"]
    assert len(set(replies)) == len(replies) == 4
    assert all(turn.text in EMOTES for turn in dialogue.turns if turn.task == "emote")


def test_a_chat_shows_the_belief_about_the_persons_needs(chat, tmp_path):
    (tmp_path / "quay.json").write_text(bargain(GOODS, GOODS).scene.model_dump_json())
    out = chat(["I need rope.", "/graph"], "--scene", "quay.json")[1]
    assert "You need rope, then salt, then oil." in out
    chances = re.findall(r"(\d+)%  Ada needs most", out)
    assert (len(chances), sum(map(int, chances))) == (3, pytest.approx(100, abs=2))
    assert "cannot both" in chat([], "--scene", "quay.json", "--you", "ben", "--agent", "Ben")[2]


def test_priorities_may_have_articles(chat, tmp_path):
    goods = ["the tent", "a stove", "water"]
    characters = [{"name": name, "priorities": goods} for name in ("Ada", "Ben")]
    scene = {"name": "camp", "characters": characters, "things": [{"name": g} for g in goods]}
    (tmp_path / "camp.json").write_text(json.dumps(scene))
    assert "%  Ada needs most tent" in chat(["Hello.", "/graph"], "--scene", "camp.json")[1]


def test_a_chat_without_a_turn_gives_no_training_data(chat):
    assert chat(["/quit"], "--json")[:2] == (0, "")


def test_the_ablation_runs_on_any_corpus(run):
    command = ("reproduce", "mental-state", "--quick", "--data", DIALOGUES, "--jobs", 1)
    written = result(run, *command)
    tables = {table["title"]: table for table in written["tables"]}
    assert len(written["claims"]) == 8
    assert DIALOGUES.stem in written["title"]
    assert written["title"] in run(*command)[1]
    [figure] = (file for file in written["figures"] if str(file).endswith(".svg"))
    assert written["title"] in Path(figure).read_text()
    models = {*MODELS, "no edges", "tf-idf", "frequency"}
    assert {row[0] for row in tables["Action"]["rows"]} == models
    assert tables["Action"]["headers"][1:5] == ["Ranker", "With mask", "Re-ranked", "Blended"]
    assert (
        accord.studies.report("accord-reproduce/mental-state-quick")["claims"] == written["claims"]
    )
    assert "is for polyagents" in run(*command, "--model", "hf:x")[2]
