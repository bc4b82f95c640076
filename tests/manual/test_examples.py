"""Each page is followed as a reader would: save its files, run its code, compare its output."""

import importlib
import io
import re
import shlex
import shutil
import sys

import pytest
import uvicorn

from tests.manual.commands import ACCORD, leaves
from tests.manual.pages import PAGES, ROOT, blocks, page_id

# These take from ten minutes to hours, and other tests run small versions of them.
_LONG = re.compile(
    r"^accord (reproduce |dialogue train-utility |dialogue train --data casino)", re.M
)
_DEMO = "src/accord/energy/example"
_SETUP = ("make", "source", "pip")
_WITH_EXAMPLES = [page for page in PAGES if {"sh", "python"} & {b.language for b in blocks(page)}]


@pytest.fixture
def reader(run, tmp_path, monkeypatch, model, server):
    """In a clone's folder. A scripted model stands in for the one that would be downloaded."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / _DEMO, tmp_path / _DEMO)
    sys.path.append(str(tmp_path))
    monkeypatch.setattr(sys, "stdin", io.StringIO("Who goes there?\n/graph\n"))
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, sockets: None)
    monkeypatch.setenv("COLUMNS", "100")
    return run


@pytest.mark.parametrize("page", _WITH_EXAMPLES, ids=page_id)
def test_examples_run_and_print_what_the_page_shows(page, reader, tmp_path, capsys):
    printed = None
    for language, title, text in blocks(page):
        if title:
            (tmp_path / title).write_text(text)
        elif language == "python":
            exec(text, {"__name__": "example"})
            printed = capsys.readouterr().out
        elif language == "sh" and not text.startswith("#!"):
            act = _parse if _LONG.search(text) else lambda words: _run(reader, words)
            printed = "".join(map(act, _accord_commands(text)))
        elif language == "output":
            assert shows(printed, text), printed


def _accord_commands(text):
    for line in re.split(r"\n| && ", text.replace("\\\n", " ")):
        words = [
            word for word in shlex.split(line, comments=True) if word != "ACCORD_CORPUS=FOLDER"
        ]
        if words[:2] == ["python", "-m"]:
            assert importlib.import_module(words[2]).main
        elif words and words[0] not in _SETUP:
            assert words[0] == "accord"
            yield words[1:]


def _run(run, words):
    if words[0] == "evaluate":  # Its workers are processes, which the scripted model cannot reach.
        words = [*words, "--model", "openai:any"]
    status, output, errors = run(*words)
    assert not status, (words, errors)
    return output


def _parse(words):
    name = next(name for name in leaves(ACCORD) if name.split() == words[: len(name.split())])
    leaves(ACCORD)[name].make_context(name, words[len(name.split()) :])
    return ""


def shows(printed, excerpt):
    """Whether the excerpt's parts, between lines of three dots, are printed in that order."""
    rest = " ".join(printed.replace("\u2500", "").split())
    for part in re.split(r"(?m)^\.\.\.$", excerpt):
        if (wanted := " ".join(part.split())) not in rest:
            return False
        rest = rest[rest.index(wanted) + len(wanted) :]
    return True


def test_an_excerpt_must_be_printed_in_order():
    assert shows("a  b\nc\nd", "a b\n...\nd")
    assert not shows("a  b\nc\nd", "d\n...\na b")
    assert not shows("a  b\nc\nd", "a b\nd")
