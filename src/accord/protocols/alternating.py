"""Alternating offers: seat 0 opens, then each seat in turn accepts, withdraws or counters."""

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
        if domain.seats != 2:
            raise IncompatibleError(
                f"{self.name} is for two seats, and {domain.name} has {domain.seats}."
            )
        return Turn(seat=0, offer=None, offers_made=0, rounds=self.rounds)

    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        match act:
            case Withdraw():
                return Withdraw()
            case Accept():
                if not turn.offers_made:
                    raise IllegalActError("There is no offer to accept: propose or withdraw.")
                _check_objection(domain, turn.seat, turn.offer, "accept")
                return Accept()
            case Propose():
                try:
                    deal = domain.parse_deal(act.deal)
                except InputError as error:
                    raise IllegalActError(str(error)) from None
                _check_objection(domain, turn.seat, deal, "propose")
                return Propose(deal)
        raise IllegalActError(
            f"{self.name} allows Propose(deal), Accept() and Withdraw(), not {quote(act)}."
        )

    def advance(self, turn: Turn, act: Act) -> Turn | Ending:
        if isinstance(act, Accept):
            return Ending("agreement", turn.offer)
        if not isinstance(act, Propose):
            return Ending("withdrawal")
        if turn.offers_made + 1 >= self.rounds:
            return Ending("timeout")
        return Turn(1 - turn.seat, act.deal, turn.offers_made + 1, self.rounds)


def _check_objection(domain: Domain[Any], seat: int, deal: Any, verb: str) -> None:
    if reason := domain.objection(seat, deal):
        raise IllegalActError(f"Seat {seat} may not {verb} {quote(deal)}: {reason}.")
