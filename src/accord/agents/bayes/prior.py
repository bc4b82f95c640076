"""A prior file: weighted hypotheses about one seat's utility. See docs/reference/priors.md."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ConfigDict, Field, StringConstraints, model_validator

from accord.core.arrays import Floats
from accord.core.domain import View
from accord.core.errors import IncompatibleError, InputError, TooLargeError, magnitude, quote
from accord.core.files import StrPath, check_replaceable, read_document, write_text
from accord.core.validation import Settings, format_version, validate
from accord.domains.issues.domain import IssueView, ListedIssueView
from accord.domains.issues.solving.listing import MAX_LISTED
from accord.domains.issues.space import MAX_MAGNITUDE, repeated
from accord.domains.issues.written import build_profile

MAX_HYPOTHESES = 1_000
MAX_UTILITIES = 10_000_000
"""Hypotheses x deals."""
NONE_OF_THESE = "none of these"

_VERSION = 1
_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class _Hypothesis(Settings):
    """Its other fields are a profile's, which can be checked only against the issues."""

    model_config = ConfigDict(extra="allow")

    name: _Name | None = None
    weight: Annotated[float, Field(strict=True, ge=0, le=MAX_MAGNITUDE)]


class _File(Settings):
    version: Annotated[int, format_version(_VERSION)] = _VERSION
    seat: Annotated[int, Field(ge=0)]
    profile: _Name | None = None
    hypotheses: Annotated[list[_Hypothesis], Field(min_length=1)]

    @property
    def names(self) -> list[str]:
        return [each.name or f"hypothesis {n}" for n, each in enumerate(self.hypotheses)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.hypotheses) > MAX_HYPOTHESES:
            raise TooLargeError(
                f"there are {len(self.hypotheses):,} hypotheses, and the limit is "
                f"{MAX_HYPOTHESES:,}. Keep the likeliest."
            )
        if not any(each.weight for each in self.hypotheses):
            raise ValueError("every weight is 0. Give at least one hypothesis more")
        if (twice := repeated([NONE_OF_THESE, *self.names])) is not None:
            raise ValueError(f"the name {quote(twice)} is taken. Give each hypothesis its own")
        return self


@dataclass(frozen=True, eq=False)
class Guesses:
    """A prior on one domain. Each utility runs from 0 for its worst deal to 1 for its best."""

    names: Sequence[str]
    weights: Floats
    """They add up to 1."""
    values: Floats
    """Indexed [hypothesis, combination of values], with the last issue changing fastest."""
    moments: Floats
    """The means and the standard deviations, over the deals."""
    bases: Floats
    """The reservation values."""


class Prior:
    def __init__(self, path: StrPath) -> None:
        document = read_document(path)
        if "accepted" in document:
            raise InputError(f"{path}: this is a prior for tom. One for bayes lists hypotheses.")
        self._path, self._file = path, validate(_File, document, str(path))
        self.seat = self._file.seat

    def fit(self, view: View[Any], seats: int) -> Guesses:
        """Refuses a prior that was written for another domain or another seat."""
        listed = self._listed(view)
        self._check_seat(listed, seats)
        tables = [self._tabulate(n, listed) for n in range(len(self._file.hypotheses))]
        values, means, spreads, bases = map(np.array, zip(*tables, strict=True))
        weights = np.array([each.weight for each in self._file.hypotheses])
        moments = np.array([means, spreads])
        return Guesses(self._file.names, weights / weights.sum(), values, moments, bases)

    def _listed(self, view: View[Any]) -> ListedIssueView:
        if not isinstance(view, IssueView):
            raise IncompatibleError(
                f"{self._path}: a prior for bayes needs an issue domain. Leave prior out here."
            )
        count, deals = len(self._file.hypotheses), view.space.combinations
        if count * deals > MAX_UTILITIES or not isinstance(view, ListedIssueView):
            raise TooLargeError(
                f"{self._path}: the limits are {MAX_LISTED:,} deals and {MAX_UTILITIES:,} "
                f"hypotheses x deals, and this is {count:,} x {magnitude(deals)}. "
                "Use fewer hypotheses or a smaller domain."
            )
        return view

    def _check_seat(self, view: IssueView, seats: int) -> None:
        if self.seat >= seats:
            raise InputError(
                f"{self._path}: seat: the domain has seats 0 to {seats - 1}, not {self.seat}. "
                "Give the partner's seat."
            )
        if self.seat == view.seat or self._file.profile == view.profile.name:
            own = f"seat {self.seat}" if self.seat == view.seat else quote(view.profile.name)
            raise InputError(
                f"{self._path}: it is a prior about {own}, which this bayes itself plays. "
                "Give it to the agent in another seat."
            )

    def _tabulate(self, number: int, view: ListedIssueView) -> tuple[Floats, float, float, float]:
        where, space = f"{self._path}: hypotheses[{number}]", view.space
        fields = self._file.hypotheses[number].model_extra or {}
        if "discount" in fields:
            raise InputError(f"{where}: bayes does not model a partner's discount. Leave it out.")
        try:
            profile = build_profile("", fields, space, where)
        except InputError as error:
            error.add_note("Correct it, or give a prior that was written for this domain.")
            raise
        grid = np.broadcast_to(profile.utility.on_grid(space), space.shape)
        deals = view.deals.listed(grid)
        worst, span = deals.min(), np.ptp(deals)
        if not span:
            raise InputError(f"{where}: it values every deal alike. Correct or remove it.")
        if profile.reservation >= deals.max():
            raise InputError(
                f"{where}: reservation: give less than its best deal's utility, {deals.max():g}."
            )
        base = max(profile.reservation - worst, 0.0) / span
        return (
            (grid.ravel() - worst) / span,
            (deals.mean() - worst) / span,
            deals.std() / span,
            base,
        )


def write_prior(
    path: StrPath, seat: int, profile: str, hypotheses: Sequence[Mapping[str, Any]]
) -> None:
    """With a hypothesis on each line, so that it is easy to edit."""
    check_replaceable(path, "a prior for bayes", lambda old: "hypotheses" in read_document(old))
    head = json.dumps({"version": _VERSION, "seat": seat, "profile": profile})[:-1]
    lines = ",\n".join(f"  {json.dumps(each)}" for each in hypotheses)
    write_text(path, f'{head}, "hypotheses": [\n{lines}\n]}}\n')
