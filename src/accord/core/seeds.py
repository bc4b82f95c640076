"""Seeds. Every random draw in Accord comes from a generator made here."""

import hashlib
import json
import random
import sys
from numbers import Integral
from typing import Any

import numpy as np

from accord.core.errors import InputError, quote


def derive_seed(seed: int, *labels: str | int) -> int:
    """An independent 63-bit seed for the purpose that the labels name, the same on any machine."""
    digest = hashlib.blake2b(json.dumps([_whole(seed), *labels]).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *labels))


def seed_globals(seed: int) -> None:
    """Seeds the global generators, which users' code may draw from."""
    random.seed(_whole(seed))
    np.random.seed(int(seed) % 2**32)
    if torch := _torch_generator():
        torch.manual_seed(int(seed) % 2**32)


class SeededGlobals:
    """A stream of the global generators, in force within each `with`. The caller's own is kept."""

    def __init__(self, seed: int) -> None:
        self._seed, self._depth = _whole(seed), 0
        self._other: tuple[Any, Any, Any] | None = None
        """Of the two streams, the one that is not in force."""

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._swap()

    def __exit__(self, *raised: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._swap()

    def _swap(self) -> None:
        torch = _torch_generator()
        states = random.getstate(), np.random.get_state(legacy=False), torch and torch.get_state()
        other, self._other = self._other, states
        if other is None:
            seed_globals(self._seed)
        else:
            random.setstate(other[0])
            np.random.set_state(other[1])
            if other[2] is not None:
                torch.set_state(other[2])


def _torch_generator() -> Any:
    """PyTorch's for the CPU, or None if nobody has imported it. That would take seconds."""
    return getattr(sys.modules.get("torch"), "default_generator", None)


def _whole(seed: int) -> int:
    if not isinstance(seed, Integral):
        raise InputError(f"The seed must be a whole number, not {quote(seed)}.")
    return int(seed)
