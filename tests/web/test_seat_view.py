"""Two trials that look alike from one seat are sent to it alike, whatever the others' secrets."""

import json
from dataclasses import replace

import pytest

import accord
from accord.studies.plan import Cell
from accord.studies.runner import RunOptions, run_plan
from accord.studies.study_file import plan_study
from tests.web.material import PICNIC, serving


class Steady(accord.Negotiator):
    """Acts the same whatever it wants, and thinks aloud to itself."""

    def __init__(self, secret=0):
        self.secret = secret

    def act(self, turn):
        for _ in range(self.secret):
            self.context.emit("beliefs", {"goals": {str(self.view.utilities.sum()): 1.0}})
        if turn.offers_made == 3:
            return accord.Accept()
        return accord.Propose(self.view.deals[turn.offers_made])


def _negotiation(domain, twin):
    agents = [f"{__name__}:Steady", f"{__name__}:Steady:secret={twin + 1}"]
    return plan_study({"domains": str(domain), "pairings": [agents]}).cells[0]


def _casino(folder, twin):
    second = ("water+food+firewood", "firewood+water+food")[twin]
    return _negotiation(f"casino:first=food+water+firewood,second={second}", twin)


def _issues(folder, twin):
    bob = ("reservation = 10\ndiscount = 0.8", "reservation = 25\ndiscount = 0.5")
    (folder / "picnic.toml").write_text(PICNIC.replace(bob[0], bob[twin]))
    return _negotiation(folder / "picnic.toml", twin)


def _cooperative(folder, twin):
    scenario = accord.load("energy-trails:boards=1,scoring=cooperative", seed=3).to_dict()
    scenario["profiles"][1] = (scenario["profiles"][1], "observatory")[twin]
    (folder / "energy.json").write_text(json.dumps(scenario))
    return _negotiation(folder / "energy.json", twin)


def _society(folder, twin):
    players = ["conditional-cooperator", ("free-rider", "conditional-cooperator:opening=0")[twin]]
    return plan_study({"domains": "public-goods:rounds=1", "pairings": [players]}).cells[0]


def _dialogue(folder, twin):
    things = ["food", "water", "firewood"]
    bob = {"name": "Bob", "priorities": things[:: twin or -1], "persona": f"I am {twin + 20}."}
    scene = {"name": "camp", "characters": [{"name": "Ann", "priorities": things}, bob]}
    scene["things"] = [{"name": thing} for thing in things]
    talks = ([{"speaker": who, "text": f"Day {n}."} for who in ("Ann", "Bob")] for n in range(6))
    lines = (json.dumps({"scene": scene, "turns": turns}) for turns in talks)
    (folder / "camp.jsonl").write_text("\n".join(lines))
    config = {"model": "frequency", "data": str(folder / "camp.jsonl"), "most_dialogues": None}
    config |= {"recipe": {}, "utility": None, "checkpoints": str(folder)}
    return Cell("mental-state-ablation", config, {}, 1)


KINDS = [_casino, _issues, _cooperative, _society, _dialogue]


class Blurting(accord.Negotiator):
    def act(self, turn):
        raise ValueError(f"My reservation value is {self.view.reservation}")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    cells = [kind(tmp_path_factory.mktemp("twin"), twin) for kind in KINDS for twin in (0, 1)]
    plan = plan_study({"domains": "linear", "agents": "linear", "events": True})
    assert not run_plan(
        replace(plan, cells=tuple(cells)), folder / "study", RunOptions(jobs=1)
    ).failed
    offered = ("--agent", f"{__name__}:Blurting", "--domain", "casino:second=water+food+firewood")
    with serving(folder, "study", *offered) as server:
        yield server


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_sent_to_a_seat_depends_on_anothers_secrets(site, kind):
    def sent(query):
        cells = (2 * KINDS.index(kind) + twin for twin in (0, 1))
        return [site.ask(f"stores/study/{cell}/0/0{query}") | {"position": 0} for cell in cells]

    first, second = sent("?seat=0")
    assert first == second
    assert (first["notes"], len(first["events"]) > 3) == ([], True)
    first, second = sent("?seat=1")
    assert first != second


def test_a_partners_needs_and_its_last_words_stay_its_own(site):
    terms = {"domain": "casino:second=water+food+firewood", "agent": f"{__name__}:Blurting"}
    path = f"play/{site.ask('play', terms)['token']}"
    assert "water+food" not in json.dumps(site.ask(path))
    stored = site.ask(f"{path}/moves", {"move": 0, "act": "propose", "codes": [1, 1, 1]})["stored"]
    replay = "stores/games/{}/{}/0".format(*stored)
    assert "My reservation" in site.ask(f"{replay}?seat=1")["events"][-1]["text"]
    seen = site.ask(f"{replay}?seat=0")
    assert seen["events"][-1]["text"] == "fails"
    assert not any(secret in json.dumps(seen) for secret in ("My reservation", "water+food"))
