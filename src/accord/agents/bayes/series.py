"""What carries over from one game to the next, where the same partners play a series."""

from typing import Any

import numpy as np

from accord.agents.bayes.evidence import Codes
from accord.agents.bayes.partner import Partner
from accord.agents.bayes.shortlist import Shortlist
from accord.core.arrays import Floats

_CHANGES_ITS_WAYS = 0.15
"""The chance that a partner's style in one game says nothing of the next."""


class Series:
    """The partners of the last game, by their places round the table from the seat."""

    def __init__(self) -> None:
        self._partners: list[Partner] = []
        self._problem: tuple[Any, Floats] | None = None
        self._unconfirmed: dict[Partner, Partner] = {}

    def begin(self, partners: list[Partner], terms: Any, utilities: Floats) -> None:
        """`terms` and the seat's best `utilities` tell whether the problem is the same again."""
        earlier, problem = self._partners, self._problem
        self._partners, self._problem, self._unconfirmed = partners, (terms, utilities), {}
        if problem is None or len(earlier) != len(partners):
            return
        is_same = problem[0] == terms and np.array_equal(problem[1], utilities)
        for partner, before in zip(partners, earlier, strict=True):
            if before.utilities.styles is partner.utilities.styles:
                learned = before.posterior.sum(axis=0)
                partner.prior = (
                    _CHANGES_ITS_WAYS * partner.prior + (1 - _CHANGES_ITS_WAYS) * learned
                )
            if is_same:
                self._unconfirmed[partner] = before

    def hear(self, partner: Partner, offer: Codes, shortlist: Shortlist) -> bool:
        """Whether this offer, its first, shows that the partner still wants what it did."""
        before = self._unconfirmed.pop(partner, None)
        if before is None or offer not in before.evidence.offered:
            return False
        # The old evidence tells of its style too, which must not count twice.
        partner.evidence, partner.prior = before.evidence, before.prior
        for deal in partner.evidence.wanted:
            shortlist.remember(deal)
        return True
