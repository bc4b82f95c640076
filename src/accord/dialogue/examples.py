"""The turns to be predicted, each with the candidates that it is ranked among."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from accord.core.seeds import generator
from accord.dialogue.dialogues import EMOTES, Task
from accord.dialogue.perspectives import Perspective
from accord.dialogue.world import actions
from accord.dialogue.world.commands import readings
from accord.dialogue.world.names import plain

SPEECH_CANDIDATES = 20
_UNLISTED = -1


@dataclass(frozen=True)
class Example:
    perspective: Perspective
    step: int
    """How many of its turns have been seen."""
    task: Task
    candidates: tuple[str, ...]
    gold: int = 0
    """The place of what was really said or done, where that is known."""

    @property
    def is_listed(self) -> bool:
        """Whether the real turn is among the candidates. If not, every ranker misses it."""
        return self.gold != _UNLISTED

    def refusals(self) -> list[str | None]:
        """The mask. Only an action can be impossible."""
        graph, seat = self.perspective.graphs[self.step], self.perspective.seat
        is_action = self.task == "action"
        return [actions.refusal(graph, seat, t) if is_action else None for t in self.candidates]

    def among(self, others: Sequence[str], most: int, rng: np.random.Generator) -> "Example":
        """The gold and a sample of the others, shuffled so that a tie favours neither."""
        gold = self.candidates[self.gold]
        drawn = rng.choice(len(others), min(most, len(others)), replace=False)
        texts = list(dict.fromkeys([gold, *(others[n] for n in drawn)]))[:most]
        texts = [texts[n] for n in rng.permutation(len(texts))]
        return replace(self, candidates=tuple(texts), gold=texts.index(gold))


def utterances(perspectives: Sequence[Perspective]) -> list[str]:
    said = (turn.text for each in perspectives for turn in each.turns if turn.task == "speech")
    return list(dict.fromkeys(said))


def examples_of(perspectives: Sequence[Perspective]) -> list[Example]:
    """The same for every model. Where the source fixes no candidates, an utterance is ranked
    among others of its split, and an action or emote among all that there are.
    """
    rng, said = generator(0, "candidates"), utterances(perspectives)
    return [
        example for perspective in perspectives for example in _examples(perspective, said, rng)
    ]


def _examples(
    perspective: Perspective, said: list[str], rng: np.random.Generator
) -> Iterator[Example]:
    for step in perspective.asked:
        turn = perspective.turns[step]
        if turn.task == "speech" and not turn.candidates:
            yield Example(perspective, step, turn.task, (turn.text,)).among(
                said, SPEECH_CANDIDATES, rng
            )
            continue
        others = turn.candidates or possible(perspective, step, turn.task)
        # The candidates' spelling is used, or the gold would stand out by its own.
        meaning = _meaning(turn.task, turn.text)
        alike = [text for text in others if _meaning(turn.task, text) == meaning]
        if not (alike or turn.candidates):
            # Added to a list that rules made, it would be the odd one out.
            yield Example(perspective, step, turn.task, tuple(others) or (turn.text,), _UNLISTED)
            continue
        gold = Example(perspective, step, turn.task, (alike[0] if alike else turn.text,))
        yield gold.among([text for text in others if text not in alike], len(others) + 1, rng)


def possible(perspective: Perspective, step: int, task: Task) -> Sequence[str]:
    """Every action or emote."""
    return (
        EMOTES
        if task == "emote"
        else actions.candidates(perspective.graphs[step], perspective.seat)
    )


def _meaning(task: Task, text: str) -> object:
    if task == "action" and (ways := readings(text)):
        return [(way.verb, *map(plain, way.phrases)) for way in ways]
    return text.casefold()
