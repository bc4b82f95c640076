"""Numbers for distinct rows of words: the transposition table."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from accord.core.arrays import Ints
from accord.core.compiling import compiled
from accord.gdl.game import Rows

_Array = TypeVar("_Array", bound=NDArray[Any])


def grown(array: _Array, size: int) -> _Array:
    """The array if it has that many rows, and otherwise a longer copy that ends in zeros."""
    if size <= len(array):
        return array
    longer: Any = np.zeros((max(size, 3 * len(array)), *array.shape[1:]), dtype=array.dtype)
    # As bytes, since NumPy copies records one field at a time.
    longer[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return longer  # type: ignore[no-any-return]


class RowTable:
    """Rows are numbered from 0 in the order in which they first come."""

    def __init__(self, words: int) -> None:
        self.size = 0
        self.rows: Rows = np.zeros((64, words), dtype=np.uint64)
        self._slots = np.zeros(256, dtype=np.uint64)

    def add(self, rows: Rows) -> Ints:
        most = self.size + len(rows)
        self.rows = grown(self.rows, most)
        if 2 * most > len(self._slots):
            self._slots = _spread(self._slots, 4 << most.bit_length())
        numbers, self.size = _add(self._slots, self.rows, self.size, np.ascontiguousarray(rows))
        return numbers


# A slot holds 32 bits of a row's hash above its number plus 1, so that neither a miss nor a move
# to a larger table has to read the rows.
_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)
_MIX = np.uint64(0x9E3779B97F4A7C15)


@compiled()
def _add(slots: Rows, stored: Rows, size: int, rows: Rows) -> tuple[Ints, int]:
    mask, words = len(slots) - 1, rows.shape[1]
    numbers = np.empty(len(rows), dtype=np.int64)
    # Hashing comes first, so that the probes' cache misses overlap.
    for row in range(len(rows)):
        code = _MIX
        for word in range(words):
            code = (code ^ rows[row, word]) * _MIX
            code ^= code >> _HALF
        numbers[row] = (code * _MIX) >> _HALF
    for row in range(len(rows)):
        code, slot = np.uint64(numbers[row]), numbers[row] & mask
        while slots[slot]:
            if slots[slot] >> _HALF == code:
                number, word = np.int64(slots[slot] & _LOW) - 1, 0
                while word < words and stored[number, word] == rows[row, word]:
                    word += 1
                if word == words:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            for word in range(words):
                stored[size, word] = rows[row, word]
            size += 1
            slots[slot] = code << _HALF | np.uint64(size)
        numbers[row] = np.int64(slots[slot] & _LOW) - 1
    return numbers, size


@compiled()
def _spread(slots: Rows, length: int) -> Rows:
    wider = np.zeros(length, dtype=np.uint64)
    for entry in slots:
        if entry:
            slot = np.int64(entry >> _HALF) & (length - 1)
            while wider[slot]:
                slot = (slot + 1) & (length - 1)
            wider[slot] = entry
    return wider
