"""One store, a page at a time. It imports nothing heavy, so that the first page comes at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from accord.core.errors import InputError
from accord.studies import database, stored
from accord.studies.stored import StoredCell, StoredTrial

PAGE = 50


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def cells(self, search: str, offset: int) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            cells = stored.current_cells(connection)
            counts = [stored.count_trials(connection, cell) for cell in cells]
            words = search.casefold().split()
            matching = [n for n, cell in enumerate(cells) if _matches(cell, words)]
            rows = [
                {"cell": n, "labels": cells[n].labels, "trials": counts[n]}
                | {"failed": stored.count_trials(connection, cells[n], failed=True)}
                for n in matching[offset : offset + PAGE]
            ]
            return {
                "title": stored.current_spec(connection)[0].get("title") or self.folder.name,
                "trials": sum(counts),
                "planned": sum(cell.repetitions for cell in cells),
                **_page(rows, len(matching)),
            }

    def trials(self, position: int, offset: int, failed: bool) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            cell = cell_at(stored.current_cells(connection), position)
            trials = stored.some_trials(connection, cell, offset, PAGE, failed)
            total = stored.count_trials(connection, cell, failed)
        return {"labels": cell.labels, **_page([_row(cell, each, 0) for each in trials], total)}

    def games(self, position: int, repetition: int, offset: int) -> dict[str, Any]:
        with database.reading(self.folder) as connection:
            cell = cell_at(stored.current_cells(connection), position)
            trial = stored.one_trial(connection, cell, repetition)
        games = range(len(trial.rows))
        rows = [_row(cell, trial, game) for game in games[offset : offset + PAGE]]
        return {"labels": cell.labels, **_page(rows, len(games))}


def cell_at(cells: Sequence[StoredCell], position: int) -> StoredCell:
    if position not in range(len(cells)):
        raise InputError(f"The study has no cell {position}.")
    return cells[position]


def metrics_of(cell: StoredCell, trial: StoredTrial, game: int) -> dict[str, Any]:
    return dict(zip(cell.columns, trial.rows[game], strict=True)) if trial.rows else {}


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


def _page(rows: list[dict[str, Any]], total: int) -> dict[str, Any]:
    return {"rows": rows, "total": total, "page": PAGE}
