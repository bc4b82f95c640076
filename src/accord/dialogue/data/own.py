"""Accord's own formats: dialogues in JSON Lines, and a scene in TOML or JSON."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from accord.core.errors import InputError, check_choice
from accord.core.files import StrPath, read_document
from accord.core.validation import AnyCase, Settings, format_version, validate
from accord.dialogue.data.rows import Row
from accord.dialogue.data.spelling import tidied
from accord.dialogue.data.splits import SPLIT_NAMES, Splits, gather, hold_out, wording
from accord.dialogue.dialogues import MAX_TURNS, Dialogue, DialogueTurn
from accord.dialogue.scene import Scene
from accord.dialogue.world.inventory import inventory

FORMAT = 1

_Version = Annotated[int, format_version(FORMAT)]


def _known_split(name: str) -> str:
    check_choice("split", name, list(SPLIT_NAMES))
    return SPLIT_NAMES[name]


class _Line(Settings):
    version: _Version = FORMAT
    split: Annotated[str, AnyCase, AfterValidator(_known_split)] | None = None
    scene: Scene
    turns: Annotated[tuple[DialogueTurn, ...], Field(min_length=1, max_length=MAX_TURNS)]


class _SceneFile(Scene):
    version: _Version = FORMAT


def read_scene(path: StrPath) -> Scene:
    stored = validate(_SceneFile, read_document(path), str(path))
    _check_containers(stored, str(path))
    return Scene(**{field: getattr(stored, field) for field in Scene.model_fields})


def _check_containers(scene: Scene, place: str) -> None:
    """Building the graph would find the same fault, but could no longer name the file."""
    if any(thing.inside for thing in scene.things):
        try:
            inventory(scene)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def own_splits(rows: Iterable[Row]) -> Splits:
    """By each dialogue's `split`, or by a fixed draw if none has one."""
    labelled, unlabelled = [], []
    for place, row in rows:
        line = validate(_Line, row, place)
        _check_containers(line.scene, place)
        turns = [
            tidied(turn, line.scene, f"{place}: turns[{number}]")
            for number, turn in enumerate(line.turns)
        ]
        dialogue = validate(Dialogue, {"scene": line.scene, "turns": turns}, place)
        if line.split:
            labelled.append((line.split, dialogue))
        else:
            unlabelled.append((place, dialogue))
    if labelled and unlabelled:
        raise InputError(
            f"{unlabelled[0][0]}: split is missing, though other dialogues have one. "
            "Give it for all of them or for none."
        )
    return gather(labelled) if labelled else hold_out([each for _, each in unlabelled], wording)
