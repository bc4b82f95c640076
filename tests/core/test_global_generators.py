"""A seed also fixes what users' code draws from `random`, `np.random` and PyTorch."""

import csv
import json
import random
import sys
from pathlib import Path

import numpy as np
import pytest

import accord
from accord.core.user_modules import import_named
from tests.energy.buildings import three_buildings

DICE = """
import random
import numpy as np
import accord

random.seed(random.random())


class Coin(accord.Negotiator):
    def __init__(self):
        self.patience = random.uniform(0.7, 0.9)

    def start(self, view, context):
        super().start(view, context)
        self.skip = np.random.randint(9)

    def act(self, turn):
        view = self.view
        gainful = np.flatnonzero(view.utilities >= view.reservation)
        is_fair = turn.offer is not None and view.utility(turn.offer) >= view.reservation
        if is_fair and random.random() > self.patience:
            return accord.Accept()
        return accord.Propose(view.deals[np.random.choice(gainful, 9)[self.skip]])


class Whim(accord.Negotiator):
    def act(self, turn):
        return accord.Propose(random.randrange(5) + int(np.random.randint(5)))


def lottery():
    points = lambda: {"points": {"prize": [random.random() for _ in range(9)]}}
    return accord.issue_domain({"prize": {"integer": [0, 8]}}, {"a": points(), "b": points()})
"""
COINS = ["own_dice:Coin", "own_dice:Coin"]


@pytest.fixture(autouse=True)
def _own_dice(run, tmp_path):
    (tmp_path / "own_dice.py").write_text(DICE)
    sys.path.append(str(tmp_path))
    yield
    sys.modules.pop("own_dice", None)


@pytest.mark.parametrize(
    "command",
    [
        ["negotiate", "linear", "--agents", *COINS],
        ["negotiate", "own_dice:lottery", "--agents", "boulware", "conceder"],
        ["analyze", "own_dice:lottery"],
        ["queue-stack", "queue-stack:rounds=3", "--agents", *COINS],
        ["gdl", "play", "centipede", "--agents", *COINS],
        ["society", "public-goods", "--agents", "own_dice:Whim", "own_dice:Whim"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_every_command_that_plays_repeats(run, command):
    first, again = (run(*command, "--seed", 1, "--json") for _ in range(2))
    assert first[0] == 0
    assert first[1] == again[1]


def test_a_studys_row_replays(run):
    Path("study.toml").write_text(
        f"repetitions = 2\ndomains = ['linear', 'own_dice:lottery']\npairings = [{COINS}]"
    )
    assert run("run", "study.toml", "--out", "store", "--jobs", 1)[0] == 0
    assert run("export", "store", "--to", "rows.csv")[0] == 0
    rows = list(csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines()))
    assert len({row["utility_0"] for row in rows}) == 4
    for row in rows:
        command = ["negotiate", row["domain"], "--agents", *COINS, "--seed", row["seed"], "--json"]
        game = json.loads(run(*command)[1])
        assert len(game["offers"]) == int(row["rounds"])
        assert game["utilities"] == pytest.approx([float(row[f"utility_{n}"]) for n in (0, 1)])


def test_the_caller_keeps_its_own_generators_even_if_the_game_fails():
    accord.negotiator(COINS[0])

    def draws(between):
        random.seed(5)
        np.random.seed(5)
        np.random.normal()  # It keeps the second of a pair for the next call.
        between()
        return random.random(), np.random.normal(), np.random.random()

    def play():
        accord.negotiate("own_dice:lottery", COINS, seed=1)
        with pytest.raises(accord.InputError):
            accord.negotiate("linear", COINS, rounds=0)

    assert draws(play) == draws(lambda: None)


@pytest.mark.parametrize("protocol", ["pairwise", "one-shot"])
def test_buildings_repeat(tmp_path, protocol):
    draws = []

    class Drawing(accord.Negotiator):
        def act(self, turn):
            draws.append((random.random(), np.random.random()))
            return accord.Withdraw()

    def share():
        draws.clear()
        agents = [Drawing() for _ in range(3)]
        accord.energy.share(
            three_buildings(tmp_path), 150, agents=agents, protocol=protocol, spare="negotiate"
        )
        return list(draws)

    assert share() == share() != []


def test_what_a_module_draws_as_it_is_imported_repeats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("drawn_first", "drawn_second"):
        (tmp_path / f"{name}.py").write_text("import random\nDRAWN = random.random()\n")
    assert import_named("drawn_first").DRAWN == import_named("drawn_second").DRAWN


SECRETS = """
import random
import accord


class Guessing(accord.Rules):
    def initial(self, seed):
        return random.Random(seed).random(), None

    def to_act(self, state):
        return (1,) if state[1] is None else ()

    def observe(self, state, seat):
        return None

    def admit(self, state, seat, act):
        return act

    def step(self, state, acts):
        return (state[0], acts[1].deal), []

    def payoffs(self, state):
        return list(state)


def hidden(seed: int = 0):
    secret = {"points": {"prize": [0, random.Random(seed).random()]}}
    return accord.issue_domain({"prize": {"integer": [0, 1]}}, {"a": secret, "b": secret})


class Guesser(accord.Negotiator):
    def act(self, turn):
        guess = random.random()
        if turn is None:
            return accord.Propose(guess)
        self.context.emit("guess", {"error": guess - self.view.utility({"prize": 1})})
        return accord.Withdraw()
"""


@pytest.mark.parametrize("game", ["own_secrets:Guessing", "own_secrets:hidden"])
def test_an_agents_global_draws_do_not_repeat_a_users_secrets(game, run, tmp_path):
    (tmp_path / "own_secrets.py").write_text(SECRETS)
    agents = ["own_secrets:Guesser"] * 2
    study = {"domains": game, "pairings": [agents], "events": True}
    [seed] = accord.studies.run(study, "out", jobs=1, progress=False)["seed"]
    episode = accord.start(game, agents, seed)
    assert list(episode.events) == accord.studies.events("out", 0, 0)
    if game.endswith("hidden"):
        assert abs(episode.events[1].payload["error"]) > 1e-9
        shown = json.loads(run("negotiate", game, "--agents", *agents, "--seed", seed, "--json")[1])
        assert shown["events"][1]["payload"] == episode.events[1].payload
    else:
        assert episode.payoffs[0] != episode.payoffs[1]


def test_pytorchs_generator_is_seeded_too_and_the_callers_stream_is_kept():
    torch = pytest.importorskip("torch")

    class Torchy(accord.Negotiator):
        def act(self, turn):
            draws.append(torch.rand(1).item())
            return accord.Propose(self.view.deals[0])

    draws, before = [], torch.get_rng_state()
    for seed in (1, 1, 2):
        accord.negotiate("linear", [Torchy(), "boulware"], seed, 2)
    first, again, other = np.split(np.array(draws), 3)
    assert first.tolist() == again.tolist() != other.tolist()
    assert torch.equal(torch.get_rng_state(), before)
