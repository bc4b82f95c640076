"""Where a text names the agents and objects of a graph."""

import re
from functools import lru_cache

from accord.dialogue.graph import Graph, Kind
from accord.dialogue.world.names import noun_of, stem

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_PART = 4


def mentions(graph: Graph, text: str) -> tuple[tuple[str, int], ...]:
    """Each node with the place of its main noun, or of a compound's end: "wood" for firewood."""
    named = (node for node in graph.nodes.values() if node.kind in (Kind.AGENT, Kind.OBJECT))
    return _found(tuple((node.name, noun_of(node.text)) for node in named), text)


@lru_cache(1 << 16)
def _found(nouns: tuple[tuple[str, str], ...], text: str) -> tuple[tuple[str, int], ...]:
    words = ((stem(match[0]), match.start()) for match in _WORD.finditer(text))
    return tuple(
        (name, start)
        for word, start in words
        for name, noun in nouns
        if word == noun or (len(word) >= _SHORTEST_PART and noun.endswith(word))
    )
