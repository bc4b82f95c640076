"""A game as text: what each seat was handed, and the log.

After a deliberate change of rules, store the new texts with python -m tests.playthroughs.recording
"""

import json
import tempfile
from contextlib import chdir
from functools import partial
from importlib.resources import files
from pathlib import Path
from textwrap import shorten

import pytest

import accord
from accord.core.events import to_json
from accord.language.backends import registry
from tests.gdl.hidden_games import SIGNAL
from tests.language.scripted import ScriptedModel, text_of, usual

FOLDER = Path(__file__).parent
CAMPUS = FOLDER.parents[1] / "examples" / "campus" / "campus.toml"
_WIDTH = 240


class Spy(accord.Negotiator):
    """Plays as the spec does, and writes down all that it is handed."""

    def __init__(self, spec):
        self.spec, self.lines, self._inner = spec, [], accord.negotiator(spec)
        self.needs, self.protocol = self._inner.needs, self._inner.protocol

    def start(self, view, context):
        self.view = view
        self.lines.append(
            f"starts in seat {view.seat} of {context.seats}, with {context.rounds} offers that "
            f"cost {context.offer_cost:g}, reservation value {view.reservation:.6g}, discount "
            f"{view.discount:g} and seed {context.seed}"
        )
        told = filter(None, accord.briefing(view).splitlines())
        self.lines += [f"  is told: {line}" for line in told]
        self._inner.start(view, context)

    def observe(self, seat, act):
        deal = getattr(act, "deal", None)
        self.lines.append(f"  hears seat {seat} {type(act).__name__.lower()}{self._valued(deal)}")
        self._inner.observe(seat, act)

    def act(self, turn):
        accepted = f", {turn.accepted} accepted" * bool(turn.accepted)
        self.lines.append(f"  is to act at time {turn.time:.4g}{accepted}")
        return self._inner.act(turn)

    def _valued(self, deal):
        return "" if deal is None else f" {brief(deal)}, worth {self.view.utility(deal):.6g}"


def brief(value):
    rounded = json.loads(json.dumps(to_json(value)), parse_float=lambda x: round(float(x), 4) + 0.0)
    return shorten(json.dumps(rounded), _WIDTH)


def log(events):
    for event in events:
        who = "rules" if event.actor is None else f"seat {event.actor}"
        to = "all" if event.audience is None else "+".join(map(str, event.audience))
        yield (
            f"{event.sequence:>3} ^{event.parent}  {who} to {to}: {event.kind} "
            f"{brief(event.payload)}"
        )


def _text(call, spies, negotiations, result):
    lines = [f"# {call}"]
    for number, spy in enumerate(spies):
        lines += ["", f"## What agent {number}, {spy.spec}, was handed", *spy.lines]
    for number, each in enumerate(negotiations):
        lines += ["", f"## The log of negotiation {number}", *log(each.events)]
    lines += ["", "## The result", *(f"{key}: {brief(value)}" for key, value in result.items())]
    return "\n".join(lines) + "\n"


def negotiation(domain, agents, seed=0, rounds=8):
    spies = list(map(Spy, agents))
    result = accord.negotiate(domain, spies, seed, rounds)
    summary = {k: v for k, v in result.to_dict().items() if k not in ("events", "offers")}
    return _text(f"{domain}, seed {seed}", spies, [result], summary)


def genius():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        accord.write_genius(accord.load("linear:issues=2,values=3"), "written")
        return negotiation("genius:folder=written", ["linear", "boulware"])


def scenario_file():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        accord.write_genius(accord.load("linear:issues=2,values=3,seats=3"), "written")
        return negotiation("scenario-file:path=written,profiles=2+0", ["linear", "boulware"])


def gdl():
    with chdir(str(files("accord.domains.strategic") / "games")):
        return negotiation("gdl:file=centipede.kif,utilities=hidden", ["linear", "conceder"])


def match(game, agents, **options):
    spies = list(map(Spy, agents))
    played = accord.play(game, spies, 1, 3, **options)
    summary = {k: v for k, v in played.to_dict().items() if k != "negotiations"}
    summary["negotiated after moves"] = list(played.negotiations)
    return _text(f"{game}, {options}", spies, played.negotiations.values(), summary)


def hidden_match():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("signal.hrf").write_text(SIGNAL)
        episode, lines = accord.start("gdl-match:game=signal.hrf", seed=1), []
    while episode.pending:
        turn = episode.turn(episode.pending[0])
        lines.append(str(turn))
        episode.submit(turn.seat, accord.Propose(turn.legal[-1]))
    return "\n".join(["# A game of GDL-II, seed 1", *lines, "", *log(episode.events), ""])


