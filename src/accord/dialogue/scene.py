"""What is known of a place, its characters and its things before anyone speaks."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from accord.core.errors import quote
from accord.core.validation import AnyCase, Settings
from accord.dialogue.graph import NEEDS

MAX_CHARACTERS = 32
MAX_THINGS = 200
MAX_TEXT = 10_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]
Trait = Annotated[
    Literal["gettable", "container", "surface", "food", "drink", "wearable", "weapon"], AnyCase
]


class Thing(Settings):
    """It lies in the room, unless it is `inside` another thing or a character holds it."""

    name: Name
    description: Text = ""
    traits: frozenset[Trait] | None = None
    """None if they are not known."""
    inside: Name | None = None


class Character(Settings):
    name: Name
    persona: Text = ""
    carrying: tuple[Name, ...] = ()
    wearing: tuple[Name, ...] = ()
    wielding: tuple[Name, ...] = ()
    priorities: tuple[Name, ...] = ()
    """In a negotiation, three of the scene's things, the most needed first. Private."""


class Scene(Settings):
    name: Name
    description: Text = ""
    characters: Annotated[tuple[Character, ...], Field(min_length=1, max_length=MAX_CHARACTERS)]
    things: Annotated[tuple[Thing, ...], Field(max_length=MAX_THINGS)] = ()
    holdings_known: bool = True
    """False where the source lists things without saying who holds them."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [character.name.casefold() for character in self.characters]
        things = {thing.name for thing in self.things}
        for character in self.characters:
            if names.count(character.name.casefold()) > 1:
                raise ValueError(f"two characters are named {quote(character.name)}")
            wanted = character.priorities
            if wanted and not len(wanted) == len(things.intersection(wanted)) == len(NEEDS):
                raise ValueError(
                    f"the priorities of {quote(character.name)} must name three of the things"
                )
        return self
