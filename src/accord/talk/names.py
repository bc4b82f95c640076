"""A domain's own names, indexed so that a text's words can be looked up among them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain, permutations, product
from numbers import Real

from accord.core.capabilities import Part
from accord.talk.lexicon import Phrase, phrases, places_but_currency, tags_of
from accord.talk.words import Word, is_slip, other_numbers, words_of

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ments?|ing|ed|y|s)$")
_LONGEST_FRAGMENT = 6
_MODALS = ((), ("will",), ("can",), ("would",), ("could",))
_MOST_REORDERED = 3
_SHORTEST_MISSPELT = 5
_SHORTEST_COMPOUND = 4
_LEAST_LIKENESS = 0.85


@dataclass
class Meanings:
    """What one phrase may stand for."""

    parts: set[int] = field(default_factory=set)
    is_whole_name: bool = False
    values: dict[tuple[int, int], float] = field(default_factory=dict)
    """By part and code, how much of the value's name the phrase covers: 1 for all of it."""
    seat: int | None = None
    personal: dict[int, int] = field(default_factory=dict)
    """For a phrase that starts with "I" or "you": the parts that it may name, with their seats."""


def is_numeric(part: Part) -> bool:
    ends = part.values[0], part.values[-1]
    return all(isinstance(end, Real) and not isinstance(end, bool) for end in ends)


class Names:
    """The phrases that name a part, a value or a seat, whole or in fragments."""

    def __init__(self, parts: Sequence[Part], roles: Sequence[str]) -> None:
        self.parts = parts
        self.meanings: dict[Phrase, Meanings] = defaultdict(Meanings)
        self._forms: dict[str, str] = {}
        self._roots: dict[str, str] = {}
        """By its root, a word of an issue's name: "deliver" gives "delivery"."""
        self._goods: list[str] = []
        """The words for things that are shared out."""
        for index, part in enumerate(parts):
            self._add_part(index, part)
        for seat in range(max(len(roles), 2)):
            for role in (f"seat {seat}", *roles[seat : seat + 1]):
                self._add_role(seat, tuple(words_of(role)))
        self.meanings = {phrase: each for phrase, each in self.meanings.items() if phrase}
        self.lengths = sorted({*map(len, self.meanings), *map(len, phrases())}, reverse=True)

    def spelt(self, word: Word) -> Word:
        """The domain's own form of a word that is inflected, compounded or slightly misspelt."""
        if isinstance(word, float):
            return word
        if known := self._forms.get(word) or self._roots.get(_ENDING.sub("", word)):
            return known
        if tags_of(word):
            return word
        for form, good in product((word, *sorted(other_numbers(word))), self._goods):
            if _is_compound(form, good):
                return good
        alike = [form for form in self._forms if form[0] == word[0]]
        close = [form for form in alike if is_slip(word, form)]
        if not close and len(word) >= _SHORTEST_MISSPELT:
            close = get_close_matches(word, alike, 1, _LEAST_LIKENESS)
        return self._forms[close[0]] if close else word

    def _add_part(self, index: int, part: Part) -> None:
        for name in (part.name, *part.called):
            for phrase, cover in self._fragments(name):
                # A fragment of a good's name must not take the place of an everyday word.
                is_spare = not part.share or (name == part.label and not tags_of(*phrase))
                if cover == 1 or (is_spare and all(isinstance(word, str) for word in phrase)):
                    self._add_name(index, phrase, is_whole=cover == 1)
        for code, value in enumerate(() if is_numeric(part) else part.values):
            for phrase, cover in chain(*map(self._fragments, _reorderings(str(value)))):
                values = self.meanings[phrase].values
                values[index, code] = max(cover, values.get((index, code), 0))

    def _add_name(self, index: int, phrase: Phrase, is_whole: bool) -> None:
        """One part's whole name outranks a fragment of another's."""
        meanings = self.meanings[phrase]
        if is_whole and not meanings.is_whole_name:
            meanings.parts, meanings.is_whole_name = set(), True
        if is_whole == meanings.is_whole_name:
            meanings.parts.add(index)
        if len(phrase) == 1 and isinstance(word := phrase[0], str):
            if self.parts[index].share:
                self._goods.append(word)
            elif (root := _ENDING.sub("", word)) != word:
                self._roots |= {root: word, f"{root}e": word}
            else:
                self._roots |= {word: word, word.removesuffix("e"): word}

    def _add_role(self, seat: int, words: Phrase) -> None:
        """A part such as "seat 0 gives" is also "I give" to that seat, and "you give" to others."""
        role = self._learnt(words)
        if not role or self.meanings.get(role[:1], Meanings()).is_whole_name:
            return  # With an issue "seats", "seats: 2" names no seat.
        self.meanings[role].seat = seat
        for index, part in enumerate(self.parts):
            name = self._learnt(tuple(words_of(part.name)))
            if name[: len(role)] == role and (tail := name[len(role) :]):
                for pronoun, modal in product(("i", "you"), _MODALS):
                    self.meanings[self._learnt((pronoun, *modal, *tail))].personal[index] = seat

    def _fragments(self, name: str) -> Iterator[tuple[Phrase, float]]:
        """The name, and each run of its words, with the share of the name that it covers."""
        for written in dict.fromkeys((name, _CAMEL.sub(" ", name))):
            words = words_of(written)
            whole = self._learnt(tuple(words[place] for place in places_but_currency(words)))
            yield whole, 1.0
            telling = [place for place, word in enumerate(whole) if _is_telling(word)]
            for first, start in enumerate(telling):
                for count, end in enumerate(telling[first : first + _LONGEST_FRAGMENT], 1):
                    yield whole[start : end + 1], min(count / len(telling), 0.99)

    def _learnt(self, phrase: Phrase) -> Phrase:
        """With each word in the form that the domain first used for it."""
        for word in phrase:
            if isinstance(word, str) and word not in self._forms:
                self._forms[word] = word
                for form in other_numbers(word) if _is_telling(word) else ():
                    self._forms.setdefault(form, word)
        return tuple(self._forms[word] if isinstance(word, str) else word for word in phrase)


def _reorderings(name: str) -> list[str]:
    """A value such as "2 white + 1 black" may be said in any order."""
    items = name.split(" + ")
    return list(map(" + ".join, permutations(items))) if len(items) <= _MOST_REORDERED else [name]


def _is_compound(one: str, other: str) -> bool:
    """As "firewood" is of "wood", and "basketballs" of "balls"."""
    shorter, longer = sorted((one, other), key=len)
    return _SHORTEST_COMPOUND <= len(shorter) <= len(longer) - 3 and longer.endswith(shorter)


def _is_telling(word: Word) -> bool:
    tags = tags_of(word)
    return "month" in tags or tags.isdisjoint(("grammar", "modal", "stop", "comma"))
