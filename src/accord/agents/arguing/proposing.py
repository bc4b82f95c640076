"""Algorithm 1 of Först, Rettinger and Nickles, without its arguments."""

import math
from bisect import bisect_right
from typing import Any

import numpy as np

from accord.agents.menu import NEEDS_DEALS, listing_of
from accord.analysis.bargaining import TOLERANCE
from accord.core.acts import Accept, Act, Inform, Propose, Reject, Withdraw
from accord.core.arrays import Bools
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn

_REJECT = Reject()


class Proposing(Negotiator):
    """Offers its deals from the best down, until one that it was offered beats the next."""

    needs: tuple[tuple[type, ...], ...] = NEEDS_DEALS
    protocol = "argumentation"

    # A world is a deal's rank, from the best. A turn without an argument never passes over them
    # all, since there can be a million of them and 100,000 turns.

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._listing = listing_of(view, context.rng)
        utilities = np.asarray(self._listing.utilities, dtype=float)
        shuffled = context.rng.permutation(len(utilities))
        self._order = shuffled[np.argsort(-utilities[shuffled], kind="stable")]
        # Python reads one number from a memoryview several times faster than from an array.
        self._losses, self._indices = (-utilities[self._order]).data, self._order.data
        self._deals = self._listing.deals
        self._n_rational = self._n_worth(view.reservation + 2 * TOLERANCE)
        self._is_rejected = np.zeros(self._n_rational, dtype=bool)
        self._keep(np.ones(self._n_rational, dtype=bool))
        self._offered: set[int] = set()
        self._rank = 0
        """Of its last offer. Each possible world before it has been offered."""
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
            self._n_possible -= self._is_possible[self._rank]
            self._is_possible[self._rank], self._is_rejected[self._rank] = False, True

    def act(self, turn: Turn) -> Act:
        if not self._pending:
            self._pending = self._respond(turn)
        return self._pending.pop()

    def _respond(self, turn: Turn) -> list[Act]:
        """The acts of this turn, the last first."""
        if self._n_possible != self._reported:
            self._reported = self._n_possible
            self.context.emit("worlds", {"count": self._n_possible})
        rank = self._is_possible.find(True, self._rank)
        while rank in self._offered:
            rank = self._is_possible.find(True, rank + 1)
        if rank < 0 or turn.offers_made + 1 >= turn.rounds:
            is_gain = self._best_worth > self.view.reservation + TOLERANCE
            return [Accept(self._best) if is_gain else Withdraw()]
        if -self._losses[rank] < self._best_worth - TOLERANCE:
            return [Accept(self._best)]
        self._offered.add(rank)
        self._rank = rank
        acts: list[Act] = [Propose(self._deals[self._indices[rank]])]
        if self._latest_worth < self._best_worth - TOLERANCE:
            acts.append(_REJECT)
        if turn.offers_made and (argument := self._argue(turn.offer)):
            acts.append(argument)
        return acts

    def _argue(self, offer: Any) -> Inform | None:
        return None

    def _keep(self, is_believed: Bools) -> None:
        """Of the worlds that beat the default, those that the partner's arguments leave."""
        is_possible = is_believed & ~self._is_rejected
        self._is_possible = bytearray(is_possible.data)
        self._n_possible = int(np.count_nonzero(is_possible))

    def _n_worth(self, utility: float) -> int:
        """How many deals are worth at least this."""
        return bisect_right(self._losses, TOLERANCE - utility)
