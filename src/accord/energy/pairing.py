"""Who meets whom, over which periods. It is decided from notices and holdings, never from loads."""

from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats
from accord.energy.connection import Connection
from accord.energy.notices import BAND
from accord.energy.table import PERIODS_AT_ONCE, Table

_ATTEMPTS = 3
"""How often a pair may fail to trade a period. Each time the chips halve and the other opens."""
_NEGLIGIBLE = 0.02
"""Nobody is paired over lots that, from all the others together, are this share of its need."""


class Clerk:
    """Pairs those that seek capacity with those that offer it, the largest lots first."""

    def __init__(self, connection: Connection, notices: Floats, credit: float) -> None:
        self._connection, self._credit = connection, credit
        buildings, periods = notices.shape
        self._failures = np.zeros((buildings, buildings, periods), dtype=np.int64)
        obtainable = np.minimum(np.maximum(-notices, 0), np.maximum(notices, 0).sum(axis=0))
        self._least_lot = _NEGLIGIBLE * obtainable / (buildings - 1)

    def meetings(self, notices: Floats, held_kwh: Floats) -> list[list[Table]]:
        """One round, in which no building meets twice. In one-shot, a meeting has two tables."""
        lots = self._lots(notices, held_kwh)
        worth = np.sort(lots, axis=2)[..., -PERIODS_AT_ONCE:].sum(axis=2)
        meetings = []
        while worth.any():
            first, second = map(int, np.unravel_index(worth.argmax(), worth.shape))
            tables = [self._table(first, second, lots[first, second], notices, held_kwh)]
            opener, responder = tables[0].buildings
            rivals = worth[responder].copy()
            rivals[opener] = 0
            if self._connection.terms.protocol == "one-shot" and rivals.any():
                pair = (int(rivals.argmax()), responder)
                tables.append(self._table(*pair, lots[pair], notices, held_kwh, in_order=True))
            busy = [responder, *(table.buildings[0] for table in tables)]
            worth[busy] = worth[:, busy] = 0
            meetings.append(tables)
        return meetings

    def record(self, tables: Sequence[Table], moved: Floats) -> None:
        """Note how these tables ended. `moved` is the change in kWh, indexed [building, period]."""
        for table in tables:
            first, second = table.buildings
            self._failures[first, second, table.periods] += 1
            self._failures[second, first, table.periods] += 1
        buildings, periods = np.nonzero(moved)
        self._failures[buildings, :, periods] = self._failures[:, buildings, periods] = 0

    def _lots(self, notices: Floats, held_kwh: Floats) -> Floats:
        """The kWh that two buildings' notices match, indexed [building, building, period]."""
        offered = np.maximum(notices, 0)
        if (chip_kwh := self._connection.set_chip_kwh) is not None:
            offered *= np.minimum(BAND * offered, held_kwh) >= chip_kwh
        lots = np.minimum(np.maximum(-notices, 0)[:, None], offered)
        lots *= lots >= self._least_lot[:, None]
        return np.asarray((lots + lots.transpose(1, 0, 2)) * (self._failures < _ATTEMPTS))

    def _table(
        self,
        first: int,
        second: int,
        lots: Floats,
        notices: Floats,
        held_kwh: Floats,
        *,
        in_order: bool = False,
    ) -> Table:
        periods = np.argsort(-lots, kind="stable")[:PERIODS_AT_ONCE]
        periods = np.sort(periods[lots[periods] > 0])
        lots, failures = lots[periods], self._failures[first, second, periods]
        first_seeks_more = lots @ np.sign(notices[first, periods]) <= 0
        if not in_order and first_seeks_more == bool(failures.max() % 2):
            first, second = second, first
        if self._connection.set_chip_kwh is None:
            # The chips reach the top of the smaller notice's band, and the first one surely fits.
            chip_kwh = lots * min(BAND / self._connection.terms.max_chips, 1) / 2**failures
        else:
            chip_kwh = self._connection.set_chip_kwh[periods]
        seats = [first, second]
        held, posted = held_kwh[seats], notices[seats][:, periods]
        return Table(
            self._connection, (first, second), held, periods, chip_kwh, self._credit, posted
        )
