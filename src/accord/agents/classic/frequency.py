"""The frequency model of a partner's utility, and the choice of offers by it.

After van Krimpen, Looije and Hajizadeh, "HardHeaded": a part matters to the partner if it tends to
stay the same from one offer to the next, and a value is good if it is offered often.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from accord.agents.menu import Menu, SearchedMenu, codes_of
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Part
from accord.core.claims import Claim, coded
from accord.core.negotiator import Context

_LEARNING_RATE = 0.2
_CLAIMED_WEIGHTS = (2.0, 1.0, 0.5)
"""What a wholly trusted claim multiplies a part's weight by, from high importance to low."""
_CLAIMED_OFFERS = 2.0
"""A value that such a claim wants counts as offered this often."""
_CANDIDATES = 2_000
_SEARCHES = 8


class FrequencyModel:
    """All parts' values lie in one array, since a call of NumPy costs more than its work here."""

    def __init__(self, parts: Sequence[Part]) -> None:
        sizes = [len(part.values) for part in parts]
        self.weights = np.full(len(parts), 1 / len(parts))
        self.starts = list(accumulate(sizes[:-1], initial=0))
        self._part = np.repeat(np.arange(len(parts)), sizes)
        self._counts, self._most = np.ones(sum(sizes)), np.ones(len(parts))
        self._previous: tuple[int, ...] | None = None
        self._factors, self._wanted = np.ones(len(parts)), set[int]()

    def hear(self, codes: tuple[int, ...]) -> None:
        # A memoryview is several times quicker than an array for one value.
        views: tuple[Any, ...] = self.weights.data, self._counts.data, self._most.data
        weights, counts, most = views
        step, previous = _LEARNING_RATE / len(codes), self._previous
        for part, code in enumerate(codes):
            place = self.starts[part] + code
            counts[place] = count = counts[place] + 1
            if count > most[part]:
                most[part] = count
            if previous and code == previous[part]:
                weights[part] += step
        if previous:
            self.weights /= np.add.reduce(self.weights)
        self._previous = codes

    def believe(self, part: int, importance: int, code: int, trust: float) -> None:
        """A claim, which replaces any earlier one on that part. Later offers wear it down."""
        factor = _CLAIMED_WEIGHTS[importance] ** trust
        self.weights[part] *= factor / self._factors[part]
        self.weights /= self.weights.sum()
        self._factors[part] = factor
        if code >= 0 and (place := self.starts[part] + code) not in self._wanted:
            self._wanted.add(place)
            self._counts[place] += trust * _CLAIMED_OFFERS
            self._most[part] = max(self._most[part], self._counts[place])

    def values(self) -> Floats:
        """What each value of each part is thought to add to the partner's utility."""
        values: Floats = self.weights[self._part] * self._counts / self._most[self._part]
        return values

    def tables(self) -> list[Floats]:
        """The values, part by part."""
        return np.split(self.values(), self.starts[1:])


class ByFrequency:
    """Chooses, among the deals that a seat would settle for, the one its partners like best."""

    def __init__(self, view: Any, context: Context) -> None:
        self._view, self._context = view, context
        self._models: dict[int, FrequencyModel] = {}
        self._searches = 0
        self._names = [part.name for part in view.parts]
        self._menu: Menu | None = None
        self._places: Ints = np.empty((0, 0), np.int64)

    def hear(self, seat: int, deal: Any) -> None:
        self._model_of(seat).hear(self._view.encode(deal))

    def believe(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        for claim in claims:
            self._model_of(seat).believe(*coded(claim, self._view.parts), trust)

    def improve(self, menu: Menu, time: float) -> Menu:
        """Search anew, a few times a game, as the models sharpen."""
        if not self._models or time * _SEARCHES <= self._searches:
            return menu
        self._searches = int(time * _SEARCHES) + 1
        if not isinstance(menu, SearchedMenu):
            return menu
        return menu.guided(np.split(self._guide(), self._starts()[1:]), self._context.rng)

    def choose(self, menu: Menu, limit: int) -> int:
        if not self._models or not limit:
            return limit
        if limit >= _CANDIDATES:
            ranks = np.sort(self._context.rng.integers(limit + 1, size=_CANDIDATES))
            return int(ranks[self._best(self._places_of(menu, ranks))])
        if menu is not self._menu or limit >= self._places.shape[1]:
            ranks = np.arange(min(4 * limit + 64, len(menu), _CANDIDATES))
            self._menu, self._places = menu, self._places_of(menu, ranks)
        return self._best(self._places[:, : limit + 1])

    def estimate(self, seat: int, deals: Sequence[Any]) -> Floats | None:
        if seat not in self._models:
            return None
        pairs = zip(self._models[seat].tables(), codes_of(self._view, deals).T, strict=True)
        return np.asarray(sum(table[column] for table, column in pairs))

    def report(self) -> None:
        for seat, model in self._models.items():
            weights = dict(zip(self._names, model.weights.tolist(), strict=True))
            self._context.emit("beliefs", {"partner": seat, "weights": weights})

    def _model_of(self, seat: int) -> FrequencyModel:
        if seat not in self._models:
            self._models[seat] = FrequencyModel(self._view.parts)
        return self._models[seat]

    def _guide(self) -> Floats:
        return reduce(np.add, [model.values() for model in self._models.values()])

    def _starts(self) -> list[int]:
        return next(iter(self._models.values())).starts

    def _places_of(self, menu: Menu, ranks: Ints) -> Ints:
        """Of those deals' values in the guide, indexed [part, deal]."""
        return np.ascontiguousarray((menu.codes(ranks) + self._starts()).T)

    def _best(self, places: Ints) -> int:
        return int(np.add.reduce(self._guide().take(places)).argmax())
