"""One-shot negotiation: an allocator and a competitor each make a responder one sealed offer.

Tilleman, "Smart Negotiators for a Smarter Grid", proposes it for more than two buildings, after
the one-shot Colored Trails of de Weerd, Verbrugge and Verheij. The responder takes one offer or
neither. It has no later move to plan for, so it simply takes the one that gains it most.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import IllegalActError, InputError, quote
from accord.core.negotiator import Context, Emit, Turn
from accord.core.rules import Choice, Events, GameResult, Move
from accord.core.seeds import derive_seed, generator
from accord.games.presentation import ContestPresentation, OneShotPresentation
from accord.games.protocol import Ending, Protocol, offers_in
from accord.games.result import Result

_PROPOSER, _RESPONDER = 0, 1
"""Their seats in each two-seat domain."""
_RESPONDER_NAME = "responder"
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

    presentation = ContestPresentation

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
        is_pair = isinstance(deal, Bid | list) and len(deal) == 2
        if not is_pair or deal[0] not in range(self.responder):
            raise InputError(f"{quote(deal)} is not a bid: give a proposer's seat and its deal.")
        return Bid(deal[0], self.pairs[deal[0]].parse_deal(deal[1]))

    def describe(self, deal: Bid) -> str:
        pair = self.pairs[deal.seat]
        said = pair.describe(deal.deal) if hasattr(pair, "describe") else deal.deal
        return f"proposer {deal.seat}'s offer, {said}"

    def objection(self, seat: int, deal: Bid) -> str | None:
        return self.pairs[deal.seat].objection(self._side(seat), deal.deal)

    def _side(self, seat: int) -> int:
        return _RESPONDER if seat == self.responder else _PROPOSER


class _State(NamedTuple):
    seat: int
    seed: int
    bids: tuple[Bid, ...] = ()


class OneShot(Protocol):
    """Its seats are the proposers, each of whom sees a two-seat game in which it opens."""

    name = "one-shot"
    presentation = OneShotPresentation
    domain: Contest

    def over(
        self,
        domain: Domain[Any],
        rounds: int | None = None,
        offer_cost: float | None = None,
        opener: int = 0,
    ) -> Self:
        bound = super().over(domain, _OFFER_AND_ANSWER, 0.0)
        bound.seats -= 1
        return bound

    def initial(self, seed: int) -> _State:
        return _State(0, seed)

    def observe(self, state: _State | Ending, seat: int) -> Turn:
        return Turn(_PROPOSER, None, 0, self.rounds)

    def choices(self, state: _State, seat: int) -> Sequence[Choice]:
        return [*offers_in(self.view(state, seat)), Choice("withdraw", Withdraw)]

    def context(self, state: _State, seat: int, seed: int, emit: Emit) -> Context:
        return replace(super().context(state, seat, seed, emit), seats=2)

    def admit(self, state: _State, seat: int, act: Act) -> Act:
        if isinstance(act, Withdraw):
            return Withdraw()
        if isinstance(act, Propose):
            return self.admit_offer(seat, act)
        raise IllegalActError(f"{self.name} allows Propose(deal) and Withdraw(), not {quote(act)}.")

    def admit_offer(self, seat: int, act: Propose) -> Propose:
        return super().admit_offer(seat, Propose(Bid(seat, act.deal)))

    def _check_offer(self, seat: int, deal: Any) -> Any:
        return super()._check_offer(seat, deal).deal

    def step(self, state: _State, acts: Mapping[int, Act]) -> tuple[_State | Ending, Events]:
        seat, responder, act = state.seat, self.domain.responder, acts[state.seat]
        bids = (*state.bids, act.deal) if isinstance(act, Propose) else state.bids
        sealed = Move(seat, act, (seat, responder))
        if seat + 1 < responder:
            return _State(seat + 1, state.seed, bids), [sealed]
        best = self._best(bids, state.seed)
        if best is None:
            return Ending("withdrawal", 0.0, None, len(bids)), [sealed, Move(responder, Withdraw())]
        return Ending("agreement", 0.0, best, len(bids)), [sealed, Move(responder, Accept(best))]

    def heard(self, seat: int, move: Move) -> Move:
        act = move.act
        if isinstance(act, Propose):
            act = replace(act, deal=act.deal.deal)
        elif isinstance(act, Accept):
            act = Accept() if act.deal.seat == seat else Withdraw()
        return Move(_PROPOSER if move.seat == seat else _RESPONDER, act)

    def payoffs(self, state: Ending) -> Sequence[float]:
        return super().payoffs(state)[: self.seats]

    def start_payload(self, agents: Sequence[str]) -> dict[str, Any]:
        return super().start_payload([*agents, _RESPONDER_NAME])

    def result(self, state: Ending, played: GameResult) -> Result:
        return super().result(state, replace(played, agents=(*played.agents, _RESPONDER_NAME)))

    def _best(self, bids: Sequence[Bid], seed: int) -> Bid | None:
        view = self.domain.view(self.domain.responder)
        gainful = [bid for bid in bids if view.utility(bid) > 0]
        # Shuffled, so that the allocator does not win every tie.
        rng = generator(derive_seed(seed, "seat", self.domain.responder))
        shuffled = (gainful[index] for index in rng.permutation(len(gainful)))
        return max(shuffled, key=view.utility, default=None)


class _ResponderView(View[Bid]):
    reservation = 0.0

    def __init__(self, views: Sequence[View[Any]]) -> None:
        self._views, self.seat = views, len(views)

    def utility(self, deal: Bid) -> float:
        view = self._views[deal.seat]
        return view.utility(deal.deal) - view.reservation
