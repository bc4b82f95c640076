"""A study with one cell for each kind of trial, and a server to show it."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from accord.studies.plan import Cell
from accord.studies.runner import RunOptions, run_plan
from accord.studies.study_file import plan_study

ROOT = Path(__file__).parents[2]
MARKUP = '<img src=x onerror="alert(1)"><b id="injected">'
DEMO = ROOT / "src" / "accord" / "energy" / "example" / "demo.toml"
CAMPUS = f"campus:scenario={DEMO}"
AUCTION = ROOT / "examples" / "auction"

_LLM = "llm:model=openai:any"
_GAMES = {
    "energy": ("energy-trails:boards=2", "tom:order=1", "tom:order=2"),
    "colored": ("colored-trails", "tom:order=2", "tom:order=1"),
    "issues": ("phone.toml", "bayes", "frequency"),
    "three seats": ("linear:seats=3,issues=3", "boulware", "conceder", "linear"),
    "arguments": ("queue-stack:round=3", "arguing", "arguing"),
    "gdl": ("centipede", "conceder", "linear"),
    "llm": ("phone.toml", f"{_LLM},structure=vote:3,talk=false,notes=false", "conceder"),
    "public goods": ("public-goods:rounds=2", f"{_LLM},depth=1", _LLM, "free-rider"),
    "voting": ("voting:rounds=1", _LLM, _LLM, _LLM),
    "one-shot": ("one-shot", "tom:order=1", "conceder"),
    "rounds": ("queue-stack-game:rounds=3", "arguing", "arguing"),
    "match": ("gdl-match:game=prisoners-dilemma", "conceder", "linear"),
    "campus": (CAMPUS, *["tom:order=1"] * 3),
    "own code": ("linear:issues=2", "tests.scripted:Dice", "boulware"),
    "failure": ("linear:issues=2", "tests.scripted:Broken", "boulware"),
}
KINDS = [*_GAMES, "questions", "production", "mediated", "scene", "needs"]


PICNIC = """\
kind = "issues"
name = "picnic"
issues = { food = ["pie", "salad", "soup"], place = ["beach", "park"] }
forbidden = [{ food = "soup", place = "beach" }]

[profiles.ann]
reservation = 30
discount = 0.3
points = { food = [40, 10, 60], place = [40, 0] }

[profiles.bob]
reservation = 10
discount = 0.8
points = { food = [20, 60, 0], place = [10, 40] }
"""
"""Ann's best deal is forbidden, and Bob's is worse for her than none."""


def run_every_kind(folder, encoder):
    """It keeps no events, so that each replay must make them again. Returns the store's folder."""
    phone = (ROOT / "examples" / "mobile-phone.toml").read_text()
    (folder / "phone.toml").write_text(phone.replace('"Apple"', f"'{MARKUP}'"))
    (folder / "campers.jsonl").write_text("\n".join(map(json.dumps, _campers())))
    studies = [{"domains": game[0], "pairings": [list(game[1:])]} for game in _GAMES.values()]
    studies[0] |= {"games": 2, "repetitions": 2}
    studies.append({"questions": "paper", "items": 2, "agents": f"{_LLM},depth=2"})
    plans = list(map(plan_study, studies))
    production = "argumentation-queue-stack"
    cells = [
        *(plan.cells[0] for plan in plans),
        _cell(production, domain="queue-stack", seats=["arguing", "proposing"]),
        _cell(production, domain="queue-stack", seats=None),
        _dialogues("frequency", ROOT / "examples" / "dialogues.jsonl", folder, {}),
        _dialogues("hybrid", "campers.jsonl", folder, {"epochs": 1, "encoder": str(encoder)}),
    ]
    plan = replace(plans[0], seed=7, cells=tuple(cells), folder=folder, uses_models=True)
    plan = replace(plan, spec={"title": f"Every kind {MARKUP}"})
    assert run_plan(plan, folder / "study", RunOptions(jobs=1)).failed == 1
    return folder / "study"


def _cell(trial, **config):
    return Cell(trial, config, {"domain": config["domain"]}, 1)


def _dialogues(model, data, folder, recipe):
    config = {"model": model, "data": str(data), "most_dialogues": None, "recipe": recipe}
    config |= {"utility": None, "checkpoints": str(folder / "models")}
    return Cell("mental-state-ablation", config, {"model": model}, 1)


def _campers():
    things = ["food", "water", "firewood"]
    for number, order in enumerate([*permutations(things)] * 2):
        needs = {"first camper": order, "second camper": order[::-1]}
        yield {
            "scene": {
                "name": f"campsite {number}",
                "characters": [{"name": name, "priorities": own} for name, own in needs.items()],
                "things": [{"name": name} for name in things],
            },
            "turns": [
                {"speaker": name, "text": f"I need {own[0]} most, and {own[2]} least."}
                for name, own in needs.items()
            ],
        }


class Server:
    def __init__(self, printed, folder):
        self.printed, self.url, self.folder = printed, printed.partition("?")[0], folder
        [self.token] = parse_qs(urlsplit(printed).query).get("token", [""])

    def fetch(self, path, body=None, **headers):
        """The status, the headers and the bytes of the answer."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        data = None if body is None else json.dumps(body).encode()
        usual = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(self.url + path, data, usual | headers)
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            return answer.status, answer.headers, answer.read()

    def ask(self, path, body=None):
        status, _, content = self.fetch(f"api/{path}", body)
        assert status == 200, content
        return json.loads(content)

    def refusal(self, path, body=None):
        status, _, content = self.fetch(f"api/{path}", body)
        assert status == 400, content
        return json.loads(content)["error"]


@contextmanager
def serving(folder, *arguments):
    """The real command, which must end quietly at Ctrl-C."""
    command = [sys.executable, "-m", "accord", "serve", "--port", "0", "--json"]
    path = os.pathsep.join(
        filter(None, (os.environ.get("PYTHONPATH"), str(ROOT), str(AUCTION), str(folder)))
    )
    own = {key: value for key, value in os.environ.items() if not key.startswith("OPENAI_")}
    with subprocess.Popen(
        [*command, *map(str, arguments)],
        cwd=folder,
        env={**own, "PYTHONPATH": path},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], folder)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                status = process.wait(30)
            finally:
                process.kill()
        assert status == 0
