"""A listed domain's size, frontier and Nash point."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.analysis.bargaining import nash_deal, pareto_frontier
from accord.core.capabilities import Listed, purpose
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError
from accord.core.events import to_json


@dataclass(frozen=True)
class Analysis:
    n_deals: int
    reservation: tuple[float, ...]
    pareto: tuple[tuple[float, ...], ...]
    """The undominated utility vectors, those below a reservation value included."""
    nash: tuple[float, ...] | None
    """None if every deal leaves some seat below its reservation value."""
    nash_deal: Any

    def to_dict(self) -> dict[str, Any]:
        return {key: to_json(value) for key, value in vars(self).items()}


def analyze_listed(domain: Domain[Any]) -> Analysis:
    if not isinstance(domain, Listed):
        raise IncompatibleError(f"Analysing {domain.name} needs {purpose(Listed)}.")
    reservation = np.array([domain.reservation(seat) for seat in range(domain.seats)], dtype=float)
    utilities = np.asarray(domain.utilities, dtype=float)
    nash = nash_deal(utilities, reservation)
    return Analysis(
        n_deals=len(domain.deals),
        reservation=tuple(reservation.tolist()),
        pareto=tuple(map(tuple, utilities[:, pareto_frontier(utilities)].T.tolist())),
        nash=None if nash is None else tuple(utilities[:, nash].tolist()),
        nash_deal=None if nash is None else domain.deals[nash],
    )
