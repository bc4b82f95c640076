"""What a view shows to a negotiator that keeps to its public members."""

import hashlib
import inspect
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from accord.core.seeds import generator

MAX_DEPTH = 6
MAX_ITEMS = 200
"""Of a sequence that computes its items. A list, a tuple or an array is read whole."""

_PLAIN = (str, bytes, int, float, complex, range, type(None), np.generic)


def members(view: Any, deals: Sequence[Any], seats: int) -> dict[str, Any]:
    """Each public attribute, and what each public method answers about these deals and seats."""
    found = {}
    for name in dir(view):
        if not name.startswith("_"):
            try:
                value = getattr(view, name)
                found[name] = _answers(value, deals, seats) if callable(value) else value
            except Exception as error:  # To refuse is an answer too.
                found[name] = f"{type(error).__name__}: {error}"
    return found


def _answers(method: Any, deals: Sequence[Any], seats: int) -> list[Any]:
    choices = {"deal": deals, "deals": [deals], "seat": range(seats), "rng": [None]}
    calls: list[dict[str, Any]] = [{}]
    for name, parameter in inspect.signature(method).parameters.items():
        if parameter.default is parameter.empty:
            calls = [{**call, name: value} for call in calls for value in choices.get(name, ())]
    return [
        method(*(generator(0) if name == "rng" else value for name, value in call.items()))
        for call in calls
    ]


def reached(value: Any, depth: int = MAX_DEPTH) -> Iterator[Any]:
    """The value, and all that its items and public attributes lead to."""
    seen: dict[int, Any] = {}
    level = [value]
    for _ in range(depth):
        fresh = {id(each): each for each in level if id(each) not in seen}
        seen |= fresh
        yield from fresh.values()
        level = [inner for each in fresh.values() for inner in _contents(each)]


def digest(value: Any) -> bytes:
    """Equal for values with equal public contents."""
    known: dict[tuple[int, int], tuple[Any, bytes]] = {}

    def of(value: Any, depth: int) -> bytes:
        if isinstance(value, _PLAIN):
            return repr(value).encode() + b","
        if (id(value), depth) not in known:
            if isinstance(value, np.ndarray) and value.dtype != object:
                parts = [repr(value.shape).encode(), value.tobytes()]
            else:
                parts = [of(inner, depth - 1) for inner in _contents(value)] if depth else []
            joined = b"".join(sorted(parts) if isinstance(value, Set) else parts)
            # The value is kept, so that its id is not used again.
            known[id(value), depth] = value, hashlib.blake2b(joined, digest_size=16).digest()
        return known[id(value), depth][1]

    return of(value, MAX_DEPTH)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, (*_PLAIN, type)) or inspect.ismodule(value):
        return []
    if isinstance(value, np.ndarray):
        return value.ravel().tolist() if value.dtype == object else []
    if isinstance(value, Mapping):
        return [each for item in value.items() for each in item]
    if isinstance(value, list | tuple | Set):
        return list(value)
    if isinstance(value, Sequence):
        return [len(value), *spread(value, MAX_ITEMS), *_attributes(value)]
    if found := _attributes(value):
        return found
    # A number or a date of some other class has no attribute to read, but says what it is.
    says_itself = not callable(value) and not hasattr(value, "__dict__")
    return [repr(value)] if says_itself and " at 0x" not in repr(value) else []


def _attributes(value: Any) -> list[Any]:
    """Without cached properties, which an object has only once they have been read."""
    slots = (name for base in type(value).__mro__ for name in vars(base).get("__slots__", ()))
    found = []
    for name in sorted({*getattr(value, "__dict__", ()), *slots}):
        is_cached = isinstance(getattr(type(value), name, None), cached_property)
        if not name.startswith("_") and not is_cached:
            with suppress(AttributeError):
                found.append(getattr(value, name))
    return found


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """Evenly, from the first to the last."""
    return [items[place] for place in places(len(items), most)]


def places(count: int, most: int) -> list[int]:
    return [
        place * (count - 1) // max(min(count, most) - 1, 1) for place in range(min(count, most))
    ]
