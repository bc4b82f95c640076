"""Dominance by a k-d tree, for when the undominated points are too many to compare in pairs."""

import numpy as np
from numpy.typing import NDArray

from accord.core.arrays import Bools, Ints
from accord.core.compiling import compiled

_LEAF = 8
"""About how many points a leaf holds."""


def beaten(points: Ints) -> Bools:
    """Whether each column has an earlier one that is nowhere lower."""
    count = points.shape[1]
    depth = (count // _LEAF).bit_length() - 1
    # The last number of each point falls with its place, so that only an earlier one reaches it.
    rows = np.empty((-(-count >> depth) << depth, len(points) + 1), _narrowest(points))
    rows[:count, :-1], rows[count:] = points.T, np.iinfo(rows.dtype).min + 1
    rows[:, -1] = -np.arange(len(rows))

    order = np.arange(len(rows))
    for level in range(depth):
        nodes = order.reshape(1 << level, -1)
        halves = np.argpartition(-rows[nodes, level % rows.shape[1]], nodes.shape[1] // 2)
        order = np.take_along_axis(nodes, halves, axis=1).ravel()
    leaves = rows[order].reshape(1 << depth, -1, rows.shape[1])
    levels = [leaves.max(axis=1)]
    while len(levels[0]) > 1:
        levels.insert(0, np.maximum(levels[0][::2], levels[0][1::2]))

    by_leaf, result = np.zeros(leaves.shape[:2], dtype=bool), np.zeros(len(rows), dtype=bool)
    _search(leaves, np.concatenate([levels[0], *levels]), by_leaf)
    result[order] = by_leaf.ravel()
    return result[:count]


def _narrowest(points: Ints) -> type[np.signedinteger]:
    return np.int32 if max(points.max(), -points.min()) < 2**31 - 1 else np.int64


@compiled(allocates=False)
def _search(
    leaves: NDArray[np.signedinteger], tops: NDArray[np.signedinteger], result: Bools
) -> None:
    """`tops` has each node's highest numbers. The root is 1, and n has children 2n and 2n + 1."""
    n_leaves, size, width = leaves.shape
    for home in range(n_leaves):
        for own in range(size):
            point, node = leaves[home, own], 1
            while node and not result[home, own]:
                reaches = True
                for axis in range(width):
                    reaches &= tops[node, axis] >= point[axis]
                if reaches and node < n_leaves:
                    node *= 2
                    continue
                for other in range(size if reaches else 0):
                    beats = node - n_leaves != home or other != own
                    for axis in range(width):
                        beats &= leaves[node - n_leaves, other, axis] >= point[axis]
                    result[home, own] |= beats
                while node % 2:
                    node //= 2
                node += node > 0
