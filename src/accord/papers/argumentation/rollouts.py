"""Fast rollouts of the Queue-Stack game under the Nash mediator, for two types of resource.

A seat's holdings are one number, its *code*: the queue's bits times the number of stacks, plus the
stack's number. The head of the queue is the lowest bit, and a 1 stands above its last resource.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accord.analysis.bargaining import TOLERANCE
from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.domains.queue_stack.bundles import bundles_of
from accord.domains.queue_stack.rules import Holdings, Parameters, Resources
from accord.domains.queue_stack.valuation import Valuation, Weights
from accord.gdl.circuit.lanes import lowest_bit

_MOST_REMEMBERED = 4096
"""The mediator's deal is kept for each pair of codes below this."""


class Outcomes(Valuation):
    """A valuation, and what its `after` gives for every exchange at once."""

    def __init__(self, holdings: Holdings, rules: Parameters, weights: Weights) -> None:
        super().__init__(holdings, rules, weights, bundles_of(rules.types, rules.transfer))
        queue, stacks = np.array(holdings.queue, np.int64), _stacks(rules.capacity)
        is_kept = ~self._removed[..., None] >> np.arange(len(queue)) & 1
        places = is_kept.cumsum(axis=2) - is_kept
        left = (is_kept * queue << places).sum(axis=2) + (1 << is_kept.sum(axis=2))
        numbers = np.array([stacks.index((kind,) * n) for kind, n in self._receipts.stacks])
        ends = (self._kept[:, None] + self._receipts.values).argmax(axis=2)
        self.codes: Ints = np.take_along_axis(left, ends, 1) * len(stacks) + numbers[ends]
        """Of the holdings that are left, indexed [bundle given, bundle received]."""
        sold = np.zeros(self._receipts.values.shape, np.int64)
        for receipt, order in self._receipts.orders.items():
            sold[receipt] = _sold(holdings.stack, order, rules.capacity)
        self.sales: Ints = sold[np.arange(len(sold)), ends]
        """By the exchange itself, with the same index."""


class _Tables(NamedTuple):
    """The first three are indexed [code, bundle given, bundle received]."""

    gains: Floats
    codes: NDArray[np.int16]
    sales: NDArray[np.int8]
    acceptable: Ints
    """By [code, seat, seat 0's bundle], a bit for each of seat 1's with which it loses nothing."""
    pushes: Ints
    """The next stack and the products sold, indexed [stack, resource pushed]."""
    deals: NDArray[np.int16]
    """The mediator's, by the two seats' codes, or -1 if it is yet to be found."""


class Rollouts:
    """The mediator is Accord's, but sees only the first `window` resources of a queue."""

    def __init__(self, rules: Parameters, weights: Weights, window: int) -> None:
        self.rules, self._window = rules, window
        stacks, bundles = _stacks(rules.capacity), len(bundles_of(2, rules.transfer).all)
        shape = ((2 << window) * len(stacks), bundles, bundles)
        assert rules.types == 2
        assert shape[0] < 2**15
        gains, codes, sales = np.zeros(shape), np.zeros(shape, np.int16), np.zeros(shape, np.int8)
        for code in range(len(stacks), len(gains)):
            bits, stack = divmod(code, len(stacks))
            queue = tuple(bits >> place & 1 for place in range(bits.bit_length() - 1))
            each = Outcomes(Holdings(queue, stacks[stack]), rules, weights)
            gains[code] = each.utilities - each.utilities[0, 0]
            codes[code], sales[code] = each.codes, each.sales
        pushed = ([Holdings((), s).pushed([r], rules.capacity) for r in (0, 1)] for s in stacks)
        pushes = [[(stacks.index(each.stack), each.rewards) for each in row] for row in pushed]
        is_acceptable, bits_of = gains >= -TOLERANCE, 1 << np.arange(bundles)
        acceptable = np.stack([is_acceptable @ bits_of, bits_of @ is_acceptable], axis=1)
        deals = np.full((_MOST_REMEMBERED,) * 2, -1, np.int16)
        self._tables = _Tables(gains, codes, sales, acceptable, np.array(pushes), deals)
        self.empty = len(stacks)
        """The code of a seat that holds nothing."""

    def draws(self, count: int, rounds: int, rng: np.random.Generator) -> Ints:
        """New resources as the bits of a queue, indexed [rollout, round, seat]."""
        return rng.integers(1 << self.rules.get, 2 << self.rules.get, (count, rounds, 2))

    def play(self, codes: Ints, draws: Ints) -> tuple[Ints, Ints]:
        """The products sold and the codes at the end, from the codes at the end of a round.

        All three are indexed [start, rollout, seat], and every start meets the same draws.
        """
        ends = np.broadcast_to(codes, (len(codes), len(draws), 2)).copy()
        sold = np.zeros_like(ends)
        _play(ends, sold, draws, self.rules.push, self._window, *self._tables)
        return sold, ends


