"""The store's writer, which finds the trials still to run and saves those that finish."""

import json
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from accord._version import __version__
from accord.api.experiments import FORMAT_1_TRIALS
from accord.core.errors import InputError
from accord.language.routes import Route
from accord.studies.execution.messages import Finished
from accord.studies.plan import Cell, Description, Plan
from accord.studies.store import database
from accord.studies.store.reader import METRICS_KEY, SOURCE_KEY, MissingValues, missing_values
from accord.studies.versions import SERVERS, completes, differences, differs_only_in

_FORMAT_1_NAMES = {name: path for path, name in FORMAT_1_TRIALS.items()}
_SCAN = 512
"""Repetitions looked up at a time, so that memory does not grow with the study."""


@dataclass(frozen=True)
class Unrecorded:
    """A stored cell that may be today's, although its version is not."""

    id: int
    since: float
    """When the run of its first trial began, in seconds since 1970."""
    trials: list[tuple[int, int, str]]
    """The repetition, seed and rows of each that succeeded, or of each failure if none did."""
    is_edited: bool
    """Whether its version shows an edit. Otherwise it only lacks its code or its servers."""


class StoreWriter:
    def __init__(
        self,
        connection: sqlite3.Connection,
        plan: Plan,
        folder: Path,
        *,
        retry_failed: bool,
        rerun_changed: bool,
        metrics: Mapping[str, str] | None = None,
    ) -> None:
        self._spec = {**plan.spec, SOURCE_KEY: _from_store(plan.folder, folder)}
        self._metrics = dict(metrics or {})
        if metrics:
            self._spec[METRICS_KEY] = self._metrics
        self._is_measured = "error IS NULL" if retry_failed else "TRUE"
        self._connection, self._plan, self._rerun_changed = connection, plan, rerun_changed
        succeeded = "error IS NULL AND events IS NOT NULL" if plan.events else "error IS NULL"
        self._is_done = f"({succeeded})" if retry_failed else f"({succeeded} OR error IS NOT NULL)"
        self._unsaved: list[tuple[Any, ...]] = []
        self._unsaved_measurements: list[tuple[Any, ...]] = []

    def begin(self, descriptions: Sequence[Description]) -> list[int]:
        """Make the plan the store's current study, and return the ids of its cells.

        An older format is migrated in the same transaction, so a refused run leaves it as it was.
        """
        with self._connection:
            self._connection.execute("UPDATE cells SET position = NULL")
            database.migrate(self._connection)
            self._run = self._connection.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?)",
                (datetime.now(UTC).isoformat(), __version__, json.dumps(self._spec)),
            ).lastrowid
            pairs = enumerate(zip(self._plan.cells, descriptions, strict=True))
            return [self._enter(position, *pair) for position, pair in pairs]

    def unrecorded(
        self, cell: Cell, description: Description, metric_files: Collection[str]
    ) -> Unrecorded | None:
        stored = self._versions(cell)
        if any(version == description.version for _, version, _ in stored):
            return None
        for cell_id, version, has_results in stored:
            is_edited = differs_only_in(metric_files, version, description.version)
            if not ((is_edited and has_results) or completes(description.version, version)):
                continue
            (started,) = self._connection.execute(
                "SELECT min(started) FROM runs JOIN trials ON runs.id = run WHERE cell = ?",
                (cell_id,),
            ).fetchone()
            if started:
                trials = self._connection.execute(
                    "SELECT repetition, seed, rows FROM trials "
                    "WHERE cell = ? AND (error IS NULL) = ? ORDER BY repetition",
                    (cell_id, has_results),
                ).fetchall()
                since = datetime.fromisoformat(started).timestamp()
                return Unrecorded(cell_id, since, trials, is_edited)
        return None

    def record(self, cell: Unrecorded, description: Description) -> None:
        version = json.dumps(description.version, sort_keys=True)
        with self._connection:
            self._connection.execute(
                "UPDATE cells SET version = ? WHERE id = ?", (version, cell.id)
            )

    def count_done(self, cell: int, repetitions: int) -> int:
        query = f"SELECT count(*) FROM trials WHERE cell = ? AND repetition < ? AND {self._is_done}"
        return int(self._connection.execute(query, (cell, repetitions)).fetchone()[0])

    def pending(self, cell: int, repetitions: int) -> Iterator[int]:
        query = (
            "SELECT repetition FROM trials "
            f"WHERE cell = ? AND repetition >= ? AND repetition < ? AND {self._is_done}"
        )
        for start in range(0, repetitions, _SCAN):
            stop = min(start + _SCAN, repetitions)
            done = {row[0] for row in self._connection.execute(query, (cell, start, stop))}
            yield from (repetition for repetition in range(start, stop) if repetition not in done)

    def add(self, cell: int, repetition: int, seed: int, result: Finished) -> None:
        events = None if result.events is None else zlib.compress(result.events.encode(), 1)
        outcome = (result.seconds, result.error, result.traceback, result.rows, events)
        self._unsaved.append((cell, repetition, seed, self._run, *outcome))

    def unmeasured(self, cell: int, repetitions: int, names: Sequence[str]) -> Iterator[int]:
        """The repetitions that succeeded, and lack one of those metrics."""
        for start in range(0, repetitions if names else 0, _SCAN):
            stop = min(start + _SCAN, repetitions)
            lacking = (self._lacking(cell, start, stop, name) for name in names)
            yield from sorted(set[int]().union(*lacking))

    def to_measure(self, cell: int, repetition: int, names: Sequence[str]) -> dict[str, Any]:
        """A trial's rows and any events, with the names of the metrics that it lacks."""
        rows, events = self._connection.execute(
            "SELECT rows, events FROM trials WHERE cell = ? AND repetition = ?", (cell, repetition)
        ).fetchone()
        return {
            "names": [n for n in names if self._lacking(cell, repetition, repetition + 1, n)],
            "rows": json.loads(rows),
            "events": events and json.loads(zlib.decompress(events)),
        }

    def add_measurement(
        self, cell: int, repetition: int, name: str, games: Sequence[dict[str, Any]]
    ) -> None:
        """Each of the trial's games has the metric's `values` by column, or an `error`."""
        error = next((game["error"] for game in games if "error" in game), None)
        rows = json.dumps([game.get("values", {}) for game in games], separators=(",", ":"))
        self._unsaved_measurements.append((cell, self._metrics[name], repetition, error, rows))

    def commit(self) -> None:
        """A trial is one row, so it is stored whole or not at all. No failure replaces a result."""
        with self._connection:
            self._connection.executemany(
                "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (cell, repetition) DO UPDATE SET "
                "(run, seconds, error, traceback, rows, events) = (excluded.run, excluded.seconds, "
                "excluded.error, excluded.traceback, excluded.rows, excluded.events) "
                "WHERE excluded.error IS NULL OR trials.error IS NOT NULL",
                self._unsaved,
            )
            # A trial that ran again may have gone differently.
            self._connection.executemany(
                "DELETE FROM measurements WHERE cell = ? AND repetition = ?",
                (trial[:2] for trial in self._unsaved if trial[5] is None),
            )
            self._connection.executemany(
                "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?, ?)",
                self._unsaved_measurements,
            )
        self._unsaved.clear()
        self._unsaved_measurements.clear()

    def tally(self) -> tuple[int, int, int]:
        """Trials that failed, that are not part of the study, and that lack their events."""
        failed, aside, bare = self._connection.execute(
            "SELECT total(inside AND error IS NOT NULL), total(NOT inside), "
            "total(inside AND error IS NULL AND bare) FROM ("
            "SELECT error, events IS NULL AS bare, "
            "position IS NOT NULL AND repetition < repetitions AS inside "
            "FROM trials JOIN cells ON cells.id = cell)"
        ).fetchone()
        return int(failed), int(aside), int(bare) if self._plan.events else 0

    def missing_values(self) -> list[MissingValues]:
        return missing_values(self._connection, self._metrics)

    def _lacking(self, cell: int, start: int, stop: int, name: str) -> list[int]:
        found = self._connection.execute(
            "SELECT repetition FROM trials WHERE cell = ? AND repetition >= ? AND repetition < ? "
            "AND error IS NULL AND NOT EXISTS (SELECT 1 FROM measurements WHERE cell = trials.cell "
            f"AND repetition = trials.repetition AND metric = ? AND {self._is_measured})",
            (cell, start, stop, self._metrics[name]),
        )
        return [repetition for (repetition,) in found]

    def _identity(self, cell: Cell) -> str:
        return json.dumps(
            {"trial": cell.trial, "config": cell.config, "seed": self._plan.seed}, sort_keys=True
        )

    def _versions(self, cell: Cell) -> list[tuple[int, dict[str, Any], bool]]:
        """The newest first, each with its cell's id and whether any of its trials succeeded."""
        former = replace(cell, trial=_FORMAT_1_NAMES.get(cell.trial, cell.trial))
        stored = self._connection.execute(
            "SELECT id, version, "
            "EXISTS (SELECT 1 FROM trials WHERE cell = cells.id AND error IS NULL) "
            "FROM cells WHERE identity IN (?, ?) ORDER BY id DESC",
            (self._identity(cell), self._identity(former)),
        )
        return [(key, json.loads(text), bool(results)) for key, text, results in stored]

    def _enter(self, position: int, cell: Cell, description: Description) -> int:
        identity = self._identity(cell)
        version = json.dumps(description.version, sort_keys=True)
        if not self._rerun_changed:
            self._refuse_change(cell, description.version)
        (cell_id,) = self._connection.execute(
            "INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (identity, version) DO UPDATE SET labels = excluded.labels, "
            "position = excluded.position, repetitions = excluded.repetitions RETURNING id",
            (
                identity,
                version,
                json.dumps(description.columns),
                json.dumps(cell.labels),
                position,
                cell.repetitions,
            ),
        ).fetchone()
        return int(cell_id)

    def _refuse_change(self, cell: Cell, version: dict[str, Any]) -> None:
        stored = self._versions(cell)
        with_results = [old for _, old, has_results in stored if has_results]
        if not with_results or any(old == version for _, old, _ in stored):
            return
        before, after = (each.get(SERVERS, {}) for each in (with_results[0], version))
        usual = (m for m in before if m.startswith("openai:") and not Route.parse(m).server)
        has_moved = any(before[model] != after.get(model) for model in usual)
        raise InputError(
            f"{self._plan.name}: the stored results come from another version of "
            f"{differences(with_results[0], version)}. Add --rerun-changed to run those trials "
            "afresh (the old results stay in the store, apart), or choose another --out."
            + " If the same server has only moved, set ACCORD_SERVER to its old address."
            * has_moved
        )


def _from_store(source: Path, store: Path) -> str:
    """Relative, so that it holds when both are moved together."""
    try:
        return Path(os.path.relpath(source.resolve(), store.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return str(source.resolve())
