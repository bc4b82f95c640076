"""Stored results that may be today's, although their version is not.

Release 0.1 kept no record of code or servers. And a metric may share its file with an agent, so
that an edit to the one looks like an edit to the other.
"""

import json
from collections.abc import Callable, Collection
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from accord.language.wrappers.cache import ReplyStore
from accord.studies.execution.messages import Batch, Finished, Task
from accord.studies.plan import Cell, Description, same_row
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
    metric_files: Collection[str],
) -> None:
    """Give the cell's results today's version, unless the code now plays them differently."""
    unrecorded = writer.unrecorded(cell, description, metric_files)
    if unrecorded is None:
        return
    # An edit may change any one trial, so all are played again. Release 0.1 could also take a
    # model's thinking for its answer, which the first few trials show from the cache.
    can_replay = SERVERS in description.version and isinstance(cache, Path) and cache.exists()
    is_edited = unrecorded.is_edited or description.edited_at > unrecorded.since
    sample = islice(unrecorded.trials, None if is_edited else _SAMPLE * can_replay)
    for repetition, seed, rows in sample:
        [again] = run(Batch(task, description.version, [seed]))
        old, new = json.loads(rows), json.loads(again.rows)
        if len(old) != len(new) or not all(map(partial(same_row, description.columns), old, new)):
            return
        if unrecorded.is_edited and again.events:
            kept = writer.to_measure(unrecorded.id, repetition, ())["events"]
            if kept and kept != json.loads(again.events):
                return
    if isinstance(cache, Path) and cache.exists():
        # Now, since a finished study asks for no reply, and another server might come first.
        with closing(ReplyStore(cache, read_only=False)) as replies:
            for model, server in description.version.get(SERVERS, {}).items():
                replies.claim(model, server)
    writer.record(unrecorded, description)
