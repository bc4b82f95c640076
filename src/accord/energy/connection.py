"""One day of a shared connection, as pools, standing rights and chips."""

import numpy as np

from accord.core.arrays import Floats
from accord.core.errors import InputError
from accord.core.splits import ChipDeal, Splits
from accord.energy.loads import USES, DayLoads
from accord.energy.service import Demand
from accord.energy.terms import BUILDINGS, Terms

_CHIP_OF_SMALLER_SHARE = 0.04
_BOARD_CHIPS_IN_POOL = 8
"""For the thesis's points: its 32 chips over four periods."""


class Connection:
    """The public facts of a day. Arrays are indexed by period, after building if they have one.

    A building's chips are the part of its standing right that a deal may take from it.
    """

    def __init__(self, terms: Terms, hours: tuple[int, ...]) -> None:
        periods = len(terms.periods)
        self.terms, self.hours = terms, hours
        self.slot_period = np.array([terms.period_of_hour[hour] for hour in hours])
        self.in_period: Floats = np.eye(periods)[:, self.slot_period]
        self.limit_kw: Floats = np.resize(terms.limit_kw, periods)
        self.pool_kwh: Floats = self.limit_kw * self.in_period.sum(axis=1)
        self.rights_kwh: Floats = np.outer(terms.shares, self.pool_kwh) / sum(terms.shares)
        self.chip_kwh = self._chip_kwh()
        whole_chips = np.divide(
            self.rights_kwh,
            self.chip_kwh,
            out=np.zeros_like(self.rights_kwh),
            where=self.chip_kwh > 0,
        )
        held = np.minimum(np.floor(whole_chips + 1e-9), min(terms.max_chips, 10**9)).astype(int)
        if not held.any():
            raise InputError(
                "--chip-kwh: a chip is larger than either building's share of any period, "
                f"which is at most {self.rights_kwh.max():g} kWh. Lower it."
            )
        self.splits = Splits(held.tolist())

    def _chip_kwh(self) -> Floats:
        if self.terms.chip_kwh:
            return np.resize(self.terms.chip_kwh, len(self.pool_kwh))
        if self.terms.utility == "points":
            return self.pool_kwh / _BOARD_CHIPS_IN_POOL
        return np.asarray(_CHIP_OF_SMALLER_SHARE * self.rights_kwh.min(axis=0))

    def allocation(self, deal: ChipDeal | None) -> Floats:
        """Each building's kWh in each period, after a deal or none."""
        moved = np.subtract(deal or self.splits.start, self.splits.start)
        return np.asarray(np.maximum(self.rights_kwh + moved * self.chip_kwh, 0))

    def allowances(self, seat: int) -> Floats:
        """One building's kWh, indexed [deal, period]."""
        to_first = (self.splits.hands.T - self.splits.start[0]) * self.chip_kwh
        return np.asarray(self.rights_kwh[seat] + (-to_first if seat else to_first))

    def demand(self, seat: int, kwh: Floats) -> Demand:
        main_use = (self.terms.main_use * BUILDINGS)[seat]
        shiftable = {str(use): share for use, share in self.terms.shiftable.items()}
        return Demand(
            kwh, USES.index(main_use), np.array([shiftable.get(use, 0.0) for use in USES])
        )

    def demands(self, loads: DayLoads) -> list[Demand]:
        return [self.demand(seat, self.in_period @ kwh) for seat, kwh in enumerate(loads.kwh)]
