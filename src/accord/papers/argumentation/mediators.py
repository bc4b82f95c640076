"""Readings of the paper's mediator, whose text and formula differ.

Each takes utilities indexed [seat, deal], where the first deal trades nothing, and picks a deal.
"""

from collections.abc import Callable

import numpy as np

from accord.analysis.bargaining import TOLERANCE, nash_deal, utilitarian_deal
from accord.core.arrays import Floats


def _both_gain(utilities: Floats) -> int:
    gains = utilities - utilities[:, :1]
    deal = nash_deal(utilities, utilities[:, 0]) or 0
    return deal if gains[:, deal].min() > TOLERANCE else 0


NASH, SUM = "product of gains", "sum of utilities"
RULES: dict[str, Callable[[Floats], int]] = {
    NASH: lambda utilities: nash_deal(utilities, utilities[:, 0]) or 0,
    "product of gains, both above zero": _both_gain,
    "product of gains or of losses": lambda u: int(np.argmax((u - u[:, :1]).prod(axis=0))),
    "sum of gains, with no loss": lambda u: utilitarian_deal(u, u[:, 0]) or 0,
    "product of utilities": lambda utilities: int(np.argmax(utilities.prod(axis=0))),
    SUM: lambda utilities: int(np.argmax(utilities.sum(axis=0))),
}
