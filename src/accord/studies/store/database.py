"""The SQLite file of a study: its format, and the errors of opening and writing it."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from accord.api.experiments import FORMAT_1_TRIALS
from accord.core.databases import is_cut_short
from accord.core.errors import AccordError, InputError, StoppedError

FILE_NAME = "study.sqlite"
FORMAT_VERSION = 2
"""Format 1 has no measurements, and names its trials by module paths. It is read as it is."""

_Result = TypeVar("_Result")

_APPLICATION_ID = 0x41434344  # "ACCD"
_BUSY_SECONDS = 600
"""A reader and the writer take turns, and the export of a large study takes a while."""
_WRITER_WAIT_SECONDS = 0.1
"""Ctrl-C cannot end SQLite's own wait, so the writer's is short, and is repeated."""

_MEASUREMENTS = """
CREATE TABLE measurements (
    cell INTEGER NOT NULL,
    metric TEXT NOT NULL,       -- a digest of the metric's spec and code
    repetition INTEGER NOT NULL,
    error TEXT,                 -- why some of its values are missing
    rows TEXT NOT NULL,         -- for each of the trial's rows, an object from columns to numbers
    PRIMARY KEY (cell, repetition, metric),
    FOREIGN KEY (cell, repetition) REFERENCES trials
) WITHOUT ROWID
"""

# The rollback journal is kept, because WAL does not work on a cluster's network file system.
_SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,     -- the trial, its config and the study's seed
    version TEXT NOT NULL,
    columns TEXT NOT NULL,
    labels TEXT NOT NULL,
    position INTEGER,           -- in the latest run's study, or NULL if it has left it
    repetitions INTEGER NOT NULL,
    UNIQUE (identity, version)
);
CREATE TABLE trials (
    cell INTEGER NOT NULL REFERENCES cells,
    repetition INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    seconds REAL NOT NULL,
    error TEXT,
    traceback TEXT,
    rows TEXT NOT NULL,         -- a list of rows, each in the order of the cell's columns
    events BLOB,                -- a list of events for each row, compressed with zlib
    PRIMARY KEY (cell, repetition)
);
{_MEASUREMENTS};
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


_UNREADABLE = """
SELECT 1 FROM runs WHERE julianday(started) IS NULL OR typeof(package_version) != 'text'
UNION ALL SELECT 1 FROM cells
WHERE json_type(identity, '$.config') IS NOT 'object'
    OR json_type(identity, '$.trial') IS NOT 'text'
    OR NOT json_valid(version) OR typeof(repetitions) != 'integer'
    OR typeof(position) NOT IN ('integer', 'null')
    OR EXISTS (SELECT 1 FROM json_each(columns) WHERE value NOT IN ('int', 'float', 'text'))
UNION ALL SELECT 1 FROM trials
LEFT JOIN (SELECT id, (SELECT count(*) FROM json_each(columns)) AS width FROM cells LIMIT -1)
    ON id = cell
WHERE id IS NULL OR run NOT IN (SELECT id FROM runs)
    OR typeof(repetition) != 'integer' OR typeof(seed) != 'integer' OR typeof(seconds) != 'real'
    OR 'blob' IN (typeof(error), typeof(traceback)) OR typeof(events) NOT IN ('blob', 'null')
    OR json_array_length(rows, '$[0]') != width OR json_array_length(rows, '$[#-1]') != width
"""
"""Finds a record that is malformed, or fails on it. The LIMIT has each width counted only once."""
_UNREADABLE_MEASUREMENT = """
SELECT 1 FROM measurements
WHERE typeof(metric) != 'text' OR typeof(error) = 'blob' OR json_type(rows) != 'array'
    OR EXISTS (SELECT 1 FROM json_tree(rows) WHERE type IN ('text', 'true', 'false'))
