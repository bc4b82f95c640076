"""A study's progress, with the time that is left."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from accord.core.progress import terminal_bar
from accord.studies.runner import Progress


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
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
