import json

import pytest

import accord
from accord import Accept, Inform, Propose, Reject, Withdraw
from tests.scripted import Script

GAME = "queue-stack:round=3,seed=1"
FIRST, SECOND, OTHER = [[1, 0], [0, 0]], [[0, 1], [0, 0]], [[0, 0], [1, 0]]
TOO_MUCH = [[0, 0], [6, 0]]
NO_GIFT = Inform("not give(1, 0, 6 white, 3) and not give(1, 0, 6 black, 3)", "justification")


def play(first, second, **options):
    agents = [Script(*first), Script(*second)]
    return accord.negotiate(GAME, agents, protocol="argumentation", **options)


def test_an_earlier_offer_can_still_be_accepted():
    result = play(
        [Propose(FIRST), Propose(SECOND)], [NO_GIFT, Propose(OTHER), Reject(), Accept(FIRST)]
    )
    document = json.loads(json.dumps(result.to_dict()))
    assert (document["deal"], document["protocol"]) == (FIRST, "argumentation")
    assert document["communication"] == {
        "steps": 4,
        "proposal_units": 6,
        "arguments": 1,
        "argument_units": 2,
    }
    (said,) = (event["payload"] for event in document["events"] if event["kind"] == "inform")
    assert (said["argument"]["formula"], said["purpose"]) == (NO_GIFT.argument, "justification")


def test_quitting_or_the_limit_gives_the_default_deal():
    assert play([Propose(FIRST)], [Withdraw()]).gains == (0, 0)
    assert play([Propose(FIRST)], [Propose(OTHER)], rounds=2).outcome == "timeout"


def test_offering_a_rejected_deal_again_reopens_it():
    assert play([Propose(FIRST)] * 2, [Reject(), Propose(OTHER), Accept()]).outcome == "agreement"


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ([Accept()], [], "no offer to accept"),
        ([Reject()], [], "no offer to reject"),
        ([Propose(FIRST)], [Reject(), Reject()], "no offer to reject"),
        ([Propose(FIRST)], [Reject(), Accept()], "it was rejected"),
        ([Propose(FIRST), Propose(SECOND)], [Reject(), Propose(OTHER), Accept(FIRST)], "rejected"),
        ([Propose(FIRST), Accept(FIRST)], [Propose(OTHER)], "never offered it"),
        ([Propose(FIRST)], [Reject(), NO_GIFT], "comes first"),
        ([NO_GIFT, NO_GIFT], [], "at most one argument"),
        ([Inform("give(0, 1")], [], "at character 10"),
        ([Inform(7)], [], "A formula is text"),
        ([Inform(NO_GIFT.argument, "threat")], [], "'critique'"),
        ([Propose(TOO_MUCH)], [Accept()], "does not hold 6 white"),
        ([Propose(FIRST)], [Propose(TOO_MUCH)], "does not hold 6 white"),
    ],
)
def test_an_illegal_act_is_refused_with_the_reason(first, second, reason):
    with pytest.raises(accord.IllegalActError, match=reason):
        play(first, second)


def test_alternating_offers_has_no_way_back():
    agents = [Script(Propose(FIRST), Propose(SECOND)), Script(Propose(OTHER), Accept(FIRST))]
    with pytest.raises(accord.IllegalActError, match="only the standing offer"):
        accord.negotiate(GAME, agents)


@pytest.mark.parametrize(
    ("domain", "agents", "protocol", "message"),
    [
        (GAME, ["arguing"] * 2, "alternating-offers", "needs the protocol argumentation"),
        (GAME, ["arguing"] * 2, "argue", "No protocol is named 'argue'"),
        ("linear:seats=3", ["arguing"] * 3, None, "two seats"),
        ("prisoners-dilemma:utilities=hidden", ["arguing"] * 2, None, "a list of the deals"),
    ],
)
def test_a_mismatch_is_refused_before_the_first_move(domain, agents, protocol, message):
    with pytest.raises(accord.InputError, match=message):
        accord.negotiate(domain, agents, protocol=protocol)
