"""Algorithm 1 of Först, Rettinger and Nickles, without its arguments."""

import math
from bisect import bisect_right
from typing import Any

import numpy as np

from accord.analysis.bargaining import TOLERANCE
from accord.core.acts import Accept, Act, Inform, Propose, Reject, Withdraw
from accord.core.capabilities import Listed
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn

_REJECT = Reject()


class Proposing(Negotiator):
    """Offers its deals from the best down, until one that it was offered beats the next."""

    needs: tuple[type, ...] = (Listed,)
    protocol = "argumentation"

    # A set of worlds has a bit for each listed deal, with the best in the lowest place.

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        utilities = np.asarray(self.view.utilities, dtype=float)
        shuffled = context.rng.permutation(len(utilities))
        self._order = shuffled[np.argsort(-utilities[shuffled], kind="stable")]
        # Python reads one number from a memoryview several times faster than from an array.
        self._losses, self._indices = (-utilities[self._order]).data, self._order.data
        self._deals = self.view.deals
        self._rational = self._worth_at_least(view.reservation + 2 * TOLERANCE)
        self._unrejected = self._unoffered = self._rational
        self._believed = -1
        """The worlds that the partner's arguments leave."""
        self._last_offered = 0
        self._latest_worth = self._best_worth = -math.inf
        self._best: Any = None
        self._pending: list[Act] = []
        self._reported = -1

    def observe(self, seat: int, act: Act) -> None:
        if seat == self.view.seat:
            return
        if isinstance(act, Propose):
            self._latest_worth = self.view.utility(act.deal)
            if self._latest_worth > self._best_worth:
                self._best, self._best_worth = act.deal, self._latest_worth
        elif isinstance(act, Reject):
            self._unrejected &= ~self._last_offered

    def act(self, turn: Turn) -> Act:
        if not self._pending:
            self._pending = self._respond(turn)
        return self._pending.pop()

    def _respond(self, turn: Turn) -> list[Act]:
        """The acts of this turn, the last first."""
        count = (self._unrejected & self._believed).bit_count()
        if count != self._reported:
            self._reported = count
            self.context.emit("worlds", {"count": count})
        left = self._unoffered & self._believed if turn.offers_made + 1 < turn.rounds else 0
        if not left:
            is_gain = self._best_worth > self.view.reservation + TOLERANCE
            return [Accept(self._best) if is_gain else Withdraw()]
        world = left & -left
        rank = world.bit_length() - 1
        if -self._losses[rank] < self._best_worth - TOLERANCE:
            return [Accept(self._best)]
        self._unoffered ^= world
        self._last_offered = world
        acts: list[Act] = [Propose(self._deals[self._indices[rank]])]
        if self._latest_worth < self._best_worth - TOLERANCE:
            acts.append(_REJECT)
        if turn.offers_made and (argument := self._argue(turn.offer)):
            acts.append(argument)
        return acts

    def _argue(self, offer: Any) -> Inform | None:
        return None

    def _worth_at_least(self, utility: float) -> int:
        return (1 << bisect_right(self._losses, TOLERANCE - utility)) - 1
