"""A user's Trial in a study file, and the protocol that a study names."""

import json
from pathlib import Path

import pytest

import accord
from accord import studies
from accord.core.registry import registered_only
from accord.studies.study_file import plan_study
from accord.studies.trials import load_trial

TRIALS = """\
import random

import accord


class Sum(accord.Trial):
    def columns(self):
        return {"total": "int", "note": "text"}

    def run(self, seed):
        rng = random.Random(seed)
        total = sum(rng.randint(1, self.config["sides"]) for _ in range(self.config["dice"]))
        yield accord.Record({"total": total, "note": "ok"}, result=total)


class Unlisted(Sum):
    def run(self, seed):
        yield accord.Record({"totl": 1})


class Returning(Sum):
    def run(self, seed):
        return {"total": 1}


class Mistyped(Sum):
    def columns(self):
        return {"total": int}


class Clashing(Sum):
    def columns(self):
        return {"seed": "int"}


class Incomplete(accord.Trial):
    pass


def halved(game):
    return game.result / 2
"""
STUDY = """\
trial = "{trial}"
repetitions = 20
metrics = {metrics}
config = {{ sides = 6 }}
parameters = {{ dice = [1, 10] }}
"""


@pytest.fixture
def study(run):
    Path("dice.py").write_text(TRIALS)

    def run_with(trial="dice:Sum", metrics=()):
        Path("study.toml").write_text(STUDY.format(trial=trial, metrics=list(metrics)))
        status, text, errors = run("run", "study.toml", "--out", "out", "--jobs", 1, "--json")
        return status, text and json.loads(text), " ".join(errors.split())

    return run_with


def test_a_trial_runs_resumes_is_measured_and_reported(study):
    assert study()[1]["ran"] == 40
    assert study(metrics=["dice:halved"])[1]["ran"] == 0
    rows = studies.read("out")
    assert rows["param_dice"].to_list() == [1] * 20 + [10] * 20
    assert (rows["total"] >= rows["param_dice"]).all()
    assert (rows["halved"] == rows["total"] / 2).all()
    one, ten = (cell["means"] for cell in studies.report("out")["metrics"])
    assert list(one) == ["total", "halved"]
    assert one["total"]["high"] < 6 < ten["total"]["low"]
    Path("dice.py").write_text(TRIALS.replace("randint(1", "randint(0"))
    status, _, errors = study()
    assert (status, "another version of dice.py" in errors) == (2, True)


def test_an_installed_trial_and_metric_go_by_their_registered_names(study, monkeypatch):
    info = Path("site/dice-1.dist-info")
    info.mkdir(parents=True)
    Path("dice.py").rename("site/dice.py")
    (info / "METADATA").write_text("Name: dice\nVersion: 1\n")
    points = "[accord.trials]\nsum = dice:Sum\n[accord.metrics]\nhalf-sum = dice:halved\n"
    (info / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend("site")
    assert study("sum", ["half-sum"])[0] == 0
    assert studies.read("out").select("trial", "half_sum").null_count().row(0) == (0, 0)
    assert b"dice:Sum" not in Path("out/study.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("trial", "message"),
    [
        ("dice:Mistyped", 'should be "int", "float" or "text"'),
        ("dice:Clashing", "a study has its own column 'seed'"),
        ("dice:Incomplete", "is incomplete: define columns, run"),
        ("dice:halved", "is not a trial: subclass accord.Trial"),
        ("negotiation", "is built in"),
    ],
)
def test_a_mistake_in_a_trial_stops_the_run_at_once(study, trial, message):
    status, _, errors = study(trial)
    assert (status, message in errors) == (2, True)


@pytest.mark.parametrize(
    ("trial", "message"),
    [("dice:Unlisted", "does not list 'totl'"), ("dice:Returning", "should yield accord.Record")],
)
def test_a_wrong_record_fails_its_trial(study, trial, message):
    assert study(trial)[0] == 1
    assert message in studies.read("out")["error"][0]


def test_a_store_cannot_have_its_trial_imported(study):
    study()
    Path("dice.py").write_text("open('imported', 'w')\n")
    studies.report("out")
    studies.export("out", "rows.csv")
    with registered_only(), pytest.raises(accord.InputError, match="code outside Accord"):
        load_trial("dice:Sum", {})
    assert not Path("imported").exists()


def test_a_study_names_its_protocols(tmp_path):
    plain = {"domains": "linear:issues=2", "pairings": [["boulware", "conceder"]], "events": True}
    assert "protocol" not in plan_study(plain).cells[0].config
    protocols = ["alternating-offers", "argumentation"]
    rows = studies.run({**plain, "protocol": protocols}, tmp_path, jobs=1, progress=False)
    assert rows["protocol"].to_list() == protocols
    assert rows["steps"].is_null().to_list() == [True, False]
    assert [studies.events(tmp_path, n, 0)[0].payload["protocol"] for n in (0, 1)] == protocols
    assert len(studies.report(tmp_path)["conditions"]) == 2
    with pytest.raises(accord.InputError, match="argumentation"):
        studies.run({**plain, "protocol": "argumenation"}, tmp_path, jobs=1, progress=False)
