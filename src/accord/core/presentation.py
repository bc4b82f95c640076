"""How a domain or a game shows itself to people, in the browser and in the terminal alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from accord.core.capabilities import HasGoals
from accord.core.events import Event, to_json

if TYPE_CHECKING:
    from accord.core.rules import Choice

Subject = TypeVar("Subject")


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
    """list or slider."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """A slider is `reversed` if its first value is on the right, and may show a `chip`."""


class Presentation(Generic[Subject]):
    """Subclass it, override what you like, and name it as a Domain's or Rules' `presentation`.

    A seat is shown `title`, `roles` and `rules`, and whatever is made from its own view, events
    and moments. Take only public facts from `subject` for those: a Domain holds every secret.
    """

    title: str = ""
    """Without one, the subject's name is shown."""
    lists_deals: bool = False
    """Whether a person picks a whole deal from a list, as where few sets of parts make one."""
    sample_name: str = "random deals"
    """What a plot calls the deals that it shows, where there are too many to show them all."""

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
        return [Field(part.name) for part in choice.parts]

    def describe(self, deal: Any, seat: int | None = None) -> str:
        """A domain's deal in words, which may address the seat that reads them as "you"."""
        # Many times quicker than `isinstance` with a protocol.
        return str(self.subject.describe(deal) if hasattr(self.subject, "describe") else deal)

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
