"""Which offer to make: what it gains if it is taken, and what it leads to if it is not."""

import numpy as np

from accord.agents.bayes.plan import Outlook, Plan
from accord.agents.bayes.shortlist import Candidates
from accord.core.arrays import Floats

_UNFORESEEN = 0.015
"""The chance that a partner takes an offer that no imagined one would."""
_GIVES_IN = 0.5
"""The chance that at some moment of the game it takes whatever is on the table."""
_LEANING = 0.45
"""A last offer leans this much to the best for both, which suffers least from a wrong belief."""
_SIGNAL = 0.3
"""The share of what a partner's offers waste that it would pass on if it read the seat well."""
_SHARE_PER_ACCURACY = 0.5
"""How fast a seat's share of the two accuracies falls as the other's rises, at usual values."""

# The rest are shares of the seat's span. They decide among offers that nobody should take yet.
_GROUNDWORK = 0.004
"""For the offer that is likeliest to pay in the end, since a partner may come back to it."""
_NOVELTY = 0.003
"""For a new offer that the seat would be glad to see taken, and against any other new one."""
_RECIPROCITY = 0.03
"""The same over a whole game, since some partners match new offers with their own."""
_TIE = 0.001


def choose(
    candidates: Candidates, plan: Plan, outlook: Outlook, tells: Floats, conceal: float
) -> int:
    """`tells` is what each offer adds to the accuracy of the partner's model of the seat."""
    own, appeal, span = candidates.own, candidates.appeal, candidates.span
    shortfall = np.minimum(outlook.payoffs - outlook.hoped, 0)
    scores = outlook.gains + _UNFORESEEN * shortfall
    if not outlook.later_turns:
        leaning = _LEANING * outlook.chances[scores.argmax()] + _TIE
        return int(np.argmax(scores + leaning * (own + span * appeal)))

    # Being read pays where the partner's offers miss what it could give, and costs by `conceal`.
    scores += tells * (_SIGNAL * plan.waste - conceal * _SHARE_PER_ACCURACY * span) - outlook.risks

    deadline = plan.payoffs.deadline
    turn = deadline.seats / deadline.rounds
    if not plan.payoffs.considerate:  # One that may leave at any moment will hardly give in.
        scores += _GIVES_IN * deadline.room * turn * own
    promise = plan.chances * (own - plan.reservation)
    novelty = (_NOVELTY + _RECIPROCITY * turn) * candidates.is_new * np.where(shortfall, -1, 1)
    scores += span * (_GROUNDWORK * promise / max(promise.max(), 1e-12) + novelty)
    return int(np.argmax(scores + _TIE * (own + span * appeal / 4)))
