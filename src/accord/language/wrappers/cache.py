"""Replies on disk, so that a run resumes and replays without paying twice.

Format 1 is an SQLite table from the SHA-256 of a request to its reply. It holds no prompt.
A key includes the reply's server, and a second table lists each model's servers. Release 0.1 left
the server out, so its replies go to the first server that claims them.
"""

import hashlib
import json
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from accord.core.databases import Cache, Fault
from accord.core.files import cache_folder
from accord.language.backends.base import Backend
from accord.language.backends.registry import backend_for, is_built_in
from accord.language.errors import ModelError, ModelSetupError, NotCachedError
from accord.language.model import Reply, Request, Responder
from accord.language.policy import Meter, current_policy
from accord.language.servers import identity, lasting_origin, server_of
from accord.language.thinking import shows_thinking

_STORED = ("text", "prompt_tokens", "reply_tokens", "cut_off", "likelihoods", "trimmed")
_REPLY = TypeAdapter(Reply)
_SERVERS = (
    "servers (model TEXT, server TEXT, is_heir INTEGER NOT NULL, PRIMARY KEY (model, server))"
)
_MESSAGES = {
    Fault.DAMAGED: "cannot be used as a cache of replies, since it is damaged or is another kind "
    "of file: {}. Restore it, move it away, or choose another --cache.",
    Fault.FOREIGN: "not a cache of replies. Choose another --cache.",
    Fault.NEWER: "{}. Upgrade Accord.",
    Fault.UNAVAILABLE: "cannot be used as a cache of replies: {}. Choose another --cache, or "
    "--no-cache.",
}
_ANOTHER_KEY = 1_000_000
"""Added to the attempt. A cache never replaces a reply, so its successor needs a key of its own."""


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


class ReplyStore(Cache):
    table, column = "replies", "reply"
    schema = "(key BLOB PRIMARY KEY, reply TEXT NOT NULL) WITHOUT ROWID"
    application_id = int.from_bytes(b"AcRp", "big")

    def get(self, key: bytes) -> Reply | None:
        if (stored := self.value(key)) is None:
            return None
        try:
            # Not validate_json, which refuses the lone surrogates that a reply may hold.
            return replace(_REPLY.validate_python(json.loads(stored)), cached=True)
        except (TypeError, ValueError):
            raise self._error(Fault.DAMAGED, "a reply cannot be read") from None

    def put(self, key: bytes, reply: Reply) -> None:
        self.add([(key, json.dumps({name: getattr(reply, name) for name in _STORED}))])

    def servers(self, model: str) -> list[str]:
        rows = self._execute("SELECT server FROM servers WHERE model = ?", model)
        return [server for (server,) in rows]

    def enter(self, model: str, server: str) -> None:
        if not self.read_only:
            self._execute("INSERT OR IGNORE INTO servers VALUES (?, ?, 0)", model, server)

    def claim(self, model: str, server: str) -> bool:
        """Whether the model's replies that have no server are this one's. The first claim holds."""
        heirs = "SELECT server FROM servers WHERE model = ? AND is_heir"
        if not (self.read_only or self._execute(heirs, model)):
            claim = f"REPLACE INTO servers SELECT ?, ?, 1 WHERE NOT EXISTS ({heirs})"
            self._execute(claim, model, server, model)
        return self._execute(heirs, model) in ([], [(server,)])

    def _prepare(self) -> None:
        super()._prepare()
        if not self._execute("SELECT 1 FROM sqlite_master WHERE name = 'servers'"):
            place = "main" if not self.read_only and os.access(self.path, os.W_OK) else "temp"
            self._execute(f"CREATE TABLE IF NOT EXISTS {place}.{_SERVERS}")

    def _error(self, fault: Fault, cause: str) -> ModelError:
        is_passing = fault is Fault.UNAVAILABLE and ("locked" in cause or "full" in cause)
        message = f"{self.path}: {_MESSAGES[fault].format(cause)}"
        return ModelError(message) if is_passing else ModelSetupError(message)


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
                f"{' from this server' if is_elsewhere else ''}. Drop --offline to ask for it, "
                "or give the prompts that the cache was made with."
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


class Vetting:
    """Asks again where a stored reply is one that the back end would no longer give."""

    def __init__(self, cached: Responder, backend: Backend) -> None:
        self._cached, self._backend = cached, backend

    async def reply(self, request: Request) -> Reply:
        reply = await self._cached.reply(request)
        if reply.cached and self._backend.disowns(request, reply):
            return await self._cached.reply(
                replace(request, attempt=request.attempt + _ANOTHER_KEY)
            )
        return reply


def shows_no_thinking(cache: Path) -> bool:
    """Whether a cache holds a finished reply, and none with thinking."""
    has_finished = False
    with closing(sqlite3.connect(cache)) as connection:
        for (stored,) in connection.execute("SELECT reply FROM replies"):
            reply = json.loads(stored)
            if shows_thinking(reply["text"]):
                return False
            has_finished |= bool(reply["text"]) and not reply["cut_off"]
    return has_finished
