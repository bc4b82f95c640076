"""Choosing, among the deals that a seat would settle for, the one its partners should like best."""

from typing import Any

import numpy as np

from accord.agents.classic.frequency import FrequencyModel
from accord.agents.menu import Menu
from accord.core.arrays import Floats
from accord.core.negotiator import Context

_CANDIDATES = 2_000
_SEARCHES = 8


class ByFrequency:
    def __init__(self, view: Any, context: Context) -> None:
        self._view, self._context = view, context
        self._models: dict[int, FrequencyModel] = {}
        self._searches = 0

    def hear(self, seat: int, deal: Any) -> None:
        if seat not in self._models:
            self._models[seat] = FrequencyModel(self._view.parts)
        self._models[seat].hear(self._view.encode(deal))

    def improve(self, menu: Menu, time: float) -> Menu:
        """Search anew, a few times a game, as the models sharpen."""
        if not self._models or time * _SEARCHES <= self._searches:
            return menu
        self._searches = int(time * _SEARCHES) + 1
        return menu.guided(self._guide(), self._context.rng)

    def choose(self, menu: Menu, limit: int) -> int:
        if not self._models:
            return limit
        ranks = np.arange(limit + 1)
        if limit >= _CANDIDATES:
            ranks = np.sort(self._context.rng.integers(limit + 1, size=_CANDIDATES))
        codes = menu.codes(ranks).T
        scores = sum(table[column] for table, column in zip(self._guide(), codes, strict=True))
        return int(ranks[np.argmax(scores)])

    def report(self) -> None:
        names = [part.name for part in self._view.parts]
        for seat, model in self._models.items():
            weights = dict(zip(names, model.weights.tolist(), strict=True))
            self._context.emit("beliefs", {"partner": seat, "weights": weights})

    def _guide(self) -> list[Floats]:
        by_part = zip(*(model.tables() for model in self._models.values()), strict=True)
        return [np.sum(tables, axis=0) for tables in by_part]
