import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord import Inform, Propose
from tests.scripted import Script, TableDomain

SEEDS = st.integers(0, 10_000)
DOMAINS = st.sampled_from(
    [
        "queue-stack:round=2",
        "queue-stack:round=5,types=3,transfer=3",
        "energy-trails:boards=1",
        "colored-trails",
        "linear:issues=3,values=4,reservation=0.75",
    ]
)
HONEST = st.sampled_from(["arguing", "arguing:bar=offer", "arguing:wary=true,bar=offer"])


def acts(result):
    return [
        (event.actor, event.kind, event.payload.get("deal"))
        for event in result.events
        if event.audience is None and event.actor is not None
    ]


def test_algorithm_1_step_by_step():
    domain = TableDomain([[9, 8, 7, 3, 2, 0], [0, 4, 2, 5, 8, 9]], (1, 1))
    assert acts(accord.negotiate(domain, ["proposing"] * 2)) == [
        (0, "propose", 0),
        (1, "propose", 5),
        (0, "propose", 1),
        (1, "propose", 4),
        (0, "propose", 2),
        (1, "reject", None),  # Deal 2 is worse for it than deal 1 was.
        (1, "propose", 3),
        (0, "propose", 3),
        (1, "accept", 3),
    ]


def test_it_goes_back_to_the_best_offer_or_quits():
    domain = TableDomain([[9, 8, 7, 0], [0, 5, 2, 9]], (1, 1))
    offers = [Propose(1), Propose(2), Propose(0)]
    assert acts(accord.negotiate(domain, [Script(*offers), "proposing"]))[-1] == (1, "accept", 1)
    stubborn = Script(*[Propose(0)] * 9)
    assert acts(accord.negotiate(domain, [stubborn, "proposing"]))[-1] == (1, "withdraw", None)


@given(DOMAINS, SEEDS, HONEST, HONEST)
def test_an_honest_argument_removes_no_deal_that_its_speaker_would_accept(
    spec, seed, first, second
):
    domain = accord.load(spec, seed)
    result = accord.negotiate(domain, [first, second], seed)
    best_offers = [-float("inf")] * 2
    for event in result.events:
        assert event.kind != "distrust"
        if event.kind == "propose":
            worth = domain.view(1 - event.actor).utility(event.payload["deal"])
            best_offers[1 - event.actor] = max(best_offers[1 - event.actor], worth)
        elif event.kind == "inform":
            view = domain.view(event.actor)
            removed = accord.interpret(f"not ({event.payload['argument']['formula']})", domain)
            most = max(map(view.utility, removed.deals))
            follows_offers = "bar=offer" in result.agents[event.actor]
            assert most <= view.reservation + 1e-9 or (
                follows_offers and most < best_offers[event.actor]
            )
            if event.payload["purpose"] == "justification":
                assert all(domain.objection(event.actor, deal) for deal in removed.deals)


@given(
    DOMAINS,
    SEEDS,
    st.lists(HONEST | st.sampled_from(["proposing", "arguing:lying=0.6"]), min_size=2, max_size=2),
)
def test_every_negotiation_ends_by_itself_and_harms_nobody(spec, seed, agents):
    result = accord.negotiate(spec, agents, seed, rounds=10**9)
    offers = [(seat, str(deal)) for seat, kind, deal in acts(result) if kind == "propose"]
    assert len(set(offers)) == len(offers)
    assert result.outcome == "withdrawal" or min(result.gains) > 0


def test_a_justification_comes_first_and_only_once():
    # Seat 1 holds two white resources and four black ones, and giving for nothing never pays it.
    offers = [Propose([[0, 0], gift]) for gift in ([6, 0], [5, 0], [2, 4], [2, 4])]
    result = accord.negotiate("queue-stack:round=3,seed=1", [Script(*offers), "arguing"])
    said = [event.payload for event in result.events if event.kind == "inform"]
    assert said[0]["purpose"] == "justification"
    assert said[0]["argument"]["units"] == 10
    assert "give(1, 0, 3 white + 3 black, 3)" in said[0]["argument"]["formula"]
    assert {each["purpose"] for each in said[1:]} <= {"critique"}


PIE = accord.issue_domain(
    {"share": {"integer": [0, 9]}},
    {
        "a": {"points": {"share": list(range(10))}},
        "b": {"points": {"share": list(range(9, -1, -1))}},
    },
)


def test_it_leaves_out_what_it_is_told_will_not_do():
    refusal = Inform("not is(share, 1) and not is(share, 2)")
    partner = Script(refusal, *[Propose({"share": 9})] * 3)
    offers = accord.negotiate(PIE, [partner, "arguing"]).offers
    assert [deal["share"] for deal in offers[1::2]] == [0, 3, 4]


def test_a_liar_denies_terms_that_it_would_accept():
    def denied(agent):
        events = accord.negotiate(PIE, [agent, "arguing"]).events
        said = (event for event in events if event.kind == "inform" and event.actor == 0)
        return [event.payload["argument"]["formula"] for event in said]

    assert denied("arguing") == ["not is(share, 0)"]
    assert denied("arguing:lying=0.3") == [f"not is(share, {share})" for share in (0, 1, 2)]


