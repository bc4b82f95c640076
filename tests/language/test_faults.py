"""The openai: path, through the official client, against a server that goes wrong."""

import json
import math
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from pathlib import Path

import pytest

import accord
from accord.language.backends.server import _retry_after
from accord.language.wrappers import retrying
from tests.language.scripted import RELEASED_PROMPTS
from tests.language.server import KEY, completion, drop, prompt_of, raw, sensible, stall, status

ASK = ("ask", "Is it?", "--model", "openai:m", "--choices", "yes,no")
RETRIED = {
    "429": status(429),
    "500": status(500),
    "stall": stall,
    "dropped connection": drop,
    "half a body": raw('{"choices": [', missing_bytes=50),
    "not JSON": raw("<html>Bad gateway</html>"),
    "no choices": raw('{"choices": []}'),
}
ASKED_AGAIN = {
    "empty": completion(""),
    "null": completion(None),
    "cut off": completion("One might say yes, but", "length"),
    "nonsense": completion("purple monkey dishwasher"),
}


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "_FIRST_WAIT", 0.001)


def ask(**settings):
    return accord.ask("Is it?", ["yes", "no"], model="openai:m", **settings)


@pytest.mark.parametrize("fault", RETRIED)
def test_a_passing_fault_is_retried_visibly(server, caplog, fault):
    server.faults, server.respond = [RETRIED[fault]], lambda body: "No."
    with accord.model_policy(timeout=2 if fault == "stall" else None) as spent:
        answer = ask()
    assert (answer.answer, answer.calls, spent.calls, spent.tokens) == ("no", 1, 2, 25)
    assert [event.kind for event in answer.events] == ["retry", "reply"]
    assert "Retry 1 of 5" in caplog.text
    assert server.received[0] == server.received[1]


@pytest.mark.parametrize("fault", ASKED_AGAIN)
def test_an_unusable_reply_is_asked_for_again(server, fault):
    server.faults, server.respond = [ASKED_AGAIN[fault]], lambda body: "No."
    answer = ask()
    assert (answer.answer, answer.calls, answer.failures) == ("no", 2, 0)
    first, second = server.received
    assert "could not be used" in prompt_of(second)
    assert (second["max_tokens"] > first["max_tokens"]) == (fault == "cut off")


@pytest.mark.parametrize("fault", [*RETRIED, *ASKED_AGAIN])
def test_a_lasting_fault_stops_cleanly_and_no_paid_call_is_repeated(run, server, fault):
    server.faults = [completion("Fine.")] * 2
    server.respond = lambda body: (RETRIED | ASKED_AGAIN)[fault]
    options = ("--depth", 1, "--retries", 1, "--timeout", 2 if fault == "stall" else 60, "--json")
    code, out, errors = run(*ASK, *options)
    assert (code, out) == (3 if fault in RETRIED else 1, "")
    assert ("2 times in a row" if fault in RETRIED else "no usable reply in 3") in errors
    paid = server.received[: 2 if fault in RETRIED else 5]
    server.received, server.respond = [], lambda body: "yes"
    assert json.loads(run(*ASK, *options)[1])["answer"] == "yes"
    assert len(server.received) == 1
    assert server.received[0] not in paid


def test_retry_after_is_honoured_by_every_call(server):
    server.faults = [status(429, Retry_After="0.5")]
    with accord.model_policy(concurrency=1):
        answer = ask(structure="vote:3")
    assert min(server.times[1:]) - server.times[0] >= 0.5
    assert answer.events[0].payload["seconds"] == 0.5


def test_retry_after_in_each_form():
    assert _retry_after({"retry-after": "7"}) == 7
    assert _retry_after({"retry-after-ms": "250"}) == 0.25
    assert _retry_after({"retry-after": formatdate(4e9, usegmt=True)}) > 1e9
    assert [_retry_after({"retry-after": text}) for text in ("soon", "nan", "")] == [None] * 3


def test_waits_double(server, monkeypatch):
    monkeypatch.setattr(retrying, "_FIRST_WAIT", 0.04)
    server.faults = [status(503)] * 3
    waits = [event.payload["seconds"] for event in ask().events[:3]]
    assert waits == pytest.approx([0.04, 0.08, 0.16], rel=0.3)


