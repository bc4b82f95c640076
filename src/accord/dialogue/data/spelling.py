"""Turns as people write them: names and emotes in any case."""

from accord.core.errors import InputError, quote, suggest
from accord.dialogue.dialogues import EMOTES, DialogueTurn
from accord.dialogue.scene import Scene
from accord.dialogue.world.names import plain


def tidied(turn: DialogueTurn, scene: Scene, place: str) -> DialogueTurn:
    """The turn with the scene's spelling of its speaker, and its text among its candidates."""
    text, listed = turn.text, [candidate for candidate in turn.candidates if candidate]
    if turn.task == "emote":
        text, listed = text.lower(), [candidate.lower() for candidate in listed]
        if not listed and text not in EMOTES:
            raise InputError(f"{place}: there is no emote {quote(text)}. {suggest(text, EMOTES)}")
    candidates = tuple(dict.fromkeys([*listed, text])) if listed else ()
    speaker = _speaker(turn.speaker, scene, place)
    return turn.model_copy(update={"speaker": speaker, "text": text, "candidates": candidates})


def _speaker(written: str, scene: Scene, place: str) -> str:
    names = [character.name for character in scene.characters]
    for simplified in (str.casefold, plain):
        matches = [name for name in names if simplified(name) == simplified(written)]
        if len(matches) == 1:
            return matches[0]
    raise InputError(
        f"{place}: the scene has no character {quote(written)}. {suggest(written, names)}"
    )
