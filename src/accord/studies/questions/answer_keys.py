"""Which choice a user's answer names: by its text, its letter, or its place from 0 or from 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from accord.core.errors import InputError, quote

Choices = dict[str, str]
"""The text of each, by its letter or number."""


def _by_text(answer: str, choices: Choices) -> str | None:
    return {text.casefold(): text for text in choices.values()}.get(answer.casefold())


def _by_letter(answer: str, choices: Choices) -> str | None:
    key = answer.casefold().strip("(.)")
    return choices.get(key) if key.isalpha() else None


def _by_place(first: int) -> Callable[[str, Choices], str | None]:
    return lambda answer, choices: {
        str(place): text for place, text in enumerate(choices.values(), first)
    }.get(answer)


READINGS = {
    "answer text": _by_text,
    "answer letter": _by_letter,
    "answer index": _by_place(0),
    "answer number": _by_place(1),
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
                f"{quote([*self.choices.values()], 120)}. Give the text of one, or its letter."
                + " Places are read only if every answer is one."
                * self.answer.isdigit()
            )
        if len(meant := dict.fromkeys(found.values())) > 1:
            names = " or ".join(quote(name) + _HOW.get(name, "") for name in found)
            raise InputError(
                f"the answer {quote(self.answer)} could mean {' or '.join(map(quote, meant))}. "
                f"Rename the answers' column or field to {names}."
            )
        return next(iter(meant))


def readings_of(keys: Sequence[AnswerKey]) -> list[str]:
    """Those that fit a whole file. Text and letters may also be mixed, and places may not."""
    fitting = [
        name
        for name, read in READINGS.items()
        if all(read(key.answer, key.choices) for key in keys if not key.is_implied)
    ]
    return fitting or ["answer text", "answer letter"]
