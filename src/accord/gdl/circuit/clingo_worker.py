"""The worker that grounds an answer set program. clingo cannot be interrupted, hence a process.

It receives its limits and the program. The ground form is its whole output, and the CPU time that
this took is the last word on its standard error.
"""

import json
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress

from accord.core.workers import Parent

OUT_OF_TIME = 124
OUT_OF_MEMORY = 33
"""clingo's own exit status."""
_INTERPRETER_MEGABYTES = 268
"""Address space for Python, clingo's library and two threads."""


def _watch(seconds: float, wall_seconds: float) -> None:
    deadline = time.monotonic() + wall_seconds
    while time.process_time() < seconds and time.monotonic() < deadline:
        time.sleep(0.05)
    os._exit(OUT_OF_TIME)


def _limit_memory(megabytes: int) -> None:
    # Where the system has no such limit, the count of rules and the clock still hold.
    with suppress(ImportError, ValueError, OverflowError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        limit = (megabytes + _INTERPRETER_MEGABYTES) << 20
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def main() -> None:
    parent = Parent()
    from clingo.application import Application, clingo_main

    seconds, wall_seconds, megabytes = json.loads(parent.receive())
    threading.Thread(target=_watch, args=(seconds, wall_seconds), daemon=True).start()
    # clingo reads and writes the standard streams.
    with tempfile.TemporaryFile() as source:
        source.write(parent.receive())
        source.seek(0)
        os.dup2(source.fileno(), 0)
    os.dup2(parent.output.fileno(), 1)
    _limit_memory(megabytes)
    status = clingo_main(Application(), ["--mode=gringo", "--warn=none", "-"])
    print(f"\n{time.process_time()}", file=sys.stderr, flush=True)
    os._exit(status)


if __name__ == "__main__":
    main()
