"""The trails that one Energy Trails board allows for one composition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accord.core.arrays import Bools, Ints
from accord.core.compiling import compiled
from accord.core.errors import TooLargeError
from accord.core.splits import Splits
from accord.domains.trails.board import Board, Tile, neighbours, tile_colours

MAX_SEARCH_STEPS = 20_000_000


@dataclass(frozen=True, eq=False)
class Routes:
    """One trail for each set of chips that is worth spending, the empty trail first."""

    spent: Ints
    """The code of the chips that each trail spends."""
    useful: Ints
    """Its useful steps."""
    paths: Ints
    """Its tiles, indexed [trail, step] and padded with -1."""

    def tiles(self, trail: int, size: int) -> tuple[Tile, ...]:
        return tuple(divmod(tile, size) for tile in self.paths[trail].tolist() if tile >= 0)


def find_routes(board: Board, composition: Sequence[int], splits: Splits) -> Routes:
    """Allow the fewest detours with which the pool can complete the composition, or none."""
    colours, wanted, pool = tile_colours(board), np.array(composition), np.array(splits.pool)
    on_board = np.bincount(np.delete(colours, len(colours) // 2), minlength=len(pool))
    stock = np.minimum(pool, on_board)
    most_detours = int((stock - wanted).sum()) if (wanted <= stock).all() else 0
    budget = MAX_SEARCH_STEPS
    attempts = []
    for detours in range(most_detours + 1):
        routes, budget = _search(board, wanted, splits, detours, budget)
        if budget < 0:
            raise TooLargeError(
                f"finding the trails for the composition {list(composition)} passes the limit of "
                f"{MAX_SEARCH_STEPS:,} steps. Lower the board's size or the composition."
            )
        if routes.useful.max() == wanted.sum():
            return routes
        attempts.append(routes)
    return attempts[0]


def _search(
    board: Board, wanted: Ints, splits: Splits, detours: int, budget: int
) -> tuple[Routes, int]:
    """The routes with so many detours at most, and what is left of the budget of steps."""
    colours, longest = tile_colours(board), int(wanted.sum()) + detours
    found = np.empty((splits.size, 2 + longest), dtype=np.int64)
    found[0, :2], found[0, 2:] = 0, -1
    count, budget = _depth_first(
        colours,
        neighbours(len(board)),
        wanted,
        np.array(splits.pool),
        np.array(splits.strides),
        detours,
        budget,
        seen=np.zeros(splits.size, dtype=np.bool_),
        visited=np.zeros(len(colours), dtype=np.bool_),
        counts=np.zeros_like(wanted),
        path=np.full(longest + 1, -1),
        next_side=np.zeros(longest + 1, dtype=np.int64),
        found=found,
    )
    found = found[:count]
    return Routes(found[:, 0].copy(), found[:, 1].copy(), found[:, 2:].copy()), budget


@compiled(allocates=False)
def _depth_first(
    colours: Ints,
    sides: Ints,
    wanted: Ints,
    pool: Ints,
    strides: Ints,
    detours: int,
    budget: int,
    seen: Bools,
    visited: Bools,
    counts: Ints,
    path: Ints,
    next_side: Ints,
    found: Ints,
) -> tuple[int, int]:
    """Fill in and count rows of `found`: the chips spent, the useful steps and then the tiles.

    A trail that ends on a detour is never worth its last chip.
    """
    longest, count = len(path) - 1, 1
    path[0] = len(colours) // 2
    visited[path[0]] = True
    depth = code = useful = 0
    while budget >= 0:
        if next_side[depth] == 4 or depth == longest:
            if depth == 0:
                break
            colour = colours[path[depth]]
            visited[path[depth]] = False
            path[depth] = -1
            counts[colour] -= 1
            useful -= counts[colour] < wanted[colour]
            code -= strides[colour]
            depth -= 1
            continue
        tile = sides[path[depth], next_side[depth]]
        next_side[depth] += 1
        if tile < 0 or visited[tile]:
            continue
        colour = colours[tile]
        is_useful = counts[colour] < wanted[colour]
        if counts[colour] == pool[colour] or (not is_useful and depth - useful == detours):
            continue
        budget -= 1
        depth += 1
        path[depth], next_side[depth], visited[tile] = tile, 0, True
        counts[colour] += 1
        useful += is_useful
        code += strides[colour]
        if is_useful and not seen[code]:
            seen[code] = True
            found[count, 0], found[count, 1] = code, useful
            for step in range(longest):
                found[count, 2 + step] = path[1 + step]
            count += 1
    return count, budget