@pytest.mark.parametrize(
    ("fault", "code", "cause"),
    [
        (status(401, f"Incorrect API key: {KEY}"), 2, "OPENAI_API_KEY"),
        (status(404, "no such model"), 2, "no such model"),
        (status(429, "insufficient_quota"), 3, "quota"),
        (status(429, Retry_After="86400"), 3, "pause of 86,400 s"),
    ],
)
def test_a_hopeless_fault_is_not_retried_and_holds_back_the_rest(run, server, fault, code, cause):
    server.respond = lambda body: fault
    found, _, errors = run(*ASK, "--depth", 4, "--concurrency", 1)
    assert (found, len(server.received)) == (code, 1)
    assert cause in errors
    assert KEY not in errors


def test_concurrency_is_capped(server):
    server.latency = 0.05
    with accord.model_policy(concurrency=3):
        ask(structure="pool:12")
    assert 1 < server.most_under_way <= 3


def test_a_budget_of_calls_is_never_passed_and_the_run_resumes(run, server):
    code, _, errors = run(*ASK, "--depth", 3, "--max-calls", 5)
    assert (code, len(server.received)) == (3, 5)
    assert "--max-calls" in errors
    assert json.loads(run(*ASK, "--depth", 3, "--dry-run", "--json")[1])["calls"] == 10
    result = json.loads(run(*ASK, "--depth", 3, "--max-calls", 10, "--json")[1])
    assert (result["calls"], result["spent"]["calls"], result["spent"]["cached"]) == (15, 10, 5)
    assert len(set(server.answered)) == len(server.answered) == 15


def test_a_budget_of_tokens_is_never_passed(server):
    with (
        accord.model_policy(max_total_tokens=300, concurrency=1) as spent,
        pytest.raises(accord.ModelError, match="300 tokens"),
    ):
        ask(depth=3)
    assert 0 < spent.tokens == 25 * len(server.received) <= 300


@pytest.mark.parametrize("structure", ["tree:3", "vote:4/two-way-pool:2", "dynamic-pool:3"])
def test_a_dry_run_counts_the_most_calls_and_makes_none(run, server, structure):
    counted = json.loads(run(*ASK, "--structure", structure, "--dry-run", "--json")[1])
    assert server.received == []
    assert not Path(os.environ["ACCORD_CACHE"]).exists()
    server.respond = lambda body: sensible({**body, "seed": 0})
    assert ask(structure=structure).calls == counted["calls"]


def test_offline_replays_and_never_calls(run, server):
    assert run(*ASK, "--offline")[0] == 3
    live = json.loads(run(*ASK, "--depth", 1, "--json")[1])
    replayed = json.loads(run(*ASK, "--depth", 1, "--json", "--offline")[1])
    assert (replayed["events"], len(server.received)) == (live["events"], 3)


def test_likelihoods_are_used_where_the_server_gives_them(server):
    def scored(text, **chances):
        top = [{"token": token, "logprob": math.log(p)} for token, p in chances.items()]
        return completion(text, logprobs={"content": [{**top[0], "top_logprobs": top}]})

    server.faults = [scored("No", No=0.5, no=0.25, Yes=0.2), scored("No", No=0.4, The=0.6)]
    assert ask().likelihoods == pytest.approx({"yes": 0.2 / 0.95, "no": 0.75 / 0.95})
    assert ask(seed=1).likelihoods is None


def test_fields_that_a_server_refuses_are_left_out(server):
    def fussy(body):
        for field in ("max_tokens", "logprobs", "temperature"):
            if field in body:
                return status(400, f"Unsupported parameter: '{field}'")
        return "yes"

    server.respond = fussy
    assert ask().answer == ask(seed=1).answer == "yes"
    assert len(server.received) == 5
    assert set(server.received[-1]) == {"model", "messages", "seed", "max_completion_tokens"}


