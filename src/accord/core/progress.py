"""A progress bar on standard error, or a line now and then where that is a log file."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

Show = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is."""

_LOG_EVERY_SECONDS = 30


@contextmanager
def terminal_bar(opening: str) -> Iterator[Show]:
    console = Console(stderr=True, highlight=False)
    columns = (bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeElapsedColumn())
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task(opening, total=None)
    logged = -float("inf")

    def show(text: str, done: int, total: int) -> None:
        nonlocal logged
        bar.update(task, completed=done, total=total, description=text)
        if not console.is_terminal and time.monotonic() - logged > _LOG_EVERY_SECONDS:
            console.print(text)
            logged = time.monotonic()

    with bar:
        yield show
