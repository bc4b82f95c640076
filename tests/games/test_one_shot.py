import pytest

import accord
from accord.games.one_shot import Bid, Contest, OneShot
from tests.scripted import Eager, Script, TableDomain

# The responder gains 1, 3 or -1 from the allocator's deals, and 2 or 3 from the competitor's.
PAIRS = [TableDomain([[5, 4, 9], [2, 4, 0]], [1, 1]), TableDomain([[7, 6], [12, 13]], [0, 10])]


def play(*agents, seed=0, pairs=PAIRS):
    return accord.start(OneShot().over(Contest(pairs)), agents, seed).result


def bidder(deal):
    return Script() if deal is None else Script(accord.Propose(deal))


@pytest.mark.parametrize(
    ("offers", "deal", "gains"),
    [
        ((0, 0), Bid(1, 0), (0, 7, 2)),
        ((1, 0), Bid(0, 1), (3, 0, 3)),
        ((None, 0), Bid(1, 0), (0, 7, 2)),
        ((2, None), None, (0, 0, 0)),
    ],
)
def test_the_responder_takes_the_offer_that_gains_it_most_or_neither(offers, deal, gains):
    result = play(*map(bidder, offers))
    assert (result.deal, result.gains) == (deal, gains)


def test_either_may_win_a_tie():
    assert {play(bidder(1), bidder(1), seed=seed).deal.seat for seed in range(12)} == {0, 1}


def test_the_competitor_learns_nothing_of_the_allocators_offer():
    class Spy(Script):
        def start(self, view, context):
            self.seen = [view.utilities.tolist()]

        def observe(self, seat, act):
            self.seen.append((seat, act))

        def act(self, turn):
            self.seen.append(turn)
            return accord.Propose(1)

    spies = [Spy(), Spy(), Spy()]
    results = [play(bidder(offer), spy) for offer, spy in zip((0, 2, None), spies, strict=True)]
    assert spies[0].seen == spies[1].seen == spies[2].seen
    assert spies[0].seen[-2:] == [(0, accord.Propose(1)), (1, accord.Accept())]
    offers = [event for event in results[0].events if event.kind == "propose"]
    assert [event.audience for event in offers] == [(0, 2), (1, 2)]


def test_illegal_bids_and_negotiators_of_another_protocol_are_refused():
    with pytest.raises(accord.IllegalActError, match=r"allows Propose\(deal\)"):
        play(Eager(), bidder(0))
    with pytest.raises(accord.IllegalActError, match="there is no deal 2"):
        play(bidder(0), bidder(2))
    with pytest.raises(accord.InputError, match="cannot play one-shot"):
        play("arguing", bidder(0))


@pytest.mark.parametrize("agent", ["tom:order=1", "bayes", "boulware"])
def test_built_in_negotiators_can_bid(agent):
    pairs = [accord.load("colored-trails", seed) for seed in (3, 4)]
    result = play(agent, agent, pairs=pairs)
    assert result.offers
    assert min(result.gains) >= 0
