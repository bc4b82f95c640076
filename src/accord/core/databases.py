"""SQLite files: the base of every cache on disk, and a check that SQLite leaves out."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_NOTADB")


class Fault(Enum):
    """Why a cache cannot be used."""

    DAMAGED = auto()
    FOREIGN = auto()
    """It is a database of another kind."""
    NEWER = auto()
    UNAVAILABLE = auto()
    """It is locked, or the disk or its permissions refuse."""


class Cache(ABC):
    """A table from keys to values, which processes can share. The first value of a key stays."""

    table: ClassVar[str]
    column: ClassVar[str]
    """Of the values."""
    schema: ClassVar[str]
    """What follows the table's name where it is created."""
    application_id: ClassVar[int] = 0
    format: ClassVar[int] = 1
    lock_seconds: ClassVar[float] = 60

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path, self.read_only = path, read_only
        with self._explained():
            if read_only and not path.exists():
                self._connection = sqlite3.connect(":memory:", isolation_level=None)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(path, self.lock_seconds, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def has(self, key: bytes) -> bool:
        return bool(self._execute(f"SELECT 1 FROM {self.table} WHERE key = ?", key))

    def value(self, key: bytes) -> Any:
        """None if there is none."""
        rows = self._execute(f"SELECT {self.column} FROM {self.table} WHERE key = ?", key)
        return rows[0][0] if rows else None

    def add(self, entries: Iterable[tuple[bytes, str | bytes]]) -> None:
        if not self.read_only:
            with self._explained(), self._connection as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.executemany(f"INSERT OR IGNORE INTO {self.table} VALUES (?, ?)", entries)

    def close(self) -> None:
        self._connection.close()

    @abstractmethod
    def _error(self, fault: Fault, cause: str) -> Exception:
        """What the user is told, with the fix that suits this kind of cache."""

    def _execute(self, query: str, *values: str | bytes) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, values).fetchall()

    def _prepare(self) -> None:
        [(application_id, version, tables)] = self._execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if self.path.exists() and is_cut_short(self._connection, self.path):
            raise self._error(Fault.DAMAGED, "it is cut short")
        if not tables:
            self._connection.executescript(
                f"BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS {self.table} {self.schema}; "
                f"PRAGMA application_id = {self.application_id}; "
                f"PRAGMA user_version = {self.format}; COMMIT;"
            )
        elif application_id != self.application_id:
            raise self._error(Fault.FOREIGN, "it is another kind of database")
        elif version > self.format:
            cause = f"format {version} is newer than this release reads ({self.format})"
            raise self._error(Fault.NEWER, cause)
        self._execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:
            raise self._error(Fault.DAMAGED, "a table cannot be read") from None
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
            if isinstance(error, sqlite3.Error) and code.startswith(_DAMAGE):
                raise self._error(Fault.DAMAGED, str(error).partition(" with text ")[0]) from None
            raise self._error(Fault.UNAVAILABLE, str(error)) from None


def is_cut_short(connection: sqlite3.Connection, path: Path) -> bool:
    """SQLite reads the missing end of a last page as zeros, and says nothing."""
    (page,) = connection.execute("PRAGMA page_size").fetchone()
    return bool(path.stat().st_size % page)
