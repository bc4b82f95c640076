import pickle
import runpy
import sys
import warnings
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

import accord
from accord.conformance.kinds import KINDS
from accord.conformance.twins import sample_deals
from accord.rl import gymnasium_env
from tests.rl.games import Jumpy, Nim, Opaque, PartsOnly, Pile, Sale, Take, jumpy

EXAMPLES = Path(__file__).parents[2] / "examples"
SPECS = (
    *("colored-trails", "linear:seats=3", "public-goods", "voting", "one-shot", "casino"),
    *("centipede", "queue-stack-game:rounds=3", "linear:issues=7,values=8"),
)
AUCTION = runpy.run_path(str(EXAMPLES / "auction" / "auction.py"))["SealedBid"](seats=3)
GAMES = {spec: spec for spec in SPECS} | {"listed": Sale(), "parts": PartsOnly(), "nim": Nim()}
GAMES["auction"] = AUCTION


def short(name):
    """The options that keep a negotiation short."""
    return {} if name in ("public-goods", "voting", "one-shot", "nim", "auction") else {"rounds": 8}


def play(env, seed, choose=jumpy):
    """All that the agents are shown in one game, and their rewards."""
    env.reset(seed=seed)
    shown, rewards = [], {}
    for agent in env.agent_iter():
        seen, reward, terminated, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        shown.append((agent, seen["observation"].tolist(), seen["action_mask"].tolist()))
        if terminated:
            rewards[agent] = reward
        else:
            assert reward == 0
        env.step(None if terminated else choose(seen["observation"], seen["action_mask"]))
    return shown, tuple(rewards[agent] for agent in env.possible_agents)


def reachable(game, seed=0, **options):
    """The act at the end of each path through the opening mask."""
    env, acts, paths = accord.to_pettingzoo(game, **options), [], [()]
    while paths:
        env.reset(seed=seed)
        for action in (path := paths.pop()):
            env.step(action)
        if made := [act for _, kind, act in env.episode.log.entries() if not kind]:
            acts.append(made[0])
        else:
            paths += [(*path, action) for action in np.flatnonzero(env.last()[0]["action_mask"])]
    return acts


def offered(acts):
    return [act.deal for act in acts if isinstance(act, accord.Propose)]


def conforms(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        api_test(env := accord.to_pettingzoo(game), num_cycles=50)
        seed_test(partial(accord.to_pettingzoo, game), num_cycles=50)
        opponents = [Jumpy(game) for _ in env.possible_agents[1:]]
        check_env(accord.to_gymnasium(game, opponents, seat=len(opponents)))


@pytest.mark.parametrize("name", GAMES)
def test_the_libraries_own_checks_pass_without_a_warning(name):
    conforms(GAMES[name])


@pytest.mark.parametrize("name", GAMES)
def test_whole_games_repeat_and_pay_their_payoffs(name):
    first, second = (accord.to_pettingzoo(GAMES[name], **short(name)) for _ in range(2))
    games = [play(first, seed) for seed in (1, None, None)]
    assert games == [play(second, seed) for seed in (1, None, None)]
    assert games[-1][1] == first.episode.payoffs
    assert first.episode.seed == second.episode.seed >= 2**32


@pytest.mark.parametrize("spec", ["colored-trails", "queue-stack", "energy-trails:boards=2"])
def test_the_spaces_hold_for_every_instance_of_a_family(spec):
    env = accord.to_pettingzoo(spec, rounds=4)
    assert len({str(play(env, seed)[0][0]) for seed in range(25)}) > 5


def test_every_listed_deal_is_reached_by_just_one_path():
    deals = accord.load("colored-trails", seed=2).deals
    for offers in ("bands", "parts"):
        assert sorted(offered(reachable("colored-trails", 2, offers=offers))) == sorted(deals)


def test_a_long_list_is_narrowed_and_its_illegal_deals_are_masked():
    assert sorted(offered(reachable(Sale(prices=300)))) == list(range(30, 300))


def test_parts_lead_to_every_legal_deal_and_to_no_dead_end():
    legal = [(size, n) for size in range(3) for n in range(40) if size != 1 or n == 33]
    assert sorted(offered(reachable(PartsOnly()))) == legal


def test_an_instance_with_more_values_than_actions_takes_more_steps():
    most = Nim().initial(1).most
    assert most > accord.to_pettingzoo(Nim()).action_space("seat_0").n
    acts = reachable(Nim(), 1)
    assert len(acts) == 2 * most
    assert set(acts) == {Take(n + 1, boast) for n in range(most) for boast in ("no", "yes")}


def test_bands_fall_from_the_best_deal_to_the_losses():
    env = accord.to_gymnasium(Sale(), ["hardliner"], seat=1, offers="nearest")
    shown = dict(zip(env.encoding.features, env.reset(seed=0)[0], strict=True))
    gains = [shown[f"gain: propose {band}"] for band in range(16)]
    assert gains == sorted(gains, reverse=True)
    assert gains[0] > 14 / 15
    assert gains[14] >= 0 > gains[15]
    assert shown["standing gain"] == shown["gain: accept"] == pytest.approx(-30 / 70)


def test_the_nearest_deal_of_a_band_is_most_like_the_offer_received():
    env = accord.to_gymnasium("linear:issues=3", ["hardliner"], seat=1, offers="nearest")
    env.reset(seed=0)
    received, view = env.episode.turn(1).offer, env.episode.view(1)
    env.step(env.encoding.actions.index("propose 5"))
    offer = offered(act for _, _, act in env.episode.log.entries())[1]
    top, step = view.utilities.max(), np.ptp(view.utilities) / 15
    band = [deal for deal in view.deals if 5 < (top - view.utility(deal)) / step <= 6]
    shared = [len(deal.items() & received.items()) for deal in band]
    assert shared[band.index(offer)] == max(shared) > min(shared)


@pytest.mark.parametrize("offers", ["bands", "parts"])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.twin], ids=lambda kind: kind.name)
def test_an_observation_is_the_same_whatever_the_others_secrets(kind, offers):
    domain = kind.load()
    seat = domain.seats - 1
    twin = kind.twin(domain, seat)
    deals = sample_deals(domain, 0)[::-1]
    deal = next(d for d in deals if not (domain.objection(0, d) or twin.objection(0, d)))

    class Fixed(accord.Negotiator):
        def act(self, turn):
            return accord.Accept() if turn.seat else accord.Propose(deal)

    def shown(domain):
        opponents = [Fixed() for _ in range(seat)]
        env = accord.to_gymnasium(domain, opponents, seat, rounds=2, offers=offers)
        (observation, _), seen, is_over = env.reset(seed=0), [], False
        while not is_over:
            seen.append(observation.tolist())
            observation, _, is_over, _, _ = env.step(np.flatnonzero(env.action_masks())[-1])
        return [*seen, observation.tolist()]

    assert shown(domain) == shown(twin)
    if kind.name in ("Linear", "Three seats"):  # The seat's own secrets do show.
        assert shown(domain) != shown(kind.twin(domain, 0))


