import json
import re
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import polars as pl
import psutil
import pytest

import accord
from accord import studies
from accord.core.seeds import derive_seed
from accord.studies.runner import RunOptions, run_plan
from accord.studies.store import database
from accord.studies.study_file import plan_study
from tests.studies.processes import is_gone, wait_until

STUDY = {
    "seed": 7,
    "repetitions": 6,
    "domains": ["colored-trails"],
    "pairings": [["tom:order=0", "tom:order=1"], ["tom:order=2", "tests.scripted:Dice"]],
}


def run_study(study, folder, **options):
    return run_plan(plan_study(study), folder, RunOptions(jobs=1, **options))


def rows(folder):
    return studies.read(folder).drop("cell", "trial_seconds").sort("agent_0", "repetition")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return folder, studies.run({**STUDY, "events": True}, folder, jobs=1, progress=False)


def test_a_row_is_the_negotiation_that_its_seed_replays(finished):
    folder, frame = finished
    assert len(frame) == 12
    for row in frame.iter_rows(named=True):
        result = accord.negotiate(row["domain"], [row["agent_0"], row["agent_1"]], row["seed"])
        assert (row["outcome"], row["rounds"]) == (result.outcome, len(result.offers))
        assert (row["gain_0"], row["gain_1"]) == result.gains
        assert (row["mediator_gain_0"], row["mediator_gain_1"]) == result.mediator.gains
        assert studies.events(folder, row["cell"], row["repetition"]) == list(result.events)


def test_treatments_share_their_instances(finished):
    first, second = finished[1].partition_by("cell")
    assert first["seed"].n_unique() == 6
    assert first.select("seed", "^mediator_.*$").equals(second.select("seed", "^mediator_.*$"))


def test_a_grown_study_runs_only_what_is_new_and_a_shrunk_one_loses_nothing(finished, tmp_path):
    small = {**STUDY, "repetitions": 4, "pairings": STUDY["pairings"][1:]}
    assert run_study(small, tmp_path).ran == 4
    assert run_study(STUDY, tmp_path).ran == 8
    shrunk = run_study(small, tmp_path)
    assert (shrunk.ran, shrunk.set_aside, len(rows(tmp_path))) == (0, 8, 4)
    assert run_study(STUDY, tmp_path).ran == 0
    assert rows(tmp_path).equals(rows(finished[0]))
    with pytest.raises(accord.InputError, match="lacks events = true"):
        studies.events(tmp_path, 0, 0)
    assert run_study({**STUDY, "events": True}, tmp_path).ran == 12


def test_agents_keep_what_they_learn_through_a_series(tmp_path):
    study = {**STUDY, "repetitions": 1, "games": 25, "pairings": [["tom:order=0"] * 2]}
    frame = studies.run(study, tmp_path, jobs=1)
    seeds = [frame["seed"][0], *(derive_seed(frame["seed"][0], "game", n) for n in range(1, 25))]

    def offers(agents):
        return [len(accord.negotiate("colored-trails", agents, seed).offers) for seed in seeds]

    learners = [accord.negotiator("tom:order=0") for _ in range(2)]
    assert frame["rounds"].to_list() == offers(learners) != offers(["tom:order=0"] * 2)


@pytest.mark.parametrize("changed", ["game.json", "mine:Quit"])
def test_a_changed_file_or_version_is_never_mixed_with_old_results(tmp_path, changed):
    """The study's own folder holds the scenario and the module, wherever the run starts."""

    def write(version):
        scenario = accord.load("colored-trails", version if changed == "game.json" else 0).to_dict()
        (tmp_path / "game.json").write_text(json.dumps(scenario))
        (tmp_path / "mine.py").write_text(
            "import accord\nclass Quit(accord.Negotiator):\n"
            f"    version = {10**version if changed == 'mine:Quit' else 0}\n"
            "    def act(self, turn): return accord.Withdraw()\n"
        )

    study, out = tmp_path / "study.toml", tmp_path / "out"
    study.write_text('repetitions = 3\ndomains = ["game.json"]\npairings = [["mine:Quit", "tom"]]')
    write(1)
    assert run_study(study, out).ran == 3
    write(2)
    with pytest.raises(accord.InputError, match=f"another version of {changed}.*--rerun-changed"):
        run_study(study, out)
    assert len(rows(out)) == 3
    again = run_study(study, out, rerun_changed=True)
    assert (again.ran, again.set_aside, len(rows(out))) == (3, 3, 3)


def test_the_store_holds_its_format_the_spec_and_the_package_version(finished):
    with closing(sqlite3.connect(finished[0] / "study.sqlite")) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (2,)
        version, spec = store.execute("SELECT package_version, spec FROM runs").fetchone()
    assert version == accord.__version__
    assert json.loads(spec).items() >= STUDY.items()


def test_a_format_1_store_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as store:
        store.executescript((Path(__file__).parent / "format-1.sql").read_text())
    assert studies.read(tmp_path).select("status", "outcome", "gain_0").rows() == [
        ("ok", "agreement", -1.0),
        ("ok", "agreement", 1.0),
        ("failed", None, None),
        ("failed", None, None),
    ]
    assert studies.events(tmp_path, 0, 0)[-1].payload["outcome"] == "agreement"


def test_a_second_writer_is_refused(tmp_path):
    with database.writing(tmp_path), pytest.raises(accord.InputError, match="Another run is"):
        run_study(STUDY, tmp_path)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "format 3, which is newer"),
        ("PRAGMA application_id = 5", "another program's"),
    ],
)
def test_a_foreign_store_is_refused_untouched(finished, tmp_path, statement, message):
    path = tmp_path / "study.sqlite"
    path.write_bytes((finished[0] / "study.sqlite").read_bytes())
    with closing(sqlite3.connect(path)) as store:
        store.execute(statement)
    before = path.read_bytes()
    for attempt in (studies.read, lambda folder: run_study(STUDY, folder)):
        with pytest.raises(accord.InputError, match=message):
            attempt(tmp_path)
    assert path.read_bytes() == before


