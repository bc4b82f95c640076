"""What each hand scores under each profile, by the text or with the program's departures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.splits import Splits
from accord.domains.trails.allocation import Scores
from accord.domains.trails.board import Board, neighbours, tile_colours
from accord.domains.trails.energy import full_board
from accord.domains.trails.profiles import Profile, thesis_catalogue
from accord.domains.trails.routes import find_routes
from accord.papers.energy_trails.causes.departures import Departure, Departures

_SIZE, _COLOURS, _LONGEST = 5, 4, 5
_POINTS = Scores()
_OWN = 10_000
"""A key is own points times this plus shared points, so the best split is the one sharing most."""


@dataclass(frozen=True, eq=False)
class _Trails:
    """Those of one board, the empty one included."""

    spent: Ints
    """Indexed [trail, colour]."""
    keys: Ints


def score_hands(
    boards: Sequence[Board], splits: Splits, departures: Departures, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The own points and the shared points, each indexed [profile, code of the hand]."""
    tables = []
    score = _overdrawn if Departure.OVERDRAWN_HANDS in departures else _best_split
    for profile in _profiles(len(boards), Departure.FIRST_TWO_BOARDS in departures):
        if Departure.OWN_BOARDS in departures:
            boards = [full_board(rng, _SIZE, _COLOURS) for _ in boards]
        trails = [
            _trails(
                board, np.array(list(map(int, wanted))), use == profile.main, splits, departures
            )
            for use, (board, wanted) in enumerate(zip(boards, profile.compositions, strict=True))
        ]
        tables.append(score(trails, splits))
    own, shared = np.divmod(np.array(tables), _OWN)
    return own, shared


@lru_cache(maxsize=4)
def _profiles(boards: int, first_boards: bool) -> list[Profile]:
    if not first_boards:
        return list(thesis_catalogue(boards, _COLOURS).values())
    return [
        Profile(compositions=each.compositions[:boards], main=each.main * (each.main < boards))
        for each in thesis_catalogue(4, _COLOURS).values()
    ]


def _trails(
    board: Board, wanted: Ints, is_main: bool, splits: Splits, departures: Departures
) -> _Trails:
    is_main = is_main and Departure.NO_MAIN_GOAL not in departures
    goal = _POINTS.main if is_main else _POINTS.goal
    shared = _POINTS.shared_main if is_main else _POINTS.shared_goal
    if Departure.LONGEST_TRAIL in departures:
        spent = _with_one_detour(board, wanted)
        steps = spent.sum(axis=1)
        is_complete = steps == steps.max()
        points = np.where(is_complete, goal, _POINTS.step * steps)
    else:
        routes = find_routes(board, wanted.tolist(), splits)
        spent, is_complete = splits.hands[:, routes.spent].T, routes.useful == wanted.sum()
        points = _POINTS.step * routes.useful + is_complete * goal
    return _Trails(spent, points * _OWN + is_complete * shared)


def _with_one_detour(board: Board, wanted: Ints) -> Ints:
    """What the trails without a detour spend and, if none is complete, those leading to one."""
    tiles, leads_to = _walks()
    spent = tiles @ np.eye(_COLOURS, dtype=np.int64)[tile_colours(board)]
    kept = (spent <= wanted).all(axis=1)
    if not (spent == wanted).all(axis=1).any():
        is_complete = (spent >= wanted).all(axis=1) & (spent.sum(axis=1) == wanted.sum() + 1)
        kept |= leads_to[:, is_complete].any(axis=1)
    return np.array(sorted(set(map(tuple, spent[kept].tolist()))))


@cache
def _walks() -> tuple[Ints, Ints]:
    """The tiles of each short walk from the centre, and which walks each is the beginning of."""
    walks: list[tuple[int, ...]] = [(_SIZE**2 // 2,)]
    for walk in walks:
        if len(walk) <= _LONGEST:
            steps = neighbours(_SIZE)[walk[-1]].tolist()
            walks.extend((*walk, tile) for tile in steps if tile >= 0 and tile not in walk)
    tiles = [[tile in walk[1:] for tile in range(_SIZE**2)] for walk in walks]
    leads_to = [[later[: len(walk)] == walk for later in walks] for walk in walks]
    return np.array(tiles, dtype=np.int64), np.array(leads_to)


def _best_split(boards: list[_Trails], splits: Splits) -> Floats:
    chips: Ints = _POINTS.chip * _OWN * splits.hands.sum(axis=0)
    return _best_within(_spending(boards, splits.pool).ravel(order="F") - chips, splits) + chips


def _overdrawn(boards: list[_Trails], splits: Splits) -> Floats:
    """Some hands are listed with the trails that spend them. Others take the best one within."""
    most = np.sum([max(board.spent.tolist()) for board in boards], axis=0)
    keys = _spending(boards, most)
    spent = np.argwhere(np.isfinite(keys))
    # A count beyond the pool's carries into the next colour's digit.
    codes = spent @ splits.strides
    listed = np.full(splits.size, -np.inf)
    np.maximum.at(listed, codes[codes < splits.size], keys[tuple(spent[codes < splits.size].T)])
    ranks = np.floor(listed / _OWN) * splits.size - np.arange(splits.size)
    best = (-_best_within(ranks, splits) % splits.size).astype(np.int64)
    chips = _POINTS.chip * _OWN * splits.hands.sum(axis=0)
    return np.where(np.isfinite(listed), listed, listed[best] + chips - chips[best])


def _spending(boards: list[_Trails], most: Sequence[int]) -> Floats:
    """The best key of trails that spend exactly so many of each colour, with an axis for each."""
    best = np.full(np.add(most, 1), -np.inf)
    best.flat[0] = 0
    for board in boards:
        before, best = best, np.full_like(best, -np.inf)
        for spent, key in zip(board.spent.tolist(), board.keys.tolist(), strict=True):
            after = best[tuple(slice(count, None) for count in spent)]
            np.maximum(after, before[tuple(map(slice, after.shape))] + key, out=after)
    return best


def _best_within(values: Floats, splits: Splits) -> Floats:
    """For each hand, the highest value of a hand that it contains."""
    grid = values.reshape(splits.sizes[::-1])
    for axis in range(grid.ndim):
        grid = np.maximum.accumulate(grid, axis=axis)
    return grid.ravel()
