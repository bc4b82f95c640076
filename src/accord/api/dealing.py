"""Games that are worth a person's time."""

from collections.abc import Iterable

from accord.api.names import load
from accord.games.mediation import mediate

_REDEALT = ("energy-trails:boards=2", "energy-trails", "colored-trails", "casino", "items")
"""Many of their draws have no deal that gains both seats anything, and are drawn again."""


def worth_playing(game: str, seeds: Iterable[int]) -> int:
    """The first of endless seeds that deals such a game."""
    return next(seed for seed in seeds if game not in _REDEALT or _gains_all(game, seed))


def _gains_all(game: str, seed: int) -> bool:
    best = mediate(load(game, seed))
    return best is None or min(best.gains) > 0
