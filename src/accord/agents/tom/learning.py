"""How one offer changes an order-0 mind's belief in the others: among chips, or in any table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from accord.agents.tom import kernels
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.core.splits import Splits


@dataclass(frozen=True, eq=False)
class Learning(ABC):
    """For one seat. Its offer with code `x` has code `size - 1 - x` for the other."""

    size: int
    learning_speed: float
    no_repeat: bool
    shortcut: bool

    @cached_property
    def keep(self) -> float:
        return 1.0 - self.learning_speed

    def other(self, code: int) -> int:
        return self.size - 1 - code

    def history(self, made: tuple[int, ...], code: int, *, real: bool) -> tuple[int, ...]:
        return (*made, code) if real and self.no_repeat else made

    @property
    @abstractmethod
    def opposite(self) -> Learning:
        """For the other seat."""

    @abstractmethod
    def discounts(self, code: int, *, sent: bool) -> Floats:
        """What is left of the belief in each offer, once this one is sent or received."""

    @abstractmethod
    def order0_replies(self, weights: Floats, gains: Floats) -> Ints:
        """An order-0 mind's reply to every offer, indexed [goal, offer]."""


@dataclass(frozen=True, eq=False)
class ChipLearning(Learning):
    splits: Splits

    @cached_property
    def sizes(self) -> Ints:
        return np.array(self.splits.sizes)

    @property
    def opposite(self) -> Learning:
        return self

    def discounts(self, code: int, *, sent: bool) -> Floats:
        """`keep` once for each colour in which an offer passes this hand, or equals a sent one."""
        factors = np.ones(1)
        for size, count in zip(self.splits.sizes, self.splits.deal(0, code)[0], strict=True):
            line = np.ones(size)
            line[count if sent else count + 1 :] = self.keep
            factors = np.multiply.outer(line, factors).ravel()
        return factors

    def order0_replies(self, weights: Floats, gains: Floats) -> Ints:
        return kernels.order0_replies(weights, gains, self.sizes, self.keep)


@dataclass(frozen=True, eq=False)
class TableLearning(Learning):
    """Without chips nobody can tell what asks for more, but anybody can tell what differs."""

    distances: Floats
    """Between each two offers, from 0 to 1."""

    @cached_property
    def opposite(self) -> Learning:
        return replace(self, distances=self.distances[::-1, ::-1])

    def discounts(self, code: int, *, sent: bool) -> Floats:
        return np.asarray(self.keep ** (1 - self.distances[code]) if sent else self._kept[code])

    def order0_replies(self, weights: Floats, gains: Floats) -> Ints:
        heaviest, first = np.zeros_like(weights), np.zeros(weights.shape, dtype=np.int64)
        _heaviest(np.ascontiguousarray(weights), self._kept, heaviest, first)
        replies = np.where(heaviest - 1 > kernels.EPSILON, first, kernels.WITHDRAW)
        is_enough = (gains > 0) & (gains >= heaviest - 1 - kernels.EPSILON)
        return np.where(is_enough | (replies == np.arange(self.size)), kernels.ACCEPT, replies)

    @cached_property
    def _kept(self) -> Floats:
        return np.ascontiguousarray(self.keep**self.distances)


@compiled(allocates=False)
def _heaviest(weights: Floats, kept: Floats, heaviest: Floats, first: Ints) -> None:
    """Fill in the heaviest counter-offer to each offer and its weight, indexed [goal, offer]."""
    for goal in range(len(weights)):
        for code in range(len(kept)):
            for offered in range(len(kept) if weights[goal, code] > 0 else 0):
                weight = weights[goal, code] * kept[code, offered]
                if weight > heaviest[goal, offered] + kernels.EPSILON:
                    heaviest[goal, offered], first[goal, offered] = weight, code
