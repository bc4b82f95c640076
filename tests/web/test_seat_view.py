"""Two trials that look alike from one seat are sent to it alike, whatever the others' secrets."""

import json
import zlib
from dataclasses import replace
from itertools import count, product

import pytest

import accord
from accord.api.playing import set_up
from accord.core.seating import Agent
from accord.games.one_shot import Contest, OneShot
from accord.games.queue_stack import QueueStackGame
from accord.games.society.games import Voting
from accord.studies.plan import Cell
from accord.studies.runner import RunOptions, run_plan
from accord.studies.study_file import plan_study
from accord.web import live_game
from accord.web.live_game import LiveGame, Seating
from tests.web.material import AUCTION, PICNIC, ROOT, serving

COOPERATIVE = "energy-trails:boards=2,scoring=cooperative"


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


class Leaving(Steady):
    def act(self, turn):
        super().act(turn._replace(offers_made=0))
        return accord.Withdraw() if turn.offers_made == 2 else accord.Propose(self.view.deals[0])


class Production(QueueStackGame):
    def __init__(self, twin: int):
        super().__init__(_production()[twin]._first)

    def begin(self, seed):
        return super().begin(0)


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


def _rounds(folder, twin):
    """Seat 1 gets other resources. No deal is made, so that seat 0's stay the same."""
    agents = [f"{__name__}:Leaving", f"{__name__}:Leaving:secret={twin + 1}"]
    study = {"domains": f"{__name__}:Production:twin={twin}", "pairings": [agents]}
    return plan_study(study).cells[0]


KINDS = [_casino, _issues, _cooperative, _society, _dialogue, _rounds]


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
    with serving(folder, "study", "--own-code", *offered) as server:
        yield server


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_sent_to_a_seat_depends_on_anothers_secrets(site, kind):
    def sent(query):
        cells = (2 * KINDS.index(kind) + twin for twin in (0, 1))
        return [all_of(f"stores/study/{cell}/0/0", query) for cell in cells]

    def all_of(path, query):
        replay = site.ask(path + query) | {"position": 0}
        numbers = range(len(replay["events"]))
        stages = {event["stage"] for event in replay["events"] if "stage" in event}
        return replay | {
            "panels": [site.ask(f"{path}/panels/{n}{query}") for n in numbers],
            "stages": [site.ask(f"{path}/stages/{n}{query}") for n in sorted(stages)],
        }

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


class Muttering(accord.Negotiator):
    """Acts the same whatever it wants, and thinks of its secrets a varying number of times."""

    def __init__(self, fixed=None):
        self.fixed = fixed

    def act(self, turn):
        secret = repr(getattr(self.view, "utilities", self.view))
        for _ in range(zlib.crc32(secret.encode()) % 7 + 1):
            self.context.emit("beliefs", {"secret": secret})
        return self.fixed or accord.Propose(self.view.deals[turn.offers_made])


def _trails(spec, field, goal):
    scenario = accord.load(spec, seed=3).to_dict()
    assert scenario[field][1] != goal
    return scenario, scenario | {field: [scenario[field][0], goal]}


def _phones():
    phone = accord.load(ROOT / "examples" / "mobile-phone.toml")
    buyer, seller = phone.profiles
    return phone, type(phone)(phone.name, phone.space, [buyer, replace(buyer, name=seller.name)])


def _production():
    first = accord.load("queue-stack:rounds=3", seed=2)
    stream = first._stream.copy()
    stream[:, 1] = 1 - stream[:, 1]
    flipped = first.holdings[1]._replace(queue=tuple(1 - each for each in first.holdings[1].queue))
    other = replace(first, holdings=(first.holdings[0], flipped), _stream=stream)
    return QueueStackGame(first), QueueStackGame(other)


def _contests():
    """The responder's goal differs, and so does the other proposer's."""
    own, changed = _trails("colored-trails", "goals", [0, 0])
    rival = changed | {"goals": [[4, 4], [0, 0]]}
    pairs = ([own, own], [changed, rival])
    return [OneShot().over(Contest(list(map(accord.load, each)))) for each in pairs]


def _auctions():
    from auction import SealedBid, State

    def rigged(*values):
        return type("Rigged", (SealedBid,), {"initial": lambda self, seed: State(values, 0)})()

    return rigged(40, 10), rigged(40, 90)


def _votes():
    def rigged(stances):
        class Rigged(Voting):
            def initial(self, seed):
                fitting = (n for n in count() if _stances(Voting.initial(self, n)) == stances)
                return super().initial(next(fitting))

        return Rigged(rounds=1)

    return rigged("AA"), rigged("AB")


def _stances(state):
    return "".join(Voting().view(state, seat).stance for seat in (0, 1))


def _campsites():
    orders = ("water+food+firewood", "firewood+water+food")
    return [f"casino:first=food+water+firewood,second={order}" for order in orders]


def _bid():
    from auction import Bid

    return Bid(5)


TWINS = {
    "colored": (lambda: _trails("colored-trails", "goals", [0, 0]), None),
    "energy": (lambda: _trails("energy-trails:boards=2", "profiles", "observatory"), None),
    "cooperative": (lambda: _trails(COOPERATIVE, "profiles", "observatory"), None),
    "campsite": (_campsites, None),
    "phones": (_phones, None),
    "queue-stack": (_production, lambda: accord.Propose(((0, 0), (0, 0)))),
    "one-shot": (_contests, accord.Withdraw),
    "auction": (_auctions, _bid),
    "voting": (_votes, accord.Pass),
}
"""Two games that differ only in what seat 0 may not know, and any act that seat 1 always makes."""


@pytest.mark.parametrize("name", TWINS)
def test_nothing_sent_during_play_depends_on_the_partners_secrets(name, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(AUCTION)
    twins, fixed = TWINS[name]
    moves = 0 if name in ("one-shot", "auction") else 3  # There, the first move is the last.
    rounds = {"one-shot": None, "auction": None, "voting": None, "queue-stack": 4}.get(name, 20)
    sent = {0: [], 1: []}
    for twin, seat in product(twins(), (0, 1)):
        partner = Agent("partner", Muttering(fixed and fixed()))
        agents = [Agent("person"), partner][:: -1 if seat else 1]
        episode = set_up(twin, agents, 0, rounds)
        monkeypatch.setattr(live_game, "set_up", lambda *_, episode=episode: episode)
        names = ["person", "linear"][:: -1 if seat else 1]
        game = LiveGame(Seating("linear", names, 20), 0, tmp_path, tmp_path)
        sent[seat].append(json.dumps(_all_that_is_sent(game, moves)))
    assert sent[0][0] == sent[0][1]
    assert sent[1][0] != sent[1][1]
    assert not list(tmp_path.iterdir())


def _all_that_is_sent(game, moves):
    seen = [state := game.state()]
    for number in range(moves + 1):
        choice = next(each for each in state["choices"] if each["is_open"])
        codes = [field["start"] for field in choice["fields"]]
        if state["negotiation"]:
            seen += [game.appraise(codes), game.appraise([0] * len(codes))]
        if number < moves:
            seen.append(state := game.move(number, choice["name"], codes, "Hello"))
    return seen
