"""Stored results that have no record of their code or server, as release 0.1 left them."""

import json
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path

from accord.language.wrappers.cache import ReplyStore
from accord.studies.execution.messages import Batch, Finished, Task
from accord.studies.plan import Cell, Description
from accord.studies.store.writer import StoreWriter
from accord.studies.versions import SERVERS

_SAMPLE = 20


def adopt(
    writer: StoreWriter,
    cell: Cell,
    description: Description,
    task: Task,
    run: Callable[[Batch], list[Finished]],
    cache: bool | Path,
) -> None:
    """Give the cell's results today's version, unless the code now plays them differently."""
    unrecorded = writer.unrecorded(cell, description)
    if unrecorded is None:
        return
    # An edit may change any one trial, so all are played again. Release 0.1 could also take a
    # model's thinking for its answer, which the first few trials show from the cache.
    can_replay = SERVERS in description.version and isinstance(cache, Path) and cache.exists()
    is_edited = description.edited_at > unrecorded.since
    for seed, rows in islice(unrecorded.trials, None if is_edited else _SAMPLE * can_replay):
        [again] = run(Batch(task, description.version, [seed]))
        if json.loads(again.rows) != json.loads(rows):
            return
    if isinstance(cache, Path) and cache.exists():
        # Now, since a finished study asks for no reply, and another server might come first.
        with closing(ReplyStore(cache, read_only=False)) as replies:
            for model, server in description.version.get(SERVERS, {}).items():
                replies.claim(model, server)
    writer.record(unrecorded, description)
