"""A metric: a number measured from a finished game, or one for each seat."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from accord.core.events import Event
from accord.core.trial import ColumnType, Record


class Metric(ABC):
    """A function of a finished game. A plain function serves as well, unless it has parameters."""

    name: str = ""
    """Of its column. By default, the name that the study gives it, without any module."""

    @abstractmethod
    def __call__(self, game: Record) -> Any:
        """A number, or None where there is none.

        A list has one for each seat, and makes the columns NAME_0, NAME_1 and so on.
        A dictionary makes the columns NAME_KEY.
        """


class FunctionMetric(Metric):
    """A function as a Metric, with the columns that it makes in a trial's own rows."""

    def __init__(
        self,
        function: Callable[[Record], Any],
        name: str,
        kind: ColumnType | Mapping[str, ColumnType] = "float",
        *,
        per_seat: bool = False,
    ) -> None:
        """The kind is that of its value, or of each entry if that is a dictionary."""
        self._function, self.name, self._kind, self._per_seat = function, name, kind, per_seat
        self.__doc__ = function.__doc__

    def __call__(self, game: Record) -> Any:
        return self._function(game)

    def columns(self, seats: int) -> dict[str, ColumnType]:
        return flattened(self.name, [self._kind] * seats if self._per_seat else self._kind)


def metric(
    kind: ColumnType = "float", *, per_seat: bool = False
) -> Callable[[Callable[[Record], Any]], FunctionMetric]:
    """Decorates a function as a metric of the same name."""
    return lambda function: FunctionMetric(function, function.__name__, kind, per_seat=per_seat)


def entries_of(attribute: str, names: Iterable[str]) -> tuple[FunctionMetric, ...]:
    """A metric for each count in a dictionary that a result has, or has None for."""

    def entry(name: str) -> Callable[[Record], int | None]:
        return lambda game: (getattr(game.result, attribute) or {}).get(name)

    return tuple(FunctionMetric(entry(name), name, "int") for name in names)


def event_count(name: str, is_counted: Callable[[Event], bool]) -> FunctionMetric:
    return FunctionMetric(lambda game: sum(map(is_counted, game.events)), name, "int")


def columns_of(metrics: Iterable[FunctionMetric], seats: int) -> dict[str, ColumnType]:
    return {key: kind for each in metrics for key, kind in each.columns(seats).items()}


def values_of(metrics: Iterable[Metric], game: Record) -> dict[str, Any]:
    """By column."""
    values: dict[str, Any] = {}
    for each in metrics:
        values |= flattened(each.name, each(game))
    return values


def flattened(name: str, value: Any) -> dict[str, Any]:
    """A metric's value, by column."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if not isinstance(value, list | tuple | dict):
        return {name: value}
    values: dict[str, Any] = {}
    for key, part in value.items() if isinstance(value, Mapping) else enumerate(value):
        values |= flattened(f"{name}_{key}", part)
    return values
