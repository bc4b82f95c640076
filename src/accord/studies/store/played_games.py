"""The store of games that people play, which grows by one finished game at a time."""

import sqlite3
from dataclasses import replace
from pathlib import Path

from accord.core.errors import InputError
from accord.studies.execution.messages import Finished
from accord.studies.plan import Cell, Description, Plan
from accord.studies.store import database, reader
from accord.studies.store.writer import StoreWriter

_SPEC = {"title": "Games that people played", "collection": True}


def check_games_folder(folder: Path) -> None:
    """Raises InputError unless trials may be added there."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Games need a folder of their own.")
    if database.has_study(folder):
        with database.reading(folder) as connection:
            _cells(connection, folder)


def check_no_played_games(connection: sqlite3.Connection, folder: Path) -> None:
    """A study would set the games aside, and no study file could bring them back."""
    if _has_run(connection) and reader.current_spec(connection)[0].get("collection"):
        raise InputError(f"{folder} holds the games that people played. Choose another --out.")


def add_game(
    folder: Path, source: Path, cell: Cell, description: Description, seed: int, result: Finished
) -> tuple[int, int]:
    """Returns the position of the trial's cell, and its repetition."""
    with database.writing(folder) as connection:
        entries = database.retry_while_locked(lambda: _cells(connection, folder))
        key = (cell.config, description.version)
        alike = (n for n, (old, about) in enumerate(entries) if (old.config, about.version) == key)
        position = next(alike, len(entries))
        repetition = entries[position][0].repetitions if entries[position:] else 0
        entries[position : position + 1] = [
            (replace(cell, repetitions=repetition + 1), description)
        ]
        cells, descriptions = zip(*entries, strict=True)
        plan = Plan(str(folder), 0, cells, _SPEC, source, events=True)
        writer = StoreWriter(connection, plan, folder, retry_failed=False, rerun_changed=True)
        ids = database.retry_while_locked(lambda: writer.begin(descriptions))
        writer.add(ids[position], repetition, seed, result)
        database.retry_while_locked(writer.commit)
    return position, repetition


def _has_run(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM runs").fetchone())


def _cells(connection: sqlite3.Connection, folder: Path) -> list[tuple[Cell, Description]]:
    if not _has_run(connection):
        return []
    if not reader.current_spec(connection)[0].get("collection"):
        raise InputError(f"{folder} holds a study. Give --games a folder of its own.")
    return [
        (
            Cell(each.trial, each.config, each.labels, each.repetitions),
            Description(each.version, each.columns),
        )
        for each in reader.current_cells(connection)
    ]
