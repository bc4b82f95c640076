"""Runs a plan's missing trials and stores them. It knows trials, and nothing of negotiation."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from accord.core.errors import InputError
from accord.core.progress import terminal_bar
from accord.core.workers import usable_cores
from accord.language.errors import ModelError
from accord.language.policy import current_policy
from accord.studies.execution import executors
from accord.studies.execution.executors import Collect, Executor
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox
from accord.studies.model_budget import ModelBudget, cache_of, most_calls_at_once
from accord.studies.plan import Description, Plan, trial_seed
from accord.studies.store import database
from accord.studies.store.adoption import adopt
from accord.studies.store.played_games import check_no_played_games
from accord.studies.store.writer import StoreWriter

_BATCH_SECONDS = 0.2
_LARGEST_BATCH = 1000
_COMMIT_SECONDS = 0.25
_LAST_COMMIT_SECONDS = 2


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    scheduler: str | None = None
    retry_failed: bool = False
    rerun_changed: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs >= 1):
            raise InputError(f"--jobs: should be a whole number from 1, not {self.jobs!r}.")
        if self.jobs and self.scheduler:
            raise InputError("With --scheduler, the cluster's workers set the pace. Drop --jobs.")


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    slots: int
    seconds_left: float | None


@dataclass(frozen=True)
class RunSummary:
    trials: int
    ran: int
    failed: int
    """In the whole study, whichever run they failed in."""
    set_aside: int
    """Stored trials that are no longer part of the study."""
    without_events: int
    """Trials that failed when run again for their events, and keep their earlier results."""

    @property
    def trouble(self) -> str | None:
        if self.failed:
            return (
                f"{self.failed:,} of {self.trials:,} trials failed. The report has their "
                "tracebacks, and --retry-failed runs them again."
            )
        if self.without_events:
            return (
                f"{self.without_events:,} trials failed when run again for their events. "
                "Their earlier results are kept."
            )
        return None


@dataclass(eq=False)
class _Queue:
    """One cell's trials still to run, and how long its finished ones took."""

    cell: int
    task: Task
    description: Description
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


def run_plan(
    plan: Plan, folder: Path, options: RunOptions, show: Callable[[Progress], None] | None = None
) -> RunSummary:
    """In a dry run, the trials run into a folder that is then thrown away."""
    cache = cache_of(folder)
    if not current_policy()[0].dry_run:
        return _run(plan, folder, cache, options, show)
    with TemporaryDirectory() as scratch:
        return _run(plan, Path(scratch), cache, RunOptions(options.jobs), show)


def _run(
    plan: Plan,
    folder: Path,
    cache: bool | Path,
    options: RunOptions,
    show: Callable[[Progress], None] | None,
) -> RunSummary:
    cores, policy = usable_cores(), current_policy()[0]
    # Each process holds its own copy of an embedded model, so one is the safe default.
    jobs = options.jobs or (1 if plan.uses_models else cores)
    jobs = min(jobs, policy.concurrency or jobs, sum(cell.repetitions for cell in plan.cells))
    budget, folders = ModelBudget(folder, cache), [str(plan.folder), str(Path.cwd())]
    terms = (folders, plan.timeout_seconds, plan.events, budget.for_workers)
    tasks = [Task(cell.trial, cell.config, *terms) for cell in plan.cells]
    threads = max(cores // jobs, 1) if plan.uses_models else 1
    with budget.settled(), closing(Sandbox(threads)) as sandbox:
        sandbox.warm_up(tasks[0], 1 if options.scheduler else jobs)
        descriptions = [_describe(sandbox, task, plan) for task in tasks]
        where = (
            executors.dask(options.scheduler)
            if options.scheduler
            else executors.local(sandbox, jobs)
        )
        with where as executor, database.writing(folder) as connection:
            database.retry_while_locked(lambda: database.check_whole(connection))
            check_no_played_games(connection, folder)
            budget.open()
            writer = StoreWriter(
                connection,
                plan,
                folder,
                retry_failed=options.retry_failed,
                rerun_changed=options.rerun_changed,
            )
            for each in zip(plan.cells, descriptions, tasks, strict=True):
                database.retry_while_locked(partial(adopt, writer, *each, sandbox.run, cache))
            queues = []
            for index, cell in enumerate(
                database.retry_while_locked(lambda: writer.begin(descriptions))
            ):
                count, description = plan.cells[index].repetitions, descriptions[index]
                pending, left = writer.pending(cell, count), count - writer.count_done(cell, count)
                most_calls = most_calls_at_once(description.version)
                queues.append(_Queue(cell, tasks[index], description, pending, left, most_calls))
            dispatch = _Dispatch(plan, queues, executor, writer, show or (lambda progress: None))
            try:
                dispatch.run()
            except BaseException:
                database.skip_if_locked(writer.commit, _LAST_COMMIT_SECONDS)
                raise
            database.retry_while_locked(writer.commit)
            return RunSummary(dispatch.total, sum(each.ran for each in queues), *writer.tally())


def _describe(sandbox: Sandbox, task: Task, plan: Plan) -> Description:
    try:
        return sandbox.describe(task, trial_seed(plan.seed, 0))
    except InputError as error:
        raise InputError(f"{plan.name}: {error}") from None


class _Dispatch:
    """Takes the cells in turn, with a bounded number of batches under way."""

    def __init__(
        self,
        plan: Plan,
        queues: list[_Queue],
        executor: Executor,
        writer: StoreWriter,
        show: Callable[[Progress], None],
    ) -> None:
        self._seed, self._queues, self._executor = plan.seed, queues, executor
        self._writer, self._show = writer, show
        self.total = sum(cell.repetitions for cell in plan.cells)
        self._waiting = deque(each for each in queues if each.left)
        self._finished: queue.SimpleQueue[tuple[_Queue, list[int], Batch, Collect]] = (
            queue.SimpleQueue()
        )
        self._under_way = self._calls_granted = 0
        self._unsent = sum(each.left for each in queues)
        self._stopped: ModelError | None = None

    def run(self) -> None:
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

    def _send(self, source: _Queue, repetitions: list[int], share: int | None) -> None:
        seeds = [trial_seed(self._seed, repetition) for repetition in repetitions]
        batch = Batch(source.task, source.description.version, seeds, share)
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
            self._writer.add(source.cell, repetition, seed, result)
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
        done = self.total - sum(each.left for each in self._queues)
        return Progress(done, self.total, slots, seconds_left)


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
