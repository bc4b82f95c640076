import pytest

import accord
from accord import Accept, Propose, Withdraw, gdl
from tests.gdl.rulesheets import ONE_STEP
from tests.scripted import Script

PEACE, WAR = ("cooperate", "cooperate"), ("defect", "defect")


def test_without_agents_roles_play_for_themselves():
    match = accord.play("prisoners-dilemma")
    assert (match.moves, match.goals, match.negotiations) == ((WAR,) * 10, (20, 20), {})
    assert accord.play("dollar-auction:utilities=hidden").goals >= (60, 60)


def test_agreed_moves_are_played_and_the_rest_is_free():
    agents = [Script(Propose([PEACE] * 3)), Script(Accept())]
    match = accord.play("prisoners-dilemma", agents, when="start")
    assert match.moves == (PEACE,) * 3 + (WAR,) * 7
    assert match.agreed == (True,) * 3 + (False,) * 7
    assert match.goals == match.negotiations[0].utilities == (32, 32)


@pytest.mark.parametrize("moves", ["search", "random"])
def test_a_ban_binds_to_the_end(moves):
    agents = [Script(Propose({"banned": [["row", "defect"]]})), Script(Accept())]
    match = accord.play("prisoners-dilemma", agents, moves=moves)
    assert {row for row, _ in match.moves} == {"cooperate"}


@pytest.mark.parametrize(
    ("when", "steps"),
    [("start", [0]), ("always", list(range(10))), ("rule", [0, 3, 6, 9]), ("auto", [0, 3, 6, 9])],
)
def test_when_they_negotiate(when, steps):
    match = accord.play("prisoners-dilemma", [Script(), Script()], when=when)
    assert list(match.negotiations) == steps


def test_a_later_agreement_goes_on_from_the_earlier():
    first = Script(Propose([PEACE] * 4), Propose([PEACE] * 2), Withdraw())
    match = accord.play("prisoners-dilemma", [first, Script(Accept(), Accept())])
    assert match.moves == (PEACE,) * 6 + (WAR,) * 4
    assert match.negotiations[3].gains == (8, 8)


def test_a_later_agreement_cannot_lift_a_ban():
    lift = {"moves": [WAR], "banned": [["row", "cooperate"]]}
    first = Script(Propose({"banned": [["row", "defect"]]}), Propose(lift))
    with pytest.raises(accord.IllegalActError, match="not a legal move for row"):
        accord.play("prisoners-dilemma", [first, Script(Accept())])


def test_mistakes_are_named():
    for arguments, options, message in [
        (["centipede"], {"when": "rule"}, "no `negotiate` rule"),
        (["centipede"], {"when": "alwys"}, "always"),
        (["centipede", ["mcns"]], {}, "2 roles"),
        (["linear"], {}, "not a GDL game"),
        ([gdl.loads(ONE_STEP.replace("(next over)", "(next start)"))], {}, "never end"),
    ]:
        with pytest.raises(accord.InputError, match=message):
            accord.play(*arguments, **options)
