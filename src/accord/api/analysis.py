"""What full information says about a domain that is named by a spec or path."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from accord.analysis.isomorphism import are_isomorphic
from accord.analysis.summary import Analysis, analyze_domain, reservation_values
from accord.api.names import DomainLike, load
from accord.core.arrays import Floats
from accord.core.capabilities import Listed, purpose
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError, InputError, TooLargeError, quote
from accord.core.seeds import generator
from accord.domains.issues import optimum
from accord.domains.issues.domain import IssueDomain
from accord.domains.issues.solving.listing import MAX_LISTED
from accord.domains.strategic.domain import StrategicDomain


def analyze(domain: DomainLike, seed: int = 0, *, seconds: float | None = None) -> Analysis:
    """A domain's size, Pareto frontier and bargaining solutions, undiscounted.

    Where the frontier must be searched for, the search runs for `seconds`. Without them it does
    a fixed amount of work, so that the same seed gives the same result.
    """
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < math.inf):
        raise InputError(f"seconds must be a number above 0, not {quote(seconds)}.")
    loaded = load(domain, seed)
    return replace(analyze_domain(loaded, seed, seconds), grid=grid_of(loaded))


def isomorphic(first: DomainLike, second: DomainLike, *, weak: bool = False) -> bool:
    """Whether the deals pair off with equal utilities, once each seat's scale is changed.

    The reservation values must match too. With `weak`, only individually rational deals count.
    """
    return are_isomorphic(_table(load(first)), _table(load(second)), weak=weak)


def grid_of(domain: Domain[Any]) -> dict[str, int]:
    return optimum.real_steps(domain.space) if isinstance(domain, IssueDomain) else {}


def sample_utilities(domain: Domain[Any], count: int, seed: int) -> Floats:
    """Of up to `count` random deals, indexed [seat, deal]."""
    if isinstance(domain, Listed):
        size = len(domain.deals)
        chosen = generator(seed, "sample").choice(size, min(count, size), replace=False)
        return np.asarray(domain.utilities, dtype=float)[:, chosen]
    if isinstance(domain, IssueDomain):
        return optimum.sample(domain.space, domain.profiles, count, seed)
    if isinstance(domain, StrategicDomain):
        found = domain.found_utilities()
        return found[:, generator(seed, "sample").permutation(found.shape[1])[:count]]
    return np.empty((domain.seats, 0))


def _table(domain: Domain[Any]) -> tuple[Floats, Floats]:
    if isinstance(domain, Listed):
        return np.asarray(domain.utilities, dtype=float), reservation_values(domain)
    if isinstance(domain, StrategicDomain):
        return domain.every_utility(2 * MAX_LISTED), reservation_values(domain)
    if isinstance(domain, IssueDomain):
        raise TooLargeError(
            f"{quote(domain.name)} is too large to compare. The test lists every deal, and the "
            f"limit is {MAX_LISTED:,} combinations of values. Use fewer issues or values."
        )
    raise IncompatibleError(f"Comparing {domain.name} needs {purpose(Listed)}.")
