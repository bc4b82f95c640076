"""The names of cells in the page's addresses, which hold however a study changes."""

import hashlib
import re
import sqlite3
from dataclasses import dataclass, replace

from accord.core.errors import InputError
from accord.studies.store import reader
from accord.studies.store.reader import StoredCell, StoredTrial


@dataclass(frozen=True)
class AddressedCell:
    cell: StoredCell
    address: str
    """Its number among all the cells that the store ever had, then the store's mark."""
    position: int | None
    """In the latest run's study, as in an export. None if it has left the study."""

    def trial(self, connection: sqlite3.Connection, repetition: int) -> StoredTrial:
        """Even one that a run with fewer repetitions has set aside."""
        return reader.one_trial(connection, replace(self.cell, repetitions=2**62), repetition)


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
