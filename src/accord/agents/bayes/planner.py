"""The sequence of offers that earns most against a crowd of imagined partners.

Each imagined partner takes the first offer that it is ready to accept. So an offer is worth
making only if those who would take it now would not have given more later.
"""

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

WAIT = -1
LEAVE = -2

_PASSES = 3
_GONE = 1e-4
"""Partners that an earlier offer has won keep this weight, so that every step stays sensible."""


@compiled(fastmath=True)
def gains(when: Floats, weights: Floats, time: float, payoffs: Floats, later: Floats) -> Floats:
    """For each deal, what offering it now adds to what `later` has for each imagined partner."""
    result = np.empty(len(when))
    for deal in range(len(when)):
        total = 0.0
        for partner in range(len(weights)):
            change = weights[partner] * (payoffs[deal] - later[partner])
            total += change if when[deal, partner] <= time else 0.0
        result[deal] = total
    return result


@compiled()
def plan(
    when: Floats, times: Floats, payoffs: Floats, leaving: Floats, at_deadline: float
) -> tuple[Ints, Floats]:
    """A deal, WAIT or LEAVE for each step, and what each partner yields from each step on.

    `payoffs` is indexed [step, deal]. Each pass goes backward, and improves one step at a time
    for the partners that the earlier steps leave.
    """
    steps, partners = len(times), when.shape[1]
    choices = np.full(steps, WAIT)
    yields = np.full((steps + 1, partners), at_deadline)
    ends = np.full(partners, steps)
    for _ in range(_PASSES):
        for step in range(steps - 1, -1, -1):
            weights, later = np.where(ends >= step, 1.0, _GONE), yields[step + 1]
            by_deal = gains(when, weights, times[step], payoffs[step], later)
            best = np.argmax(by_deal)
            choices[step] = best if by_deal[best] > 0 else WAIT
            if (weights * (leaving[step] - later)).sum() > max(by_deal[best], 0.0):
                choices[step] = LEAVE
            for partner in range(partners):
                yields[step, partner] = later[partner]
                if choices[step] == LEAVE:
                    yields[step, partner] = leaving[step]
                elif choices[step] != WAIT and when[best, partner] <= times[step]:
                    yields[step, partner] = payoffs[step, best]
        ends[:] = steps
        for step in range(steps - 1, -1, -1):
            for partner in range(partners):
                choice = choices[step]
                if choice == LEAVE or (choice != WAIT and when[choice, partner] <= times[step]):
                    ends[partner] = step
    return choices, yields
