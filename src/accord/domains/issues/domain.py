"""An issue domain: a space of deals, and a profile for each seat."""

import copy
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from accord.core.arrays import Floats, Ints, frozen
from accord.core.briefing import paragraphs, parts_in_words
from accord.core.capabilities import Census, Frontier, Part
from accord.core.conjectures import additive_conjectures
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import InputError, TooLargeError
from accord.domains.issues import optimum, search
from accord.domains.issues.briefing import forbidden_in_words, points_in_words
from accord.domains.issues.presentation import IssuePresentation
from accord.domains.issues.ranking import Ranking, as_seen
from accord.domains.issues.solving import counting
from accord.domains.issues.solving.listing import MAX_LISTED, listed_utilities
from accord.domains.issues.space import DealList, IssueDeal, Space, contains
from accord.domains.issues.utility import Profile
from accord.domains.wording import NO_WORDS, Wording, WrittenWording

MAX_SEATS = 64

Possible = Sequence[Mapping[str, Profile]]
"""For each seat, the profiles that everyone knows it could have, by name."""


class IssueView(View[IssueDeal]):
    """Issues, with a linear or hypercube utility."""

    has_common_parts = True
    ranking: Ranking | None = None
    """What a seat with an uncertain profile is shown. Its `utility` is then an estimate."""

    def __init__(
        self,
        seat: int,
        space: Space,
        profile: Profile,
        possible: Possible = (),
        wording: Wording = NO_WORDS,
    ) -> None:
        self.seat, self.space, self.profile, self._possible = seat, space, profile, possible
        self._wording = wording.seen_by(seat)
        self.reservation, self.discount = profile.reservation, profile.discount

    def utility(self, deal: Any) -> float:
        return self.profile.utility(self.space.parse(deal))

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return self._wording.applied_to(self.space.parts)

    def encode(self, deal: Any) -> tuple[int, ...]:
        return self.space.parse(deal).codes

    def decode(self, codes: Sequence[int]) -> IssueDeal:
        return self.space.decode(codes)

    def describe(self, deal: Any) -> str:
        return self.space.describe(deal)

    def public_briefing(self) -> str:
        stakes = parts_in_words(self.parts, self.seat), forbidden_in_words(self)
        return paragraphs(self._wording.setting(self.seat), *stakes)

    def briefing(self) -> str:
        estimated = ""
        if self.ranking is not None:
            count = len(self.ranking.deals)
            estimated = f"Your points are estimates, made from your ranking of {count} deals."
        instructions = self._wording.instructions.get(self.seat, "")
        return paragraphs(self.public_briefing(), points_in_words(self), estimated, instructions)

    def deal_format(self) -> str:
        values = {
            issue.name: issue.values
            if issue.kind == "discrete"
            else f"{issue.kind} from {issue.values[0]} to {issue.values[-1]}"
            for issue in self.space.issues
        }
        listing = json.dumps(values, ensure_ascii=False)
        return f"A deal is an object with one value for each issue, out of: {listing}."

    def search(
        self, rng: np.random.Generator, guide: Sequence[Floats] | None = None
    ) -> tuple[Ints, Floats]:
        return search.shortlist(self.space, self.profile.utility, rng, guide)

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, Floats]:
        if not self._possible:
            return additive_conjectures(self, deals, rng)
        parsed = list(map(self.space.parse, deals))
        return {
            name: np.array(list(map(profile.utility, parsed))) - profile.reservation
            for name, profile in self._possible[seat].items()
        }


class ListedIssueView(IssueView):
    @cached_property
    def deals(self) -> DealList:
        return DealList(self.space)

    @cached_property
    def utilities(self) -> Floats:
        return frozen(np.array(self.deals.listed(self.profile.utility.on_grid(self.space))))

    def listed_codes(self, indices: Ints) -> Ints:
        return self.deals.codes(indices)


