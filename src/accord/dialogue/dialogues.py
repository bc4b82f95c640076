"""A dialogue, and a corpus of them. Every reader gives these."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from accord.core.errors import InputError, quote, suggest
from accord.core.validation import AnyCase, Settings
from accord.dialogue.scene import Name, Scene, Text

Task = Literal["speech", "action", "emote"]
TASKS: tuple[Task, ...] = get_args(Task)
EMOTES = (
    *("applaud", "blush", "cry", "dance", "frown", "gasp", "grin", "groan", "growl", "laugh"),
    *("nod", "nudge", "ponder", "pout", "scream", "shrug", "sigh", "smile", "stare", "wave"),
    *("wink", "yawn"),
)
MAX_TURNS = 500
MAX_CANDIDATES = 2_000


class DialogueTurn(Settings):
    """One utterance, action or emote. Who speaks and acts at once takes two turns."""

    speaker: Name
    task: Annotated[Task, AnyCase] = "speech"
    text: Annotated[Text, Field(min_length=1)]
    candidates: Annotated[tuple[Text, ...], Field(max_length=MAX_CANDIDATES)] = ()
    """What it is ranked among, if the source fixes that."""
    predicted: bool = True
    """False for a turn that is only context."""


class Dialogue(Settings):
    scene: Scene
    turns: Annotated[tuple[DialogueTurn, ...], Field(min_length=1, max_length=MAX_TURNS)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [character.name for character in self.scene.characters]
        for number, turn in enumerate(self.turns):
            if turn.speaker not in names:
                raise ValueError(
                    f"turns[{number}]: the scene has no character {quote(turn.speaker)}. "
                    f"{suggest(turn.speaker, names)}"
                )
        return self


@dataclass(frozen=True)
class Corpus:
    name: str
    """What results are labelled with."""
    splits: dict[str, Sequence[Dialogue]]
    """`train`, `valid` and `test`, and for LIGHT's official files also `unseen`."""
    synthetic: bool = False
    skipped: int = 0
    """Records of the source that gave no dialogue."""

    def split(self, name: str) -> Sequence[Dialogue]:
        if not self.splits.get(name):
            filled = [other for other, dialogues in self.splits.items() if dialogues]
            raise InputError(
                f"{self.name} has no dialogues in a split named {quote(name)}. "
                f"Its splits are: {', '.join(filled) or 'none'}."
            )
        return self.splits[name]

    def digest(self, *splits: str) -> str:
        digest = hashlib.sha256()
        for dialogue in (each for split in splits for each in self.splits[split]):
            # Traits are a set, whose order differs from one process to the next.
            things = [(each.name, sorted(each.traits or ())) for each in dialogue.scene.things]
            rest = dialogue.model_dump_json(exclude={"scene": {"things": {"__all__": {"traits"}}}})
            digest.update(f"{things}{rest}".encode())
        return digest.hexdigest()[:16]
