"""The ways in which two seats can split a pool of coloured chips."""

import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np

from accord.core.arrays import Ints, frozen
from accord.core.errors import InputError, quote

Hand = tuple[int, ...]
ChipDeal = tuple[Hand, Hand]


class Splits(Sequence[ChipDeal]):
    """Every split of the pool, listed by the code of seat 0's hand.

    A hand's code is mixed-radix with colour 0 least significant. The rest of the pool then has
    code `len(splits) - 1 - code`, so reversing an array turns one seat's order into the other's.
    """

    def __init__(self, start: Sequence[Sequence[int]]) -> None:
        self.start: ChipDeal = (tuple(start[0]), tuple(start[1]))
        self.pool: Hand = tuple(map(operator.add, *self.start))
        self.sizes = tuple(count + 1 for count in self.pool)
        self.strides = tuple(math.prod(self.sizes[:colour]) for colour in range(len(self.pool)))
        self.size = math.prod(self.sizes)

    @cached_property
    def hands(self) -> Ints:
        """Chip counts, indexed [colour, code]."""
        counts = np.indices(self.sizes[::-1], dtype=np.int64).reshape(len(self.sizes), -1)
        return frozen(np.ascontiguousarray(counts[::-1]))

    def code(self, hand: Sequence[int]) -> int:
        return int(sum(map(operator.mul, hand, self.strides)))

    def deal(self, seat: int, code: int) -> ChipDeal:
        """The split that gives the seat the hand with this code."""
        hand = tuple(
            int(code) // stride % size
            for stride, size in zip(self.strides, self.sizes, strict=True)
        )
        rest = tuple(map(operator.sub, self.pool, hand))
        return (hand, rest) if seat == 0 else (rest, hand)

    def parse(self, deal: Any) -> ChipDeal:
        try:
            first, second = (tuple(map(operator.index, hand)) for hand in deal)
        except (TypeError, ValueError):
            raise InputError(
                f"{quote(deal)} is not a deal: give two lists of chip counts, one for each seat."
            ) from None
        if not len(first) == len(second) == len(self.pool):
            raise InputError(f"{quote(deal)} is not a deal: a hand has {len(self.pool)} counts.")
        if min(first + second) < 0 or tuple(map(operator.add, first, second)) != self.pool:
            raise InputError(
                f"{quote(deal)} is not a deal: it must split the pool {list(self.pool)} exactly."
            )
        return first, second

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> ChipDeal: ...
    @overload
    def __getitem__(self, index: slice) -> list[ChipDeal]: ...
    def __getitem__(self, index: int | slice) -> ChipDeal | list[ChipDeal]:
        if isinstance(index, slice):
            return [self.deal(0, code) for code in range(self.size)[index]]
        return self.deal(0, range(self.size)[index])
