"""What a frozen model made of each text, kept on disk so that it is computed once.

Format 1 is an SQLite table from the SHA-256 of a text to float16 numbers. Each model has a file.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accord.core.databases import Cache, Fault
from accord.core.errors import InputError
from accord.core.files import cache_folder
from accord.dialogue.progress import Show, in_chunks, silent

Halves = NDArray[np.float16]
_CHUNK = 64


def fingerprint(model: Any) -> str:
    """From a sample of every weight, since a name or a folder may come to hold another model."""
    digest = hashlib.sha256()
    for weights in model.parameters():
        flat = weights.detach().flatten()
        digest.update(flat[:: len(flat) // 1000 + 1].cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


class _Encodings(Cache):
    table, column, schema = "texts", "numbers", "(key PRIMARY KEY, numbers)"
    lock_seconds = 600

    def _error(self, fault: Fault, cause: str) -> InputError:
        return InputError(
            f"{self.path}: the cache cannot be used: {cause}. Delete that file, or set "
            "ACCORD_CACHE to another folder."
        )


class EncodingCache:
    """A function from texts to flat arrays."""

    def __init__(self, name: str, compute: Callable[[Sequence[str]], Sequence[Any]]) -> None:
        self._path, self._compute = cache_folder() / f"{name}.{_Encodings.format}.sqlite", compute

    def __call__(self, texts: Sequence[str]) -> list[Halves]:
        self.prepare(texts)
        with closing(_Encodings(self._path)) as stored:
            return [np.frombuffer(stored.value(_key(text)), "<f2") for text in texts]

    def prepare(self, texts: Sequence[str], doing: str = "", show: Show = silent) -> None:
        """Compute those that are new, with texts of like length together."""
        with closing(_Encodings(self._path)) as stored:
            new = [text for text in dict.fromkeys(texts) if not stored.has(_key(text))]
            for chunk in in_chunks(sorted(new, key=len), _CHUNK, doing, show):
                arrays = [np.asarray(each, "<f2").tobytes() for each in self._compute(chunk)]
                stored.add(zip(map(_key, chunk), arrays, strict=True))


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
