"""Trials on BigToM's counterpart of the paper's question: what does someone now believe?"""

from dataclasses import replace
from typing import Any, Literal

from accord.core.errors import InputError
from accord.language.choices import options_of
from accord.language.mind import Mind
from accord.language.model import Prompt, Reply
from accord.language.session import Session
from accord.language.spans import Span
from accord.language.structures import SIDES, note_of
from accord.studies.plan import MODEL_TIMEOUT_SECONDS, Cell
from accord.studies.questions.question import Question, Twins
from accord.studies.questions.trial import QuestionTrial

VERSION = 1
TERMS = {"events": True, "timeout_seconds": MODEL_TIMEOUT_SECONDS, "uses_models": True}
STRONGEST = "hf-int8:HuggingFaceTB/SmolLM3-3B"
SEEN, UNSEEN = "belief from percept, true", "belief from percept, false"

Half = Literal["odd", "even"]


def story_cell(data: str | None, half: Half, agent: str, items: int, notes: str = "") -> Cell:
    labels = {"questions": data or "bigtom", "agent": agent, **({"notes": notes} if notes else {})}
    trial = "polyagents-notes" if notes else "polyagents-stories"
    return Cell(trial, {**labels, "half": half, "items": items}, labels, 1)


class StoryTrial(QuestionTrial):
    """On the odd or the even stories, so that a model is not chosen on those that test it."""

    def version(self) -> dict[str, Any]:
        return {**super().version(), "the experiment": VERSION}

    def _questions(self) -> list[Twins]:
        stories = [twins for twins in super()._questions() if twins[0].group == SEEN]
        if len(stories) < 2:
            raise InputError(
                f"{self.config['questions']}: it lacks BigToM's stories. Give its bigtom.csv."
            )
        return stories[self.config["half"] == "even" :: 2]


class NotesTrial(StoryTrial):
    """The root of a tree of depth 1, with what it reads changed. `notes` says how.

    With "alone" it has its children's notes and no story. With "right" or "wrong" it has the
    story, and two planted notes that both give that answer.
    """

    async def _choose(
        self, item: Question, prompt: Prompt, span: Span, session: Session, seed: int
    ) -> tuple[int, Reply]:
        words, options, kind = self._mind.words, options_of(item.choices), self.config["notes"]
        if kind == "alone":
            # The cache has these calls from the tree's own cell, so they are the very same notes.
            await super()._choose(item, prompt, tree := Span(), session, seed)
            said = {each["node"]: each["text"] for _, each in tree if "text" in each}
            texts = [said.get(side, "") for side in SIDES]
            prompt = replace(prompt, task=words("ask.question", story="", question=item.question))
        else:
            place = item.choices.index(item.answer) ^ (kind == "wrong")
            texts = [f"The answer is {options.labels[place]}. {options.texts[place]}"] * 2
        notes = tuple(note_of(words, options, n, text) for n, text in enumerate(texts) if text)
        prompt = replace(prompt, notes=notes, role=words("structure.adjudicator"))
        root = Mind(self._mind.settings.model_copy(update={"structure": "mono"}))
        return await root.seated(session, seed).choose(prompt, span, item.choices)
