"""A story and a question in; the answer, its graph and its evidence out."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from accord.core.errors import InputError, quote
from accord.core.files import StrPath, read_text
from accord.dialogue.beliefs.events import Sentence, Story, Unread
from accord.dialogue.beliefs.minds import Update, updates_of
from accord.dialogue.beliefs.questions import Question, read_question
from accord.dialogue.beliefs.reader import MAX_STORY_BYTES, read_story
from accord.dialogue.beliefs.staging import Assumption, staged
from accord.dialogue.beliefs.witnessing import Sight, located, observations_of
from accord.dialogue.graph import Graph, Kind, Node, Operation


class Evidence(NamedTuple):
    line: int
    text: str
    effect: str
    """Whether it reached the chain of minds and, if not, why, then anything that was assumed."""
    operations: tuple[Operation, ...]
    """Those that it made on the subject of the question."""


@dataclass(frozen=True)
class Belief:
    answer: str | None
    """The place or the carrier, as the story spells it. None if there is no belief."""
    chain: tuple[str, ...]
    subject: str
    graph: Graph
    evidence: tuple[Evidence, ...]
    unread: tuple[Unread, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "answer": self.answer,
            "chain": list(self.chain),
            "subject": self.subject,
            "graph": self.graph.to_dict(),
            "evidence": [
                {**each._asdict(), "operations": list(map(str, each.operations))}
                for each in self.evidence
            ],
            "unread": [each._asdict() for each in self.unread],
        }


def infer_belief(story: StrPath, question: str) -> Belief:
    """Answer a question like "Where does Anne think Sally thinks the key is?".

    `story` is the text itself as a string, or its file as a `Path`.
    """
    if isinstance(story, os.PathLike):
        where, text = os.fspath(story), read_text(story, MAX_STORY_BYTES)
    elif len(story.split()) == 1:
        raise InputError(f"{quote(story)} is no story. Give its text, or its file as a Path.")
    else:
        where, text = "The story", re.sub(r"\r\n?", "\n", story.lstrip("\ufeff"))
    read = read_story(text, where)
    return belief_in(read, read_question(question, read, where))


def belief_in(story: Story, question: Question) -> Belief:
    people = frozenset(story.people)
    steps, assumptions, misfits = staged(story)
    updates = [*updates_of(question.chain, observations_of(steps, people), people)]
    if question.is_about_start:
        firsts = (n for n, update in enumerate(updates, 1) if _on(question.subject, [update]))
        updates = updates[: next(firsts, None)]
    graph = Graph().apply(operation for update in updates for operation in update.operations)
    graph = graph.with_nodes(_nodes(graph, story, question))
    place = dict(map(located, graph.edges)).get(question.subject)
    evidence = tuple(_evidence(updates, question))
    if question.chain or question.subject in people:
        evidence = tuple(_with_assumptions(evidence, assumptions))
    unread = tuple(sorted((*story.unread, *misfits), key=lambda each: each.line))
    return Belief(place, question.chain, question.subject, graph, evidence, unread)


def _nodes(graph: Graph, story: Story, question: Question) -> Iterator[Node]:
    names = {name for edge in graph.edges for name in edge[:2]}
    for name in sorted({*names, *question.chain, question.subject}):
        is_place = name not in story.things and name not in story.containers
        kind = Kind.AGENT if name in story.people else Kind.PLACE if is_place else Kind.OBJECT
        yield Node(name, kind, name.replace("_", " "))


def _on(subject: str, updates: Iterable[Update]) -> tuple[Operation, ...]:
    operations = (operation for update in updates for operation in update.operations)
    return tuple(each for each in operations if located(each.edge)[0] == subject)


def _evidence(updates: list[Update], question: Question) -> Iterator[Evidence]:
    """The sentences about the subject, and the comings and goings that decided who saw them."""
    subject, minds = question.subject, set(question.chain)
    for (line, text), group in groupby(updates, lambda update: update.observation.sentence):
        own = [*group]
        about = [update for update in own if _is_about(subject, update)]
        sights = [each.observation for each in own if isinstance(each.observation, Sight)]
        movers = [*dict.fromkeys(p for sight in sights for p in sight.movers if p in minds)]
        reached = [update for update in about if not update.obstacle]
        if reached:
            effect = "seen" if isinstance(reached[-1].observation, Sight) else "believed"
            yield Evidence(line, text, effect if minds else "happened", _on(subject, own))
        elif about:
            yield Evidence(line, text, str(about[-1].obstacle), ())
        elif movers:
            yield Evidence(line, text, f"decides what {' and '.join(movers)} can see", ())


def _with_assumptions(
    evidence: Iterable[Evidence], assumptions: Iterable[Assumption]
) -> Iterator[Evidence]:
    unshown: dict[Sentence, dict[str, None]] = {}
    for sentence, text in assumptions:
        unshown.setdefault(sentence, {})[text] = None
    for each in evidence:
        assumed = " and that ".join(unshown.pop(Sentence(each.line, each.text), ()))
        yield each._replace(effect=f"{each.effect}, assuming that {assumed}") if assumed else each


def _is_about(subject: str, update: Update) -> bool:
    seen = update.observation
    if _on(subject, [update]):
        return True
    if not isinstance(seen, Sight):
        return located(seen.edge)[0] == subject
    if seen.room:
        return subject in seen.movers
    return any(located(edge)[0] == subject for edge in seen.edges)
