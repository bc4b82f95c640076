"""What a story says happened. A room of None is one that the sentence leaves unsaid."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Sentence(NamedTuple):
    line: int
    text: str
    position: int = 0
    """How many sentences come before it."""


People = tuple[str, ...]
Gender = Literal["she", "he"]


@dataclass(frozen=True)
class Enter:
    people: tuple[str, ...]
    room: str | None = None
    is_return: bool = False
    is_going: bool = False
    """They "go" there, away from the teller, rather than "come" or "enter"."""


Since = Literal["unstated", "now", "during"]
"""Of "Bob is outside", "Then Bob is outside" and "While Bob is outside"."""


@dataclass(frozen=True)
class Be:
    """They are in the room, and the story does not say how they got there."""

    people: tuple[str, ...]
    room: str | None = None
    since: Since = "now"
    beside: str | None = None
    """A person whom they are next to, or watch openly."""


@dataclass(frozen=True)
class Leave:
    people: tuple[str, ...]
    room: str | None = None
    is_brief: bool = False
    """They go "for a moment", and may be back by the next day."""


@dataclass(frozen=True)
class Sleep:
    people: tuple[str, ...]
    is_waking: bool = False


@dataclass(frozen=True)
class Lapse:
    """Hours or days have passed."""


@dataclass(frozen=True)
class Away:
    """They are not where the story is taking place."""

    people: tuple[str, ...]
    since: Since = "now"


@dataclass(frozen=True)
class Meanwhile:
    """The rest of the sentence may have happened before what was told last, or during it."""


@dataclass(frozen=True)
class Put:
    """A thing is moved or found or, with no people, described by the narrator."""

    people: tuple[str, ...]
    thing: str
    place: str | None
    """A container, a room or the person who now carries it. None is where it already was."""
    room: str | None = None
    is_reminder: bool = False
    """The narrator says "now" or "still", and may be speaking only to the reader."""
    is_secret: bool = False
    unseen_by: tuple[str, ...] = ()
    spies: tuple[str, ...] = ()
    is_from_elsewhere: bool = False
    """The thing was somewhere before this, though the story may not say where."""
    is_carried: bool = False
    """The movers go with it, which is an event of its own."""


@dataclass(frozen=True)
class Look:
    people: tuple[str, ...]
    container: str
    is_secret: bool = False
    unseen_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Spy:
    """They watch a room unnoticed, until they next go somewhere."""

    people: tuple[str, ...]
    room: str | None = None


@dataclass(frozen=True)
class Tell:
    speaker: str
    listeners: tuple[str, ...] | Literal["room", "public", "everyone"]
    """The "public" may be the speaker's room or everyone."""
    thing: str
    """A thing or a person."""
    place: str | None
    """None is wherever the speaker thinks the thing is."""
    is_claim: bool = False
    is_overheard: bool | None = False
    """The speaker's room hears it too, as it does one side of a call. None if it may."""


Event = Enter | Be | Leave | Away | Meanwhile | Lapse | Sleep | Put | Look | Spy | Tell
Step = tuple[Sentence, Event]


class UnreadableError(Exception):
    """The sentence is not understood whole. The message is the reason."""


class ContradictionError(UnreadableError):
    """The sentence cannot be true of what came before, so another reading is to be preferred."""


class Doubt(NamedTuple):
    sentence: Sentence
    reason: str
    is_contradiction: bool = False

    @classmethod
    def of(cls, sentence: Sentence, error: UnreadableError) -> "Doubt":
        return cls(sentence, str(error), isinstance(error, ContradictionError))


@dataclass(frozen=True)
class Story:
    """One reading of a story."""

    people: dict[str, Gender | None]
    introduced: dict[str, Sentence]
    """By person, the first sentence that has them."""
    things: tuple[str, ...]
    containers: tuple[str, ...]
    aliases: dict[str, str]
    """From the key of another name for a person or a thing to the first."""
    owners: dict[str, str]
    steps: tuple[Step, ...]
    unread: tuple[Doubt, ...]
