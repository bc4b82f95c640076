"""A game of chips, in which every split is an offer and the partner's possible goals are public."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from accord.agents.tom import kernels
from accord.agents.tom.experience import Experience
from accord.agents.tom.framing import MAX_WORK, Framing, Parameters, Position
from accord.agents.tom.learning import ChipLearning
from accord.agents.tom.mixture import OrderMixture, Side
from accord.core.acts import Accept, Act, Propose
from accord.core.arrays import Floats
from accord.core.errors import TooLargeError
from accord.core.negotiator import Turn
from accord.core.splits import ChipDeal

MAX_BELIEFS = 3 * 10**7
"""Goals x deals x order ** 2, which bounds the memory of its nested models."""


class ChipFraming(Framing):
    def __init__(
        self,
        view: Any,
        offer_cost: float,
        parameters: Parameters,
        own: Experience,
        partner: Experience,
    ) -> None:
        self._seat, self._splits, self._hypotheses = view.seat, view.splits, view.hypotheses
        self._own, self._partner = own, partner
        _check_work(parameters, self._splits.size, len(self._hypotheses.names))
        # The model counts an offer's cost as one point.
        self._point = offer_cost if offer_cost > kernels.EPSILON else self._hypotheses.point
        self._gains = self._in_points(view.own_gains, view.seat)
        learning = ChipLearning(
            self._splits.size,
            parameters.learning_speed,
            parameters.no_repeat,
            parameters.shortcut,
            view.splits,
        )
        sides = self._side(view.seat, own), self._side(1 - view.seat, partner)
        self._mind = OrderMixture(parameters.order, learning, *sides, self._gains)
        self._offers: list[tuple[int, ChipDeal]] = []
        self._offers_digested = 0

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(act, Propose):
            self._offers.append((seat, act.deal))
            self._count(seat, act.deal, accepted=0, total=1)
            self._count(1 - seat, act.deal, accepted=1, total=1)
        elif isinstance(act, Accept):
            deal = self._offers[-1][1] if act.deal is None else act.deal
            self._count(1 - seat, deal, accepted=1, total=0)

    def position(self, turn: Turn) -> Position:
        # Left until its own turn, because a move that ends the game changes no belief.
        for seat, deal in self._offers[self._offers_digested :]:
            update = self._mind.send if seat == self._seat else self._mind.receive
            update(self._code(deal))
        self._offers_digested = len(self._offers)
        offered = None if turn.offer is None else self._code(turn.offer)
        return Position(
            self._mind,
            self._mind.deliberate(offered),
            None if offered is None else self._gains[offered],
            partial(self._splits.deal, self._seat),
            self._gains,
            self._point,
            self._hypotheses.names,
        )

    def partner_gains(self, deals: Sequence[Any]) -> Floats:
        listed = [int(self._splits.code(deal[0])) for deal in deals]
        gains: Floats = self._hypotheses.gains[1 - self._seat][:, listed]
        shared = self._hypotheses.shared_gains
        # The partner does not know this seat's goal.
        return gains if shared is None else gains + shared[self._seat].mean(axis=0)[listed]

    def _count(self, seat: int, deal: ChipDeal, *, accepted: int, total: int) -> None:
        experience = self._own if seat == self._seat else self._partner
        experience.count(self._splits.start[seat], deal[seat], accepted=accepted, total=total)

    def _side(self, seat: int, experience: Experience) -> Side:
        shared = self._hypotheses.shared_gains
        return Side(
            experience.acceptance(self._splits, self._splits.start[seat]),
            self._in_points(self._hypotheses.gains[seat], seat),
            None if shared is None else self._in_points(shared[1 - seat], seat),
        )

    def _in_points(self, gains: Floats, seat: int) -> Floats:
        """Gains listed by deal, as points listed by the code of the seat's hand."""
        return np.ascontiguousarray((gains[..., ::-1] if seat else gains) / self._point)

    def _code(self, deal: ChipDeal) -> int:
        return int(self._splits.code(deal[self._seat]))


def _check_work(parameters: Parameters, size: int, goals: int) -> None:
    deals = max(size, 2)
    highest = math.isqrt(MAX_BELIEFS // (goals * deals))
    limit, advice = f"{MAX_BELIEFS:.0e} for goals x deals x order^2", ""
    if not parameters.shortcut and (exact := int(math.log(MAX_WORK / goals, deals))) < highest:
        highest = exact
        limit, advice = f"{MAX_WORK:.0e} for goals x deals^order", ", set shortcut=true"
    if parameters.order > highest:
        raise TooLargeError(
            f"Reasoning at order {parameters.order} over {size:,} deals and {goals} "
            f"goals passes the limit of {limit}. Lower order to {highest}{advice}, or play a "
            "game with fewer chips."
        )
