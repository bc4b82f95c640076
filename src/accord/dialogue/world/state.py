"""A graph indexed for the questions that the rules ask: what a phrase names, and where it is."""

from collections.abc import Iterator

from accord.dialogue.graph import Edge, Graph, Kind, Node, Relation
from accord.dialogue.world.names import plain, short_forms, stem

UNKNOWN_PLACE = "somewhere unknown"
"""A second place, for things whose whereabouts nobody has given. Having no place means consumed."""
HOLDING = (Relation.CARRYING, Relation.WEARING, Relation.WIELDING)


class _Names:
    """The nodes of one kind, by each way of writing them."""

    def __init__(self, nodes: list[Node]) -> None:
        self.all = [node.name for node in nodes]
        self._literal: dict[str, list[str]] = {}
        self._plain: dict[str, list[str]] = {}
        self._stems: dict[str, list[str]] = {}
        self._short: dict[str, list[Node]] = {}
        for node in nodes:
            for spelling in {node.name, node.text}:
                self._literal.setdefault(spelling.casefold(), []).append(node.name)
                self._plain.setdefault(plain(spelling), []).append(node.name)
                self._stems.setdefault(stem(spelling), []).append(node.name)
            for form in short_forms(node.text):
                self._short.setdefault(form, []).append(node)

    def in_full(self, phrase: str) -> list[str]:
        """The closest spelling wins, since a room may have both a guard and guards."""
        return (
            self._literal.get(phrase.casefold())
            or self._plain.get(plain(phrase))
            or self._stems.get(stem(phrase), [])
        )

    def in_short(self, phrase: str) -> list[str]:
        nodes = self._short.get(stem(phrase), [])
        return [node.name for node in nodes] if len({node.text for node in nodes}) == 1 else []


class State:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        by_kind: dict[Kind, list[Node]] = {kind: [] for kind in Kind}
        for node in graph.nodes.values():
            by_kind[node.kind].append(node)
        places = by_kind[Kind.PLACE]
        self.room = places[0].name if places else ""
        self._unknown = {node.name for node in places[1:] if node.text == UNKNOWN_PLACE}
        self._names = {kind: _Names(by_kind[kind]) for kind in (Kind.AGENT, Kind.OBJECT)}
        self.agents = self._names[Kind.AGENT].all
        self.things = self._names[Kind.OBJECT].all
        self.placing: dict[str, Edge] = {}
        """The one edge that says where each thing is. A consumed thing has none."""
        self.holder: dict[str, str] = {}
        """The other end of that edge: a place, a container or an agent."""
        for edge in graph.edges:
            if edge.relation is Relation.IN:
                self.placing[edge.source], self.holder[edge.source] = edge, edge.target
            elif edge.relation in HOLDING:
                self.placing[edge.target], self.holder[edge.target] = edge, edge.source

    def named(self, phrase: str, kind: Kind) -> list[str]:
        """The agents or objects that the phrase may mean. There are several if they are alike."""
        if found := self._names[kind].in_full(phrase):
            return found
        if any(names.in_full(phrase) for names in self._names.values()):
            return []
        return self._names[kind].in_short(phrase)

    def is_a(self, name: str, kind: Kind) -> bool:
        node = self.graph.nodes.get(name)
        return node is not None and node.kind is kind

    def is_unplaced(self, thing: str) -> bool:
        return self.holder.get(thing) in self._unknown

    def may_be(self, thing: str, *traits: str) -> bool:
        """Whether it has one of the traits, for all that is known."""
        known = self.graph.nodes[thing].traits
        return known is None or not known.isdisjoint(traits)

    def around(self, thing: str) -> Iterator[str]:
        """The thing's containers from the inside out, and last the agent or place with them all."""
        for _ in self.things:
            if thing not in self.holder or not self.is_a(thing, Kind.OBJECT):
                return
            thing = self.holder[thing]
            yield thing

    def keeper(self, thing: str) -> str | None:
        """The agent who has it, in hand or in a container."""
        return next((name for name in self.around(thing) if self.is_a(name, Kind.AGENT)), None)

    def contents(self, holder: str) -> list[str]:
        return [thing for thing in self.things if self.holder.get(thing) == holder]


_latest = State(Graph())


def state_of(graph: Graph) -> State:
    """The mask asks about one graph many times in a row, so the last index is kept."""
    global _latest
    state = _latest
    if state.graph is not graph:
        state = _latest = State(graph)
    return state
