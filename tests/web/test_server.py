"""The real command's routes: what they refuse, and what they store."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

import accord
from tests.web.material import ROOT, Server, serving

OWN = "tests.scripted:Dice"
BROKEN = "tests.scripted:Broken"
GAME = {"domain": "casino", "agent": "hardliner", "rounds": 4}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    study = {"domains": "linear:issues=2", "pairings": [[OWN, "conceder"]], "repetitions": 120}
    accord.studies.run(study, folder / "study", jobs=1, progress=False)
    offered = ("--agent", BROKEN, "--domain", "linear:seats=3,issues=2")
    with serving(folder, "study", "--own-code", "--seed", 1, *offered) as server:
        yield server


def table(site, **terms):
    return f"play/{site.ask('play', GAME | terms)['token']}"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "example@127.0.0.1"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
    ],
)
def test_only_its_own_page_is_answered(site, headers, status):
    assert site.fetch("api/stores", **headers)[0] == status
    assert site.fetch("api/play", GAME, **headers)[0] == status


def test_every_route_needs_the_token(site):
    path = table(site)
    stores = ["stores", "stores/study", "stores/study/0", "stores/study/0/0", "stores/study/0/0/0"]
    stores += [f"{stores[-1]}/panels/0", "play/details?domain=casino"]
    requests = [(f"api/{each}", None) for each in (*stores, "play", path)]
    requests += [("api/play", GAME), (f"api/{path}/appraisal", {"codes": [0, 0, 0]})]
    requests += [(f"api/{path}/moves", {"move": 0, "act": "propose", "codes": [3, 3, 3]})]
    for given in ("", "Bearer ", f"Bearer {site.token[:-1]}", "Bearer \xe9"):
        for route, body in [*requests, ("a/route/added/later", None)]:
            status, _, content = site.fetch(route, body, Authorization=given)
            assert (status, list(json.loads(content))) == (401, ["error"]), route
    assert {site.fetch(route, body)[0] for route, body in requests} == {200}
    assert site.fetch(f"api/stores?token={site.token}", Authorization="")[0] == 200


def test_the_page_is_sent_no_token_and_passes_none_on(site):
    status, headers, content = site.fetch(f"?token={site.token}", Authorization="")
    assert (status, headers["Referrer-Policy"], headers["Set-Cookie"]) == (200, "no-referrer", None)
    assert content == site.fetch("", Authorization="")[2]


def test_the_token_is_in_no_command_line_and_no_log(site, tmp_path):
    pty = pytest.importorskip("pty")
    os.mkfifo(tmp_path / "arguments")
    (tmp_path / "browser").write_text('#!/bin/sh\necho "$@" > arguments\n')
    (tmp_path / "browser").chmod(0o700)
    ours, terminal = pty.openpty()
    with (
        open(ours) as screen,  # noqa: PTH123
        subprocess.Popen(
            [sys.executable, "-m", "accord", "serve", "--port", "0", "--json", "--seed", "1"],
            cwd=tmp_path,
            env=os.environ | {"BROWSER": str(tmp_path / "browser")},
            stdout=terminal,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as process,
    ):
        try:
            server = Server(json.loads(screen.readline())["url"], tmp_path)
            opened = urlsplit((tmp_path / "arguments").read_text().strip())
            assert (opened.scheme, opened.query) == ("file", "")
            assert server.printed in Path(opened.path).read_text()
            assert Path(opened.path).stat().st_mode & 0o077 == 0
            assert server.fetch(f"?token={server.token}")[0] == 200
        finally:
            process.send_signal(signal.SIGINT)
        process.wait(30)
        os.write(terminal, b"nothing else\n")
        os.close(terminal)
        assert screen.readline() == "nothing else\n"
    assert len(server.token) >= 32
    assert server.token != site.token
    assert not Path(opened.path).exists()


def test_a_body_must_be_small_json(site):
    assert site.fetch("api/play", GAME, Content_Type="text/plain")[0] == 415
    assert site.fetch("api/play", GAME | {"padding": "x" * 66_000})[0] == 413


def test_the_page_may_load_nothing_from_elsewhere(site):
    status, headers, _ = site.fetch("", Sec_Fetch_Site="cross-site")
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert urlsplit(site.url).hostname == "127.0.0.1"
    assert {site.fetch(path)[0] for path in ("docs", "openapi.json", "%2e%2e/app.py")} == {404}


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"agent": OWN}, "There is no agent"),
        ({"agent": "llm"}, "There is no agent"),
        ({"agent": "tom:order=1,prior=file"}, "There is no agent"),
        ({"domain": str(ROOT / "examples" / "mobile-phone.toml")}, "There is no domain"),
        ({"seat": 2}, "no seat 2"),
        ({"rounds": 10**9}, "rounds: "),
    ],
)
def test_a_request_can_only_choose_from_what_is_offered(site, terms, message):
    assert message in site.refusal("play", GAME | terms)


def test_a_refused_move_leaves_the_game_as_it_was(site):
    path = table(site)
    before = site.ask(path)
    for move, message in [
        ({"act": "accept"}, "cannot accept now"),
        ({"act": "propose", "codes": [0, 0]}, "needs 3 values"),
        ({"act": "propose", "codes": [0, 0, -1]}, "no value of Firewood"),
        ({"act": "withdraw", "move": 1}, "moved on"),
        ({"act": "shout"}, "There is no act"),
    ]:
        assert message in site.refusal(f"{path}/moves", {"move": 0} | move)
    assert site.ask(path) == before
    assert "no longer open" in site.refusal("play/unknown")


def test_games_are_stored_like_any_trial(site):
    def play(path, *acts):
        for number, act in enumerate(acts):
            codes = [3, 3, 3] * (act == "propose")
            state = site.ask(f"{path}/moves", {"move": number, "act": act, "codes": codes})
        assert site.ask(path) == state
        return state["stored"]

    first, second = table(site), table(site)
    stored = [
        play(second, "propose", "propose"),
        play(table(site, agent="conceder", seat=1), "accept"),
        play(first, "withdraw"),
        play(table(site, agent=BROKEN), "propose"),
    ]
    cells = [row["address"] for row in site.ask("stores/games")["rows"]]
    assert stored == [[cells[0], 0], [cells[1], 0], [cells[0], 1], [cells[2], 0]]
    games = site.folder / "accord-games"
    rows = accord.studies.read(games)
    assert rows["outcome"].to_list() == ["timeout", "withdrawal", "agreement", None]
    assert accord.studies.report(games)["failed"] == 1
    deal = accord.studies.events(games, 1, 0)[-1].payload["deal"]
    assert accord.load("casino", rows["seed"][2]).utility(1, deal) == rows["utility_1"][2]
    assert site.ask("stores/games/2/0/0")["events"][-1]["kind"] == "failure"


def test_one_agent_takes_all_the_other_seats(site):
    state = site.ask(table(site, domain="linear:seats=3,issues=2", seat=2))
    assert state["seats"] == ["hardliner", "hardliner", "person"]
    assert [event["actor"] for event in state["events"]] == [None, 0, 1]


def test_every_opponent_on_offer_answers(site):
    for domain in site.ask("play")["domains"]:
        details = site.ask(f"play/details?{urlencode({'domain': domain['name']})}")
        for agent in set(details["agents"]) - {BROKEN}:
            state = site.ask(table(site, domain=domain["name"], agent=agent, seat=1))
            if "stored" in state:  # It may walk away at once.
                state = site.ask("stores/games/{}/{}/0".format(*state["stored"]))
            assert state["events"][-1]["kind"] != "failure", (domain["name"], agent)
            if domain["name"] not in ("one-shot", "queue-stack-game", "public-goods", "voting"):
                assert any(event["actor"] == 0 for event in state["events"]), (domain, agent)


def test_trials_come_a_page_at_a_time(site):
    pages = [site.ask(f"stores/study/0?offset={offset}") for offset in (0, 50, 100)]
    assert [row["repetition"] for page in pages for row in page["rows"]] == list(range(120))
    assert site.ask("stores/study/0?failed=true")["total"] == 0


@pytest.mark.parametrize(
    "path",
    [
        "1",
        "-1",
        "0/120",
        "0/0/1",
        "0/0/0?seat=2",
        f"0/{10**30}",
        "0/0/0/panels/999",
        "0/0/0/stages/0",
    ],
)
def test_what_the_store_lacks_is_refused(site, path):
    assert re.search("has no", site.refusal(f"stores/study/{path}"))


def test_with_own_code_a_trial_is_run_again_from_its_seed(site):
    replay = site.ask("stores/study/0/7/0")
    direct = accord.negotiate("linear:issues=2", [OWN, "conceder"], replay["seed"])
    payloads = [event.to_dict()["payload"] for event in direct.events]
    assert [event["payload"] for event in replay["events"]] == json.loads(json.dumps(payloads))


def test_mistakes_are_refused_before_it_listens(site, run, tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in [
            (["nowhere"], "holds no study"),
            (["--games", site.folder / "study"], "holds a study"),
            (["--games", "file"], "is a file"),
            (["--domain", "tests.web.games:Watched"], "only rules that have `choices`"),
            (["--agent", "tomm"], "Did you mean 'tom'"),
            (["--port", taken.getsockname()[1]], "Choose another"),
        ]:
            status, _, errors = run("serve", *arguments)
            assert (status, message in errors) == (2, True), errors
