"""The sequence of offers that earns most against a crowd of imagined partners.

Each imagined partner takes the first offer that it is ready to accept. So an offer is worth
making only if those who would take it now would not have given more later.
"""

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled

WAIT = -1
SETTLE = -2

_PASSES = 2
_GONE = 1e-4
"""Partners that an earlier offer has won keep this weight, so that every step stays sensible."""


def gains(when: Floats, weights: Floats, time: float, payoffs: Floats, later: Floats) -> Floats:
    """For each deal, what offering it now adds to what `later` has for each imagined partner."""
    result = np.empty(len(when))
    _fill_gains(when, weights, time, payoffs, later, result)
    return result


@compiled(allocates=False, fastmath=True)
def _fill_gains(
    when: Floats, weights: Floats, time: float, payoffs: Floats, later: Floats, result: Floats
) -> None:
    for deal in range(len(when)):
        total = 0.0
        for partner in range(len(weights)):
            change = weights[partner] * (payoffs[deal] - later[partner])
            total += change if when[deal, partner] <= time else 0.0
        result[deal] = total


def plan(
    when: Floats, times: Floats, payoffs: Floats, settling: Floats, at_deadline: Floats
) -> tuple[Ints, Floats]:
    """A deal, WAIT or SETTLE for each step, and what each partner yields from each step on.

    `payoffs` is indexed [step, deal], and `settling` is what the seat can have at each step without
    an offer. Each pass goes backward, and improves one step at a time for the partners that the
    earlier steps leave. That alone would never move a gamble from the last step to an earlier one,
    where a refusal still leaves time to settle. So a second search starts with the last step safe.
    """
    steps, partners = len(times), when.shape[1]
    weights, by_deal = np.empty(partners), np.empty(len(when))
    plans = []
    for is_safe in (False, True) if settling[-1] > at_deadline.mean() else (False,):
        choices, ends = np.full(steps, WAIT), np.full(partners, steps)
        yields = np.full((steps + 1, partners), at_deadline)
        first = np.vstack([payoffs[:-1], np.full(len(when), settling[-1])]) if is_safe else payoffs
        for offered in (first, *[payoffs] * (_PASSES - 1)):
            _improve(when, times, offered, settling, choices, yields, ends, weights, by_deal)
        plans.append((choices, yields))
    return max(plans, key=lambda each: each[1][0].mean())


@compiled(allocates=False)
def _improve(
    when: Floats,
    times: Floats,
    payoffs: Floats,
    settling: Floats,
    choices: Ints,
    yields: Floats,
    ends: Ints,
    weights: Floats,
    by_deal: Floats,
) -> None:
    """One pass. `ends` has the step at which the plan is done with each partner."""
    steps, partners = len(times), len(ends)
    for step in range(steps - 1, -1, -1):
        later, by_settling, best = yields[step + 1], 0.0, 0
        for partner in range(partners):
            weights[partner] = 1.0 if ends[partner] >= step else _GONE
            by_settling += weights[partner] * (settling[step] - later[partner])
        _fill_gains(when, weights, times[step], payoffs[step], later, by_deal)
        for deal in range(len(by_deal)):
            if by_deal[deal] > by_deal[best]:
                best = deal
        choices[step] = best if by_deal[best] > 0 else WAIT
        if by_settling > max(by_deal[best], 0.0):
            choices[step] = SETTLE
        for partner in range(partners):
            yields[step, partner] = later[partner]
            if choices[step] == SETTLE:
                yields[step, partner] = settling[step]
            elif choices[step] != WAIT and when[best, partner] <= times[step]:
                yields[step, partner] = payoffs[step, best]
    for partner in range(partners):
        ends[partner] = steps
    for step in range(steps - 1, -1, -1):
        for partner in range(partners):
            choice = choices[step]
            if choice == SETTLE or (choice != WAIT and when[choice, partner] <= times[step]):
                ends[partner] = step
