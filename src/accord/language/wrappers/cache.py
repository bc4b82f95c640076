"""Replies on disk, so that a run resumes and replays without paying twice.

Format 1 is an SQLite table from the SHA-256 of a request to its reply. It holds no prompt.
A key includes the reply's server, and a second table lists each model's servers. Release 0.1 left
the server out, so its replies go to the first server that claims them.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from accord.core.databases import is_cut_short
from accord.core.files import cache_folder
from accord.language.backends.registry import backend_for, is_built_in
from accord.language.errors import ModelError, ModelSetupError, NotCachedError
from accord.language.model import Reply, Request, Responder
from accord.language.policy import Meter, current_policy
from accord.language.servers import identity, lasting_origin, server_of

FORMAT = 1

_APPLICATION = int.from_bytes(b"AcRp", "big")
_STORED = ("text", "prompt_tokens", "reply_tokens", "cut_off", "likelihoods", "trimmed")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_NOTADB")
_REPLY = TypeAdapter(Reply)
_SERVERS = (
    "servers (model TEXT, server TEXT, is_heir INTEGER NOT NULL, PRIMARY KEY (model, server))"
)


def default_path(origin: str) -> Path:
    """A file for each server or model folder."""
    lasting, as_written = (
        cache_folder() / f"replies-{identity(each)}.sqlite"
        for each in (lasting_origin(origin), origin)
    )
    if not lasting.exists():
        with suppress(OSError):  # Release 0.1 named it after the address with its credentials.
            as_written.rename(lasting)
    return as_written if as_written.exists() and not lasting.exists() else lasting


def server_in_force(model: str) -> str | None:
    """Whose replies the policy in force would give for this model."""
    policy = current_policy()[0]
    if not isinstance(policy.cache, Path):
        return _server(model, [], policy.offline)
    with closing(ReplyStore(policy.cache, read_only=True)) as store:
        return _server(model, store.servers(model), policy.offline)


def _server(model: str, cached: list[str], offline: bool) -> str | None:
    replayed = current_policy()[0].servers
    if replayed is not None:
        return replayed.get(model)
    if is_built_in(model):
        return server_of(model, cached, offline)
    return identity(repr(backend_for(model).version))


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
        rows = self._execute("SELECT reply FROM replies WHERE key = ?", key)
        try:
            # Not validate_json, which refuses the lone surrogates that a reply may hold.
            return (
                replace(_REPLY.validate_python(json.loads(rows[0][0])), cached=True)
                if rows
                else None
            )
        except (TypeError, ValueError):
            raise self._damaged("a reply cannot be read") from None

    def put(self, key: bytes, reply: Reply) -> None:
        if not self._read_only:
            stored = json.dumps({name: getattr(reply, name) for name in _STORED})
            self._execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", key, stored)

    def servers(self, model: str) -> list[str]:
        return [
            row[0] for row in self._execute("SELECT server FROM servers WHERE model = ?", model)
        ]

    def enter(self, model: str, server: str) -> None:
        if not self._read_only:
            self._execute("INSERT OR IGNORE INTO servers VALUES (?, ?, 0)", model, server)

    def claim(self, model: str, server: str) -> bool:
        """Whether the model's replies that have no server are this one's. The first claim holds."""
        heirs = "SELECT server FROM servers WHERE model = :model AND is_heir"
        names = {"model": model, "server": server}
        with self._errors():
            heir = self._connection.execute(heirs, names).fetchone()
            if not (heir or self._read_only):
                claim = f"REPLACE INTO servers SELECT :model, :server, 1 WHERE NOT EXISTS ({heirs})"
                self._connection.execute(claim, names)
                heir = self._connection.execute(heirs, names).fetchone()
        return heir in (None, (server,))

    def close(self) -> None:
        self._connection.close()

    def _execute(self, query: str, *values: str | bytes) -> list[Any]:
        with self._errors():
            return self._connection.execute(query, values).fetchall()

    def _prepare(self) -> None:
        application, version, tables = self._connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if self.path.exists() and is_cut_short(self._connection, self.path):
            raise self._damaged("it is cut short")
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
        query = "SELECT 1 FROM sqlite_master WHERE name = 'servers'"
        if not self._connection.execute(query).fetchone():
            is_writable = not self._read_only and os.access(self.path, os.W_OK)
            place = "main" if is_writable else "temp"
            self._connection.execute(f"CREATE TABLE IF NOT EXISTS {place}.{_SERVERS}")

    def _damaged(self, cause: str) -> ModelSetupError:
        return ModelSetupError(
            f"{self.path}: cannot be used as a cache of replies, since it is damaged or is "
            f"another kind of file: {cause}. Restore it, move it away, or choose another --cache."
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:
            raise self._damaged("a table cannot be read") from None
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
            if isinstance(error, sqlite3.Error) and code.startswith(_DAMAGE):
                raise self._damaged(str(error).partition(" with text ")[0]) from None
            is_passing = any(word in str(error) for word in ("locked", "full"))
            raise (ModelError if is_passing else ModelSetupError)(
                f"{self.path}: cannot be used as a cache of replies: {error}. "
                "Choose another --cache, or --no-cache."
            ) from None


class Cached:
    """Keeps unusable replies too: they were paid for, and the next attempt has its own key."""

    def __init__(self, inner: Responder | None, name: str, store: ReplyStore, meter: Meter) -> None:
        self._inner, self._name, self._store, self._meter = inner, name, store, meter
        self._server = _server(name, store.servers(name), offline=inner is None)

    async def reply(self, request: Request) -> Reply:
        bare = key_of(self._name, request)
        key = hashlib.sha256(bare + self._server.encode()).digest() if self._server else bare
        if reply := self._store.get(key) or self._inherited(bare):
            self._meter.add(cached=1)
            return reply
        if self._inner is None:
            is_elsewhere = {*self._store.servers(self._name)} - {self._server}
            raise NotCachedError(
                f"{self._store.path} lacks a reply of {self._name}"
                f"{' from this server' if is_elsewhere else ''}. Drop --offline to ask for it."
            )
        reply = await self._inner.reply(request)
        if self._server:
            self._store.enter(self._name, self._server)
        self._store.put(key, reply)
        # Another process may have asked the same just now. Its reply is the one that replays.
        return replace(self._store.get(key) or reply, cached=False)

    def _inherited(self, bare: bytes) -> Reply | None:
        reply = self._store.get(bare)
        return (
            reply
            if reply and self._server and self._store.claim(self._name, self._server)
            else None
        )
