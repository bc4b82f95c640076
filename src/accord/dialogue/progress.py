"""How long work reports on itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Show = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and how much there is."""

_Item = TypeVar("_Item")


def silent(doing: str, done: int, total: int) -> None:
    """Shows nothing."""


def in_chunks(
    items: Sequence[_Item], size: int, doing: str, show: Show
) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), size):
        show(doing, start, len(items))
        yield items[start : start + size]
