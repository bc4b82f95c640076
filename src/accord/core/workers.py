"""Calls in fresh interpreters. Unlike multiprocessing's, they never import the caller's script."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from subprocess import PIPE
from typing import Any, TypeVar

from accord.core.errors import AccordError

_Result = TypeVar("_Result")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # What SLURM or a container allows.
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def run(function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
    """All the calls at once, each in a process of its own that ends if this one does."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with ExitStack() as stack:
        children = []
        for _ in calls:
            child = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=environment)
            stack.callback(_stop, child)
            children.append(child)
        for child, call in zip(children, calls, strict=True):
            assert child.stdin
            with suppress(BrokenPipeError):  # Its status tells.
                # As bytes, so that the next child need not wait while this one imports.
                pickle.dump(pickle.dumps((function, call)), child.stdin)
                child.stdin.flush()
        return list(map(_result, children))


def _result(child: "subprocess.Popen[bytes]") -> Any:
    assert child.stdout
    reply = child.stdout.read()
    if status := child.wait():
        raise AccordError(f"A worker process ended with status {status}. Try fewer jobs.")
    result = pickle.loads(reply)
    if isinstance(result, AccordError):
        raise result
    return result


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def _serve() -> None:
    # Take the pipes for ourselves, so that an agent's print or input cannot disturb them.
    incoming, outgoing = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        with open(incoming, "rb", closefd=False) as pipe:
            request = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        sys.exit(1)  # The parent is gone.
    threading.Thread(target=_end_with_parent, args=(incoming,), daemon=True).start()
    try:
        function, call = pickle.loads(request)
        result = function(*call)
    except AccordError as error:
        result = error
    with suppress(BrokenPipeError), outgoing:
        pickle.dump(result, outgoing)


def _end_with_parent(pipe: int) -> None:
    """The parent sends nothing more, and the system closes its end however it dies."""
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    try:
        _serve()
    except KeyboardInterrupt:
        sys.exit(130)
