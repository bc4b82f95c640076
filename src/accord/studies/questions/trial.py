"""The trial of an evaluation: one agent answers a sample of questions, with a row for each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from accord.api.asking import events_of
from accord.api.names import NEGOTIATORS, is_model
from accord.core.errors import InputError, quote
from accord.core.registry import Registry
from accord.core.seeds import derive_seed, generator
from accord.core.specs import parse_spec
from accord.core.trial import ColumnType, Record, Trial
from accord.core.validation import validate
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, MindSettings
from accord.language.model import Prompt, Reply, gather_all
from accord.language.session import Session, run_sync
from accord.language.spans import USAGE_COLUMNS, Span, usage
from accord.studies.questions import sets
from accord.studies.questions.question import Question, Twins, sample
from accord.studies.sources import Sources, digest

VERSION = 1
"""Raise it with any change to the readers, the sampling or Accord's own prompts."""

_SIDE_BY_SIDE = 32


class QuestionTrial(Trial):
    def version(self) -> dict[str, Any]:
        file = sets.file_of(self.config["questions"])
        files = {self.config["questions"]: digest(str(file))} if file else {}
        return {"Accord's questions": VERSION, **files, **self._sources.version()}

    def specs(self) -> list[tuple[Registry[Any], str]]:
        return [(NEGOTIATORS, self.config["agent"])]

    def columns(self) -> dict[str, ColumnType]:
        texts: dict[str, ColumnType] = dict.fromkeys(
            ("question", "group", "right", "answer"), "text"
        )
        numbers: dict[str, ColumnType] = dict.fromkeys(("correct", "chance", "likelihood"), "float")
        counts = [*USAGE_COLUMNS, *["written"] * self._sources.has_notes]
        return {"game": "int", **texts, **numbers, **dict.fromkeys(counts, "int")}

    def check(self, seed: int) -> None:
        self._questions()
        _ = self._mind

    def run(self, seed: int) -> Iterator[Record]:
        twins, is_corpus = self._questions(), sets.file_of(self.config["questions"]) is not None
        whole = sum(map(len, twins)) if is_corpus else sets.PAPER_ASKINGS
        count = self.config["items"] or whole
        # A corpus's question counts once. The paper's is asked many times, as it was there.
        numbered = list(enumerate(sample(twins, min(count, whole) if is_corpus else count, seed)))
        for start in range(0, len(numbered), _SIDE_BY_SIDE):
            yield from run_sync(
                partial(self._put_all, numbered[start : start + _SIDE_BY_SIDE], seed)
            )

    def _questions(self) -> list[Twins]:
        return sets.read_set(self.config["questions"])

    @property
    def _agent(self) -> str:
        text: str = self.config["agent"]
        if not is_model(text):
            raise InputError(f"{quote(text)} cannot answer questions. Write llm:model=...")
        return text

    @cached_property
    def _sources(self) -> Sources:
        return Sources([(NEGOTIATORS, self._agent)])

    @cached_property
    def _mind(self) -> Mind:
        return Mind(validate(MindSettings, parse_spec(self._agent).parameters, self._agent))

    async def _put_all(
        self, questions: list[tuple[int, Question]], seed: int, session: Session
    ) -> list[Record]:
        return await gather_all(self._put(*each, seed, session) for each in questions)

    async def _put(self, number: int, item: Question, seed: int, session: Session) -> Record:
        words, span, own_seed = self._mind.words, Span(), derive_seed(seed, "question", number)
        instructions = " ".join(map(words, filter(None, ("ask.instructions", item.rules))))
        task = words("ask.question", story=item.story, question=item.question)
        # Shuffled, since models favour an option for its place.
        order = generator(own_seed, "order").permutation(len(item.choices))
        choices = list(item.choices) if item.keeps_order else [item.choices[n] for n in order]
        shown = replace(item, choices=tuple(choices))
        span.note("question", text=task, choices=choices)
        answer = likelihood = None
        try:
            prompt = Prompt(instructions, task=task)
            choice, reply = await self._choose(shown, prompt, span, session, own_seed)
        except UnusableReplyError:
            pass  # It is counted among the failures, and as wrong.
        else:
            answer = choices[choice]
            likelihood = (
                reply.likelihoods[choices.index(item.answer)] if reply.likelihoods else None
            )
        metrics = {
            "game": number,
            "question": item.name,
            "group": item.group,
            "right": item.answer,
            "answer": answer,
            "correct": answer == item.answer,
            "chance": 1 / len(choices),
            "likelihood": likelihood,
        }
        if self._sources.has_notes:
            metrics["written"] = sum(payload.get("written", 0) for _, payload in span)
        return Record({**metrics, **usage(span)}, events_of(span))

    async def _choose(
        self, item: Question, prompt: Prompt, span: Span, session: Session, seed: int
    ) -> tuple[int, Reply]:
        return await self._mind.seated(session, seed).choose(prompt, span, item.choices)
