"""Headings as words, each with the concepts that vocabulary.toml gives it."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from accord.energy.loads.units import without_unit

_DATA = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?<!k)(?=[A-Z])|(?<=[a-z]k)(?=[A-VX-Z])")
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "ł": "l"})
_LONGEST_HEADING = 300

ZONES: dict[str, int] = _DATA["zones"]


class Word(NamedTuple):
    text: str
    concepts: frozenset[str]
    """Empty for a word that the vocabulary lacks, such as a building's name."""


def _entries() -> tuple[dict[str, set[str]], list[tuple[str, re.Pattern[str]]], re.Pattern[str]]:
    whole, starred, phrases = defaultdict(set), [], []
    for concept in _DATA["concepts"]:
        listed = " ".join(each.get(concept, "") for each in _DATA["words"].values()).split()
        for entry in listed:
            whole[entry].add(concept)
        patterns = {entry: entry.replace("*", "[a-z]*") for entry in listed}
        phrases += [each.replace("_", " ") for each in patterns.values() if "_" in each]
        starred.append((concept, re.compile("|".join(patterns.values()))))
    longest_first = "|".join(sorted(phrases, key=len, reverse=True))
    return dict(whole), starred, re.compile(rf"(?:{longest_first})(?![a-z])|[^\W\d_]+|\d+|[|]")


_WHOLE, _STARRED, _WORD = _entries()


def plain(text: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spelled_out(heading: str) -> str:
    """With its codes and symbols as words."""
    text = plain(_CAMEL_HUMP.sub(" ", heading[:_LONGEST_HEADING]))
    for code, meaning in _DATA["codes"].items():
        text = re.sub(code, meaning, text)
    return text


@lru_cache(maxsize=8192)
def words(heading: str) -> tuple[Word, ...]:
    """Without its unit. A bar stands between fields, as in "Heating:Gas" or "Oven (gas)"."""
    text = re.sub(r"[:.()\[\]]", "|", without_unit(spelled_out(heading)))
    found = _WORD.findall(re.sub(r"[^\w|]+|_", " ", text))
    return tuple(Word(word, _concepts(word.replace(" ", "_"))) for word in found)


def concepts(heading: str) -> frozenset[str]:
    return frozenset().union(*(word.concepts for word in words(heading)))


def _concepts(word: str) -> frozenset[str]:
    if word == "|":
        return frozenset({"filler"})
    first = next(([concept] for concept, pattern in _STARRED if pattern.fullmatch(word)), [])
    return frozenset(_WHOLE.get(word, first))


def month_number(name: str) -> int | None:
    """Of a month's name or its first letters, in any of the languages."""
    for language in _DATA["words"].values():
        for number, month in enumerate(language["months"].split(), 1):
            if month.startswith(name):
                return number
    return None
