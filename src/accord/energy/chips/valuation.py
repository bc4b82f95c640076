"""What each deal is worth to a building: in kWh, or in the thesis's points on boards."""

from typing import NamedTuple

import numpy as np

from accord.core.arrays import Floats
from accord.core.errors import TooLargeError
from accord.core.seeds import generator
from accord.domains.chips import by_deal
from accord.domains.trails.allocation import Allocator, Scores
from accord.domains.trails.board import MAX_COLOURS
from accord.domains.trails.energy import full_board
from accord.energy.chips.table import Table
from accord.energy.loads import USES
from accord.energy.service import Demand

_MAIN_WEIGHT = 2.0
_BOARD_SIZE = 5
_POINTS_IN_A_CHIP = 1000


class Losses(NamedTuple):
    """A building's kWh over the day, under each deal."""

    unmet: Floats
    unmet_main: Floats
    """The part of `unmet` that falls on the main use."""
    overdrawn: Floats
    """What it has lent and could not give, even with every use switched off."""


class InKwh:
    """Minus the unmet kWh, with the main use counting double, plus the credit."""

    rule = (
        "You lose a point for each kWh of your demand that goes unmet, and two for your main use. "
        "Any credit for chips is counted too."
    )

    def __init__(self, table: Table) -> None:
        self.point = float(table.chip_kwh.mean()) / _POINTS_IN_A_CHIP
        paid_by_first = table.credit * (table.received(0) @ table.chip_kwh)
        self._credits = (-paid_by_first, paid_by_first)

    def scores(self, seat: int, demand: Demand, losses: Losses) -> Floats:
        loss = losses.unmet + (_MAIN_WEIGHT - 1) * losses.unmet_main
        return np.asarray(self._credits[seat] - loss)


class InPoints:
    """Energy Trails on random boards, one for each use, with demand as the compositions."""

    point = 1.0
    rule = "You earn points for each use of energy whose demand your chips cover."

    def __init__(self, table: Table, seed: int) -> None:
        splits = table.splits
        if len(splits.pool) > MAX_COLOURS:
            raise TooLargeError(f"--utility points allows {MAX_COLOURS} periods. Use fewer.")
        rng = generator(seed, "boards")
        boards = [full_board(rng, _BOARD_SIZE, len(splits.pool)) for _ in USES]
        self._allocator = Allocator(boards, splits, Scores())
        self._chip_kwh = table.chip_kwh
        self._untraded_kwh = table.held_by_colour - np.array(splits.start) * self._chip_kwh

    def scores(self, seat: int, demand: Demand, losses: Losses) -> Floats:
        # Rounding the running total, main use first, keeps each period's chips equal to its demand.
        order = np.argsort(~demand.is_main, kind="stable")
        running = np.maximum(demand.kwh.T[order].cumsum(axis=0) - self._untraded_kwh[seat], 0)
        chips = np.ceil(running / np.maximum(self._chip_kwh, 1e-9) - 1e-9).astype(int)
        compositions = np.diff(chips, axis=0, prepend=0)[np.argsort(order)]
        own, _ = self._allocator.scores(compositions.tolist(), int(order[0]))
        return by_deal(own, seat)
