"""A negotiator put together from its three components, and the usual combinations by name.

The split is that of Baarslag, Hindriks, Hendrikx, Dirkzwager and Jonker, "Decoupling Negotiating
Agents to Explore the Space of Negotiation Strategies".
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from accord.agents.classic.acceptance import Combi, Next
from accord.agents.classic.bidding import (
    AtRandom,
    Bidding,
    MinimalConcession,
    TimeDependent,
    TitForTat,
)
from accord.agents.classic.frequency import ByFrequency
from accord.agents.menu import NEEDS_DEALS, NEEDS_PARTS, menu_for
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.arrays import Floats
from accord.core.claims import Claim
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.validation import AnyCase

_Exponent = Annotated[
    float, Field(ge=0, description="Below 1 it concedes late, above 1 early, and at 0 never")
]
_Goodwill = Annotated[
    float, Field(ge=0, le=1, description="The share of its range that it concedes unasked")
]
_NOTHING = object()


class Classic(Negotiator):
    """Any bidding strategy, with any opponent model and acceptance condition."""

    needs = NEEDS_DEALS

    def __init__(
        self,
        bidding: Annotated[
            Literal["time", "random", "tit-for-tat", "micro"],
            AnyCase,
            Field(description="time, random, tit-for-tat or micro"),
        ] = "time",
        model: Annotated[
            Literal["none", "frequency"], AnyCase, Field(description="none or frequency")
        ] = "none",
        acceptance: Annotated[
            Literal["next", "combi"], AnyCase, Field(description="next or combi")
        ] = "next",
        exponent: _Exponent = 0.2,
        goodwill: _Goodwill = 0.05,
    ) -> None:
        strategies: dict[str, Callable[..., Bidding]] = {
            "time": partial(TimeDependent, exponent=exponent),
            "random": AtRandom,
            "tit-for-tat": partial(TitForTat, goodwill=goodwill),
            "micro": MinimalConcession,
        }
        self._new_bidding = strategies[bidding]
        self._new_acceptance = {"next": Next, "combi": Combi}[acceptance]
        self._has_model = model == "frequency"
        if self._has_model:
            self.needs = NEEDS_PARTS

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        menu = menu_for(view, context.rng)
        self._bidding = self._new_bidding(menu, context.seats - 1, context.rng) if menu else None
        self._model = ByFrequency(view, context) if self._has_model else None
        self._acceptance = self._new_acceptance()
        self.listens = self._has_model or bool(self._bidding and self._bidding.listens)
        self._standing: Any = _NOTHING
        self._valued: Any = _NOTHING
        self._value = 0.0

    def observe(self, seat: int, act: Act) -> None:
        if not self.listens or self._bidding is None:
            return
        if isinstance(act, Propose):
            self._standing = act.deal
        if seat != self.view.seat and isinstance(act, Propose | Accept):
            self._bidding.hear(seat, self._standing, self._worth(self._standing))
            if self._model:
                self._model.hear(seat, self._standing)

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        if self._model:
            self._model.believe(seat, claims, trust)

    def act(self, turn: Turn) -> Act:
        bidding, model = self._bidding, self._model
        if bidding is None:
            return self._without_a_deal_to_offer(turn)
        if model:
            bidding.menu = model.improve(bidding.menu, turn.time)
            model.report()
        menu, limit = bidding.menu, bidding.limit(turn)
        if turn.offers_made:
            offered = self._worth(turn.offer)
            if offered >= self.view.reservation and self._acceptance.accepts(
                turn, offered, menu.utility(limit)
            ):
                return Accept()
        rank = bidding.offer(limit)
        return menu.proposal(model.choose(menu, limit) if model else rank)

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> Floats | None:
        return self._model.estimate(seat, deals) if self._model else None

    def _without_a_deal_to_offer(self, turn: Turn) -> Act:
        is_rational = turn.offers_made and self._worth(turn.offer) >= self.view.reservation
        return Accept() if is_rational else Withdraw()

    def _worth(self, deal: Any) -> float:
        if deal is not self._valued:  # Most offers of a long game repeat the one before.
            self._valued, self._value = deal, self.view.utility(deal)
        return self._value


def boulware(exponent: _Exponent = 0.2) -> Classic:
    """Holds out until the deadline is near, then concedes quickly."""
    return Classic(exponent=exponent)


def linear() -> Classic:
    """Concedes at a steady rate."""
    return Classic(exponent=1.0)


def conceder(exponent: _Exponent = 2.0) -> Classic:
    """Concedes early."""
    return Classic(exponent=exponent)


def hardliner() -> Classic:
    """Offers and accepts nothing but its best deal."""
    return Classic(exponent=0.0)


def at_random() -> Classic:
    """Offers any deal that is no loss, and accepts one at least as good as its draw."""
    return Classic("random")


def tit_for_tat(goodwill: _Goodwill = 0.05) -> Classic:
    """Concedes as much as the partner has."""
    return Classic("tit-for-tat", goodwill=goodwill)


def micro() -> Classic:
    """Answers each new offer with its next best deal, and otherwise repeats itself."""
    return Classic("micro")


def frequency(exponent: _Exponent = 0.2) -> Classic:
    """Concedes with time, and offers what a count of the partner's offers says it likes."""
    return Classic(model="frequency", acceptance="combi", exponent=exponent)
