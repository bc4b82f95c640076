"""One day of a shared connection, as pools and standing rights."""

import math

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.energy.terms import Terms


class Connection:
    """The public facts of a day. Arrays are indexed by interval, after any building."""

    def __init__(self, terms: Terms, hours: Ints, minutes: int) -> None:
        """`hours` has the hour of the day in which each interval lies."""
        self.terms, self.hours = terms, hours
        self.period: Ints = terms.period_of_hour[hours]
        self.in_period: Floats = np.eye(len(terms.periods))[:, self.period]
        self.pool_kwh: Floats = terms.limit_at(hours) * minutes / 60
        self.rights_kwh = self.divided(np.array(terms.shares or [1.0] * terms.buildings))
        self.set_chip_kwh = (
            np.resize(terms.chip_kwh, len(terms.periods)) if terms.chip_kwh else None
        )
        """The chips that the terms prescribe for each period, if they do."""

    def divided(self, shares: Floats) -> Floats:
        """Every pool, in those proportions."""
        return np.asarray(np.outer(shares, self.pool_kwh) / math.fsum(shares))

    def by_period(self, kwh: Floats) -> Floats:
        """With its last axis, of intervals, added up by period."""
        # A matrix product could round a building's sums differently in another row.
        return np.stack([kwh[..., each > 0].sum(axis=-1) for each in self.in_period], axis=-1)
