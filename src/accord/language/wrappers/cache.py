"""Replies on disk, so that a run resumes and replays without paying twice.

Format 1 is an SQLite table from the SHA-256 of a request to its reply. It holds no prompt.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from accord.core.files import cache_folder
from accord.language.errors import ModelError, ModelSetupError, NotCachedError
from accord.language.model import Model, Reply, Request
from accord.language.policy import Meter

FORMAT = 1

_APPLICATION = int.from_bytes(b"AcRp", "big")
_STORED = ("text", "prompt_tokens", "reply_tokens", "cut_off", "likelihoods", "trimmed")


def default_path(origin: str) -> Path:
    """A file for each server or model folder, since two may give one name to different models."""
    name = hashlib.sha256(origin.encode(errors="replace")).hexdigest()[:16]
    return cache_folder() / f"replies-{name}.sqlite"


def key_of(model: str, request: Request) -> bytes:
    """Stored caches depend on this. The seed stands for the repetition."""
    parts = [
        model,
        request.prompt.messages(),
        request.options and request.options.labels,
        request.max_tokens,
        float(request.temperature),
        request.window,
        request.seed,
        request.seat,
        request.span.node,
        request.attempt,
    ]
    return hashlib.sha256(json.dumps(parts).encode()).digest()


class ReplyStore:
    def __init__(self, path: Path, read_only: bool) -> None:
        self.path, self._read_only = path, read_only
        with self._errors():
            if read_only and not path.exists():
                self._connection = sqlite3.connect(":memory:", isolation_level=None)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(path, 60, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def get(self, key: bytes) -> Reply | None:
        with self._errors():
            query = "SELECT reply FROM replies WHERE key = ?"
            row = self._connection.execute(query, (key,)).fetchone()
        return Reply(**json.loads(row[0]), cached=True) if row else None

    def put(self, key: bytes, reply: Reply) -> None:
        if not self._read_only:
            stored = json.dumps({name: getattr(reply, name) for name in _STORED})
            with self._errors():
                query = "INSERT OR IGNORE INTO replies VALUES (?, ?)"
                self._connection.execute(query, (key, stored))

    def close(self) -> None:
        self._connection.close()

    def _prepare(self) -> None:
        application, version, tables = self._connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            self._connection.executescript(
                "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS replies "
                "(key BLOB PRIMARY KEY, reply TEXT NOT NULL) WITHOUT ROWID; "
                f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"
            )
        elif application != _APPLICATION:
            raise ModelSetupError(f"{self.path}: not a cache of replies. Choose another --cache.")
        elif version > FORMAT:
            raise ModelSetupError(
                f"{self.path}: format {version} is newer than this release reads ({FORMAT}). "
                "Upgrade Accord."
            )
        self._connection.execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            is_passing = any(word in str(error) for word in ("locked", "full"))
            raise (ModelError if is_passing else ModelSetupError)(
                f"{self.path}: cannot be used as a cache of replies: {error}. "
                "Choose another --cache, or --no-cache."
            ) from None


class Cached:
    """Keeps unusable replies too: they were paid for, and the next attempt has its own key."""

    def __init__(self, inner: Model | None, name: str, store: ReplyStore, meter: Meter) -> None:
        self._inner, self._name, self._store, self._meter = inner, name, store, meter

    async def reply(self, request: Request) -> Reply:
        key = key_of(self._name, request)
        if reply := self._store.get(key):
            self._meter.add(cached=1)
            return reply
        if self._inner is None:
            raise NotCachedError(
                f"{self._store.path} lacks a reply of {self._name}. Drop --offline to ask for it."
            )
        reply = await self._inner.reply(request)
        self._store.put(key, reply)
        # Another process may have asked the same just now. Its reply is the one that replays.
        return replace(self._store.get(key) or reply, cached=False)
