"""Legal deals, random or best, however entangled the hard constraints are."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from accord.core.arrays import Floats, Ints, frozen
from accord.core.errors import InputError, TooLargeError
from accord.domains.issues.solving.diagram import NO_DEAL, diagram_of
from accord.domains.issues.solving.runs import cut
from accord.domains.issues.solving.sums import unbeaten_deals
from accord.domains.issues.space import Space
from accord.domains.issues.utility import Linear

_MAX_NODES = 20_000
_INFEASIBLE = 2


def draw(space: Space, count: int, rng: np.random.Generator) -> tuple[Ints, Floats | None]:
    """Up to `count` legal deals.

    If they are not equally likely, each comes with the logarithm of how many it stands for.
    """
    if diagram := diagram_of(space):
        return diagram.draw(count, rng), None
    return _draw_in_turn(space, count, rng)


def starting_deals(space: Space, count: int, rng: np.random.Generator) -> Ints:
    """Exactly `count` legal deals, with repeats if they are hard to find."""
    deals, _ = draw(space, count, rng)
    if not len(deals):
        deals = _any_deal(space)[None]
    return deals[np.arange(count) % len(deals)]


@lru_cache(maxsize=8)
def best_deal(space: Space, utility: Linear) -> Ints:
    tables = utility.tables(space)
    if not space.forbidden:
        return frozen(np.array([table.argmax() for table in tables]))
    diagram, rows = diagram_of(space), [table[None] for table in tables]
    deals = unbeaten_deals(diagram, rows, np.inf) if diagram else None
    return frozen(_solve_program(space, tables) if deals is None else deals[0])


@lru_cache(maxsize=8)
def _any_deal(space: Space) -> Ints:
    return frozen(_solve_program(space, [np.zeros(size) for size in space.sizes]))


def _draw_in_turn(space: Space, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Each issue takes any value that completes no constraint. Dead ends are dropped."""
    unmet = np.array([len({c.issue for c in region}) for region in space.forbidden], np.int16)
    unmet = np.repeat(unmet[:, None], count, axis=1)
    codes = np.empty((len(space.issues), count), dtype=np.int64)
    log_weights, alive = np.zeros(count), np.ones(count, dtype=bool)
    for issue, runs in enumerate(cut(space, space.forbidden)):
        is_open = runs.holds.astype(np.float32) @ (unmet[runs.regions] == 1) == 0
        running = (is_open * runs.lengths[:, None]).cumsum(axis=0)
        alive &= running[-1] > 0
        log_weights += np.log(np.maximum(running[-1], 1))
        picks = (running > rng.random(count) * running[-1]).argmax(axis=0)
        codes[issue] = runs.draw(picks, rng)
        unmet[runs.regions] -= runs.holds[picks].T
    return codes.T[alive], log_weights[alive]


def _solve_program(space: Space, tables: Sequence[Floats]) -> Ints:
    """The best legal deal, as an integer program with a variable for each run of each issue."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    all_runs, issues = cut(space, space.forbidden), len(space.issues)
    champions: list[int] = []
    gains: list[float] = []
    rows, columns = [], []
    most = np.append(np.ones(issues), np.full(len(space.forbidden), -1.0))
    for issue, (runs, table) in enumerate(zip(all_runs, tables, strict=True)):
        held, regions = np.nonzero(runs.holds)
        rows += [np.full(len(runs.starts), issue), issues + runs.regions[regions]]
        columns += [len(gains) + np.arange(len(runs.starts)), len(gains) + held]
        most[issues + runs.regions] += 1
        for start, length in zip(runs.starts, runs.lengths, strict=True):
            champions.append(start + table[start : start + length].argmax())
            gains.append(table[champions[-1]])
    places = np.concatenate(rows), np.concatenate(columns)
    matrix = coo_array((np.ones(len(places[0])), places), shape=(len(most), len(gains)))
    solution = milp(
        # Scaled up, since the solver stops at a fixed absolute gap.
        np.array(gains) * -1e6 / (np.abs(gains).max() or 1),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, np.arange(len(most)) < issues, most),
        options={"mip_rel_gap": 0, "node_limit": _MAX_NODES},
    )
    if solution.status == _INFEASIBLE:
        raise InputError(NO_DEAL)
    if solution.x is None:
        raise TooLargeError("No deal that meets the hard constraints was found. Loosen some.")
    return np.asarray(np.array(champions)[solution.x > 0.5])
