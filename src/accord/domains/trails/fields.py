"""The fields and checks that the scenarios and generators of both games share."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from accord.core.errors import quote
from accord.core.splits import ChipDeal
from accord.domains.trails.board import MAX_COLOURS, MAX_SIZE, Board

_MAX_CHIPS = 1000


def _odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError(f"a board needs a centre tile, so its size must be odd, not {size}")
    return size


def _square(board: Board) -> Board:
    if not 3 <= len(board) <= MAX_SIZE:
        raise ValueError(f"a board has 3 to {MAX_SIZE} rows, not {len(board)}")
    _odd(len(board))
    for number, row in enumerate(board):
        if len(row) != len(board):
            raise ValueError(f"row {number} has {len(row)} tiles, and needs {len(board)}")
    return board


def _digits(row: Any) -> Any:
    """Accept "0123", "0 1 2 3" and [0, 1, 2, 3] alike."""
    if isinstance(row, list | tuple) and all(type(item) is int and item < 10 for item in row):
        row = "".join(map(str, row))
    if not isinstance(row, str) or not set(row) <= set("0123456789 "):
        raise ValueError(
            f'write a digit for each colour, in quotes, such as "0120", not {quote(row)}'
        )
    return row.replace(" ", "")


def _same_colours(hands: ChipDeal) -> ChipDeal:
    if len(hands[0]) != len(hands[1]):
        raise ValueError(
            f"both need a count for every colour, but they have {len(hands[0])} and {len(hands[1])}"
        )
    return hands


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a whole number, not {str(value).lower()}")
    return value


Whole = Annotated[int, Field(ge=0), BeforeValidator(_not_boolean)]
Points = Annotated[int, Field(ge=0, le=1_000_000), BeforeValidator(_not_boolean)]
Digits = Annotated[str, BeforeValidator(_digits)]
BoardField = Annotated[tuple[Digits, ...], AfterValidator(_square)]
_Hand = Annotated[tuple[Whole, ...], Field(min_length=1, max_length=MAX_COLOURS)]
Hands = Annotated[tuple[_Hand, _Hand], AfterValidator(_same_colours)]

Size = Annotated[
    int, Field(ge=3, le=MAX_SIZE, description="Tiles along a board's side"), AfterValidator(_odd)
]
Colours = Annotated[int, Field(ge=1, le=MAX_COLOURS, description="Colours of chips and tiles")]
Chips = Annotated[int, Field(ge=1, le=_MAX_CHIPS, description="Chips for each player and board")]


def check_tiles(field: str, board: Board, colours: int) -> None:
    highest = int(max("".join(board)))
    if highest >= colours:
        raise ValueError(
            f"{field}: has colour {highest}, but the hands count colours 0 to {colours - 1} only"
        )


def most_deals(pool: int, colours: int) -> int:
    """The deals of the most even pool, so that a refusal does not depend on the seed."""
    return math.prod((pool + colour) // colours + 1 for colour in range(colours))


def random_hands(rng: np.random.Generator, chips: int, colours: int) -> ChipDeal:
    first, second = rng.multinomial(chips, np.full(colours, 1 / colours), size=2).tolist()
    return tuple(first), tuple(second)
