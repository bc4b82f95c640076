"""Who watches or misses a move, which a story often tells before or after the move itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from accord.dialogue.beliefs.context import StoryContext
from accord.dialogue.beliefs.events import (
    Be,
    Enter,
    Event,
    Leave,
    Look,
    People,
    Put,
    Spy,
    Step,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.noun_phrases import listed
from accord.dialogue.beliefs.patterns import SECRETLY
from accord.dialogue.beliefs.people import is_pronoun
from accord.dialogue.beliefs.thing_events import mentioned


class Onlookers:
    """The events of one sentence, clause by clause, and the earlier steps as it revises them."""

    def __init__(self, context: StoryContext, earlier: Sequence[Step]) -> None:
        self._context = context
        self.earlier = [*earlier]
        self.told: list[list[Event]] = []

    @property
    def last(self) -> Event | None:
        own = [*chain.from_iterable(self.told)]
        return own[-1] if own else self.earlier[-1][1] if self.earlier else None

    def add(self, clause: Clause, events: list[Event], watchers: Clause | None) -> None:
        handlings = [event for event in events if isinstance(event, Put | Look)]
        if handlings and isinstance(last := self.last, Put | Look):
            is_same_act = "subject" not in clause.parts and any(self.told)
            if is_same_act and "unaware" in clause.parts:
                self._revise(unseen_by=handlings[0].unseen_by)
            if (last.is_secret or last.unseen_by) and last.people == handlings[0].people:
                reason = "it leaves open whether this goes unseen, as the act before it did"
                if is_same_act or (_is_unfinished(last) and self._context.reading.may(reason)):
                    events = [_hidden(each, last.unseen_by, last.is_secret) for each in events]
        self.told.append(self._seen_by(watchers, events) if watchers else events)

    def unseen(self, events: list[Event], distracted: People, inattentive: People) -> list[Event]:
        """The `distracted` are not looking, and the `inattentive` may still not be."""
        if distracted and not all(isinstance(event, Put | Look) for event in events):
            raise UnreadableError("Accord models only moves as going unnoticed")
        if inattentive and any(isinstance(event, Put | Look) for event in events):
            reason = f"it leaves open whether {' and '.join(inattentive)} can see again"
            distracted += inattentive if self._context.reading.may(reason) else ()
        return [_hidden(event, distracted) for event in events]

    def missed(self, people: People) -> None:
        last = self.last
        if isinstance(last, Put | Look) and not {*people} & {*last.people}:
            self._revise(unseen_by=people)
        elif not isinstance(last, Spy):
            raise UnreadableError("it does not say what went unseen")

    def watched(self, clause: Clause, people: People) -> Iterator[Event]:
        context, last = self._context, self.last
        watched = listed(clause.parts.get("watched", "them"))
        if not all(is_pronoun(each) or context.cast.is_person(each) for each in watched):
            raise UnreadableError("it does not say whom they watch")
        is_move = isinstance(last, Put) and not {*people} & {*last.people}
        if clause.kind == "saw" and not is_move:
            yield from self._saw_no_move(clause, people)
        elif not self._is_covert(clause, people):
            if is_move and isinstance(last, Put) and (last.is_secret or last.unseen_by):
                self._revise(spies=people)
            movers = last.people if isinstance(last, Put) else ()
            named = context.others(clause.parts.get("watched"), people)
            yield Be(people, beside=next(iter(named or movers), context.cast.someone_here(people)))
        else:
            is_sure = clause.kind == "saw" or clause.has(r"\w+ing")
            reason = "it leaves open whether the move before it was seen"
            is_tied = any(self.told) and "when" in clause.parts
            if is_move and (is_sure or is_tied or not context.reading.may(reason)):
                self._revise(spies=people)
            yield from [] if clause.kind == "saw" else [Spy(people)]

    def _saw_no_move(self, clause: Clause, people: People) -> Iterator[Event]:
        last = self.last
        if isinstance(last, Enter | Leave | Look) and not {*people} & {*last.people}:
            is_hidden = isinstance(last, Look) and (last.is_secret or last.unseen_by)
            if not (self._is_covert(clause, people) or is_hidden):
                return iter([Be(people)])
        elif clause.has("(?:sees?|saw|spots?|spotted|notice[sd]?) it$"):
            notice = replace(clause, kind="notice", parts={"things": "it"})
            return mentioned(self._context, notice, people)
        raise UnreadableError("it does not say what was seen")

    def _is_covert(self, clause: Clause, people: People) -> bool:
        is_hidden = "cover" in clause.parts or "unaware" in clause.parts or clause.kind == "peek"
        return is_hidden or clause.has(SECRETLY) or bool(self._context.cast.away & set(people))

    def _seen_by(self, clause: Clause, events: list[Event]) -> list[Event]:
        """The events of "Sally sees Anne move ..."."""
        cast = self._context.cast
        watchers = self._context.others(clause.parts["watchers"], cast.subject)
        # Here "secretly" may be the watcher's or the mover's.
        lead = replace(clause, text=re.split(r"(?i)\b(?:see|saw|watch|observ)", clause.text)[0])
        is_hidden = any(isinstance(e, Put | Look) and (e.is_secret or e.unseen_by) for e in events)
        if not (self._is_covert(lead, watchers) or is_hidden):
            movers = (event.people for event in events if isinstance(event, Put | Look))
            return [Be(watchers, beside=next(chain.from_iterable(movers), None)), *events]
        if not all(isinstance(event, Put) for event in events):
            raise UnreadableError("Accord models the secret watching of moves only")
        return [
            replace(put, spies=watchers, is_secret=put.is_secret and not lead.has(SECRETLY))
            for put in events
            if isinstance(put, Put)
        ]

    def _revise(self, unseen_by: People = (), spies: People = ()) -> None:
        """ "Sally sees this" is of the last move, and perhaps of those that led up to it."""
        sentence = self._context.reading.sentence
        steps = [*self.earlier, *((sentence, each) for own in self.told for each in own)]
        index, latest = len(steps) - 1, steps[-1]
        while True:
            where, event = steps[index]
            event = _hidden(event, unseen_by)
            if isinstance(event, Put):
                event = replace(event, spies=event.spies + spies)
            steps[index] = where, event
            index -= 1
            if index < 0 or not self._goes_with(steps[index], latest, is_seen=bool(spies)):
                break
        self.earlier = steps[: len(self.earlier)]
        rest = (event for _, event in steps[len(self.earlier) :])
        self.told = [[next(rest) for _ in own] for own in self.told]

    def _goes_with(self, step: Step, latest: Step, *, is_seen: bool) -> bool:
        sentence, event = step
        assert isinstance(latest[1], Put | Look)
        if not isinstance(event, Put | Look) or event.people != latest[1].people:
            return False
        is_one_sentence = sentence == latest[0]
        last = latest[1]
        is_listed = isinstance(last, Put) and isinstance(event, Put) and event.place == last.place
        if is_one_sentence and (is_listed or _is_unfinished(event)):
            return True
        reason = "it leaves open how many of the moves before it are meant"
        is_open = is_one_sentence or is_seen or _is_unfinished(event)
        return is_open and self._context.reading.may(reason)


def _is_unfinished(event: Put | Look) -> bool:
    """True of opening a box or picking a thing up, which lead on to a move."""
    return isinstance(event, Look) or event.place in event.people


def _hidden(event: Event, people: People, is_secret: bool = False) -> Event:
    if not isinstance(event, Put | Look):
        return event
    return replace(
        event, unseen_by=event.unseen_by + people, is_secret=event.is_secret or is_secret
    )
