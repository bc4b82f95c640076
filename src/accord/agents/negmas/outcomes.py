"""Our deals as NegMAS outcomes: tuples with a value for each part."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from negmas.outcomes import DiscreteCartesianOutcomeSpace, SubsetCartesianOutcomeSpace, make_issue

from accord.core.capabilities import ListedByParts, Part
from accord.domains.issues.domain import IssueView
from accord.domains.issues.utility import Linear

Outcome = tuple[Any, ...]


def outcome_space(
    parts: Sequence[Part],
    legal: Sequence[Outcome] | None = None,
    grid: Any = DiscreteCartesianOutcomeSpace,
) -> Any:
    """A real issue becomes its grid, since most NegMAS negotiators list every outcome."""
    issues = tuple(_issue(part) for part in parts)
    if legal is None or len(legal) == math.prod(len(part.values) for part in parts):
        return grid(issues, name="accord")
    return SubsetCartesianOutcomeSpace(issues, outcomes=tuple(legal), name="accord")


def _issue(part: Part) -> Any:
    values = part.values
    if isinstance(values, range) and values.step == 1 and len(values) > 1:
        return make_issue((values[0], values[-1]), name=part.name)
    return make_issue(list(values), name=part.name)


def listed_outcomes(view: ListedByParts, parts: Sequence[Part]) -> list[Outcome]:
    """In the order of the view's deals, with the values of these parts."""
    codes = view.listed_codes(np.arange(len(view.deals)))
    columns = (
        np.fromiter(part.values, dtype=object)[column].tolist()
        for part, column in zip(parts, codes.T, strict=True)
    )
    return list(zip(*columns, strict=True))


def value_functions(parts: Sequence[Part], view: Any) -> tuple[list[Any], list[float]] | None:
    """The scores by value, and the weights, if the view's profile is linear."""
    if not isinstance(view, IssueView) or not isinstance(view.profile.utility, Linear):
        return None
    linear = view.profile.utility
    unweighted = Linear((1.0,) * len(parts), linear.scores).tables(view.space)
    scores = [
        dict(zip(part.values, table.tolist(), strict=True))
        for part, table in zip(parts, unweighted, strict=True)
    ]
    return scores, list(linear.weights)