def test_a_damaged_or_missing_store_is_named(tmp_path):
    with pytest.raises(accord.InputError, match="holds no study"):
        studies.read(tmp_path)
    (tmp_path / "study.sqlite").write_text("not a database " * 20)
    with pytest.raises(accord.InputError, match="is damaged"):
        studies.read(tmp_path)


def test_a_missing_extra_gives_the_command_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(accord.InputError, match=r'pip install ".+/.+\[cluster\]"'):
        studies.run(STUDY, tmp_path, scheduler="tcp://127.0.0.1:1")


def faulty(how, chance=1.0):
    return [f"tests.studies.minds:Faulty:how={how},chance={chance}", "tom"]


@pytest.mark.parametrize(
    ("how", "error", "in_traceback"),
    [
        ("raise", "RuntimeError: <b>no idea</b> [Seat 0", "minds.py"),
        ("exit", "SystemExit", "minds.py"),
        ("illegal", "IllegalActError: 'everything' is not a deal", "Seat 0"),
        ("hang", "Hang: no result within timeout_seconds = 2", "in act"),
        ("segfault", "Crash: its process died 3 times", "in act"),
    ],
)
def test_a_bad_agent_fails_its_own_trial_only(tmp_path, how, error, in_traceback):
    study = {**STUDY, "pairings": [faulty(how, 0.15), ["tom", "tom"]], "timeout_seconds": 2}
    with pytest.warns(UserWarning, match="of 12 trials failed"):
        frame = studies.run(study, tmp_path, jobs=2)
    draws = [
        accord.Context(derive_seed(seed, "seat", 0), 0, print).rng.random()
        for seed in frame["seed"]
    ]
    expected = [cell == 0 and draw < 0.15 for cell, draw in zip(frame["cell"], draws, strict=True)]
    assert 0 < sum(expected) < 6
    assert (
        (frame["status"] == "failed").to_list() == frame["outcome"].is_null().to_list() == expected
    )
    assert all(text.startswith(error) for text in frame["error"].drop_nulls())
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as store:
        (traceback,) = store.execute("SELECT traceback FROM trials WHERE error NOTNULL").fetchone()
    assert in_traceback in traceback


def test_an_agent_that_hangs_while_starting_does_not_hang_the_check(tmp_path):
    study = {**STUDY, "repetitions": 1, "pairings": [faulty("hang-early")], "timeout_seconds": 0.5}
    assert run_study(study, tmp_path).failed == 1


def test_failures_set_the_exit_status_until_they_are_retried(run, monkeypatch):
    Path("s.json").write_text(json.dumps({**STUDY, "pairings": [faulty("raise")]}))
    command = ["run", "s.json", "--out", "out", "--jobs", 1]
    status, _, error = run(*command)
    assert (status, "6 of 6 trials failed" in error) == (1, True)
    assert json.loads(run("report", "out", "--json")[1])["failed"] == 6
    page = Path("out/report.html").read_text()
    assert "6 &times; RuntimeError: &lt;b&gt;no idea" in page
    assert "<b>no idea" not in page
    monkeypatch.setenv("MENDED", "1")
    assert run(*command)[0] == 1
    assert run(*command, "--retry-failed")[0] == 0
    assert studies.read("out").filter(pl.col("status") == "failed").is_empty()


def test_a_hung_agents_own_processes_end_with_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HELPER_PID_FILE", str(tmp_path / "pid"))
    study = {**STUDY, "repetitions": 1, "pairings": [faulty("hang-forked")], "timeout_seconds": 2}
    assert run_study(study, tmp_path).failed == 1
    with suppress(psutil.NoSuchProcess):
        helper = psutil.Process(int((tmp_path / "pid").read_text()))
        wait_until(lambda: is_gone(helper))


def test_a_file_edited_during_a_series_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(json.dumps(accord.load("colored-trails").to_dict()))
    study = {"games": 3, "domains": ["game.json"], "pairings": [faulty("edit")]}
    with pytest.raises(accord.AccordError, match=r"game\.json changed during the run"):
        run_study(study, tmp_path)
    assert studies.read(tmp_path).is_empty()


def test_a_failure_in_a_series_names_a_seed_that_repeats_it(tmp_path):
    study = {**STUDY, "repetitions": 1, "games": 200, "pairings": [faulty("raise", 0.05)]}
    run_study(study, tmp_path)
    (seed,) = re.findall(
        r"In game \d+ of the series, whose seed is (\d+)", rows(tmp_path)["error"][0]
    )
    with pytest.raises(RuntimeError, match="no idea"):
        accord.negotiate("colored-trails", study["pairings"][0], int(seed))


def test_a_reservation_value_that_is_not_finite_is_refused(tmp_path):
    study = {"domains": ["tests.studies.minds:bottomless"], "agents": ["tests.scripted:Script"]}
    with pytest.raises(accord.InputError, match="finite"):
        run_study(study, tmp_path)


def test_a_failure_never_replaces_a_result(tmp_path, monkeypatch):
    study = {**STUDY, "pairings": [faulty("raise")]}
    monkeypatch.setenv("MENDED", "1")
    run_study(study, tmp_path)
    monkeypatch.delenv("MENDED")
    with pytest.warns(UserWarning, match="6 trials failed when run again for their events"):
        frame = studies.run({**study, "events": True}, tmp_path)
    assert frame["outcome"].to_list() == ["withdrawal"] * 6
