"""A domain's size, frontier and bargaining solutions."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from accord.analysis.bargaining import SOLUTIONS, is_rational, pareto_frontier
from accord.core.arrays import Floats
from accord.core.capabilities import Census, Frontier, Listed, Solvable, purpose
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError
from accord.core.events import to_json

Point = tuple[float, ...]


@dataclass(frozen=True)
class Analysis:
    """Undiscounted. The solutions are None if every deal leaves some seat below its reservation."""

    n_deals: int
    n_rational: int
    """Deals that leave no seat below its reservation value, and some seat above it."""
    reservation: Point
    pareto: tuple[Point, ...] = field(repr=False)
    """The undominated utility vectors, those below a reservation value included."""
    nash: Point | None
    nash_deal: Any
    kalai_smorodinsky: Point | None
    kalai_smorodinsky_deal: Any
    utilitarian: Point | None
    utilitarian_deal: Any
    egalitarian: Point | None
    egalitarian_deal: Any
    n_deals_exact: bool
    n_rational_exact: bool
    pareto_exact: bool
    """False if there may be better deals than those found. The solutions share this."""
    grid: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The number of steps that stand for each real issue."""

    def to_dict(self) -> dict[str, Any]:
        return {key: to_json(value) for key, value in vars(self).items()}


def analyze_listed(domain: Domain[Any]) -> Analysis:
    if not isinstance(domain, Listed):
        raise IncompatibleError(f"Analysing {domain.name} needs {purpose((Listed, Solvable))}.")
    reservation, utilities = reservation_values(domain), np.asarray(domain.utilities, dtype=float)
    census = Census(len(domain.deals), int(is_rational(utilities, reservation).sum()))
    return _summary(domain, utilities[:, pareto_frontier(utilities)], True, census, reservation)


def analyze_domain(domain: Domain[Any], seed: int, seconds: float | None) -> Analysis:
    if not isinstance(domain, Solvable):
        return analyze_listed(domain)
    reservation = reservation_values(domain)
    start, census = time.monotonic(), domain.census(seed)
    if seconds is not None:
        seconds = max(seconds - (time.monotonic() - start), seconds / 2)
    frontier = domain.frontier(seed, seconds)
    # The frontier knows of rare deals that a sample misses, and has a rational one if any is.
    known = int(is_rational(frontier.utilities, reservation).sum())
    is_none = frontier.exact and not known
    rational = 0 if is_none else max(census.rational, known)
    census = Census(
        max(census.deals, rational, len(frontier.deals)),
        rational,
        census.deals_exact,
        census.rational_exact or is_none,
    )
    return _summary(frontier, frontier.utilities, frontier.exact, census, reservation)


def frontier_of(domain: Domain[Any]) -> Frontier | None:
    """None if the domain cannot be solved."""
    if isinstance(domain, Solvable):
        return domain.frontier()
    if not isinstance(domain, Listed):
        return None
    utilities = np.asarray(domain.utilities, dtype=float)
    best = pareto_frontier(utilities)
    return Frontier([domain.deals[index] for index in best.tolist()], utilities[:, best], True)


def reservation_values(domain: Domain[Any]) -> Floats:
    return np.array([domain.reservation(seat) for seat in range(domain.seats)], dtype=float)


def _summary(
    candidates: Listed, pareto: Floats, exact: bool, census: Census, reservation: Floats
) -> Analysis:
    utilities = np.asarray(candidates.utilities, dtype=float)
    solutions: dict[str, Any] = {}
    for name, solve in SOLUTIONS.items():
        index = solve(utilities, reservation)
        solutions[name] = None if index is None else tuple(utilities[:, index].tolist())
        solutions[f"{name}_deal"] = None if index is None else candidates.deals[index]
    return Analysis(
        n_deals=census.deals,
        n_rational=census.rational,
        reservation=tuple(reservation.tolist()),
        pareto=tuple(map(tuple, pareto.T.tolist())),
        n_deals_exact=census.deals_exact,
        n_rational_exact=census.rational_exact,
        pareto_exact=exact,
        **solutions,
    )
