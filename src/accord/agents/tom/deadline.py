"""The value of waiting: what a seat expects to gain by going on, if its next offer is refused.

It is the reservation value of a search with recall and a last period. In each exchange of offers
the partner may think again, and its new offer is then a draw, which is likelier poor than good.
"""

from dataclasses import dataclass

import numpy as np

from accord.core.arrays import Floats
from accord.core.compiling import compiled

_RESTLESS = 2.0
"""This many exchanges from the nearer end of the game, a partner thinks again half of the time."""
_NEAR_ENOUGH = 0.99
"""Of the gain that it hopes for. No seat waits for more."""


@dataclass(frozen=True)
class Deadline:
    """As it stands at one turn, in points."""

    made: int
    rounds: int
    offer_cost: float
    discount: float
    reservation: float
    """The discount wears this away too."""

    @property
    def left(self) -> int:
        """The offers that can still be answered."""
        return max(self.rounds - self.made - 1, 0)

    @property
    def is_last_offer(self) -> bool:
        """Of the seat whose turn it is."""
        return self.left <= 2

    def waiting(self, hopes: Floats, in_hand: float | Floats) -> Floats:
        """For each gain hoped for, given the best offer so far. Below 0, going on is a loss."""
        in_hand = np.full(len(hopes), in_hand, dtype=float)
        hopes = np.maximum(hopes, in_hand.clip(min=0))
        kept = float(self.discount ** (2 / self.rounds))
        cost = float(2 * self.offer_cost + (1 - kept) * self.reservation)
        values = np.zeros(len(hopes))
        _work_back(hopes, in_hand, self.made // 2, self.left, kept, cost, values)
        return np.asarray(np.minimum(values, _NEAR_ENOUGH * hopes))


@compiled(allocates=False)
def _work_back(
    hopes: Floats, in_hand: Floats, past: int, left: int, kept: float, cost: float, values: Floats
) -> None:
    """From the last exchange to the next. Each keeps a share of the gain, and has a cost."""
    ahead = left // 2
    for row in range(len(values)):
        span = hopes[row] + min(max(-in_hand[row], 0.0), hopes[row])
        for later in range(ahead):
            chance = _RESTLESS / (_RESTLESS + min(past + ahead - 1 - later, later))
            # A partner that has the last word need not stand by its earlier offers.
            is_recalled = later > 0 or left % 2 == 1
            sure = max(values[row], in_hand[row] * is_recalled, 0.0)
            short = hopes[row] - sure
            improvement = short**3 / (3 * span**2) if short > 0 else 0.0
            values[row] = kept * (sure + chance * improvement) - cost
