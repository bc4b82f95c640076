"""A study's own metrics: their columns, and measuring games that are already stored."""

import json
from pathlib import Path

import polars as pl
import pytest

import accord
from accord import studies
from accord.studies.negotiations import NegotiationTrial
from accord.studies.store.reader import events_from
from tests.studies import released

STUDY = """\
repetitions = 3
games = 2
rounds = 6
domains = ["linear:issues=2,values=3"]
pairings = [["{agent}", "conceder"]]
"""
METRICS = """\
import random

import accord


def offers(game):
    return [sum(e.kind == "propose" and e.actor == seat for e in game.events) for seat in (0, 1)]


def gap(game):
    return abs(game.result.gains[0] - game.result.gains[1])


def doubled(game):
    return 2 * game.metrics["rounds"]


class Longer(accord.Metric):
    name = "is_long"

    def __init__(self, than: int = 1):
        self.than = than

    def __call__(self, game):
        return game.metrics["rounds"] > self.than


def meddling(game):
    for event in game.events:
        event.payload.clear()
    return random.random()


def broken(game):
    return 1 / game.metrics["game"]


def wordy(game):
    return "high"


def gain(game):
    return 1


def binary(result, events):
    return 1
"""
DRAWING = """\
import {source}

import accord


class Drawing(accord.Negotiator):
    needs = (accord.Listed,)

    def act(self, turn):
        if turn.offer is not None and {draw} < 0.4:
            return accord.Accept()
        return accord.Propose(self.view.deals[int({draw} * len(self.view.deals))])
"""
SEEDED = DRAWING.format(source="random", draw="random.random()")
UNSEEDED = DRAWING.format(source="random", draw="random.SystemRandom().random()")


@pytest.fixture
def study(run):
    Path("own.py").write_text(METRICS)

    def run_with(*metrics, agent="boulware", more="", out="out", flags=()):
        named = f"metrics = {json.dumps(metrics)}\n{more}\n"
        Path("study.toml").write_text(named + STUDY.format(agent=agent))
        status, text, errors = run("run", "study.toml", "--out", out, "--jobs", 1, "--json", *flags)
        return status, text and json.loads(text), errors

    return run_with


def rows_of(folder):
    return studies.read(folder).drop("trial_seconds")


def test_metrics_become_columns_of_rows_exports_and_the_report(study):
    assert study("own:offers", "own:gap", "own:Longer:than=3", "frontier_distance")[0] == 0
    rows = studies.read("out")
    assert rows.columns[-6:-2] == ["offers_0", "offers_1", "gap", "is_long"]
    assert (rows["offers_0"] + rows["offers_1"] == rows["rounds"]).all()
    assert (rows["gap"] == (rows["gain_0"] - rows["gain_1"]).abs()).all()
    assert rows["is_long"].to_list() == [float(n > 3) for n in rows["rounds"]]
    studies.export("out", "rows.csv")
    assert pl.read_csv("rows.csv")["gap"].to_list() == rows["gap"].to_list()

    Path("own.py").write_text("raise SystemExit('A report runs no code.')\n")
    written = studies.report("out")
    [means] = (cell["means"] for cell in written["metrics"])
    assert list(means) == ["offers_0", "offers_1", "gap", "is_long", "frontier_distance"]
    assert (means["gap"]["n"], means["gap"]["mean"]) == (3, pytest.approx(rows["gap"].mean()))
    assert means["gap"]["low"] < means["gap"]["mean"] < means["gap"]["high"]
    assert "<h2>Metrics</h2>" in Path(written["report"]).read_text()


@pytest.mark.parametrize("events", ["true", "false"])
def test_a_metric_that_is_added_or_edited_outdates_no_game(study, events):
    Path("agent.py").write_text(SEEDED)
    terms = {"agent": "agent:Drawing", "more": f"events = {events}"}
    names = ("own:meddling", "own:offers", "own:gap", "own:doubled")
    study(**terms)
    before = studies.read("out")
    status, summary, _ = study(*names, **terms)
    assert (status, summary["ran"], summary["set_aside"], summary["measured"]) == (0, 0, 0, 3)
    assert studies.read("out").select(before.columns).equals(before)

    study(*names, **terms, out="fresh")
    assert rows_of("fresh").equals(rows_of("out"))
    if events == "true":
        assert studies.events("fresh", 0, 0) == studies.events("out", 0, 0)

    Path("own.py").write_text(METRICS.replace("2 * game", "3 * game"))
    assert study(*names, **terms)[1]["ran"] == 0
    assert (studies.read("out")["doubled"] == 3 * before["rounds"]).all()
    assert study(*names, **terms)[1]["measured"] == 0
    study(**terms)
    assert studies.read("out").equals(before)


