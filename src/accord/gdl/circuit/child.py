"""The grounding process: an answer set program on standard input, its ground form on standard
output, and the CPU time that this took as the last word on standard error.

clingo cannot be interrupted while it grounds, hence a process. It is run as a script, and imports
nothing of Accord, so that it starts quickly and never imports the caller's main module.
"""

import os
import sys
import threading
import time
from contextlib import suppress

OUT_OF_TIME = 124
OUT_OF_MEMORY = 33
"""clingo's own exit status."""
_INTERPRETER_MEGABYTES = 192
"""Address space for Python, clingo's library and the watchdog's thread."""


def _watch(parent: int, seconds: float, wall_seconds: float) -> None:
    deadline = time.monotonic() + wall_seconds
    while os.getppid() == parent and time.process_time() < seconds and time.monotonic() < deadline:
        time.sleep(0.05)
    os._exit(OUT_OF_TIME)


def _limit_memory(megabytes: int) -> None:
    # Where the system has no such limit, the count of rules and the clock still hold.
    with suppress(ImportError, ValueError, OverflowError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        limit = (megabytes + _INTERPRETER_MEGABYTES) << 20
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def main(parent: str, seconds: str, wall_seconds: str, megabytes: str, *path: str) -> None:
    sys.path[:] = path
    from clingo.application import Application, clingo_main

    # On Windows a launcher stands between this process and the one that asked for it.
    watched = os.getppid() if os.name == "nt" else int(parent)
    limits = (watched, float(seconds), float(wall_seconds))
    threading.Thread(target=_watch, args=limits, daemon=True).start()
    _limit_memory(int(megabytes))
    status = clingo_main(Application(), ["--mode=gringo", "--warn=none", "-"])
    print(f"\n{time.process_time()}", file=sys.stderr, flush=True)
    os._exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
