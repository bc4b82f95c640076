"""A model's thinking is never its answer, and never reaches another mind."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import accord
from tests.language.scripted import RELEASED_PROMPTS
from tests.language.server import completion, prompt_of, raw, sensible

THOUGHT = "Yes. The answer is yes. My secret is to keep every coin. "
STYLES = {
    "opened by the template": "{thought}\n</think>\n\n{answer}",
    "in tags": "<think>{thought}</think>{answer}",
    "twice": "{thought}</think>{thought}<think>{thought}</think>{answer}",
    "after a word": "Well. <think>{thought}</think>{answer}",
    "gemma": "<|channel>thought\n{thought}<channel|>{answer}",
    "gemma at google": "<thought>{thought}</thought>{answer}",
    "magistral": "[THINK]{thought}[/THINK]{answer}",
    "harmony": "<|channel|>analysis<|message|>{thought}<|end|><|start|>assistant"
    "<|channel|>final<|message|>{answer}",
    "harmony without tokens": "analysis{thought}assistantfinal{answer}",
}


def thinker(style, repeats, answer=sensible):
    """It writes a token for every four characters, and stops at the limit."""

    def respond(body):
        text = STYLES[style].format(thought=THOUGHT * repeats, answer=answer(body))
        room = 4 * body["max_tokens"]
        return completion(text[:room], "length" if len(text) > room else "stop")

    return respond


def ask(choices=None, **settings):
    return accord.ask("Is it?", choices, model="openai:m", **settings)


@pytest.mark.parametrize("repeats", [1, 160])
@pytest.mark.parametrize("style", STYLES)
def test_only_what_follows_the_thinking_is_the_answer(server, style, repeats):
    server.respond = thinker(style, repeats, lambda body: "no")
    answers = ask(["yes", "no"]), ask()
    assert [answer.answer for answer in answers] == ["no", "no"]
    assert not any("secret" in json.dumps(answer.to_dict()) for answer in answers)


@pytest.mark.parametrize("repeats", [1, 30])
def test_no_player_or_sub_agent_hears_thinking(server, repeats):
    server.respond = thinker("opened by the template", repeats)
    agents = ["llm:model=openai:m,depth=1", "llm:model=openai:m"]
    result = accord.play_society("voting:rounds=1", agents)
    posts = [event.payload["text"] for event in result.events if event.kind == "post"]
    assert (result.failures, [post[:6] for post in posts]) == (0, ["Remark"] * 2)
    assert "secret" not in json.dumps([result.to_dict(), server.received])
    with accord.model_policy(offline=True):
        assert accord.play_society("voting:rounds=1", agents).events == result.events


def test_a_negotiator_makes_no_move_that_it_only_thought_of(server):
    def respond(body):
        lines = prompt_of(body).splitlines()
        walk, offer = (next(x[0] for x in lines if word in x) for word in (". Walk", ". Offer"))
        return f'{{"answer": "{walk}"}} would be rash.</think>{offer}'

    server.respond = respond
    agents = ["llm:model=openai:m,talk=false,notes=false", "hardliner"]
    assert accord.negotiate("linear", agents, rounds=2).offers


@pytest.mark.parametrize("choices", [(), ("--choices", "yes,no")])
@pytest.mark.parametrize("text", [THOUGHT, f"<think>{THOUGHT}", f"thought\n{THOUGHT}"])
def test_thinking_that_never_ends_is_no_answer(run, server, text, choices):
    server.respond = lambda body: completion(text, "length")
    code, out, errors = run("ask", "Is it?", "--model", "openai:m", *choices)
    assert (code, out, "cut off" in errors, "secret" in errors) == (1, "", True, False)


@pytest.mark.parametrize(
    "fields",
    [
        {"content": "no", "reasoning_content": THOUGHT},
        {"content": "no", "reasoning": THOUGHT},
        {
            "content": [
                {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]},
                {"type": "text", "text": "no"},
            ]
        },
    ],
)
def test_a_server_that_sets_thinking_apart_only_once_it_has_ended(server, fields):
    ended = raw(json.dumps({"choices": [{"message": fields, "finish_reason": "stop"}]}))
    server.respond = lambda b: ended if b["max_tokens"] > 1000 else completion(THOUGHT, "length")
    assert ask().answer == "no"


def test_a_model_that_does_not_think_may_be_cut_off_and_is_probed_once(server):
    def talker(body):
        return "OK" if "word OK" in prompt_of(body) else completion("It is a long st", "length")

    server.respond = talker
    for seed in (0, 1):
        answer = ask(depth=1, seed=seed)
        assert (answer.answer, answer.cut_off, answer.calls) == ("It is a long st", True, 3)
    assert sorted(body["max_tokens"] for body in server.received) == [64] * 4 + [128] * 2 + [2048]


class TestACacheOfFormat1:
    """Its three replies are those of two sub-agents and of their adjudicator, who says no."""

    ASK = ("ask", "Is it?", "--model", "openai:m", "--choices", "yes,no", "--depth", 1)
    ASK += ("--cache", "old.sqlite", "--prompts", RELEASED_PROMPTS)

    @pytest.fixture
    def write(self, run):
        def write(*changes):
            stored = Path(__file__).with_name("cache-format-1.sql").read_text()
            for old, new in changes:
                assert old in stored
                stored = stored.replace(old, new, 1)
            with closing(sqlite3.connect("old.sqlite")) as connection:
                connection.executescript(stored)

        return write

    CUT_OFF = (
        '827962293.", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false',
        '827962293.", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": true',
    )

    def test_is_read_without_its_thinking(self, run, write):
        write(('"No."', f'"{THOUGHT}</think>No."'))
        result = json.loads(run(*self.ASK, "--offline", "--json")[1])
        assert (result["answer"], "secret" in str(result)) == ("no", False)

    def test_replays_a_reply_that_was_cut_off_if_none_shows_thinking(self, run, write):
        write(self.CUT_OFF)
        assert json.loads(run(*self.ASK, "--offline", "--json")[1])["answer"] == "no"

    def test_keeps_back_a_reply_that_may_be_thinking(self, run, write, server):
        write(self.CUT_OFF, ('"No."', '"Hm.</think>No."'))
        code, out, errors = run(*self.ASK, "--offline")
        assert (code, out, "may be thinking" in errors) == (3, "", True)
        server.respond = thinker("opened by the template", 1)
        code, out, _ = run(*self.ASK)
        assert (code, "827962293" in out, "1213944928" in out) == (0, False, True)
        assert "827962293" not in str(server.received)