"""


class DamageError(Exception):
    """The store holds what Accord did not write."""


def check_whole(connection: sqlite3.Connection) -> None:
    """Read all of the store, since SQLite passes over some damage and the rows that it hides."""
    try:
        if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise DamageError("its tables do not hold together")
        if connection.execute(_UNREADABLE).fetchone():
            raise DamageError("a record cannot be read")
        if _format(connection) > 1 and connection.execute(_UNREADABLE_MEASUREMENT).fetchone():
            raise DamageError("a record cannot be read")
        # These may hold a parameter that is infinite, which SQLite does not take for JSON.
        for (text,) in connection.execute("SELECT spec FROM runs UNION SELECT labels FROM cells"):
            json.loads(text)
    except (TypeError, ValueError):
        raise DamageError("a record cannot be read") from None
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorname", "SQLITE_ERROR") != "SQLITE_ERROR":
            raise
        raise DamageError("a record cannot be read") from None


def has_study(folder: Path) -> bool:
    if not (folder / FILE_NAME).is_file():
        return False
    with _connect(folder, _BUSY_SECONDS) as connection:
        is_blank = _is_blank(connection, folder)
        return not is_blank and bool(connection.execute("SELECT 1 FROM runs").fetchone())


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent state of the store, even while a run adds to it."""
    if not has_study(folder):
        raise InputError(
            f"{folder} holds no study. Give the folder that `accord run --out` filled."
        )
    with _connect(folder, _BUSY_SECONDS) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
    with _sole_writer(folder), _connect(folder, _WRITER_WAIT_SECONDS) as connection:

        def create() -> None:
            with connection:
                if _is_blank(connection, folder):
                    connection.executescript(_SCHEMA)

        retry_while_locked(create)
        yield connection


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the store to the current format, within the caller's open transaction."""
    if _format(connection) == FORMAT_VERSION:
        return
    assert connection.in_transaction
    for cell, text in connection.execute("SELECT id, identity FROM cells").fetchall():
        identity = json.dumps(read_identity(text), sort_keys=True)
        connection.execute("UPDATE cells SET identity = ? WHERE id = ?", (identity, cell))
    connection.execute(_MEASUREMENTS)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def read_identity(text: str) -> dict[str, Any]:
    """A cell's trial, config and seed, with the trial under its stable name in any format."""
    identity = json.loads(text)
    return {**identity, "trial": FORMAT_1_TRIALS.get(identity["trial"], identity["trial"])}


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def retry_while_locked(write: Callable[[], _Result], seconds: float = _BUSY_SECONDS) -> _Result:
    """Repeat a transaction while a reader holds the store."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return write()
        except sqlite3.OperationalError as error:
            if not _is_busy(error) or time.monotonic() > deadline:
                raise


def skip_if_locked(write: Callable[[], object], seconds: float = 0) -> None:
    try:
        retry_while_locked(write, seconds)
    except sqlite3.OperationalError as error:
        if not _is_busy(error):
            raise


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


@contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    """SQLite's own lock on an empty file: portable, and released however the process ends.

    Every release takes this lock. One made with flock, as filelock's is, would not exclude them.
    """
    with _explained(folder), closing(sqlite3.connect(folder / "writer.lock", timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if not _is_busy(error):
                raise
            raise InputError(
                f"Another run is writing to {folder}. Wait for it, or choose another --out."
            ) from None
        yield


@contextmanager
def _connect(folder: Path, wait_seconds: float) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    with _explained(folder), closing(sqlite3.connect(path, timeout=wait_seconds)) as connection:
        try:
            yield connection
        except (AccordError, DamageError):
            raise
        except Exception as error:  # Damage shows as any error, wherever a record is first used.
            if not _is_busy(error):
                check_whole(connection)
            raise


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    path = folder / FILE_NAME
    try:
        yield
    except (DamageError, UnicodeDecodeError, zlib.error) as error:
        raise _damaged(path, error) from None
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")) or "not decode" in str(error):
            raise _damaged(path, error) from None
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise StoppedError(
                f"{path} cannot be written: {error}. Check the disk's free space and permissions."
            ) from None
        if _is_busy(error):
            raise StoppedError(f"{path} is held by another program. Close it.") from None
        raise


def _damaged(path: Path, error: Exception) -> InputError:
    cause = str(error).partition(" with text ")[0]
    return InputError(
        f"{path} is damaged, or is not a study: {cause}. Restore it, or use another folder."
    )


def _is_blank(connection: sqlite3.Connection, folder: Path) -> bool:
    """Raises InputError unless it is blank or a store that this release can read."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    version = _format(connection)
    if is_cut_short(connection, folder / FILE_NAME):
        raise DamageError("it is cut short")
    if not application and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if version > FORMAT_VERSION:
        raise InputError(
            f"{folder / FILE_NAME} has format {version}, which is newer than this release reads "
            f"({FORMAT_VERSION}). Upgrade Accord."
        )
    if application != _APPLICATION_ID:
        raise InputError(f"{folder / FILE_NAME} is another program's database. Use another folder.")
    return False