def test_a_metric_may_share_its_file_with_an_agent(study):
    Path("own.py").write_text(SEEDED)
    study(agent="own:Drawing")
    Path("own.py").write_text(SEEDED + METRICS)
    status, summary, _ = study("own:gap", agent="own:Drawing")
    assert (status, summary["ran"], summary["set_aside"], summary["measured"]) == (0, 0, 0, 3)
    Path("own.py").write_text(SEEDED.replace("0.4", "0.0") + METRICS)
    status, _, errors = study("own:gap", agent="own:Drawing")
    assert (status, "another version of own.py" in errors) == (2, True)


def test_a_game_that_cannot_be_played_again_is_null_and_the_user_is_told(study):
    Path("agent.py").write_text(UNSEEDED.replace("< 0.4", "< 0.1"))
    study("own:gap", agent="agent:Drawing", more="seed = 1")
    released.execute(
        Path("out/study.sqlite"), "UPDATE trials SET rows = json_set(rows, '$[0][2]', 99)"
    )
    status, summary, errors = study(
        "own:gap", "own:offers", "own:doubled", agent="agent:Drawing", more="seed = 1"
    )
    assert (status, summary["ran"], summary["failed"]) == (1, 0, 0)
    assert "The metric offers is null in 3 trials" in errors
    assert "it ended differently" in errors
    nulls = studies.read("out").select("gap", "offers", "doubled").null_count().row(0)
    assert nulls == (0, 6, 0)
    assert "offers is null in 3 trials" in Path(studies.report("out")["report"]).read_text()


def test_kept_events_serve_where_a_replay_would_not(study):
    Path("agent.py").write_text(UNSEEDED)
    terms = {"agent": "agent:Drawing", "more": "events = true"}
    study(**terms)
    assert study("own:offers", "own:gap", **terms)[0] == 0
    rows = studies.read("out")
    assert (rows["gap"] == (rows["gain_0"] - rows["gain_1"]).abs()).all()
    assert (rows["offers_0"] + rows["offers_1"] == rows["rounds"]).all()


def test_a_replay_pays_for_no_reply(study, server):
    agent = "llm:model=openai:m"
    study(agent=agent)
    paid = len(server.received)
    assert study("own:offers", agent=agent)[0] == 0
    assert studies.read("out")["offers_0"].null_count() == 0
    Path("out/replies.sqlite").unlink()
    status, _, errors = study("own:offers", "own:gap", agent=agent)
    assert (status, "The metric gap is null in 3 trials" in errors) == (1, True)
    assert len(server.received) == paid > 0


def test_a_metric_that_fails_fails_no_trial(study):
    status, summary, errors = study("own:broken", "own:wordy")
    assert (status, summary["failed"]) == (1, 0)
    assert "broken is null in 3 trials. ZeroDivisionError" in errors
    assert "wordy should be a finite number or None, not 'high'" in errors
    assert studies.read("out")["broken"].to_list() == [None, 1.0] * 3
    assert study("own:broken")[1]["measured"] == 0
    assert study("own:broken", flags=["--retry-failed"])[1]["measured"] == 3


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (["gian"], "No metric is named 'gian'. Did you mean 'gain'"),
        (["own:gain"], "the study has its own column 'gain'"),
        (["own:binary"], "should take one argument"),
        (["own:gap:by=2"], "a function takes no parameters"),
        (["own:Longer:than=x"], "than"),
        (["own:Longer", "own:Longer:than=2"], "both make the column 'is_long'"),
    ],
)
def test_a_mistake_in_a_metric_stops_the_run_at_once(study, metrics, message):
    status, _, errors = study(*metrics)
    assert (status, Path("out").exists()) == (2, False)
    assert message in " ".join(errors.split())


def test_a_released_store_gains_a_metric(run):
    released.unpack(Path.cwd())
    Path("own.py").write_text(METRICS)
    Path("playing.toml").write_text('metrics = "own:gap"\n' + Path("playing.toml").read_text())
    summary = json.loads(run("run", "playing.toml", "--out", "playing", "--jobs", 1, "--json")[1])
    rows = studies.read("playing")
    assert (summary["ran"], summary["measured"]) == (0, 4)
    assert (rows["gap"] == (rows["gain_0"] - rows["gain_1"]).abs()).all()
    released.execute(Path("playing/study.sqlite"), "UPDATE measurements SET rows = '[{'")
    with pytest.raises(accord.InputError, match="is damaged"):
        studies.read("playing")


@pytest.mark.parametrize(
    ("domain", "agent"), [("queue-stack:round=3", "arguing"), ("colored-trails", "tom")]
)
def test_a_negotiation_is_restored_whole_from_its_events(domain, agent):
    trial = NegotiationTrial({"domain": domain, "agents": [agent] * 2, "games": 2})
    for number, played in enumerate(trial.run(3)):
        stored = events_from(json.loads(json.dumps([each.to_dict() for each in played.events])))
        restored = trial.restore(stored, 3, number)
        assert (restored.metrics, restored.result) == (played.metrics, played.result)
        assert list(restored.events) == stored
