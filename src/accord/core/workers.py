"""Calls in fresh interpreters. Unlike multiprocessing's, they never import the caller's script."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Any, TypeVar

from accord.core.errors import AccordError

_Result = TypeVar("_Result")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # What SLURM or a container allows.
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def run(function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
    """All the calls at once, each in a process of its own."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with ExitStack() as stack:
        children = []
        for call in calls:
            request = stack.enter_context(TemporaryFile())
            pickle.dump((function, call), request)
            request.seek(0)
            child = subprocess.Popen(
                command, stdin=request, stdout=subprocess.PIPE, env=environment
            )
            children.append(stack.enter_context(child))
            stack.callback(child.kill)
        results = []
        for child in children:
            reply, _ = child.communicate()
            if child.returncode:
                raise AccordError(
                    f"A worker process ended with status {child.returncode}. Try fewer jobs."
                )
            result = pickle.loads(reply)
            if isinstance(result, AccordError):
                raise result
            results.append(result)
        return results


def _serve() -> None:
    try:
        function, call = pickle.load(sys.stdin.buffer)
        result = function(*call)
    except AccordError as error:
        result = error
    except KeyboardInterrupt:
        sys.exit(130)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
