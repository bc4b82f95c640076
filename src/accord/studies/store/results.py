"""The current study's rows as a table, in a fixed order."""

import json
import re
import sqlite3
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
_FAILED_SEAT = re.compile(r"^Seat (\d+) \(.*\) failed after \d+ offers\.$", re.MULTILINE)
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
            columns = [
                pl.col(key)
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
                rows = [
                    (repetition, seed, "ok" if error is None else "failed", error, seconds, *row)
                    for repetition, seed, error, seconds, text in some
                    for row in json.loads(text) or [[None] * len(cell.columns)]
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

    def _schema(self) -> dict[str, Any]:
        names = dict.fromkeys(key for cell in self.cells for key in cell.labels)
        labels = {key: _label_type([cell.labels.get(key) for cell in self.cells]) for key in names}
        metrics = {key: _TYPES[kind] for cell in self.cells for key, kind in cell.columns.items()}
        return {"cell": pl.Int64, **labels, **_TRIAL_COLUMNS, **metrics, **_LAST_COLUMNS}


@contextmanager
def open_results(folder: StrPath) -> Iterator[Results]:
    with database.reading(Path(folder)) as connection:
        yield Results(connection)


def _label_type(values: list[Any]) -> Any:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool}:
        return pl.Boolean
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pl.Int64
    return pl.Float64 if float in kinds and kinds <= {int, float} else pl.String


def _as(value: Any, kind: Any) -> Any:
    return json.dumps(value) if kind == pl.String and not isinstance(value, str | None) else value
