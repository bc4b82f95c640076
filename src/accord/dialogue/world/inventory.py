"""A scene's things, each listed once with its one place, from the records and the description."""

from dataclasses import dataclass, replace

from accord.core.errors import InputError, quote, suggest
from accord.dialogue.graph import Relation
from accord.dialogue.scene import Scene
from accord.dialogue.world.words import plain, stem, without_article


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
    return _without_characters(scene, items)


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
