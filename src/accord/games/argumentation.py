"""The protocol of Först, Rettinger and Nickles, "Argumentation- vs. Proposal-based Negotiation".

In its turn a seat may inform, may then reject the latest offer, and proposes, accepts or quits.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, get_args

from accord.arguments.argument import checked
from accord.arguments.vocabulary import Vocabulary, vocabulary_of
from accord.core.acts import Accept, Act, Inform, Propose, Purpose, Reject, Say, Withdraw
from accord.core.errors import IllegalActError, IncompatibleError, InputError, quote
from accord.core.metric import FunctionMetric, entries_of
from accord.core.negotiator import Turn
from accord.core.rules import Choice, Events, Move
from accord.games.protocol import Ending, Protocol, message_of

MOST_ARGUED_OFFERS = 100_000
_FRESH, _INFORMED, _REJECTED = range(3)
_COMMUNICATION = entries_of(
    "communication", ("steps", "proposal_units", "arguments", "argument_units")
)
steps, proposal_units, arguments, argument_units = _COMMUNICATION


class _Offer(NamedTuple):
    """The latest of a linked list, to which a turn adds without copying the rest."""

    deal: Any
    is_rejected: bool
    earlier: Any


class _State(NamedTuple):
    turn: Turn
    phase: int = _FRESH
    latest: _Offer | None = None

    @property
    def seat(self) -> int:
        return self.turn.seat

    def received(self) -> Iterator[_Offer]:
        """By the seat that is to act, the latest first."""
        offer = self.latest
        while offer is not None:
            yield offer
            offer = offer.earlier and offer.earlier.earlier


class Argumentation(Protocol):
    """Two seats may argue and reject, and accept any offer that they have not rejected."""

    name = "argumentation"

    def check_domain(self) -> None:
        if self.seats != 2:
            raise IncompatibleError(
                f"{self.name} is for two seats, and {self.domain.name} has {self.seats}."
            )

    def default_rounds(self) -> int:
        """Enough for each seat to offer every deal."""
        deals = getattr(self.domain.view(0), "deals", None)
        needed = min(2 * len(deals) + 2, MOST_ARGUED_OFFERS) if deals else 0
        return max(self.domain.default_rounds, needed)

    def own_metrics(self) -> Sequence[FunctionMetric]:
        return _COMMUNICATION

    def initial(self, seed: int) -> _State:
        return _State(super().initial(seed))

    def observe(self, state: _State | Ending, seat: int) -> Any:
        return super().observe(state if isinstance(state, Ending) else state.turn, seat)

    def choices(self, state: _State, seat: int) -> Sequence[Choice]:
        may_reject = state.turn.offers_made > 0 and state.phase != _REJECTED
        return [*super().choices(state, seat), Choice("reject", Reject, is_open=may_reject)]

    def admit(self, state: _State, seat: int, act: Act) -> Act:
        if isinstance(act, Propose):
            return self.admit_offer(seat, act)
        if isinstance(act, Reject):
            if not state.turn.offers_made or state.phase == _REJECTED:
                raise IllegalActError("There is no offer to reject: propose, accept or withdraw.")
            return act if type(act) is Reject else Reject()
        if isinstance(act, Inform):
            return self._argument(state, act)
        if isinstance(act, Accept):
            return self._acceptance(state, act)
        if isinstance(act, Withdraw):
            return Withdraw()
        if isinstance(act, Say):
            return self.admit_message(state.turn, act)
        raise IllegalActError(
            f"{self.name} allows Inform(formula), Reject(), Propose(deal), Accept(deal), "
            f"Withdraw() and Say(text), not {quote(act)}."
        )

    def step(self, state: _State, acts: Mapping[int, Act]) -> tuple[_State | Ending, Events]:
        turn, phase, latest = state
        seat, made = turn.seat, turn.offers_made
        act = acts[seat]
        moves = [Move(seat, act)]
        if isinstance(act, Propose):
            if made + 1 >= self.rounds:
                return Ending("timeout", 1.0, None, made + 1), moves
            following = Turn(1 - seat, act.deal, made + 1, self.rounds)
            return _State(following, _FRESH, _Offer(act.deal, False, latest)), moves
        if isinstance(act, Reject):
            assert latest
            return _State(turn, _REJECTED, _Offer(latest.deal, True, latest.earlier)), moves
        if isinstance(act, Inform):
            return _State(turn, _INFORMED, latest), moves
        if isinstance(act, Say):
            return _State(turn._replace(said=turn.said + 1), phase, latest), [message_of(seat, act)]
        if isinstance(act, Accept):
            return Ending("agreement", turn.time, act.deal, made), moves
        return Ending("withdrawal", turn.time, None, made), moves

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        """Looked up at the first argument, since a domain without parts has none."""
        return vocabulary_of(self.domain.view(0))

    def _argument(self, state: _State, act: Inform) -> Inform:
        if state.phase != _FRESH:
            raise IllegalActError("A turn has at most one argument, and it comes first.")
        if act.purpose not in (None, *get_args(Purpose)):
            raise IllegalActError(
                f"An argument is a 'justification' or a 'critique', not {quote(act.purpose)}."
            )
        try:
            argument = checked(act.argument, self._vocabulary, state.seat, act.purpose)
        except InputError as error:
            raise IllegalActError(str(error)) from None
        return Inform(argument, act.purpose)

    def _acceptance(self, state: _State, act: Accept) -> Accept:
        if not state.turn.offers_made:
            raise IllegalActError("There is no offer to accept: propose or withdraw.")
        deal = state.turn.offer if act.deal is None else self.parsed(act.deal)
        offer = next((each for each in state.received() if each.deal == deal), None)
        if offer is None or offer.is_rejected:
            reason = "the other seat never offered it" if offer is None else "it was rejected"
            raise IllegalActError(f"Seat {state.seat} may not accept {quote(deal)}: {reason}.")
        self.check_acceptable(state.seat, deal)
        return Accept(deal)
