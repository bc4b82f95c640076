"""Which choice a user's answer names: by its text, its letter, or its place from 0 or from 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from accord.core.errors import InputError, quote

Choices = dict[str, str]
"""The text of each, by its letter or number."""


def _by_text(answer: str, choices: Choices) -> str | None:
    return {text.casefold(): text for text in choices.values()}.get(answer.casefold())


def _by_letter(answer: str, choices: Choices) -> str | None:
    key = answer.casefold().strip("(.)")
    return choices.get(key) if key.isalpha() else None


def _by_place(first: int, answer: str, choices: Choices) -> str | None:
    places = {str(place): text for place, text in enumerate(choices.values(), first)}
    return places.get(answer.removesuffix(".0"))  # As pandas writes a column of floats.


READINGS: dict[str, Callable[[str, Choices], str | None]] = {
    "answer text": _by_text,
    "answer letter": _by_letter,
    "answer index": partial(_by_place, 0),
    "answer number": partial(_by_place, 1),
}
"""Each under the heading that asks for it."""
_HOW = {"answer index": " if they count from 0", "answer number": " if they count from 1"}


@dataclass(frozen=True)
class AnswerKey:
    heading: str
    answer: str
    choices: Choices
    is_implied: bool
    """Whether the choices follow from the answer, as yes and no do."""

    def choice(self, readings: Sequence[str]) -> str:
        """The one that those readings agree on, unless the heading asks for its own."""
        if self.is_implied or self.heading in READINGS:
            readings = ["answer text" if self.is_implied else self.heading]
        found = {
            name: text for name in readings if (text := READINGS[name](self.answer, self.choices))
        }
        if not found:
            raise InputError(
                f"the answer {quote(self.answer)} is not among its choices, "
                f"{quote([*self.choices.values()], 120)}. Name one as the other rows do: by its "
                "text, its letter or its place."
            )
        if len(meant := dict.fromkeys(found.values())) > 1:
            names = " or ".join(quote(name) + _HOW.get(name, "") for name in found)
            raise InputError(
                f"the answer {quote(self.answer)} could mean {' or '.join(map(quote, meant))}. "
                f"Rename the answers' column or field to {names}."
            )
        return next(iter(meant))


def readings_of(keys: Sequence[AnswerKey]) -> list[str]:
    """Those that fit a whole file. Text and letters may also be mixed, and places may not.

    If none fits, it is the closest, so that the rows which are refused are the faulty ones.
    """

    def misfits(names: Sequence[str]) -> int:
        listed = (key for key in keys if not key.is_implied)
        return sum(not any(READINGS[n](key.answer, key.choices) for n in names) for key in listed)

    ways = (["answer text", "answer letter"], ["answer index"], ["answer number"])
    return [name for name in READINGS if not misfits([name])] or min(ways, key=misfits)
