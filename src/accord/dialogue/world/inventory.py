"""A scene's things, each listed once with its one place, from the records and the description."""

from dataclasses import dataclass, replace

from accord.core.errors import InputError, quote, suggest
from accord.dialogue.graph import Relation
from accord.dialogue.scene import Scene
from accord.dialogue.world.description import placements
from accord.dialogue.world.names import head, noun_of, plain, stem, without_article
from accord.dialogue.world.rules import RECEPTACLE
from accord.dialogue.world.vocabulary import RECEPTACLES, THINGS


@dataclass(eq=False)
class Item:
    name: str
    description: str = ""
    traits: frozenset[str] | None = None
    container: "Item | None" = None
    held: tuple[str, Relation] | None = None
    """By whom, and how."""
    recorded: bool = True
    """False for a thing that only the description mentions."""

    def encloses(self, other: "Item") -> bool:
        outer: Item | None = other
        while outer is not None and outer is not self:
            outer = outer.container
        return outer is self


def inventory(scene: Scene) -> list[Item]:
    items = _listed(scene)
    _hand_out(scene, items)
    items = _without_characters(scene, items)
    _follow_description(scene, items)
    return items


def called(items: list[Item], name: str) -> list[Item]:
    """Those with the name, or failing that with its singular or plural."""
    same = [item for item in items if plain(item.name) == plain(name)]
    return same or [item for item in items if stem(item.name) == stem(name)]


def _listed(scene: Scene) -> list[Item]:
    """A name that is listed twice in the same place is one thing."""
    merged: dict[tuple[str, str], Item] = {}
    containers: dict[Item, str] = {}
    for thing in scene.things:
        key = plain(thing.name), plain(thing.inside or "")
        item = merged.setdefault(key, Item(without_article(thing.name)))
        item.description = item.description or thing.description
        if thing.traits is not None:
            item.traits = (item.traits or frozenset()) | thing.traits
        if thing.inside:
            containers[item] = thing.inside
    items = list(merged.values())
    for item, name in containers.items():
        where = f"Scene {quote(scene.name)}: {quote(item.name)} is inside {quote(name)}"
        found = called(items, name)
        if not found and plain(name) != plain(scene.name):
            hint = suggest(name, (other.name for other in items if other is not item))
            raise InputError(f"{where}, which is not one of the things. {hint}")
        item.container = next((other for other in found if not item.encloses(other)), None)
        if found and item.container is None:
            raise InputError(
                f"{where}, and so inside itself. Remove `inside` from the outermost thing."
            )
    return items


def _hand_out(scene: Scene, items: list[Item]) -> None:
    """Two characters who each hold "a sword" have one each."""
    for character in scene.characters:
        held: dict[str, tuple[str, Relation]] = {}
        # A thing that is both carried and worn is worn.
        for names, relation in (
            (character.carrying, Relation.CARRYING),
            (character.wielding, Relation.WIELDING),
            (character.wearing, Relation.WEARING),
        ):
            held |= {plain(name): (name, relation) for name in names}
        for name, relation in held.values():
            alike = called(items, name)
            item = next((item for item in alike if not item.held and not item.container), None)
            if item is None:
                model = alike[0] if alike else Item(without_article(name))
                items.append(item := replace(model, container=None))
            item.held = character.name, relation


def _without_characters(scene: Scene, items: list[Item]) -> list[Item]:
    """LIGHT lists characters among its objects. One that is used as a thing is a namesake."""
    characters = {stem(character.name) for character in scene.characters}
    wanted = {plain(name) for character in scene.characters for name in character.priorities}
    containers = {item.container for item in items}
    return [
        item
        for item in items
        if stem(item.name) not in characters
        or item.held
        or item.container
        or item in containers
        or plain(item.name) in wanted
    ]


def _follow_description(scene: Scene, items: list[Item]) -> None:
    """Add the things that it mentions, and place those that the records leave in the room."""
    others = {stem(scene.name), *(stem(character.name) for character in scene.characters)}

    def item_for(name: str) -> Item | None:
        found = _mentioned(items, name)
        if not found and stem(name) not in others:
            items.append(Item(name, recorded=False))
            return items[-1]
        return found[0] if len(found) == 1 else None

    def can_hold(name: str) -> bool:
        found = _mentioned(items, name)
        if not found:
            return noun_of(name) in RECEPTACLES
        traits = found[0].traits
        if traits is None:
            return found[0].recorded or noun_of(name) in RECEPTACLES
        return not traits.isdisjoint(RECEPTACLE)

    nouns = THINGS | {noun_of(item.name) for item in items}
    for thing, holder in placements(scene.description, nouns, can_hold):
        item, container = item_for(thing), item_for(holder) if holder else None
        if not item or not container or item.held or item.container or container.held:
            continue
        # If holdings are not known, a listed thing may since have been picked up.
        if (scene.holdings_known or not item.recorded) and not item.encloses(container):
            item.container = container


def _mentioned(items: list[Item], name: str) -> list[Item]:
    """A mention of "the table" or "a long oak table" fits an oak table, but not "a stone table"."""
    words = set(stem(head(name)).split())
    return called(items, name) or [
        item
        for item in items
        if noun_of(item.name) == noun_of(name)
        and (words <= (own := set(stem(head(item.name)).split())) or own <= words)
    ]
