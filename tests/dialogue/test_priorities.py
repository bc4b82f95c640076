import json
import shlex
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import accord
from accord.api import voices
from accord.cli import priorities as command
from accord.dialogue.dialogues import Dialogue
from accord.dialogue.perspectives import ORDERS
from accord.dialogue.predictions import Predictions
from accord.dialogue.priorities import infer_priorities

ANN, BOB = ("Food", "Water", "Firewood"), ("Water", "Firewood", "Food")


class Listener:
    """Each thing that the partner names triples the odds of the orders that put it first."""

    name, models_needs = "scripted", True

    def predict(self, perspectives, examples, show):
        self.read = perspectives
        return Predictions(
            orders={each: self._beliefs(each) for each in perspectives if each.stakes}
        )

    def _beliefs(self, perspective):
        firsts = [perspective.stakes[order[0]].lower() for order in ORDERS]
        said = ["", *("" if perspective.is_own(turn) else turn.text for turn in perspective.turns)]
        odds = np.cumprod([[1 + 2 * (first in text) for first in firsts] for text in said], axis=0)
        return odds / odds.sum(axis=1, keepdims=True)


def written(ann=ANN, bob=BOB, things=("Firewood", "Food", "Water")):
    return {
        "scene": {
            "name": "camp",
            "characters": [{"name": "Ann", "priorities": ann}, {"name": "Bob", "priorities": bob}],
            "things": [{"name": thing} for thing in things],
        },
        "turns": [
            {"speaker": "Ann", "text": "We ran out of food.\x1b[2J"},
            {"speaker": "Bob", "text": "I need water."},
        ],
    }


def dialogue(**changes):
    return Dialogue.model_validate(written(**changes))


def chance_first(found, step, thing):
    pairs = zip(found.orders, found.beliefs[step], strict=True)
    return sum(chance for order, chance in pairs if order[0] == thing)


def test_the_belief_moves_with_each_turn():
    found = infer_priorities(Listener(), dialogue())
    chances = [chance_first(found, step, "Water") for step in range(3)]
    assert chances == pytest.approx([1 / 3, 1 / 3, 0.6])
    document = json.loads(json.dumps(found.to_dict()))
    assert (document["partner"], document["truth"]) == ("Bob", list(BOB))
    assert document["domain"] == "casino:first=food+water+firewood,second=water+firewood+food"


@pytest.mark.parametrize("bob", [BOB, ()])
def test_words_alone_hide_the_listeners_needs_and_words(bob):
    ranker = Listener()
    found = infer_priorities(ranker, dialogue(bob=bob), words_alone=True)
    assert (ranker.read[0].own.priorities, len(found.turns), found.truth) == ((), 1, bob or None)
    assert chance_first(found, -1, "Water") == pytest.approx(0.6)
    assert ("second" in found.domain) == bool(bob)


@pytest.mark.parametrize(("seat", "partner"), [("ann", 1), ("BOB", 0)])
def test_each_hypothesis_of_the_prior_is_the_partners_utility_in_that_order(
    tmp_path, seat, partner
):
    found = infer_priorities(Listener(), dialogue(), seat)
    found.write_prior(tmp_path / "prior.json")
    prior = json.loads((tmp_path / "prior.json").read_text())
    assert prior["seat"] == partner
    assert [each["weight"] for each in prior["hypotheses"]] == list(found.beliefs[-1])
    for order, each in zip(found.orders, prior["hypotheses"], strict=True):
        domain = accord.load(f"casino:{('first', 'second')[partner]}={'+'.join(order)}")
        for deal in domain.deals:
            points = sum(each["points"][item][count] for item, count in deal.items())
            assert points == domain.utility(partner, deal)


def test_what_holds_no_belief_or_has_no_game_is_refused(tmp_path):
    with pytest.raises(accord.InputError, match="bi-ranker ranker holds no belief"):
        infer_priorities(SimpleNamespace(name="bi-ranker", models_needs=False), dialogue())
    with pytest.raises(accord.InputError, match="no negotiation"):
        infer_priorities(Listener(), dialogue(ann=(), bob=()))
    with pytest.raises(accord.InputError, match="no character 'Cy'"):
        infer_priorities(Listener(), dialogue(), "Cy")
    other = ("Tea", "Food", "Water")
    with pytest.raises(accord.InputError, match="rank different things"):
        infer_priorities(Listener(), dialogue(bob=other, things=(*ANN, "Tea")))
    found = infer_priorities(Listener(), dialogue(ann=other, bob=other, things=other))
    with pytest.raises(accord.InputError, match="only CaSiNo's game"):
        found.write_prior(tmp_path / "prior.json")


@pytest.fixture
def priorities(run, monkeypatch, tmp_path):
    """The command, with the scripted ranker in place of any checkpoint."""
    monkeypatch.setattr(command, "require", lambda module, extra: None)
    loader = SimpleNamespace(load_ranker=lambda place: Listener())
    monkeypatch.setitem(sys.modules, "accord.dialogue.neural.ranker", loader)
    (tmp_path / "talk.jsonl").write_text(json.dumps(written()))
    app = typer.Typer()
    app.command()(command.priorities)

    def priorities(*options):
        arguments = ["model", "--data", "talk.jsonl", *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return priorities


@pytest.mark.parametrize("seat", ["Ann", "Bob"])
def test_the_command_ends_with_a_negotiation_that_starts_from_its_belief(priorities, run, seat):
    options = ("--seat", seat, "--prior", "my prior.json")
    shown, document = priorities(*options), json.loads(priorities(*options, "--json"))
    assert "Bob: I need water." in shown
    assert "\x1b[2J" not in shown
    assert shown.splitlines()[-1] == document["command"]
    status, out, _ = run(*shlex.split(document["command"])[1:], "--rounds", 4, "--json")
    assert status == 0
    goals = next(e["payload"]["goals"] for e in json.loads(out)["events"] if e["kind"] == "beliefs")
    assert max(goals, key=goals.get).startswith("water" if seat == "Ann" else "food")


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--dialogue", "1"), "0 to 0, not 1"), (("--split", "train"), "Choose from: test")],
)
def test_the_command_refuses_a_dialogue_that_is_not_there(priorities, options, message):
    with pytest.raises(accord.InputError, match=message):
        priorities(*options)


def test_a_ranker_listens_for_a_voice_during_the_game(monkeypatch, tmp_path):
    monkeypatch.setattr(voices, "trained_ranker", lambda place: Listener())
    agent = f"frequency:voice=guarded,voice_trust=1,voice_ranker={tmp_path}"
    episode = accord.start("casino", [agent, None])
    for words in ("so cold, no firewood", "  ", "the firewood got wet"):
        episode.submit(1, accord.Propose({"Food": 0, "Water": 0, "Firewood": 0}, text=words))
    heard = [event.payload for event in episode.events if event.kind == "heard"]
    firsts = [each for each in heard if each["claims"][0]["importance"] == "high"]
    assert [each["claims"][0]["part"] for each in firsts] == ["Firewood"] * 2
    # Odds of 3 and then 9 to 1 against each other thing, rescaled so that a third is no trust.
    assert [each["trust"] for each in firsts] == pytest.approx([0.4, 8 / 11])
    weights = [event.payload["weights"] for event in episode.events if event.kind == "beliefs"][-1]
    assert max(weights, key=weights.get) == "Firewood"
    with pytest.raises(accord.InputError, match="three things, and this domain has 5 parts"):
        accord.start("linear:issues=5", [agent, None])