def test_a_prompt_past_the_servers_window_is_trimmed(server):
    too_long = status(400, "This model's maximum context length is 300 tokens")
    server.respond = lambda body: too_long if len(prompt_of(body)) > 1000 else "Fine."
    assert accord.ask("word " * 1000, model="openai:m").events[0].kind == "trimmed"
    server.received = []
    assert accord.ask("word " * 1000, model="openai:m", window=400).events[0].kind == "trimmed"
    assert len(server.received) == 1


def test_reasoning_is_given_room_and_left_out_of_the_answer(server):
    server.faults = [completion("<think>Maybe yes", "length"), completion("<think>yes?</think>No")]
    assert ask().answer == "no"
    assert server.received[1]["max_tokens"] == 16 * 128


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "needs OPENAI_API_KEY"),
        ({"OPENAI_BASE_URL": "127.0.0.1:8000"}, "should look like"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:port"}, "should look like"),
    ],
)
def test_a_missing_key_or_bad_address(run, monkeypatch, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code, _, errors = run(*ASK)
    assert (code, cause in errors) == (2, True)


def test_a_foreign_or_newer_cache_is_refused_untouched(run, model, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)
    assert "cannot be used as a cache" in run(*ASK, "--cache", "notes.txt")[2]
    assert (tmp_path / "notes.txt").read_text() == "my notes " * 100
    assert run(*ASK, "--cache", "new.sqlite")[0] == 0
    connection = sqlite3.connect(tmp_path / "new.sqlite")
    connection.execute("PRAGMA user_version = 2")
    assert "Upgrade Accord" in run(*ASK, "--cache", "new.sqlite")[2]
    connection.execute("PRAGMA application_id = 5")
    connection.close()
    assert "not a cache of replies" in run(*ASK, "--cache", "new.sqlite")[2]


def test_a_cache_of_format_1_replays(run, tmp_path):
    connection = sqlite3.connect(tmp_path / "old.sqlite")
    connection.executescript(Path(__file__).with_name("cache-format-1.sql").read_text())
    connection.close()
    replay = (*ASK, "--depth", 1, "--cache", "old.sqlite", "--offline", "--json")
    assert "the prompts that the cache was made with" in " ".join(run(*replay)[2].split())
    result = json.loads(run(*replay, "--prompts", RELEASED_PROMPTS)[1])
    assert (result["answer"], result["calls"], result["tokens"]) == ("no", 3, 75)


def test_of_two_processes_that_ask_the_same_both_keep_the_reply_that_replays(server):
    def ask():
        return accord.ask("Why?", model="openai:m").answer

    def overtaken(handler):
        with ThreadPoolExecutor(1) as other:
            other.submit(ask).result()
        completion("Second.")(handler)

    server.faults = [overtaken, completion("First.")]
    assert (ask(), ask(), len(server.received)) == ("First.", "First.", 2)


@pytest.mark.parametrize("refusal", ["maximum context length exceeded", "no temperature here"])
def test_a_request_that_is_sent_again_in_another_form_counts(run, server, refusal):
    server.faults = [status(400, refusal)]
    code, _, errors = run("ask", "word " * 500, "--model", "openai:m", "--max-calls", 1)
    assert (code, "budget" in errors, len(server.received)) == (3, True, 1)


def test_a_filtered_prompt_is_a_failure_of_its_node_alone(server):
    filtered = status(400, "The prompt triggered our content_filter")
    server.respond = lambda body: filtered if "negative side" in prompt_of(body) else "Fine."
    answer = accord.ask("Why?", model="openai:m", depth=1)
    assert (answer.answer, answer.failures) == ("Fine.", 1)


def test_options_are_never_trimmed(server):
    choices = [f"{name} " * 30 + "end" for name in ("red", "green", "blue")]
    accord.ask("word " * 1000, choices, model="openai:m", window=440)
    assert all(choice in prompt_of(server.received[0]) for choice in choices)
    with pytest.raises(accord.InputError, match="do not fit"):
        accord.ask("word " * 1000, choices, model="openai:m", window=260)


def test_a_question_in_another_encoding(server):
    with pytest.raises(accord.InputError, match="not UTF-8"):
        accord.ask("caf\udce9", model="openai:m")
