import json

import numpy as np
import pytest

import accord
from accord.conformance.kinds import KINDS
from accord.studies.negotiations import NegotiationTrial
from tests.scripted import Script, TableDomain, UnlistedDomain


@pytest.mark.parametrize("order", range(3))
def test_no_order_uses_the_partners_goal_even_where_it_shares_in_the_score(order):
    domain = accord.load("energy-trails:boards=2,scoring=cooperative", seed=4)
    twin = next(kind.twin for kind in KINDS if kind.name == "Energy Trails")
    assert not np.array_equal(domain.utilities[0], twin(domain, 0).utilities[0])
    assert "no private leak" in accord.check_domain(domain, twin=twin, agent=f"tom:order={order}")


def test_each_turn_emits_private_beliefs_and_the_values_behind_the_choice():
    result = accord.negotiate("energy-trails:boards=2", ["tom:order=1", "tom:order=2"], seed=0)
    body = result.events[1:-1]
    assert len(body) >= 6
    for beliefs, values, move in zip(body[::3], body[1::3], body[2::3], strict=True):
        assert (beliefs.kind, values.kind) == ("beliefs", "values")
        assert beliefs.audience == values.audience == (move.actor,)
        assert beliefs.parent == values.parent == move.parent
        assert sum(beliefs.payload["goals"].values()) == pytest.approx(1)
        if move.kind == "propose":
            chosen = values.payload["best"][0]
            assert chosen["deal"] == move.payload["deal"]
            gain = result.domain.utility(move.actor, chosen["deal"])
            assert chosen["gain"] == gain - result.domain.reservation(move.actor)


def repeats(spec, agent):
    games = [accord.negotiate(spec, [agent, agent], seed) for seed in range(40)]
    return any(len(set(game.offers[::2])) < len(game.offers[::2]) for game in games)


def test_offers_repeat_by_default_in_colored_trails_only():
    assert repeats("colored-trails", "tom")
    assert not repeats("colored-trails", "tom:no_repeat=true")
    assert not repeats("energy-trails:boards=2", "tom")
    assert repeats("energy-trails:boards=2", "tom:no_repeat=false")


def series(agents, seeds):
    return [accord.negotiate("colored-trails", agents, seed).offers for seed in seeds]


def test_learning_across_games_can_be_turned_off():
    fresh = series(["tom:order=0"] * 2, range(30))
    assert series([accord.negotiator("tom:order=0") for _ in "ab"], range(30)) != fresh
    assert series([accord.negotiator("tom:order=0,learn=false") for _ in "ab"], range(30)) == fresh


def test_a_saved_prior_carries_on_where_the_agent_stopped(tmp_path):
    agents = [accord.negotiator("tom:order=1") for _ in "ab"]
    series(agents, range(30))
    paths = [tmp_path / f"seat, {seat}.json" for seat in range(2)]
    for agent, path in zip(agents, paths, strict=True):
        agent.save_prior(path)
    assert json.loads(paths[0].read_text())["version"] == 1
    restored = [accord.negotiator(f"tom:prior={path},order=1") for path in paths]
    assert series(restored, range(30, 60)) == series(agents, range(30, 60))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"accepted": [[1]]}, "total is missing"),
        ({"accepted": [[1, 1]], "total": [[1]]}, "same shape"),
        ({"accepted": [[1, 3]], "total": [[1, 2]]}, r"total\[0\]\[1\] must be"),
        ({"accepted": [[0]], "total": [[0]]}, "above 0"),
        ({"version": 2, "counts": []}, "format 2 is newer"),
    ],
)
def test_a_bad_prior_names_its_fault(tmp_path, table, message):
    (tmp_path / "prior.json").write_text(json.dumps(table))
    with pytest.raises(accord.InputError, match=f"prior.json: .*{message}"):
        accord.negotiator(f"tom:prior={tmp_path / 'prior.json'}")