def queue_stack(spec, agents):
    spies = list(map(Spy, agents))
    game = accord.play_queue_stack(spec, spies, seed=2)
    summary = {f"round {n}": each for n, each in enumerate(game.to_dict()["rounds"], 1)}
    summary["mediated"] = accord.play_queue_stack(spec, seed=2).rewards
    return _text(spec, spies, [each.negotiation for each in game.rounds], summary)


def campus(protocol, **terms):
    spies = [Spy("conceder") for _ in range(4)]
    terms |= {"protocol": protocol, "trading_rounds": 3, "rounds": 4}
    schedule = accord.energy.share(CAMPUS, day="02-04", agents=spies, **terms)
    document = schedule.to_dict()
    summary = {f"meeting {n}": each for n, each in enumerate(document["negotiations"])}
    summary |= {key: document[key] for key in ("unmet_kwh", "settlement_kwh")}
    summary["mediated"] = document["mediator"]["unmet_kwh"]
    # The default negotiator learns, and is made anew for each meeting.
    summary["by default"] = accord.energy.share(CAMPUS, day="02-04", **terms).to_dict()["unmet_kwh"]
    return _text(f"campus, {protocol}", spies, schedule.negotiations, summary)


def society(game, agents):
    model = ScriptedModel()
    model.script = lambda r: r.options.labels[r.own_seed % 2] if r.options else usual(r)
    with pytest.MonkeyPatch.context() as patch, accord.model_policy(cache=False):
        patch.setattr(registry, "backend_for", lambda name: model)
        result = accord.play_society(game, agents, seed=5)
    lines = [f"# {game}"]
    for seat in sorted({request.seat for request in model.requests}):
        last = [request for request in model.requests if request.seat == seat][-1]
        lines += ["", f"## The last prompt of seat {seat}, seed {last.own_seed}", text_of(last)]
    lines += ["", "## The log", *log(result.events), "", "## The result"]
    lines += [f"{k}: {brief(v)}" for k, v in result.to_dict().items() if k != "events"]
    return "\n".join(lines) + "\n"


_SOCIETY = ["llm", "conditional-cooperator", "llm:persona=kind", "free-rider"]

PLAYTHROUGHS = {
    "alternating-offers": partial(
        negotiation, "linear:issues=2,values=3,seats=3", ["linear", "conceder", "micro"]
    ),
    "argumentation": partial(negotiation, "queue-stack:round=3,transfer=2", ["arguing"] * 2, 1, 20),
    "campus": partial(campus, "pairwise"),
    "campus-chips": partial(campus, "pairwise", spare="negotiate", shiftable={}),
    "casino": partial(negotiation, "casino", ["bayes", "conceder"]),
    "centipede": partial(negotiation, "centipede", ["mcns", "conceder"]),
    "colored-trails": partial(negotiation, "colored-trails", ["tom:order=1", "tom:order=2"], 3),
    "dollar-auction": partial(negotiation, "dollar-auction", ["linear", "conceder"]),
    "energy-trails": partial(negotiation, "energy-trails:boards=2", ["tom", "linear"], 4),
    "gdl": gdl,
    "gdl-match": partial(match, "dollar-auction", ["hardliner"] * 2, when="always", moves="random"),
    "gdl-match-agreed": partial(match, "centipede", ["conceder"] * 2),
    "gdl-trails": partial(negotiation, "gdl-trails", ["linear", "conceder"]),
    "genius": genius,
    "scenario-file": scenario_file,
    "hidden-information-match": hidden_match,
    "hypercube": partial(negotiation, "hypercube:issues=3,values=4", ["frequency", "random"]),
    "items": partial(negotiation, "items", ["bayes", "conceder"]),
    "linear": partial(negotiation, "linear:issues=3,values=4", ["tit-for-tat", "boulware"]),
    "one-shot": partial(campus, "one-shot", spare="negotiate", shiftable={}),
    "prisoners-dilemma": partial(negotiation, "prisoners-dilemma", ["linear", "conceder"]),
    "public-goods": partial(society, "public-goods:rounds=2", _SOCIETY),
    "queue-stack": partial(negotiation, "queue-stack:round=3", ["linear", "conceder"]),
    "queue-stack-game": partial(queue_stack, "queue-stack:rounds=3,transfer=1", ["arguing"] * 2),
    "voting": partial(society, "voting:rounds=1", _SOCIETY[:3]),
}

if __name__ == "__main__":
    for name, play in PLAYTHROUGHS.items():
        (FOLDER / f"{name}.txt").write_text(play())
