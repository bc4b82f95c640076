"""Square boards of coloured tiles, and the trails walked on them from the centre."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from accord.core.arrays import Ints, frozen

Board = tuple[str, ...]
"""A string for each row, with a digit for each tile's colour."""
Tile = tuple[int, int]
"""Row and column, from 0."""

MAX_COLOURS = 10
MAX_SIZE = 9


@dataclass(frozen=True)
class Trail:
    board: int
    tiles: tuple[Tile, ...]
    """The tiles stepped on, after the centre."""
    points: int
    complete: bool
    """Whether it reaches the goal."""


def tile_colours(board: Board) -> Ints:
    """The colours, row after row."""
    return np.array([int(digit) for row in board for digit in row], dtype=np.int64)


def random_board(rng: np.random.Generator, size: int, colours: int) -> Board:
    return tuple(
        "".join(map(str, row)) for row in rng.integers(colours, size=(size, size)).tolist()
    )


@cache
def neighbours(size: int) -> Ints:
    """The four orthogonal neighbours of each tile, with -1 beyond the edge."""
    padded = np.pad(np.arange(size * size).reshape(size, size), 1, constant_values=-1)
    sides = (padded[:-2, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1])
    return frozen(np.stack(sides, axis=-1).reshape(-1, 4))
