"""Crossing two branches. Unlike two deals over issues, their mix need not be legal."""

import numpy as np

from accord.gdl.game import MAX_MOVES, Branch, Game, State
from accord.gdl.search import errors


def blended(
    game: Game, state: State, first: Branch, second: Branch, rng: np.random.Generator
) -> tuple[Branch, tuple[int, ...]]:
    """A branch and its goals. Where neither parent's move is legal, a role moves at random."""
    share, straying = rng.random(), 1 / max(len(first), len(second), 2)
    moves: list[tuple[str, ...]] = []
    while not game.is_terminal(state):
        step = len(moves)
        if step == MAX_MOVES:
            raise errors.too_long(game)
        strays, prefers, *picks = rng.random(2 + len(game.roles)).tolist()
        parents = (
            () if strays < straying else (first, second) if prefers < share else (second, first)
        )
        joint = []
        for index, role in enumerate(game.roles):
            legal = game.legal(state, role)
            wanted = (parent[step][index] for parent in parents if step < len(parent))
            drawn = legal[int(picks[index] * len(legal))]
            joint.append(next((move for move in wanted if move in legal), drawn))
        moves.append(tuple(joint))
        state = game.next(state, joint)
    return tuple(moves), game.goals(state)
