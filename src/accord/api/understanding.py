"""The acts that the turns of a conversation state."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from accord.api.names import DomainLike, load
from accord.core.acts import Act
from accord.core.domain import check_seat
from accord.core.errors import InputError, quote
from accord.core.presentation import presentation_of
from accord.talk.listener import Heard, Listener


class Understanding(list[Act]):
    """A list with an act for each turn. Its other lists have an entry for each turn too."""

    def __init__(self, heard: Sequence[Heard]) -> None:
        super().__init__(each.act for each in heard)
        self.claims = [each.claims for each in heard]
        """What the speaker says that it cares for."""
        self.missing = [each.missing for each in heard]
        """The names of the parts that keep the turn's terms from being a whole deal."""
        self.questions = [each.question for each in heard]
        """What to ask the speaker where its terms make no deal, or else nothing."""


def understand(
    domain: DomainLike, turns: Iterable[tuple[int, str]], model: str | None = None
) -> Understanding:
    """The act that each (seat, text) pair states: Propose, Accept, Reject, Withdraw, or else Say.

    It reads the domain's own names. A `model` is asked only about what that leaves unclear.
    """
    loaded = load(domain)
    listener = Listener(loaded.view(0), presentation_of(loaded).roles(), model)
    heard: list[Heard] = []
    for number, turn in enumerate(turns):
        match turn:
            case (Integral() as seat, str(text)):
                heard.append(listener.hear(check_seat(loaded, int(seat)), text))
            case _:
                raise InputError(
                    f"Turn {number} is {quote(turn)}. Give a seat's number and a text, "
                    'as in (0, "I would like the hats").'
                )
    return Understanding(heard)
