"""Names without their case, articles and plurals, so that two spellings can be compared."""

import re
from collections.abc import Container
from functools import lru_cache

_CACHED = 1 << 16
_ARTICLES = frozenset({"a", "an", "the", "some"})
_LEADING_ARTICLES = re.compile(r"^(?:(?:an?|the)\s+)+(?=\S)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_APOSTROPHE = re.compile("['\u2019]")
_AFTER_HEAD = re.compile(r" (?:of|with|for|from|in|on|to|full|filled|made|that) .*")
_IRREGULAR = {
    **{"children": "child", "feet": "foot", "geese": "goose", "mice": "mouse", "oxen": "ox"},
    **{"people": "person", "teeth": "tooth", "cacti": "cactus", "fungi": "fungus"},
    **{"knives": "knife", "wives": "wife", "staves": "staff", "leaves": "leaf", "loaves": "loaf"},
    **{"thieves": "thief", "hooves": "hoof", "scarves": "scarf", "dwarves": "dwarf"},
}
_SILENT_E = re.compile(r"(?<=[sxzo])e$|(?<=[cs]h)e$")


def without_article(name: str) -> str:
    """LIGHT puts an article before names that have one already: "an a basket"."""
    return _LEADING_ARTICLES.sub("", name)


@lru_cache(_CACHED)
def plain(name: str) -> str:
    """Lower case, with no articles or punctuation, unless the name has nothing else."""
    words = _WORD.findall(_APOSTROPHE.sub("", name.casefold()))
    kept = [word for word in words if word not in _ARTICLES]
    return " ".join(kept or words[-1:]) or name.strip()


@lru_cache(_CACHED)
def stem(name: str) -> str:
    """The same for a singular and its plural. It is for comparing, and need not be a word."""
    return " ".join(map(_word_stem, plain(name).split()))


def _word_stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    if word.endswith("men"):
        return f"{word[:-3]}man"
    if word.endswith("lves"):
        return f"{word[:-3]}f"
    if _ends_as_plural(word):
        word = word[:-1]
    if word.endswith("ie"):
        return f"{word[:-2]}y"
    # "Boxes" and "axes" cannot be told apart by spelling, so "axe" loses its e as well.
    return _SILENT_E.sub("", word) if len(word) > 2 else word


def _ends_as_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


@lru_cache(_CACHED)
def head(name: str) -> str:
    """The name up to its main noun: "old jug" for "an old jug of water"."""
    return _AFTER_HEAD.sub("", plain(name))


@lru_cache(_CACHED)
def noun_of(name: str) -> str:
    """The stem of the main noun."""
    return stem(head(name)).rpartition(" ")[2]


def is_plural(name: str) -> bool:
    noun = head(name).rpartition(" ")[2]
    return noun in _IRREGULAR or noun.endswith("men") or _ends_as_plural(noun)


@lru_cache(_CACHED)
def short_forms(name: str) -> tuple[str, ...]:
    """The stems that may stand for the name: "old jug" and "jug" for "an old jug of water"."""
    words = stem(head(name)).split()
    return tuple(" ".join(words[start:]) for start in range(len(words)))


def unused(name: str, taken: Container[str]) -> str:
    """The name itself if it is free, or else the first of "sword (2)", "sword (3)" that is."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    return free
