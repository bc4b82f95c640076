import json

import pytest

import accord
from accord import gdl
from accord.domains.strategic.named import example_text
from tests.scripted import Script

BOTH_COOPERATE = ["cooperate", "cooperate"]
# Left gives 5 and 5. After right the second role likes (9, 2) best, but could choose (0, 1).
TRUST = """
(role first) (role second) (init (at top))
(option top first left l) (option top first right r) (option r second share rs)
(option r second spite rp) (pays l 5 5) (pays rs 9 2) (pays rp 0 1)
(<= (legal ?p ?m) (true (at ?n)) (option ?n ?p ?m ?to))
(<= (legal ?p noop) (role ?p) (true (at ?n)) (option ?n ?q ?m ?to) (distinct ?p ?q))
(<= (next (at ?to)) (true (at ?n)) (does ?p ?m) (option ?n ?p ?m ?to))
(<= terminal (true (at ?n)) (pays ?n ?a ?b))
(<= (goal first ?a) (true (at ?n)) (pays ?n ?a ?b))
(<= (goal second ?b) (true (at ?n)) (pays ?n ?a ?b))
"""


def utilities(domain, deal):
    return [domain.utility(seat, deal) for seat in range(domain.seats)]


@pytest.mark.parametrize(("known", "expected"), [("known", [9, 2]), ("hidden", [5, 2])])
def test_reservation_values_are_maximax_or_minimax(known, expected):
    domain = accord.strategic_domain(gdl.loads(TRUST), known)
    assert accord.analyze(domain).to_dict()["reservation"] == expected
    assert utilities(domain, {"banned": [["second", "spite"]]}) == [9, 2]


@pytest.mark.parametrize("reasoner", ["circuit", "prover"])
def test_a_partial_agreement_is_valued_by_search(reasoner):
    domain = accord.load(gdl.loads(example_text("prisoners-dilemma"), reasoner=reasoner))
    assert utilities(domain, []) == [20, 20]
    assert utilities(domain, [BOTH_COOPERATE] * 10) == [60, 60]
    assert utilities(domain, [BOTH_COOPERATE] * 3) == [32, 32]
    assert utilities(domain, {"banned": [["ROW", "(defect)"]]}) == [0, 100]
    deal = {"moves": [BOTH_COOPERATE], "banned": [["row", "defect"]]}
    assert utilities(domain, deal) == [6, 96]
    assert domain.describe(deal) == "row never plays defect; cooperate/cooperate; the rest is free"
    with pytest.raises(accord.InputError, match="'defekt' is never a move of row"):
        domain.utility(0, {"banned": [["row", "defekt"]]})


@pytest.mark.parametrize(
    ("deal", "message"),
    [
        ([BOTH_COOPERATE, ["run", "defect"]], "Move 2 of the deal: 'run' is not a legal move"),
        ([BOTH_COOPERATE] * 11, "ends after 10"),
        (BOTH_COOPERATE, "one move for each"),
        ({"move": []}, "not 'move'"),
        ({"banned": ["row", "defect"]}, "pairs"),
        ({"banned": [["rwo", "defect"]]}, "no role 'rwo'"),
        ({"moves": [BOTH_COOPERATE], "banned": [["row", "cooperate"]]}, "not a legal move"),
        (None, "list of joint moves"),
    ],
)
def test_a_wrong_deal_is_refused(deal, message):
    with pytest.raises(accord.InputError, match=message):
        accord.load("prisoners-dilemma").parse_deal(deal)


def test_analysis_counts_branches_without_listing_them():
    found = accord.analyze("prisoners-dilemma")
    assert (found.n_deals, found.nash, found.pareto_exact) == (4**10, (60, 60), True)
    assert json.loads(json.dumps(found.to_dict()))["nash_deal"]["moves"] == [BOTH_COOPERATE] * 10


@pytest.mark.parametrize("domain", ["centipede", "prisoners-dilemma"])
@pytest.mark.parametrize("known", ["known", "hidden"])
@pytest.mark.parametrize(
    "agent", ["bayes", "boulware", "frequency", "micro", "tit-for-tat", "random", "mcns"]
)
def test_every_general_negotiator_plays_a_game(domain, known, agent):
    result = accord.negotiate(f"{domain}:utilities={known}", [agent, "linear"], rounds=200)
    assert result.outcome == "agreement"
    assert min(result.gains) >= 0
    assert utilities(result.domain, json.loads(json.dumps(result.to_dict()))["deal"]) == list(
        result.utilities
    )


@pytest.mark.parametrize("agent", ["bayes", "frequency", "mcns"])
@pytest.mark.parametrize("known", ["known", "hidden"])
def test_a_negotiator_takes_a_partial_agreement_at_its_worth(agent, known):
    def outcome(role):
        offers = [accord.Propose({"banned": [[role, "defect"]]})] * 5
        domain = f"prisoners-dilemma:utilities={known}"
        return accord.negotiate(domain, [Script(*offers), agent], rounds=10).outcome

    assert outcome("row") == "agreement"
    assert outcome("column") != "agreement"


def test_a_study_plays_a_games_file(tmp_path):
    (tmp_path / "trust.kif").write_text(TRUST)
    file = tmp_path / "trust.kif"
    study = {"domains": [str(file), f"gdl:file={file},utilities=hidden"], "agents": ["conceder"]}
    rows = accord.studies.run({**study, "repetitions": 1}, tmp_path / "out", jobs=1, progress=False)
    assert rows["status"].to_list() == ["ok", "ok"]
    assert rows["mediator_gain_0"].to_list() == [0, 4]


def test_bayes_weighs_a_deal_by_each_partners_own_goal(tmp_path, monkeypatch):
    # Each partner then has a sample of its own, and most deals are in neither.
    monkeypatch.setattr("accord.agents.bayes.shortlist._SAMPLE", 5)
    seats, moves = ("a", "b", "c"), range(4)
    (tmp_path / "picks.kif").write_text(
        " ".join(f"(role {seat})" for seat in seats)
        + " ".join(f"(pays {move} {30 * move})" for move in moves)
        + """(after a b) (after b c) (after c a) (init begun)
        (<= (legal ?p ?m) (role ?p) (pays ?m ?n)) (<= (next (did ?p ?m)) (does ?p ?m))
        (<= terminal (true (did a ?m)))
        (<= (goal ?p ?n) (after ?p ?q) (true (did ?q ?m)) (pays ?m ?n))"""
    )
    domain = f"gdl:file={tmp_path / 'picks.kif'}"
    result = accord.negotiate(domain, ["bayes", "linear", "linear"], rounds=30)
    assert (result.outcome, result.utilities) == ("agreement", (90, 90, 90))