class IssueDomain(Domain[IssueDeal]):
    """Build one with `assemble`. Two are equal if their spaces and profiles are."""

    default_rounds = 200
    presentation = IssuePresentation
    _view_type = IssueView

    def __init__(
        self,
        name: str,
        space: Space,
        profiles: Sequence[Profile],
        possible: Possible = (),
        wording: Wording = NO_WORDS,
    ) -> None:
        self.name, self.space, self.profiles = name, space, tuple(profiles)
        self.seats, self.possible = len(self.profiles), possible
        self.wording, self._seed = wording, 0
        self._views: dict[int, IssueView] = {}

    def utility(self, seat: int, deal: Any) -> float:
        return self.profiles[check_seat(self, seat)].utility(self.space.parse(deal))

    def reservation(self, seat: int) -> float:
        return self.profiles[check_seat(self, seat)].reservation

    def discount(self, seat: int) -> float:
        return self.profiles[check_seat(self, seat)].discount

    def view(self, seat: int) -> IssueView:
        if (seat := check_seat(self, seat)) not in self._views:
            profile, ranking = as_seen(self.space, self.profiles[seat], self._seed)
            wording = replace(self.wording, roles={**self._named_roles(), **self.wording.roles})
            view = self._view_type(seat, self.space, profile, self.possible, wording)
            view.ranking = ranking
            self._views[seat] = view
        return self._views[seat]

    def _named_roles(self) -> dict[int, str]:
        """The profiles' names, but for those that only number the seats."""
        names = enumerate(profile.name for profile in self.profiles)
        return {seat: f'named "{name}"' for seat, name in names if not name.startswith("seat-")}

    def worded(self, written: WrittenWording) -> Self:
        """The same domain, whose briefings have these words."""
        worded, seats = copy.copy(self), [profile.name for profile in self.profiles]
        worded.wording, worded._views = self.wording.amended(written, seats, self.space.parts), {}
        return worded

    def with_seed(self, seed: int) -> Self:
        """The same domain, in which the rankings that are not fixed are drawn from this seed."""
        if seed == self._seed or all(
            profile.uncertainty is None or profile.uncertainty.is_fixed for profile in self.profiles
        ):
            return self
        redrawn = copy.copy(self)
        redrawn._seed, redrawn._views = seed, {}
        return redrawn

    def parse_deal(self, deal: Any) -> IssueDeal:
        parsed = self.space.parse(deal)
        # A view decodes any codes, even those of a forbidden deal. As a plain dict, it is refused.
        if self.space.forbidden:
            values = tuple(parsed.values())
            if any(contains(region, values) for region in self.space.forbidden):
                return self.space.parse(dict(parsed))
        return parsed

    def describe(self, deal: Any) -> str:
        return self.space.describe(deal)

    def frontier(self, seed: int = 0, seconds: float | None = None) -> Frontier:
        if seed == 0 and seconds is None:
            return self._frontier
        return optimum.frontier(self.space, self.profiles, seed, seconds)

    def census(self, seed: int = 0) -> Census:
        return counting.census(self.space, self.profiles, seed)

    @cached_property
    def _frontier(self) -> Frontier:
        return optimum.frontier(self.space, self.profiles, 0, None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, IssueDomain):
            return NotImplemented
        return (self.space, self.profiles) == (other.space, other.profiles)

    def __hash__(self) -> int:
        return hash((self.space, self.profiles))

    def __repr__(self) -> str:
        return f"<issue domain {self.name!r}: {len(self.space.issues)} issues, {self.seats} seats>"


class ListedIssueDomain(IssueDomain):
    _view_type = ListedIssueView

    @cached_property
    def deals(self) -> DealList:
        return DealList(self.space)

    @cached_property
    def utilities(self) -> Floats:
        return frozen(listed_utilities(self.deals, self.space, self.profiles))


def assemble(
    name: str,
    space: Space,
    profiles: Sequence[Profile],
    possible: Possible = (),
    wording: Wording = NO_WORDS,
) -> IssueDomain:
    """Errors start in lower case, so that a caller can put the file's name before them."""
    if not profiles:
        raise InputError("there are no profiles.")
    if len(profiles) > MAX_SEATS:
        raise TooLargeError(f"there are {len(profiles)} profiles, and the limit is {MAX_SEATS}.")
    if space.combinations > MAX_LISTED:
        return IssueDomain(name, space, profiles, possible, wording)
    domain = ListedIssueDomain(name, space, profiles, possible, wording)
    if not len(domain.deals):
        raise InputError("the hard constraints forbid every deal.")
    return domain
