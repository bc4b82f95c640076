import json
import re
from pathlib import Path

import pytest

import accord
from tests.language.scripted import text_of

EXAMPLES = Path(__file__).parents[2] / "examples"
WRITING = "llm:offers=written,talk=false,notes=false"
TABLES = [
    ("energy-trails:boards=2", "tom:order=1"),
    ("colored-trails", "bayes"),
    ("linear", "boulware"),
    ("hypercube", "conceder"),
    (EXAMPLES / "street-festival.toml", "boulware"),
    ("queue-stack", "arguing"),
    ("prisoners-dilemma", "mcns"),
    ("centipede", "llm:structure=pool"),
]


def choosing(*words):
    """The first option that begins with the first of these words that any option begins with."""

    def script(request):
        if not request.options:
            return "Hello."
        texts = request.options.texts
        return next(text for word in words for text in texts if text.startswith(word))

    return script


def with_others(domain, agent, other):
    domain = accord.load(domain)
    return domain, [agent, *[other] * (domain.seats - 1)]


@pytest.mark.parametrize(("domain", "other"), TABLES, ids=lambda value: Path(value).name)
def test_it_plays_every_domain_and_is_told_true_worths(model, domain, other):
    model.script = choosing("Offer", "Accept")
    domain, agents = with_others(domain, "llm:structure=tree", other)
    result = accord.negotiate(domain, agents, rounds=6)
    chosen = next(e.payload for e in result.events if e.payload.get("node") == "turn 1/move")
    offer, worth = result.offers[0], domain.view(0).utility(result.offers[0])
    if not domain.view(0).parts[0].share:
        assert " ".join(domain.describe(offer).split()) in chosen["choice"]
    assert float(re.search(r"worth (\S+) to you\)$", chosen["choice"])[1]) == round(worth, 3)
    assert worth >= domain.reservation(0)
    assert result.usage["calls"] == len(model.requests)
    assert all(e.audience == (e.actor,) for e in result.events if e.kind == "reply")


@pytest.mark.parametrize(("domain", "other"), TABLES[:-1], ids=lambda value: Path(value).name)
def test_it_can_write_its_own_offer_on_every_domain(model, domain, other):
    def script(request):
        if request.options:
            return choosing("Make")(request)
        example = request.prompt.listing.splitlines()[-1].rpartition(" (worth")[0]
        return f"Here you are:\n```json\n{example}\n```"

    model.script = script
    result = accord.negotiate(*with_others(domain, WRITING, other), rounds=2)
    assert json.dumps(result.to_dict()["offers"][0]) in text_of(model.requests[1])
    assert result.usage["calls"] == 2


def test_a_genius_folder(model, corpus):
    model.script = choosing("Accept", "Offer")
    result = accord.negotiate(next((corpus / "anac" / "2012").iterdir()), ["boulware", "llm"])
    assert (result.outcome, result.deal) == ("agreement", result.offers[0])


def test_the_protocol_refuses_a_written_offer_and_the_model_hears_why(model):
    domain = accord.load("colored-trails")
    legal = json.dumps(domain.splits.start)
    replies = iter(["I want it all", "[[9,9,9,9,9],[0,0,0,0,0]]", legal])
    model.script = lambda r: choosing("Make")(r) if r.options else next(replies)
    result = accord.negotiate(domain, [WRITING, "hardliner"], rounds=2)
    assert result.offers[0] == domain.splits.start
    assert "held no JSON" in text_of(model.requests[2])
    assert "must split the pool" in text_of(model.requests[3])


def test_it_is_never_shown_an_act_that_the_protocol_would_refuse(model):
    class Greedy(accord.Negotiator):
        def act(self, turn):
            return accord.Propose(beyond_reach)

    domain = accord.load("queue-stack")
    beyond_reach = next(
        deal
        for deal in domain.view(0).deals
        if domain.objection(1, deal) and not domain.objection(0, deal)
    )
    model.script = choosing("Accept", "Walk")
    assert accord.negotiate(domain, [Greedy(), "llm"]).outcome == "withdrawal"


def test_an_unusable_reply_fails_the_game_and_is_no_move(model):
    model.script = lambda request: "hmm"
    with pytest.raises(accord.UnusableReplyError, match=r"Seat 0 \(llm\) failed after 0 offers"):
        accord.negotiate("linear", ["llm", "boulware"])


def test_its_prompt_does_not_depend_on_the_partners_goal(model):
    model.script = choosing("Offer")
    scenario = accord.load("energy-trails:boards=2").to_dict()
    for partner in ("biology", "computing"):
        with accord.model_policy(cache=False):
            game = {**scenario, "profiles": ["biology", partner]}
            accord.negotiate(game, ["llm:adviser=bayes", "hardliner"], rounds=2)
    prompts = list(map(text_of, model.requests))
    assert len(prompts) == 6
    assert prompts[:3] == prompts[3:]


def test_a_dry_run_plays_to_the_limit(run, model):
    command = ("negotiate", "linear", "--agents", "llm:depth=1", "llm:offers=written")
    out = run(*command, "--rounds", 10, "--dry-run", "--json")[1]
    assert (json.loads(out)["calls"], model.requests) == (5 * 9 + 4 * 4 + 1, [])


def test_a_dry_run_finds_a_played_game_in_the_cache(run, model):
    command = ("negotiate", "linear", "--agents", "llm", "hardliner", "--rounds", 6, "--json")
    run(*command)
    counted = json.loads(run(*command, "--dry-run")[1])
    assert (counted["calls"], counted["cached"]) == (0, len(model.requests))


@pytest.mark.parametrize(
    "command",
    ["queue-stack queue-stack:rounds=1,transfer=1", "gdl play prisoners-dilemma", "energy"],
)
def test_every_command_that_seats_a_model_has_a_budget(run, model, tmp_path, command):
    words = [*command.split(), "--agents", "llm", "llm"]
    if command == "energy":
        words += [*sorted((Path(accord.__file__).parent / "energy/example").glob("[bs][ap]*.csv"))]
        words += [
            "--limit-kw",
            125,
            "--day",
            "03-03",
            "--spare",
            "negotiate",
            "--trading-rounds",
            2,
        ]
    assert json.loads(run(*words, "--dry-run", "--json")[1])["calls"] > 0
    assert run(*words, "--max-calls", 0)[0] == 3
    assert (model.requests, (tmp_path / "accord-energy").exists()) == ([], False)
