"""The mental-state graph of Qiu et al., and the two operations that change it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple


class Kind(StrEnum):
    """Checkpoints depend on the order."""

    AGENT = "agent"
    PERSONA = "persona"
    OBJECT = "object"
    DESCRIPTION = "description"
    PLACE = "place"


class Relation(StrEnum):
    """Checkpoints depend on the order. Each reads as "source relation target"."""

    IN = "is in"
    CARRYING = "carries"
    WEARING = "wears"
    WIELDING = "wields"
    PERSONA = "has the persona"
    DESCRIBED = "is described as"
    NEEDS_MOST = "needs most"
    NEEDS_SECOND = "needs second"
    NEEDS_LEAST = "needs least"


NEEDS = (Relation.NEEDS_MOST, Relation.NEEDS_SECOND, Relation.NEEDS_LEAST)


@dataclass(frozen=True)
class Node:
    name: str
    """Unique within a graph."""
    kind: Kind
    text: str
    """What the text encoder reads: a name, or a persona's or description's words."""
    traits: frozenset[str] | None = None
    """What an object affords, or None if nobody has said."""


class Edge(NamedTuple):
    source: str
    target: str
    relation: Relation

    def __str__(self) -> str:
        return f"{self.source} {self.relation} {self.target}"


class Operation(NamedTuple):
    verb: Literal["ADD", "DEL"]
    edge: Edge

    def __str__(self) -> str:
        return f"{self.verb}({', '.join(self.edge)})"


@dataclass(frozen=True)
class Graph:
    """Immutable. Nodes keep their order, and are never removed: a consumed object has no place."""

    nodes: Mapping[str, Node] = field(default_factory=dict)
    edges: frozenset[Edge] = frozenset()

    def with_nodes(self, nodes: Iterable[Node]) -> "Graph":
        return Graph({**self.nodes, **{node.name: node for node in nodes}}, self.edges)

    def apply(self, operations: Iterable[Operation]) -> "Graph":
        edges = set(self.edges)
        for verb, edge in operations:
            (edges.add if verb == "ADD" else edges.discard)(edge)
        return Graph(self.nodes, frozenset(edges))

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": [
                {"name": node.name, "kind": str(node.kind), "text": node.text}
                for node in self.nodes.values()
            ],
            "edges": [
                {"source": source, "target": target, "relation": str(relation)}
                for source, target, relation in sorted(self.edges)
            ],
        }
