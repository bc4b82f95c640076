"""The policy on model calls that a study's workers follow, and the limits that they share."""

import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from accord.language.backends import registry
from accord.language.policy import Meter, current_policy
from accord.studies.versions import SERVERS

CACHE_NAME = "replies.sqlite"


def cache_of(folder: Path) -> bool | Path:
    """A study keeps its replies beside its results, unless the policy says otherwise."""
    cache = current_policy()[0].cache
    return folder.absolute() / CACHE_NAME if cache is True else cache


def most_calls_at_once(version: dict[str, Any]) -> int | None:
    """The cap that all workers share while they run such trials.

    Without --concurrency, only a server has one: each process has its own copy of an hf: model.
    """
    served = (model for model in version.get(SERVERS, ()) if model.startswith("openai:"))
    usual = min((registry.backend_for(model).concurrency for model in served), default=None)
    return current_policy()[0].concurrency or usual


class ModelBudget:
    """What is left of the caller's limits on calls and tokens, counted in a file for workers."""

    def __init__(self, folder: Path, cache: bool | Path) -> None:
        policy, self._spent = current_policy()
        self._file = folder.absolute() / f".spent-{uuid.uuid4().hex}"
        before = self._spent.to_dict()
        shares = {
            "cache": cache,
            "max_calls": policy.max_calls and max(policy.max_calls - before["calls"], 0),
            "max_total_tokens": policy.max_total_tokens
            and max(policy.max_total_tokens - before["tokens"], 0),
        }
        self._policy = policy.model_copy(update=shares)
        terms = self._policy.model_dump(mode="json")
        self.for_workers: dict[str, Any] = {"policy": terms, "meter": str(self._file)}

    def open(self) -> None:
        """Make the file that counts a budget. A worker that cannot see it will not spend."""
        if self._policy.has_budget:
            with closing(Meter(self._file)) as shared:
                shared.add()

    @contextmanager
    def settled(self) -> Iterator[None]:
        """At the end, add what the workers spent to the caller's own count."""
        try:
            yield
        finally:
            if self._file.exists():
                try:
                    with closing(Meter(self._file)) as shared:
                        self._spent.add(**shared.to_dict())
                finally:
                    self._file.unlink()
