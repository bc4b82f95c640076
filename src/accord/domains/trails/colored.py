"""Colored Trails: spend chips to walk from the centre towards a private goal tile.

After de Weerd, Verbrugge and Verheij, "Negotiating with other minds". A walk scores for each
chip left and for ending on the goal, less a sum for each step that it falls short by.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from accord.core.arrays import Bools, Floats, Ints
from accord.core.capabilities import Hypotheses
from accord.core.compiling import compiled
from accord.core.domain import check_seat
from accord.core.errors import InputError
from accord.core.seeds import generator
from accord.core.splits import ChipDeal, Hand, Splits
from accord.core.validation import AnyCase, Settings, format_version
from accord.domains.chips import by_deal, check_size
from accord.domains.trails import fields
from accord.domains.trails.board import Board, Tile, Trail, neighbours, random_board, tile_colours
from accord.domains.trails.briefing import colored_rules, colored_stakes
from accord.domains.trails.game import TrailsGame
from accord.domains.trails.presentation import ColoredTrailsPresentation
from accord.domains.wording import WrittenWording

_COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "cyan", "pink", "brown", "grey")
_MOST_DRAWS = 1000


class Scores(Settings):
    goal: fields.Points = 500
    step: fields.Points = 100
    chip: fields.Points = 50


class Scenario(Settings):
    kind: Annotated[Literal["colored-trails"], AnyCase] = "colored-trails"
    version: Annotated[int, format_version(1)] = 1
    board: fields.BoardField
    hands: fields.Hands
    goals: tuple[tuple[fields.Whole, fields.Whole], tuple[fields.Whole, fields.Whole]]
    scores: Scores = Scores()
    briefing: WrittenWording | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        fields.check_tiles("board", self.board, len(self.hands[0]))
        possible = goal_tiles(len(self.board))
        for seat, goal in enumerate(self.goals):
            if goal not in possible:
                raise ValueError(
                    f"goals[{seat}]: {list(goal)} is not a goal tile. Give [row, column], from 0, "
                    f"of a tile at least {len(self.board) // 2 + 1} steps from the centre"
                )
        check_size(Splits(self.hands).size, len(possible), "the counts in hands")
        return self


def goal_tiles(size: int) -> list[Tile]:
    """The tiles further from the centre than the middle of an edge is."""
    centre = size // 2
    tiles = (divmod(tile, size) for tile in range(size * size))
    return [(row, col) for row, col in tiles if abs(row - centre) + abs(col - centre) > centre]


class ColoredTrails(TrailsGame):
    name = "colored-trails"
    board_names = ("board",)
    presentation = ColoredTrailsPresentation
    _scenario: Scenario

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._size = len(scenario.board)
        self._possible = goal_tiles(self._size)
        self.splits = Splits(scenario.hands)
        self.boards = (scenario.board,)
        self.colour_names = _COLOURS[: len(self.splits.pool)]
        self.goals = (_goal_name(scenario.goals[0]), _goal_name(scenario.goals[1]))
        self._read_wording()

    def rules_in_words(self) -> str:
        return colored_rules(self._scenario.scores)

    def _stakes(self, seat: int) -> Callable[[], str]:
        scores, board, goal = self._scenario.scores, self.boards[0], self._scenario.goals[seat]
        return partial(colored_stakes, scores, board, self.colour_names, goal)

    def wanted(self, seat: int) -> dict[str, Any]:
        return {"tile": list(self._scenario.goals[seat])}

    def trails(self, seat: int, deal: ChipDeal) -> tuple[Trail, ...]:
        hand = np.array(self.parse_deal(deal)[check_seat(self, seat)])
        goal = self._scenario.goals[seat]
        points = self._tile_points[self._possible.index(goal)]
        affordable = (hand >= self.splits.hands.T).all(axis=1, keepdims=True)
        spent, ends = np.nonzero(self._reach & affordable)
        best = np.argmax(points[ends] - self._chip_points[spent])
        end = int(ends[best])
        tiles = self._walk_back(int(spent[best]), end)
        return (Trail(0, tiles, int(points[end]), divmod(end, self._size) == goal),)

    def _walk_back(self, spent: int, tile: int) -> tuple[Tile, ...]:
        colours, tiles = tile_colours(self._scenario.board), []
        while spent:
            tiles.append(divmod(tile, self._size))
            spent -= self.splits.strides[colours[tile]]
            sides = neighbours(self._size)[tile].tolist()
            tile = next(side for side in sides if side >= 0 and self._reach[spent, side])
        return tuple(reversed(tiles))

    @cached_property
    def _reach(self) -> Bools:
        return _reach(self._scenario.board, self.splits)

    @cached_property
    def _chip_points(self) -> Ints:
        return np.asarray(self._scenario.scores.chip * self.splits.hands.sum(axis=0))

    @cached_property
    def _tile_points(self) -> Ints:
        """For ending on each tile, indexed [goal, tile]."""
        tiles = np.indices((self._size, self._size)).reshape(2, -1)
        distance = np.abs(np.array(self._possible)[:, :, None] - tiles).sum(axis=1)
        scores = self._scenario.scores
        return np.where(distance == 0, scores.goal, -scores.step * distance)

    @cached_property
    def _scores(self) -> Floats:
        """Indexed [goal, code of the hand]."""
        best: Floats = np.full((len(self._possible), self.splits.size), -np.inf)
        _best_endings(self._reach, self._tile_points, best)
        best -= self._chip_points
        grid = best.reshape(-1, *self.splits.sizes[::-1])
        for axis in range(1, grid.ndim):  # A hand affords every walk that a smaller one does.
            np.maximum.accumulate(grid, axis=axis, out=grid)
        return best + self._chip_points

    def _own_scores(self, seat: int) -> Floats:
        return by_deal(self._scores[self._possible.index(self._scenario.goals[seat])], seat)

    def _hypotheses(self) -> Hypotheses:
        gains = tuple(self._gains(by_deal(self._scores, seat)) for seat in (0, 1))
        return Hypotheses(tuple(map(_goal_name, self._possible)), gains)


def colored_trails(
    seed: int,
    size: fields.Size = 5,
    colours: fields.Colours = 5,
    chips: fields.Chips = 4,
    goal_score: Annotated[fields.Points, Field(description="For ending on the goal")] = 500,
    step_score: Annotated[fields.Points, Field(description="Lost per step short of it")] = 100,
    chip_score: Annotated[fields.Points, Field(description="For each chip left")] = 50,
    needs_trade: Annotated[
        bool, Field(description="Redraw if a player can reach its goal without trading")
    ] = True,
) -> ColoredTrails:
    """Two players trade chips to walk a random board towards private goal tiles."""
    possible = goal_tiles(size)
    check_size(fields.most_deals(2 * chips, colours), len(possible), "chips or colours")
    rng = generator(seed, "colored-trails")
    for _ in range(_MOST_DRAWS):
        board = random_board(rng, size, colours)
        hands = fields.random_hands(rng, chips, colours)
        first, second = (possible[index] for index in rng.integers(len(possible), size=2))
        if needs_trade and (_reaches(board, hands[0], first) or _reaches(board, hands[1], second)):
            continue
        scores = Scores(goal=goal_score, step=step_score, chip=chip_score)
        return ColoredTrails(
            Scenario(board=board, hands=hands, goals=(first, second), scores=scores)
        )
    raise InputError(
        f"colored-trails: in {_MOST_DRAWS} draws, a player could always reach its goal without "
        "trading. Lower chips, or set needs_trade=false."
    )


def _goal_name(goal: Tile) -> str:
    return f"({goal[0]}, {goal[1]})"


def _reaches(board: Board, hand: Hand, goal: Tile) -> bool:
    reach = _reach(board, Splits((hand, (0,) * len(hand))))
    return bool(reach[:, goal[0] * len(board) + goal[1]].any())


def _reach(board: Board, splits: Splits) -> Bools:
    """Whether a walk can end on a tile having spent exactly a hand, indexed [code, tile]."""
    colours = tile_colours(board)
    reach = np.zeros((splits.size, len(colours)), dtype=np.bool_)
    reach[0, len(colours) // 2] = True
    _spread(colours, neighbours(len(board)), splits.hands, np.array(splits.strides), reach)
    return reach


@compiled(allocates=False)
def _spread(colours: Ints, sides: Ints, hands: Ints, strides: Ints, reach: Bools) -> None:
    for spent in range(1, len(reach)):
        for tile, colour in enumerate(colours):
            if hands[colour, spent]:
                for side in sides[tile]:
                    if side >= 0 and reach[spent - strides[colour], side]:
                        reach[spent, tile] = True


@compiled(allocates=False)
def _best_endings(reach: Bools, tile_points: Ints, best: Floats) -> None:
    for spent in range(len(reach)):
        for tile in range(reach.shape[1]):
            if reach[spent, tile]:
                for goal in range(len(tile_points)):
                    best[goal, spent] = max(best[goal, spent], tile_points[goal, tile])
