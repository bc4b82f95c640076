"""LIGHT's pickles and their download, on made-up records and a server on loopback."""

import hashlib
import os
import pickle
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from accord.core.errors import InputError, TooLargeError
from accord.dialogue.data import pickles
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.data.light_files import FILES, OfficialFile, download_light, light_folder
from accord.dialogue.world.actions import refusal
from accord.dialogue.world.first_graph import first_graph

SILENT = {"speech": [], "action": [], "emote": []}


def record(**changes):
    return {
        "agents": [{"name": "cook", "persona": "I stir."}, {"name": "guard", "persona": "I wait."}],
        "setting": {"name": "Cellar", "category": "Castle", "description": "Cold."},
        "all_descriptions": {"a key": "Rusty.", "an egg": "Brown."},
        "speech": ["Hello.", None, " "],
        "action": ["drop key", "get egg", None],
        "emote": ["nod", None, "sigh"],
        "available_actions": [["drop key"], ["get egg"], []],
        "room_objects": [["an egg"], ["an egg", "a key"], ["a key"]],
        "carrying": [["a key"], [], []],
        "wearing": [[], ["a hat"], []],
        "wielding": [["a ladle"], [], ["a ladle"]],
    } | changes


def read(tmp_path, *records, protocol=3):
    (path := tmp_path / "mine.pkl").write_bytes(pickle.dumps(list(records), protocol))
    return read_corpus(path)


@pytest.mark.parametrize("protocol", range(6))
def test_a_record_becomes_a_dialogue(tmp_path, protocol):
    corpus = read(tmp_path, record(), SILENT, record(**SILENT), protocol=protocol)
    (dialogue,) = corpus.splits["test"]
    assert (corpus.name, corpus.skipped) == ("mine.pkl", 2)
    assert [(turn.speaker, turn.task, turn.text) for turn in dialogue.turns] == [
        ("cook", "speech", "Hello."),
        ("cook", "action", "drop key"),
        ("cook", "emote", "nod"),
        ("guard", "action", "get egg"),
        ("cook", "emote", "sigh"),
    ]
    assert not any(turn.candidates for turn in dialogue.turns)
    cook, guard = dialogue.scene.characters
    assert (cook.carrying, cook.wielding, guard.wearing) == (("a key",), ("a ladle",), ("a hat",))
    things = {thing.name: thing.description for thing in dialogue.scene.things}
    assert things == {"a key": "Rusty.", "an egg": "Brown.", "a hat": "", "a ladle": ""}


@pytest.mark.parametrize(
    ("action", "listed", "at_first"),
    [
        ("give key to guard", [["a key"], ["a key"]], [("a key",), ()]),
        ("steal key from guard", [[], []], [(), ("a key",)]),
    ],
)
def test_holdings_are_those_before_the_opening_action(tmp_path, action, listed, at_first):
    (dialogue,) = read(tmp_path, record(action=[action], carrying=listed)).splits["test"]
    assert [character.carrying for character in dialogue.scene.characters] == at_first
    assert refusal(first_graph(dialogue.scene), "cook", action) is None


def test_namesakes_are_told_apart(tmp_path):
    agents = [{"name": "guard", "persona": "Day."}, {"name": "Guard", "persona": "Night."}]
    twins = record(agents=agents, action=["give key to guard", "hug guard"])
    (dialogue,) = read(tmp_path, twins).splits["test"]
    actions = [(turn.speaker, turn.text) for turn in dialogue.turns if turn.task == "action"]
    assert actions == [("guard", "give key to other guard"), ("other guard", "hug guard")]
    assert [refusal(first_graph(dialogue.scene), *action) for action in actions] == [None, None]


def test_the_published_splits_go_by_position(tmp_path):
    order = list(range(1368, 4733))
    random.Random(42).shuffle(order)
    expected = {
        "train": sorted([0, 1367, order[1500], 4733]),
        "valid": sorted([order[1000], order[1499]]),
        "test": sorted([order[0], order[999]]),
    }
    spoken = {index for indices in expected.values() for index in indices}
    records = [record(speech=[str(index)]) if index in spoken else SILENT for index in range(4734)]
    splits = read(tmp_path, *records).splits
    assert {name: [int(each.turns[0].text) for each in splits[name]] for name in splits} == expected


