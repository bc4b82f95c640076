"""De Jonge and Zhang's Colored Trails in GDL, and random boards for it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from accord.core.errors import InputError
from accord.core.seeds import generator
from accord.core.validation import Settings, validate
from accord.domains.strategic.conversion.layout import (
    COLOURS,
    NEAR,
    SEATS,
    Layout,
    distance,
    points,
)
from accord.domains.strategic.conversion.writing import fact, role

MAX_DRAWS = 50_000

Size = Annotated[int, Field(ge=3, le=10, description="Rows and columns of the board")]
Chips = Annotated[int, Field(ge=1, le=12, description="Chips of each seat")]
Colours = Annotated[int, Field(ge=1, le=len(COLOURS), description="The number of colours")]
Rounds = Annotated[int, Field(ge=1, le=200, description="The most moves, of both seats together")]
Kind = Annotated[
    Literal["all-dependent", "moving-pays"],
    Field(
        description="all-dependent: only a deal makes moving pay; moving-pays: a seat needs none"
    ),
]

_RULES = """\
; Colored Trails. In turn, a seat moves its pawn for a chip of the new square's colour, gives the
; other a chip, or waives. A chip is worth 5. A pawn on its target is worth 50, less 10 for each
; step that it is away, and nothing beyond three steps. Goals are capped at 100.

(role seat0)
(role seat1)
(other seat0 seat1)
(other seat1 seat0)
(init (turn seat0))
(init (round 0))

; Rows and columns are kept apart, which makes a state small.
(<= (mover_row ?y) (true (turn ?seat)) (true (row ?seat ?y)))
(<= (mover_column ?x) (true (turn ?seat)) (true (column ?seat ?x)))
(<= (here ?y ?x) (mover_row ?y) (mover_column ?x))
(<= (ahead up ?colour) (here ?y ?x) (beside ?v ?y) (square ?v ?x ?colour))
(<= (ahead down ?colour) (here ?y ?x) (beside ?y ?v) (square ?v ?x ?colour))
(<= (ahead left ?colour) (here ?y ?x) (beside ?u ?x) (square ?y ?u ?colour))
(<= (ahead right ?colour) (here ?y ?x) (beside ?x ?u) (square ?y ?u ?colour))
(<= (can_spend ?seat ?colour)
    (true (turn ?seat)) (colour ?colour) (not (true (chips ?seat ?colour 0))))

(<= (legal ?seat (move ?way)) (can_spend ?seat ?colour) (ahead ?way ?colour))
(<= (legal ?seat (give ?colour)) (can_spend ?seat ?colour))
(<= (legal ?seat waive) (true (turn ?seat)))
(<= (legal ?seat noop) (other ?seat ?mover) (true (turn ?mover)))

(<= (changes_row ?seat) (does ?seat (move up)))
(<= (changes_row ?seat) (does ?seat (move down)))
(<= (next (row ?seat ?v)) (does ?seat (move up)) (true (row ?seat ?y)) (beside ?v ?y))
(<= (next (row ?seat ?v)) (does ?seat (move down)) (true (row ?seat ?y)) (beside ?y ?v))
(<= (next (row ?seat ?y)) (true (row ?seat ?y)) (not (changes_row ?seat)))
(<= (changes_column ?seat) (does ?seat (move left)))
(<= (changes_column ?seat) (does ?seat (move right)))
(<= (next (column ?seat ?u)) (does ?seat (move left)) (true (column ?seat ?x)) (beside ?u ?x))
(<= (next (column ?seat ?u)) (does ?seat (move right)) (true (column ?seat ?x)) (beside ?x ?u))
(<= (next (column ?seat ?x)) (true (column ?seat ?x)) (not (changes_column ?seat)))

; Chips are counted by colour and under `any`, so that no sum is needed at the end.
(<= (loses ?seat ?colour) (does ?seat (move ?way)) (ahead ?way ?colour))
(<= (loses ?seat ?colour) (does ?seat (give ?colour)))
(<= (loses ?seat any) (does ?seat (move ?way)))
(<= (loses ?seat any) (does ?seat (give ?colour)))
(<= (gains ?seat ?colour) (other ?seat ?giver) (does ?giver (give ?colour)))
(<= (gains ?seat any) (other ?seat ?giver) (does ?giver (give ?colour)))
(<= (next (chips ?seat ?kind ?m))
    (loses ?seat ?kind) (true (chips ?seat ?kind ?n)) (one_more ?kind ?m ?n))
(<= (next (chips ?seat ?kind ?n))
    (gains ?seat ?kind) (true (chips ?seat ?kind ?m)) (one_more ?kind ?m ?n))
