"""How much a search may do. Work is counted and not timed, so that a search repeats."""

import math
import time
from numbers import Real

from accord.core.errors import InputError, quote
from accord.gdl.game import Game

STATE_WORK = {"circuit": 4, "prover": 1}
"""The work of making and storing a state, where one step of a playout is 1."""

_CALL = {"circuit": 2_000, "prover": 0}
_PROVER_SLOWDOWN = 200


class Budget:
    """`work` times the effort, scaled to the reasoner. Given seconds, the clock decides alone."""

    def __init__(self, game: Game, work: int, effort: float, seconds: float | None = None) -> None:
        check_positive("effort", effort)
        self._deadline = None
        if seconds is not None:
            check_positive("number of seconds", seconds)
            self._deadline = time.monotonic() + seconds
        self._call = _CALL[game.reasoner]
        self.left = work * effort / (1 if game.reasoner == "circuit" else _PROVER_SLOWDOWN)

    def charge(self, work: float) -> None:
        """For one batch, which on the circuit costs something however small it is."""
        self.left -= work + self._call

    @property
    def spent(self) -> bool:
        return self.left <= 0 if self._deadline is None else time.monotonic() >= self._deadline

    def affordable(self, most: int, each: float) -> int:
        """The size of the next batch."""
        return most if self._deadline is not None else max(1, min(most, int(self.left / each) + 1))


def check_positive(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 < value < math.inf):
        raise InputError(f"The {name} must be a finite number above 0, not {quote(value)}.")
