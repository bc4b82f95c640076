"""The unit of an experiment. The runner and the store know nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from accord.core.events import Event

ColumnType = Literal["int", "float", "text"]


@dataclass(frozen=True, slots=True)
class Record:
    metrics: Mapping[str, Any]
    events: Iterable[Event] = ()


class Trial(ABC):
    """A versioned function from (config, seed) to events and metrics. The config is JSON."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config

    @abstractmethod
    def version(self) -> dict[str, Any]:
        """Everything besides config and seed that decides the result, part by part."""

    @abstractmethod
    def columns(self) -> dict[str, ColumnType]:
        """The metrics of each record."""

    @abstractmethod
    def run(self, seed: int) -> Iterator[Record]:
        """One record, or one for each game of a series. Each has the time limit to itself."""

    def edited_at(self) -> float:
        """When the user's code that it runs was last edited, in seconds since 1970."""
        return 0

    def warm_up(self) -> None:  # noqa: B027 - optional to override
        """Import and compile, once in each process and outside the time limit."""

    def check(self, seed: int) -> None:  # noqa: B027 - optional to override
        """Raise InputError for a mistake in the config that shows without running the trial."""
