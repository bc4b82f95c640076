"""Two buildings at a table, as a domain that any chip negotiator can play."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from accord.core.arrays import Bools, Floats
from accord.core.capabilities import Hypotheses
from accord.core.splits import ChipDeal
from accord.domains.chips import ChipDomain
from accord.energy.service import TOLERANCE_KWH, Demand, shortfall
from accord.energy.table import Table
from accord.energy.valuation import InKwh, InPoints


class SharedConnection(ChipDomain):
    name = "shared-connection"
    default_rounds = 25
    no_repeat = True

    def __init__(self, table: Table, demands: Sequence[Demand], seed: int) -> None:
        """`demands` are those of the two seats, for the whole day."""
        self._table, self.splits = table, table.splits
        terms = table.connection.terms
        self.colour_names = tuple(terms.periods[index].name for index in table.periods)
        self._valuation = InPoints(table, seed) if terms.utility == "points" else InKwh(table)
        self._allowances = [table.allowances(seat) for seat in (0, 1)]
        self._appraisals = [self._appraise_own(seat, demand) for seat, demand in enumerate(demands)]

    def objection(self, seat: int, deal: ChipDeal) -> str | None:
        _, harmful = self._appraisals[seat]
        return (
            "it raises that building's unmet demand" if harmful[self.splits.code(deal[0])] else None
        )

    def _own_scores(self, seat: int) -> Floats:
        return self._appraisals[seat][0]

    def _hypotheses(self) -> Hypotheses:
        gains, table = [], self._table
        for seat, building in enumerate(table.buildings):
            types = table.possible_demands(seat)
            demands = [table.connection.demand(building, kwh) for kwh in types.values()]
            if table.notices is not None:  # A notice has already allowed for shifting.
                demands = [replace(each, shiftable=0 * each.shiftable) for each in demands]
            scores = [self._appraise(seat, each, self._allowances[seat])[0] for each in demands]
            gains.append(self._gains(np.array(scores)))
        return Hypotheses(tuple(types), tuple(gains), point=self._valuation.point)

    def _appraise_own(self, seat: int, demand: Demand) -> tuple[Floats, Bools]:
        """The periods that are not on the table matter only to a building that can shift load."""
        periods, allowances = self._table.periods, self._allowances[seat]
        if not demand.shiftable.any():
            return self._appraise(seat, replace(demand, kwh=demand.kwh[periods]), allowances)
        whole_day = np.tile(self._table.held_kwh[seat], (len(allowances), 1))
        whole_day[:, periods] = allowances
        return self._appraise(seat, demand, whole_day)

    def _appraise(self, seat: int, demand: Demand, allowances: Floats) -> tuple[Floats, Bools]:
        """Each deal's score, and whether it raises unmet demand, which puts it below no deal."""
        short, start = shortfall(demand, allowances), self._start
        scores = self._valuation.scores(seat, demand, short)
        unmet = short.unmet.sum(axis=1)
        harm = unmet - unmet[start]
        harmful = harm > TOLERANCE_KWH
        scores = np.where(harmful, np.minimum(scores, scores[start] - harm), scores)
        # Deals that differ only by rounding must tie, or noise would pass for a gain.
        gains = np.round(scores - scores[start], 9)
        return scores[start] + gains, harmful
