"""What a frozen model made of each text, kept on disk so that it is computed once.

Format 1 is an SQLite table from the SHA-256 of a text to float16 numbers. Each model has a file.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import InputError
from accord.core.files import cache_folder
from accord.dialogue.progress import Show, in_chunks, silent

FORMAT = 1

Halves = NDArray[np.float16]
_CHUNK = 64


def fingerprint(model: Any) -> str:
    """From a sample of every weight, since a name or a folder may come to hold another model."""
    digest = hashlib.sha256()
    for weights in model.parameters():
        flat = weights.detach().flatten()
        digest.update(flat[:: len(flat) // 1000 + 1].cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


class EncodingCache:
    """A function from texts to flat arrays."""

    def __init__(self, name: str, compute: Callable[[Sequence[str]], Sequence[Any]]) -> None:
        self._path, self._compute = cache_folder() / f"{name}.{FORMAT}.sqlite", compute

    def __call__(self, texts: Sequence[str]) -> list[Halves]:
        self.prepare(texts)
        with self._opened() as database:
            query = "SELECT numbers FROM texts WHERE key = ?"
            rows = [database.execute(query, (_key(text),)).fetchone() for text in texts]
        return [np.frombuffer(numbers, "<f2") for (numbers,) in rows]

    def prepare(self, texts: Sequence[str], doing: str = "", show: Show = silent) -> None:
        """Compute those that are new, with texts of like length together."""
        with self._opened() as database:
            query = "SELECT 1 FROM texts WHERE key = ?"
            new = [
                text
                for text in dict.fromkeys(texts)
                if not database.execute(query, (_key(text),)).fetchone()
            ]
            for chunk in in_chunks(sorted(new, key=len), _CHUNK, doing, show):
                arrays = (np.asarray(each, "<f2").tobytes() for each in self._compute(chunk))
                rows = list(zip(map(_key, chunk), arrays, strict=True))
                with database:
                    database.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=600)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS texts (key PRIMARY KEY, numbers)")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"{self._path}: the cache cannot be used: {error}. Delete that file, or set "
                "ACCORD_CACHE to another folder."
            ) from None


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
