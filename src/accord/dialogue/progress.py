"""How long work reports on itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from accord.core.progress import Show as Show
from accord.core.progress import terminal_bar

_Item = TypeVar("_Item")


def silent(doing: str, done: int, total: int) -> None:
    """Shows nothing."""


@contextmanager
def showing(is_wanted: bool = True) -> Iterator[Show]:
    if not is_wanted:
        yield silent
        return
    with terminal_bar("Loading") as show:
        yield lambda doing, done, total: show(f"{doing}: {done:,} of {total:,}", done, total)


def in_chunks(
    items: Sequence[_Item], size: int, doing: str, show: Show
) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), size):
        show(doing, start, len(items))
        yield items[start : start + size]
