"""A text as tagged phrases: English ones, numbers, and a domain's own names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

from accord.talk.lexicon import Phrase, places_but_currency, tags_of
from accord.talk.names import Meanings, Names
from accord.talk.words import Word, words_of

_YIELDING = {"high", "top", "middle", "low", "worth", "past", "plenty", "split", "up", "down"}
"""Tags that a phrase loses where it is also the domain's, as the value "low" may be."""
_NO_GRAMMAR = {"money", "duration"}


@dataclass(frozen=True)
class Token:
    """One phrase. `"take" in token` asks about a tag.

    Beside those of english.toml there are `comma`, `number`, `priced`, `good` for a thing that is
    shared out, `name` or `whole_name` for another part, `value`, and `word` for what is unknown.
    """

    words: Phrase = ()
    tags: frozenset[str] = frozenset()
    parts: frozenset[int] = frozenset()
    """Those that it may name."""
    values: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """As `Meanings.values`."""

    def __contains__(self, tag: str) -> bool:
        return tag in self.tags

    def any(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @cached_property
    def covers(self) -> dict[int, float]:
        """By part, the most that it covers of any value's name."""
        return {part: cover for (part, _), cover in sorted(self.values.items(), key=itemgetter(1))}

    @property
    def number(self) -> float:
        return next(word for word in self.words if isinstance(word, float))


_BLANK = Token()
"""What lies before the first token and after the last."""


def at(tokens: Sequence[Token], place: int) -> Token:
    return tokens[place] if 0 <= place < len(tokens) else _BLANK


def goods_in(tokens: Sequence[Token]) -> list[int]:
    return [min(token.parts) for token in tokens if "good" in token]


def tokens_of(text: str, names: Names, speaker: int) -> list[Token]:
    """A role's name becomes "I" or "you"."""
    written = words_of(text)
    kept = places_but_currency(written)
    words = [written[place] for place in kept]
    tokens = []
    for start, token in _longest_phrases(words, names, speaker):
        beside = written[max(kept[start] - 1, 0) : kept[start] + 2]
        is_priced = "number" in token and any("currency" in tags_of(word) for word in beside)
        tokens.append(replace(token, tags=token.tags | {"priced"}) if is_priced else token)
    return tokens


def _longest_phrases(words: list[Word], names: Names, speaker: int) -> Iterator[tuple[int, Token]]:
    spelt, start = list(map(names.spelt, words)), 0
    while start < len(words):
        for length in names.lengths:
            if start + length > len(words):
                continue
            phrase, own = tuple(words[start : start + length]), spelt[start : start + length]
            meanings = names.meanings.get(tuple(own))
            if meanings is None and length > 1 and own[0] in ("a", "an"):
                meanings = names.meanings.get((1.0, *own[1:]))
            if meanings or tags_of(*phrase) or length == 1:
                following = words[start + length] if start + length < len(words) else ""
                token = _token(phrase, following, meanings or Meanings(), names, speaker)
                if "month" in token and "value" in token:
                    token = _month_or_verb(token, words[start - 1] if start else "", following)
                yield start, token
                start += length
                break


def _month_or_verb(token: Token, before: Word, after: Word) -> Token:
    """As "may" is in "in May" or "May 1", and in "may I"."""
    is_dated = "dating" in tags_of(before) or isinstance(after, float)
    if is_dated or not after or not tags_of(after).isdisjoint(("stop", "comma", "is")):
        return replace(token, tags=frozenset({"word", "value"}))
    return Token(token.words, tags_of(*token.words))


def _token(
    phrase: Phrase, following: Word, meanings: Meanings, names: Names, speaker: int
) -> Token:
    tags = set(tags_of(*phrase))
    if meanings.personal:
        is_own = phrase[0] == "i"
        parts = [part for part, seat in meanings.personal.items() if (seat == speaker) == is_own]
        return Token(phrase, frozenset({"name", "whole_name"}), frozenset(parts))
    if meanings.parts and all(names.parts[part].share for part in meanings.parts):
        tags = {"good"} if len(meanings.parts) == 1 else {"filler"}
        return Token(phrase, frozenset(tags), frozenset(meanings.parts))
    if meanings.seat is not None and not meanings.is_whole_name:
        role = {"i", "me"} if meanings.seat == speaker else {"you"}
        # A role such as "first" is an everyday word too, unless it takes or gives.
        if tags <= _NO_GRAMMAR or not tags_of(following).isdisjoint(("take", "give")):
            tags = role
    if isinstance(phrase[0], float) and len(phrase) == 1:
        tags.add("number")
    if meanings.is_whole_name or 1 in meanings.values.values():
        tags -= _YIELDING
    if tags <= _NO_GRAMMAR:
        tags.add("word")
    if meanings.parts:
        tags |= {"name", "whole_name"} if meanings.is_whole_name else {"name"}
    if meanings.values:
        tags.add("value")
    return Token(phrase, frozenset(tags), frozenset(meanings.parts), meanings.values)
