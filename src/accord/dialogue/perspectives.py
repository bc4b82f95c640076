"""A dialogue as one character lives it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, permutations

from accord.core.arrays import Floats
from accord.dialogue.dialogues import Dialogue, DialogueTurn
from accord.dialogue.graph import NEEDS, Edge, Graph, Kind, Relation
from accord.dialogue.scene import Character, Scene
from accord.dialogue.world.actions import witness
from accord.dialogue.world.first_graph import first_graph
from accord.dialogue.world.inventory import called, inventory

ORDERS = tuple(permutations(range(len(NEEDS))))
"""Each lists the things at stake by position, the most needed first."""
HEADER_LINES = 5


@dataclass(frozen=True, eq=False)
class Perspective:
    scene: Scene
    seat: str
    turns: tuple[DialogueTurn, ...] = ()
    dialogue: int = 0
    """Its number within the split."""

    @cached_property
    def graphs(self) -> list[Graph]:
        """Before each turn, and after the last."""
        return list(accumulate(self.turns, _after, initial=first_graph(self.scene, self.seat)))

    @cached_property
    def own(self) -> Character:
        return next(each for each in self.scene.characters if each.name == self.seat)

    @cached_property
    def partner(self) -> Character:
        """The first other character. One who is alone talks to itself."""
        return next((each for each in self.scene.characters if each is not self.own), self.own)

    @cached_property
    def stakes(self) -> tuple[str, ...]:
        """The things negotiated over, in the scene's order, which gives nothing away."""
        ranked = self.own.priorities or self.partner.priorities
        return tuple(dict.fromkeys(each.name for each in self.scene.things if each.name in ranked))

    @cached_property
    def stake_nodes(self) -> tuple[str, ...]:
        """Their names in the graph, which drops articles."""
        items = inventory(self.scene)
        return tuple(called(items, name)[0].name for name in self.stakes)

    @property
    def true_order(self) -> int | None:
        """The partner's, among ORDERS. It is a label, and never an input."""
        if not self.stakes or set(self.partner.priorities) != set(self.stakes):
            return None
        return ORDERS.index(tuple(map(self.stakes.index, self.partner.priorities)))

    def needs(self, chances: Floats) -> dict[Edge, float]:
        """The probability of each need of the partner's, from that of each of ORDERS."""
        return {
            Edge(self.partner.name, name, relation): float(
                chances @ [order[rank] == place for order in ORDERS]
            )
            for rank, relation in enumerate(NEEDS)
            for place, name in enumerate(self.stake_nodes)
        }

    @property
    def asked(self) -> list[int]:
        """The turns that are to be predicted."""
        return [n for n, turn in enumerate(self.turns) if turn.predicted and self.is_own(turn)]

    def is_own(self, turn: DialogueTurn) -> bool:
        return turn.speaker == self.seat

    @cached_property
    def header(self) -> tuple[str, ...]:
        """The first graph as text, so that a model without a graph knows as much."""
        graph = self.graphs[0]
        facts = sorted(
            (edge.relation is Relation.IN, str(edge))
            for edge in graph.edges
            if graph.nodes[edge.target].kind not in (Kind.PERSONA, Kind.DESCRIPTION)
        )
        return (
            f"{self.scene.name}. {self.scene.description}",
            ". ".join(fact for _, fact in facts),
            self.partner.name,
            self.seat,
            self.own.persona,
        )

    def words_alone(self) -> "Perspective":
        """Only what the partner said. Own priorities and words would hint at the partner's."""
        blank = Character(name=self.seat)
        characters = tuple(blank if each is self.own else each for each in self.scene.characters)
        said = (t for t in self.turns if t.speaker == self.partner.name and t.task == "speech")
        scene = self.scene.model_copy(update={"characters": characters})
        return replace(self, scene=scene, turns=tuple(said))


def perspectives_of(dialogues: Iterable[Dialogue]) -> list[Perspective]:
    """One for each character who has a turn to predict."""
    return [
        perspective
        for number, dialogue in enumerate(dialogues)
        for character in dialogue.scene.characters
        if (
            perspective := Perspective(dialogue.scene, character.name, dialogue.turns, number)
        ).asked
    ]


def _after(graph: Graph, turn: DialogueTurn) -> Graph:
    return witness(graph, turn.speaker, turn.text) if turn.task == "action" else graph
