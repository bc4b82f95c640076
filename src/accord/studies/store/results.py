"""The current study's rows as a table, in a fixed order."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from accord.core.errors import InputError
from accord.core.events import Event
from accord.core.files import StrPath
from accord.studies.store import database, reader

_CHUNK = 20_000
_TYPES = {"int": pl.Int64, "float": pl.Float64, "text": pl.String}
_TRIAL_COLUMNS = {"repetition": pl.Int64, "seed": pl.Int64, "status": pl.String}
_LAST_COLUMNS = {"error": pl.String, "trial_seconds": pl.Float64}
_FAILED_SEAT = re.compile(r"^Seat (\d+) \(.*\) failed(?: after \d+ offers)?\.$", re.MULTILINE)
"""The note that a game adds to an agent's exception."""


@dataclass(frozen=True)
class Failure:
    labels: dict[str, Any]
    error: str
    count: int
    seed: int
    traceback: str
    """Of the first trial that failed in this way, which `seed` repeats."""


class Results:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.cells = reader.current_cells(connection)
        self.spec = reader.current_spec(connection)[0]
        self.planned = sum(cell.repetitions for cell in self.cells)
        self._metric_keys: dict[str, str] = self.spec.pop(reader.METRICS_KEY, {})
        self.metrics = {name: self._columns_of(name) for name in self._metric_keys}
        """The columns of each metric that the study names."""
        self.schema = self._schema()

    @property
    def stored(self) -> int:
        return sum(reader.count_trials(self._connection, cell) for cell in self.cells)

    @property
    def package_versions(self) -> list[str]:
        versions = self._connection.execute("SELECT package_version FROM runs ORDER BY id")
        return list(dict.fromkeys(version for (version,) in versions))

    def frame(self) -> pl.DataFrame:
        return pl.concat([pl.DataFrame(schema=self.schema), *self.chunks()])

    def chunks(self) -> Iterator[pl.DataFrame]:
        """By cell, repetition and game. A failed trial is one row without metrics."""
        for position, cell in enumerate(self.cells):
            own = {
                **_TRIAL_COLUMNS,
                **_LAST_COLUMNS,
                **{key: self.schema[key] for key in cell.columns},
            }
            constants = {"cell": position, **cell.labels}
            measured = [key for keys in self.metrics.values() for key in keys if key not in own]
            measured = list(dict.fromkeys(measured))
            own |= dict.fromkeys(measured, pl.Float64)
            columns = [
                pl.col(key).cast(kind)
                if key in own
                else pl.lit(_as(constants.get(key), kind), kind).alias(key)
                for key, kind in self.schema.items()
            ]
            trials = self._connection.execute(
                "SELECT repetition, seed, error, seconds, rows FROM trials "
                "WHERE cell = ? AND repetition < ? ORDER BY repetition",
                (cell.id, cell.repetitions),
            )
            while some := trials.fetchmany(_CHUNK):
                values = self._measurements(cell.id, some[0][0], some[-1][0])
                rows = [
                    (repetition, seed, "ok" if error is None else "failed", error, seconds, *row)
                    + (tuple(map(values[repetition, game].get, measured)) if measured else ())
                    for repetition, seed, error, seconds, text in some
                    for game, row in enumerate(json.loads(text) or [[None] * len(cell.columns)])
                ]
                yield pl.DataFrame(rows, schema=own, orient="row").select(columns)

    def failures(self) -> list[Failure]:
        query = (
            "SELECT error, count(*), seed, traceback, min(repetition) AS first FROM trials "
            "WHERE cell = ? AND repetition < ? AND error IS NOT NULL GROUP BY error ORDER BY first"
        )
        return [
            Failure(cell.labels, *row[:4])
            for cell in self.cells
            for row in self._connection.execute(query, (cell.id, cell.repetitions))
        ]

    def missing_values(self) -> list[reader.MissingValues]:
        return reader.missing_values(self._connection, self._metric_keys)

    def seats_at_fault(self, position: int) -> dict[int, int | None]:
        """For each of a cell's repetitions that failed, the seat that its traceback names."""
        cell = self.cells[position]
        failed = self._connection.execute(
            "SELECT repetition, traceback FROM trials "
            "WHERE cell = ? AND repetition < ? AND error IS NOT NULL",
            (cell.id, cell.repetitions),
        )
        named = ((repetition, _FAILED_SEAT.findall(text or "")) for repetition, text in failed)
        return {repetition: int(seats[-1]) if seats else None for repetition, seats in named}

    def events(self, cell: int, repetition: int, game: int) -> list[Event]:
        if cell not in range(len(self.cells)):
            raise InputError(f"The study has no trial in cell {cell} with repetition {repetition}.")
        trial = reader.one_trial(self._connection, self.cells[cell], repetition)
        text = reader.kept_events(self._connection, self.cells[cell], trial.repetition)
        if text is None:
            raise InputError(
                "That trial has no events: it failed, or the study lacks events = true."
            )
        return reader.events_of_game(text, game)

    def _columns_of(self, metric: str) -> list[str]:
        """A built-in's are among the trials' own. Any other's are known by its stored values."""
        own = (
            key
            for cell in self.cells
            for key in cell.columns
            if re.fullmatch(rf"{re.escape(metric)}(_\d+)?", key)
        )
        stored = self._connection.execute(
            "SELECT DISTINCT entry.key FROM measurements JOIN cells ON cells.id = cell, "
            "json_each(rows) AS game, json_each(game.value) AS entry "
            "WHERE metric = ? AND position IS NOT NULL AND repetition < repetitions",
            (self._metric_keys[metric],),
        )
        return sorted({*own, *(key for (key,) in stored)}, key=_natural) or [metric]

    def _measurements(self, cell: int, first: int, last: int) -> dict[tuple[int, int], Any]:
        """The metrics' values by column, for each of those repetitions and its games."""
        values: dict[tuple[int, int], dict[str, Any]] = defaultdict(dict)
        for key in self._metric_keys.values():
            for repetition, text in self._connection.execute(
                "SELECT repetition, rows FROM measurements "
                "WHERE cell = ? AND repetition BETWEEN ? AND ? AND metric = ?",
                (cell, first, last, key),
            ):
                for game, columns in enumerate(json.loads(text)):
                    values[repetition, game] |= columns
        return values

    def _schema(self) -> dict[str, Any]:
        names = dict.fromkeys(key for cell in self.cells for key in cell.labels)
        labels = {key: _label_type([cell.labels.get(key) for cell in self.cells]) for key in names}
        metrics = {key: _TYPES[kind] for cell in self.cells for key, kind in cell.columns.items()}
        for columns in self.metrics.values():
            metrics |= {key: pl.Float64 for key in columns if key not in metrics}
        return {"cell": pl.Int64, **labels, **_TRIAL_COLUMNS, **metrics, **_LAST_COLUMNS}


@contextmanager
def open_results(folder: StrPath) -> Iterator[Results]:
    with database.reading(Path(folder)) as connection:
        yield Results(connection)


def _natural(name: str) -> list[str | int]:
    """Sorts seat 2 before seat 10."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _label_type(values: list[Any]) -> Any:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool}:
        return pl.Boolean
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pl.Int64
    return pl.Float64 if float in kinds and kinds <= {int, float} else pl.String


def _as(value: Any, kind: Any) -> Any:
    return json.dumps(value) if kind == pl.String and not isinstance(value, str | None) else value