@pytest.mark.parametrize(("wary", "third"), [(False, 4), (True, 1)])
def test_a_wary_listener_notices_a_contradiction_and_stops_believing(wary, third):
    listener = accord.negotiator(f"arguing:wary={wary}")
    claim = Inform("not (is(share, 1) or is(share, 2) or is(share, 8))")

    def game(last):
        acts = [claim, *(Propose({"share": share}) for share in (9, 9, last))]
        return accord.negotiate(PIE, [Script(*acts), listener])

    result = game(8)
    assert [deal["share"] for deal in result.offers[1::2]] == [0, 3, third]
    assert sum(event.kind == "distrust" for event in result.events) == wary
    assert game(9).offers[3]["share"] == (1 if wary else 3)


@pytest.mark.parametrize(
    "partner", ["boulware", "bayes", "frequency", "tom", "mcns", "negmas:Atlas3"]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_it_plays_negotiators_that_do_not_argue(partner, seat):
    domain = {"tom": "colored-trails", "mcns": PIE}.get(partner, "queue-stack:round=3")
    result = accord.negotiate(domain, ["arguing", partner][:: -1 if seat else 1], 1, rounds=200)
    assert result.protocol == "argumentation"
    assert result.gains[seat] >= 0
    assert len(result.offers) > 1


def test_a_negmas_seat_does_not_take_an_argument_for_the_end():
    assert (
        accord.negotiate("linear:issues=4", ["arguing", "negmas:Atlas3"], 1).outcome == "agreement"
    )
    with pytest.raises(accord.InputError, match="which NegMAS lacks"):
        accord.to_negmas("proposing")


def test_a_study_counts_the_communication(tmp_path):
    study = {"domains": ["queue-stack:round=3"], "pairings": [["arguing"] * 2, ["bayes", "linear"]]}
    rows = accord.studies.run({**study, "repetitions": 1}, tmp_path, jobs=1, progress=False)
    assert rows["proposal_units"].to_list() == [2 * rows["rounds"][0], None]
    assert accord.studies.report(tmp_path)["failed"] == 0


def test_the_commands(run):
    status, output, _ = run("negotiate", "queue-stack:round=3", "--seed", 1)
    assert (status, 'says: "I can carry out no deal' in output) == (0, True)
    game = json.loads(run("queue-stack", "--json")[1])
    assert game["rewards"] == game["rounds"][9]["rewards"]
    assert "Products sold" in run("queue-stack", "--mediator")[1]
    assert "756 of 784" in run("interpret", "not give(0, 1, 4 white, 1)")[1]
    status, _, errors = run("interpret", "not not")
    assert (status, "at character 8" in errors) == (2, True)


def test_the_reproduction(run, monkeypatch):
    monkeypatch.delenv("ACCORD_CORPUS", raising=False)
    written = json.loads(run("reproduce", "argumentation", "--quick", "--json", "--out", "out")[1])
    claims = {claim["name"]: claim for claim in written["claims"]}
    assert claims["Arguments take fewer steps"]["holds"]
    assert all(Path(figure).stat().st_size for figure in written["figures"])
    rows = accord.studies.read("out").filter(part="main", setting="arguments")
    game = accord.play_queue_stack(agents=["arguing"] * 2, seed=rows["seed"][0])
    assert (rows["payoff_0"][0], rows["payoff_1"][0]) == game.rewards
    steps = [each.negotiation.communication["steps"] for each in game.rounds]
    assert rows["steps"][0] == pytest.approx(sum(steps) / 10)
    shares = rows["accepted_0"] + rows["accepted_1"]
    assert shares.to_list() == pytest.approx(rows["agreed"].to_list())


def test_a_world_that_is_denied_and_rejected_is_counted_off_once():
    greedy = Propose({"share": 9})
    partner = Script(
        *(greedy, Inform("not is(share, 0) and not is(share, 7)"), accord.Reject(), greedy),
        *(accord.Reject(), greedy, Propose({"share": 7}), accord.Withdraw()),
    )
    events = accord.negotiate(PIE, [partner, "arguing:wary=true"]).events
    # Once it distrusts, share 7 is back, and the rejected shares 0 and 1 are not.
    assert [event.payload["count"] for event in events if event.kind == "worlds"] == [9, 7, 6, 7]


COARSE = accord.issue_domain(
    {"price": {"real": [0, 10], "steps": 3}},
    {
        "a": {"points": {"price": {"ends": [10, 0]}}},
        "b": {"reservation": 1, "points": {"price": {"ends": [0, 10]}}},
    },
)


def test_it_does_not_criticise_an_unlisted_offer_that_it_would_accept():
    result = accord.negotiate(COARSE, [Script(*[Propose({"price": 2})] * 3), "arguing"])
    assert (result.deal, result.communication["arguments"]) == ({"price": 2}, 0)


def test_an_offer_that_only_lies_near_a_denied_value_is_no_contradiction():
    partner = Script(Inform("not is(price, 5)"), *[Propose({"price": 4})] * 3)
    result = accord.negotiate(COARSE, [partner, "arguing:wary=true"])
    assert [deal["price"] for deal in result.offers] == [4, 10, 4]


def test_a_shortened_transcript_keeps_the_arguments(run):
    output = run("negotiate", "queue-stack:round=3", "--agents", "arguing", "arguing", "--seed", 1)[
        1
    ]
    assert "This shows 40 of" in output
    assert output.count("says:") == 4
    assert (
        "in 1 argument."
        in run("negotiate", "queue-stack:get=1", "--agents", "arguing", "arguing")[1]
    )
