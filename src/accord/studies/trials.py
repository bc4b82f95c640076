"""From a trial's name to the trial."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from accord.api.experiments import TRIALS
from accord.core.errors import InputError, quote
from accord.core.events import to_json
from accord.core.registry import check_complete
from accord.core.trial import ColumnType, Record, Trial
from accord.studies.measuring import MeasuredTrial
from accord.studies.plan import MEASURED, is_reserved
from accord.studies.sources import Sources
from accord.studies.survey import SURVEY, SurveyTrial


def load_trial(name: str, config: Mapping[str, Any]) -> Trial:
    """Within `registered_only`, it refuses a name that would import a user's module."""
    kind = TRIALS.factory(name)
    if not (isinstance(kind, type) and issubclass(kind, Trial)):
        raise InputError(f"{quote(name)} is not a trial: subclass accord.Trial.")
    check_complete(name, kind)
    return kind(config)


def runnable_trial(name: str, config: Mapping[str, Any]) -> Trial:
    """The trial as a worker runs it."""
    if name == SURVEY:
        return SurveyTrial(config)
    if name == MEASURED:
        return MeasuredTrial(runnable_trial(config["trial"], config["config"]), config)
    if TRIALS.module_of(name) is None:
        return load_trial(name, config)
    sources = Sources([(TRIALS, name)], _texts(config))
    return _UsersTrial(name, load_trial(name, config), sources)


class _UsersTrial(Trial):
    """A user's trial, with its answers checked and its code and files added to its version."""

    def __init__(self, name: str, trial: Trial, sources: Sources) -> None:
        super().__init__(trial.config)
        self._name, self._trial, self._sources = name, trial, sources

    def version(self) -> dict[str, Any]:
        given = self._trial.version
        own = given() if callable(given) else given
        parts = own if isinstance(own, dict) else {self._name: own}
        return {**to_json(parts), **self._sources.version()}

    def columns(self) -> dict[str, ColumnType]:
        columns = self._trial.columns()
        if not (isinstance(columns, dict) and all(isinstance(key, str) for key in columns)):
            raise InputError(
                f'{self._name}: columns() should return a dictionary like {{"score": "float"}}.'
            )
        for key, kind in columns.items():
            if kind not in get_args(ColumnType):
                raise InputError(
                    f'{self._name}: the type of the column {quote(key)} should be "int", "float" '
                    f'or "text", not {quote(kind)}.'
                )
            if is_reserved(key):
                raise InputError(
                    f"{self._name}: a study has its own column {quote(key)}. Rename yours."
                )
        return columns

    def run(self, seed: int) -> Iterator[Record]:
        columns, records, record = self.columns(), self._trial.run(seed), None
        for record in records if isinstance(records, Iterable) else [records]:
            if not isinstance(record, Record):
                raise TypeError(f"run() should yield accord.Record, not {quote(record)}.")
            if unknown := [key for key in record.metrics if key not in columns]:
                raise ValueError(f"columns() does not list {quote(unknown[0])}.")
            yield record
        if record is None:
            raise ValueError("run() yielded no record.")

    def check(self, seed: int) -> None:
        self._trial.check(seed)

    def warm_up(self) -> None:
        self._trial.warm_up()

    def edited_at(self) -> float:
        return self._sources.code.edited_at()


def _texts(value: Any) -> list[str]:
    """The strings in a JSON value. Any of them may name a file, a model or a user's class."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []
