"""Optional abilities of a domain and its views. A negotiator lists those it needs.

Each one's first docstring line completes the sentence "it needs ..." in a refusal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, Protocol, TypeGuard, runtime_checkable

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.splits import Splits


@runtime_checkable
class Listed(Protocol):
    """A list of the deals, with utilities as an array."""

    @property
    def deals(self) -> Sequence[Any]: ...

    @property
    def utilities(self) -> Floats:
        """Indexed [seat, deal] on a domain, and [deal] on a view."""


@runtime_checkable
class Described(Protocol):
    """A description of each deal in words."""

    def describe(self, deal: Any) -> str: ...


@runtime_checkable
class Briefed(Protocol):
    """What is being negotiated, in words."""

    def briefing(self) -> str:
        """The seat's role, what is at stake and its own points, but not its reservation value."""

    def deal_format(self) -> str:
        """How to write a deal as JSON."""


@runtime_checkable
class SplitsChips(Protocol):
    """Deals that split a pool of chips between two seats."""

    @property
    def splits(self) -> Splits: ...


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """The goals that a seat could have, from public facts alone."""

    names: tuple[str, ...]
    gains: tuple[Floats, ...]
    """For each seat, its own gain over no deal under each goal, indexed [goal, deal]."""
    shared_gains: tuple[Floats, ...] | None = None
    """For each seat, what its partner gains through it under each goal, indexed likewise."""
    point: float = 1.0
    """The smallest gain that is worth another offer."""


@runtime_checkable
class Hypothesised(Protocol):
    """Hypotheses about the partner's utility."""

    @property
    def hypotheses(self) -> Hypotheses: ...

    @property
    def own_gains(self) -> Floats:
        """This seat's true gain from each deal, apart from anything shared with it."""


@runtime_checkable
class HypothesisedSplits(SplitsChips, Hypothesised, Protocol):
    """Chips to split, with the goals that a seat could have."""


@runtime_checkable
class Conjectured(Protocol):
    """Conjectures about what a seat could gain from any deal."""

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> Mapping[str, Floats]:
        """By name, equally likely utilities that the seat could have, from public facts alone.

        Each is its gain over no deal from each of the deals. Generators in the same state give
        the same conjectures, whatever the deals.
        """


@runtime_checkable
class Transparent(Protocol):
    """Every seat's utility and reservation value, in the open."""

    def utility_of(self, seat: int, deal: Any) -> float: ...

    def reservation_of(self, seat: int) -> float: ...


@runtime_checkable
class HasGoals(Protocol):
    """Each seat's true goal, by its name among the hypotheses.

    Never on a view.
    """

    @property
    def goals(self) -> Sequence[str]: ...


class Share(NamedTuple):
    """That a part's value is how much of a total one of two seats gets. The other has the rest."""

    seat: int
    total: float

    def of(self, seat: int, value: Any) -> Any:
        """How much the seat gets under that value, and so also the value that gives it so much."""
        return value if seat == self.seat else self.total - value


@dataclass(frozen=True)
class Part:
    """One thing that every deal settles, such as an issue's value or a colour's count."""

    name: str
    values: Sequence[Any]
    """A value's code is its position here."""
    ordered: bool
    """Whether neighbouring values are alike, as numbers are."""
    share: Share | None = None
    called: tuple[str, ...] = ()
    """What people call it, if not by its name. The usual word is first."""

    @property
    def label(self) -> str:
        return self.called[0] if self.called else self.name.replace("_", " ").strip()

    @property
    def counted(self) -> str:
        """The label after a count, which a time of day would otherwise run into."""
        return "for " * self.label[:1].isdigit() + self.label


@runtime_checkable
class Factored(Protocol):
    """Deals made of named parts."""

    @property
    def parts(self) -> Sequence[Part]: ...

    def encode(self, deal: Any) -> tuple[int, ...]: ...

    def decode(self, codes: Sequence[int]) -> Any: ...


@runtime_checkable
class ListedByParts(Listed, Factored, Protocol):
    """A list of the deals.

    With their parts, which `core/parts.py` derives for a view that has none.
    """

    def listed_codes(self, indices: Ints) -> Ints:
        """The codes of the deals at these places in the list, indexed [deal, part]."""


@runtime_checkable
class Searchable(Factored, Protocol):
    """A search through deals that are too many to list."""

    def search(
        self, rng: np.random.Generator, guide: Sequence[Floats] | None = None
    ) -> tuple[Ints, Floats]:
        """Different deals as codes, indexed [deal, part], and this seat's utility of each.

        They span its utilities up to the best found. A guide scores each value of each part,
        and the search then looks for the deals that score most at each level of utility.
        """


@runtime_checkable
class CommonParts(Searchable, Protocol):
    """A search through deals whose parts every seat names alike."""

    @property
    def has_common_parts(self) -> Literal[True]:
        """Absent where a seat's parts come from a private search of its own."""


@dataclass(frozen=True, eq=False)
class Frontier:
    """A deal for each undominated utility vector, by rising utility of seat 0."""

    deals: Sequence[Any]
    utilities: Floats
    """Indexed [seat, deal]."""
    exact: bool
    """False if there may be better deals than those found."""


@dataclass(frozen=True)
class Census:
    deals: int
    rational: int
    """Deals that leave no seat below its reservation value, and some seat above it."""
    deals_exact: bool = True
    rational_exact: bool = True


@runtime_checkable
class Solvable(Protocol):
    """A way to find the frontier and count the deals without listing them.

    Never on a view.
    """

    def frontier(self, seed: int = 0, seconds: float | None = None) -> Frontier:
        """Without `seconds`, a search does a fixed amount of work, so that it repeats."""

    def census(self, seed: int = 0) -> Census: ...


def is_listed(thing: object) -> TypeGuard[Listed]:
    """Many times quicker than `isinstance` with a protocol."""
    return hasattr(thing, "deals") and hasattr(thing, "utilities")


def has_capability(view: object, need: type | tuple[type, ...]) -> bool:
    """As `isinstance`, but quick for this module's protocols. Of a tuple, one is enough."""
    if isinstance(need, tuple):
        return any(has_capability(view, each) for each in need)
    if getattr(need, "__module__", None) != __name__ or Protocol not in need.__bases__:
        return isinstance(view, need)
    return all(hasattr(view, name) for name in _members(need))


@cache
def _members(capability: type) -> tuple[str, ...]:
    """Python 3.11 works them out again for each `isinstance`."""
    return tuple(name for name in dir(capability) if not name.startswith("_"))


def purpose(capability: type | tuple[type, ...]) -> str:
    """The capability in words, for a refusal."""
    if isinstance(capability, tuple):
        return ", or ".join(map(purpose, capability))
    summary = (capability.__doc__ or capability.__name__).splitlines()[0].rstrip(".")
    return summary[0].lower() + summary[1:]
