import json

import numpy as np
import pytest

import accord
from accord.domains.trails.colored import goal_tiles
from accord.domains.trails.profiles import thesis_catalogue
from tests.scripted import Script, TableDomain


def seen_by(result, seat):
    return [event for event in result.events if event.audience in (None, (seat,))]


@pytest.mark.parametrize("order", range(3))
@pytest.mark.parametrize("seat", range(2))
@pytest.mark.parametrize(
    "spec",
    ["colored-trails", "energy-trails:boards=2", "energy-trails:boards=2,scoring=cooperative"],
)
def test_moves_do_not_depend_on_the_partners_private_goal(spec, seat, order):
    field, goals = ("profiles", thesis_catalogue(2, 4))
    if spec == "colored-trails":
        field, goals = ("goals", goal_tiles(5))
    turns = 0
    for seed in range(3):
        scenario = accord.load(spec, seed).to_dict()
        domain = accord.load(scenario)
        greedy = np.argsort(-domain.view(1 - seat).own_gains, kind="stable")[1:16:5]
        games, truths = [], set()
        for goal in goals:
            scenario[field][1 - seat] = goal
            domain = accord.load(scenario)
            agents = [Script(*(accord.Propose(domain.deals[index]) for index in greedy))] * 2
            agents[seat] = f"tom:order={order}"
            games.append(seen_by(accord.negotiate(domain, agents), seat))
            truths.add(domain.utilities[1 - seat].tobytes())
        assert len(truths) > 1
        assert all(game == games[0] for game in games)
        turns += sum(event.kind == "values" for event in games[0])
    assert turns > 3


def test_a_view_does_not_depend_on_the_partners_private_goal():
    scenario = accord.load("energy-trails:boards=2,scoring=cooperative").to_dict()
    domains = [
        accord.load({**scenario, "profiles": ["biology", partner]})
        for partner in ("canteen", "observatory")
    ]
    assert not np.array_equal(domains[0].utilities[0], domains[1].utilities[0])
    first, second = (domain.view(0) for domain in domains)
    assert np.array_equal(first.utilities, second.utilities)
    assert first.reservation == second.reservation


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
    with pytest.raises(accord.InputError, match=r"tom:order=1 cannot play table: .*pool of chips"):
        accord.negotiate(TableDomain(), [Script(None), "tom:order=1"])
