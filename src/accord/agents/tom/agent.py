"""The theory-of-mind negotiator.

After de Weerd, Verbrugge and Verheij, "Negotiating with other minds", with the no-repeat rule,
shared scores and shortcut of Tilleman's thesis. docs/theory-of-mind.md lists the departures.
"""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from accord.agents.tom import kernels
from accord.agents.tom.experience import Experience, read_prior, write_prior
from accord.agents.tom.mind import Deliberation, Mind, Side
from accord.agents.tom.models import Rules
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.arrays import Floats
from accord.core.capabilities import Hypothesised, SplitsChips
from accord.core.domain import View
from accord.core.errors import TooLargeError
from accord.core.files import StrPath
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.splits import ChipDeal

MAX_ORDER = 64
MAX_WORK = 2 * 10**10
"""Goals x deals ** order, which is about what exact reasoning costs for one move."""
MAX_BELIEFS = 3 * 10**7
"""Goals x deals x order ** 2, which bounds the memory of its nested models."""

_OFFERS_SHOWN = 5


class TheoryOfMind(Negotiator):
    """Models its partner as a mind one order lower, and learns that partner's goal."""

    needs = (SplitsChips, Hypothesised)

    def __init__(
        self,
        order: Annotated[int, Field(ge=0, le=MAX_ORDER, description="Depth of reasoning")] = 1,
        learning_speed: Annotated[
            float, Field(ge=0, le=1, description="How far one offer moves its beliefs")
        ] = 0.8,
        prior: Annotated[
            str | None, Field(description="A file of acceptance counts to start from")
        ] = None,
        learn: Annotated[bool, Field(description="Keep those counts from game to game")] = True,
        no_repeat: Annotated[
            bool | None, Field(description="Never repeat an offer (default: in Energy Trails)")
        ] = None,
        shortcut: Annotated[
            bool, Field(description="From order 2: the partner does not learn from imagined offers")
        ] = False,
    ) -> None:
        self._order, self._learning_speed, self._learn = order, learning_speed, learn
        self._no_repeat, self._shortcut = no_repeat, shortcut
        self._prior = read_prior(prior) if prior else None
        self._forget()

    def save_prior(self, path: StrPath) -> None:
        """Store what it has learned across games, for `prior=FILE`."""
        write_prior(path, self._own, self._partner)

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._splits, hypotheses = self.view.splits, self.view.hypotheses
        self._check_work(len(hypotheses.names))
        if not self._learn:
            self._forget()
        # The rules count an offer's cost as one point.
        self._point = (
            context.offer_cost if context.offer_cost > kernels.EPSILON else hypotheses.point
        )
        no_repeat = (
            getattr(view, "no_repeat", False) if self._no_repeat is None else self._no_repeat
        )
        self._gains = self._in_points(self.view.own_gains, view.seat)
        self._mind = Mind(
            self._order,
            Rules(self._splits, self._learning_speed, no_repeat, self._shortcut),
            self._side(view.seat, self._own),
            self._side(1 - view.seat, self._partner),
            self._gains,
        )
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

    def act(self, turn: Turn) -> Act:
        self._digest_offers()
        offered = None if turn.offer is None else self._code(turn.offer)
        thought = self._mind.deliberate(offered)
        self._emit_beliefs()
        self._emit_values(thought, offered)
        if thought.reply == kernels.ACCEPT:
            return Accept()
        if thought.reply == kernels.WITHDRAW:
            return Withdraw()
        return Propose(self._splits.deal(self.view.seat, thought.reply))

    def _digest_offers(self) -> None:
        """Left until its own turn, because a move that ends the game changes no belief."""
        for seat, deal in self._offers[self._offers_digested :]:
            update = self._mind.send if seat == self.view.seat else self._mind.receive
            update(self._code(deal))
        self._offers_digested = len(self._offers)

    def _forget(self) -> None:
        self._own = Experience(self._prior)
        self._partner = Experience(self._prior and (self._prior.partner or self._prior))

    def _count(self, seat: int, deal: ChipDeal, *, accepted: int, total: int) -> None:
        experience = self._own if seat == self.view.seat else self._partner
        experience.count(self._splits.start[seat], deal[seat], accepted=accepted, total=total)

    def _side(self, seat: int, experience: Experience) -> Side:
        hypotheses = self.view.hypotheses
        shared = hypotheses.shared_gains
        return Side(
            experience.acceptance(self._splits, self._splits.start[seat]),
            self._in_points(hypotheses.gains[seat], seat),
            None if shared is None else self._in_points(shared[1 - seat], seat),
        )

    def _in_points(self, gains: Floats, seat: int) -> Floats:
        """Gains listed by deal, as points listed by the code of the seat's hand."""
        return np.ascontiguousarray((gains[..., ::-1] if seat else gains) / self._point)

    def _code(self, deal: ChipDeal) -> int:
        return int(self._splits.code(deal[self.view.seat]))

    def _check_work(self, goals: int) -> None:
        deals = max(self._splits.size, 2)
        highest = math.isqrt(MAX_BELIEFS // (goals * deals))
        limit, advice = f"{MAX_BELIEFS:.0e} for goals x deals x order^2", ""
        if not self._shortcut and (exact := int(math.log(MAX_WORK / goals, deals))) < highest:
            highest = exact
            limit, advice = f"{MAX_WORK:.0e} for goals x deals^order", ", set shortcut=true"
        if self._order > highest:
            raise TooLargeError(
                f"Reasoning at order {self._order} over {self._splits.size:,} deals and {goals} "
                f"goals passes the limit of {limit}. Lower order to {highest}{advice}, or play a "
                "game with fewer chips."
            )

    def _emit_beliefs(self) -> None:
        beliefs = self._mind.beliefs
        goals = (
            None if beliefs is None else dict(zip(self.view.hypotheses.names, beliefs, strict=True))
        )
        self.context.emit(
            "beliefs", {"order": self._order, "goals": goals, "confidence": self._mind.confidence}
        )

    def _emit_values(self, thought: Deliberation, offered: int | None) -> None:
        worthwhile = np.flatnonzero(thought.values > kernels.EPSILON)
        if len(worthwhile) > _OFFERS_SHOWN:
            cut = np.partition(thought.values[worthwhile], -_OFFERS_SHOWN)[-_OFFERS_SHOWN]
            worthwhile = worthwhile[thought.values[worthwhile] >= cut]
        ranked = worthwhile[np.argsort(-thought.values[worthwhile], kind="stable")].tolist()
        # Among offers that differ only by rounding, the one chosen comes first.
        codes = dict.fromkeys([thought.reply, *ranked] if thought.reply >= 0 else ranked)
        best = [
            {
                "deal": self._splits.deal(self.view.seat, code),
                "value": thought.values[code] * self._point,
                "gain": self._gains[code] * self._point,
                "acceptance": min(1.0, thought.acceptance[code]),
            }
            for code in list(codes)[:_OFFERS_SHOWN]
        ]
        gain = None if offered is None else self._gains[offered] * self._point
        self.context.emit("values", {"offer_gain": gain, "best": best})
