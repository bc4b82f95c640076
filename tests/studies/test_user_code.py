"""Users' modules: which are imported, and that an edit of any is noticed."""

import json
import os
import py_compile
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import accord
from accord import studies
from accord.core import registry
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox
from accord.studies.games import SocietyTrial
from accord.studies.negotiations import NegotiationTrial
from tests.studies import released

QUIT = """
import accord
class Quit(accord.Negotiator):
    def __init__(self, **parameters): pass
    def act(self, turn): return accord.Withdraw()
"""
STRAY = "open(__file__ + '.ran', 'w').close()\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture(autouse=True)
def _own_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine", "floors", "kit", "lib"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    yield
    for name in list(sys.modules):
        if name.partition(".")[0] in ("mine", "floors", "kit", "lib"):
            del sys.modules[name]


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)


def version(agent="mine:Quit", domain="linear"):
    return NegotiationTrial({"domain": domain, "agents": [agent, "hardliner"]}).version()


def test_an_edit_is_refused_and_then_run_afresh_and_no_stray_module_runs(run, tmp_path):
    released.unpack(tmp_path / "study")
    write({"coverage.py": STRAY, "study/coverage.py": STRAY, "sitecustomize.py": STRAY})
    sys.path.insert(0, "")  # As at a prompt.
    command = ("run", "study/playing.toml", "--out", "out", "--jobs", 1, "--json")
    assert json.loads(run(*command)[1])["ran"] == 4
    assert studies.read("out")["outcome"][:2].to_list() == ["timeout"] * 2
    assert not list(tmp_path.rglob("*.ran"))

    floors = Path("study/floors.py")
    py_compile.compile(floors)
    before = floors.stat()
    floors.write_text("FLOOR = -1.0\n")  # Of the same size and time, as __pycache__ sees it.
    os.utime(floors, ns=(before.st_atime_ns, before.st_mtime_ns))
    status, _, errors = run(*command)
    assert (status, "another version of floors.py. Add --rerun-changed" in errors) == (2, True)
    again = json.loads(run(*command, "--rerun-changed")[1])
    assert (again["ran"], again["set_aside"]) == (2, 2)
    assert studies.read("out")["outcome"][:2].to_list() == ["agreement"] * 2


@pytest.mark.parametrize(
    ("source", "others"),
    [
        ("", {"mine.py": QUIT}),
        ("import lib", {"lib.py": "from floors import FLOOR", "floors.py": "FLOOR = 1"}),
        ("def later():\n    import floors", {"floors.py": ""}),
        ("def later():\n    import kit.deep.part", {"kit/deep/part.py": ""}),
        ("import kit.part", {"kit/part.py": "", "kit/__init__.py": ""}),
        ("import kit", {"kit/__init__.py": "from . import part", "kit/part.py": ""}),
        ("import kit.a.b", {"kit/a/b.py": "from ..part import X", "kit/part.py": "X = 1"}),
        ("from kit import *", {"kit/__init__.py": "__all__ = ['part']", "kit/part.py": ""}),
        ("from importlib import import_module\nimport_module('floors')", {"floors.py": ""}),
        ("def later(name):\n    __import__(f'kit.{name}')", {"kit/part.py": ""}),
        ("import sys\nsys.path.append('far')\nimport floors", {"far/floors.py": ""}),
        ("def later():\n    accord.negotiator('lib:Quit')", {"lib.py": QUIT}),
    ],
)
def test_every_module_that_a_class_imports_counts(on_path, source, others):
    write({"mine.py": QUIT + source, **others})
    before = version()
    assert version() == before
    with Path(list(others)[-1]).open("a") as file:
        file.write("\nEDITED = True")
    assert version() != before


def test_a_domain_a_player_a_plug_in_and_a_class_in_a_parameter_count(on_path):
    write(
        {
            "mine.py": QUIT,
            "lib.py": QUIT,
            "kit-1.0.dist-info/METADATA": "Name: kit\nVersion: 1.0\n",
            "kit-1.0.dist-info/entry_points.txt": "[accord.negotiators]\nquit = lib:Quit\n",
        }
    )

    def versions():
        society = SocietyTrial({"players": ["lib:Quit"]}).version()
        specs = [("tom", "lib:Quit"), ("quit", "linear"), ("mine:Quit:inner=lib:Quit", "linear")]
        return [society, *(version(*each) for each in specs)]

    registry._plugins.cache_clear()
    try:
        before = versions()
        write({"lib.py": f"{QUIT}EDITED = True"})
        assert all(old != new for old, new in zip(before, versions(), strict=True))
    finally:
        registry._plugins.cache_clear()


def test_libraries_and_modules_that_are_not_imported_do_not_count():
    write({"mine.py": f"{QUIT}import json, numpy.linalg, floors", "floors.py": "", "plots.py": ""})
    assert list(version()["your code"]) == ["floors.py", "mine.py"]


def test_an_edit_during_a_run_stops_it():
    edit = "    def start(self, *given): open('floors.py', 'a').write('#')\nimport floors"
    write({"mine.py": QUIT + edit, "floors.py": ""})
    with pytest.raises(accord.AccordError, match=r"floors\.py changed during the run"):
        studies.run({"domains": "linear", "agents": "mine:Quit"}, "out", progress=False)
    assert studies.read("out").is_empty()


def test_the_working_folder_answers_only_for_a_spec_and_what_it_imports(run):
    lazily = "    def start(self, *given): from kit import part\nimport floors"
    write({"mine.py": QUIT + lazily, "floors.py": "", "kit/part.py": "", "stray.py": STRAY})
    assert run("negotiate", "linear", "--agents", "mine:Quit", "boulware")[0] == 0
    assert "kit.part" in sys.modules
    assert find_spec("stray") is None


def test_no_file_hides_a_library():
    write({"mine.py": f"{QUIT}import colorsys", "colorsys.py": STRAY})
    accord.negotiator("mine:Quit")
    assert not Path("colorsys.py.ran").exists()


def test_python_dash_m_leaves_the_working_folder_out():
    write({"typer.py": STRAY})
    done = subprocess.run([sys.executable, "-m", "accord", "--version"], capture_output=True)
    assert (done.returncode, Path("typer.py.ran").exists()) == (0, False)


def test_a_report_runs_nothing_that_a_store_names(run, tmp_path):
    released.unpack(tmp_path)
    write({"mine.py": STRAY})
    forged = "'$.config.society', 'mine:Mine', '$.config.players', json_array('llm')"
    script = f"UPDATE cells SET identity = json_set(identity, '$.trial', 'society', {forged})"
    released.execute(tmp_path / "playing" / "study.sqlite", script)
    status, _, errors = run("report", "playing")
    assert not Path("mine.py.ran").exists()
    assert (status, "code outside Accord" in errors) == (2, True)


def test_a_worker_runs_no_code_for_a_store_that_is_not_trusted(tmp_path):
    write({"mine.py": STRAY})
    config = {"domain": "linear", "agents": ["mine:Mine"] * 2}
    trial = "negotiation"
    task, sandbox = Task(trial, config, [str(tmp_path)], 60, False, own_code=False), Sandbox()
    with pytest.raises(accord.AccordError, match="code outside Accord"):
        sandbox.run(Batch(task, {}, [0]))
    sandbox.close()
    assert not Path("mine.py.ran").exists()
