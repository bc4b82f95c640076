"""One store, a page at a time. It imports nothing heavy, so that the first page comes at once."""

import hashlib
import re
import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from accord.core.errors import InputError
from accord.studies.store import database, reader
from accord.studies.store.reader import StoredCell, StoredTrial

PAGE = 50


@dataclass(frozen=True)
class AddressedCell:
    """A cell with its name in the page's addresses, which holds however a study changes."""

    cell: StoredCell
    address: str
    """Its number among all the cells that the store ever had, then the store's mark."""
    position: int | None
    """In the latest run's study, as in an export. None if it has left the study."""

    def trial(self, connection: sqlite3.Connection, repetition: int) -> StoredTrial:
        """Even one that a run with fewer repetitions has set aside."""
        return reader.one_trial(connection, replace(self.cell, repetitions=2**62), repetition)


class StorePages:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def cells(self, search: str, offset: int) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            addressed = current_cells(connection)
            cells = [each.cell for each in addressed]
            counts = [reader.count_trials(connection, cell) for cell in cells]
            words = search.casefold().split()
            matching = [n for n, cell in enumerate(cells) if _matches(cell, words)]
            rows = [
                _heading(addressed[n])
                | {"trials": counts[n]}
                | {"failed": reader.count_trials(connection, cells[n], failed=True)}
                for n in matching[offset : offset + PAGE]
            ]
            return {
                "title": self._title(connection),
                "trials": sum(counts),
                "planned": sum(cell.repetitions for cell in cells),
                **page_of(rows, len(matching)),
            }

    def trials(self, address: str, offset: int, failed: bool) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            found = cell_at(connection, address)
            cell = found.cell
            trials = reader.some_trials(connection, cell, offset, PAGE, failed)
            total = reader.count_trials(connection, cell, failed)
        return _heading(found) | page_of([_row(cell, each, 0) for each in trials], total)

    def games(self, address: str, repetition: int, offset: int) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            found = cell_at(connection, address)
            trial = found.trial(connection, repetition)
        games = range(len(trial.rows))
        rows = [_row(found.cell, trial, game) for game in games[offset : offset + PAGE]]
        return _heading(found) | page_of(rows, len(games))

    def title(self) -> str:
        with database.reading(self.folder) as connection:
            return self._title(connection)

    def has_single_game(self) -> bool:
        with database.reading(self.folder) as connection:
            return reader.single_game_title(connection) is not None

    def address(self, position: int) -> str:
        with database.reading(self.folder) as connection:
            return current_cells(connection)[position].address

    def _title(self, connection: sqlite3.Connection) -> str:
        return str(reader.current_spec(connection)[0].get("title") or self.folder.name)


def current_cells(connection: sqlite3.Connection) -> list[AddressedCell]:
    mark = _mark(connection)
    return [
        AddressedCell(cell, f"{cell.id - 1}-{mark}", position)
        for position, cell in enumerate(reader.current_cells(connection))
    ]


def cell_at(connection: sqlite3.Connection, address: str) -> AddressedCell:
    """The mark may be left out of an address that is typed."""
    parts, mark = re.fullmatch(r"([0-9]{1,15})(?:-(\w+))?", address), _mark(connection)
    if parts and parts[2] not in (None, mark):
        raise InputError("That address was saved from another folder. Serve that one to open it.")
    found = parts and reader.find_cell(connection, int(parts[1]) + 1)
    if not found:
        raise InputError(f"The study has no cell {address}.")
    position, cell = found
    return AddressedCell(cell, f"{cell.id - 1}-{mark}", position)


def _mark(connection: sqlite3.Connection) -> str:
    """Tells stores apart, since all are served at one port. It says nothing of what they hold."""
    (started,) = connection.execute("SELECT started FROM runs ORDER BY id").fetchone()
    return hashlib.sha256(started.encode()).hexdigest()[:8]


def metrics_of(cell: StoredCell, trial: StoredTrial, game: int) -> dict[str, Any]:
    return dict(zip(cell.columns, trial.rows[game], strict=True)) if trial.rows else {}


def _heading(found: AddressedCell) -> dict[str, Any]:
    return {"address": found.address, "position": found.position, "labels": found.cell.labels}


def _matches(cell: StoredCell, words: list[str]) -> bool:
    labels = " ".join(map(str, cell.labels.values())).casefold()
    return all(word in labels for word in words)


def _row(cell: StoredCell, trial: StoredTrial, game: int) -> dict[str, Any]:
    return {
        "repetition": trial.repetition,
        "game": game,
        "games": len(trial.rows),
        "error": trial.error,
        "metrics": metrics_of(cell, trial, game),
    }


def page_of(rows: list[dict[str, Any]], total: int) -> dict[str, Any]:
    return {"rows": rows, "total": total, "page": PAGE}
