"""What every kind of hypothesis about a partner's utility can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.agents.bayes.concession import Styles
from accord.agents.bayes.likelihood import Observed, log_posteriors
from accord.core.arrays import Floats, Ints
from accord.core.claims import Claim


class Utilities(ABC):
    """Each runs up to 1 for the partner's best deal. Deals are given by the cells of `locate`."""

    styles: Styles
    bases: Floats
    """Each hypothesis's reservation value."""

    @abstractmethod
    def locate(self, codes: Ints) -> Ints: ...

    @abstractmethod
    def values(self, cells: Ints) -> Floats:
        """Indexed [hypothesis, deal]."""

    @abstractmethod
    def expected(self, cells: Ints, weights: Floats) -> Floats: ...

    @abstractmethod
    def rarities(self, seen: Observed) -> Floats:
        """What each curve gains by being met by few deals, indexed [hypothesis, curve]."""

    @abstractmethod
    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        """The posterior given the deals seen, indexed [hypothesis, style]."""

    def weigh_styles(self, cells: Ints, seen: Observed) -> Floats:
        """The posterior if every hypothesis is to keep the same weight."""
        table = self.fits(cells, seen)
        odds = np.exp(table - table.max(axis=1, keepdims=True))
        return np.asarray(odds / (len(odds) * odds.sum(axis=1, keepdims=True)))

    def fits(self, cells: Ints, seen: Observed) -> Floats:
        """The log-probability of each style and the evidence, indexed [hypothesis, style]."""
        return log_posteriors(self.values(cells), self.bases, self.rarities(seen), seen)

    @abstractmethod
    def beliefs(self, weights: Floats) -> dict[str, Any]: ...

    def hear(self, claims: Sequence[Claim], trust: float) -> None:  # noqa: B027 - optional
        """The next `weigh` counts them, and `beliefs` then has the partner's `honesty`."""

    def considerate(self, weights: Floats) -> float:
        """The chance that the partner can tell what the seat could accept, and goes by it."""
        return 0.0

    def guide(self) -> list[Floats] | None:
        """What each value of each part is expected to add, if the utility is a sum."""
        return None
