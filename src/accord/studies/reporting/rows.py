"""A study's rows, cell by cell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import Any

import polars as pl

from accord.core.files import StrPath
from accord.studies.store.reader import MissingValues
from accord.studies.store.results import Failure, open_results

_BOOKKEEPING = ("repetition", "seed", "game", "trial_seconds")


def are_copies(games: pl.DataFrame, length: int = 1) -> bool:
    """Whether every run of `length` games went exactly as the first did.

    Then nothing that was drawn at random had any effect, and the copies are one observation.
    """
    recorded = games[[name for name in games.columns if name not in _BOOKKEEPING]]
    first = recorded[:length].rows()
    return all(row == like for row, like in zip(recorded.iter_rows(buffer_size=8), cycle(first)))


@dataclass(frozen=True, eq=False)
class CellRows:
    config: dict[str, Any]
    games: pl.DataFrame
    failures: Mapping[int, int | None] = field(default_factory=dict)
    """For each repetition that failed, the seat at fault if the store names it."""
    trial: str = "negotiation"
    labels: Mapping[str, Any] = field(default_factory=dict)

    @property
    def agents(self) -> list[str]:
        return list(self.config.get("agents") or self.config["players"])

    @cached_property
    def is_repeated(self) -> bool:
        """Whether every finished trial is a copy of the first."""
        repetitions = self.games["repetition"]
        return are_copies(self.games, int(repetitions.eq_missing(repetitions.first()).sum()))


@dataclass(frozen=True, eq=False)
class StudyRows:
    spec: dict[str, Any]
    cells: list[CellRows]
    planned: int
    stored: int
    failures: list[Failure]
    package_versions: list[str]
    metrics: Sequence[str] = ()
    """The columns of those that the study names."""
    missing_values: Sequence[MissingValues] = ()

    def of(self, *trials: str) -> list[CellRows]:
        """The cells that run those trials."""
        return [cell for cell in self.cells if cell.trial in trials]

    @property
    def negotiations(self) -> list[CellRows]:
        return self.of("negotiation", "person")

    @property
    def conditions(self) -> dict[str, list[CellRows]]:
        """The negotiations, by the name of their domain, round limit, offer cost and protocol."""
        return by_condition(self.negotiations)


def by_condition(cells: Iterable[CellRows]) -> dict[str, list[CellRows]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[_condition_name(cell.config)].append(cell)
    return groups


def _condition_name(config: dict[str, Any]) -> str:
    parts = [config.get("domain") or config["society"]]
    if config.get("rounds") is not None:
        parts.append(f"{config['rounds']} rounds")
    if config.get("offer_cost") is not None:
        parts.append(f"offer cost {config['offer_cost']}")
    if "protocol" in config:
        parts.append(config["protocol"])
    return ", ".join(parts)


def load_study(folder: StrPath) -> StudyRows:
    with open_results(folder) as results:
        labels = {key for cell in results.cells for key in cell.labels}
        frame = results.frame().drop(*labels, "error")
        by_cell, cells = frame.partition_by("cell", as_dict=True), []
        for position, cell in enumerate(results.cells):
            rows = by_cell.get((position,), frame.clear())
            games = rows.filter(pl.col("status") == "ok")
            faults = results.seats_at_fault(position)
            cells.append(CellRows(cell.config, games, faults, cell.trial, cell.labels))
        counts = (results.planned, results.stored)
        return StudyRows(
            results.spec,
            cells,
            *counts,
            results.failures(),
            results.package_versions,
            list(dict.fromkeys(key for keys in results.metrics.values() for key in keys)),
            results.missing_values(),
        )
