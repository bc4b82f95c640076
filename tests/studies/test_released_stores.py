"""What release 0.1 stored opens whole and resumes, and damage to it is named."""

import json
import random
from contextlib import closing
from pathlib import Path

import pytest

import accord
from accord import studies
from accord.language.policy import ModelPolicy
from accord.studies.execution.messages import Batch, Finished, Task
from accord.studies.execution.sandbox import Sandbox
from accord.studies.negotiations import PersonTrial
from accord.studies.plan import Cell, Description
from accord.studies.store import database, reader
from accord.studies.store.played_games import add_game
from tests.language.server import ChatServer
from tests.studies import released

PLAY = ("run", "playing.toml", "--out", "playing", "--jobs", 1, "--json")
ASK = ("run", "asking.toml", "--out", "asking", "--json")
STORE = Path("playing/study.sqlite")


@pytest.fixture(autouse=True)
def _unpacked(run, tmp_path):
    released.unpack(tmp_path)


def started(year):
    released.execute(STORE, f"UPDATE runs SET started = '{year}-01-01T00:00:00+00:00'")


def test_a_copied_study_resumes_and_its_next_edit_is_noticed(run):
    started(2020)
    before = studies.read("playing")
    resumed = json.loads(run(*PLAY)[1])
    assert (len(before), resumed["ran"], resumed["set_aside"]) == (4, 0, 0)
    assert studies.read("playing").equals(before)
    Path("floors.py").write_text("FLOOR = 0.98\n")
    assert "another version of floors.py" in run(*PLAY)[2]


def test_code_that_is_older_than_the_study_is_not_played_again(run):
    started(2999)
    Path("floors.py").write_text("FLOOR = None  # Every game would fail.\n")
    assert json.loads(run(*PLAY)[1])["ran"] == 0


def test_an_edit_from_before_the_upgrade_is_noticed(run):
    started(2020)
    Path("floors.py").write_text("FLOOR = -1\n")
    status, _, errors = run(*PLAY)
    assert (status, "another version of your code" in errors) == (2, True)


def test_paid_replies_serve_their_own_server_and_no_other(run, server, monkeypatch):
    resumed = json.loads(run(*ASK)[1])
    assert (resumed["ran"], resumed["set_aside"], len(server.received)) == (1, 0, 1)
    with ChatServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        status, _, errors = run(*ASK)
        assert (status, "openai:m (its server)" in errors) == (2, True)
        assert json.loads(run(*ASK, "--rerun-changed")[1])["spent"]["cached"] == 0
        assert len(other.received) == 4

    # As `accord serve` replays it: by the stored version, whatever server is named today.
    with database.reading(Path("asking")) as store, closing(Sandbox()) as sandbox:
        [cell] = reader.current_cells(store)
        policy = ModelPolicy(offline=True, cache=Path("asking/replies.sqlite").absolute())
        model_budget = {"policy": policy.model_dump(mode="json"), "meter": None}
        task = Task(cell.trial, cell.config, [str(Path.cwd())], 60, False, model_budget)
        trial = reader.one_trial(store, cell, 0)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for version in (cell.version, {"Accord's questions": 1}):
            [again] = sandbox.run(Batch(task, version, [trial.seed]))
            assert json.loads(again.rows) == trial.rows


def test_a_finished_study_claims_its_replies_without_asking_for_any(run, server, monkeypatch):
    Path("asking.toml").write_text(Path("asking.toml").read_text().replace("= 2", "= 1", 1))
    assert json.loads(run(*ASK)[1])["ran"] == 0
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/other")
    assert (run(*ASK, "--rerun-changed")[0], len(server.received)) == (0, 2)


def test_played_games_open_whole_and_grow():
    games = Path("games")
    released.restore("games.sql", games / "study.sqlite")
    assert studies.events(games, 0, 0)[-1].payload["outcome"] == "withdrawal"
    with database.reading(games) as store:
        [old] = reader.current_cells(store)
        result = Finished(1.0, json.dumps(reader.one_trial(store, old, 0).rows))
    trial, cell = PersonTrial(old.config), Cell(old.trial, old.config, old.labels, 1)
    about = Description(trial.version(), trial.columns())
    assert add_game(games, Path.cwd(), cell, about, 2, result) == (0, 1)
    assert studies.read(games)["seed"].to_list() == [1, 2]


def test_an_infinite_parameter_is_no_damage():
    labels = json.dumps({"param_floor": float("inf")})
    released.execute(STORE, f"UPDATE cells SET labels = '{labels}'")
    assert studies.read("playing")["param_floor"].is_infinite().all()


@pytest.mark.parametrize("lost", [1, 100, 5000])
def test_a_truncated_store_is_named(run, lost):
    STORE.write_bytes(STORE.read_bytes()[:-lost])
    for command in (("report", "playing"), ("export", "playing", "--to", "rows.csv")):
        status, _, errors = run(*command)
        assert (status, f"{STORE} is damaged" in errors) == (2, True)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE trials SET rows = substr(rows, 1, 20)",
        "UPDATE trials SET events = x'78010000'",
        "UPDATE cells SET labels = CAST(x'22ff22' AS TEXT)",
        "UPDATE runs SET spec = ''",
        "UPDATE cells SET columns = replace(columns, 'float', 'flnat')",
        "DROP TABLE trials",
    ],
)
def test_a_damaged_record_is_named(damage):
    released.execute(STORE, damage)
    with pytest.raises(accord.InputError, match="is damaged"):
        studies.events("playing", 0, 0)


def test_a_run_adds_nothing_to_a_damaged_store(run):
    released.execute(STORE, "UPDATE trials SET rows = '[[0,' WHERE repetition = 1")
    before = STORE.read_bytes()
    status, _, errors = run(*PLAY)
    assert (status, "is damaged" in errors, STORE.read_bytes()) == (2, True, before)


def test_a_store_with_a_stretch_overwritten_is_whole_or_named():
    whole, rows, rng, named = STORE.read_bytes(), studies.read("playing"), random.Random(0), 0
    used = [at for at, byte in enumerate(whole[:-32]) if byte]
    for at in rng.sample(used, 150):
        STORE.write_bytes(whole[:at] + rng.randbytes(32) + whole[at + 32 :])
        try:
            assert studies.read("playing").equals(rows)
        except accord.InputError:
            named += 1
    assert named > 100
