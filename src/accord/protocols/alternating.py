"""Alternating offers: seat 0 opens, then each seat in turn accepts, withdraws or counters.

With more than two seats this is the stacked protocol of Aydogan, Festen, Hindriks and Jonker,
"Alternating Offers Protocols for Multilateral Negotiation": a counter-offer replaces the standing
one, which becomes the deal once every other seat has accepted it.
"""

from typing import Any

from pydantic import Field

from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.domain import Domain
from accord.core.errors import IllegalActError, IncompatibleError, InputError, quote
from accord.core.negotiator import Turn
from accord.core.protocol import Ending, Protocol
from accord.core.validation import Settings, validate


class _Terms(Settings):
    rounds: int = Field(ge=1)
    offer_cost: float = Field(ge=0)


class AlternatingOffers(Protocol):
    name = "alternating-offers"

    def __init__(self, rounds: int, offer_cost: float) -> None:
        terms = validate(_Terms, {"rounds": rounds, "offer_cost": offer_cost}, self.name)
        self.rounds, self.offer_cost = terms.rounds, terms.offer_cost

    def open(self, domain: Domain[Any]) -> Turn:
        if domain.seats < 2:
            raise IncompatibleError(
                f"{self.name} needs at least two seats, and {domain.name} has {domain.seats}."
            )
        return Turn(seat=0, offer=None, offers_made=0, rounds=self.rounds)

    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        if isinstance(act, Propose):
            try:
                deal = domain.parse_deal(act.deal)
            except InputError as error:
                raise IllegalActError(str(error)) from None
            if reason := domain.objection(turn.seat, deal):
                raise _objected(turn.seat, "propose", deal, reason)
            return act if deal is act.deal and type(act) is Propose else Propose(deal)
        if isinstance(act, Accept):
            if not turn.offers_made:
                raise IllegalActError("There is no offer to accept: propose or withdraw.")
            if reason := domain.objection(turn.seat, turn.offer):
                raise _objected(turn.seat, "accept", turn.offer, reason)
            return Accept()
        if isinstance(act, Withdraw):
            return Withdraw()
        raise IllegalActError(
            f"{self.name} allows Propose(deal), Accept() and Withdraw(), not {quote(act)}."
        )

    def advance(self, domain: Domain[Any], turn: Turn, act: Act) -> Turn | Ending:
        seat, offer, made, rounds, accepted = turn
        following = (seat + 1) % domain.seats
        if isinstance(act, Propose):
            if made + 1 >= rounds:
                return Ending("timeout", 1.0)
            return Turn(following, act.deal, made + 1, rounds)
        if not isinstance(act, Accept):
            return Ending("withdrawal", turn.time)
        if accepted + 2 == domain.seats:
            return Ending("agreement", turn.time, offer)
        return Turn(following, offer, made, rounds, accepted + 1)


def _objected(seat: int, verb: str, deal: Any, reason: str) -> IllegalActError:
    return IllegalActError(f"Seat {seat} may not {verb} {quote(deal)}: {reason}.")
