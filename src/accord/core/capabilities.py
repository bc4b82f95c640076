"""Optional abilities of a domain and its views. A negotiator lists those it needs.

Each one's first docstring line completes the sentence "it needs ..." in a refusal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from accord.core.arrays import Floats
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
class HasGoals(Protocol):
    """Each seat's true goal, by its name among the hypotheses. Never on a view."""

    @property
    def goals(self) -> Sequence[str]: ...


def purpose(capability: type) -> str:
    """The capability in words, for a refusal."""
    summary = (capability.__doc__ or capability.__name__).splitlines()[0].rstrip(".")
    return summary[0].lower() + summary[1:]
