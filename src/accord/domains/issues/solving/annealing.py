"""An anytime search for the frontier: rounds of annealed chains that feed one archive."""

import itertools
import math
import time

import numpy as np

from accord.analysis.bargaining import SOLUTIONS, pareto_frontier
from accord.core.arrays import Floats, Ints
from accord.domains.issues.solving.chains import Chains, Objective, lured, sweep_cost, weighted
from accord.domains.issues.solving.landscape import Landscape
from accord.domains.issues.solving.legal import best_deal, starting_deals
from accord.domains.issues.utility import Linear

MAX_ARCHIVE = 5_000

_CHAINS = 256
_SWEEPS = 8
_ROUNDS = 24
_MOST_SIFTED = 8
"""With more seats, the chains of one sweep hardly ever beat each other."""
_HULL_CELLS = 10_000_000
_EFFORT = 10_000
"""The most steps for each chain, without a deadline."""


class _Archive:
    """The undominated deals among all that were visited."""

    def __init__(self, land: Landscape, reservation: Floats, rng: np.random.Generator) -> None:
        self._land, self._reservation, self._rng = land, reservation, rng
        self.deals = starting_deals(land.space, _CHAINS, rng)
        self.utilities = land.evaluate(self.deals)

    def add(self, deals: Ints) -> None:
        self.deals = np.vstack([self.deals, deals])
        self.utilities = np.hstack([self.utilities, self._land.evaluate(deals)])
        self._keep(pareto_frontier(self.utilities))
        if len(self.deals) > MAX_ARCHIVE:
            priority = self._rng.random(len(self.deals))
            priority[self.landmarks()] = -1
            self._keep(np.sort(np.argsort(priority)[:MAX_ARCHIVE]))

    def landmarks(self) -> Ints:
        """Where the bargaining solutions and each seat's best deal are."""
        solutions = [solve(self.utilities, self._reservation) for solve in SOLUTIONS.values()]
        nearest = (self.utilities - self._reservation[:, None]).min(axis=0).argmax()
        best = self.utilities.argmax(axis=1)
        return np.array([*(nearest if at is None else at for at in solutions), *best])

    def _keep(self, places: Ints) -> None:
        self.deals, self.utilities = self.deals[places], self.utilities[:, places]


def search_frontier(
    land: Landscape, reservation: Floats, rng: np.random.Generator, deadline: float = math.inf
) -> Ints:
    """Deals that nothing visited beats. Without a deadline the amount of work is fixed."""
    archive = _Archive(land, reservation, rng)
    linear = [u for u in land.utilities if isinstance(u, Linear)]
    if linear and (math.isinf(deadline) or not land.space.forbidden):
        archive.add(np.array([best_deal(land.space, utility) for utility in linear]))
    if len(linear) == land.seats:
        archive.add(_hull(land, rng))
    rounds = int(np.clip(_EFFORT / (_SWEEPS * sweep_cost(land)), 2, _ROUNDS))

    for number in range(rounds) if math.isinf(deadline) else itertools.count():
        plan = _from_afresh if number % 3 == 0 else _from_archive
        deals, objective, heat = plan(land, archive, rng)
        chains, visited = Chains(land, deals, rng, deadline), []
        for sweep, cooling in enumerate([*np.geomspace(1, 0.3, _SWEEPS - 1), 1e-6]):
            chains.sweep(objective, heat * cooling, penalty=0.5 * 2.0**sweep)
            legal = chains.is_legal
            if land.seats > _MOST_SIFTED:
                visited.append(chains.deals[legal])
            elif legal.any():
                visited.append(chains.deals[legal][pareto_frontier(chains.utilities[:, legal])])
        if visited:
            archive.add(np.vstack(visited))
        if time.monotonic() > deadline:
            break
    return archive.deals


def _hull(land: Landscape, rng: np.random.Generator) -> Ints:
    """With linear seats, a weighted sum is at its best when each issue is."""
    count = min(4 * _CHAINS, _HULL_CELLS // sum(land.space.sizes))
    weights = rng.dirichlet(np.ones(land.seats), count) / land.spread
    deals = np.array([(weights @ table).argmax(axis=1) for table in land.tables]).T
    return np.asarray(deals[land.misses(deals)[: len(land.space.forbidden)].all(axis=0)])


def _from_afresh(
    land: Landscape, archive: _Archive, rng: np.random.Generator
) -> tuple[Ints, Objective, Floats]:
    """Weighted sums from new starts, which find the frontier's convex hull."""
    weights = rng.dirichlet(np.full(land.seats, 0.7), _CHAINS).T / land.spread[:, None]
    pull = land.appeal.T @ weights * rng.lognormal(0, 1.5, (land.pays.shape[1], _CHAINS))
    deals = lured(land, starting_deals(land.space, _CHAINS, rng), pull, rng)
    return deals, weighted(land, weights), rng.uniform(0.08, 0.25, _CHAINS)


def _from_archive(
    land: Landscape, archive: _Archive, rng: np.random.Generator
) -> tuple[Ints, Objective, Floats]:
    """Each chain pushes outwards from a point beside an archived one, so into the hollows too."""
    starts = rng.integers(len(archive.deals), size=_CHAINS)
    starts[: _CHAINS // 8] = rng.choice(archive.landmarks()[: len(SOLUTIONS)], _CHAINS // 8)
    grain = land.grain[:, None]
    shifts = rng.normal(size=(land.seats, _CHAINS)) * rng.random(_CHAINS)
    aims = (archive.utilities[:, starts] + shifts * grain)[:, None]
    summed = weighted(land, rng.dirichlet(np.full(land.seats, 2.0), _CHAINS).T / grain)
    balance = rng.uniform(0.1, 0.9, _CHAINS)

    def objective(utilities: Floats) -> Floats:
        least = ((utilities - aims) / grain[:, None]).min(axis=0)
        return np.asarray(balance * least + (1 - balance) * summed(utilities))

    wanted = rng.random((land.pays.shape[1], _CHAINS)) * land.pays.shape[1] < 3
    pull = wanted * (land.appeal / grain).sum(axis=0)[:, None]
    deals = lured(land, archive.deals[starts], pull, rng)
    return deals, objective, np.exp(rng.uniform(math.log(0.02), math.log(0.2), _CHAINS))
