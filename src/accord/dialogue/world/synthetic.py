"""Made-up play in given rooms, for measuring actions and emotes where no real corpus has them."""

from collections.abc import Sequence

import numpy as np

from accord.core.errors import InputError, TooLargeError, magnitude
from accord.core.seeds import generator
from accord.dialogue.dialogues import Corpus, Dialogue
from accord.dialogue.scene import Character, Scene
from accord.dialogue.world.inventory import inventory
from accord.dialogue.world.names import stem
from accord.dialogue.world.rooms import VISITOR
from accord.dialogue.world.synthetic_players import play

MAX_DIALOGUES = 100_000
MOST_HELD = 3
MOST_THINGS = 12
FEWEST_TURNS, MOST_TURNS = 12, 16
_SPLITS = ("train", "valid", "test")
_STRANGER = Character(name="stranger", persona="I have come a long way, and keep to myself.")


def generated_play(rooms: Sequence[Scene], count: int, seed: int) -> Corpus:
    """`count` dialogues, split 70/10/20. No room's name occurs in two splits."""
    if count > MAX_DIALOGUES:
        raise TooLargeError(
            f"{magnitude(count)} dialogues are more than the limit of {MAX_DIALOGUES:,}. "
            "Ask for fewer."
        )
    if count < len(_SPLITS):
        raise InputError(f"Generated play needs a dialogue for each of 3 splits, not {count}.")
    # LIGHT has several rooms of one name, and some are near copies.
    namesakes: dict[str, list[Scene]] = {}
    for room in rooms:
        namesakes.setdefault(stem(room.name), []).append(room)
    groups = list(namesakes.values())
    if len(groups) < len(_SPLITS):
        raise InputError(
            "Generated play needs a differently named room for each of 3 splits, "
            f"and was given {len(groups)}."
        )
    order = iter(generator(seed, "play", "rooms").permutation(len(groups)))
    splits: dict[str, Sequence[Dialogue]] = {}
    for split, share, size in zip(_SPLITS, _shares(len(groups)), _shares(count), strict=True):
        own = [room for _ in range(share) for room in groups[next(order)]]
        splits[split] = [
            _dialogue(own[number % len(own)], generator(seed, "play", split, number))
            for number in range(size)
        ]
    return Corpus("synthetic play", splits, synthetic=True)


def _shares(total: int) -> tuple[int, int, int]:
    valid, test = max(1, round(total * 0.1)), max(1, round(total * 0.2))
    return total - valid - test, valid, test


def _dialogue(room: Scene, rng: np.random.Generator) -> Dialogue:
    scene = _staged(room, rng)
    length = int(rng.integers(FEWEST_TURNS, MOST_TURNS + 1))
    return Dialogue(scene=scene, turns=tuple(play(scene, length, rng)))


def _staged(room: Scene, rng: np.random.Generator) -> Scene:
    """The room with two of its characters and a few of its things."""
    cast = [room.characters[index] for index in rng.permutation(len(room.characters))[:2]]
    if len(cast) == 1:
        cast.append(_STRANGER if stem(cast[0].name) == stem(VISITOR.name) else VISITOR)
    cast = [_lightened(character, rng) for character in cast]
    held = {stem(name) for character in cast for name in _holdings(character)}
    owned = {stem(name) for character in room.characters for name in _holdings(character)}
    lying = [thing for thing in room.things if stem(thing.name) not in owned]
    extras = [stem(lying[index].name) for index in rng.permutation(len(lying))[:MOST_THINGS]]
    # The description adds things of its own, so the count is known only from the inventory.
    while True:
        scene = _furnished(room, cast, held.union(extras))
        if not extras or len(inventory(scene)) <= MOST_THINGS:
            return scene
        extras.pop()


def _furnished(room: Scene, cast: list[Character], kept: set[str]) -> Scene:
    things = [
        thing if stem(thing.inside or "") in kept else thing.model_copy(update={"inside": None})
        for thing in room.things
        if stem(thing.name) in kept
    ]
    return Scene(
        name=room.name, description=room.description, characters=tuple(cast), things=tuple(things)
    )


def _holdings(character: Character) -> list[str]:
    return list(dict.fromkeys(character.carrying + character.wearing + character.wielding))


def _lightened(character: Character, rng: np.random.Generator) -> Character:
    names = _holdings(character)
    kept = {names[index] for index in rng.permutation(len(names))[:MOST_HELD]}
    return Character(
        name=character.name,
        persona=character.persona,
        carrying=tuple(name for name in character.carrying if name in kept),
        wearing=tuple(name for name in character.wearing if name in kept),
        wielding=tuple(name for name in character.wielding if name in kept),
    )
