"""The games that a person has played, the latest first."""

from pathlib import Path
from typing import Any

from accord.studies.games import PERSON
from accord.studies.store import database, reader
from accord.web.catalogue import title_of
from accord.web.store_pages import PAGE, AddressedCell, current_cells, metrics_of, page_of


def past_games(folder: Path, offset: int) -> dict[str, Any]:
    """One page of them."""
    with database.reading(folder) as connection:
        cells = {each.cell.id: each for each in current_cells(connection)}
        stored = reader.trials_by_date(connection)
        rows = [
            _row(cells[cell], cells[cell].trial(connection, repetition)) | {"date": date}
            for cell, repetition, date in stored[offset : offset + PAGE]
        ]
    return page_of(rows, len(stored))


def _row(found: AddressedCell, trial: reader.StoredTrial) -> dict[str, Any]:
    config, metrics = found.cell.config, metrics_of(found.cell, trial, 0)
    seat = config["agents"].index(PERSON)
    return {
        "path": f"{found.address}/{trial.repetition}/0",
        "title": title_of(config["domain"]),
        "opponents": [agent for agent in config["agents"] if agent != PERSON],
        "outcome": "failure" if trial.error else metrics.get("outcome"),
        "gain": metrics.get(f"gain_{seat}", metrics.get(f"payoff_{seat}")),
    }
