"""The policy on model calls that a study's workers follow, and the budget that they share."""

import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from accord.language.policy import Meter, in_force

CACHE_NAME = "replies.sqlite"


def cache_of(folder: Path) -> bool | Path:
    """A study keeps its replies beside its results, unless the policy says otherwise."""
    cache = in_force()[0].cache
    return folder.absolute() / CACHE_NAME if cache is True else cache


class Allowance:
    def __init__(self, folder: Path, cache: bool | Path, jobs: int) -> None:
        policy, self._spent = in_force()
        self._file = folder.absolute() / f".spent-{uuid.uuid4().hex}"
        before = self._spent.to_dict()
        shares = {
            "cache": cache,
            "concurrency": policy.concurrency and max(policy.concurrency // jobs, 1),
            "max_calls": policy.max_calls and max(policy.max_calls - before["calls"], 0),
            "max_total_tokens": policy.max_total_tokens
            and max(policy.max_total_tokens - before["tokens"], 0),
        }
        terms = policy.model_copy(update=shares).model_dump(mode="json")
        self.for_workers: dict[str, Any] = {"policy": terms, "meter": str(self._file)}

    @contextmanager
    def settled(self) -> Iterator[None]:
        """At the end, add what the workers spent to the caller's own count."""
        try:
            yield
        finally:
            if self._file.exists():
                with closing(Meter(self._file)) as shared:
                    self._spent.add(**shared.to_dict())
                self._file.unlink()
