"""Two buildings at a table, as a domain that any chip negotiator can play."""

from collections.abc import Callable
from functools import partial

import numpy as np

from accord.core.arrays import Bools, Floats
from accord.core.capabilities import Hypotheses
from accord.core.splits import ChipDeal
from accord.domains.chips import ChipDomain
from accord.energy.chips.presentation import MeetingPresentation, meeting_stakes
from accord.energy.chips.table import Table
from accord.energy.chips.valuation import InKwh, InPoints, Losses
from accord.energy.service import TOLERANCE_KWH, Demand

_CELLS_AT_ONCE = 200_000
"""Deals times intervals."""


class SharedConnection(ChipDomain):
    name = "shared-connection"
    default_rounds = 25
    no_repeat = True
    presentation = MeetingPresentation

    def __init__(self, table: Table, demand: Demand, seed: int) -> None:
        """`demand` is every building's, of which each seat is shown its own."""
        self.table, self.splits = table, table.splits
        terms = table.connection.terms
        self.colour_names = tuple(terms.periods[index].name for index in table.periods)
        self._valuation = InPoints(table, seed) if terms.utility == "points" else InKwh(table)
        self.demands = [demand.of(building) for building in table.buildings]
        self._appraisals = [self._appraise_own(seat) for seat in (0, 1)]

    def objection(self, seat: int, deal: ChipDeal) -> str | None:
        _, harmful = self._appraisals[seat]
        return (
            "it raises that building's unmet demand" if harmful[self.splits.code(deal[0])] else None
        )

    def _own_scores(self, seat: int) -> Floats:
        return self._appraisals[seat][0]

    def _stakes(self, seat: int) -> Callable[[], str]:
        table = self.table
        unmet = float(self.demands[seat].unmet(table.after(None)[seat]).sum())
        return partial(
            meeting_stakes, self.colour_names, table.chip_kwh, unmet, self._valuation.rule
        )

    def _hypotheses(self) -> Hypotheses:
        """A type has one amount for each colour, and no peaks within it."""
        gains, table = [], self.table
        for seat, own in enumerate(self.demands):
            types = table.possible_demands(seat)
            allowances = table.held_by_colour[seat] + table.received(seat) * table.chip_kwh
            demands = [Demand(kwh, own.is_main) for kwh in types.values()]
            scores = [self._appraise(seat, each, _losses(each, allowances))[0] for each in demands]
            gains.append(self._gains(np.array(scores)))
        return Hypotheses(tuple(types), tuple(gains), point=self._valuation.point)

    def _appraise_own(self, seat: int) -> tuple[Floats, Bools]:
        table, demand = self.table, self.demands[seat]
        kept = np.flatnonzero(table.chips.any(axis=0))
        during, held, chips = demand.during(kept), table.held_kwh[seat, kept], table.chips[:, kept]
        blocks = np.array_split(
            table.received(seat), 1 + table.splits.size * len(kept) // _CELLS_AT_ONCE
        )
        losses = Losses(*np.hstack([_losses(during, held + block @ chips) for block in blocks]))
        by_colour = Demand((table.chips > 0) @ demand.used, demand.is_main)
        return self._appraise(seat, by_colour, losses)

    def _appraise(self, seat: int, by_colour: Demand, losses: Losses) -> tuple[Floats, Bools]:
        """Each deal's score, and whether it raises unmet demand, which puts it below no deal."""
        scores, start = self._valuation.scores(seat, by_colour, losses), self._start
        harm = np.maximum(losses.unmet - losses.unmet[start], losses.overdrawn)
        harmful = harm > TOLERANCE_KWH
        scores = np.where(harmful, np.minimum(scores, scores[start] - harm), scores)
        # Deals that differ only by rounding must tie, or noise would pass for a gain.
        gains = np.round(scores - scores[start], 9)
        return scores[start] + gains, harmful


def _losses(demand: Demand, allowances: Floats) -> Losses:
    unmet = demand.unmet(allowances)
    main = np.maximum(unmet - (demand.used * ~demand.is_main).sum(axis=-1), 0)
    overdrawn = np.maximum(demand.least - allowances, 0)
    return Losses(*(each.sum(axis=1) for each in (unmet, main, overdrawn)))
