"""From a story's text to its events, and the sentences that could not be read."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from accord.core.errors import TooLargeError
from accord.dialogue.beliefs.context import ABOUT_THINGS, StoryContext, Usage
from accord.dialogue.beliefs.events import (
    Be,
    ContradictionError,
    Doubt,
    Event,
    Lapse,
    Meanwhile,
    People,
    Put,
    Sentence,
    Sleep,
    Step,
    Story,
    Tell,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import MAX_SENTENCE_CHARACTERS, Clause, clauses_of
from accord.dialogue.beliefs.movement_events import walked
from accord.dialogue.beliefs.onlookers import Onlookers
from accord.dialogue.beliefs.patterns import BRIEFLY, MOVES
from accord.dialogue.beliefs.readings import Reading
from accord.dialogue.beliefs.sentences import is_heading, sentences_of
from accord.dialogue.beliefs.speech_events import called, said, with_content
from accord.dialogue.beliefs.thing_events import described, looked, mentioned, moved
from accord.dialogue.beliefs.timing import Clock, check_not_retold, in_order_of_time, is_much_later

MAX_STORY_BYTES = 100_000
MAX_SENTENCES = 2_000
MAX_PEOPLE = 100
MAX_NOUNS = 500


class Restatement(NamedTuple):
    """What a model made of a sentence."""

    events: tuple[str, ...]
    clauses: tuple[Clause, ...]


class Text:
    """A story's sentences and their clauses, which are the same in every reading."""

    def __init__(self, text: str, where: str) -> None:
        if len(text) > MAX_STORY_BYTES:
            raise TooLargeError(
                f"{where}: longer than the limit of {MAX_STORY_BYTES:,} characters. Shorten it."
            )
        parse = cache(clauses_of)
        found = islice(sentences_of(text, lambda each: bool(parse(each))), MAX_SENTENCES + 1)
        self.sentences = [each._replace(position=n) for n, each in enumerate(found)]
        if len(self.sentences) > MAX_SENTENCES:
            raise TooLargeError(
                f"{where}, line {self.sentences[-1].line}: past the limit of {MAX_SENTENCES:,} "
                "sentences. Shorten the story."
            )
        self.where = where
        self.headings = {each for each in self.sentences if is_heading(each, self.sentences)}
        self.clauses = [() if s in self.headings else parse(s.text) for s in self.sentences]
        self.restatements: dict[str, Restatement | None] = {}
        """By a sentence's text. None where a model was asked, and was unsure."""
        self._survey()

    def with_restatements(self, restatements: Mapping[str, Restatement | None]) -> "Text":
        text = copy(self)
        text.restatements = {**self.restatements, **restatements}
        text.clauses = [
            found.clauses if (found := restatements.get(sentence.text)) else own
            for sentence, own in zip(self.sentences, self.clauses, strict=True)
        ]
        text._survey()
        return text

    def _survey(self) -> None:
        self.usage = Usage([clause for own in self.clauses for clause in own])
        self.shared_nouns: frozenset[str] = frozenset()
        claims = _Reader(self, Reading()).context.props.claims
        self.shared_nouns = frozenset(noun for noun, owners in claims.items() if len(owners) > 1)

    def story(self, reading: Reading) -> Story:
        reader = _Reader(self, reading)
        cast, props = reader.context.cast, reader.context.props
        return Story(
            cast.people,
            cast.introduced,
            tuple(props.things.values()),
            (*props.containers.values(), *props.spots),
            props.aliases | cast.aliases,
            {name: who for name, who in (props.holders | props.owners).items() if who},
            tuple(reader.steps),
            tuple(reader.unread),
        )


