"""A description cut into sentences, and each sentence into noun phrases and the words between."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from accord.dialogue.world import vocabulary
from accord.dialogue.world.names import is_plural, stem

_SENTENCE_END = re.compile(r"[.!?;:\n]+")
_TOKEN = re.compile(r"[^\W_]+(?:['\u2019-][^\W_]+)*|\S")
_SIMPLER = [
    (re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE), replacement)
    for pattern, replacement in (
        ("on (?:the )?top of", "on"),
        ("inside of", "inside"),
        ("there['\u2019]s", "there is"),
        ("it['\u2019]s(?= (?:in|on|inside|filled|full) )", "it is"),
        ("(?:filled|stocked|packed|stuffed|laden|topped|piled high) with|full of", "holding"),
        ("you (?:can )?(?:see|find|notice)", "there is"),
        ("also|only|just|very|still|neatly|carefully|simply|currently", ""),
    )
]
# Over one letter a word: n is a noun that is known, j is any other word outside the classes.
_NOUN_PHRASE = re.compile(r"d*(?P<words>(?:j[,&](?=j)|[jn]){1,6})(?P<of>od*[jn]{1,3}(?![jn]))?")
_OPENING = re.compile(r"d*j*n+j(?![vhwn])")


class Chunk(NamedTuple):
    tag: str
    """N for a thing, J for a phrase whose noun is not known, R for a part of the room, or else
    the word's class."""
    name: str = ""
    determiner: str = ""


def sentences(description: str, nouns: Container[str]) -> Iterator[list[Chunk]]:
    """`nouns` holds the stems of the words that name things. A doubtful sentence is left empty."""
    for pattern, replacement in _SIMPLER:
        description = pattern.sub(replacement, description)
    for sentence in _SENTENCE_END.split(description.lower()):
        if words := _TOKEN.findall(sentence):
            doubtful = not vocabulary.DOUBTS.isdisjoint(re.sub("['\u2019]", "", w) for w in words)
            yield [] if doubtful else list(_chunks(words, nouns))


def _tag(word: str, nouns: Container[str]) -> str:
    if word in vocabulary.WORD_CLASS:
        return vocabulary.WORD_CLASS[word]
    if word.isdigit():
        return "d"
    if not word[0].isalpha():
        return "x"
    return "n" if stem(word) in nouns else "j"


def _chunks(words: list[str], nouns: Container[str]) -> Iterator[Chunk]:
    tags = "".join(_tag(word, nouns) for word in words)
    if opening := _OPENING.match(tags):
        verb = opening.end() - 1
        # "Barrels line" and "a chest gleams" agree as subject and verb; "a chest lid" does not.
        if is_plural(words[verb - 1]) != is_plural(words[verb]):
            tags = f"{tags[:verb]}x{tags[verb + 1 :]}"
    position = 0
    while position < len(words):
        found = _NOUN_PHRASE.match(tags, position)
        if not found:
            yield Chunk(tags[position])
            position += 1
            continue
        determiner = words[position] if tags[position] == "d" else ""
        start, position = found.span("words")
        if found["of"] and stem(words[position - 1]) in vocabulary.AMOUNTS:
            position += 1
            continue
        noun = words[position - 1]
        name = _name(words[start:position])
        if stem(noun) in vocabulary.ROOM_PARTS:
            yield Chunk("R")
        else:
            rest = words[position : found.end()]
            yield Chunk(tags[position - 1].upper(), " ".join([name, *rest]), determiner)
        position = found.end()


def _name(words: list[str]) -> str:
    """In "guards keep swords" only the last word is the name: a plural shows a verb nearby."""
    *modifiers, noun = (word for word in words if word != ",")
    if any(is_plural(word) and "'" not in word for word in modifiers):
        return noun
    return " ".join([*modifiers, noun])
