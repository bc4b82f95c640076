"""Games with their own rules in a study: a user's, and each kind that is built in."""

import shutil
import sys
from pathlib import Path

import pytest

import accord
from accord import studies
from accord.core import registry
from accord.studies.games import GameTrial
from accord.studies.negotiations import person_trial
from accord.studies.plan import MODEL_TIMEOUT_SECONDS
from accord.studies.study_file import plan_study

CAMPUS = Path(__file__).parents[2] / "examples" / "campus"
AUCTION = """\
import random

import accord


class Auction(accord.Rules):
    name = "auction"

    def initial(self, seed):
        rng = random.Random(seed)
        return [rng.uniform(1, 10) for _ in range(self.seats)], None

    def to_act(self, state):
        return () if state[1] else tuple(range(self.seats))

    def observe(self, state, seat):
        return state[0][seat]

    def admit(self, state, seat, act):
        return act

    def step(self, state, acts):
        bids = [act.deal for act in acts.values()]
        return (state[0], bids), [accord.Move(seat, act) for seat, act in acts.items()]

    def payoffs(self, state):
        values, bids = state
        winner = bids.index(max(bids))
        return [(values[n] - bids[n]) * (n == winner) for n in range(self.seats)]


class Bidder(accord.Negotiator):
    def __init__(self, share: float = 0.5):
        self.share = share

    def act(self, value):
        return accord.Propose(self.share * value)


class Quitter(Bidder):
    def act(self, value):
        if value < 5:
            raise RuntimeError("too low")
        return super().act(value)


class Asker(Bidder):
    uses_model = True
"""
REVENUE = """\
def revenue(game):
    return max(event.payload["deal"] for event in game.events if event.kind == "propose")
"""
HALF, WHOLE = "auction:Bidder", "auction:Bidder:share=1"


@pytest.fixture(autouse=True)
def _own_code(run):
    Path("auction.py").write_text(AUCTION)
    Path("revenue.py").write_text(REVENUE)


def run_study(out="out", **study):
    return studies.run(study, out, jobs=1, progress=False)


def test_a_users_rules_run_with_payoffs_events_metrics_and_standings():
    study = {"domains": "auction:Auction", "agents": [WHOLE, HALF], "repetitions": 30}
    before = run_study(**study, events=True)
    rows = run_study(**study, events=True, metrics="revenue:revenue")
    assert rows.drop("revenue").equals(before)
    assert rows["revenue"].min() > 0
    row = rows.row(-1, named=True)
    assert [e.kind for e in studies.events("out", 3, 29)][:3] == ["start", "propose", "propose"]
    assert sum((row["payoff_0"], row["payoff_1"])) == pytest.approx(row["revenue"])

    written = studies.report("out")
    [found] = written["payoffs"]
    leader, truthful = found["standings"]
    own = [rows.filter(**{f"agent_{n}": HALF})[f"payoff_{n}"].mean() for n in (0, 1)]
    assert (leader["agent"], leader["payoff"]["n"], truthful["payoff"]["mean"]) == (HALF, 30, 0)
    assert leader["payoff"]["mean"] == pytest.approx(sum(own) / 2)
    assert truthful["behind"]["low"] > 0
    assert found["pairings"][3]["p_holm"] < 0.001
    assert "Standings: auction:Auction" in Path(written["report"]).read_text()

    Path("auction.py").write_text(AUCTION.replace("uniform(1", "uniform(2"))
    with pytest.raises(accord.InputError, match=r"another version of auction\.py"):
        run_study(**study)


def test_failing_gains_an_agent_nothing_in_the_standings():
    with pytest.warns(UserWarning, match="trials failed"):
        run_study(domains="auction:Auction", agents=["auction:Quitter", HALF], repetitions=30)
    steady, quitter = studies.report("out")["payoffs"][0]["standings"]
    assert (steady["agent"], steady["failed"], quitter["payoff"]["n"]) == (HALF, 0, 30)
    assert quitter["failed"] > 0


