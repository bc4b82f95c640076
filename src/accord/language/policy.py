"""Limits on calls to models. They never change a reply, so they are no part of a study."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from accord.core.files import StrPath
from accord.core.validation import Settings, validate
from accord.language.errors import ModelError

_UNLIMITED = 2**62


class ModelPolicy(Settings):
    max_calls: Annotated[int, Field(ge=0, le=_UNLIMITED)] | None = None
    max_total_tokens: Annotated[int, Field(ge=0, le=_UNLIMITED)] | None = None
    concurrency: Annotated[int, Field(ge=1, le=1000)] | None = None
    timeout: Annotated[float, Field(gt=0, le=10**6)] | None = None
    retries: Annotated[int, Field(ge=0, le=100)] = 5
    cache: bool | Path = True
    offline: bool = False
    dry_run: bool = False
    servers: dict[str, str] | None = None
    """In a replay, the server of each model, in place of any that the environment names."""

    @property
    def has_budget(self) -> bool:
        return self.max_calls is not None or self.max_total_tokens is not None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.offline and self.cache is False:
            raise ValueError("Offline, every reply must come from the cache, so keep the cache")
        return self


class Meter:
    """What has been sent to models. Processes that are given the same file share a budget."""

    def __init__(self, path: StrPath | None = None) -> None:
        self._path, self._lock = path, threading.Lock()
        self._connection: sqlite3.Connection | None = None

    @property
    def calls(self) -> int:
        """Requests sent, those that failed included."""
        return self.to_dict()["calls"]

    @property
    def tokens(self) -> int:
        return self.to_dict()["tokens"]

    @property
    def cached(self) -> int:
        """Replies that came from the cache, for free."""
        return self.to_dict()["cached"]

    def to_dict(self) -> dict[str, int]:
        (row,) = self._execute("SELECT calls, tokens, cached FROM spent")
        return dict(zip(("calls", "tokens", "cached"), row, strict=True))

    def add(self, calls: int = 0, tokens: int = 0, cached: int = 0) -> None:
        query = "UPDATE spent SET calls = calls + ?, tokens = tokens + ?, cached = cached + ?"
        self._execute(query, calls, tokens, cached)

    def reserve(self, tokens: int, policy: ModelPolicy) -> bool:
        """Count a call before it is sent, unless it would pass a budget."""
        limits = (
            _UNLIMITED if n is None else n for n in (policy.max_calls, policy.max_total_tokens)
        )
        query = (
            "UPDATE spent SET calls = calls + 1, tokens = tokens + ? "
            "WHERE calls < ? AND tokens + ? <= ? RETURNING calls"
        )
        return bool(self._execute(query, tokens, next(limits), tokens, next(limits)))

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def __del__(self) -> None:
        self.close()

    def _execute(self, query: str, *values: int) -> list[Any]:
        with self._lock, self._errors():
            if self._connection is None:
                if self._path:
                    Path(self._path).parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(
                    self._path or ":memory:", 60, isolation_level=None, check_same_thread=False
                )
                self._connection.executescript(
                    "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS spent "
                    "(id INTEGER PRIMARY KEY, calls, tokens, cached); "
                    "INSERT OR IGNORE INTO spent VALUES (1, 0, 0, 0);"
                )
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise ModelError(
                f"{self._path}: calls cannot be counted: {error}. Check the disk's free space "
                "and permissions."
            ) from None


_current: ContextVar[tuple[ModelPolicy, Meter] | None] = ContextVar("model_policy", default=None)


def current_policy() -> tuple[ModelPolicy, Meter]:
    return _current.get() or (ModelPolicy(), Meter())


@contextmanager
def applied(policy: ModelPolicy, meter: Meter) -> Iterator[Meter]:
    token = _current.set((policy, meter))
    try:
        yield meter
    finally:
        _current.reset(token)


@contextmanager
def model_policy(
    *,
    max_calls: int | None = None,
    max_total_tokens: int | None = None,
    concurrency: int | None = None,
    timeout: float | None = None,
    retries: int = 5,
    cache: bool | StrPath = True,
    offline: bool = False,
    dry_run: bool = False,
) -> Iterator[Meter]:
    """Limits for every model that is asked within the block, by a question, game or study.

    It gives an object whose `calls`, `tokens` and `cached` say what the block has spent.
    """
    limits = {
        "max_calls": max_calls,
        "max_total_tokens": max_total_tokens,
        "concurrency": concurrency,
        "timeout": timeout,
        "retries": retries,
        "cache": cache if isinstance(cache, bool) else Path(cache).absolute(),
        "offline": offline,
        "dry_run": dry_run,
    }
    with applied(validate(ModelPolicy, limits, None), Meter()) as meter:
        yield meter
