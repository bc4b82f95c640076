"""Many Gibbs chains in one array. A step redraws one issue's value in every chain."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.domains.issues.solving.landscape import Landscape
from accord.domains.issues.space import Region

MAX_OPTIONS = 24
"""A step tries every value of an issue up to this size, and this many of a larger one."""

Objective = Callable[[Floats], Floats]
"""From utilities indexed [seat, option, chain] to scores in which 1 is a typical term."""


class Chains:
    def __init__(
        self,
        land: Landscape,
        deals: Ints,
        rng: np.random.Generator,
        deadline: float = math.inf,
        *,
        is_unbiased: bool = False,
    ) -> None:
        """Unbiased chains, which counting needs, try a large issue's values evenly."""
        self._land, self._rng, self._deadline, self._is_unbiased = land, rng, deadline, is_unbiased
        self._codes = np.array(deals.T, order="C")
        self._misses = land.misses(deals)
        self._totals = land.totals(deals, self._misses)
        self._each = np.arange(len(deals))
        self._barred = len(land.space.forbidden)
        # Windows on one pool of noise cost far less than fresh draws.
        widest = min(max(land.space.sizes), MAX_OPTIONS)
        self._noise = rng.gumbel(size=widest * len(deals) + 4096)

    @property
    def deals(self) -> Ints:
        return self._codes.T.copy()

    @property
    def utilities(self) -> Floats:
        """Indexed [seat, chain], with the rounding of every step so far."""
        return np.asarray(np.minimum(self._totals, self._land.caps[:, None]))

    @property
    def is_legal(self) -> Bools:
        return np.asarray(self._misses[: self._barred].all(axis=0))

    def copy_from(self, sources: Ints) -> None:
        """Move each chain to where another is."""
        self._codes = self._codes.take(sources, axis=1)
        self._misses = self._misses.take(sources, axis=1)
        self._totals = self._totals.take(sources, axis=1)

    def sweep(self, objective: Objective, temperature: Any, penalty: Any = 1e6) -> None:
        """Step through the issues. The penalty is for each hard constraint that is broken."""
        offsets = self._rng.integers(4096, size=len(self._codes))
        for issue in self._rng.permutation(self._land.space.axes).tolist():
            if time.monotonic() > self._deadline:
                return
            self._step(issue, objective, temperature, penalty, offsets[issue])

    def _step(
        self, issue: int, objective: Objective, temperature: Any, penalty: Any, offset: int
    ) -> None:
        land, chains = self._land, len(self._each)
        runs, table, codes = land.runs[issue], land.tables[issue], self._codes[issue]
        is_narrow = table.shape[1] <= MAX_OPTIONS
        options = np.arange(table.shape[1])[:, None] if is_narrow else self._some_values(issue)
        width = len(options)

        fails = ~runs.holds.T
        elsewhere = self._misses[runs.regions] - fails.take(runs.of_code[codes], axis=1)
        within_reach = (elsewhere == 0).astype(float)
        holds = runs.holds[runs.of_code[options]]

        def inside(weights: Floats) -> Floats:
            """Weighted sums over the regions that an option enters, as [row, option, chain]."""
            if is_narrow:
                rows = (weights[:, None] * holds[:, 0]).reshape(len(weights) * width, -1)
                return np.asarray(rows @ within_reach).reshape(-1, width, chains)
            return np.asarray(((holds * within_reach.T) @ weights.T).transpose(2, 0, 1))

        pays = land.pays[:, runs.regions]
        totals = np.ascontiguousarray(inside(pays) + table[:, options])
        if land.tangles[issue]:
            self._add_tangles(issue, totals, holds, elsewhere == 0)
        flat = totals.reshape(land.seats, -1)
        current = codes * chains + self._each if is_narrow else self._each
        totals += (self._totals - flat.take(current, axis=1))[:, None]

        scores = objective(np.minimum(totals, land.caps[:, None, None]))
        scores += temperature * self._noise[offset : offset + width * chains].reshape(width, -1)
        if self._barred:
            scores -= penalty * inside((runs.regions < self._barred)[None].astype(float))[0]
        picks = scores.argmax(axis=0)

        self._totals = flat.take(picks * chains + self._each, axis=1)
        self._codes[issue] = picks if is_narrow else options[picks, self._each]
        self._misses[runs.regions] = elsewhere + fails.take(runs.of_code[codes], axis=1)

    def _add_tangles(self, issue: int, totals: Floats, holds: Bools, within_reach: Bools) -> None:
        land = self._land
        places = {region: at for at, region in enumerate(land.runs[issue].regions.tolist())}

        def is_inside(region: Region) -> Any:
            number = land.number(region)
            if number in places:
                return holds[:, :, places[number]] & within_reach[places[number]]
            return self._misses[number] == 0

        for tangle in land.tangles[issue]:
            totals[tangle.seat] += tangle.factor * tangle.group.value(is_inside)

    def _some_values(self, issue: int) -> Ints:
        """The current value, values near it at every scale, ends of runs, and seats' favourites."""
        runs, table, rng = self._land.runs[issue], self._land.tables[issue], self._rng
        size, shape = table.shape[1], (MAX_OPTIONS // 4, len(self._each))
        if self._is_unbiased:
            others = rng.integers(size, size=(MAX_OPTIONS - 1, len(self._each)))
            return np.vstack([self._codes[issue], others])
        some_runs = rng.integers(len(runs.starts), size=shape)
        options = np.vstack(
            [
                self._codes[issue] + (size ** rng.random(shape)).astype(np.int64),
                self._codes[issue] - (size ** rng.random(shape)).astype(np.int64),
                runs.starts[some_runs] + (runs.lengths[some_runs] - 1) * (rng.random(shape) < 0.5),
                rng.integers(size, size=shape),
            ]
        )
        options[0] = self._codes[issue]
        options[-1] = rng.choice(self._land.favourites[issue], shape[1])
        return np.asarray(np.clip(options, 0, size - 1))


def weighted(land: Landscape, weights: Floats) -> Objective:
    """A weighted sum of utilities, with weights indexed [seat, chain]."""
    scaled = weights / (land.grain @ np.abs(weights))
    return lambda utilities: np.einsum("soc,sc->oc", utilities, scaled)


def lured(land: Landscape, deals: Ints, pull: Floats, rng: np.random.Generator) -> Ints:
    """The deals, moved into the regions that pull most, with `pull` indexed [region, deal].

    Steps of one issue would seldom find a box that is narrow on many.
    """
    moved, each = deals.copy(), np.arange(len(deals))
    for issue, runs in enumerate(land.runs):
        if runs.regions.size:
            scores = runs.holds.astype(float) @ pull[runs.regions]
            best = scores.argmax(axis=0)
            gains = scores[best, each] > scores[runs.of_code[deals[:, issue]], each]
            moved[gains, issue] = runs.draw(best[gains], rng)
    return moved


def sweep_cost(land: Landscape) -> float:
    """In steps of a plain issue. Effort is set by this and not the clock, so that it repeats."""
    cost = 1.0
    for issue in land.space.axes:
        size, regions = land.space.sizes[issue], len(land.runs[issue].regions)
        boxes = sum(tangle.boxes + 2 for tangle in land.tangles[issue])
        cost += 0.6 + min(size, MAX_OPTIONS) * (land.seats + 1) / 80 + boxes / 20 + regions / 80
        if size > MAX_OPTIONS:
            cost += 3 + regions / 6
    return cost
