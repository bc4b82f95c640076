"""Where a text names the agents and objects of a graph."""

import re
from collections.abc import Iterator

from accord.dialogue.graph import Graph, Kind
from accord.dialogue.world.names import noun_of, stem

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_PART = 4


def mentions(graph: Graph, text: str) -> Iterator[tuple[str, int]]:
    """Each node with the place of its main noun, or of a compound's end: "wood" for firewood."""
    named = (node for node in graph.nodes.values() if node.kind in (Kind.AGENT, Kind.OBJECT))
    nouns = [(node.name, noun_of(node.text)) for node in named]
    for match in _WORD.finditer(text):
        word = stem(match[0])
        for name, noun in nouns:
            if word == noun or (len(word) >= _SHORTEST_PART and noun.endswith(word)):
                yield name, match.start()