def test_reasoning_too_deep_for_the_game_is_refused_before_the_first_move():
    with pytest.raises(accord.InputError, match=r"order 3 over [\d,]+ deals.*Lower order to 2"):
        accord.negotiate("energy-trails", [Script(None), "tom:order=3"])


def test_the_shortcut_plays_any_order():
    result = accord.negotiate("energy-trails", ["tom:order=6,shortcut=true", "tom"], rounds=3)
    assert len(result.events[1].payload["confidence"]) == 6


def test_the_shortcut_is_refused_where_its_models_would_fill_the_memory():
    with pytest.raises(accord.InputError, match=r"order\^2. Lower order to 5,"):
        accord.negotiate("energy-trails:boards=10", ["tom:order=40,shortcut=true", "tom"])


def test_a_domain_without_its_needs_is_refused_with_both_names():
    with pytest.raises(accord.InputError, match=r"tom:order=1 cannot play table: .*or conjectures"):
        accord.negotiate(UnlistedDomain(), [Script(None), "tom:order=1"])


class Guessable(TableDomain):
    """Seat 1 wants the first deal or the last, and seat 0 is content with either."""

    def __init__(self, wanted=2, guesses=None):
        self.guesses = guesses or {"first": [3, 1, -1], "last": [-1, 1, 3]}
        super().__init__(([2, 3, 2], [3, 1, -1][:: -1 if wanted else 1]), (0, 0))

    def view(self, seat):
        view = super().view(seat)
        view.conjectures = lambda seat, deals, rng: {
            name: [gains[deal] for deal in deals if deal < len(gains)]
            for name, gains in self.guesses.items()
        }
        return view


def last_beliefs(result, seat):
    return [e.payload["goals"] for e in result.events if (e.kind, e.actor) == ("beliefs", seat)][-1]


@pytest.mark.parametrize(("wanted", "name"), [(0, "first"), (2, "last")])
def test_it_learns_among_the_conjectures_of_a_users_domain(wanted, name):
    result = accord.negotiate(Guessable(wanted), ["tom", "hardliner"])
    assert last_beliefs(result, 0)[name] == 1
    assert result.deal == wanted


@pytest.mark.parametrize(
    ("guesses", "message"),
    [
        ({"short": [1]}, "a finite gain for each"),
        ({"wild": [1, np.inf, 1]}, "a finite gain for each"),
        ({str(number): [1, 2, 3] for number in range(257)}, "gave 257. Give 1 to 256"),
    ],
)
def test_unusable_conjectures_are_refused(guesses, message):
    with pytest.raises(accord.InputError, match=f"TableView.conjectures .*{message}"):
        accord.negotiate(Guessable(guesses=guesses), ["tom", "hardliner"])


@pytest.mark.parametrize("spec", ["casino", "queue-stack:round=1,get=3,push=1"])
@pytest.mark.parametrize("seat", range(2))
def test_where_the_rules_allow_few_utilities_the_true_one_is_conjectured(spec, seat):
    domain = accord.load(spec, seed=1)
    own, other = domain.view(seat), domain.view(1 - seat)
    guesses = own.conjectures(1 - seat, own.deals, np.random.default_rng(0))
    assert 1 < len(guesses) <= 8
    assert any(np.allclose(row, other.utilities - other.reservation) for row in guesses.values())


@pytest.mark.parametrize("spec", ["linear", "hypercube", "prisoners-dilemma:utilities=hidden"])
def test_a_conjecture_does_not_depend_on_the_deals_asked_about(spec):
    view = accord.load(spec).view(0)
    deals = list(map(view.decode, view.search(np.random.default_rng(0))[0][:9].tolist()))
    whole, some = (view.conjectures(1, d, np.random.default_rng(1)) for d in (deals, deals[7:]))
    assert list(whole) == list(some)
    assert np.allclose([row[7:] for row in whole.values()], list(some.values()))


