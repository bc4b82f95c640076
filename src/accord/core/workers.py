"""Child processes, and the one way in which Accord starts them, talks to them and ends them.

A worker is a fresh interpreter that never imports the caller's script. It ends with its parent,
however that dies, and takes along any processes that it started. The two exchange messages of
bytes on pipes of their own. If the worker crashes, Python's stack dump is the last thing it sends.
"""

import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

from accord.core.errors import AccordError

_Result = TypeVar("_Result")

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_ACCORDS_FOLDER = str(Path(__file__).parents[2])
_MARK = b"\0"
"""Stands before and after a message, and never in a stack dump."""
_LENGTH_BYTES = 8


class WorkerDiedError(AccordError):
    def __init__(self, status: int, dump: str) -> None:
        super().__init__(status, dump)
        self.status, self.dump = status, dump

    def __str__(self) -> str:
        return f"A worker process ended with status {self.status}. Try fewer jobs."


class Worker:
    """The parent's handle on a child that runs `module`, which makes a `Parent` first of all."""

    def __init__(self, module: str, threads: int = 1, errors: IO[bytes] | None = None) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={
                # A library puts its own variable first, which must not undo the user's general one.
                **dict.fromkeys(_THREAD_COUNTS, os.environ.get("OMP_NUM_THREADS") or str(threads)),
                **os.environ,
                "PYTHONPATH": os.pathsep.join(_import_path()),
                "PYTHONHASHSEED": "0",  # Or the order of a set would differ between processes.
                # Containers often set it, and clingo then writes a few bytes to a system call.
                "PYTHONUNBUFFERED": "",
            },
            start_new_session=True,  # Ctrl-C is for the parent, which then stops its children.
        )
        assert self.process.stdin
        assert self.process.stdout
        self._input, self.output = self.process.stdin, self.process.stdout

    def send(self, message: bytes) -> None:
        with suppress(OSError):  # If it is dead, `receive` says so.
            _write(self._input, message)

    def receive(self) -> bytes:
        try:
            return _read(self.output)
        except EOFError as end:
            dump = end.args[0] + self.output.read()
            raise WorkerDiedError(self.process.wait(), dump.decode(errors="replace")) from None

    def kill(self) -> None:
        """Any thread may call this."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()

    def close(self) -> None:
        self.kill()
        self.process.wait()
        for pipe in (self._input, self.output):
            with suppress(OSError):
                pipe.close()


class Parent:
    """The child's handle on its parent."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Take the pipes for ourselves, so that an agent's print or input cannot disturb them.
        incoming, self.output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        if sys.platform != "win32":  # A fork that kept the pipe open would hide our death.
            os.register_at_fork(after_in_child=lambda: os.dup2(nothing, self.output.fileno()))
        faulthandler.enable(self.output)
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def receive(self, patience: float | None = None) -> bytes:
        """The process ends if no message comes within that many seconds."""
        try:
            return self._messages.get(timeout=patience)
        except queue.Empty:
            _leave()

    def poll(self, seconds: float) -> bytes | None:
        """The next message, if it comes that soon."""
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return None

    def send(self, message: bytes) -> None:
        try:
            _write(self.output, message)
        except OSError:
            _leave()

    def _listen(self, incoming: IO[bytes]) -> None:
        """The system closes the parent's end however it dies, and then work stops at once."""
        with suppress(EOFError):
            while True:
                self._messages.put(_read(incoming))
        _leave()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # What SLURM or a container allows.
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def run(function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
    """All the calls at once, each in a worker of its own."""
    with started(function, calls) as results:
        return list(results)


@contextmanager
def started(
    function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]
) -> Iterator[Iterator[_Result]]:
    """As `run`, but the caller can work until it takes the results."""

    def result(worker: Worker) -> _Result:
        returned: _Result = pickle.loads(worker.receive())
        if isinstance(returned, AccordError):
            raise returned
        return returned

    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(__name__))) for _ in calls]
        for worker, call in zip(workers, calls, strict=True):
            worker.send(pickle.dumps((function, call)))
        yield map(result, workers)


def _serve_one_call() -> None:
    parent = Parent()
    try:
        function, call = pickle.loads(parent.receive())
        result = function(*call)
    except AccordError as error:
        result = error
    parent.send(pickle.dumps(result))


def _import_path() -> list[str]:
    """Ours, without the working folder that Python adds for a script or a prompt."""
    asked = [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), _ACCORDS_FOLDER]
    unasked = {Path.cwd()} - {Path(path).resolve() for path in asked}
    folders = (Path(path).absolute() for path in sys.path)
    return [str(folder) for folder in folders if folder.resolve() not in unasked]


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(b"".join((_MARK, len(message).to_bytes(_LENGTH_BYTES), message, _MARK)))
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    """Raises EOFError with whatever came in place of a whole message."""
    if (first := pipe.read(1)) != _MARK:
        raise EOFError(first)
    message = pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES)))
    if (last := pipe.read(1)) != _MARK:
        raise EOFError(message + last)
    return message


def _leave() -> NoReturn:
    """Exit at once, with any processes that this one started."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    _serve_one_call()
