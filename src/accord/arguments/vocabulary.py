"""What the statements of an argument mean in one domain."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from numbers import Real
from typing import Any

from accord.arguments.formulas import Atom
from accord.core.capabilities import Factored, Part
from accord.core.errors import IncompatibleError, InputError, quote, suggest
from accord.core.parts import completed
from accord.core.presentation import in_words

Term = tuple[int, int]
"""A part's position, and the code of one of its values."""


class Vocabulary(ABC):
    @abstractmethod
    def atom(self, term: Term) -> Atom: ...

    @abstractmethod
    def term(self, atom: Atom) -> Term | None:
        """None for a statement that makes sense but is true of no deal. Otherwise InputError."""

    @abstractmethod
    def phrase(self, atom: Atom, speaker: int | None, holds: bool) -> tuple[str, str, str]:
        """The statement or its denial in words: before its value, the value, and after it."""


class PartVocabulary(Vocabulary):
    """is(part, value), for any deals that are made of parts."""

    def __init__(self, parts: Sequence[Part], *, is_exhaustive: bool = True) -> None:
        """Parts are not exhaustive if another seat may know of values that these lack."""
        self._parts, self._is_exhaustive = parts, is_exhaustive
        self._positions = {part.name: position for position, part in enumerate(parts)}
        self._codes: dict[int, dict[str, int]] = {}

    def atom(self, term: Term) -> Atom:
        part = self._parts[term[0]]
        return Atom("is", (part.name, str(part.values[term[1]])))

    def term(self, atom: Atom) -> Term | None:
        if atom.name != "is" or len(atom.arguments) != 2:
            raise InputError(f"{quote(str(atom))}: in this domain, write is(part, value).")
        name, value = atom.arguments
        if name not in self._positions:
            hint = suggest(name, self._positions)
            raise InputError(f"{quote(str(atom))}: a deal has no part {quote(name)}. {hint}")
        position = self._positions[name]
        if position not in self._codes:
            values = enumerate(self._parts[position].values)
            self._codes[position] = {str(each): code for code, each in values}
        codes = self._codes[position]
        code = codes[value] if value in codes else _number_among(self._parts[position], value)
        if code is None and self._is_exhaustive:
            hint = suggest(value, list(codes)[:30])
            raise InputError(f"{quote(str(atom))}: {quote(name)} is never {quote(value)}. {hint}")
        return None if code is None else (position, code)

    def phrase(self, atom: Atom, speaker: int | None, holds: bool) -> tuple[str, str, str]:
        name, value = atom.arguments
        part, term = self._parts[self._positions[name]], self.term(atom)
        if part.share is None or term is None:
            return f"{part.label} is{'' if holds else ' not'} ", value, ""
        if speaker is None:
            seat = part.share.seat
            who = f"seat {seat} {'gets' if holds else 'does not get'} "
        else:
            seat, who = speaker, "I get " if holds else "I do not get "
        return who, in_words(part.share.of(seat, part.values[term[1]])), f" {part.counted}"


def _number_among(part: Part, text: str) -> int | None:
    """A real issue's 200.0 may be written 200, and its 0.30000000000000004 may be written 0.3."""
    values = part.values
    if not part.ordered or not isinstance(values[0], Real):
        return None
    try:
        number = float(text)
    except ValueError:
        return None
    slack = 1e-6 * (values[-1] - values[0]) / len(values)
    code = bisect_left(values, number - slack)
    return code if code < len(values) and abs(values[code] - number) <= slack else None


def vocabulary_of(view: Any) -> Vocabulary:
    """A view may bring its own."""
    if hasattr(view, "vocabulary"):
        own: Vocabulary = view.vocabulary
        return own
    view = completed(view, [Factored])
    if not isinstance(view, Factored):
        raise IncompatibleError("Arguments need deals that are made of named parts.")
    return PartVocabulary(view.parts, is_exhaustive=not getattr(view, "has_derived_parts", False))
