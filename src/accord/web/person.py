"""A person's seat at the table, and the trial that their game is stored as."""

import queue
from collections.abc import Iterator

from accord.core.acts import Act
from accord.core.errors import InputError
from accord.core.negotiator import Negotiator, Turn
from accord.core.trial import Record
from accord.studies.negotiations import Negotiations

PERSON = "person"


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


class Played(Negotiations):
    @property
    def negotiators(self) -> list[str]:
        return [agent for agent in self.config["agents"] if agent != PERSON]

    def run(self, seed: int) -> Iterator[Record]:
        raise InputError("A person's game cannot be run again.")
