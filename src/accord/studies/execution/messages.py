"""What passes between the runner and the processes that run trials."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Task:
    """One cell's trial, with what a process needs to find it."""

    trial: str
    config: dict[str, Any]
    folders: list[str]
    """The first is the working folder. Users' modules are looked for in each."""
    timeout_seconds: float
    events: bool
    model_budget: dict[str, Any] | None = None
    """The policy on model calls, and the file in which workers count them."""
    own_code: bool = True
    """Whether its specs may name code. Those of a store from someone else may not."""

    @property
    def is_offline(self) -> bool:
        return bool(self.model_budget and self.model_budget["policy"]["offline"])


@dataclass(frozen=True)
class Batch:
    task: Task
    version: dict[str, Any]
    seeds: list[int]
    concurrency: int | None = None
    """Its share of the calls to a model that may be under way."""


class Finished(NamedTuple):
    """One trial's result. The JSON is left as text, since the runner only stores it."""

    seconds: float
    rows: str
    events: str | None = None
    error: str | None = None
    traceback: str | None = None
