"""A progress bar on standard error, or a line now and then where that is a log file."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars
from rich.console import Console

from accord.studies.runner import Progress

_LOG_EVERY_SECONDS = 30


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True, highlight=False)
    columns = (bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeElapsedColumn())
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Checking the study", total=None)
    logged = -float("inf")

    def show(progress: Progress) -> None:
        nonlocal logged
        text = f"{progress.done:,} of {progress.total:,} trials, {_outlook(progress)}"
        bar.update(task, completed=progress.done, total=progress.total, description=text)
        if not console.is_terminal and time.monotonic() - logged > _LOG_EVERY_SECONDS:
            console.print(text)
            logged = time.monotonic()

    with bar:
        yield show


def _outlook(progress: Progress) -> str:
    if progress.done == progress.total:
        return "nothing left to run"
    if not progress.slots:
        return "waiting for workers"
    if progress.seconds_left is None:
        return "starting"
    return f"about {timedelta(seconds=round(progress.seconds_left))} left"