def test_a_seat_cannot_see_what_another_chose_in_the_same_step():
    def shown(action):
        env = accord.to_pettingzoo("public-goods")
        env.reset(seed=0)
        env.step(action)
        first = env.observe("seat_1")["observation"].tolist()
        for _ in range(3):
            env.step(1)
        return first, env.observe("seat_1")["observation"].tolist()

    (before, after), (other_before, other_after) = shown(1), shown(11)
    assert before == other_before
    assert after != other_after


def test_talk_is_passed_so_that_a_round_is_one_step():
    env = accord.to_gymnasium("public-goods:rounds=3", ["free-rider", "conditional-cooperator"])
    env.reset(seed=0)
    steps = [env.step(env.encoding.actions.index(f"contribute {n}"))[1:3] for n in (4, 0, 10)]
    assert env.episode.result.contributions == ((4, 0, 10), (0, 0, 2), (10, 0, 0))
    assert steps == [(0, False), (0, False), (env.episode.payoffs[0], True)]


def test_a_protocols_own_choices_get_actions():
    env = accord.to_pettingzoo("queue-stack", protocol="argumentation", offers="nearest")
    env.reset(seed=0)
    reject = env.encoding.actions.index("reject")
    env.step(env.encoding.actions.index("propose 0"))
    env.step(reject)
    assert env.episode.events[-1].kind == "reject"
    assert not env.last()[0]["action_mask"][reject]


def test_a_masked_action_raises_in_pettingzoo_and_changes_nothing():
    env = accord.to_pettingzoo("casino")
    env.reset(seed=0)
    before = env.last()[0]["observation"].tolist(), env.episode.events
    with pytest.raises(accord.IllegalActError, match=r"Action 1 \(accept\) is masked"):
        env.step(1)
    for action in (-1, 19, 2.0, None, True, "2", np.array([2, 3])):
        with pytest.raises(accord.InputError, match="whole number from 0 to 18"):
            env.step(action)
    assert (env.last()[0]["observation"].tolist(), env.episode.events) == before


def test_pettingzoos_wrapper_can_punish_a_masked_action():
    env = TerminateIllegalWrapper(accord.to_pettingzoo("casino"), illegal_reward=-1)
    assert play(env, 0, lambda observation, mask: 1)[1] == (-1, 0)


