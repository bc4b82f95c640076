"""Models from outside Accord, written with public names alone."""

import asyncio
import json
import sys
from contextlib import closing
from pathlib import Path

import pytest

import accord
from accord.core import registry
from accord.core.registry import registered_only
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox

SOURCE = """
import asyncio
from pathlib import Path

import numpy as np

import accord

Path("imported").touch()
log, faults = [], []


class Last(accord.Model):
    def open(self):
        log.append("open")

    async def reply(self, request: accord.Request) -> accord.Reply:
        log.append(request)
        if faults:
            raise faults.pop()
        return accord.Reply(request.choices[-1] if request.choices else f"I am {self.name}.")

    async def close(self):
        log.append("close")


class Scoring(accord.Model):
    async def reply(self, request):
        return accord.Reply("", np.int64(7), 1, likelihoods=np.array([3, 1], dtype="f4"))


class Narrow(accord.Model):
    concurrency, timeout, window = 2, 0.5, 400
    busy = most = 0

    async def reply(self, request):
        log.append(request)
        Narrow.busy += 1
        Narrow.most = max(Narrow.most, Narrow.busy)
        await asyncio.sleep(60 if self.name == "stalls" else 0.001)
        Narrow.busy -= 1
        return accord.Reply("yes")
"""


@pytest.fixture(autouse=True)
def _own_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own_models.py").write_text(SOURCE)
    yield
    for name in ("own_models", "faulty", "acme_models"):
        sys.modules.pop(name, None)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A package that offers the provider `acme`."""
    info = tmp_path / "site" / "acme-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: acme\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[accord.models]\nacme = acme_models:Last\n")
    (info.parent / "acme_models.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(info.parent)
    registry._plugins.cache_clear()
    yield
    registry._plugins.cache_clear()


def own():
    with accord.model_policy(dry_run=True):
        accord.ask("Imported?", model="own_models:Last")
    return sys.modules["own_models"]


def test_a_class_gets_structures_and_the_cache():
    module = own()
    assert module.log == []
    for calls, cached in ((7, 0), (0, 7)):
        with accord.model_policy() as spent:
            answer = accord.ask("Rain?", ["yes", "no"], model="own_models:Last", depth=2)
        assert (answer.answer, spent.calls, spent.cached) == ("no", calls, cached)
    first, *requests, last = module.log
    assert (first, len({each.own_seed for each in requests}), last) == ("open", 7, "close")
    assert all("Rain?" in each.messages[-1]["content"] for each in requests)


def test_a_name_and_a_version_each_have_their_own_replies():
    for name in ("Ann", "org/Bob:7b"):
        assert accord.ask("Who?", model=f"own_models:Last:{name}").answer == f"I am {name}."
    own().Last.version = "2"
    with accord.model_policy() as spent:
        accord.ask("Who?", model="own_models:Last:Ann")
    assert (spent.calls, spent.cached) == (1, 0)


def test_a_plug_in_is_named_by_its_provider(installed, run):
    assert json.loads(run("ask", "Who?", "--model", "acme:x", "--json")[1])["answer"] == "I am x."
    with registered_only():
        assert accord.ask("Who?", model="acme:y").answer == "I am y."
    status, _, errors = run("ask", "Who?", "--model", "acne:x")
    assert (status, "acme:NAME" in errors) == (2, True)


def test_passing_faults_are_retried_and_others_stop_the_run():
    module = own()
    module.faults += [accord.TransientError("busy", retry_after=0), ConnectionResetError()]
    with accord.model_policy() as spent:
        answer = accord.ask("Who?", model="own_models:Last:Ann")
    assert (answer.answer, spent.calls) == ("I am Ann.", 3)
    module.faults.append(KeyError("choices"))
    with pytest.raises(accord.ModelError, match=r"KeyError: 'choices' \(.*own_models.py, line 20"):
        accord.ask("Why?", model="own_models:Last:Ann")


def test_budgets_hold_though_the_model_counts_no_tokens():
    with accord.model_policy(max_calls=3), pytest.raises(accord.ModelError, match="3 calls"):
        accord.ask("Rain?", model="own_models:Last", depth=2)
    limited = accord.model_policy(max_total_tokens=500)
    with limited as spent, pytest.raises(accord.ModelError, match="500 tokens"):
        accord.ask("Snow?", model="own_models:Last", structure="two-way-pool:20")
    assert 0 < spent.tokens <= 500


def test_likelihoods_are_scaled_to_sum_to_1():
    for _ in ("asked", "cached"):
        answer = accord.ask("Rain?", ["yes", "no"], model="own_models:Scoring")
        assert (answer.likelihoods, answer.tokens) == ({"yes": 0.75, "no": 0.25}, 8)


def test_a_class_sets_its_concurrency_window_and_timeout():
    module = own()
    accord.ask("Rain? " * 1000, model="own_models:Narrow", structure="vote:7")
    assert module.Narrow.most == 2
    assert all(len(each.messages[-1]["content"]) < 3 * 400 for each in module.log)
    with accord.model_policy(retries=0), pytest.raises(accord.ModelError, match=r"of 0\.5 s"):
        accord.ask("Rain?", model="own_models:Narrow:stalls")


REPLIES = "async def reply(self, request): return "


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "define `async def reply`"),
        ("def reply(self, request): return Reply('yes')", "write `async def reply`"),
        (f"{REPLIES}'yes'", "Return an accord.Reply"),
        (f"{REPLIES}Reply(None)", "text: should be a valid string"),
        (f"{REPLIES}Reply('yes', -1)", "prompt_tokens"),
        (f"{REPLIES}Reply('', likelihoods=[1])", "for 2 choices"),
        (f"{REPLIES}Reply('', likelihoods=[0, 0])", "not all zero"),
        (f"{REPLIES}Reply('', likelihoods=[-0.1, -2.3])", r"likelihoods\[0\]"),
        (f"{REPLIES}1\n    concurrency = 0", "concurrency"),
        (f"{REPLIES}1\n    def __init__(self): pass", "TypeError"),
        (f"{REPLIES}1\n    async def open(self): pass", "without async"),
        (f"{REPLIES}1\n    def open(self): {{}}['ACME_KEY']", "ACME_KEY"),
    ],
)
def test_a_faulty_class_is_explained(body, message):
    Path("faulty.py").write_text(f"from accord import Model, Reply\nclass M(Model):\n    {body}\n")
    with pytest.raises(accord.InputError, match=message):
        accord.ask("Rain?", ["yes", "no"], model="faulty:M")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("llama3:8b", "openai:NAME"),
        ("opnai:gpt4", "openai:NAME.*No module named 'opnai'"),
        ("own_models:Lest", "no class 'Lest'.*Last"),
        ("own_models:Path", "subclass accord.Model"),
    ],
)
def test_a_wrong_name_is_refused_as_the_negotiator_is_built(name, message):
    with pytest.raises(accord.InputError, match=message):
        accord.negotiator(f"llm:model={name}")


def test_it_is_found_from_a_notebook():
    async def cell():
        return accord.ask("Who?", model="own_models:Last:Ann")

    assert asyncio.run(cell()).answer == "I am Ann."


def test_it_plays_in_a_study_which_keeps_versions_apart(run):
    Path("study.toml").write_text(
        'repetitions = 2\ndomains = ["linear"]\n'
        'pairings = [["llm:model=own_models:Last", "conceder"]]\n'
    )
    command = ("run", "study.toml", "--out", "out", "--jobs", 1)
    assert run(*command)[0] == 0
    assert "own_models" not in sys.modules
    rows = accord.studies.read("out")
    assert (set(rows["status"]), rows["calls"].min() > 0) == ({"ok"}, True)
    Path("own_models.py").write_text(f"{SOURCE}\nLast.version = '2'\n")
    status, _, errors = run(*command)
    assert (status, "--rerun-changed" in errors) == (2, True)


def test_a_store_from_someone_else_cannot_name_a_class():
    with registered_only(), pytest.raises(accord.InputError, match="code outside Accord"):
        accord.negotiator("llm:model=own_models:Last")
    assert not Path("imported").exists()


def test_nor_can_a_trial_that_is_replayed_from_one(tmp_path):
    config = {"domain": "linear", "agents": ["llm:model=own_models:Last"] * 2}
    task = Task("negotiation", config, [str(tmp_path)], 60, False, own_code=False)
    with closing(Sandbox()) as sandbox, pytest.raises(accord.AccordError, match="outside Accord"):
        sandbox.run(Batch(task, {}, [0]))
    assert not Path("imported").exists()
