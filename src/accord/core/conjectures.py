"""Conjectures for where nothing is known of a seat but the parts that a deal settles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.core.arrays import Floats
from accord.core.capabilities import Factored, Part

DRAWS = 32
_KNOTS = 3
"""The score of an ordered part runs straight between this many points."""
_MOST_RESERVED = 0.7


def additive_conjectures(
    view: Factored, deals: Sequence[Any], rng: np.random.Generator
) -> dict[str, Floats]:
    """Weighted sums from 0 to 1, each named after what it wants most, less a reservation value."""
    parts = view.parts
    codes = np.array([view.encode(deal) for deal in deals], dtype=np.int64).reshape(-1, len(parts))
    weights = rng.gamma(2, size=(len(parts), DRAWS))
    weights *= np.array([len(part.values) > 1 for part in parts])[:, None]
    weights /= weights.sum(axis=0).clip(min=1e-12)
    gains = np.zeros((DRAWS, len(codes))) - rng.uniform(0, _MOST_RESERVED, (DRAWS, 1))
    favourites = []
    for part, weight, column in zip(parts, weights, codes.T, strict=True):
        scores, favourite = _scores(part, column, rng)
        gains += weight[:, None] * scores
        favourites.append(favourite)
    names = (
        f"#{draw + 1} {parts[top].name.strip()}: {parts[top].values[favourites[top][draw]]}"
        for draw, top in enumerate(weights.argmax(axis=0))
    )
    return dict(zip(names, gains, strict=True))


def _scores(part: Part, codes: Any, rng: np.random.Generator) -> tuple[Floats, Any]:
    """Indexed [draw, deal], and the code of each draw's best value."""
    size = len(part.values)
    knots = np.linspace(0, size - 1, min(size, _KNOTS) if part.ordered else size).round()
    heights = rng.random((DRAWS, len(knots)))
    heights -= heights.min(axis=1, keepdims=True)
    heights /= heights.max(axis=1, keepdims=True).clip(min=1e-12)
    scores = np.array([np.interp(codes, knots, row) for row in heights])
    return scores, knots[heights.argmax(axis=1)].astype(np.int64)