def test_a_masked_action_plays_nothing_in_gymnasium_and_cannot_go_on_for_ever(monkeypatch):
    monkeypatch.setattr(gymnasium_env, "MOST_REFUSALS", 2)
    env = accord.to_gymnasium("casino", ["boulware"])
    first, _ = env.reset(seed=0)
    second, *rest, info = env.step(1)
    assert (second.tolist(), rest) == (first.tolist(), [0, False, False])
    assert "(accept) is masked" in info["refused"]
    assert [event.kind for event in env.episode.events] == ["start"]
    with pytest.raises(accord.IllegalActError, match="2 actions in a row were masked"):
        env.step(1)


def test_a_game_that_ends_before_the_learners_turn_is_waited_out():
    env = accord.to_gymnasium("colored-trails", ["boulware"], seat=1, rounds=1)
    _, info = env.reset(seed=0)
    assert np.flatnonzero(info["action_mask"]).tolist() == [0]
    assert env.step(0)[1:3] == (-1, True)
    with pytest.raises(accord.AccordError, match="Call reset"):
        env.step(0)


def test_a_void_game_pays_nothing_and_says_so():
    class Absent(accord.Negotiator):
        def act(self, turn):
            return accord.Pass()

    env = accord.to_gymnasium("voting", [Absent()])
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step(1)
    assert (reward, terminated, info["void"]) == (0, True, True)


def test_an_opponents_failure_is_raised_and_ends_the_game():
    class Careless(accord.Policy):
        def choose(self, observation, mask):
            return 0

    env = accord.to_gymnasium("casino", [Careless()], offers="nearest")
    env.reset(seed=0)
    with pytest.raises(accord.IllegalActError, match="is masked") as raised:
        env.step(3)
    assert "Seat 1 (Careless) failed" in raised.value.__notes__[0]
    with pytest.raises(accord.AccordError, match="Call reset"):
        env.step(3)


def test_gymnasium_builds_vectors_of_it():
    envs = gymnasium.make_vec(accord.to_gymnasium("casino", ["boulware"]).spec, 3)
    _, info = envs.reset(seed=0)
    assert info["action_mask"].shape == (3, 19)
    assert envs.step([2, 3, 3])[2].tolist() == [True, False, False]


def test_a_new_environment_can_be_sent_to_a_worker_and_must_be_reset():
    env = pickle.loads(pickle.dumps(accord.to_gymnasium("casino", ["boulware"])))
    assert env.reset(seed=0)[0] in env.observation_space
    env = pickle.loads(pickle.dumps(accord.to_pettingzoo("casino")))
    with pytest.raises(accord.AccordError, match="Call reset"):
        env.last()


def test_it_renders_the_log():
    env = accord.to_pettingzoo("casino", render_mode="ansi")
    env.reset(seed=0)
    env.step(2)
    assert "seat 0: withdraw" in env.render()


def test_the_numbers_in_a_users_observation_are_found():
    env = accord.to_pettingzoo(Nim())
    env.reset(seed=0)
    first = dict(zip(env.encoding.features, env.last()[0]["observation"], strict=True))
    assert np.sinh([first["turn: left"], first["turn: most"]]) == pytest.approx([7, 3])
    env.step(2)
    env.step(1)
    assert np.sinh(env.last()[0]["observation"][-32:].sum()) == pytest.approx(2)  # taken[0]


def test_features_that_change_in_number_are_refused(monkeypatch):
    monkeypatch.setattr(Pile, "features", lambda pile: [pile.left, *pile.taken], raising=False)
    env = accord.to_pettingzoo(Nim())
    env.reset(seed=0)
    assert env.last()[0]["observation"][-1] == 7
    env.step(1)
    env.step(1)
    with pytest.raises(accord.InputError, match=r"Pile.features\(\) must give 1 finite"):
        env.last()


class Mute(Nim):
    choices = accord.Rules.choices


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: accord.to_pettingzoo(Mute()), "nim cannot be learned: its rules list no choices"),
        (lambda: accord.to_pettingzoo(Opaque()), "neither list their deals nor make them"),
        (lambda: accord.to_pettingzoo("casino", offers="band"), "Did you mean 'bands'"),
        (lambda: accord.to_pettingzoo("casino", render_mode="human"), "no render mode 'human'"),
        (lambda: accord.to_pettingzoo("voting", rounds=3), "are for negotiations"),
        (lambda: accord.to_gymnasium("casino", "boulware"), "a list with an opponent"),
        (lambda: accord.to_gymnasium("casino", ["linear"], 2), "from 0 to 1, not 2"),
        (lambda: accord.to_gymnasium("linear:seats=3", ["linear"]), "has 3 seats"),
        (lambda: accord.to_gymnasium("casino", ["free-rider"]), "free-rider cannot play"),
    ],
)
def test_what_cannot_be_learned_is_refused_at_once(make, message):
    with pytest.raises(accord.InputError, match=message):
        make()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    for make in (accord.to_pettingzoo, partial(accord.to_gymnasium, opponents=["random"])):
        with pytest.raises(accord.InputError, match="needs the rl extra"):
            make("casino")
