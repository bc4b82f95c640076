"""Cells kept in one string, in a fraction of the memory that separate strings take."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import overload

import numpy as np
from numpy.typing import NDArray

SEPARATOR = "\0"

_ROWS_AT_ONCE = 1000


class PackedCells(Sequence[str]):
    def __init__(self, text: str) -> None:
        self._text = text
        self._length = text.count(SEPARATOR) + 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.split(SEPARATOR))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        row = range(len(self))[index]
        return self._text[self._starts[row] : self._starts[row + 1] - 1]

    @cached_property
    def _starts(self) -> NDArray[np.int32]:
        return np.cumsum([0, *(len(cell) + 1 for cell in self)], dtype=np.int32)


def transpose(rows: Sequence[str], width: int) -> list[PackedCells]:
    """Packed rows to packed columns. Short rows end in empty cells."""
    columns: list[list[str]] = [[] for _ in range(width)]
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        batch = [row.split(SEPARATOR) for row in rows[first : first + _ROWS_AT_ONCE]]
        batch[0] += [""] * (width - len(batch[0]))
        for pieces, cells in zip(columns, zip_longest(*batch, fillvalue=""), strict=True):
            pieces.append(SEPARATOR.join(cells))
    return [PackedCells(SEPARATOR.join(pieces)) for pieces in columns]
