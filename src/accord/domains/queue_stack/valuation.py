"""What each exchange is worth to a seat that picks what to give, and the order to push, at best."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.domains.queue_stack.bundles import Bundles
from accord.domains.queue_stack.rules import Holdings, Parameters, Resources

_DIGITS = 10
"""Sums are rounded to this, so that equal utilities compare as equal."""


@dataclass(frozen=True)
class Weights:
    """In products. docs/reference/argumentation.md has the formula."""

    patience: float
    blocks: float
    stock: float
    waste: float
    balance: float


class _Receipts(NamedTuple):
    stacks: Ints
    """The type and height of each stack that can result."""
    values: Floats
    """Of the sales less the waste on the way there, indexed [bundle received, stack]."""
    orders: dict[tuple[int, int], Resources]


class Valuation:
    def __init__(
        self, holdings: Holdings, rules: Parameters, weights: Weights, bundles: Bundles
    ) -> None:
        self._holdings, self._capacity = holdings, rules.capacity
        self._receipts = _receipts(holdings.stack, rules.capacity, weights.waste, bundles)
        self._kept, self._removed = _keeping(
            holdings.queue, self._receipts.stacks, rules, weights, bundles
        )
        best = np.full((len(bundles.all),) * 2, -np.inf)
        for kept, received in zip(self._kept.T, self._receipts.values.T, strict=True):
            np.maximum(best, kept[:, None] + received, out=best)
        balance = bundles.sizes - bundles.sizes[:, None]
        self.utilities: Floats = (best + weights.balance * balance).round(_DIGITS)
        """Indexed [bundle given, bundle received], and minus infinity if the queue lacks it."""

    def after(self, given: int, received: int) -> Holdings:
        stack = int(np.argmax(self._kept[given] + self._receipts.values[received]))
        removed, queue = int(self._removed[given, stack]), self._holdings.queue
        left = tuple(resource for place, resource in enumerate(queue) if not removed >> place & 1)
        order = self._receipts.orders[received, stack]
        return self._holdings._replace(queue=left).pushed(order, self._capacity)


def worth_by_exchange(table: Floats, seat: int) -> Floats:
    """A valuation's utilities in the order of the deals, with a loss for what cannot be given."""
    table = np.where(np.isfinite(table), table, table[0, 0] - 1)
    return (table.T if seat else table).ravel()


@lru_cache(maxsize=256)
def _receipts(stack: Resources, capacity: int, waste: float, bundles: Bundles) -> _Receipts:
    """Each bundle is a smaller one with one more resource pushed last."""
    best: list[dict[Resources, tuple[float, Resources]]] = [{} for _ in bundles.all]
    best[0][stack] = (0.0, ())
    for reached, larger in zip(best, bundles.with_one_more.tolist(), strict=True):
        for before, (value, order) in reached.items():
            for resource, code in enumerate(larger):
                if code >= 0:
                    _, after, sold, spoiled = Holdings((), before).pushed([resource], capacity)
                    option = (value + sold - waste * spoiled, (*order, resource))
                    best[code][after] = max(option, best[code].get(after, option))
    stacks = {each: n for n, each in enumerate(dict.fromkeys(s for row in best for s in row))}
    values, orders = np.full((len(best), len(stacks)), -np.inf), {}
    for code, reached in enumerate(best):
        for after, (value, order) in reached.items():
            values[code, stacks[after]], orders[code, stacks[after]] = value, order
    shapes = np.array([(each[0] if each else -1, len(each)) for each in stacks])
    return _Receipts(shapes, values, orders)


def _keeping(
    queue: Resources, stacks: Ints, rules: Parameters, weights: Weights, bundles: Bundles
) -> tuple[Floats, Ints]:
    """The worth of what is left, and a bit for each place removed, by [bundle given, stack]."""
    values = np.full((len(bundles.all), len(stacks)), -np.inf)
    removals = np.zeros(values.shape, np.int64)
    # Types are numbered anew, since most may be absent. Those, and an empty stack's -1, share 0.
    present, labels = sorted(set(queue)), np.zeros(rules.types + 1, np.int64)
    labels[present] = range(1, len(present) + 1)
    _keep_or_remove(
        np.array(queue, dtype=np.int64),
        stacks,
        labels,
        bundles.with_one_more,
        rules.capacity,
        rules.push,
        (float(weights.patience), float(weights.blocks), float(weights.stock)),
        np.full((len(values), len(present) + 1, rules.capacity, len(queue) + 2), -1, np.int32),
        values,
        removals,
    )
    return values, removals


@compiled()
def _keep_or_remove(
    queue: Ints,
    stacks: Ints,
    labels: Ints,
    with_one_more: Ints,
    capacity: int,
    push: int,
    weights: tuple[float, float, float],
    places: NDArray[np.int32],
    values: Floats,
    removals: Ints,
) -> None:
    """One pass along the queue keeps or removes each resource.

    Choices are merged if they have given the same bundle, end in the same unfinished product and
    have kept as many blocks. By bundle, last type, height and number of blocks, `places` has such
    a choice's place in the list, or -1.
    """
    patience, block_weight, stock_weight = weights
    for index in range(len(stacks)):
        last, height = stacks[index]
        # Bundle given, last type, height, blocks, resources kept, places removed, future sales.
        choices = [(0, labels[last], height, 1 if height else 0, 0, 0, 0.0)]
        for place, resource in enumerate(queue):
            following, label = choices[:0], labels[resource]
            for given, last, filled, blocks, kept, removed, sales in choices:
                grown = filled + 1 if label == last else 1
                sale = patience ** (kept // push + 1) if grown == capacity else 0.0
                more = blocks + (label != last)
                keep = (given, label, grown % capacity, more, kept + 1, removed, sales + sale)
                larger = with_one_more[given, resource]
                give = (larger, last, filled, blocks, kept, removed | 1 << place, sales)
                for choice in (keep, give):
                    if choice[0] < 0:
                        continue
                    rival = places[choice[:4]]
                    if rival < 0:
                        places[choice[:4]] = len(following)
                        following.append(choice)
                    elif choice[6] > following[rival][6]:
                        following[rival] = choice
            choices = following
            for choice in choices:
                places[choice[:4]] = -1
        for given, _, _, blocks, kept, removed, sales in choices:
            held = height + kept
            value = sales + block_weight * held / (max(blocks, 1) * capacity) + stock_weight * held
            if value > values[given, index]:
                values[given, index], removals[given, index] = value, removed
