"""Every branch of a game, depth first and many at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from numbers import Integral

import numpy as np

from accord.core.arrays import Ints
from accord.core.errors import InputError, quote
from accord.gdl.game import MAX_MOVES, Branch, Game, Rows, State
from accord.gdl.search import errors
from accord.gdl.search.graph import start_row
from accord.gdl.search.outcomes import Outcome, named, pareto_indices, unmatched

_FIRST_BATCH = {"circuit": 8, "prover": 1}
_CHILDREN_AT_ONCE = {"circuit": 1 << 15, "prover": 1 << 8}
_MOST_WAITING = 1 << 21
"""Batches stop growing while this many states wait their turn, which bounds the memory."""


@dataclass(slots=True, eq=False, repr=False)
class _Origin:
    """How a batch's children were reached. The batch began at `offset` among its own siblings."""

    earlier: "_Origin | None"
    offset: int
    starts: Ints
    moves: Ints


@dataclass(slots=True)
class _Level:
    rows: Rows
    origin: _Origin | None
    taken: int = 0
    was_terminal: bool = False
    """Whether every state of its last batch was."""


class Branches:
    """A chunk of branches, all of one length."""

    def __init__(
        self, game: Game, goals: Ints, origin: _Origin | None, places: Ints, last: bool
    ) -> None:
        self.goals = goals
        """Indexed [branch, role]."""
        self.last = last
        """Whether the game has no branches after these."""
        self._game, self._origin, self._places = game, origin, places

    def __len__(self) -> int:
        return len(self.goals)

    def branch(self, index: int) -> Branch:
        return named(self._game, self.move_numbers(np.array([index]))[0])

    def every_branch(self) -> list[Branch]:
        return [named(self._game, moves) for moves in self.move_numbers(np.arange(len(self)))]

    def move_numbers(self, indices: Ints) -> Ints:
        """Numbers for `Game.move_name`, indexed [branch, step, role]."""
        steps, origin, places = [], self._origin, self._places[indices]
        while origin is not None:
            steps.append(origin.moves[places])
            places = origin.offset + origin.starts.searchsorted(places, "right") - 1
            origin = origin.earlier
        shape = len(steps), len(indices), len(self._game.roles)
        return np.array(steps[::-1], dtype=np.int64).reshape(shape).swapaxes(0, 1)


def branches(
    game: Game, state: State | None = None, *, limit: int | None = None
) -> Iterator[Branches]:
    """Each branch from the state once, in a fixed order, up to `limit` of them."""
    if limit is not None and not (isinstance(limit, Integral) and limit > 0):
        raise InputError(f"The limit must be a whole number above 0, not {quote(limit)}.")
    return _chunks(game, start_row(game, state), limit)


def _chunks(game: Game, root: Rows, left: int | None) -> Iterator[Branches]:
    stack, waiting = [_Level(root, None)], 1
    # A depth's batches start small and grow, as the upper levels of a vast tree are hardly used.
    sizes: dict[int, int] = {}
    first, most = _FIRST_BATCH[game.reasoner], _CHILDREN_AT_ONCE[game.reasoner]
    widest = 1
    while waiting and left != 0:
        while stack[-1].taken == len(stack[-1].rows):
            stack.pop()
        level, depth = stack[-1], len(stack) - 1
        if depth > MAX_MOVES:
            raise errors.too_long(game)
        # States that are terminal add none, so a level of them need not slow down.
        may_grow = waiting < _MOST_WAITING or level.was_terminal
        size = sizes.get(depth, min(first, max(1, most // widest))) if may_grow else 1
        offset, rows = level.taken, level.rows[level.taken : level.taken + size]
        expansion = game.expand(rows)
        n_children = len(expansion.children)
        level.taken += len(rows)
        level.was_terminal = not n_children
        widest = max(widest, n_children // len(rows))
        waiting += n_children - len(rows)
        sizes[depth] = max(1, min(8 * size, most, most * len(rows) // max(1, n_children)))
        if n_children:
            origin = _Origin(level.origin, offset, expansion.starts, expansion.moves)
            stack.append(_Level(expansion.children, origin))
        ends = np.flatnonzero(expansion.terminal)
        if len(ends):
            kept = ends[:left]
            whole = len(kept) == len(rows)
            goals = expansion.goals if whole else expansion.goals.take(kept, axis=0)
            last = not waiting and len(kept) == len(ends)
            yield Branches(game, goals, level.origin, offset + kept, last)
            left = None if left is None else left - len(kept)


@dataclass(frozen=True)
class Exploration:
    count: int
    complete: bool
    """Whether the game has no other branches."""
    pareto: list[Outcome]
    """Among the branches seen, by rising goal of the first role."""


def explore(
    game: Game, limit: int | None = 1_000_000, *, state: State | None = None
) -> Exploration:
    """Evaluate up to `limit` branches, and keep the Pareto-optimal ones."""
    count, complete = 0, False
    best = np.zeros((0, len(game.roles)), dtype=np.int64)
    moves: list[Ints] = []
    for chunk in branches(game, state, limit=limit):
        count, complete = count + len(chunk), chunk.last
        fresh = np.flatnonzero(unmatched(np.ascontiguousarray(chunk.goals), best))
        if len(fresh):
            fresh = fresh[pareto_indices(chunk.goals[fresh])]
            stays = unmatched(best, chunk.goals[fresh])
            best = np.concatenate([best[stays], chunk.goals[fresh]])
            moves = [*compress(moves, stays), *chunk.move_numbers(fresh)]
    found = zip(best.tolist(), moves, strict=True)
    return Exploration(count, complete, sorted(Outcome(tuple(g), named(game, m)) for g, m in found))
