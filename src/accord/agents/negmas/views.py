"""A NegMAS outcome space and utility function as one of our views."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from negmas.outcomes import ContiguousIssue, ContinuousIssue, SubsetCartesianOutcomeSpace
from negmas.preferences import AffineUtilityFunction, LinearAdditiveUtilityFunction
from negmas.preferences.discounted import DiscountedUtilityFunction

from accord.agents.negmas.outcomes import Outcome
from accord.core.arrays import Floats, Ints, frozen
from accord.core.capabilities import Part
from accord.core.conjectures import additive_conjectures
from accord.core.domain import View
from accord.core.errors import IncompatibleError, InputError, TooLargeError, quote
from accord.domains.issues.domain import IssueView, ListedIssueView
from accord.domains.issues.solving.listing import MAX_LISTED
from accord.domains.issues.space import DealList, Issue, IssueDeal, Space, repeated
from accord.domains.issues.utility import Linear, Profile, Table

_SLIVER = 1e-6


class Translation:
    """Between outcomes and deals. A discrete value of any type is named by its text."""

    def __init__(self, outcome_space: Any) -> None:
        if not getattr(outcome_space, "issues", None):
            raise IncompatibleError("An Accord negotiator needs an outcome space with issues.")
        self.outcome_space, theirs = outcome_space, outcome_space.issues
        names = _distinct([str(issue.name) for issue in theirs])
        self.space = Space(tuple(map(_issue, names, theirs)))
        self.values = [
            list(their.all) if issue.kind == "discrete" else issue.values
            for issue, their in zip(self.space.issues, theirs, strict=True)
        ]

    def deal(self, outcome: Outcome) -> IssueDeal:
        deal = {}
        for issue, values, value in zip(self.space.issues, self.values, outcome, strict=True):
            is_named = issue.kind == "discrete" and value in values
            deal[issue.name] = issue.values[values.index(value)] if is_named else value
        return self.space.parse(deal)

    def allows(self, deal: IssueDeal) -> bool:
        space = self.outcome_space
        return not _has_gaps(space) or bool(space.is_valid(self.outcome(deal)))

    def outcome(self, deal: Any) -> Outcome:
        deal = self.space.parse(deal)
        return tuple(
            values[code] if issue.kind == "discrete" else deal[issue.name]
            for issue, values, code in zip(self.space.issues, self.values, deal.codes, strict=True)
        )


def _issue(name: str, their: Any) -> Issue:
    if isinstance(their, ContiguousIssue):
        low, high = int(their.min_value), int(their.max_value)
        if their.cardinality == high - low + 1:
            return Issue.integer(name, low, high)
    if their.is_discrete() and math.isfinite(their.cardinality):
        return Issue.discrete(name, _distinct([str(value) for value in their.all]))
    if isinstance(their, ContinuousIssue) and math.isfinite(their.max_value - their.min_value):
        return Issue.real(name, float(their.min_value), float(their.max_value))
    raise IncompatibleError(f"The issue {quote(name)} needs a list of values, or finite bounds.")


def _distinct(names: list[str]) -> list[str]:
    return names if repeated(names) is None else [f"{i}: {name}" for i, name in enumerate(names)]


def view_of(seat: int, translation: Translation, ufun: Any, discount: float) -> View[IssueDeal]:
    """Utilities are those before any discount."""
    reservations = [ufun.reserved_value]
    while isinstance(ufun, DiscountedUtilityFunction):
        ufun = ufun.ufun
        reservations.append(ufun.reserved_value)
    # A discounting wrapper has minus infinity unless told otherwise, whatever it wraps.
    stated = next((float(r) for r in reservations if r is not None and r > -math.inf), None)
    space, linear = translation.space, _linear(translation, ufun)
    if linear is None:
        return _TabulatedView(seat, translation, ufun, stated, discount)
    tables = linear.tables(space)
    for issue, table in zip(space.issues, tables, strict=True):
        for code in np.flatnonzero(~np.isfinite(table)).tolist():
            raise InputError(
                f"A deal with {issue.name} = {quote(issue.values[code])} has a utility that is not "
                "finite. Give that value a number, or leave it out of the issue."
            )
    worst = sum(float(table.min()) for table in tables)
    profile = Profile("negmas", linear, _reservation(stated, worst), discount)
    return (IssueView if space.combinations > MAX_LISTED else ListedIssueView)(seat, space, profile)


def _reservation(stated: float | None, worst: float) -> float:
    """Without one, any deal is better than none."""
    return worst - _SLIVER * max(1.0, abs(worst)) if stated is None else stated


@dataclass(frozen=True)
class _Curve:
    """The score of a real issue, for one value or an array."""

    function: Callable[[float], float]

    def __call__(self, value: Any) -> Any:
        return np.vectorize(self.function, otypes=[float])(value)


def _linear(translation: Translation, ufun: Any) -> Linear | None:
    is_sum = type(ufun).eval in (LinearAdditiveUtilityFunction.eval, AffineUtilityFunction.eval)
    if not is_sum or ufun._constraints or _has_gaps(translation.outcome_space):
        return None
    weights = [float(weight) for weight in ufun.weights]
    functions = list(ufun.values) or [float] * len(weights)
    if bias := ufun._bias:
        weight, first = weights[0], functions[0]
        weights[0], functions[0] = 1.0, lambda value: bias + weight * first(value)
    scores: list[Any] = [
        _Curve(score) if issue.kind == "real" else Table(tuple(float(score(v)) for v in values))
        for issue, values, score in zip(
            translation.space.issues, translation.values, functions, strict=True
        )
    ]
    return Linear(tuple(weights), tuple(scores))


def _has_gaps(outcome_space: Any) -> bool:
    return isinstance(outcome_space, SubsetCartesianOutcomeSpace) or bool(
        getattr(outcome_space, "_constraints", None)
    )


class _Deals(Sequence[IssueDeal]):
    def __init__(self, grid: DealList, kept: Ints) -> None:
        self.grid, self.kept = grid, kept

    def __len__(self) -> int:
        return len(self.kept)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self.grid[cell] for cell in self.kept[index]]
        return self.grid[self.kept[index]]


class _TabulatedView(View[IssueDeal]):
    """Lists the valid outcomes that have a finite utility."""

    def __init__(
        self, seat: int, translation: Translation, ufun: Any, stated: float | None, discount: float
    ) -> None:
        self.seat, self.discount, self.space = seat, discount, translation.space
        self._translation, self._ufun = translation, ufun
        if self.space.combinations > MAX_LISTED:
            raise TooLargeError(
                f"A {type(ufun).__name__} must be tabulated, but it has "
                f"{self.space.combinations:,} outcomes and the limit is {MAX_LISTED:,}. "
                "Use a LinearAdditiveUtilityFunction without constraints, or fewer values."
            )
        has_gaps, is_valid = (
            _has_gaps(translation.outcome_space),
            translation.outcome_space.is_valid,
        )
        outcomes = product(*translation.values)
        table = np.array(
            [self._worth(o) if not has_gaps or is_valid(o) else math.nan for o in outcomes]
        )
        kept = np.flatnonzero(np.isfinite(table))
        if not len(kept):
            raise IncompatibleError("The utility function gives no outcome a finite utility.")
        self.deals = _Deals(DealList(self.space), kept)
        self.utilities: Floats = frozen(table[kept])
        worst = float(self.utilities.min())
        self.reservation = _reservation(stated, worst)
        self._unacceptable = _reservation(None, min(worst, self.reservation))

    def _worth(self, outcome: Outcome) -> float:
        utility = self._ufun(outcome)
        return math.nan if utility is None else float(utility)

    def utility(self, deal: Any) -> float:
        utility = self._worth(self._translation.outcome(deal))
        return utility if math.isfinite(utility) else self._unacceptable

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.space.parts

    def encode(self, deal: Any) -> tuple[int, ...]:
        return self.space.parse(deal).codes

    def decode(self, codes: Sequence[int]) -> IssueDeal:
        return self.space.decode(codes)

    def listed_codes(self, indices: Ints) -> Ints:
        return self.deals.grid.codes(self.deals.kept[indices])

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, Floats]:
        return additive_conjectures(self, deals, rng)
