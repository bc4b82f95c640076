"""The exact frontier of linear utilities, built issue by issue.

A partial deal that another beats stays beaten however both are completed, as long as the hard
constraints leave both the same completions. So only the unbeaten ones of each state are kept.
"""

import math
import time
from collections.abc import Sequence

import numpy as np

from accord.analysis.dominance import ranks, undominated
from accord.core.arrays import Floats, Ints
from accord.domains.issues.solving.diagram import BARRED, Diagram, Layer

_ROUNDING = 1e-13
"""Relative to a seat's largest sum. Without it, noise would split a zero-sum domain's ties."""
_FEW_SEATS = 5
_HOPELESS = 4
"""With more seats, once next to no sum is beaten, this many times the limit is not worth a try."""


def unbeaten_deals(
    diagram: Diagram, tables: Sequence[Floats], budget: float, deadline: float = math.inf
) -> Ints | None:
    """`tables` is indexed [issue][seat, code].

    None if it takes more sums than the budget, or a quarter of that for any one issue.
    """
    most_at_once = budget / 4
    noise = _ROUNDING * np.sum([np.abs(table).max(axis=1) for table in tables], axis=0)
    sums, states = np.zeros((len(noise), 1)), np.zeros(1, dtype=np.int64)
    trail = []
    for done, layer in enumerate(diagram.layers, 1):
        table, run_of = tables[layer.issue], layer.runs.of_code
        options = _unbeaten(table, run_of, noise)
        count = len(states) * len(options)
        budget -= count
        if budget < 0 or count > most_at_once or time.monotonic() > deadline:
            return None
        following = layer.following[states[:, None], run_of[options]]
        parents, picks = np.nonzero(following != BARRED)
        states, codes = following[parents, picks], options[picks]
        sums = sums[:, parents] + table[:, codes]
        kept = _unbeaten(sums, states, noise)
        sums, states = sums[:, kept], states[kept]
        is_spreading = len(noise) > _FEW_SEATS and len(kept) > max(0.99 * count, 1000)
        if is_spreading:
            foreseen = len(kept) * _completions(diagram.layers[done:], tables, noise)
            if foreseen > _HOPELESS * most_at_once:
                return None
        trail.append((layer.issue, parents[kept], codes[kept]))

    deals = np.empty((len(tables), len(states)), dtype=np.int64)
    places = np.arange(len(states))
    for issue, parents, codes in reversed(trail):
        deals[issue], places = codes[places], parents[places]
    return deals.T


def _completions(layers: Sequence[Layer], tables: Sequence[Floats], noise: Floats) -> int:
    """The unbeaten ways to settle these issues one by one, or 1 if a hard constraint has a say."""
    if any(BARRED in layer.following for layer in layers):
        return 1
    return math.prod(
        len(_unbeaten(tables[each.issue], each.runs.of_code, noise)) for each in layers
    )


def _unbeaten(points: Floats, groups: Ints, noise: Floats) -> Ints:
    """The points that no other of the same group beats."""
    rows = [ranks(row, tolerance) for row, tolerance in zip(points, noise, strict=True)]
    if len(rows) == 1:
        rows *= 2
    # Far ahead on one row and far behind on another, two groups never beat each other.
    offsets = groups * len(groups)
    return undominated(np.array([rows[0] + offsets, rows[1] - offsets, *rows[2:]]))