@cache
def _stacks(capacity: int) -> list[Resources]:
    return [(), *((kind,) * height for kind in (0, 1) for height in range(1, capacity))]


@cache
def _sold(stack: Resources, order: Resources, capacity: int) -> int:
    return Holdings((), stack).pushed(order, capacity).rewards


@compiled(allocates=False)
def _play(
    held: Ints,
    sold: Ints,
    draws: Ints,
    push: int,
    window: int,
    gains: Floats,
    codes: NDArray[np.int16],
    sales: NDArray[np.int8],
    acceptable: Ints,
    pushes: Ints,
    deals: NDArray[np.int16],
) -> None:
    stacks, bundles = len(pushes), gains.shape[1]
    for rollout in range(len(draws)):
        for number in range(draws.shape[1]):
            for start in range(len(held)):
                own, new, total = held[start, rollout], draws[rollout, number], sold[start, rollout]
                first, first_tail, first_sold = _allocated(own[0], new[0], push, window, pushes)
                second, second_tail, second_sold = _allocated(own[1], new[1], push, window, pushes)
                is_common = max(first, second) < len(deals)
                deal = deals[first, second] if is_common else -1
                if deal < 0:
                    deal = _nash_deal(first, second, gains, acceptable)
                    if is_common:
                        deals[first, second] = deal
                given, received = divmod(deal, bundles)
                total[0] += first_sold + sales[first, given, received]
                total[1] += second_sold + sales[second, received, given]
                own[0] = _with_tail(codes[first, given, received], first_tail, stacks)
                own[1] = _with_tail(codes[second, received, given], second_tail, stacks)


@compiled(inner=True)
def _allocated(code: int, new: int, push: int, window: int, pushes: Ints) -> tuple[int, int, int]:
    """The code of what the mediator sees, the rest of the queue, and the products sold."""
    queue, stack = divmod(code, len(pushes))
    queue, sold, tail = _joined(queue, new), 0, 1
    for _ in range(push):
        sold += pushes[stack, queue & 1, 1]
        stack, queue = pushes[stack, queue & 1, 0], queue >> 1
    if queue >> window > 1:
        queue, tail = queue & (1 << window) - 1 | 1 << window, queue >> window
    return queue * len(pushes) + stack, tail, sold


@compiled(inner=True)
def _with_tail(code: int, tail: int, stacks: int) -> int:
    return code if tail == 1 else _joined(code // stacks, tail) * stacks + code % stacks


@compiled(inner=True)
def _joined(front: int, back: int) -> int:
    end = 1
    while 2 * end <= front:
        end *= 2
    return front + (back - 1) * end


@compiled(inner=True)
def _nash_deal(first: int, second: int, gains: Floats, acceptable: Ints) -> int:
    """Its place among the exchanges, with ties broken as `nash_deal` breaks them."""
    best, best_product, best_sum, bundles = 0, 0.0, 0.0, gains.shape[1]
    for given in range(bundles):
        shared = acceptable[first, 0, given] & acceptable[second, 1, given]
        while shared:
            received = lowest_bit(shared)
            shared &= shared - 1
            ours, theirs = gains[first, given, received], gains[second, received, given]
            product, total = ours * theirs if min(ours, theirs) > TOLERANCE else 0.0, ours + theirs
            is_tied = product >= best_product * (1 - TOLERANCE)
            if product > best_product * (1 + TOLERANCE) or (
                is_tied and total > best_sum + TOLERANCE
            ):
                best, best_product, best_sum = given * bundles + received, product, total
    return best
