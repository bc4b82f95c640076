"""What real servers do, in the words of their own errors, on a server of ours on loopback."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

import accord
from accord.language.wrappers import retrying
from tests.language.server import KEY, completion, prompt_of, raw, status

PROSE = "Yes, that is a good question. He never read it, so he cannot know."


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "_FIRST_WAIT", 0.001)


def ask(question="Is it?", **settings):
    return accord.ask(question, ["yes", "no"], model="openai:m", **settings)


def limit_of(body):
    return body.get("max_tokens") or body["max_completion_tokens"]


def message(finish="stop", usage=None, **fields):
    choice = {"message": fields, "finish_reason": finish}
    return raw(json.dumps({"choices": [choice], "usage": usage}))


def gemini(text):
    error = [{"error": {"code": 400, "message": text, "status": "INVALID_ARGUMENT"}}]
    return lambda handler: handler.answer(400, json.dumps(error))


@pytest.mark.parametrize(
    "refusal",
    [
        status(403, "You are not allowed to request logprobs from this model"),
        gemini("Logprobs is not enabled for models/gemini-2.5-flash"),
        raw('{"error": {"code": 400, "message": "logprobs are not supported"}}'),
    ],
)
def test_refused_logprobs_are_left_out_from_then_on(server, refusal):
    server.respond = lambda body: refusal if "logprobs" in body else "no"
    assert ask().answer == ask(seed=1).answer == "no"
    assert ["logprobs" in body for body in server.received] == [True, False, False]
    assert {"seed", "temperature"} <= set(server.received[-1])


def test_a_models_name_is_not_taken_for_a_field(server):
    server.respond = lambda body: status(403, "No access to org/Seed-36B")
    with pytest.raises(accord.InputError, match="No access"):
        accord.ask("Why?", model="openai:org/Seed-36B")
    assert len(server.received) == 1


@pytest.mark.parametrize(
    "refusal",
    [
        gemini("The input token count (340) exceeds the maximum number of tokens allowed (300)."),
        status(400, "Input prompt (340 tokens) is too long and exceeds limit of 300"),
        status(500, "the request exceeds the available context size, try increasing it"),
        status(422, "`inputs` tokens + `max_new_tokens` must be <= 300"),
        raw('{"error": {"code": "context_length_exceeded", "message": "Too much."}}'),
    ],
)
def test_each_servers_words_for_a_long_prompt_lead_to_trimming(server, refusal):
    server.respond = lambda body: refusal if len(prompt_of(body)) > 1000 else "no"
    answer = ask("word " * 300)
    assert (answer.answer, answer.events[0].kind) == ("no", "trimmed")
    assert len(prompt_of(server.received[-1])) > 700


def test_a_limit_that_reasoning_reaches_is_raised_and_stays_raised(server):
    def reasoner(body):
        if "max_tokens" in body:
            return status(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if limit_of(body) < 3000:
            return status(
                400,
                "Could not finish the message because max_tokens or model output limit was "
                "reached. Please try again with higher max_tokens.",
            )
        return "no"

    server.respond = reasoner
    assert ask().answer == "no"
    server.received = []
    later = ask(seed=1, depth=1)
    assert (later.answer, later.calls, len(server.received)) == ("no", 3, 3)
    with accord.model_policy(offline=True):
        assert ask().answer == "no"


@pytest.mark.parametrize(
    "words",
    [
        "'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum "
        "context length is 4096 tokens and your request has {prompt} input tokens "
        "({limit} > 4096 - {prompt}).",
        "This model's maximum context length is 4096 tokens. However, you requested {total} "
        "tokens ({prompt} in the messages, {limit} in the completion).",
        "This model's maximum context length is 4096 tokens. However, you requested {limit} "
        "output tokens and your prompt contains at least {least} input tokens.",
    ],
)
def test_the_limit_on_the_reply_gives_way_before_the_prompt(server, words):
    def vllm(body):
        prompt, limit = len(prompt_of(body)) // 4, limit_of(body)
        counts = {"prompt": prompt, "limit": limit, "total": prompt + limit, "least": 4097 - limit}
        return status(400, words.format(**counts)) if prompt + limit > 4096 else "no"

    server.respond = vllm
    fitting = "word " * 2000
    assert [event.kind for event in ask(fitting, max_tokens=4000).events] == ["reply"]
    assert fitting.strip() in prompt_of(server.received[-1])
    assert limit_of(server.received[-1]) >= 1000
    assert ask("word " * 4000).events[0].kind == "trimmed"
    assert limit_of(server.received[-1]) == 128


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: 9000. This model supports at most 4096 completion tokens.",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]",
        "`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` "
        "is less than the `context_window` for this model",
    ],
)
def test_a_limit_above_the_models_own_is_lowered_to_it(server, words):
    server.respond = lambda body: status(400, words) if limit_of(body) > 4096 else "no"
    assert ask(max_tokens=9000).answer == ask(max_tokens=9000, seed=1).answer == "no"
    assert [body["max_tokens"] for body in server.received] == [9000, 4096, 4096]


def ollama(window, kept, characters=4):
    """Says no if it saw the start of the prompt, of which it keeps `kept` tokens if it must cut."""

    def respond(body):
        count = len(prompt_of(body)) // characters
        usage = {"prompt_tokens": kept if count > window else count, "completion_tokens": 1}
        return message(content="yes" if count > window else "no", usage=usage)

    return respond


@pytest.mark.parametrize(
    ("window", "kept", "tokens"),
    [(2048, 2048, 2100), (2048, 2048, 20_000), (4096, 2050, 4200), (700, 700, 1000)],
)
def test_a_prompt_that_the_server_cuts_in_silence_is_trimmed(server, window, kept, tokens):
    server.respond = ollama(window, kept)
    answer = ask("why " * tokens)
    assert (answer.answer, answer.events[0].kind) == ("no", "trimmed")


@pytest.mark.parametrize(("characters", "calls"), [(4, 2), (7, 3)])
def test_a_whole_prompt_is_never_trimmed_and_rarely_checked(server, characters, calls):
    server.respond = ollama(10**6, 0, characters)
    for seed in (0, 1, 0):
        assert [event.kind for event in ask("why " * 1200, seed=seed).events] == ["reply"]
    assert len(server.received) == calls


def test_a_stored_reply_to_a_prompt_that_was_cut_is_asked_for_again(server, tmp_path):
    server.respond = lambda body: "yes"
    with accord.model_policy(cache=tmp_path / "old.sqlite"):
        ask("why " * 5000)
        with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
            old = {"text": "yes", "prompt_tokens": 2048, "cut_off": False, "trimmed": None}
            connection.execute("UPDATE replies SET reply = ?", (json.dumps(old),))
        server.respond = ollama(2048, 2048)
        assert ask("why " * 5000).answer == "no"


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
def test_an_address_with_a_query(server, monkeypatch, path):
    def azure(handler):
        seen.append((handler.path, handler.headers["api-key"]))
        completion("Since 2024-10-21.")(handler)

    seen, server.faults = [], [azure]
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}{path}?api-version=2024-10-21")
    assert accord.ask("When?", model="openai:m").answer == "Since 2024-10-21."
    ((asked, key),) = seen
    assert re.fullmatch(r"/\w+/v1/chat/completions\?api-version=2024-10-21", asked)
    assert key == KEY


@pytest.mark.parametrize("refuses", [True, False])
def test_instructions_reach_a_template_without_a_system_role(server, refuses):
    def template(body):
        if refuses and body["messages"][0]["role"] == "system":
            return status(400, "System role not supported")
        seen = [each["content"] for each in body["messages"] if each["role"] == "user"]
        return "no" if seen[0].startswith("You read with care") else "yes"

    server.respond = template
    assert ask().answer == "no"


@pytest.mark.parametrize(
    ("fault", "code", "cause"),
    [
        (status(402, "Insufficient Balance"), 3, "Insufficient Balance"),
        (raw('{"error": {"code": 402, "message": "Out of credits"}}'), 3, "Out of credits"),
        (raw('{"error": {"code": 401, "message": "Key disabled"}}'), 2, "Key disabled"),
        (raw('{"error": "Model is unloaded"}'), 3, "Model is unloaded"),
        (raw('{"object": "error", "message": "No such model", "code": 404}'), 2, "No such model"),
        (
            raw(
                '{"choices": [{"message": {"content": "yes"}, "finish_reason": "error", '
                '"error": {"code": 502, "message": "Provider went away"}}]}'
            ),
            3,
            "Provider went away",
        ),
        (message(content=None, refusal="I cannot say no to that"), 1, "I cannot say no to that"),
        (message(content=[{"type": "refusal", "refusal": "No, sorry"}]), 1, "No, sorry"),
        (message("content_filter", content="yes"), 1, "content filter"),
        (status(403, "Your input was flagged for violence"), 1, "content filter"),
    ],
)
def test_the_servers_own_cause_is_given(run, server, fault, code, cause):
    server.respond = lambda body: fault
    found, out, errors = run(
        "ask", "Is it?", "--choices", "yes,no", "--model", "openai:m", "--retries", 0
    )
    assert (found, out, cause in errors) == (code, "", True)
    assert ("Check" in errors) == (code == 2)


def test_content_in_parts_is_its_text(server):
    parts = [{"type": "text", "text": "It is "}, {"type": "text", "text": "late."}]
    server.faults = [message(content=parts)]
    assert accord.ask("Why?", model="openai:m").answer == "It is late."


def structured(body):
    (labels,) = body["response_format"]["json_schema"]["schema"]["properties"].values()
    return json.dumps({"answer": labels["enum"][-1]})


@pytest.mark.parametrize("prose", [PROSE, "Yes, well asked. He never read it, so no.", "Hard."])
def test_prose_is_settled_by_structured_output(server, prose):
    server.respond = lambda body: structured(body) if "response_format" in body else prose
    assert (ask().answer, len(server.received)) == ("no", 2)
    assert (PROSE in prompt_of(server.received[1])) == (prose == PROSE)
    with accord.model_policy(offline=True):
        assert ask().answer == "no"


@pytest.mark.parametrize(
    "under_a_schema",
    [
        status(400, "This response_format type is unavailable now"),
        status(400, "Grammar error"),
        "No, he never read it.",
        message(content="", reasoning_content='{"answer": "yes"}'),
    ],
)
def test_a_server_without_structured_output_is_asked_for_it_once(server, under_a_schema):
    server.respond = lambda b: under_a_schema if "response_format" in b else "No, he never read it."
    assert ask().answer == ask(seed=1).answer == "no"
    assert sum("response_format" in body for body in server.received) == 1


@pytest.mark.parametrize("text", ["No.", "<answer>no</answer>", r"\boxed{no}", '{"answer": "no"}'])
def test_a_plain_choice_takes_one_call(server, text):
    server.respond = lambda body: text
    assert (ask().answer, len(server.received)) == ("no", 1)


def test_a_written_offer_that_first_repeats_another_is_asked_for_again(server):
    def writer(body):
        prompt = prompt_of(body)
        if "Write your offer" not in prompt:
            return re.search(r"(?m)^([A-Z])\. Make an offer", prompt)[1]
        first, *_, last = re.findall(r"(?m)^(.*) \(worth \S+ to you\)$", prompt)
        offers.append(json.loads(last))
        return last if "more than one offer" in prompt else f"Not {first}, but {last}"

    offers, server.respond = [], writer
    agents = ["llm:model=openai:m,offers=written,talk=false,notes=false", "hardliner"]
    assert accord.negotiate("linear", agents, rounds=2).to_dict()["offers"][0] == offers[-1]
