"""The first graph: a scene as one character, or an onlooker who knows everything, sees it."""

from accord.core.errors import check_choice
from accord.dialogue.graph import NEEDS, Edge, Graph, Kind, Node, Relation
from accord.dialogue.scene import Scene
from accord.dialogue.world.inventory import Item, called, inventory
from accord.dialogue.world.names import stem, unused
from accord.dialogue.world.state import UNKNOWN_PLACE, state_of


def first_graph(scene: Scene, seat: str | None = None) -> Graph:
    """With a `seat`, the other characters' personas and priorities are left out."""
    if seat is not None:
        check_choice("character", seat, [character.name for character in scene.characters])
    items = inventory(scene)
    draft = _Draft()
    # Characters and things keep their names, so the place gives way to a namesake.
    taken = {character.name for character in scene.characters} | {item.name for item in items}
    room = draft.add(unused(scene.name, taken), Kind.PLACE, scene.name)
    for character in scene.characters:
        draft.link(draft.add(character.name, Kind.AGENT, character.name), room, Relation.IN)
    names = {item: draft.add(item.name, Kind.OBJECT, item.name, item.traits) for item in items}
    _place(draft, names, room, scene.holdings_known)
    draft.describe(room, scene.description)
    for item, name in names.items():
        draft.describe(name, item.description)
    for character in scene.characters:
        if seat not in (None, character.name):
            continue
        if character.persona:
            persona = draft.add(f"persona of {character.name}", Kind.PERSONA, character.persona)
            draft.link(character.name, persona, Relation.PERSONA)
        for wanted, relation in zip(character.priorities, NEEDS, strict=False):
            draft.link(character.name, names[called(items, wanted)[0]], relation)
    return Graph(draft.nodes, frozenset(draft.edges))


def node_of(graph: Graph, words: str) -> str | None:
    """The node that a phrase names, whatever its case, articles and number.

    "Jug" names "old jug of water" if there is no other jug. Of several alike, it is the first.
    """
    if words in graph.nodes:
        return words
    state = state_of(graph)
    if found := state.named(words, Kind.AGENT) or state.named(words, Kind.OBJECT):
        return found[0]
    return next((name for name in graph.nodes if stem(name) == stem(words)), None)


class _Draft:
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.edges: set[Edge] = set()

    def add(self, name: str, kind: Kind, text: str, traits: frozenset[str] | None = None) -> str:
        name = unused(name, self.nodes)
        self.nodes[name] = Node(name, kind, text, traits)
        return name

    def link(self, source: str, target: str, relation: Relation) -> None:
        self.edges.add(Edge(source, target, relation))

    def describe(self, name: str, text: str) -> None:
        if text:
            description = self.add(f"description of {name}", Kind.DESCRIPTION, text)
            self.link(name, description, Relation.DESCRIBED)


def _place(draft: _Draft, names: dict[Item, str], room: str, holdings_known: bool) -> None:
    elsewhere = room if holdings_known else draft.add(UNKNOWN_PLACE, Kind.PLACE, UNKNOWN_PLACE)
    for item, name in names.items():
        if item.held:
            character, relation = item.held
            draft.link(character, name, relation)
        elif item.container:
            draft.link(name, names[item.container], Relation.IN)
        else:
            draft.link(name, elsewhere if item.recorded else room, Relation.IN)
