"""What a description says about where things are.

Qiu et al. use a dependency parser and a coreference model. Here a few patterns do the job, and
whatever they do not match is left out, since a wrong fact would mislead the action mask.
"""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from accord.dialogue.world.chunking import Chunk, sentences
from accord.dialogue.world.names import is_plural, noun_of
from accord.dialogue.world.vocabulary import BEINGS


class Placement(NamedTuple):
    thing: str
    holder: str | None
    """None for the room."""


# The patterns run over one letter a chunk: see `Chunk.tag` and `WORD_CLASS`.
_CLAUSE = r"(?:^|(?<=^,)|(?<=,&))"
_LIST = r"(?P<things>N(?:(?:,[NJ]){1,8}(?:,?&[NJ])?|(?:&[NJ]){0,3}))"
# A verb after a list's last item makes that item the subject of a new clause.
_LIST_END = r"(?![hJNo])(?:(?<![,&].)|(?!v))"
_WHERE = r"p(?P<holder>[NRtm])(?![JN])"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        # A chest with coins in it.
        rf"(?P<holder>[Ntm])r?w{_LIST}v*p[tm]",
        # The chest holds coins.
        rf"(?:(?<![bpo])(?=.v?h)|(?=.rv?h))(?P<holder>[Ntm])r?v?h{_LIST}{_LIST_END}",
        # Inside it is a key.
        rf"(?:^|(?<=[,&]))v?{_WHERE},?e?v+{_LIST}{_LIST_END}",
        rf"(?:^|(?<=[,&]))v?{_WHERE},?e?v+(?P<things>J)$",
        # A lantern stands on the table.
        rf"{_CLAUSE}{_LIST}v+{_WHERE}",
        rf"{_CLAUSE}(?P<things>[Jtm])v+{_WHERE}",
        rf"ev+{_LIST}v*{_WHERE}",
        # A lantern on the table.
        rf"(?<![bpo])(?P<things>N)(?:rv+|(?<![wh].)v+)?{_WHERE}",
        # There is a chest. The room has a chest.
        rf"(?:ev+|^R[hw]){_LIST}{_LIST_END}",
    )
]
_TOPIC = re.compile(r"^(?:p[NRtm],?e?v+|ev+|R[hw])?([NJtm])")
_PRONOUNS = "tm"


def placements(
    description: str, nouns: Container[str], can_hold: Callable[[str], bool]
) -> Iterator[Placement]:
    """`nouns` has the stems of the words that name things, and `can_hold` judges a name."""
    earlier: list[str] = []
    for chunks in sentences(description, nouns):
        sentence = _Sentence(chunks, earlier, can_hold)
        yield from sentence.placements()
        earlier = sentence.subjects()


class _Sentence:
    def __init__(
        self, chunks: list[Chunk], earlier: list[str], can_hold: Callable[[str], bool]
    ) -> None:
        self._chunks = chunks
        self._tags = "".join(chunk.tag for chunk in chunks)
        self._earlier = earlier
        self._can_hold = can_hold
        topic = _TOPIC.match(self._tags)
        self._topic = topic.start(1) if topic else None
        self._placed: dict[int, Placement] = {}

    def placements(self) -> list[Placement]:
        """The first pattern that places a phrase decides."""
        for pattern in _PATTERNS:
            for found in pattern.finditer(self._tags):
                self._read(found)
        return [self._placed[position] for position in sorted(self._placed)]

    def subjects(self) -> list[str]:
        """What a later "it" may mean: the thing that the sentence is about, then what it is on."""
        if self._topic is None:
            return []
        if placed := self._placed.get(self._topic):
            return [name for name in placed if name]
        chunk = self._chunks[self._topic]
        return [chunk.name] if chunk.tag == "N" else self._meanings(self._topic)

    def _read(self, found: re.Match[str]) -> None:
        holder = None
        if found.groupdict().get("holder") not in (None, "R"):
            holder = next(filter(self._can_hold, self._meanings(found.start("holder"))), None)
            if holder is None:
                return
        for position in range(*found.span("things")):
            chunk = self._chunks[position]
            # An unknown noun is trusted only as "a ..." that stands alone in or on something.
            novel = holder and found["things"] == "J" and chunk.determiner in ("a", "an")
            names = self._meanings(position)
            if novel and noun_of(chunk.name) not in BEINGS:
                names = [chunk.name]
            if names and names[0] != holder:
                self._placed.setdefault(position, Placement(names[0], holder))

    def _meanings(self, position: int) -> list[str]:
        chunk = self._chunks[position]
        if chunk.tag not in _PRONOUNS:
            return [chunk.name] if chunk.tag == "N" else []
        if position == 0 or (position <= 2 and not set(self._tags[:position]) - {"v", "p"}):
            names = self._earlier
        elif self._topic is not None and self._topic < position:
            # In "a key lies on it", the key is no candidate.
            adjacent = re.fullmatch("v*p", self._tags[self._topic + 1 : position])
            names = self._earlier if adjacent else self._meanings(self._topic)
        else:
            names = []
        return [name for name in names if is_plural(name) == (chunk.tag == "m")]
