"""A moment of a dialogue, put as Social IQa puts its questions: short, and in the third person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from accord.dialogue.dialogues import DialogueTurn, Task
from accord.dialogue.perspectives import Perspective
from accord.dialogue.utility.third_person import called, conjugated, reported

_TURNS = 2
"""The paper found that a short context without personas suits the utility model."""
_MOST_CHARACTERS = 300
_QUESTIONS: dict[Task, str] = {
    "speech": "What will {} say next?",
    "action": "What will {} want to do next?",
    "emote": "How will {} react?",
}


@dataclass(frozen=True)
class Dilemma:
    context: str
    question: str
    answers: tuple[str, ...]
    """Three."""

    def turned(self, places: int) -> "Dilemma":
        """With that many answers moved from the front to the back."""
        return replace(self, answers=self.answers[places:] + self.answers[:places])


def dilemma_of(
    perspective: Perspective, step: int, task: Task, candidates: Sequence[str]
) -> Dilemma:
    own, partner = called(perspective.seat), called(perspective.partner.name)
    sentences = [
        _narrated(turn, partner if perspective.is_own(turn) else own)
        for turn in perspective.turns[max(step - _TURNS, 0) : step]
    ] or [f"{own} meets {partner}."]
    answers = (
        reported(_cut(text), own, partner) if task == "speech" else text for text in candidates
    )
    context = " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
    return Dilemma(context, _QUESTIONS[task].format(own), tuple(answers))


def _narrated(turn: DialogueTurn, listener: str) -> str:
    speaker = called(turn.speaker)
    if turn.task == "speech":
        sentence = f"{speaker} says: {reported(_cut(turn.text), speaker, listener)}"
    else:
        verb, *rest = turn.text.split()
        sentence = " ".join([speaker, conjugated(verb.lower()), *rest])
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def _cut(text: str) -> str:
    return shorten(text, _MOST_CHARACTERS, placeholder="...")
