"""Where a text names the agents and objects of a graph."""

import re
from collections.abc import Iterable
from functools import lru_cache

from accord.dialogue.graph import Graph, Kind
from accord.dialogue.world.names import noun_of, stem

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_PART = 4
_Found = tuple[tuple[str, int], ...]


def mentions(graph: Graph, text: str) -> _Found:
    """Each node with the place of its main noun, or of a compound's end: "wood" for firewood."""
    return mentions_in(graph, [text])[0]


def mentions_in(graph: Graph, texts: Iterable[str]) -> list[_Found]:
    named = (node for node in graph.nodes.values() if node.kind in (Kind.AGENT, Kind.OBJECT))
    nouns = tuple((node.name, noun_of(node.text)) for node in named)
    return [_found(nouns, text) for text in texts]


@lru_cache(1 << 16)
def _found(nouns: tuple[tuple[str, str], ...], text: str) -> _Found:
    words = ((stem(match[0]), match.start()) for match in _WORD.finditer(text))
    return tuple(
        (name, start)
        for word, start in words
        for name, noun in nouns
        if word == noun or (len(word) >= _SHORTEST_PART and noun.endswith(word))
    )
