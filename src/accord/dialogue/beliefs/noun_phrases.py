"""The parts of a noun phrase, and which names it is a short form of."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from accord.dialogue.beliefs.patterns import DETERMINER, WITHIN

_PHRASE = re.compile(
    rf"(?:(?P<determiner>{DETERMINER}) (?:own )?)?(?:(?P<owner>.+?)'s )?(?P<noun>.+)", re.IGNORECASE
)
_LIST = re.compile(r",? (?:and|&) |, ", re.IGNORECASE)
_WHEREABOUTS = re.compile(rf" {WITHIN} .*")


class Phrase(NamedTuple):
    determiner: str
    owner: str
    noun: str

    @property
    def is_indefinite(self) -> bool:
        return self.determiner in ("a", "an", "some", "another") and not self.owner


def parts_of(phrase: str) -> Phrase:
    found = _PHRASE.fullmatch(phrase)
    assert found
    return Phrase((found["determiner"] or "").lower(), found["owner"] or "", found["noun"])


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """What stays the same however a name is written."""
    bare = re.sub(rf"^{DETERMINER} (?:own )?", "", name.casefold())
    return " ".join(bare.replace("_", " ").replace(".", "").split()) or name


@lru_cache(maxsize=4096)
def noun_key(phrase: str) -> str:
    """The key of the noun alone: "box", of "Ann's box under the bed"."""
    return key_of(parts_of(_WHEREABOUTS.sub("", phrase)).noun)


def listed(phrase: str) -> list[str]:
    return _LIST.split(re.sub(r"(?i)^both ", "", phrase))


def matches(phrase: str, names: Collection[str]) -> list[str]:
    """The name itself, and those that it is short for: "box", of "red box" or "box of pens"."""
    key = key_of(phrase)
    return [name for name in names if key in _short_forms(name)]


@lru_cache(maxsize=4096)
def _short_forms(name: str) -> frozenset[str]:
    # An underscore binds a name into one word: a potato is no sweet_potato.
    # Nor is a table "the box under the table".
    core = _WHEREABOUTS.sub("", name.casefold())
    runs = [part.split() for part in (core, core.partition(" of ")[0])]
    ends = (" ".join(words[start:]) for words in runs for start in range(len(words)))
    return frozenset(map(key_of, (name, *ends)))
