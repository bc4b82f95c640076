import json

import pytest

import accord
from accord.api.names import GAMES
from accord.rendering.narration import Narrator
from accord.web.replay import Replay
from tests.web.material import AUCTION, CAMPUS

SPECS = {
    "campus": (CAMPUS, "bakery takes seat"),
    "gdl-match": ("gdl-match:game=prisoners-dilemma", "Moves made"),
    "one-shot": ("one-shot", "walks from (*)"),
    "public-goods": ("public-goods:rounds=1", "Seat 3 contributes 0 and earns 22"),
    "queue-stack-game": ("queue-stack-game:rounds=2", "Products sold"),
    "voting": ("voting:rounds=1", "Seat 2 votes"),
}


class Chatty(accord.Negotiator):
    def act(self, turn):
        if not turn.said:
            return accord.Say("Hello\x1b[2J", to=1 - turn.seat)
        if turn.offer is None:
            return accord.Propose(self.view.deals[1], text="offers")
        return accord.Accept(text="Done")


class Brief(accord.AlternatingOffers):
    name = "brief"

    def __init__(self, offers: int = 1):
        self.offers = offers

    def default_rounds(self):
        return self.offers


@pytest.mark.parametrize("name", GAMES.built_in)
def test_every_game_is_played_by_its_usual_agents(run, name):
    spec, expected = SPECS[name]
    status, output, _ = run("play", spec, "--seed", 1)
    played = json.loads(run("play", spec, "--seed", 1, "--json")[1])
    assert (status, expected in output) == (0, True), output
    assert played["payoffs"] == list(accord.start(spec, played["agents"], 1).payoffs)
    shown = output.splitlines()[-1].removeprefix("Payoffs: ").rstrip(".").split(" / ")
    assert list(map(float, shown)) == pytest.approx(played["payoffs"], abs=1e-3, rel=1e-5)


def test_it_tells_a_users_game_in_the_browsers_sentences(run, monkeypatch):
    monkeypatch.syspath_prepend(AUCTION)
    agents = ["auction:Bidder", "auction:Bidder:share=0.5", "auction:Bidder"]
    output = run("play", "auction:SealedBid:seats=3", "--agents", *agents)[1]
    episode = accord.start("auction:SealedBid:seats=3", agents)
    told = Replay(Narrator(episode.rules).read(episode.events)).seen_by(None)["events"]
    sentences = [" ".join(filter(None, (each["who"], each["text"]))) for each in told]
    assert "\n".join(sentences) in output
    assert "Seat 1: auction:Bidder:share=0.5, to whom the lot is worth 76" in output
    assert "Seat 1 bids 38" in sentences


def test_a_game_that_presents_nothing_is_told_plainly(run):
    output = run("play", "tests.web.games:Stones", "--agents", *["tests.web.games:Nibbler"] * 2)[1]
    assert 'Seat 1 take: count 1, saying "<i>just one</i>"' in output
    assert output.endswith("Payoffs: 1 / 0.\n")


@pytest.mark.parametrize("command", ["play", "negotiate"])
def test_speech_and_an_acts_words_are_told(run, command):
    output = run(command, "tests.scripted:TableDomain", "--agents", *[f"{__name__}:Chatty"] * 2)[1]
    for words in (r"says to seat 1: Hello\x1b[2J", 'offers: 1, saying "offers"', 'saying "Done"'):
        assert words in output


def test_reasoning_is_told_only_on_request(run):
    assert "guesses" not in run("play", "colored-trails")[1]
    assert "guesses at its partner" in run("play", "colored-trails", "--reasoning")[1]


@pytest.mark.parametrize("command", ["play", "negotiate"])
def test_a_protocol_is_any_spec(run, command):
    arguments = ("linear", "--agents", "hardliner", "hardliner", "--json", "--protocol")
    events = json.loads(run(command, *arguments, f"{__name__}:Brief:offers=3")[1])["events"]
    assert (events[0]["payload"]["protocol"], events[0]["payload"]["rounds"]) == ("brief", 3)
    assert "Did you mean 'argumentation'" in run(command, *arguments, "argumentaton")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tests.web.games:Stones"], "Name a negotiator for each seat of stones"),
        (["voting", "free-rider"], "Name agents after --agents"),
        (["voting", "--rounds", 3], "Write the parameters of voting in its spec"),
        (["queue-stack-game", "--agents", "arguing"], "has 2 seats"),
        (["votng"], "Did you mean 'voting'"),
    ],
)
def test_mistakes_are_refused(run, arguments, message):
    status, _, errors = run("play", *arguments)
    assert (status, message in errors) == (2, True), errors


def test_a_dry_run_counts_the_calls(run):
    agents = ("--agents", "llm:model=openai:any", "free-rider")
    counted = json.loads(run("play", "voting:rounds=1", *agents, "--dry-run", "--json")[1])
    assert (counted["dry_run"], counted["calls"] > 0) == (True, True)
