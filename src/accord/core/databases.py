"""A check that SQLite leaves out."""

import sqlite3
from pathlib import Path


def is_cut_short(connection: sqlite3.Connection, path: Path) -> bool:
    """SQLite reads the missing end of a last page as zeros, and says nothing."""
    (page,) = connection.execute("PRAGMA page_size").fetchone()
    return bool(path.stat().st_size % page)
