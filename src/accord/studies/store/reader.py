"""The store's cells and trials as they are kept, read a few at a time."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from accord.core.errors import InputError
from accord.core.events import Event
from accord.core.trial import ColumnType
from accord.studies.store.database import read_identity

SOURCE_KEY = "folder"
"""In a run's spec: where its relative paths start, relative to the store."""
METRICS_KEY = "metric_keys"
"""Also there: each metric's name, with the key under which its current values are stored."""
SINGLE_GAME_KEY = "single_game"
"""Also there, and true, if the store is no study but the record of one game."""


@dataclass(frozen=True)
class StoredCell:
    id: int
    repetitions: int
    identity: dict[str, Any]
    version: dict[str, Any]
    labels: dict[str, Any]
    columns: dict[str, ColumnType]

    @property
    def trial(self) -> str:
        return str(self.identity["trial"])

    @property
    def config(self) -> dict[str, Any]:
        config: dict[str, Any] = self.identity["config"]
        return config


@dataclass(frozen=True)
class StoredTrial:
    repetition: int
    seed: int
    error: str | None
    traceback: str | None
    rows: list[list[Any]]
    """One for each game, in the order of the cell's columns."""


@dataclass(frozen=True)
class MissingValues:
    """A metric that could not be measured of some trials."""

    metric: str
    trials: int
    error: str
    """That of the first."""

    def __str__(self) -> str:
        trials = f"{self.trials:,} trial{'s' * (self.trials != 1)}"
        return f"The metric {self.metric} is null in {trials}. {self.error}"


def missing_values(connection: sqlite3.Connection, keys: Mapping[str, str]) -> list[MissingValues]:
    """In the current study."""
    query = (
        "SELECT metric, count(*), error, min(repetition) FROM measurements JOIN cells ON id = cell "
        "WHERE error IS NOT NULL AND position IS NOT NULL AND repetition < repetitions "
        "GROUP BY metric"
    )
    found = {row[0]: row[1:3] for row in connection.execute(query)} if keys else {}
    return [MissingValues(name, *found[key]) for name, key in keys.items() if key in found]


def current_cells(connection: sqlite3.Connection) -> list[StoredCell]:
    return [cell for _, cell in _cells(connection, "position IS NOT NULL ORDER BY position")]


def find_cell(connection: sqlite3.Connection, cell_id: int) -> tuple[int | None, StoredCell] | None:
    """The cell after its position, which is None if it has left the study."""
    return next(iter(_cells(connection, "id = ?", cell_id)), None)


def _cells(
    connection: sqlite3.Connection, condition: str, *values: int
) -> list[tuple[int | None, StoredCell]]:
    query = "SELECT position, id, repetitions, identity, version, labels, columns FROM cells"
    rows = connection.execute(f"{query} WHERE {condition}", values)
    return [
        (position, StoredCell(cell, repetitions, read_identity(identity), *map(json.loads, texts)))
        for position, cell, repetitions, identity, *texts in rows
    ]


def current_spec(connection: sqlite3.Connection) -> tuple[dict[str, Any], str | None]:
    """The study as it was written, and the folder that it was written in."""
    (text,) = connection.execute("SELECT spec FROM runs ORDER BY id DESC").fetchone()
    spec = json.loads(text)
    return spec, spec.pop(SOURCE_KEY, None)


def single_game_title(connection: sqlite3.Connection) -> str | None:
    """None for a study, even one that was run into the store of a single game."""
    spec, _ = current_spec(connection)
    return str(spec["title"]) if spec.get(SINGLE_GAME_KEY) else None


def count_trials(connection: sqlite3.Connection, cell: StoredCell, failed: bool = False) -> int:
    query = f"SELECT count(*) FROM trials WHERE {_within(failed)}"
    return int(connection.execute(query, (cell.id, cell.repetitions)).fetchone()[0])


def some_trials(
    connection: sqlite3.Connection, cell: StoredCell, offset: int, most: int, failed: bool = False
) -> list[StoredTrial]:
    return _trials(connection, cell, f"{_within(failed)} ORDER BY repetition", offset, most)


def one_trial(connection: sqlite3.Connection, cell: StoredCell, repetition: int) -> StoredTrial:
    found = repetition in range(cell.repetitions) and _trials(
        connection, cell, f"{_within()} AND repetition = {int(repetition)}", 0, 1
    )
    if not found:
        raise InputError(f"That cell has no trial with repetition {repetition}.")
    return found[0]


def trials_by_date(connection: sqlite3.Connection) -> list[tuple[int, int, str]]:
    """The cell's id, repetition and `date_of` of each trial of the study, the latest first."""
    query = (
        "SELECT cell, repetition, started FROM trials JOIN runs ON runs.id = run "
        "JOIN cells ON cells.id = cell WHERE position IS NOT NULL AND repetition < repetitions "
        "ORDER BY run DESC"
    )
    return connection.execute(query).fetchall()


def date_of(connection: sqlite3.Connection, cell: StoredCell, repetition: int) -> str:
    """When the run that stored the trial began, as ISO 8601. Each played game is a run."""
    query = "SELECT started FROM trials JOIN runs ON id = run WHERE cell = ? AND repetition = ?"
    return str(connection.execute(query, (cell.id, repetition)).fetchone()[0])


def kept_events(connection: sqlite3.Connection, cell: StoredCell, repetition: int) -> str | None:
    """As JSON text, if the study kept them."""
    query = "SELECT events FROM trials WHERE cell = ? AND repetition = ?"
    (packed,) = connection.execute(query, (cell.id, repetition)).fetchone()
    return packed and zlib.decompress(packed).decode()


def events_of_game(text: str, game: int) -> list[Event]:
    games = json.loads(text)
    if game not in range(len(games)):
        raise InputError(f"That trial has games 0 to {len(games) - 1}, not {game}.")
    return events_from(games[game])


def events_from(events: Iterable[dict[str, Any]]) -> list[Event]:
    """The inverse of `Event.to_dict`."""
    return [
        Event(**{**event, "audience": event["audience"] and tuple(event["audience"])})
        for event in events
    ]


def _within(failed: bool = False) -> str:
    return "cell = ? AND repetition < ?" + " AND error IS NOT NULL" * failed


def _trials(
    connection: sqlite3.Connection, cell: StoredCell, which: str, offset: int, most: int
) -> list[StoredTrial]:
    query = f"SELECT repetition, seed, error, traceback, rows FROM trials WHERE {which}"
    found = connection.execute(
        f"{query} LIMIT ? OFFSET ?", (cell.id, cell.repetitions, most, offset)
    )
    return [
        StoredTrial(repetition, seed, error, traceback, json.loads(rows))
        for repetition, seed, error, traceback, rows in found
    ]
