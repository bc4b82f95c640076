"""One-shot negotiation: an allocator and a competitor each make a responder one sealed offer.

Tilleman, "Smart Negotiators for a Smarter Grid", proposes it for more than two buildings, after
the one-shot Colored Trails of de Weerd, Verbrugge and Verheij. The responder takes one offer or
neither. It has no later move to plan for, so it simply takes the one that gains it most.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import IllegalActError, IncompatibleError, InputError, quote
from accord.core.events import EventLog
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.play import Game, Player
from accord.core.protocol import Ending, Protocol
from accord.protocols.offers import check_consent, proposal

_PROPOSER, _RESPONDER = 0, 1
"""Their seats in each two-seat domain."""
_OFFER_AND_ANSWER = 2
"""The limit under which a negotiator that knows alternating offers gets just one of them."""


class Bid(NamedTuple):
    seat: int
    deal: Any
    """In the domain that this proposer shares with the responder."""


class Contest(Domain[Bid]):
    """A two-seat domain for each proposer, all with the same responder, who sits last.

    Utilities are gains over no deal, so that the responder can compare the domains.
    """

    def __init__(self, pairs: Sequence[Domain[Any]]) -> None:
        self.pairs, self.name = pairs, pairs[0].name
        self.seats, self.responder = len(pairs) + 1, len(pairs)

    def utility(self, seat: int, deal: Bid) -> float:
        if check_seat(self, seat) not in (deal.seat, self.responder):
            return 0.0
        pair, side = self.pairs[deal.seat], self._side(seat)
        return pair.utility(side, deal.deal) - pair.reservation(side)

    def reservation(self, seat: int) -> float:
        return 0.0

    def view(self, seat: int) -> View[Any]:
        if seat == self.responder:
            return _ResponderView([pair.view(_RESPONDER) for pair in self.pairs])
        return self.pairs[seat].view(_PROPOSER)

    def parse_deal(self, deal: Any) -> Bid:
        if not isinstance(deal, Bid) or deal.seat not in range(self.responder):
            raise InputError(f"{quote(deal)} is not a bid: give a proposer's seat and its deal.")
        return Bid(deal.seat, self.pairs[deal.seat].parse_deal(deal.deal))

    def objection(self, seat: int, deal: Bid) -> str | None:
        return self.pairs[deal.seat].objection(self._side(seat), deal.deal)

    def _side(self, seat: int) -> int:
        return _RESPONDER if seat == self.responder else _PROPOSER


class OneShot(Protocol):
    """It remembers the bids of the game that it opened last. No turn carries them."""

    name = "one-shot"
    offer_cost = 0.0

    def open(self, domain: Domain[Any]) -> Turn:
        self._responder = domain.seats - 1
        self._bids: list[Bid] = []
        return Turn(seat=0, offer=None, offers_made=0, rounds=_OFFER_AND_ANSWER)

    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        if isinstance(act, Withdraw):
            return Withdraw()
        if turn.seat != self._responder and isinstance(act, Propose):
            return proposal(domain, turn.seat, Propose(Bid(turn.seat, act.deal)))
        if turn.seat == self._responder and isinstance(act, Accept) and act.deal in self._bids:
            check_consent(domain, turn.seat, "accept", act.deal)
            return Accept(act.deal)
        allowed = "Accept(bid)" if turn.seat == self._responder else "Propose(deal)"
        raise IllegalActError(f"{self.name} allows {allowed} and Withdraw(), not {quote(act)}.")

    def audience(self, turn: Turn) -> tuple[int, ...] | None:
        return None if turn.seat == self._responder else (turn.seat, self._responder)

    def advance(self, domain: Domain[Any], turn: Turn, act: Act) -> Turn | Ending:
        if isinstance(act, Accept):
            return Ending("agreement", 0.0, act.deal)
        if turn.seat == self._responder:
            return Ending("withdrawal", 0.0)
        if isinstance(act, Propose):
            self._bids.append(act.deal)
        return turn._replace(seat=turn.seat + 1)


def one_shot(pairs: Sequence[Domain[Any]], proposers: Sequence[Player], seed: int) -> Game:
    """Each proposer has seat 0 of its own domain, and may be any negotiator of two-seat games."""
    for player in proposers:
        if need := player.negotiator.protocol:
            raise IncompatibleError(
                f"{player.name} cannot play {OneShot.name}: it needs the protocol {need}."
            )
    players = [
        Player(player.name, _Proposer(player.negotiator, seat))
        for seat, player in enumerate(proposers)
    ]
    players.append(Player("responder", _Responder()))
    return Game(Contest(pairs), players, OneShot(), seed, EventLog())


class _ResponderView(View[Bid]):
    reservation = 0.0

    def __init__(self, views: Sequence[View[Any]]) -> None:
        self._views, self.seat = views, len(views)

    def utility(self, deal: Bid) -> float:
        view = self._views[deal.seat]
        return view.utility(deal.deal) - view.reservation


class _Responder(Negotiator):
    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._bids: list[Bid] = []

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(act, Propose):
            self._bids.append(act.deal)

    def act(self, turn: Turn) -> Act:
        gainful = [bid for bid in self._bids if self.view.utility(bid) > 0]
        if not gainful:
            return Withdraw()
        # Shuffled, so that the allocator does not win every tie.
        order = self.context.rng.permutation(len(gainful))
        return Accept(max((gainful[index] for index in order), key=self.view.utility))


class _Proposer(Negotiator):
    """Shows the contest to a negotiator as a two-seat game in which it opens."""

    def __init__(self, negotiator: Negotiator, seat: int) -> None:
        self._negotiator, self._seat, self.needs = negotiator, seat, negotiator.needs
        self.__wrapped__ = negotiator

    def start(self, view: View[Any], context: Context) -> None:
        self._negotiator.start(view, replace(context, seats=2))

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(act, Propose):
            act = Propose(act.deal.deal)
        elif isinstance(act, Accept):
            act = Accept() if act.deal.seat == self._seat else Withdraw()
        self._negotiator.observe(_PROPOSER if seat == self._seat else _RESPONDER, act)

    def act(self, turn: Turn) -> Act:
        return self._negotiator.act(turn._replace(seat=_PROPOSER))