def test_a_pickle_that_names_a_function_runs_nothing(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(InputError, match=r"mine.pkl: it names '\w+.mkdir'.*could run code"):
        read(tmp_path, Trap())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps([record()])[:-20], "a damaged pickle"),
        (b"", "a damaged pickle"),
        (pickle.dumps({"rooms": {}}), "expected a list of dialogue records"),
        (pickle.dumps([SILENT]), "no record has a turn"),
        (pickle.dumps([record(), 3]), "record 2: expected a dictionary"),
        (pickle.dumps([record(speech=[4])]), r"record 1: speech\[0\]"),
    ],
    ids=["cut short", "empty", "no list", "no turn", "no record", "no text"],
)
def test_an_unusable_pickle_is_explained(tmp_path, content, message):
    (path := tmp_path / "bad.pkl").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_corpus(path)


def test_the_limits_on_a_pickle(tmp_path, monkeypatch):
    endless = []
    for _ in range(60):
        endless = [endless, endless]
    with pytest.raises(TooLargeError, match="nested deeper"):
        read(tmp_path, record(speech=endless))
    monkeypatch.setattr(pickles, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLargeError, match="larger than the limit"):
        read(tmp_path, record())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(name := self.path.removeprefix("/light/"))
        if self.server.is_silent:
            self.server.done.wait(5)
        elif name in self.server.files:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.files[name])
        else:
            self.send_error(404)

    def log_message(self, *arguments):
        """Keeps the tests' output clean."""


@pytest.fixture
def publisher(monkeypatch):
    """Serves two small pickles, whose checksums stand in for the official ones."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}/light"
    server.files, server.asked, server.is_silent, server.done = {}, [], False, threading.Event()
    contents = {"seen": [record()] * 3 + [record(agents=[])], "unseen": [record(), SILENT]}
    for part, records in contents.items():
        file, content = FILES[part], pickle.dumps(records)
        server.files[file.remote_name] = content
        digest = hashlib.sha256(content).hexdigest()
        stand_in = OfficialFile(file.remote_name, file.name, len(content), digest)
        monkeypatch.setitem(FILES, part, stand_in)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield server
    server.done.set()
    server.shutdown()
    server.server_close()
    thread.join()


def test_downloaded_files_are_read_as_light(publisher):
    with pytest.raises(InputError, match="Run `accord dialogue download`"):
        read_corpus("light")
    steps = []
    folder = download_light(publisher.url, lambda *step: steps.append(step))
    assert all((file.name, file.size, file.size) in steps for file in FILES.values())
    corpus = read_corpus("light")
    assert (corpus.name, corpus.skipped, corpus.synthetic) == ("LIGHT", 2, False)
    sizes = {split: len(dialogues) for split, dialogues in corpus.splits.items()}
    assert sizes == {"train": 1, "valid": 1, "test": 1, "unseen": 1}
    assert read_corpus(folder) == corpus
    (folder / "ordinary").touch()
    assert len({file.stat().st_mode for file in folder.iterdir()}) == 1


def test_only_a_changed_file_is_fetched_again(publisher):
    folder = download_light(publisher.url)
    (folder / "light_data.pkl").write_bytes(pickle.dumps([record()]))
    assert read_corpus(folder).name == "light_data.pkl"
    with pytest.raises(InputError, match="checksum is not that of the official file"):
        read_corpus("light")
    download_light(publisher.url)
    assert publisher.asked[2:] == [FILES["seen"].remote_name]
    assert read_corpus("light").name == "LIGHT"


def test_files_that_were_fetched_by_hand_are_found(publisher):
    light_folder().mkdir(parents=True)
    for name, content in publisher.files.items():
        (light_folder() / name).write_bytes(content)
    download_light(publisher.url)
    assert (publisher.asked, read_corpus("light").name) == ([], "LIGHT")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content[:-1], "it ended after"),
        (lambda content: content + b"!", "longer than the official"),
        (lambda content: content[::-1], "SHA-256 checksum"),
    ],
)
def test_a_wrong_download_leaves_nothing(publisher, change, message):
    publisher.files = {name: change(content) for name, content in publisher.files.items()}
    with pytest.raises(InputError, match=message):
        download_light(publisher.url)
    assert list(light_folder().iterdir()) == []


def test_a_failing_server_is_explained(publisher):
    publisher.files = {}
    with pytest.raises(InputError, match="answered 404"):
        download_light(publisher.url)
    publisher.is_silent = True
    with pytest.raises(InputError, match=r"silent for 0\.05 s"):
        download_light(publisher.url, timeout=0.05)
    with pytest.raises(InputError, match="not a web address"):
        download_light("light")


def test_offline_the_error_says_where_to_put_the_files(publisher):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(InputError, match=r"connection failed.*refused.*by hand") as raised:
        download_light(publisher.url)
    assert str(light_folder()) in str(raised.value)
