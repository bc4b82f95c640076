"""A person and a trained ranker, each playing one character of a scene."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from accord.core.errors import InputError, quote, suggest
from accord.core.seeds import generator
from accord.core.validation import validate
from accord.dialogue.answers import lines
from accord.dialogue.answers.meanings import CueMatcher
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
_LONGEST_REPLY = 4
"""A line, two actions and an emote."""
_FEWEST_TURNS = 100
"""Of a task, in training. With fewer, what the ranker picks unasked is no better than a guess."""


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
        most = _UTTERANCES_WHEN_TUNED if ranker.recipe.tune_encoder else None
        self._learnt = ranker.repertoire.utterances[:most]
        self._matcher = CueMatcher(ranker.vectors, self._learnt)

    @property
    def is_over(self) -> bool:
        return len(self.perspective.turns) + 1 + _LONGEST_REPLY > MAX_TURNS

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
        speaks, acts, emotes = (
            self._rng.random() < counts.get(task, 0) / max(counts.values()) for task in TASKS
        )
        options = self._lines() if speaks else {}
        said = self._take_turn("speech", self._fresh(options), show)
        for deed in options[said] if said else ():
            self._add(DialogueTurn(speaker=self.perspective.seat, task="action", text=deed))
        if acts and self._knows("action") and not any(options.values()):
            self._take_turn("action", self._possible("action"), show)
        if emotes and self._knows("emote"):
            self._take_turn("emote", self._possible("emote"), show)
        return list(self.perspective.turns[start:])

    def mask(self) -> dict[str, str | None]:
        """Each action that the agent might take now, with the reason if it cannot."""
        example = self._example("action", self._possible("action"))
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

    def _knows(self, task: Task) -> bool:
        return self.ranker.repertoire.turns.get(task, 0) >= _FEWEST_TURNS

    def _lines(self) -> lines.Lines:
        """Those of its data where that covers what the person did, or else lines from its graph."""
        perspective, learnt = self.perspective, lines.spoken(*self._learnt)
        heard = [turn for turn in perspective.turns[-1:] if not perspective.is_own(turn)]
        if heard and heard[0].task == "speech":
            meaning = self._matcher.meaning(perspective, heard[0].text)
            return learnt if meaning.kind == "familiar" else lines.answers(perspective, meaning)
        if self._knows("speech"):
            return learnt
        return lines.reactions(perspective, *heard) if heard else lines.remarks(perspective)

    def _fresh(self, texts: Collection[str]) -> Collection[str]:
        said = {turn.text for turn in self.perspective.turns}
        return [text for text in texts if text not in said] or texts

    def _possible(self, task: Task) -> Sequence[str]:
        return possible(self.perspective, len(self.perspective.turns), task)

    def _take_turn(self, task: Task, candidates: Collection[str], show: Show) -> str | None:
        """The candidate that it chose, if any."""
        if not candidates:
            return None
        example = self._example(task, candidates)
        ranking = masked(
            example, self.ranker.predict([self.perspective], [example], show).scores[0]
        )
        if self._reranking:
            [ranking] = weighed([ranking], self._reranking.utility, show)
        pick = ranking.pick(self._reranking.weight if self._reranking else 0)
        self.rankings.append((ranking, pick))
        if pick is None:
            return None
        text = example.candidates[pick]
        self._add(DialogueTurn(speaker=self.perspective.seat, task=task, text=text))
        return text

    def _example(self, task: Task, candidates: Collection[str]) -> Example:
        return Example(self.perspective, len(self.perspective.turns), task, tuple(candidates))

    def _add(self, turn: DialogueTurn) -> None:
        self.perspective = replace(self.perspective, turns=(*self.perspective.turns, turn))
