"""The latest offers of a game without chips, from which a new mind is made at each turn."""

from collections.abc import Iterator

from accord.agents.tom.candidates import Candidate

REMEMBERED = 32
_WEIGHT = 6
"""However many they are, they move beliefs no further than this many would."""


class Memory:
    """An offer that a seat repeats counts once, as its latest."""

    def __init__(self, learning_speed: float) -> None:
        self._learning_speed = learning_speed
        self._offers: dict[tuple[bool, object], Candidate] = {}

    def __iter__(self) -> Iterator[tuple[bool, Candidate]]:
        """Oldest first, with whether this seat sent each."""
        return ((sent, offer) for (sent, _), offer in self._offers.items())

    def add(self, offer: Candidate, *, sent: bool) -> None:
        self._offers.pop((sent, offer.key), None)
        self._offers[sent, offer.key] = offer
        if len(self._offers) > REMEMBERED:
            del self._offers[next(iter(self._offers))]

    @property
    def received(self) -> list[Candidate]:
        return [offer for sent, offer in self if not sent]

    @property
    def learning_speed(self) -> float:
        """Of each offer. At full speed, a long game would leave no belief in any deal."""
        share = _WEIGHT / max(len(self._offers), _WEIGHT)
        return 1 - float((1 - self._learning_speed) ** share)
