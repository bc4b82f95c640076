"""A worker's side of a study's metrics: measuring games as they are played, or from the store.

Their values travel in an extra column of each row, which the runner stores apart from the trial.
So a trial's identity and version never depend on a metric.
"""

import hashlib
import inspect
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from accord.api.experiments import METRICS
from accord.core.errors import InputError, quote
from accord.core.events import Event
from accord.core.metric import FunctionMetric, Metric, flattened
from accord.core.seeds import SeededGlobals, derive_seed
from accord.core.specs import parse_spec
from accord.core.trial import ColumnType, Record, Trial
from accord.language.errors import ModelError
from accord.language.policy import Meter, ModelPolicy, applied
from accord.studies.execution.values import compact, error_line, row_of
from accord.studies.plan import MEASURED, game_seed, is_reserved, same_row
from accord.studies.sources import Sources
from accord.studies.store.reader import events_from
from accord.studies.versions import CODE


@dataclass(frozen=True)
class _Named:
    """A metric that a study names."""

    spec: str
    metric: Metric
    sources: Sources

    @classmethod
    def of(cls, text: str) -> "_Named":
        spec, sources = parse_spec(text), Sources([(METRICS, text)])
        found, name = sources.factories[spec.name], spec.name.rpartition(":")[2].replace("-", "_")
        if isinstance(found, type):
            found = METRICS.build(text)
        elif spec.parameters:
            raise InputError(
                f"{quote(text)}: a function takes no parameters. Subclass accord.Metric for those."
            )
        else:
            try:
                inspect.signature(found).bind(None)
            except TypeError:
                raise InputError(f"{quote(text)} should take one argument: the game.") from None
        own_name = found.name if isinstance(found, Metric) else ""
        return cls(text, FunctionMetric(found, own_name or name), sources)

    def key(self) -> str:
        """Its values are stored under this, so that an edit has them measured afresh."""
        versions = [str(getattr(each, "version", 1)) for each in self.sources.factories.values()]
        parts = json.dumps([self.spec, versions, self.sources.version()], sort_keys=True)
        return hashlib.sha256(parts.encode()).hexdigest()[:16]


class _NotStored(BaseException):
    """A metric read what only a replay can give. Its own `except Exception` must not hide that."""


class StoredRecord(Record):
    def __init__(self, metrics: Mapping[str, Any], events: list[Event] | None) -> None:
        super().__init__(metrics, _Absent() if events is None else events)

    @property
    def result(self) -> Any:
        raise _NotStored


class _Absent:
    """In place of events that were not kept."""

    def _refuse(self, *arguments: object) -> Any:
        raise _NotStored

    __iter__ = __len__ = __getitem__ = _refuse


