"""A story and a question in; the answer, its graph and its evidence out."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from accord.core.errors import InputError, quote
from accord.core.files import StrPath, read_text
from accord.dialogue.beliefs.events import Doubt, Sentence, Story
from accord.dialogue.beliefs.minds import Update, updates_of
from accord.dialogue.beliefs.questions import Question, read_question
from accord.dialogue.beliefs.reader import MAX_STORY_BYTES, Text
from accord.dialogue.beliefs.readings import Reading, readings
from accord.dialogue.beliefs.relevance import may_bear, unknown_start
from accord.dialogue.beliefs.unstated import FilledStory, staged
from accord.dialogue.beliefs.whereabouts import Assumption
from accord.dialogue.beliefs.witnessing import Sight, located, observations_of
from accord.dialogue.graph import Graph, Kind, Node, Operation

MAX_READINGS = 1_000
MAX_SENTENCES_READ = 10_000
"""Over all the readings of one story."""
_MAX_NAMED = 10


class Unread(NamedTuple):
    line: int
    text: str
    reason: str


class Restated(NamedTuple):
    line: int
    text: str
    events: tuple[str, ...]
    """What a model took it to say. None at all if it changes nothing."""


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
    """Sentences that were left out, none of which can change the answer."""
    restated: tuple[Restated, ...] = ()
    """Sentences that a model put into other words. The answer is only as right as these."""

    def to_dict(self) -> dict[str, Any]:
        restated = [{**each._asdict(), "events": list(each.events)} for each in self.restated]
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
            **({"restated": restated} if restated else {}),
        }


def infer_belief(story: StrPath, question: str, *, model: str | None = None) -> Belief:
    """Answer a question like "Where does Anne think Sally thinks the key is?".

    `story` is the text itself as a string, or its file as a `Path`. If a sentence that is not
    understood could change the answer, an `InputError` names it. With a `model`, which may be
    "default", a language model first restates such sentences as events.
    """
    if isinstance(story, os.PathLike):
        where, text = os.fspath(story), read_text(story, MAX_STORY_BYTES)
    elif len(story.split()) == 1:
        raise InputError(f"{quote(story)} is no story. Give its text, or its file as a Path.")
    else:
        where, text = "The story", re.sub(r"\r\n?", "\n", story.lstrip("\ufeff"))
    read = Text(text, where)
    if model is not None:
        from accord.dialogue.beliefs.restating import restated

        read = restated(read, question, model)
    shown = (
        Restated(line, words, found.events)
        for line, words, _ in read.sentences
        if (found := read.restatements.get(words))
    )
    return replace(_agreed(_outcomes(read, question), read), restated=tuple(shown))


class _Outcome(NamedTuple):
    reading: Reading
    result: Belief | InputError
    """An error if the question names nobody in this reading."""
    doubts: list[Doubt]
    """The unread sentences that could change the answer."""
    is_coherent: bool


def _outcomes(text: Text, question: str) -> list[_Outcome]:
    outcomes: list[_Outcome] = []
    for reading in readings():
        if len(outcomes) >= min(MAX_READINGS, MAX_SENTENCES_READ // (len(text.sentences) or 1)):
            forks = [Doubt(fork.sentence, fork.reason) for fork in outcomes[0].reading.taken]
            raise _refusal(text, "too much is left open to try every reading", forks)
        outcomes.append(_outcome(text, reading, question))
        if outcomes[-1].doubts and outcomes[-1].is_coherent:
            break
    return outcomes


def _outcome(text: Text, reading: Reading, words: str) -> _Outcome:
    story = text.story(reading)
    if not story.steps:
        raise _refusal(
            text,
            "nobody enters, leaves, moves or tells anything in a way that Accord reads",
            story.unread,
        )
    stage = staged(story, reading)
    unread = sorted((*story.unread, *stage.unread), key=lambda each: each.sentence.position)
    is_coherent = not any(each.is_contradiction for each in unread)
    try:
        question = read_question(words, story, text.where)
    except InputError as error:
        return _Outcome(reading, error, [], is_coherent)
    told = [each for each in unread if not _tells_nothing(each.sentence, text, story)]
    doubts = [each for each in told if may_bear(each.sentence, story, stage.steps, question)]
    doubts += unknown_start(stage.steps, question)
    belief = _belief(story, stage, question, unread, reading)
    if told:  # They may have moved anything else.
        edges = [edge for edge in belief.graph.edges if located(edge)[0] == question.subject]
        belief = replace(belief, graph=replace(belief.graph, edges=frozenset(edges)))
    return _Outcome(reading, belief, doubts, is_coherent)


def _tells_nothing(sentence: Sentence, text: Text, story: Story) -> bool:
    """True of a heading, and of a question such as Accord answers."""
    if sentence in text.headings:
        return True
    try:
        read_question(sentence.text, story, text.where)
    except InputError:
        return False
    return sentence.text.endswith("?")


def _agreed(outcomes: list[_Outcome], text: Text) -> Belief:
    """What every reading gives, leaving out those in which the story contradicts itself."""
    outcomes = [each for each in outcomes if each.is_coherent] or outcomes
    answered = [each for each in outcomes if isinstance(each.result, Belief)]
    first = (answered or outcomes)[0]
    if isinstance(first.result, InputError):
        raise first.result
    belief, headline = first.result, "no answer, since it may depend on what was not understood"
    for other in outcomes:
        forks = [
            *other.reading.differences(first.reading),
            *first.reading.differences(other.reading),
        ]
        choices = [Doubt(fork.sentence, fork.reason) for fork in forks]
        if other.doubts:
            raise _refusal(text, headline, [*choices, *other.doubts])
        if isinstance(other.result, InputError) or other.result.answer != belief.answer:
            raise _refusal(text, headline, choices)
        edges = belief.graph.edges & other.result.graph.edges
        belief = replace(belief, graph=replace(belief.graph, edges=edges))
    return belief


def _refusal(text: Text, headline: str, doubts: Iterable[Doubt]) -> InputError:
    ordered = sorted(dict.fromkeys(doubts), key=lambda each: each.sentence.position)
    lines = [
        f"  Line {sentence.line}, {quote(sentence.text, 200)}: {reason}."
        + _restated_as(sentence, text)
        for sentence, reason, _ in ordered[:_MAX_NAMED]
    ]
    more = [f"  And {len(ordered) - _MAX_NAMED:,} more."] if ordered[_MAX_NAMED:] else []
    advice = (
        ["Reword or remove what is named. docs/reference/beliefs.md lists the forms that are read."]
        if lines
        else []
    )
    return InputError("\n".join([f"{text.where}: {headline}.", *lines, *more, *advice]))


def _restated_as(sentence: Sentence, text: Text) -> str:
    if sentence.text not in text.restatements:
        return ""
    if found := text.restatements[sentence.text]:
        return f" The model restated it as {quote('; '.join(found.events) or 'no event', 200)}."
    return " The model could not restate it with confidence."


def _belief(
    story: Story, stage: FilledStory, question: Question, unread: Iterable[Doubt], reading: Reading
) -> Belief:
    people = frozenset(story.people)
    steps, assumptions, _ = stage
    updates = [*updates_of(question.chain, observations_of(steps, people), people, reading)]
    if question.is_about_start:
        firsts = (n for n, update in enumerate(updates, 1) if _on(question.subject, [update]))
        updates = updates[: next(firsts, None)]
    graph = Graph().apply(operation for update in updates for operation in update.operations)
    graph = graph.with_nodes(_nodes(graph, story, question))
    place = dict(map(located, graph.edges)).get(question.subject)
    evidence = tuple(_evidence(updates, question))
    if question.chain or question.subject in people:
        evidence = tuple(_with_assumptions(evidence, assumptions))
    left_out = tuple(Unread(line, text, reason) for (line, text, _), reason, _ in unread)
    return Belief(place, question.chain, question.subject, graph, evidence, left_out)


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
    for (line, text, _), group in groupby(updates, lambda update: update.observation.sentence):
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
    unshown: dict[tuple[int, str], dict[str, None]] = {}
    for sentence, text in assumptions:
        unshown.setdefault(sentence[:2], {})[text] = None
    for each in evidence:
        assumed = " and that ".join(unshown.pop(each[:2], ()))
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
