"""LIGHT's environment as scenes: each room with the characters and objects that belong in it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from accord.core.errors import InputError
from accord.core.files import StrPath, read_text
from accord.core.validation import validate
from accord.dialogue.scene import Character, Name, Scene, Text, Thing
from accord.dialogue.world.names import stem, without_article

MAX_FILE_BYTES = 50_000_000
FILES = "light_environment_*.json"
VISITOR = Character(name="visitor", persona="I am passing through, and know nobody here.")

_Share = Annotated[float, Field(ge=0, le=1)]
_Held = Annotated[int | Text, Field(union_mode="left_to_right")]
"""An object's id, or just a name."""


class _Record(BaseModel):
    """LIGHT's records have many more fields than are read here."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False)


class _Room(_Record):
    setting: Name
    description: Text
    in_characters: tuple[int, ...]
    ex_characters: tuple[int, ...] = ()
    in_objects: tuple[int, ...]
    ex_objects: tuple[int, ...] = ()


class _Character(_Record):
    name: Name
    corrected_name: Text = ""
    personas: tuple[Text, ...] = ()
    carrying_objects: tuple[_Held, ...] = ()
    wearing_objects: tuple[_Held, ...] = ()
    wielding_objects: tuple[_Held, ...] = ()


class _Object(_Record):
    name: Name
    descriptions: tuple[Text, ...] = ()
    is_gettable: _Share
    is_container: _Share
    is_surface: _Share
    is_food: _Share
    is_drink: _Share
    is_wearable: _Share
    is_weapon: _Share


class _Environment(_Record):
    rooms: dict[int, _Room]
    characters: dict[int, _Character]
    objects: dict[int, _Object]


_Found = TypeVar("_Found")


def read_rooms(path: StrPath) -> list[Scene]:
    """One JSON file, or a folder of `light_environment_*.json`, or the folder above that."""
    files = [Path(path)]
    if Path(path).is_dir():
        files = sorted(Path(path).glob(FILES)) or sorted(Path(path).glob(f"environment/{FILES}"))
    if not files:
        raise InputError(f"{path}: has no {FILES}. Give the folder of LIGHT's environment.")
    return _scenes([_checked(_parsed(file), str(file)) for file in files], str(path))


def _parsed(file: Path) -> Any:
    text = read_text(file, MAX_FILE_BYTES)
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"{file}: not valid JSON: {error}. Copy the file again.") from None
    except RecursionError:
        raise InputError(f"{file}: nested too deeply to be LIGHT's environment.") from None


def _checked(environment: object, where: str) -> _Environment:
    if not isinstance(environment, Mapping):
        raise InputError(
            f"{where}: not LIGHT's environment, which is an object with the fields "
            "rooms, characters and objects."
        )
    return validate(_Environment, environment, where)


def _scenes(parts: list[_Environment], where: str) -> list[Scene]:
    rooms = {key: room for part in parts for key, room in part.rooms.items()}
    characters = {key: record for part in parts for key, record in part.characters.items()}
    things = {key: _thing(record) for part in parts for key, record in part.objects.items()}
    if not rooms:
        raise InputError(f"{where}: has no rooms. Give a file of LIGHT's environment.")
    return [_scene(rooms[key], characters, things, f"{where}: room {key}") for key in sorted(rooms)]


def _tidy(name: str) -> str:
    return " ".join(name.rstrip(".,").split()) or name


def _thing(record: _Object) -> Thing:
    # An affordance is the share of LIGHT's annotators who gave it.
    traits = [
        field.removeprefix("is_")
        for field, share in record
        if field.startswith("is_") and share >= 0.5
    ]
    description = next(iter(record.descriptions), "")
    name = without_article(_tidy(record.name))
    return Thing.model_validate({"name": name, "description": description, "traits": traits})


def _found(ids: Sequence[int], records: Mapping[int, _Found]) -> list[_Found]:
    """Many of the ids in LIGHT's inventories lead nowhere, so a missing record is no error."""
    return [records[key] for key in ids if key in records]


def _scene(
    room: _Room, records: Mapping[int, _Character], things: Mapping[int, Thing], where: str
) -> Scene:
    present: dict[str, Thing] = {}

    def take(entries: Sequence[int | str]) -> list[str]:
        found = _found([entry for entry in entries if isinstance(entry, int)], things)
        names = [present.setdefault(stem(thing.name), thing).name for thing in found]
        return names + [_tidy(entry) for entry in entries if isinstance(entry, str) and entry]

    take(room.in_objects + room.ex_objects)
    characters: dict[str, dict[str, Any]] = {}
    for record in _found(room.in_characters + room.ex_characters, records):
        name = _tidy(record.corrected_name or record.name)
        if stem(name) not in characters:
            characters[stem(name)] = {
                "name": name,
                "persona": next(iter(record.personas), ""),
                "carrying": take(record.carrying_objects),
                "wearing": take(record.wearing_objects),
                "wielding": take(record.wielding_objects),
            }
    fields = {
        "name": _tidy(room.setting),
        "description": room.description,
        "characters": list(characters.values()) or [VISITOR.model_dump()],
        "things": list(present.values()),
    }
    return validate(Scene, fields, where)
