"""The protocol of Först, Rettinger and Nickles, "Argumentation- vs. Proposal-based Negotiation".

In its turn a seat may inform, may then reject the latest offer, and proposes, accepts or quits.
"""

from typing import Any, get_args

from accord.arguments.argument import checked
from accord.arguments.vocabulary import Vocabulary, vocabulary_of
from accord.core.acts import Accept, Act, Inform, Propose, Purpose, Reject, Withdraw
from accord.core.domain import Domain
from accord.core.errors import IllegalActError, IncompatibleError, InputError, quote
from accord.core.negotiator import Turn
from accord.core.protocol import Ending
from accord.protocols.offers import OfferProtocol, check_consent, parsed, proposal

_FRESH, _INFORMED, _REJECTED = range(3)


class Argumentation(OfferProtocol):
    """It remembers the offers of the game that it opened last."""

    name = "argumentation"

    def open(self, domain: Domain[Any]) -> Turn:
        if domain.seats != 2:
            raise IncompatibleError(
                f"{self.name} is for two seats, and {domain.name} has {domain.seats}."
            )
        self._stage = _FRESH
        self._offers: list[Any] = []
        self._rejected: set[int] = set()
        self._vocabulary: Vocabulary | None = None
        """Looked up at the first argument, since a domain without parts has none."""
        return Turn(self.opener, None, 0, self.rounds)

    def admit(self, domain: Domain[Any], turn: Turn, act: Act) -> Act:
        if isinstance(act, Propose):
            return proposal(domain, turn.seat, act)
        if isinstance(act, Reject):
            if not turn.offers_made or self._stage == _REJECTED:
                raise IllegalActError("There is no offer to reject: propose, accept or withdraw.")
            return act if type(act) is Reject else Reject()
        if isinstance(act, Inform):
            return self._argument(domain, turn, act)
        if isinstance(act, Accept):
            return self._acceptance(domain, turn, act)
        if isinstance(act, Withdraw):
            return Withdraw()
        raise IllegalActError(
            f"{self.name} allows Inform(formula), Reject(), Propose(deal), Accept(deal) and "
            f"Withdraw(), not {quote(act)}."
        )

    def advance(self, domain: Domain[Any], turn: Turn, act: Act) -> Turn | Ending:
        if isinstance(act, Propose):
            self._offers.append(act.deal)
            self._stage = _FRESH
            if len(self._offers) >= self.rounds:
                return Ending("timeout", 1.0)
            return Turn(1 - turn.seat, act.deal, len(self._offers), self.rounds)
        if isinstance(act, Reject):
            self._rejected.add(len(self._offers) - 1)
            self._stage = _REJECTED
            return turn
        if isinstance(act, Inform):
            self._stage = _INFORMED
            return turn
        if isinstance(act, Accept):
            return Ending("agreement", turn.time, act.deal)
        return Ending("withdrawal", turn.time)

    def _argument(self, domain: Domain[Any], turn: Turn, act: Inform) -> Inform:
        if self._stage != _FRESH:
            raise IllegalActError("A turn has at most one argument, and it comes first.")
        if act.purpose not in (None, *get_args(Purpose)):
            raise IllegalActError(
                f"An argument is a 'justification' or a 'critique', not {quote(act.purpose)}."
            )
        try:
            self._vocabulary = self._vocabulary or vocabulary_of(domain.view(0))
            argument = checked(act.argument, self._vocabulary, turn.seat, act.purpose)
        except InputError as error:
            raise IllegalActError(str(error)) from None
        return Inform(argument, act.purpose)

    def _acceptance(self, domain: Domain[Any], turn: Turn, act: Accept) -> Accept:
        if not turn.offers_made:
            raise IllegalActError("There is no offer to accept: propose or withdraw.")
        deal = turn.offer if act.deal is None else parsed(domain, act.deal)
        received = range(len(self._offers) - 1, -1, -2)
        latest = next((number for number in received if self._offers[number] == deal), None)
        if latest is None or latest in self._rejected:
            reason = "the other seat never offered it" if latest is None else "it was rejected"
            raise IllegalActError(f"Seat {turn.seat} may not accept {quote(deal)}: {reason}.")
        check_consent(domain, turn.seat, "accept", deal)
        return Accept(deal)
