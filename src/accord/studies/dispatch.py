"""Hands a study's trials to an executor in batches, and their results to the store."""

import json
import queue
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice
from typing import Any

from accord.core.progress import terminal_bar
from accord.language.errors import ModelError
from accord.studies.execution.executors import Collect, Executor
from accord.studies.execution.messages import Batch, Finished, Task
from accord.studies.execution.values import compact
from accord.studies.plan import MEASURED, trial_seed
from accord.studies.store import database
from accord.studies.store.writer import StoreWriter

_BATCH_SECONDS = 0.2
_LARGEST_BATCH = 1000
_COMMIT_SECONDS = 0.25
_LAST_COMMIT_SECONDS = 2


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    slots: int
    seconds_left: float | None


@dataclass(eq=False)
class TrialQueue:
    """One cell's trials still to run, and how long its finished ones took."""

    writer: StoreWriter
    cell: int
    task: Task
    version: dict[str, Any]
    pending: Iterator[int]
    left: int
    most_calls: int | None
    """To a model at once, from all workers together."""
    ran: int = 0
    seconds: float = 0.0

    def take(self, slots: int) -> list[int]:
        """Batches grow as the pace becomes known, and shrink so that no slot idles at the end."""
        by_time = _BATCH_SECONDS * self.ran / max(self.seconds, 1e-9)
        size = min(by_time, 4 * self.ran, self.left / (2 * slots), _LARGEST_BATCH)
        return list(islice(self.pending, max(1, int(size))))

    def task_for(self, repetitions: Sequence[int], seeds: Sequence[int]) -> Task:
        return self.task

    def save(self, task: Task, repetition: int, seed: int, result: Finished) -> None:
        if MEASURED in self.version:
            rows = json.loads(result.rows)
            self._save_measurements(repetition, [json.loads(row.pop()) for row in rows])
            result = result._replace(rows=compact(rows))
        self.writer.add(self.cell, repetition, seed, result)

    def _save_measurements(self, repetition: int, games: list[dict[str, Any]]) -> None:
        for name in games[0] if games else ():
            self.writer.add_measurement(self.cell, repetition, name, [each[name] for each in games])


class MeasurementQueue(TrialQueue):
    """One cell's stored trials that lack some of the study's metrics."""

    def task_for(self, repetitions: Sequence[int], seeds: Sequence[int]) -> Task:
        names = to_measure(self.version)
        stored = {
            str(seed): self.writer.to_measure(self.cell, repetition, names)
            for repetition, seed in zip(repetitions, seeds, strict=True)
        }
        return replace(self.task, config={**self.task.config, "stored": stored}, events=False)

    def save(self, task: Task, repetition: int, seed: int, result: Finished) -> None:
        games = [json.loads(row[-1]) for row in json.loads(result.rows)]
        names = task.config["stored"][str(seed)]["names"]
        self._save_measurements(repetition, games or [{n: {"error": result.error} for n in names}])


def to_measure(version: dict[str, Any]) -> list[str]:
    """The names of a task's metrics, without those that its trial's own rows hold."""
    return [name for name, each in version.get(MEASURED, {}).items() if not each["is_column"]]


class Dispatch:
    """Takes the cells in turn, with a bounded number of batches under way."""

    def __init__(
        self,
        seed: int,
        total: int,
        queues: list[TrialQueue],
        executor: Executor,
        writer: StoreWriter,
        show: Callable[[Progress], None],
    ) -> None:
        self._seed, self._queues, self._executor = seed, queues, executor
        self._writer, self._show = writer, show
        self._total = total
        self._waiting = deque(each for each in queues if each.left)
        self._finished: queue.SimpleQueue[tuple[TrialQueue, list[int], Batch, Collect]] = (
            queue.SimpleQueue()
        )
        self._under_way = self._calls_granted = 0
        self._unsent = sum(each.left for each in queues)
        self._stopped: ModelError | None = None

    def run(self) -> None:
        try:
            self._run()
        except BaseException:
            database.skip_if_locked(self._writer.commit, _LAST_COMMIT_SECONDS)
            raise
        database.retry_while_locked(self._writer.commit)

    def _run(self) -> None:
        while True:
            slots = self._executor.slots()
            database.skip_if_locked(self._writer.commit)
            self._show(self._progress(slots))
            deadline = time.monotonic() + _COMMIT_SECONDS
            while (wait := deadline - time.monotonic()) > 0:
                self._submit(max(slots, 1))
                if not self._under_way:
                    self._show(self._progress(slots))
                    if self._stopped:
                        raise self._stopped
                    return
                self._receive(wait)

    def _submit(self, slots: int) -> None:
        while self._waiting and self._under_way < 2 * slots:
            source, share = self._waiting[0], None
            if source.most_calls:
                # Granted batch by batch, since a cluster's workers come and go.
                sharing = min(slots, self._under_way + self._unsent)
                share = max(source.most_calls // max(sharing, 1), 1)
                if self._calls_granted + share > source.most_calls:
                    return
            self._waiting.popleft()
            if repetitions := source.take(slots):
                self._waiting.append(source)
                self._send(source, repetitions, share)

    def _send(self, source: TrialQueue, repetitions: list[int], share: int | None) -> None:
        seeds = [trial_seed(self._seed, repetition) for repetition in repetitions]
        batch = Batch(source.task_for(repetitions, seeds), source.version, seeds, share)
        self._executor.submit(
            batch, lambda collect: self._finished.put((source, repetitions, batch, collect))
        )
        self._under_way += 1
        self._unsent -= len(seeds)
        self._calls_granted += share or 0

    def _receive(self, wait: float) -> None:
        try:
            source, repetitions, batch, collect = self._finished.get(timeout=wait)
        except queue.Empty:
            return
        self._under_way -= 1
        self._calls_granted -= batch.concurrency or 0
        try:
            results = collect()
        except ModelError as error:  # Other workers finish first, so no paid reply is lost.
            self._stopped = self._stopped or error
            self._waiting.clear()
            return
        for repetition, seed, result in zip(repetitions, batch.seeds, results, strict=True):
            source.save(batch.task, repetition, seed, result)
            source.left -= 1
            source.ran += 1
            source.seconds += result.seconds

    def _progress(self, slots: int) -> Progress:
        """Each cell is timed apart, since one can be a thousand times slower than the next."""
        paces = [each.seconds / each.ran for each in self._queues if each.ran]
        seconds_left = None
        if paces and slots:
            slowest = max(paces)  # Cells that have not reported yet tend to be the slow ones.
            work = (
                each.left * (each.seconds / each.ran if each.ran else slowest)
                for each in self._queues
            )
            seconds_left = sum(work) / slots
        done = self._total - sum(each.left for each in self._queues)
        return Progress(done, self._total, slots, seconds_left)


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """Shows a study's progress in the terminal, with the time that is left."""
    with terminal_bar("Checking the study") as show:
        yield lambda now: show(
            f"{now.done:,} of {now.total:,} trials, {_outlook(now)}", now.done, now.total
        )


def _outlook(progress: Progress) -> str:
    if progress.done == progress.total:
        return "nothing left to run"
    if not progress.slots:
        return "waiting for workers"
    if progress.seconds_left is None:
        return "starting"
    return f"about {timedelta(seconds=round(progress.seconds_left))} left"
