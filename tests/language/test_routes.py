import json

import pytest

import accord
from accord.studies import run
from tests.language.server import KEY, ChatServer, status

OTHER_KEY = "sk-other-0b7e55d1c9aa4312"
ASKED = {"question": "Is it so?", "choices": ["yes", "no"], "model": "openai:m"}


@pytest.fixture
def other(monkeypatch):
    """A second server on loopback, which is named `lab`."""
    with ChatServer() as other:
        monkeypatch.setenv("LAB_BASE_URL", other.url)
        monkeypatch.setenv("LAB_API_KEY", OTHER_KEY)
        yield other


def test_a_named_server_gets_its_own_key_and_effort(server, other):
    accord.ask(**ASKED, server="lab", effort="LOW")
    accord.ask(**ASKED)
    assert [body["model"] for body in (*server.received, *other.received)] == ["m", "m"]
    assert other.received[0]["reasoning_effort"] == "low"
    assert "reasoning_effort" not in server.received[0]
    assert other.headers[0]["authorization"] == f"Bearer {OTHER_KEY}"
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("by_name", [True, False])
@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_nothing_of_the_usual_server_goes_to_another(server, other, monkeypatch, by_name, spelling):
    monkeypatch.delenv("LAB_API_KEY")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{spelling}: Bearer {KEY}\nx-gateway : {KEY}")
    for name in ("ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    accord.ask(**ASKED, server="lab" if by_name else other.url)
    assert (len(other.headers), server.headers) == (1, [])
    assert KEY not in json.dumps(other.headers)


@pytest.mark.parametrize("query", ["", "?api-version=1"])
def test_a_redirect_takes_no_key_along(server, other, monkeypatch, query):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + query)
    server.faults = [status(307, Location=f"{other.url}/chat/completions")]
    if query:
        with pytest.raises(accord.InputError, match="HTTP 307"):
            accord.ask(**ASKED)
    else:
        accord.ask(**ASKED)
    assert len(other.headers) == (not query)
    assert KEY not in json.dumps(other.headers)


def test_each_server_and_effort_has_its_own_cached_replies(server, other):
    for _ in range(2):
        for settings in ({}, {"server": "OpenAI"}, {"effort": "low"}, {"server": "lab"}):
            accord.ask(**ASKED, **settings)
    assert (len(server.received), len(other.received)) == (2, 1)


def test_an_effort_is_never_dropped_in_silence(server):
    server.respond = lambda body: status(400, "Unsupported parameter: 'reasoning_effort'")
    with pytest.raises(accord.InputError, match="Choose another effort"):
        accord.ask(**ASKED, effort="high")
    assert len(server.received) == 1


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("llm:effort=low", "need a model on a server"),
        ("llm:model=openai:m,effort=hard", "'low', 'medium', 'high'"),
        ("llm:model=openai:m,server=127.0.0.1:80", "give a name, such as local"),
        ("llm:model=openai:m,server=http://me:pw@127.0.0.1/v1", "no password or query"),
        ("llm:model=openai:m,server=http://127.0.0.1/v1?key=1", "no password or query"),
    ],
)
def test_a_bad_route_is_refused_before_any_call(spec, cause):
    with pytest.raises(accord.InputError, match=cause):
        accord.negotiator(spec)


def test_a_name_without_an_address_does_not_fall_back_on_the_usual_server(server, monkeypatch):
    monkeypatch.setenv("NOWHERE_API_KEY", OTHER_KEY)
    with pytest.raises(accord.InputError, match="needs its address in NOWHERE_BASE_URL"):
        accord.ask(**ASKED, server="nowhere")
    assert server.received == []


def test_a_refused_key_is_named_by_its_variable_and_hidden(other):
    other.faults = [status(401, f"Wrong key {OTHER_KEY}")]
    with pytest.raises(accord.InputError, match=r"Wrong key \[hidden\].*Check LAB_API_KEY"):
        accord.ask(**ASKED, server="lab")


def test_a_study_notices_that_a_named_server_has_changed(server, other, monkeypatch, tmp_path):
    study = {"questions": "paper", "items": 1, "agents": ["llm:model=openai:m,server=lab"]}
    run(study, tmp_path, jobs=1)
    assert other.received
    assert server.received == []
    monkeypatch.setenv("LAB_BASE_URL", server.url)
    with pytest.raises(accord.InputError, match=r"another version.*server lab"):
        run(study, tmp_path, jobs=1)
