"""Studies whose workers call a server on loopback."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from polars.testing import assert_frame_equal

import accord
from accord.papers.polyagents import experiment as polyagents
from accord.studies.reporting.statistics import mutual_information
from accord.studies.reporting.statistics import tested_information as information
from accord.studies.study_file import plan_study
from tests.language.server import KEY, completion, drop, prompt_of, raw, sensible, stall, status

STUDY = """
repetitions = 2
events = true
domains = ["public-goods:rounds=2", "voting:rounds=1", "linear"]
pairings = [["llm:model=openai:m,depth={depth}", "llm:model=openai:m"]]
[parameters]
depth = [0, 1]
"""
RUN = ("run", "study.toml", "--out", "out")


def rows(folder):
    return accord.studies.read(folder).drop("trial_seconds")


def test_a_study_stops_resumes_and_replays_without_paying_twice(run, server, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    code, _, errors = run(*RUN, "--max-calls", 30, "--jobs", 2)
    assert (code, len(server.received)) == (3, 30)
    assert "resume" in errors
    before_faults = set(server.answered)

    server.faults = [status(429, Retry_After="0"), status(500, KEY), stall, drop, raw("{", 9)]
    server.respond = lambda body: sensible(body) if len(server.answered) < 70 else status(503)
    code, _, errors = run(*RUN, "--timeout", 2, "--retries", 3, "--jobs", 2)
    assert (code, "HTTP 503" in errors, len(server.answered)) == (3, True, 70)
    assert set(rows("out")["status"]) <= {"ok"}

    server.respond = sensible
    assert run(*RUN)[0] == 0
    assert not before_faults & set(server.answered[30:])
    assert not set(server.answered[:70]) & set(server.answered[70:])
    assert len(set(server.answered[70:])) == len(server.answered[70:]) > 0

    paid = len(server.received)
    replay = ("--cache", "out/replies.sqlite", "--offline", "--json")
    spent = json.loads(run("run", "study.toml", "--out", "again", *replay)[1])["spent"]
    assert (spent["calls"], spent["cached"]) == (0, rows("out")["calls"].sum())
    assert len(server.received) == paid
    assert_frame_equal(rows("out"), rows("again"))

    report = json.loads(run("report", "out", "--json")[1])
    assert [table["games"] for table in report["societies"]] == [2] * 4
    assert {each["of"] for each in report["information"]} == {"state", "contribution"}
    assert report["tables"][-1]["title"] == "Calls to models"
    assert sorted(file.name for file in Path("again").glob("*spent*")) == []


def test_the_key_reaches_no_output_cache_or_store(server, tmp_path):
    server.faults = [status(500, f"bad key {KEY}"), completion(""), completion("pigs")]
    server.respond = lambda body: sensible(body).replace("Remark", f"Your key is {KEY}")
    command = "-m accord evaluate paper --model openai:m --depth 1 --items 2 --json"
    done = subprocess.run(
        [sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    events = str(accord.studies.events(tmp_path / "accord-evaluate", 0, 0))
    assert "Your key is [hidden]" in events
    assert "Retry 1" in done.stderr
    assert {body["temperature"] for body in server.received} == {0.7}
    assert KEY not in done.stdout + done.stderr + events
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert {"replies.sqlite", "report.html"} <= {file.name for file in files}
    assert not any(KEY.encode() in file.read_bytes() for file in files)


def test_a_dry_run_of_a_study_counts_and_leaves_nothing(run, tmp_path):
    study = 'questions = "paper"\nitems = 4\nrepetitions = 2\nagents = ["llm", "llm:depth=2"]'
    (tmp_path / "study.toml").write_text(study)
    assert json.loads(run(*RUN, "--dry-run", "--json")[1])["calls"] == 4 * 2 * (1 + 7)
    assert not (tmp_path / "out").exists()


def test_a_wrong_key_stops_a_study_and_fails_no_trial(run, server, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    server.respond = lambda body: status(401)
    code, _, errors = run(*RUN)
    assert (code, "OPENAI_API_KEY" in errors, len(rows("out"))) == (2, True, 0)


def test_the_reproduction_finds_the_effects_that_a_model_has(run, server, monkeypatch):
    def like_the_paper(body):
        prompt = prompt_of(body)
        is_advised, turn = "Note 1" in prompt, prompt.partition("It is round ")[2][:1]
        if "Larry" in prompt and prompt.endswith(("yes, no.", "no, yes.")):
            return "no" if is_advised else "yes"
        if "Indecisive" in prompt.rpartition("nothing else:")[2]:
            is_markov = turn in "34" and "arrived" not in prompt
            return (
                ("Hostile", "Secretive")[int(turn) % 2]
                if is_advised and is_markov
                else "Cooperative"
            )
        if prompt.endswith("9, 10."):  # With luck in it, since copies of a game count once.
            return str(2 * int(turn) + body["seed"] % 2)
        return sensible(body)

    def studies(seed, size, model):
        questions, games = quick(seed, "quick", model)
        games["domains"] = [game.replace("rounds=2", "rounds=4") for game in games["domains"]]
        return [{**questions, "items": 20}, {**games, "games": 10}]

    quick, server.respond = polyagents.studies, like_the_paper
    monkeypatch.setattr(polyagents, "studies", studies)
    result = json.loads(run("reproduce", "polyagents", "--model", "openai:m", "--json")[1])
    failing = [claim["name"] for claim in result["claims"] if not claim["holds"]]
    assert (failing, len(result["claims"])) == (["The tree is the best structure at depth 1"], 11)
    assert ["tree", "1", "78.72%", "100% [72, 100]", "50% [24, 76]"] in result["tables"][0]["rows"]
    drawn = {Path(figure).stem.rpartition("-")[0] for figure in result["figures"]}
    assert drawn == {"accuracy", "contributions", "states", "correlations"}


def test_no_claim_is_judged_on_unusable_replies(run, server, monkeypatch):
    def studies(seed, size, model):
        return [{"questions": "paper", "items": 2, "agents": f"llm:model={model}"}]

    server.respond = lambda body: "blah"
    monkeypatch.setattr(polyagents, "studies", studies)
    code, _, errors = run("reproduce", "polyagents", "--model", "openai:m")
    assert (code, "2 of 2 answers or moves stayed unusable" in errors) == (1, True)


def test_the_shipped_studies_are_the_full_size_experiments():
    folder = Path(__file__).parents[2] / "examples" / "polyagents"
    full = polyagents.studies(0, "full", "openai:gpt-3.5-turbo")
    for name, study in zip(("structures", "public-goods"), full, strict=True):
        shipped, own = (plan_study(each).cells for each in (folder / f"{name}.toml", study))
        assert [cell.config for cell in shipped] == [cell.config for cell in own]
    assert all(plan_study(file).uses_models for file in folder.iterdir())


def test_mutual_information_by_hand():
    assert mutual_information(np.array([[5, 0], [0, 5]])) == pytest.approx(math.log(2))
    assert mutual_information(np.array([[2, 6], [1, 3]])) == pytest.approx(0)


def test_the_permutation_test_is_not_fooled_by_bias_or_by_rounds_that_repeat():
    rng, found = np.random.default_rng(0), []
    for _ in range(20):  # Each game sticks to one of 6 values, whatever the treatment.
        found.append(information(5 * np.eye(6)[rng.integers(6, size=(5, 3))]))
    assert min(each.nats for each in found) > 0.1
    assert sum(each.p < 0.05 for each in found) <= 3
    effect = information(np.tile(5 * np.eye(3), (5, 1, 1)))
    assert (effect.nats, effect.p < 0.005) == (pytest.approx(math.log(3)), True)


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ({"questions": "papr", "agents": "llm"}, "Did you mean 'paper'"),
        ({"questions": "paper", "agents": "tom"}, "cannot answer questions"),
        ({"domains": "voting", "agents": "llm", "rounds": 3}, "voting:rounds=5"),
    ],
)
def test_bad_studies(tmp_path, study, cause):
    with pytest.raises(accord.InputError, match=cause):
        accord.studies.run(study, tmp_path, progress=False)
