"""One day of a shared connection, as pools and standing rights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from accord.core.arrays import Floats
from accord.energy.loads import USES, DayLoads
from accord.energy.service import Demand
from accord.energy.terms import Terms


class Connection:
    """The public facts of a day. Arrays are indexed by period, after building if they have one."""

    def __init__(self, terms: Terms, hours: tuple[int, ...]) -> None:
        periods = len(terms.periods)
        self.terms, self.hours = terms, hours
        self.slot_period = np.array([terms.period_of_hour[hour] for hour in hours])
        self.in_period: Floats = np.eye(periods)[:, self.slot_period]
        self.limit_kw: Floats = np.resize(terms.limit_kw, periods)
        self.pool_kwh: Floats = self.limit_kw * self.in_period.sum(axis=1)
        self.rights_kwh = self.divided(np.array(terms.shares or [1.0] * terms.buildings))
        self.set_chip_kwh = np.resize(terms.chip_kwh, periods) if terms.chip_kwh else None
        """The chips that the terms prescribe, if they do."""
        self._shiftable = list(map(_by_use, terms.shiftable))

    @property
    def is_hourly(self) -> bool:
        """Whether each period is a single hour, so that its energy bounds that hour's power."""
        return bool(self.in_period.sum(axis=1).max() <= 1)

    def divided(self, shares: Floats) -> Floats:
        """Every pool, in those proportions."""
        return np.asarray(np.outer(shares, self.pool_kwh) / shares.sum())

    def demand(self, building: int, kwh: Floats) -> Demand:
        main_use = self.terms.main_use[building % len(self.terms.main_use)]
        return Demand(kwh, USES.index(main_use), self._shiftable[building % len(self._shiftable)])

    def demands(self, loads: DayLoads) -> list[Demand]:
        return [self.demand(index, self.in_period @ kwh) for index, kwh in enumerate(loads.kwh)]


def _by_use(shares: Mapping[Any, float]) -> Floats:
    return np.array([shares.get(use, 0.0) for use in USES])
