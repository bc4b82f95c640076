"""Every way to take a story. Where the words leave a choice, nothing guesses: each option is tried.

The reader asks its `Reading` at each such fork. It is run once with the first option everywhere,
and again for every other combination of options that the runs turn up.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from accord.dialogue.beliefs.events import Sentence

T = TypeVar("T")


class Fork(NamedTuple):
    sentence: Sentence
    reason: str
    options: int


class Reading:
    def __init__(self, settled: Mapping[Fork, int] | None = None) -> None:
        self.sentence = Sentence(0, "")
        """The one to which the next fork belongs."""
        self._settled = settled or {}
        self.taken: dict[Fork, int] = {}

    def pick(self, options: Iterable[T], reason: str) -> T:
        """The likeliest option comes first. `reason` tells the user what is open."""
        distinct = [*dict.fromkeys(options)]
        if len(distinct) == 1:
            return distinct[0]
        fork = Fork(self.sentence, reason, len(distinct))
        return distinct[self.taken.setdefault(fork, self._settled.get(fork, 0))]

    def may(self, reason: str) -> bool:
        """False in one reading and true in another."""
        return self.pick((False, True), reason)

    def differences(self, other: "Reading") -> list[Fork]:
        return [fork for fork, option in self.taken.items() if other.taken.get(fork, 0) != option]

    def branches(self) -> Iterator["Reading"]:
        """The readings that follow this one up to a fork that it was the first to meet."""
        settled = dict(self._settled)
        for fork in self.taken:
            if fork not in settled:
                yield from (Reading({**settled, fork: other}) for other in range(1, fork.options))
                settled[fork] = 0


def readings() -> Iterator[Reading]:
    """Those with the fewest unlikely options first. Use each before asking for the next."""
    waiting = deque([iter([Reading()])])
    while waiting:
        for reading in waiting.popleft():
            yield reading
            waiting.append(reading.branches())
