"""Seeds. Every random draw in Accord comes from a generator made here."""

import hashlib
import json
from numbers import Integral

import numpy as np

from accord.core.errors import InputError, quote


def derive_seed(seed: int, *labels: str | int) -> int:
    """An independent 63-bit seed for the purpose that the labels name, the same on any machine."""
    if not isinstance(seed, Integral):
        raise InputError(f"The seed must be a whole number, not {quote(seed)}.")
    digest = hashlib.blake2b(json.dumps([int(seed), *labels]).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def generator(seed: int, *labels: str | int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *labels))
