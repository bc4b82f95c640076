"""How a domain or a game shows itself to people, in the browser and in the terminal alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from accord.core.capabilities import HasGoals
from accord.core.events import Event, to_json

if TYPE_CHECKING:
    from accord.core.rules import Choice

Subject = TypeVar("Subject")

MOST_LISTED_NUMBERS = 50
"""A longer range of whole numbers is typed, unless its field has labels."""


@dataclass(frozen=True)
class Panel:
    """Something to look at, as plain data. Its type picks the widget, and no string is markup."""

    title: str
    type: str
    data: Mapping[str, Any]
    """JSON values only."""

    @classmethod
    def table(cls, title: str, headers: Iterable[str], rows: Iterable[Iterable[Any]]) -> "Panel":
        """A cell is a string, a number or None."""
        return cls(title, "table", {"headers": list(headers), "rows": list(map(list, rows))})

    @classmethod
    def text(cls, title: str, *paragraphs: str) -> "Panel":
        return cls(title, "text", {"paragraphs": paragraphs})

    def to_dict(self) -> dict[str, Any]:
        return {**to_json(self.data), "title": self.title, "type": self.type}


@dataclass(frozen=True)
class Moment:
    """One point in a game, with only what the person who looks at it may know."""

    seat: int | None
    """That person's, or None with full information."""
    views: Mapping[int, Any]
    """By seat, as a negotiator's `start` is given them: that seat's alone, or every seat's."""
    events: Sequence[Event] = ()
    """Those that the seat has seen so far, or all so far."""
    deal: Any = None
    """For a domain: the person's draft, the latest offer or the agreement. None for no deal."""


@dataclass(frozen=True)
class Field:
    """How a form asks for one part of an act."""

    name: str
    labels: Sequence[str] | None = None
    """One for each of the part's values. None shows the values themselves."""
    start: int = 0
    """The code of the value that is chosen at first."""
    widget: str = "list"
    """list, slider, or none for a part that is left at its start."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """A slider is `reversed` if its first value is on the right, and may show a `chip`."""


class Side(NamedTuple):
    """The domain in which a seat negotiates, with its number there and a deal in its terms."""

    domain: Any
    seat: int
    deal: Any
    seats: Sequence[int]
    """The whole domain's seat for each of this one's."""


class Presentation(Generic[Subject]):
    """Subclass it, override what you like, and name it as a Domain's or Rules' `presentation`.

    A seat is shown `title`, `roles` and `rules`, and whatever is made from its own view, events
    and moments. Take only public facts from `subject` for those: a Domain holds every secret.
    """

    title: str = ""
    """Without one, the subject's name is shown."""
    sample_name: str = "random deals"
    """What a plot calls the deals that it shows, if the domain cannot list them all."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        """The domain or the rules."""

    def rules(self) -> str:
        """In a few sentences, for someone who is about to play."""
        return ""

    def roles(self) -> Sequence[str]:
        """A name for each seat, if they differ."""
        return ()

    def summary(self, view: Any) -> str:
        """A phrase about one seat, which follows its name, such as "to whom the lot is worth 7"."""
        roles, seat = self.roles(), getattr(view, "seat", None)
        return f"as {roles[seat]}" if roles and seat is not None else ""

    def situation(self, turn: Any) -> str:
        """Where a game stands for the person who is to act, from what `observe` gives them."""
        return ""

    def sentence(self, event: Event) -> str | None:
        """The rest of a sentence that starts with the event's actor, such as "bids 7".

        It is a whole sentence if there is no actor. None leaves it to Accord's own words.
        """
        return None

    def panels(self, moment: Moment) -> Sequence[Panel]:
        """Asked at each turn of a person, and at each event of a replay."""
        return ()

    def fields(self, view: Any, choice: "Choice") -> Sequence[Field]:
        """One for each of the choice's parts."""
        return [Field(part.label) for part in choice.parts]

    def describe(self, deal: Any, seat: int | None = None) -> str:
        """A domain's deal in words, which may address the seat that reads them as "you"."""
        # Many times quicker than `isinstance` with a protocol.
        return str(self.subject.describe(deal) if hasattr(self.subject, "describe") else deal)

    def gain_range(self, view: Any, deal: Any) -> tuple[float, float] | None:
        """The least and most that a deal, or None, may gain a seat whose view has an average."""
        return None

    def side(self, seat: int, deal: Any = None) -> Side:
        """It differs where a domain is made of others, and a seat's view is of one of them."""
        domain: Any = self.subject
        return Side(domain, seat, deal, range(domain.seats))

    def usual_agents(self) -> Sequence[str]:
        """A spec for each seat, which a command seats when it is given none."""
        return ()

    def provenance(self) -> Sequence[str]:
        """Sentences on where the numbers come from. No seat is shown them."""
        return ()

    def truth(self, seat: int) -> Mapping[str, Any] | None:
        """What the seat really wants, keyed as negotiators state beliefs. No seat is shown it."""
        return {"goal": self.subject.goals[seat]} if isinstance(self.subject, HasGoals) else None


def presentation_of(subject: Any) -> Presentation[Any]:
    """Of a Domain or Rules."""
    presentation: Presentation[Any] = subject.presentation(subject)
    return presentation


def in_words(value: Any) -> str:
    """A part's value, or a number without the noise of its last digits."""
    return f"{value:z.6g}" if isinstance(value, float) else str(value)


def with_worth(words: str, utility: float) -> str:
    """The label of a value or a deal."""
    return f"{words} (worth {in_words(round(float(utility), 3))} to you)"
