"""The possible worlds that each argument removes, if its listener believes it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.arguments.parser import parse
from accord.arguments.vocabulary import vocabulary_of
from accord.arguments.worlds import Worlds, flags
from accord.core.capabilities import ListedByParts
from accord.core.domain import Domain
from accord.core.events import Event
from accord.core.parts import completed
from accord.core.seeds import generator

_MOST_DRAWN = 400
_SAMPLE = 10_000
"""Stands for deals that are too many to list."""


def worlds_removed(domain: Domain[Any], events: Sequence[Event]) -> dict[str, Any] | None:
    """It follows from what was said aloud, and so is the same for every seat."""
    said = [(number, event) for number, event in enumerate(events) if event.kind == "inform"]
    if not said:
        return None
    view = completed(domain.view(0), [ListedByParts])
    is_whole = isinstance(view, ListedByParts)
    if is_whole:
        codes = view.listed_codes(np.arange(len(view.deals)))
    else:
        sizes = [len(part.values) for part in view.parts]
        codes = generator(0, "worlds").integers(sizes, size=(_SAMPLE, len(sizes)))
    worlds, count = Worlds(codes, vocabulary_of(view)), len(codes)
    drawn = np.arange(count)
    if count > _MOST_DRAWN:
        drawn = np.sort(generator(0, "drawn").choice(count, _MOST_DRAWN, replace=False))
    left = [worlds.every] * domain.seats
    removed_at = np.full((domain.seats, len(drawn)), -1)
    arguments = []
    for number, event in said:
        speaker = event.actor or 0
        removed = left[speaker] & ~worlds.where(parse(event.payload["argument"]["formula"]))
        left[speaker] &= ~removed
        removed_at[speaker, flags(removed, count)[drawn]] = number
        counts = {"removed": removed.bit_count(), "left": left[speaker].bit_count()}
        arguments.append({"event": number, **counts})
    return {
        "count": count,
        "sampled": not is_whole,
        "arguments": arguments,
        "removed_at": removed_at.tolist(),
    }
