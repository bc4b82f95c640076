"""Two buildings' demand on one day, as a domain that any chip negotiator can play."""

import math
from functools import cached_property

import numpy as np

from accord.core.arrays import Bools, Floats
from accord.core.capabilities import Hypotheses
from accord.core.errors import TooLargeError
from accord.core.splits import ChipDeal, Splits
from accord.domains.chips import MAX_SCORES, ChipDomain
from accord.energy.building_types import possible_demands
from accord.energy.connection import Connection
from accord.energy.service import Demand, shortfall
from accord.energy.valuation import InKwh, InPoints

TOLERANCE_KWH = 1e-6


class SharedConnection(ChipDomain):
    name = "shared-connection"
    default_rounds = 25
    no_repeat = True

    def __init__(self, connection: Connection, demands: list[Demand], seed: int) -> None:
        self._connection, self.splits = connection, connection.splits
        self.colour_names = tuple(period.name for period in connection.terms.periods)
        hours = np.array(connection.hours)
        self._types = [
            possible_demands(rights, hours, connection.in_period)
            for rights in connection.rights_kwh
        ]
        _check_size(self.splits, MAX_SCORES // len(self._types[0]))
        in_points = connection.terms.utility == "points"
        self._valuation = InPoints(connection, seed) if in_points else InKwh(connection)
        self._appraisals = [self._appraise(seat, demand) for seat, demand in enumerate(demands)]

    def objection(self, seat: int, deal: ChipDeal) -> str | None:
        _, harmful = self._appraisals[seat]
        return (
            "it raises that building's unmet demand" if harmful[self.splits.code(deal[0])] else None
        )

    def _own_scores(self, seat: int) -> Floats:
        return self._appraisals[seat][0]

    def _hypotheses(self) -> Hypotheses:
        gains = []
        for seat, types in enumerate(self._types):
            demands = (self._connection.demand(seat, kwh) for kwh in types.values())
            gains.append(self._gains(np.array([self._appraise(seat, each)[0] for each in demands])))
        return Hypotheses(tuple(self._types[0]), tuple(gains), point=self._valuation.point)

    @cached_property
    def _allowances(self) -> list[Floats]:
        return [self._connection.allowances(seat) for seat in (0, 1)]

    def _appraise(self, seat: int, demand: Demand) -> tuple[Floats, Bools]:
        """Each deal's score, and whether it raises unmet demand, which puts it below no deal."""
        short = shortfall(demand, self._allowances[seat])
        scores = self._valuation.scores(seat, demand, short)
        unmet = short.unmet.sum(axis=1)
        harm = unmet - unmet[self._start]
        harmful = harm > TOLERANCE_KWH
        scores = np.where(harmful, np.minimum(scores, scores[self._start] - harm), scores)
        # Deals that differ only by rounding must tie, or noise would pass for a gain.
        gains = np.round(scores - scores[self._start], 9)
        return scores[self._start] + gains, harmful


def _check_size(splits: Splits, most_deals: int) -> None:
    if splits.size <= most_deals:
        return
    chips = int((most_deals ** (1 / len(splits.pool)) - 1) / 2)
    remedy = f"Lower --max-chips to {chips}, or use fewer --periods"
    if not chips:
        remedy = f"Use at most {int(math.log(most_deals, 3))} --periods, with --max-chips 1"
    raise TooLargeError(
        f"These terms give {splits.size:,} deals, and the limit is {most_deals:,}. {remedy}."
    )