class MeasuredTrial(Trial):
    """A trial with the config's `metrics`. If that has `stored` games, it measures only those."""

    def __init__(self, trial: Trial, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        self._trial, self._columns = trial, trial.columns()
        self._named: dict[str, _Named] = {}
        for named in map(_Named.of, config["metrics"]):
            name = named.metric.name
            if name in self._named:
                raise InputError(
                    f"metrics: {quote(self._named[name].spec)} and {quote(named.spec)} both make "
                    f"the column {quote(name)}. Give one another `name`."
                )
            if not self._is_column(named) and (self._is_taken(name) or self._is_taken(f"{name}_0")):
                raise InputError(
                    f"metrics: the study has its own column {quote(name)}. "
                    f"Rename {quote(named.spec)}."
                )
            self._named[name] = named

    def version(self) -> dict[str, Any]:
        metrics = {
            name: {
                "key": named.key(),
                "files": list(named.sources.version().get(CODE, ())),
                "is_column": self._is_column(named),
            }
            for name, named in self._named.items()
        }
        return {**self._trial.version(), MEASURED: metrics}

    def columns(self) -> dict[str, ColumnType]:
        return {**self._columns, MEASURED: "text"}

    def check(self, seed: int) -> None:
        self._trial.check(seed)

    def warm_up(self) -> None:
        self._trial.warm_up()

    def edited_at(self) -> float:
        return self._trial.edited_at()

    def run(self, seed: int) -> Iterator[Record]:
        if "stored" in self.config:
            yield from self._from_store(seed, **self.config["stored"][str(seed)])
            return
        names = [name for name, named in self._named.items() if not self._is_column(named)]
        for number, record in enumerate(self._trial.run(seed)):
            game = Record(record.metrics, list(record.events), record.result)
            found = {name: self._measure(name, self._copy(game), seed, number) for name in names}
            yield Record({**record.metrics, MEASURED: compact(found)}, game.events)

    def _from_store(
        self, seed: int, names: Sequence[str], rows: list[list[Any]], events: list[Any] | None
    ) -> Iterator[Record]:
        replay = _Replay(self._trial, seed, rows, self.config["replies"])
        for number, row in enumerate(rows):
            found = {}
            for name in names:
                kept = None if events is None else events_from(deepcopy(events[number]))
                game = StoredRecord(dict(zip(self._columns, row, strict=True)), kept)
                try:
                    found[name] = self._measure(name, game, seed, number)
                except _NotStored:
                    again = self._restored(events, row, seed, number) or replay.game(number)
                    if isinstance(again, str):
                        found[name] = {"error": again}
                    else:
                        found[name] = self._measure(name, self._copy(again), seed, number)
            yield Record({MEASURED: compact(found)})

    def _restored(
        self, events: list[Any] | None, row: list[Any], seed: int, number: int
    ) -> Record | None:
        """The game with its result, if its kept events lead to the stored row."""
        with suppress(Exception):  # A replay is tried next, and says why if it fails too.
            kept = events and events_from(deepcopy(events[number]))
            record = self._trial.restore(kept, seed, number) if kept else None
            if record and same_row(self._columns, row_of(record.metrics, self._columns), row):
                return record
        return None

    def _copy(self, game: Record) -> Record:
        """As the store would give it, and so that a metric cannot change what is stored."""
        metrics = dict(zip(self._columns, row_of(game.metrics, self._columns), strict=True))
        return Record(metrics, events_from(event.to_dict() for event in game.events), game.result)

    def _measure(self, name: str, game: Record, seed: int, number: int) -> dict[str, Any]:
        """Its values by column, or its error, which is no fault of the trial."""
        try:
            # Its draws must not move those of the series' next game.
            with SeededGlobals(derive_seed(game_seed(seed, number), "metric")):
                value = self._named[name].metric(game)
            values = {} if value is None else flattened(name, value)
            for column in filter(self._is_taken, values):
                raise InputError(f"The study has its own column {quote(column)}.")
            return {"values": {key: _number(key, value) for key, value in values.items()}}
        except ModelError:
            raise
        except (Exception, SystemExit) as error:
            return {"error": error_line(error)}

    def _is_column(self, named: _Named) -> bool:
        """Whether it is a built-in that the trial's own rows already hold."""
        name = named.metric.name
        is_held = name in self._columns or f"{name}_0" in self._columns
        return is_held and named.spec.lower() in METRICS.built_in

    def _is_taken(self, column: str) -> bool:
        return is_reserved(column) or column in self.config["labels"] or column in self._columns


class _Replay:
    """A stored trial, played again offline as far as is needed, and checked against its rows."""

    def __init__(self, trial: Trial, seed: int, rows: list[list[Any]], replies: str) -> None:
        self._trial, self._rows = trial, rows
        self._policy = ModelPolicy(offline=True, cache=Path(replies))
        self._records = self._play(seed)
        self._played, self._latest = 0, Record({})
        self._fault = "" if trial.is_repeatable else "Its trial is not repeatable."

    def _play(self, seed: int) -> Iterator[Record]:
        yield from self._trial.run(seed)

    def game(self, number: int) -> Record | str:
        """The record, or why there is none."""
        columns = self._trial.columns()
        while not self._fault and self._played <= number:
            try:
                with applied(self._policy, Meter()):
                    record = next(self._records)
                    self._latest = Record(record.metrics, list(record.events), record.result)
                if not same_row(columns, row_of(record.metrics, columns), self._rows[self._played]):
                    self._fault = "From the same seed, it ended differently."
            except Exception as error:
                self._fault = error_line(error)
            self._played += 1
        if not self._fault:
            return self._latest
        return f"The game is not stored whole, and cannot be played again: {self._fault}"


def _number(column: str, value: Any) -> float | None:
    if value is not None and not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"{column} should be a finite number or None, not {quote(value)}.")
    return None if value is None else float(value)
