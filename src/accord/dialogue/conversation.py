"""A person and a trained ranker, each playing one character of a scene."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from accord.core.errors import InputError, quote, suggest
from accord.core.seeds import generator
from accord.core.validation import validate
from accord.dialogue.data.own import FORMAT
from accord.dialogue.data.spelling import tidied
from accord.dialogue.dialogues import MAX_TURNS, TASKS, DialogueTurn, Task
from accord.dialogue.examples import Example, possible
from accord.dialogue.graph import Edge
from accord.dialogue.perspectives import Perspective
from accord.dialogue.progress import Show, silent
from accord.dialogue.scene import Character, Scene
from accord.dialogue.selection import Ranking, UtilityScorer, masked, weighed
from accord.dialogue.world.actions import RefusedActionError, refusal

if TYPE_CHECKING:
    from accord.dialogue.neural.ranker import Ranker

_UTTERANCES_WHEN_TUNED = 200
"""A tuned encoder has no cache, and reads each of them again at every turn."""


@dataclass(frozen=True)
class Reranking:
    utility: UtilityScorer
    weight: float = math.inf


def seated(scene: Scene, person: str | None, agent: str | None) -> Perspective:
    """The agent's perspective. By default the person is the first character, the agent the next."""
    if len(scene.characters) < 2:
        raise InputError(f"The scene {quote(scene.name)} has one character. A chat needs two.")
    chosen = [name and _character(scene, name) for name in (person, agent)]
    free = (each for each in scene.characters if each not in chosen)
    first, second = (each or next(free) for each in chosen)
    if first is second:
        raise InputError(f"You and the agent cannot both play {quote(first.name)}.")
    # The agent takes the first other character for its partner.
    others = (each for each in scene.characters if each is not first)
    return Perspective(scene.model_copy(update={"characters": (first, *others)}), second.name)


def _character(scene: Scene, name: str) -> Character:
    named = {each.name.casefold(): each for each in scene.characters}
    if name.strip().casefold() not in named:
        raise InputError(f"The scene has no character {quote(name)}. {suggest(name, named)}")
    return named[name.strip().casefold()]


class Conversation:
    def __init__(
        self,
        ranker: "Ranker",
        perspective: Perspective,
        reranking: Reranking | None = None,
        seed: int = 0,
    ) -> None:
        self.ranker, self.perspective = ranker, perspective
        self._reranking, self._rng = reranking, generator(seed, "chat")
        self.rankings: list[tuple[Ranking, int | None]] = []
        """Those behind the last reply, each with the candidate that was chosen."""

    @property
    def is_over(self) -> bool:
        return len(self.perspective.turns) + 1 + len(TASKS) > MAX_TURNS

    def hear(self, text: str, task: Task = "speech") -> None:
        """The person's turn. One that cannot happen raises InputError, and changes nothing."""
        person = self.perspective.partner.name
        turn = validate(DialogueTurn, {"speaker": person, "task": task, "text": text}, None)
        if task == "action" and (reason := refusal(self.perspective.graphs[-1], person, turn.text)):
            raise RefusedActionError(f"You cannot: {reason}.")
        self._add(tidied(turn, self.perspective.scene, task.capitalize()))

    def reply(self, show: Show = silent) -> list[DialogueTurn]:
        """The ranker chooses what to do, not whether: each task comes as often as in training."""
        counts, start = self.ranker.repertoire.turns, len(self.perspective.turns)
        self.rankings = []
        for task in TASKS:
            if self._rng.random() < counts.get(task, 0) / max(counts.values()):
                self._take_turn(task, show)
        return list(self.perspective.turns[start:])

    def mask(self) -> dict[str, str | None]:
        """Each action that the agent might take now, with the reason if it cannot."""
        example = self._example("action")
        return dict(zip(example.candidates, example.refusals(), strict=True))

    def needs(self) -> dict[Edge, float]:
        """The probability of each need of the person's, in a negotiation."""
        perspective = self.perspective
        if not (self.ranker.models_needs and perspective.stakes):
            return {}
        return perspective.needs(
            self.ranker.predict([perspective], [], silent).orders[perspective][-1]
        )

    def to_dict(self) -> dict[str, Any]:
        """A line of the dialogue format."""
        scene, turns = self.perspective.scene, self.perspective.turns
        return {
            "version": FORMAT,
            "scene": scene.model_dump(mode="json", exclude_defaults=True),
            "turns": [turn.model_dump(include={"speaker", "task", "text"}) for turn in turns],
        }

    def _take_turn(self, task: Task, show: Show) -> None:
        example = self._example(task)
        if not example.candidates:
            return
        ranking = masked(
            example, self.ranker.predict([self.perspective], [example], show).scores[0]
        )
        if self._reranking:
            [ranking] = weighed([ranking], self._reranking.utility, show)
        pick = ranking.pick(self._reranking.weight if self._reranking else 0)
        self.rankings.append((ranking, pick))
        if pick is not None:
            self._add(
                DialogueTurn(
                    speaker=self.perspective.seat, task=task, text=example.candidates[pick]
                )
            )

    def _example(self, task: Task) -> Example:
        perspective, step = self.perspective, len(self.perspective.turns)
        if task != "speech":
            return Example(perspective, step, task, tuple(possible(perspective, step, task)))
        said, known = {turn.text for turn in perspective.turns}, self.ranker.repertoire.utterances
        fresh = tuple(text for text in known if text not in said) or known
        most = _UTTERANCES_WHEN_TUNED if self.ranker.recipe.tune_encoder else None
        return Example(perspective, step, task, fresh[:most])

    def _add(self, turn: DialogueTurn) -> None:
        self.perspective = replace(self.perspective, turns=(*self.perspective.turns, turn))
