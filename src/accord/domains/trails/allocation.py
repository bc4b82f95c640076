"""The best spread of a hand over the Energy Trails boards, for every hand at once.

Each board offers a few trails, so the score is a max-plus convolution over the grid of hands.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.core.splits import Splits
from accord.core.validation import Settings
from accord.domains.trails import fields
from accord.domains.trails.board import Board, Trail
from accord.domains.trails.routes import Routes, find_routes

# Own points fill the high bits of a key and shared points the low ones, so that one maximum
# takes the best split and, among equal splits, the one that shares most.
_SHARED_BITS = 28


class Scores(Settings):
    main: fields.Points = 1000
    goal: fields.Points = 500
    step: fields.Points = 100
    chip: fields.Points = 50
    shared_main: fields.Points = 750
    shared_goal: fields.Points = 250


@dataclass(frozen=True, eq=False)
class _Options:
    routes: Routes
    points: Ints
    complete: Ints
    keys: Ints
    """Points over those of keeping the chips, packed with the shared points."""


class Allocator:
    """Scores goal profiles on one game's boards. A profile is a composition for each board."""

    def __init__(self, boards: Sequence[Board], splits: Splits, scores: Scores) -> None:
        self._boards, self._splits, self._scores = boards, splits, scores
        self._routes: dict[tuple[int, tuple[int, ...]], Routes] = {}
        self._chip_points = scores.chip * splits.hands.sum(axis=0)
        # A bit field for each colour, with a spare top bit that is borrowed when a hand is short.
        ends = np.cumsum([count.bit_length() + 1 for count in splits.pool])
        self._guards = int((1 << (ends - 1)).sum())
        self._packed = (splits.hands << np.r_[0, ends[:-1]][:, None]).sum(axis=0)

    def scores(self, compositions: Sequence[Sequence[int]], main: int) -> tuple[Floats, Floats]:
        """The own points and the shared points of each hand, by its code."""
        keys = self._stages(self._options(compositions, main))[-1]
        own, shared = (keys >> _SHARED_BITS) + self._chip_points, keys % (1 << _SHARED_BITS)
        return own.astype(np.float64), shared.astype(np.float64)

    def trails(self, compositions: Sequence[Sequence[int]], main: int, code: int) -> list[Trail]:
        boards = self._options(compositions, main)
        stages, hands, trails = self._stages(boards), self._splits.hands, []
        for board, options in reversed(list(enumerate(boards))):
            spent = options.routes.spent
            fitting = np.flatnonzero((hands[:, spent] <= hands[:, code, None]).all(axis=0))
            best = fitting[np.argmax(stages[board][code - spent[fitting]] + options.keys[fitting])]
            tiles = options.routes.tiles(best, len(self._boards[board]))
            trails.append(
                Trail(board, tiles, int(options.points[best]), bool(options.complete[best]))
            )
            code -= spent[best]
        return trails[::-1]

    def _stages(self, boards: list[_Options]) -> list[Ints]:
        """The best key of each hand using no board, the first, the first two, and so on."""
        stages = [np.zeros(self._splits.size, dtype=np.int64)]
        for board in boards:
            before, after = stages[-1], stages[-1].copy()
            _add_board(before, after, board.routes.spent, board.keys, self._packed, self._guards)
            stages.append(after)
        return stages

    def _options(self, compositions: Sequence[Sequence[int]], main: int) -> list[_Options]:
        return [
            self._board_options(board, tuple(composition), board == main)
            for board, composition in enumerate(compositions)
        ]

    def _board_options(self, board: int, composition: tuple[int, ...], is_main: bool) -> _Options:
        if (board, composition) not in self._routes:
            found = find_routes(self._boards[board], composition, self._splits)
            self._routes[board, composition] = found
        routes, scores = self._routes[board, composition], self._scores
        complete = ((routes.useful == sum(composition)) & (routes.useful > 0)).astype(np.int64)
        points = scores.step * routes.useful + complete * (scores.main if is_main else scores.goal)
        shared = complete * (scores.shared_main if is_main else scores.shared_goal)
        keys = ((points - self._chip_points[routes.spent]) << _SHARED_BITS) + shared
        return _Options(routes, points, complete, keys)


@compiled(allocates=False)
def _add_board(
    before: Ints, after: Ints, spent: Ints, keys: Ints, packed: Ints, guards: int
) -> None:
    for trail in range(len(spent)):
        key, cost = keys[trail], packed[spent[trail]]
        if key <= 0:
            continue
        held, target = packed[spent[trail] :], after[spent[trail] :]
        for rest in range(len(target)):
            fits = ((held[rest] | guards) - cost) & guards == guards
            target[rest] = max(target[rest], before[rest] + key if fits else 0)
