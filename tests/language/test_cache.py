"""Whose replies a cache gives, and what its damage leads to."""

import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import accord
from tests.language.scripted import RELEASED_PROMPTS
from tests.language.server import ChatServer

QUESTION = ("ask", "Is it?", "--model", "openai:m", "--choices", "yes,no", "--depth", 1)
QUESTION += ("--prompts", RELEASED_PROMPTS)


def ask(cache, model="openai:m", **policy):
    with accord.model_policy(cache=cache, **policy):
        return accord.ask("Why?", model=model).answer


def execute(path, script):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "replies.sqlite"


def test_two_servers_with_one_model_name_share_no_reply(server, cache, monkeypatch):
    with ChatServer() as other:
        server.respond, other.respond = lambda body: "First.", lambda body: "Second."
        answers = []
        for each in (server, other, server, other):
            monkeypatch.setenv("OPENAI_BASE_URL", each.url)
            answers.append(ask(cache))
    assert answers == ["First.", "Second."] * 2
    assert (len(server.received), len(other.received)) == (1, 1)
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(accord.InputError, match="Set OPENAI_BASE_URL to choose"):
        ask(cache, offline=True)


def test_a_replay_needs_no_address_but_takes_no_wrong_one(server, cache, monkeypatch):
    answer = ask(cache)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other")
    with pytest.raises(accord.ModelError, match="lacks a reply of openai:m from this server"):
        ask(cache, offline=True)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert ask(cache, offline=True) == answer


@pytest.mark.parametrize("is_default", [True, False])
def test_credentials_are_no_part_of_a_server_and_are_not_stored(
    server, tmp_path, monkeypatch, is_default
):
    monkeypatch.setenv("ACCORD_CACHE", str(tmp_path))
    with_password = server.url.replace("//", "//ann:hunter2@")
    for url in (with_password, f"{server.url}/", f"{server.url}?api-key=hunter3"):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        ask(is_default or tmp_path / "replies.sqlite")
    [file] = tmp_path.iterdir()
    assert (len(server.received), b"hunter" in file.read_bytes()) == (1, False)


@pytest.mark.parametrize("is_default", [True, False])
def test_a_server_that_moves_keeps_its_replies(server, cache, monkeypatch, is_default):
    ask(is_default or cache)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/moved")
    monkeypatch.setenv("ACCORD_SERVER", server.url)
    ask(is_default or cache)
    assert len(server.received) == 1


def test_new_weights_in_a_folder_are_asked_afresh(model, cache, tmp_path):
    (tmp_path / "tuned").mkdir()
    for weights in ("first", "first", "second"):
        (tmp_path / "tuned" / "model.safetensors").write_text(weights)
        ask(cache, f"hf:{tmp_path / 'tuned'}")
    assert len(model.requests) == 2


def test_replies_of_release_0_1_stay_with_the_server_that_first_uses_them(
    run, server, cache, monkeypatch
):
    execute(cache, Path(__file__).with_name("cache-format-1.sql").read_text())
    calls = []
    for url in (server.url, f"{server.url}/other", server.url):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        assert run(*QUESTION, "--cache", cache)[0] == 0
        calls.append(len(server.received))
    assert calls == [0, 3, 3]


def test_a_default_cache_of_release_0_1_is_found(run, server, monkeypatch):
    url = server.url.replace("//", "//ann:hunter2@")
    name = f"replies-{hashlib.sha256(url.encode()).hexdigest()[:16]}.sqlite"
    dump = Path(__file__).with_name("cache-format-1.sql").read_text()
    execute(Path(os.environ["ACCORD_CACHE"], name), dump)
    for each in (url, server.url):
        monkeypatch.setenv("OPENAI_BASE_URL", each)
        assert (run(*QUESTION)[0], server.received) == (0, [])


@pytest.mark.parametrize(
    "damage",
    [
        1,
        100,
        4096,
        "UPDATE replies SET reply = substr(reply, 1, 20)",
        "UPDATE replies SET reply = '{\"text\": 5}'",
        "UPDATE replies SET reply = CAST(x'22ff22' AS TEXT)",
        "DROP TABLE replies; CREATE TABLE other (name)",
    ],
)
def test_a_truncated_or_damaged_cache_is_named(run, model, cache, damage):
    assert run(*QUESTION, "--cache", cache)[0] == 0
    if isinstance(damage, int):
        cache.write_bytes(cache.read_bytes()[:-damage])
    else:
        execute(cache, damage)
    status, _, errors = run(*QUESTION, "--cache", cache)
    assert (status, f"{cache}: " in errors, "damaged" in errors) == (2, True, True)
