"""Seeds. Every random draw in Accord comes from a generator made here."""

import hashlib
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral

import numpy as np

from accord.core.errors import InputError, quote


def derive_seed(seed: int, *labels: str | int) -> int:
    """An independent 63-bit seed for the purpose that the labels name, the same on any machine."""
    digest = hashlib.blake2b(json.dumps([_whole(seed), *labels]).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *labels))


def seed_globals(seed: int) -> None:
    """Seeds Python's and NumPy's global generators, which users' code may draw from."""
    random.seed(_whole(seed))
    np.random.seed(int(seed) % 2**32)


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seeds the global generators, and restores them after."""
    python, numpy = random.getstate(), np.random.get_state(legacy=False)
    seed_globals(seed)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _whole(seed: int) -> int:
    if not isinstance(seed, Integral):
        raise InputError(f"The seed must be a whole number, not {quote(seed)}.")
    return int(seed)
