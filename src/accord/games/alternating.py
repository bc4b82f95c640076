"""Alternating offers: seat 0 opens, then each seat in turn accepts, withdraws or counters.

With more than two seats this is the stacked protocol of Aydogan, Festen, Hindriks and Jonker,
"Alternating Offers Protocols for Multilateral Negotiation": a counter-offer replaces the standing
one, which becomes the deal once every other seat has accepted it.
"""

from collections.abc import Mapping

from accord.core.acts import Accept, Act, Propose, Say, Withdraw
from accord.core.errors import IllegalActError, IncompatibleError, quote
from accord.core.negotiator import Turn
from accord.core.rules import Events, Move
from accord.games.protocol import DEFAULT_PROTOCOL, Ending, Protocol, message_of

# A named tuple's own constructor is written in Python, and would take a fifth of a quick turn.
_new = tuple.__new__


class AlternatingOffers(Protocol):
    """Each seat in turn accepts the standing offer, withdraws or counters."""

    name = DEFAULT_PROTOCOL

    def check_domain(self) -> None:
        if self.seats < 2:
            raise IncompatibleError(
                f"{self.name} needs at least two seats, and {self.domain.name} has {self.seats}."
            )

    def admit(self, state: Turn, seat: int, act: Act) -> Act:
        if isinstance(act, Propose):
            return self.admit_offer(seat, act)
        if isinstance(act, Accept):
            if not state.offers_made:
                raise IllegalActError("There is no offer to accept: propose or withdraw.")
            if act.deal is not None and self.parsed(act.deal) != state.offer:
                raise IllegalActError(f"{self.name} allows only the standing offer to be accepted.")
            self.check_acceptable(seat, state.offer)
            return Accept()
        if isinstance(act, Withdraw):
            return Withdraw()
        if isinstance(act, Say):
            return self.admit_message(state, act)
        raise IllegalActError(
            f"{self.name} allows Propose(deal), Accept(), Withdraw() and Say(text), "
            f"not {quote(act)}."
        )

    def step(self, state: Turn, acts: Mapping[int, Act]) -> tuple[Turn | Ending, Events]:
        seat, offer, made, rounds, accepted, said = state
        act, following = acts[seat], (seat + 1) % self.seats
        moves = (_new(Move, (seat, act, None)),)
        if isinstance(act, Propose):
            if made + 1 >= rounds:
                return Ending("timeout", 1.0, None, made + 1), moves
            return _new(Turn, (following, act.deal, made + 1, rounds, 0, 0)), moves
        if isinstance(act, Say):
            return state._replace(said=said + 1), [message_of(seat, act)]
        if not isinstance(act, Accept):
            return Ending("withdrawal", state.time, None, made), moves
        if accepted + 2 == self.seats:
            return Ending("agreement", state.time, offer, made), moves
        return Turn(following, offer, made, rounds, accepted + 1), moves
