"""The least unmet demand that a planner who knew every load could reach, by linear programming."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from accord.core.arrays import Floats
from accord.energy.service import Demand, unmet_kwh


def least_unmet_kwh(demands: Sequence[Demand], rights_kwh: Floats) -> float:
    """Over all divisions of the pools that raise no building's unmet demand.

    Each building and period has three unknowns: the kWh unmet, shifted out and shifted in.
    """
    buildings, periods = rights_kwh.shape
    # The solver's tolerances are absolute, so amounts are in units of the largest.
    total = np.array([demand.total for demand in demands])
    unit = max(total.max(), rights_kwh.max())
    movable = np.array([demand.movable for demand in demands]).ravel()
    each = sparse.identity(total.size)
    by_period = sparse.kron(np.ones((1, buildings)), sparse.identity(periods))
    by_building = sparse.kron(sparse.identity(buildings), np.ones((1, periods)))
    constraints: list[tuple[list[Any], Floats]] = [
        ([-by_period, -by_period, by_period], (rights_kwh - total).sum(axis=0)),  # Pools hold.
        ([by_building, None, None], unmet_kwh(demands, rights_kwh)),  # Nobody is worse off.
        ([None, by_building, -by_building], np.zeros(buildings)),  # What is shifted runs.
        ([each, each, None], total.ravel()),  # Only what is demanded can be dropped or shifted.
    ]
    endless = np.full(total.size, np.inf)
    highest = np.concatenate([endless, movable / unit, endless])
    solution = linprog(
        np.repeat([1.0, 0.0, 0.0], total.size),
        A_ub=sparse.bmat([blocks for blocks, _ in constraints]),
        b_ub=np.concatenate([at_most for _, at_most in constraints]) / unit,
        bounds=np.column_stack([np.zeros_like(highest), highest]),
    )
    if not solution.success:  # The standing rights are always feasible.
        raise RuntimeError(f"The solver found no optimum: {solution.message}")
    return max(float(solution.fun * unit), 0.0)
