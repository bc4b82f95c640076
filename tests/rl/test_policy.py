import subprocess
import sys

import numpy as np
import pytest

import accord
from accord.conformance.kinds import KINDS
from tests.rl.games import Jumpy, Nim, Pile, jumpy
from tests.rl.test_environments import EXAMPLES, GAMES, short

CAMPUS = f"campus:scenario={EXAMPLES / 'campus' / 'campus.toml'}"


@pytest.mark.parametrize(
    ("name", "offers"),
    [
        *((name, "bands") for name in GAMES),
        *((name, "parts") for name in ("colored-trails", "queue-stack-game:rounds=3", "centipede")),
        ("linear:seats=3", "nearest"),
        ("gdl-match:when=always", "bands"),
        ("campus", "nearest"),
    ],
)
def test_a_seated_policy_sees_and_does_just_what_it_did_in_the_environment(name, offers):
    game = CAMPUS if name == "campus" else GAMES.get(name, name)
    if name == "campus":  # Its files are read once.
        game = accord.start(game).rules
    seats = accord.start(game).rules.seats
    for seed, seat in enumerate((0, seats - 1)):
        others = [Jumpy(game, offers) for _ in range(seats - 1)]
        env, shown = accord.to_gymnasium(game, others, seat, offers=offers, **short(name)), []
        (observation, info), is_over = env.reset(seed=seed), False
        while not is_over:
            if not (mask := info["action_mask"])[0]:
                shown.append((observation.tolist(), mask.tolist()))
            observation, reward, is_over, _, info = env.step(jumpy(observation, mask))

        others.insert(seat, policy := Jumpy(game, offers))
        episode = accord.start(game, others, seed, **short(name))
        assert policy.shown == shown
        assert episode.payoffs[seat] == reward
        assert [e.payload for e in episode.events if e.kind != "start"] == [
            e.payload for e in env.episode.events if e.kind != "start"
        ]
        assert shown or seat


def test_a_policy_passes_the_conformance_checks_on_every_kind_of_domain():
    passed = accord.check_negotiator(Jumpy, seeds=1, rounds=4)
    assert list(passed) == [kind.name for kind in KINDS]
    assert "no private leak" in passed["Colored Trails"]


def test_policies_play_a_society():
    result = accord.play_society("public-goods", [Jumpy("public-goods"), Jumpy(), "free-rider"])
    assert np.array(result.contributions).any(axis=0).tolist()[::2] == [True, False]


def test_a_policy_for_one_game_is_refused_at_another():
    with pytest.raises(accord.InputError, match=r"Jumpy cannot play linear.*a seat in a society"):
        accord.negotiate("linear", [Jumpy("public-goods"), "boulware"])
    with pytest.raises(accord.InputError, match="can contribute 0, and here it cannot"):
        accord.play_society("voting", [Jumpy("public-goods"), "free-rider"])


def test_a_policy_needs_no_extra():
    code = (
        "import sys, accord; from tests.rl.games import Jumpy;"
        "accord.negotiate('casino', [Jumpy(), 'linear']);"
        "assert not {'gymnasium', 'pettingzoo', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=EXAMPLES.parent)


def test_a_game_whose_turns_do_not_tell_its_changing_choices_is_refused(monkeypatch):
    choices = Pile.choices
    monkeypatch.setattr(Nim, "choices", lambda rules, state, seat: choices(state))
    monkeypatch.delattr(Pile, "choices")
    with pytest.raises(accord.InputError, match=r"'take' varies.*Give Pile a `choices\(\)`"):
        Jumpy(Nim())


def test_a_policy_plays_in_a_study_by_its_class(tmp_path):
    pairing = ["tests.rl.games:Greedy", "tests.rl.games:Greedy:offers=nearest"]
    study = {"repetitions": 2, "domains": ["casino"], "pairings": [pairing]}
    rows = accord.studies.run(study, tmp_path / "results", jobs=1)
    assert rows.select("status", "gain_0").rows() == [("ok", 31)] * 2


def test_the_example_trains_a_policy_and_seats_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    import train_policy

    monkeypatch.setattr(train_policy, "TESTS", train_policy.TESTS[:2])
    train_policy.main(["--steps", "1", "--games", "2"])
    printed = capsys.readouterr().out
    assert "Trained for 1,536 steps" in printed
    assert printed.count("policy's lead") == 6
    assert accord.check_negotiator("train_policy:Trained:file=policy.zip", "casino", seeds=1)
