"""What a seat is given of a game that is not a negotiation, as a fixed number of numbers."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np

from accord.core.errors import InputError, quote

_MOST_NAMED = 256
_SHARED = 32
_MOST_DEPTH = 8


class OwnFeatures:
    """The numbers that a game gives through a `features` method."""

    def __init__(self, example: Any) -> None:
        self._count = len(example.features())
        self.names = [f"feature {n}" for n in range(self._count)]

    def __call__(self, known: Any) -> Sequence[float]:
        numbers = np.asarray(known.features(), dtype=float)
        if numbers.shape != (self._count,) or not np.isfinite(numbers).all():
            raise InputError(
                f"{type(known).__name__}.features() must give {self._count} finite numbers, as it "
                f"did at the first turn, not {quote(numbers.tolist())}."
            )
        return list(numbers)


class FoundFeatures:
    """The numbers in any value. Those that the examples hold have a place each.

    Words, and numbers that turn up later, are hashed into shared places, so nothing overflows.
    """

    def __init__(self, examples: Iterable[Any]) -> None:
        leaves = (leaf for example in examples for leaf in _leaves(example))
        named = list(dict.fromkeys(path for path, _ in leaves if "=" not in path))[:_MOST_NAMED]
        self._places = {path: place for place, path in enumerate(named)}
        self.names = [path.lstrip(".") or "value" for path in named]
        self.names += [f"hashed {n}" for n in range(_SHARED)]

    def __call__(self, known: Any) -> Sequence[float]:
        numbers = [0.0] * len(self.names)
        for path, number in _leaves(known):
            hashed = len(self._places) + zlib.crc32(path.encode(errors="replace")) % _SHARED
            # Their scale is unknown, and a network learns badly from large inputs.
            numbers[self._places.get(path, hashed)] += math.asinh(number)
        return numbers


def _leaves(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, float]]:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        yield from ((path, 0.0), (f"{path}=None", 1.0))
    elif isinstance(value, Real) and math.isfinite(value):
        yield path, float(value)
    elif isinstance(value, str | bytes | Enum | Real):
        yield f"{path}={value!s}", 1.0
    elif isinstance(value, Set):
        yield from ((f"{path}={each}", 1.0) for each in value)
    elif depth < _MOST_DEPTH:
        for name, member in _members(value):
            yield from _leaves(member, f"{path}.{name}", depth + 1)


def _members(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        return value.items()
    if hasattr(value, "_fields"):
        return zip(value._fields, value, strict=True)
    if isinstance(value, range):
        return ("start", value.start), ("stop", value.stop)
    if isinstance(value, Sequence):
        return enumerate(value)
    names = (
        [f.name for f in fields(value)] if is_dataclass(value) else getattr(value, "__dict__", ())
    )
    return [(name, getattr(value, name)) for name in names if not name.startswith("_")]
