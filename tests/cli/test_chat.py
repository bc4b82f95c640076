"""`accord chat`, with piped input."""

import io
import json
import sys

import pytest

import accord
from accord.api.bargaining_seat import BargainingSeat

CAMPSITE = "casino:first=water+food+firewood,second=firewood+food+water"
OFFER = "I take 3 water and 2 food, and you get the rest."
SPLIT = {"Food": 2, "Water": 3, "Firewood": 0}


@pytest.fixture
def chat(run, monkeypatch):
    def chat(*lines, options=(), domain=CAMPSITE, agent="hardliner"):
        """The result, and all that the person was shown."""
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in lines)))
        status, out, shown = run("chat", domain, "--agent", agent, "--json", *options)
        assert not status, shown
        return json.loads(out), " ".join(shown.split())

    return chat


def own_acts(result, seat=0):
    acts = ("say", "propose", "accept", "withdraw")
    return [e["kind"] for e in result["events"] if e["actor"] == seat and e["kind"] in acts]


def test_a_whole_game_is_typed(chat):
    lines = "Water matters most to me. What do you need?", OFFER, "y", "Deal!", "yes"
    result, shown = chat(*lines, agent="bayes", options=("--seed", 1))
    assert result["agents"] == ["person", "bayes:voice=candid"]
    assert (result["offers"][0], result["outcome"]) == (SPLIT, "agreement")
    assert "Water: 5 for each one that you get" in shown
    assert "firewood" in shown.partition("Seat 1 says:")[2].partition("you>")[0]
    assert "you get 2 Food, 3 Water; they get 1 Food, 3 Firewood. It is worth 23 to you" in shown
    message = result["coach"]["steps"][0]
    assert (message["claims"][0]["part"], message["revealed"] > 0) == ("Water", True)
    assert chat(*lines, agent="bayes", options=("--seed", 1))[0] == result


@pytest.mark.parametrize("words", [OFFER, "I accept.", "I walk away.", "/accept", "/walk"])
@pytest.mark.parametrize("answer", ["n", "", "/help"])
def test_no_move_is_made_unless_it_is_confirmed(chat, words, answer):
    result, shown = chat(words, answer, options=("--seat", 1))
    assert "Confirm? [y/n]" in shown
    assert own_acts(result, 1) == ["withdraw"]
    assert "That move was not made" in shown.partition("The input has ended")[0]


def test_an_incomplete_offer_is_completed_by_the_next_line(chat):
    lines = "How about issue-0: v1?", "issue-1: v2", "y"
    result, shown = chat(*lines, domain="linear:issues=2,values=3")
    assert "issue-1" in shown.partition("Nothing is sent yet.")[2].partition("you>")[0]
    assert result["offers"][0] == {"issue-0": "v1", "issue-1": "v2"}


def test_an_unfinished_offer_does_not_swallow_later_talk(chat):
    lines = "How about issue-0: v1?", "What do you need?"
    result, shown = chat(*lines, domain="linear:issues=2,values=3")
    assert "Your unfinished offer is dropped" in shown
    assert own_acts(result) == ["say", "withdraw"]


def test_a_casual_yes_confirms_one_s_own_offer_and_not_theirs(chat):
    result, _ = chat(OFFER, "sure", "y", options=("--seat", 1))
    assert own_acts(result, 1)[0] == "propose"


def test_the_middle_lies_between_the_two_last_offers(chat):
    result, _ = chat("I take 2 of each", "y", "Meet me halfway", "y")
    assert [list(deal.values()) for deal in result["offers"][:3]] == [[2] * 3, [0] * 3, [1] * 3]


def test_nothing_of_the_partner_s_is_shown_during_the_game(chat):
    _, shown = chat(OFFER, "y", "/look", "/brief", agent="bayes", options=("--voice", "none"))
    for secret in ("firewood+food", "Firewood: 5", "guesses", "plans", "seed"):
        assert secret not in shown


def test_an_offer_that_was_only_spoken_cannot_be_accepted(chat):
    result, shown = chat(f"/say {OFFER}", "/accept", "y")
    assert "There is no offer to accept" in shown
    assert result["offers"] == []


def test_words_past_a_turn_s_limit_are_not_lost_in_silence(chat):
    result, shown = chat("Hello", "Nice day", "Is it not?")
    assert own_acts(result) == ["say", "say", "withdraw"]
    assert "You must make a move now" in shown


def test_a_written_deal_and_bad_commands(chat):
    lines = "/ofer", "/offer {", '/offer {"Food": 9}', f"/offer {json.dumps(SPLIT)}", "y"
    result, shown = chat(*lines)
    for message in ("Did you mean '/offer'", "Write the deal as JSON", "That is no deal"):
        assert message in shown
    assert result["offers"][0] == SPLIT


def test_what_a_model_understands_is_confirmed_too(chat, model):
    options = "--seat", 1, "--model", "openai:any"
    model.script = lambda request: request.options.labels[0]
    result, shown = chat("Splendiferous, old bean", "n", options=options)
    assert (result["spent"]["calls"], own_acts(result, 1)) == (1, ["withdraw"])
    assert "You would accept" in shown


def test_control_characters_stay_text(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("[bold]Hi\x1b[2J\n"))
    _, out, _ = run("chat", "items", "--agent", "hardliner")
    assert "\x1b" not in out
    assert r'Message 1: "[bold]Hi\x1b[2J"' in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["casino", "--seat", 2], "seat"),
        (["casino", "--agent", "linear", "--agent", "linear"], "You gave 2 opponents"),
        (["casino", "--model", "bogus:name"], "bogus"),
        (["voting"], "is a game with its own rules"),
        (["casino", "--agent", "free-rider"], "cannot play"),
    ],
)
def test_bad_terms_are_refused(run, arguments, message):
    status, _, errors = run("chat", *arguments)
    assert (status, message in errors) == (2, True)


@pytest.mark.parametrize("domain", ["casino", "items", "colored-trails", "linear"])
@pytest.mark.parametrize("seat", [0, 1])
def test_following_the_suggestions_ends_a_game_without_a_loss(domain, seat):
    episode = accord.start(domain, [None, "boulware"][:: 1 - 2 * seat], seed=3, rounds=10)
    own = BargainingSeat(episode, seat)
    while episode.pending:
        act = own.read(own.suggest()["move"]).act
        assert isinstance(act, accord.Propose | accord.Accept | accord.Withdraw)
        episode.submit(seat, act)
    assert episode.result.gains[seat] >= 0