def test_an_installed_game_goes_by_its_registered_name(monkeypatch):
    info = Path("site/auction-1.dist-info")
    info.mkdir(parents=True)
    Path("auction.py").rename("site/auction.py")
    (info / "METADATA").write_text("Name: auction\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[accord.games]\nsealed-bid = auction:Auction\n")
    monkeypatch.syspath_prepend("site")
    registry._plugins.cache_clear()
    try:
        rows = run_study(domains="sealed-bid", pairings=[[HALF, HALF]])
    finally:
        registry._plugins.cache_clear()
    assert rows["payoff_0"][0] + rows["payoff_1"][0] > 0


def test_a_users_negotiator_says_that_it_calls_a_model(monkeypatch):
    monkeypatch.delitem(sys.modules, "auction", raising=False)
    study = {"domains": "auction:Auction", "pairings": [["auction:Asker", HALF]]}
    plan = plan_study(study)
    assert (plan.uses_models, plan.timeout_seconds) == (True, MODEL_TIMEOUT_SECONDS)
    assert "auction" not in sys.modules
    assert run_study(**study)["calls"].to_list() == [0]


def test_each_built_in_game_gives_the_payoffs_that_it_gives_outside_a_study():
    games = ["queue-stack-game:rounds=2", "gdl-match:game=prisoners-dilemma", "one-shot"]
    agents = ["conceder", "linear"]
    rows = run_study(domains=games, pairings=[agents], repetitions=2)
    for row in rows.iter_rows(named=True):
        payoffs = accord.start(row["domain"], agents, row["seed"]).payoffs
        assert (row["payoff_0"], row["payoff_1"]) == payoffs
    assert rows["negotiations"].to_list() == [2, 2, 1, 1, None, None]
    assert [each["game"] for each in studies.report("out")["payoffs"]] == games


def test_a_campus_day_depends_on_its_load_files(run):
    shutil.copytree(CAMPUS, "campus")
    game = "campus:scenario=campus/campus.toml"
    rules = accord.start(game).rules
    study = {"domains": game, "pairings": [["conceder"] * rules.seats]}
    row = run_study(**study).row(0, named=True)
    payoffs = accord.start(game, study["pairings"][0], row["seed"]).payoffs
    assert tuple(row[f"payoff_{seat}"] for seat in range(rules.seats)) == payoffs
    loads = next(file for file in rules.files if file.suffix == ".csv")
    loads.write_bytes(loads.read_bytes() + b"\n")
    with pytest.raises(accord.InputError, match=f"another version of campus/.*{loads.name}"):
        run_study(**study)


def test_a_domain_within_a_games_spec_counts_as_the_users_code():
    Path("nested.py").write_text("from tests.scripted import TableDomain\n")
    trial = GameTrial({"domain": "one-shot:domain=nested:TableDomain", "agents": ["linear"] * 2})
    try:
        assert "nested.py" in trial.version()["your code"]
    finally:
        sys.modules.pop("nested", None)


def test_a_round_robin_of_a_society_has_standings():
    run_study(domains="public-goods:rounds=2", agents=["conditional-cooperator", "free-rider"])
    written = studies.report("out")
    assert len(written["societies"]) == 4
    assert len(written["payoffs"][0]["standings"]) == 2


@pytest.mark.parametrize(
    ("spec", "name", "column"),
    [("linear", "person", "gain_0"), ("public-goods:rounds=1", "person-game", "payoff_0")],
)
def test_a_persons_game_has_a_trial_that_makes_its_row(spec, name, column):
    stored_as, trial = person_trial({"domain": spec, "agents": ["person", "conceder"], "games": 1})
    episode = accord.start(spec, [None, "conceder"])
    while episode.pending:
        episode.submit(0, accord.Withdraw())
    row = trial.record(episode).metrics
    assert (stored_as, trial.is_repeatable, trial.domain_spec()) == (name, False, spec)
    assert row.keys() <= trial.columns().keys()
    assert row[column] == episode.payoffs[0]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"seats": 3}, "auction has 2 seats"),
        ({"rounds": 3}, "are for negotiations"),
        ({"domains": "auction:Action"}, "has no class 'Action'"),
    ],
)
def test_a_mistake_stops_the_run_at_once(more, message):
    with pytest.raises(accord.InputError, match=message):
        run_study(**{"domains": "auction:Auction", "agents": HALF, **more})
    assert not Path("out").exists()
