"""A person's seat at the table."""

import queue

from accord.core.acts import Act
from accord.core.negotiator import Negotiator, Turn


class LeftError(Exception):
    """The person never finished the game."""


class Person(Negotiator):
    """Holds the game's thread until a move comes from the browser."""

    def __init__(self) -> None:
        self.turns: queue.SimpleQueue[Turn | None] = queue.SimpleQueue()
        """None says that the game is over."""
        self.moves: queue.SimpleQueue[Act | None] = queue.SimpleQueue()
        """None abandons the game."""

    def act(self, turn: Turn) -> Act:
        self.turns.put(turn)
        if (move := self.moves.get()) is None:
            raise LeftError
        return move