(<= (next (chips ?seat ?kind ?n))
    (true (chips ?seat ?kind ?n)) (not (loses ?seat ?kind)) (not (gains ?seat ?kind)))

(<= (next (turn ?seat)) (other ?seat ?mover) (true (turn ?mover)))
(<= (next (round ?n)) (true (round ?m)) (round_after ?m ?n))
(<= (next waived) (does ?seat waive))
(<= (next waived_twice) (does ?seat waive) (true waived))
(<= terminal (true waived_twice))
(<= terminal (true (round ?n)) (last_round ?n))

(<= (within ?seat ?steps)
    (true (row ?seat ?y)) (true (column ?seat ?x)) (near ?seat ?y ?x ?steps))
(<= (is_near ?seat) (within ?seat ?steps))
(<= (away ?seat ?steps) (within ?seat ?steps))
(<= (away ?seat far) (role ?seat) (not (is_near ?seat)))
(<= (goal ?seat ?goal) (away ?seat ?steps) (true (chips ?seat any ?n)) (points ?steps ?n ?goal))
"""


class Board(Layout):
    @cached_property
    def text(self) -> str:
        return "\n".join([_RULES, *(" ".join(line) for line in self._facts())]) + "\n"

    def _facts(self) -> Iterator[Iterator[str] | list[str]]:
        lines = range(len(self.grid))
        for y, colours in enumerate(self.grid):
            yield (fact("square", y, x, COLOURS[colour]) for x, colour in enumerate(colours))
        yield (fact("beside", line, line + 1) for line in lines[:-1])
        names = COLOURS[: len(self.hands[0])]
        yield (fact("colour", name) for name in names)
        counts = [{**dict(zip(names, hand, strict=True)), "any": sum(hand)} for hand in self.hands]
        for seat in SEATS:
            name, (y, x) = role(seat), self.starts[seat]
            yield [fact("init", fact("row", name, y)), fact("init", fact("column", name, x))]
            yield (fact("init", fact("chips", name, *held)) for held in counts[seat].items())
            away = {at: distance(at, self.targets[seat]) for at in product(lines, lines)}
            yield (fact("near", name, *at, steps) for at, steps in away.items() if steps <= NEAR)
        stock = {kind: counts[0][kind] + counts[1][kind] for kind in counts[0]}
        for kind, most in stock.items():
            yield (fact("one_more", kind, n, n + 1) for n in range(most))
        for steps in range(NEAR + 2):
            label = steps if steps <= NEAR else "far"
            yield (fact("points", label, n, points(n, steps)) for n in range(stock["any"] + 1))
        yield (fact("round_after", n, n + 1) for n in range(self.rounds))
        yield [fact("last_round", self.rounds)]


class _Parameters(Settings):
    size: Size
    chips: Chips
    colours: Colours
    rounds: Rounds
    kind: Kind


def random_board(
    size: Size = 6,
    chips: Chips = 7,
    seed: int = 0,
    *,
    colours: Colours = 4,
    rounds: Rounds = 40,
    kind: Kind = "all-dependent",
) -> Board:
    """The first board of its kind among those with uniformly random squares and chips."""
    given = {"size": size, "chips": chips, "colours": colours, "rounds": rounds, "kind": kind}
    asked = validate(_Parameters, given, "gdl-trails")
    size, chips, colours, rounds = asked.size, asked.chips, asked.colours, asked.rounds
    journey = size // 2 * 2
    if kind == "all-dependent" and min(chips, rounds // 2) < journey:
        raise InputError(
            f"gdl-trails: on a board of size {size}, both pawns reach their targets only with at "
            f"least {journey} chips and {2 * journey} rounds."
        )
    rng = generator(seed, "gdl-trails")
    for _ in range(MAX_DRAWS):
        grid = tuple(map(tuple, rng.integers(colours, size=(size, size)).tolist()))
        first, second = rng.multinomial(chips, [1 / colours] * colours, size=2).tolist()
        board = Board(grid, (tuple(first), tuple(second)), rounds)
        if _is_all_dependent(board) if kind == "all-dependent" else _moving_pays(board):
            return board
    raise InputError(
        f"gdl-trails: none of {MAX_DRAWS:,} random boards was {kind}. "
        + (
            "Use more colours, or about as many chips as the size."
            if kind == "all-dependent"
            else "Use more chips, more rounds or a smaller size."
        )
    )


def _is_all_dependent(board: Board) -> bool:
    """Alone, any move loses points; together, both can reach their targets."""
    can_move = any(True for seat in SEATS for _ in board.rewarding_walks(seat))
    return not can_move and board.both_arrive is not None


def _moving_pays(board: Board) -> bool:
    return board.alone != board.standing_still
