"""Stores of format 1, which name trials by module paths, under the current format."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from accord import studies
from accord.api.experiments import FORMAT_1_TRIALS, PAPERS, TRIALS
from accord.papers.paper import PaperRequest
from accord.studies.plan import Plan
from accord.studies.runner import RunOptions, run_plan
from accord.studies.store import database, reader
from tests.studies import released

PLAY = ("run", "playing.toml", "--out", "playing", "--jobs", 1, "--json")
STORE = Path("playing/study.sqlite")


@pytest.fixture(autouse=True)
def _unpacked(run, tmp_path):
    released.unpack(tmp_path)


def query(path, statement):
    with closing(sqlite3.connect(path)) as store:
        return store.execute(statement).fetchall()


def test_every_former_name_has_a_trial():
    assert set(FORMAT_1_TRIALS.values()) <= set(TRIALS.built_in)
    assert all(map(TRIALS.factory, TRIALS.built_in))


def test_reading_changes_nothing_so_the_folder_may_be_read_only():
    before = STORE.read_bytes()
    STORE.chmod(0o444)
    STORE.parent.chmod(0o555)
    try:
        with database.reading(STORE.parent) as store:
            assert {cell.trial for cell in reader.current_cells(store)} == {"negotiation"}
        assert studies.export("playing", "rows.csv") == 4
        assert len(studies.report("playing", "elsewhere")["conditions"]) == 1
    finally:
        STORE.parent.chmod(0o755)
    assert (STORE.read_bytes(), list(STORE.parent.iterdir())) == (before, [STORE])


def test_a_run_migrates_the_store_and_keeps_every_trial(run):
    trials = query(STORE, "SELECT * FROM trials")
    assert json.loads(run(*PLAY)[1])["ran"] == 0
    assert query(STORE, "PRAGMA user_version") == [(database.FORMAT_VERSION,)]
    assert (
        query(STORE, "SELECT json_extract(identity, '$.trial') FROM cells")
        == [("negotiation",)] * 2
    )
    assert query(STORE, "SELECT * FROM trials") == trials


def test_a_refused_run_does_not_migrate(run):
    Path("floors.py").write_text("FLOOR = -1\n")
    released.execute(STORE, "UPDATE runs SET started = '2020-01-01T00:00:00+00:00'")
    assert run(*PLAY)[0] == 2
    assert query(STORE, "PRAGMA user_version") == [(1,)]


def test_a_process_that_dies_while_migrating_loses_nothing(run):
    before = studies.read("playing")
    dying = (
        "import os, sqlite3; from accord.studies.store import database\n"
        f"store = sqlite3.connect({str(STORE)!r})\n"
        "store.execute('PRAGMA cache_size = 1')\n"  # So that changed pages reach the file.
        "store.execute('UPDATE cells SET position = NULL')\n"
        "database.migrate(store)\n"
        "os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", dying], check=False).returncode == 9
    assert Path(f"{STORE}-journal").exists()
    assert studies.read("playing").equals(before)
    assert query(STORE, "PRAGMA user_version") == [(1,)]
    assert json.loads(run(*PLAY)[1])["ran"] == 0
    assert studies.read("playing").equals(before)


def test_a_society_study_resumes_and_grows_with_the_same_columns(run):
    released.restore("societies.sql", Path("societies/study.sqlite"))
    before, study = studies.read("societies"), Path("societies.toml")
    assert len(studies.report("societies")["societies"]) == 1
    fresh = studies.run(study, "fresh", jobs=1, progress=False)
    assert fresh.drop("trial_seconds").equals(before.drop("trial_seconds"))
    study.write_text(study.read_text().replace("repetitions = 2", "repetitions = 3"))
    summary = json.loads(run("run", study, "--out", "societies", "--jobs", 1, "--json")[1])
    assert (summary["ran"], summary["set_aside"]) == (1, 0)
    assert studies.read("societies")[:4].equals(before)


def test_the_papers_trials_resume(monkeypatch):
    """The store has the last cell of each kind of trial that the quick experiments run."""
    pytest.importorskip("torch")
    monkeypatch.delenv("ACCORD_CORPUS", raising=False)
    released.restore("papers.sql", Path("papers/study.sqlite"))
    shutil.copyfile(Path(__file__).parents[2] / "examples/dialogues.jsonl", "dialogues.jsonl")
    options = {"mental-state": {"data": "dialogues.jsonl", "utility": "none"}}
    cells = {
        cell.trial: replace(cell, repetitions=1)
        for name in ("gdl", "argumentation", "mental-state")
        for cell in PAPERS.build(name)
        .design(PaperRequest(name, Path("papers"), quick=True, **options.get(name, {})))
        .cells
    }
    before = studies.read("papers")
    plan = Plan("papers", 0, tuple(cells.values()), {}, Path.cwd())
    summary = run_plan(plan, Path("papers"), RunOptions(1))
    assert (summary.trials, summary.ran, summary.set_aside) == (5, 0, 0)
    assert studies.read("papers").equals(before)
