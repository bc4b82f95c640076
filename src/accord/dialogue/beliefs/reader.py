"""From a story's text to its events, and the sentences that could not be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from accord.core.errors import InputError, TooLargeError, quote
from accord.dialogue.beliefs.cast import Cast, is_pronoun, listed
from accord.dialogue.beliefs.context import ABOUT_THINGS, Context, People
from accord.dialogue.beliefs.events import (
    Be,
    Event,
    Look,
    Meanwhile,
    Put,
    Sentence,
    Spy,
    Step,
    Story,
    Tell,
    Unread,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import MAX_SENTENCE_CHARACTERS, Clause, clauses_of
from accord.dialogue.beliefs.meanings import (
    called,
    described,
    looked,
    mentioned,
    moved,
    said,
    walked,
    with_content,
)
from accord.dialogue.beliefs.sentences import sentences_of
from accord.dialogue.beliefs.timing import Clock, check_not_retold, in_order_of_time
from accord.dialogue.beliefs.words import SECRETLY

MAX_STORY_BYTES = 100_000
MAX_SENTENCES = 2_000
MAX_PEOPLE = 100
MAX_NOUNS = 500


def read_story(text: str, where: str) -> Story:
    if len(text) > MAX_STORY_BYTES:
        raise TooLargeError(
            f"{where}: longer than the limit of {MAX_STORY_BYTES:,} characters. Shorten it."
        )
    parse = cache(clauses_of)
    sentences = [*islice(sentences_of(text, lambda each: bool(parse(each))), MAX_SENTENCES + 1)]
    if len(sentences) > MAX_SENTENCES:
        raise TooLargeError(
            f"{where}, line {sentences[-1].line}: past the limit of {MAX_SENTENCES:,} sentences. "
            "Shorten the story."
        )
    parsed = [(sentence, parse(sentence.text)) for sentence in sentences]
    reader = _Reader(parsed, Cast(), where)
    if shared := {noun for noun, owners in reader.cast.owners.items() if len(owners) > 1}:
        reader = _Reader(parsed, Cast(frozenset(shared)), where)
    cast = reader.cast
    if not reader.steps:
        first = reader.unread[:1]
        raise InputError(
            f"{where}: nobody enters, leaves, moves or tells anything in a way that Accord reads. "
            + "".join(f"Line {line} is {quote(words)}: {why}. " for line, words, why in first)
            + 'Write sentences like "Anne moves the key to the box."'
        )
    things, containers = tuple(cast.things.values()), (*cast.containers.values(), *cast.spots)
    return Story((*cast.people,), things, containers, (*reader.steps,), (*reader.unread,))


class _Reader:
    def __init__(
        self, parsed: Sequence[tuple[Sentence, Sequence[Clause]]], cast: Cast, where: str
    ) -> None:
        self._context = Context([clause for _, own in parsed for clause in own], cast)
        self._clock = Clock()
        self.steps: list[Step] = []
        self.unread: list[Unread] = []
        for sentence, own in parsed:
            self._add(sentence, own)
            _check_size(self._context.cast, f"{where}, line {sentence.line}")

    @property
    def cast(self) -> Cast:
        return self._context.cast

    def _add(self, sentence: Sentence, clauses: Sequence[Clause]) -> None:
        context = self._context
        before = context.cast.copy(), context.away, context.call, self.steps[-1:]
        context.cast.sentence = sentence.text
        try:
            self.steps += [(sentence, event) for event in self._events(sentence, clauses)]
        except UnreadableError as reason:
            context.cast, context.away, context.call, self.steps[-1:] = before
            self.unread.append(Unread(*sentence, str(reason)))

    def _events(self, sentence: Sentence, clauses: Sequence[Clause]) -> list[Event]:
        if len(sentence.text) > MAX_SENTENCE_CHARACTERS:
            raise UnreadableError(f"it is longer than {MAX_SENTENCE_CHARACTERS} characters")
        if not clauses and sentence.text.endswith("?"):
            raise UnreadableError("it is a question")
        if not clauses:
            raise UnreadableError("it is not a form of sentence that Accord knows")
        self._told: list[list[Event]] = []
        people: People = ()
        watchers: Clause | None = None
        distracted: People = ()
        for index, clause in enumerate(clauses):
            if "subject" in clause.parts:
                watchers = clause if "watchers" in clause.parts else None
            elif not index and "when" in clause.parts and "subject" in clauses[-1].parts:
                clause.parts["subject"] = clauses[1].parts.get("subject", "")
            events: list[Event]
            if clause.kind == "be" and index and _is_still_speech(clauses[:index], clause):
                events = [self._said_too(clause)]
            elif clause.kind in ABOUT_THINGS and not self._context.is_about_people(clause, people):
                events, people = [*described(self._context, clause)], ()
            else:
                people = self._context.subject(clause, people)
                events = [*self._in_setting(clause, people), *self._done(clause, people)]
            if events and clause.kind != "tell" and (call := self._context.call):
                self._context.call = call._replace(is_open=False) if call.is_remote else None
            distracted += people if clause.kind == "distracted" else ()
            self._told.append(self._watched(watchers, events) if watchers else events)
        return self._timed(clauses, distracted)

    def _timed(self, clauses: Sequence[Clause], distracted: People) -> list[Event]:
        clock = self._clock
        events: list[Event] = []
        for index in in_order_of_time(clauses):
            if told := self._told[index]:
                if "when" in clauses[index].parts:
                    check_not_retold(clauses[index], told, [event for _, event in self.steps])
                events += [Meanwhile()] if clock.may_overlap(clauses[index]) else []
                events += _unseen(told, distracted) if distracted else told
                clock = clock.after(clauses[index])
        self._clock = clock
        return events

    def _in_setting(self, clause: Clause, people: People) -> Iterator[Event]:
        if "setting" in clause.parts:
            yield Be(people, self._context.cast.room(clause.parts["setting"], people[0]))

    def _done(self, clause: Clause, people: People) -> Iterator[Event]:
        kind, parts = clause.kind, clause.parts
        if kind in ("enter", "return", "leave", "away", "be"):
            yield from walked(self._context, clause, people)
        elif kind in ("put", "take", "give", "find"):
            yield from moved(self._context, clause, people)
        elif kind in ("have", "notice", "lose", "idle"):
            yield from mentioned(self._context, clause, people)
        elif kind in ("saw", "watch", "peek"):
            yield from self._spied(clause, people)
        elif kind == "tell":
            yield said(self._context, clause, people)
        elif kind == "call":
            called(self._context, clause, people)
        elif kind == "look":
            yield from looked(self._context, clause, people)
        elif kind == "outing" and not self._context.away >= set(people):
            raise UnreadableError('it does not say whether anyone leaves. Say "leaves" if so')
        elif kind == "deny" and clause.has("(?:leave|left)$") and self._context.away & set(people):
            raise UnreadableError("it denies what was told before")
        elif kind == "missed":
            self._revise_last_move(unseen_by=people)
        elif kind == "distracted" and parts.get("when", "").lower() not in ("while", "when"):
            raise UnreadableError('it does not say for how long. Use "while"')

    def _said_too(self, clause: Clause) -> Tell:
        tell = self._told[-1][-1]
        if not isinstance(tell, Tell) or "place" not in clause.parts or clause.joint != "and":
            raise UnreadableError("it is unclear where the speech ends")
        return with_content(self._context, tell, clause.parts["subject"], clause)

    def _is_covert(self, clause: Clause, people: People) -> bool:
        is_hidden = "cover" in clause.parts or "unaware" in clause.parts or clause.kind == "peek"
        return is_hidden or clause.has(SECRETLY) or bool(self._context.away & set(people))

    def _spied(self, clause: Clause, people: People) -> Iterator[Event]:
        watched = listed(clause.parts.get("watched", "them"))
        if not all(is_pronoun(each) or self.cast.is_person(each) for each in watched):
            raise UnreadableError("it does not say whom they watch")
        if not self._is_covert(clause, people):
            last = self._last_event()
            movers = last.people if isinstance(last, Put) else ()
            named = self._context.others(clause.parts.get("watched"), people)
            yield Be(people, beside=next(iter(named or movers), None))
            return
        if clause.kind == "peek" and isinstance(self._last_event(), Put) and not self._told:
            if not re.search(r"(?i)\b(?:sees|saw|ing through)\b", self._context.cast.sentence):
                raise UnreadableError("it leaves open whether the move before it was seen")
        elif not self._revise_last_move(spies=people) and clause.kind == "saw":
            raise UnreadableError("it does not say what was seen")
        if clause.kind != "saw":
            yield Spy(people)

    def _watched(self, clause: Clause, events: list[Event]) -> list[Event]:
        """The events of "Sally sees Anne move ..."."""
        watchers = self._context.cast.named(clause.parts["watchers"])
        self._context.cast.mention(watchers, is_subject=False)
        # Here "secretly" may be the watcher's or the mover's.
        lead = replace(clause, text=re.split(r"(?i)\b(?:see|saw|watch|observ)", clause.text)[0])
        if not self._is_covert(lead, watchers):
            movers = (event.people for event in events if isinstance(event, Put | Look))
            return [Be(watchers, beside=next(chain.from_iterable(movers), None)), *events]
        if not all(isinstance(event, Put) for event in events):
            raise UnreadableError("Accord models the secret watching of moves only")
        return [
            replace(put, spies=watchers, is_secret=put.is_secret and not lead.has(SECRETLY))
            for put in events
            if isinstance(put, Put)
        ]

    def _last_event(self) -> Event | None:
        own = [*chain.from_iterable(self._told)]
        return own[-1] if own else self.steps[-1][1] if self.steps else None

    def _revise_last_move(self, unseen_by: People = (), spies: People = ()) -> bool:
        """For "Sally sees this" and its denial, which come after the move that they are about."""
        last = self._last_event()
        if not isinstance(last, Put):
            if unseen_by and not isinstance(last, Spy):
                raise UnreadableError("it does not say what went unseen")
            return False
        revised = replace(last, unseen_by=last.unseen_by + unseen_by, spies=last.spies + spies)
        if own := next(filter(None, reversed(self._told)), None):
            own[-1] = revised
        else:
            self.steps[-1] = (self.steps[-1][0], revised)
        return True


def _is_still_speech(earlier: Sequence[Clause], clause: Clause) -> bool:
    last = next((each for each in reversed(earlier) if each.kind != "be"), None)
    return bool(last and last.kind == "tell" and "subject" in clause.parts)


def _unseen(events: list[Event], distracted: People) -> list[Event]:
    if not all(isinstance(event, Put | Look) for event in events):
        raise UnreadableError("Accord models only moves as going unnoticed")
    return [
        replace(event, unseen_by=event.unseen_by + distracted)
        for event in events
        if isinstance(event, Put)
    ]


def _check_size(cast: Cast, place: str) -> None:
    nouns = len(cast.things) + len(cast.containers) + len(cast.spots) + len(cast.rooms)
    for count, limit, what in (
        (len(cast.people), MAX_PEOPLE, "people"),
        (nouns, MAX_NOUNS, "things and places"),
    ):
        if count > limit:
            raise TooLargeError(f"{place}: past the limit of {limit} {what}. Use fewer.")
