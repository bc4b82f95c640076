"""The English phrases of english.toml, with their tags."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from accord.talk.words import Word, english, words_of

Phrase = tuple[Word, ...]


@cache
def phrases() -> dict[Phrase, frozenset[str]]:
    tags: dict[Phrase, set[str]] = defaultdict(set)
    for tag, listed in english()["tags"].items():
        for phrase in listed.split(","):
            tags[tuple(words_of(phrase))].add(tag)
    tags[(",",)].add("comma")
    return {phrase: frozenset(each) for phrase, each in tags.items()}


def tags_of(*words: Word) -> frozenset[str]:
    return phrases().get(words, frozenset())


def places_but_currency(words: Sequence[Word]) -> list[int]:
    """Of all words but a number's currency, so that "$5", "5 $" and "5 dollars" are alike."""
    return [
        place
        for place, word in enumerate(words)
        if "currency" not in tags_of(word)
        or not any(isinstance(each, float) for each in words[max(place - 1, 0) : place + 2])
    ]
