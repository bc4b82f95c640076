"""Batches go to child processes, on this machine or under the workers of a Dask cluster."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Protocol

from accord.core.errors import InputError, StoppedError, quote
from accord.core.extras import require
from accord.studies.execution.messages import Batch, Finished
from accord.studies.execution.sandbox import Sandbox

Collect = Callable[[], list[Finished]]
"""Gives a finished batch's results, or raises what stopped it."""

_CONNECT_SECONDS = 10


class Executor(Protocol):
    def slots(self) -> int:
        """How many batches can run at once just now."""

    def submit(self, batch: Batch, done: Callable[[Collect], None]) -> None:
        """`done` is called from another thread."""


class _Local:
    def __init__(self, sandbox: Sandbox, threads: ThreadPoolExecutor, jobs: int) -> None:
        self._sandbox, self._threads, self._jobs = sandbox, threads, jobs

    def slots(self) -> int:
        return self._jobs

    def submit(self, batch: Batch, done: Callable[[Collect], None]) -> None:
        future = self._threads.submit(self._sandbox.run, batch)
        future.add_done_callback(lambda finished: done(finished.result))


@contextmanager
def local(sandbox: Sandbox, jobs: int) -> Iterator[Executor]:
    threads = ThreadPoolExecutor(jobs)
    try:
        yield _Local(sandbox, threads, jobs)
    finally:
        sandbox.close()
        threads.shutdown(cancel_futures=True)


_sandboxes: dict[str, Sandbox] = {}
"""On a Dask worker, one for each run, so that a later run imports users' code afresh."""


def _run_on_worker(run: str, batch: Batch) -> list[Finished]:
    return _sandboxes.setdefault(run, Sandbox()).run(batch)


def _close_on_worker(run: str) -> None:
    _sandboxes.setdefault(run, Sandbox()).close()


class _Dask:
    def __init__(self, client: Any) -> None:
        self._client, self.run, self._futures = client, uuid.uuid4().hex, set[Any]()

    def slots(self) -> int:
        with _cluster_errors():
            return sum(self._client.nthreads().values())

    def submit(self, batch: Batch, done: Callable[[Collect], None]) -> None:
        with _cluster_errors():
            future = self._client.submit(_run_on_worker, self.run, batch, pure=False)
        self._futures.add(future)  # Dask drops a task once nothing refers to it.
        future.add_done_callback(lambda finished: done(partial(self._collect, finished)))

    def _collect(self, future: Any) -> list[Finished]:
        self._futures.discard(future)
        with _cluster_errors():
            results: list[Finished] = future.result()
        return results


@contextmanager
def dask(address: str) -> Iterator[Executor]:
    distributed = require("distributed", extra="cluster")
    try:
        if address.startswith("http"):  # Dask would start a client that it cannot close.
            raise ValueError("that is a web page")
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"--scheduler: no Dask scheduler answers at {quote(address)} ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None
    executor = _Dask(client)
    try:
        yield executor
    finally:
        with suppress(Exception):  # Children that it misses leave by themselves when idle.
            client.run(_close_on_worker, executor.run, callback_timeout=_CONNECT_SECONDS)
        client.close()


@contextmanager
def _cluster_errors() -> Iterator[None]:
    try:
        yield
    except StoppedError:
        raise
    except (Exception, CancelledError) as error:
        raise StoppedError(f"The Dask cluster failed: {type(error).__name__}: {error}") from error