class _Reader:
    def __init__(self, text: Text, reading: Reading) -> None:
        self.context = context = StoryContext(text.usage, reading, text.shared_nouns)
        self._clock = Clock()
        self._inattentive: People = ()
        """Those who were not looking "while" something happened, and have done nothing since."""
        self.steps: list[Step] = []
        self.unread: list[Doubt] = []
        following = [*text.clauses[1:], ()]
        for sentence, clauses, later in zip(text.sentences, text.clauses, following, strict=False):
            reading.sentence = sentence
            try:
                with context.undone_if_unread():
                    self._add(sentence, clauses, later)
            except UnreadableError as error:
                self.unread.append(Doubt.of(sentence, error))
            _check_size(context, f"{text.where}, line {sentence.line}")

    def _add(self, sentence: Sentence, clauses: Sequence[Clause], later: Sequence[Clause]) -> None:
        if len(sentence.text) > MAX_SENTENCE_CHARACTERS:
            raise UnreadableError(f"it is longer than {MAX_SENTENCE_CHARACTERS} characters")
        if not clauses and sentence.text.endswith("?"):
            raise UnreadableError("it is a question")
        if not clauses:
            raise UnreadableError("it is not a form of sentence that Accord knows")
        if clauses[0].kind == "scenery":
            return
        context, onlookers = self.context, Onlookers(self.context, self.steps)
        subjects: list[People] = []
        people: People = ()
        watchers: Clause | None = None
        for index, clause in enumerate(clauses):
            if "subject" in clause.parts:
                watchers = clause if "watchers" in clause.parts else None
            elif not index and "when" in clause.parts and clauses[1:]:
                subject = clauses[1].parts.get("subject", "")
                clause = replace(clause, parts={**clause.parts, "subject": subject})
            events: list[Event]
            if clause.kind == "be" and index and _is_still_speech(clauses[:index], clause):
                events = [self._said_too(clause, onlookers.last)]
            elif clause.kind in ABOUT_THINGS and not context.is_about_people(clause, people):
                events, people = [*described(context, clause)], ()
            else:
                people = context.subject(clause, people)
                is_speech_next = any(c.kind == "tell" for c in (*clauses[index + 1 :], *later)[:1])
                events = [*self._done(clause, people, onlookers, is_speech_next=is_speech_next)]
            if events and clause.kind not in ("tell", "call") and (call := context.call):
                context.call = call._replace(is_open=False) if call.is_remote else None
            subjects.append(people)
            onlookers.add(clause, events, watchers)
        events = self._timed(clauses, subjects, onlookers)
        self.steps = [*onlookers.earlier, *((sentence, event) for event in events)]

    def _timed(
        self, clauses: Sequence[Clause], subjects: Sequence[People], onlookers: Onlookers
    ) -> list[Event]:
        clock, inattentive = self._clock, self._inattentive
        events: list[Event] = [Lapse()] if self.steps and any(map(is_much_later, clauses)) else []
        distracted: People = ()
        for index in in_order_of_time(clauses):
            clause = clauses[index]
            inattentive = tuple(each for each in inattentive if each not in subjects[index])
            distracted += subjects[index] if clause.kind == "distracted" else ()
            is_busy = clause.kind == "idle" and ("when" in clause.parts or clause.has(r"\w+ing"))
            inattentive += subjects[index] if is_busy and "mood" not in clause.parts else ()
            if told := onlookers.told[index]:
                if "when" in clause.parts:
                    check_not_retold(clause, told, [event for _, event in self.steps])
                events += [Meanwhile()] if clock.may_overlap(clause) else []
                events += onlookers.unseen(told, distracted, inattentive)
                clock = clock.after(clause)
        self._clock, self._inattentive = clock, inattentive + distracted
        return events

    def _done(
        self, clause: Clause, people: People, onlookers: Onlookers, *, is_speech_next: bool
    ) -> Iterator[Event]:
        kind, parts, context = clause.kind, clause.parts, self.context
        _check_is_finished(clause)
        if "setting" in parts:
            yield Be(people, context.props.room(parts["setting"], people[0]))
        if kind == "ride":
            yield from self._rode(clause, people)
        elif kind in ("enter", "return", "leave", "away", "be"):
            yield from walked(context, clause, people)
        elif kind in ("put", "take", "give", "find"):
            self._bring_up_container(clause, people, onlookers.last)
            yield from moved(context, clause, people)
        elif kind in ("have", "notice", "lose", "idle", "feel"):
            yield from mentioned(context, clause, people)
        elif kind in ("saw", "watch", "peek"):
            yield from onlookers.watched(clause, people)
        elif kind == "missed":
            onlookers.missed(people)
        elif kind == "tell":
            yield said(context, clause, people)
        elif kind == "call":
            yield from called(context, clause, people, is_speech_next=is_speech_next)
        elif kind == "look":
            yield from looked(context, clause, people)
        elif kind in ("sleep", "wake"):
            yield Sleep(people, is_waking=kind == "wake")
        elif kind == "wish":
            context.props.bring_up_in(parts["errand"] or "it")
        elif kind == "outing" and not context.cast.away >= set(people):
            raise UnreadableError('it does not say whether anyone leaves. Say "leaves" if so')
        elif kind == "deny" and clause.has("leave|left|go") and context.cast.away & set(people):
            raise ContradictionError("it denies what was told before")
        elif kind == "distracted" and parts.get("when", "").lower() not in ("while", "when"):
            raise UnreadableError('it does not say for how long. Use "while"')

    def _rode(self, clause: Clause, people: People) -> Iterator[Event]:
        if self.context.is_thing(clause.parts["vehicle"]):
            raise UnreadableError('it does not say whether anyone leaves. Say "moves" if not')
        return walked(
            self.context,
            replace(clause, kind="enter" if "room" in clause.parts else "leave"),
            people,
        )

    def _bring_up_container(self, clause: Clause, people: People, last: Event | None) -> None:
        """In "puts the key in the box and hides it", the box may be what is hidden."""
        props = self.context.props
        is_it = clause.parts["things"].lower() == "it" and not clause.has(f"out|back|from|{MOVES}")
        if not (is_it and isinstance(last, Put) and last.people == people and last.place):
            return
        if last.place in props.containers.values() and self.context.is_thing(last.place):
            props.bring_up(last.place)
            props.bring_up(last.thing)

    def _said_too(self, clause: Clause, tell: Event | None) -> Tell:
        if not isinstance(tell, Tell) or "place" not in clause.parts or clause.joint != "and":
            raise UnreadableError("it is unclear where the speech ends")
        return with_content(self.context, tell, clause.parts["subject"], clause)


def _check_is_finished(clause: Clause) -> None:
    is_seeing = clause.kind in ("saw", "watch", "peek", "notice", "find", "look")
    if is_seeing and clause.parts.get("when", "").lower() == "before":
        raise UnreadableError("it leaves open whether anything is seen")
    is_arrival = clause.kind in ("enter", "return") and not clause.has("go|goes|went")
    is_undone = is_arrival or clause.kind in ("put", "take", "give", "watch", "peek", "sleep")
    if is_undone and clause.has(BRIEFLY):
        raise UnreadableError("it does not say when that ends")


def _is_still_speech(earlier: Sequence[Clause], clause: Clause) -> bool:
    last = next((each for each in reversed(earlier) if each.kind != "be"), None)
    return bool(last and last.kind == "tell" and "subject" in clause.parts)


def _check_size(context: StoryContext, place: str) -> None:
    cast, props = context.cast, context.props
    nouns = len(props.things) + len(props.containers) + len(props.spots) + len(props.rooms)
    for count, limit, what in (
        (len(cast.people), MAX_PEOPLE, "people"),
        (nouns, MAX_NOUNS, "things and places"),
    ):
        if count > limit:
            raise TooLargeError(f"{place}: past the limit of {limit} {what}. Use fewer.")
