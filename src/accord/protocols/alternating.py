"""Alternating offers: seat 0 opens, then each seat in turn accepts, withdraws or counters.

With more than two seats this is the stacked protocol of Aydogan, Festen, Hindriks and Jonker,
"Alternating Offers Protocols for Multilateral Negotiation": a counter-offer replaces the standing
one, which becomes the deal once every other seat has accepted it.
"""

from typing import Any

from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.domain import Domain
from accord.core.errors import IllegalActError, IncompatibleError, quote
from accord.core.negotiator import Turn
from accord.core.protocol import Ending
from accord.protocols.offers import OfferProtocol, check_consent, parsed, proposal


class AlternatingOffers(OfferProtocol):
    name = "alternating-offers"

    def open(self, domain: Domain[Any]) -> Turn:
        if domain.seats < 2:
            raise IncompatibleError(
                f"{self.name} needs at least two seats, and {domain.name} has {domain.seats}."
            )
        return Turn(seat=self.opener, offer=None, offers_made=0, rounds=self.rounds)

    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        if isinstance(act, Propose):
            return proposal(domain, turn.seat, act)
        if isinstance(act, Accept):
            if not turn.offers_made:
                raise IllegalActError("There is no offer to accept: propose or withdraw.")
            if act.deal is not None and parsed(domain, act.deal) != turn.offer:
                raise IllegalActError(f"{self.name} allows only the standing offer to be accepted.")
            check_consent(domain, turn.seat, "accept", turn.offer)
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
