"""Whether two domains are the same problem, as de Jonge and Zhang define it."""

import numpy as np

from accord.analysis.dominance import TOLERANCE, ranks
from accord.core.arrays import Floats

_ROUNDING = 1e-14
"""Relative to a reservation value: what subtracting a large one leaves behind."""


def are_isomorphic(
    first: tuple[Floats, Floats], second: tuple[Floats, Floats], *, weak: bool
) -> bool:
    """Each domain is its utilities, indexed [seat, deal], and its reservation values.

    No deal must map to no deal, which fixes each seat's offset. The largest gain or loss must map
    to the largest, which fixes its scale. What is left is to compare two multisets.
    """
    (ours, our_noise), (theirs, their_noise) = _scaled(*first, weak), _scaled(*second, weak)
    if ours.shape != theirs.shape:
        return False
    # Ranked together, values that differ only by rounding sort alike on both sides.
    rows = zip(np.hstack([ours, theirs]), TOLERANCE + our_noise + their_noise, strict=True)
    halves = np.hsplit(np.array([ranks(row, tolerance) for row, tolerance in rows]), 2)
    return np.array_equal(*(half[:, np.lexsort(half)] for half in halves))


def _scaled(utilities: Floats, reservation: Floats, weak: bool) -> tuple[Floats, Floats]:
    """Gains of at most 1 in size, and how much of each seat's may be rounding."""
    gains, noise = utilities - reservation[:, None], _ROUNDING * np.abs(reservation)
    matters = np.abs(gains) > TOLERANCE + noise[:, None]
    if weak:
        # The maps keep each gain's sign, so irrational deals can be left out on both sides.
        rational = ~(matters & (gains < 0)).any(axis=0) & matters.any(axis=0)
        gains, matters = gains[:, rational], matters[:, rational]
    scales = np.where(matters.any(axis=1), np.abs(gains).max(axis=1, initial=0), np.inf)
    return gains / scales[:, None], noise / scales
