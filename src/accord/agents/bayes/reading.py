"""Order 2: what a partner has inferred from the seat's offers, and what one more would tell it.

Accuracy is (1 + the correlation of the partner's estimate with the seat's utility) / 2.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from accord.agents.bayes.axis import Axis
from accord.agents.bayes.sampler import add_up
from accord.agents.bayes.tabled import KnownGoals, gains_by_goal
from accord.core.arrays import Floats, Ints

PERSISTENCE = 0.15
"""A while: an offer that is refused may be repeated for this share of the turns left."""

_FIRST_IMPRESSION = 3.0
"""The first offer counts as this many, since most negotiators open with their best deal."""
_STRAY = 0.02
"""How likely an offer that gains a goal nothing is, beside one that gains it the most."""


class Reading(ABC):
    """Deals are given as codes, indexed [deal, part]."""

    @abstractmethod
    def hear(self, codes: Ints) -> None:
        """The seat has offered this one deal."""

    @abstractmethod
    def accuracy(self) -> float: ...

    @abstractmethod
    def tells(self, codes: Ints, turns_left: float) -> Floats:
        """How much the final accuracy would rise if the seat offered each deal for a while."""

    @abstractmethod
    def beliefs(self) -> dict[str, Any]: ...


class CountedValues(Reading):
    """The field's usual model: the more often the seat offers a value, the more it wants it."""

    def __init__(self, axis: Axis) -> None:
        self._axis, self._offers = axis, 0.0
        self._counts = np.zeros(len(axis.own))
        """Centred within each part, as are the seat's own values."""
        self._shares = np.repeat(1 / axis.levels, axis.levels)
        self._own = axis.own / (np.sqrt(self._shares @ axis.own**2) + 1e-300)
        self._one_offer = float(((1 - 1 / axis.levels) / axis.levels).sum())
        """The variance over all deals of the counts of one offer."""

    def hear(self, codes: Ints) -> None:
        weight = 1.0 if self._offers else _FIRST_IMPRESSION
        self._counts[self._axis.locate(codes)] += weight
        self._counts -= weight * self._shares
        self._offers += weight

    def accuracy(self) -> float:
        weighted = self._shares * self._counts
        return float(_accuracy(weighted @ self._own, weighted @ self._counts))

    def tells(self, codes: Ints, turns_left: float) -> Floats:
        weighted = self._shares * self._counts
        rows = np.array([self._shares * self._own, weighted])
        with_own, with_counts = add_up(rows, self._axis.locate(codes))
        covariances = weighted @ self._own + turns_left * with_own
        added = turns_left * (2 * with_counts + turns_left * self._one_offer)
        if_always = _accuracy(covariances, weighted @ self._counts + added) - self.accuracy()
        # Early on it still learns so much that it will soon choose another.
        times = np.clip(PERSISTENCE * turns_left, 1, self._offers + _FIRST_IMPRESSION)
        return np.asarray(if_always * times / turns_left)

    def beliefs(self) -> dict[str, Any]:
        if not self._offers:
            return {}
        return self._axis.summary(self._counts, self._axis.stakes(self._counts))


def _accuracy(covariances: Any, variances: Any) -> Floats:
    """The seat's own utility has variance 1."""
    return np.asarray((1 + covariances / np.sqrt(np.maximum(variances, 1e-12))) / 2)


class WeighedGoals(Reading):
    """Where goals are public: a goal makes an offer likely in proportion to what it gains by it."""

    def __init__(self, view: Any, goals: KnownGoals) -> None:
        self._names, self._locate = view.hypotheses.names, goals.locate
        gains = gains_by_goal(view.hypotheses, view.seat).clip(min=0)
        odds = gains / gains.max(axis=1, keepdims=True).clip(min=1e-12) + _STRAY
        self._likelihoods = odds / odds.sum(axis=1, keepdims=True)
        rows = np.vstack([gains, (view.utilities - view.reservation).clip(min=0)])
        rows -= rows.mean(axis=1, keepdims=True)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
        self._by_goal = (1 + rows[:-1] @ rows[-1]) / 2
        self._chances = np.full(len(gains), 1 / len(gains))

    def hear(self, codes: Ints) -> None:
        self._chances *= self._likelihoods[:, self._locate(codes)[0]]
        self._chances /= self._chances.sum()

    def accuracy(self) -> float:
        return float(self._chances @ self._by_goal)

    def tells(self, codes: Ints, turns_left: float) -> Floats:
        """To repeat an offer tells nothing more of a goal."""
        odds = self._chances[:, None] * self._likelihoods[:, self._locate(codes)]
        return np.asarray(self._by_goal @ odds / odds.sum(axis=0) - self.accuracy())

    def beliefs(self) -> dict[str, Any]:
        return {"goals": dict(zip(self._names, self._chances.tolist(), strict=True))}
