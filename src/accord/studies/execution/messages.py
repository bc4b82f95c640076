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
    allowance: dict[str, Any] | None = None
    """The policy on model calls, and the file in which workers count them."""


@dataclass(frozen=True)
class Batch:
    task: Task
    version: dict[str, Any]
    seeds: list[int]


class Finished(NamedTuple):
    """One trial's result. The JSON is left as text, since the runner only stores it."""

    seconds: float
    rows: str
    events: str | None = None
    error: str | None = None
    traceback: str | None = None