def test_it_takes_an_offer_between_the_steps_of_a_real_issue_at_its_worth():
    profiles = [
        {"points": {"price": {"ends": points}}, "reservation": 0.5} for points in ([1, 0], [0, 1])
    ]
    domain = accord.issue_domain({"price": {"real": [0, 1], "steps": 2}}, profiles)
    result = accord.negotiate(domain, [Script(accord.Propose({"price": 0.51})), "tom"])
    (values,) = (event.payload for event in result.events if event.kind == "values")
    assert values["offer_gain"] == pytest.approx(domain.utility(1, {"price": 0.51}) - 0.5)
    assert values["offer_gain"] < 0.1


def test_a_long_game_outlasts_its_memory():
    agents = ["tom:order=0,learning_speed=0,no_repeat=true", "hardliner"]
    result = accord.negotiate("linear:issues=4,values=4,opposition=1", agents, rounds=50)
    own = result.offers[::2]
    assert len(own) == 25
    assert len(set(own[:17])) == 17


def pie(discount=1.0, reservation=0.0):
    """Seat 0 gets the share, and seat 1 the rest."""
    terms = {"discount": discount, "reservation": reservation}
    profiles = [{"points": {"share": {"ends": ends}}, **terms} for ends in ([0.2, 1], [1, 0.2])]
    return accord.issue_domain({"share": {"real": [0, 1], "steps": 21}}, profiles)


@pytest.mark.parametrize("order", range(3))
@pytest.mark.parametrize("rounds", [10, 1000])
def test_it_waits_for_a_partner_that_concedes_with_time(order, rounds):
    result = accord.negotiate(pie(), [f"tom:order={order}", "linear"], rounds=rounds)
    assert result.outcome == "agreement"
    assert result.utilities[0] > 0.6


@pytest.mark.parametrize("seat", range(2))
@pytest.mark.parametrize("rounds", [10, 11, 200])
def test_it_takes_a_hardliners_offer_only_at_the_deadline(seat, rounds):
    result = accord.negotiate(pie(), ["tom", "hardliner"][:: -1 if seat else 1], rounds=rounds)
    assert len(result.offers) >= rounds - 3
    assert result.outcome == "agreement"


@pytest.mark.parametrize(("discount", "cost"), [(0.01, 0), (1, 0.01)])
@pytest.mark.parametrize(("reservation", "outcome"), [(0, "agreement"), (0.3, "withdrawal")])
def test_it_stops_early_where_waiting_costs(discount, cost, reservation, outcome):
    domain = pie(discount, reservation)
    result = accord.negotiate(domain, ["tom", "hardliner"], rounds=200, offer_cost=cost)
    assert result.outcome == outcome
    assert 2 <= len(result.offers) < 60


def test_it_does_not_withdraw_while_waiting_is_free():
    result = accord.negotiate(pie(reservation=0.3), ["tom", "hardliner"], rounds=30)
    assert len(result.offers) >= 29
    waiting = [event.payload["waiting"] for event in result.events if event.kind == "values"]
    assert waiting[0] > waiting[-2] > waiting[-1] == 0


@pytest.mark.parametrize(
    ("domain", "version"), [("colored-trails", "1"), ("energy-trails", "1"), ("linear", "2")]
)
def test_only_its_stored_games_without_chips_are_outdated(domain, version):
    trial = NegotiationTrial({"domain": domain, "agents": ["tom:order=0", "hardliner"]})
    assert trial.version()["tom"] == version


def test_what_has_no_meaning_or_no_end_without_chips_is_refused(tmp_path):
    with pytest.raises(accord.InputError, match="Lower order to 3, or set shortcut=true"):
        accord.negotiate("linear", ["tom:order=4", "tom"])
    accord.negotiator("tom").save_prior(tmp_path / "prior.json")
    with pytest.raises(accord.InputError, match="prior counts chips"):
        accord.negotiate("linear", [f"tom:prior={tmp_path / 'prior.json'}", "tom"])
