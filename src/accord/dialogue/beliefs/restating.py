"""A language model restates the sentences that the reader cannot read, as events that it can.

The model only ever chooses among options. It says what a passage is about, picks the closest
candidate event, and is then asked whether the whole sentence implies that event. It sees neither
the rest of the story nor the question, so pronouns, time and beliefs stay with the exact reader.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from accord.core.validation import validate
from accord.dialogue.beliefs.candidates import candidates
from accord.dialogue.beliefs.grammar import MAX_SENTENCE_CHARACTERS, Clause, clauses_of
from accord.dialogue.beliefs.judging import CONFIDENCE, Judge
from accord.dialogue.beliefs.passages import Names, Passage
from accord.dialogue.beliefs.patterns import either
from accord.dialogue.beliefs.reader import Restatement, Text
from accord.dialogue.beliefs.readings import Reading
from accord.dialogue.beliefs.relevance import FRAME
from accord.language.defaults import READING_MODEL
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, MindSettings
from accord.language.model import gather_all
from accord.language.session import Session, run_sync

_QUALIFIER = either(
    r"""not, never, no, nobody, \w+n't, without, unseen, unnoticed, unobserved, both, each, all,
    half, \w+thing, \d+, one, two, three, four, five, six, seven, eight, nine, ten, eleven,
    twelve"""
)
_HEDGED = re.compile(rf"\b(?:(?!back\b){FRAME}|{_QUALIFIER})\b", re.IGNORECASE)
"""With one of these, an event that a sentence implies is not all that it says."""


class _UnsureError(Exception):
    """The model cannot restate a passage with confidence."""


def restated(text: Text, question: str, model: str) -> Text:
    """The text, with whatever the model can restate of its unread sentences."""
    name = READING_MODEL if model == "default" else model
    mind = Mind(validate(MindSettings, {"model": name}, None))
    people = text.story(Reading()).people
    names = Names([*(each.text for each in text.sentences), question], people, text.usage.rooms)

    async def work(session: Session) -> Text:
        restater, current = _Restater(Judge(mind, session), names), text
        # One of a known form may be unread only for want of those that come before it.
        for has_form in (False, True):
            unread = _unread(current, names, has_form=has_form)
            found = await gather_all(map(restater.sentence, unread))
            current = current.with_restatements(dict(zip(unread, found, strict=True)))
        return current

    return run_sync(work)


def _unread(text: Text, names: Names, *, has_form: bool) -> list[str]:
    unread = (
        sentence.text
        for sentence, _, is_contradiction in text.story(Reading()).unread
        if bool(text.clauses[sentence.position]) == has_form
        and not (sentence in text.headings or sentence.text.endswith("?"))
        and len(sentence.text) <= MAX_SENTENCE_CHARACTERS
        # What someone cannot have done was understood, and other words would only hide that.
        and not (is_contradiction and any(each.people for each in names.passages(sentence.text)))
    )
    return [each for each in dict.fromkeys(unread) if each not in text.restatements]


class _Read(NamedTuple):
    event: str
    """Empty if nothing happens."""
    clauses: tuple[Clause, ...]


class _Restater:
    def __init__(self, judge: Judge, names: Names) -> None:
        self._judge, self._names = judge, names

    async def sentence(self, text: str) -> Restatement | None:
        passages = self._names.passages(text)
        is_hedged = any(_HEDGED.search(each.text) for each in passages)
        is_mixed = not all(clauses_of(each.text) for each in passages)
        events: list[str] = []
        clauses: list[Clause] = []
        try:
            for passage in passages:
                if is_mixed and clauses_of(passage.text):
                    read = await self._confirmed(text, passage)
                elif uneventful := await self._uneventful(passage):
                    read = uneventful
                elif is_hedged:
                    return None
                else:
                    read = await self._event(text, passage)
                events += [read.event] if read.event else []
                clauses += read.clauses
        except (_UnsureError, UnusableReplyError):
            return None
        if not passages or (is_hedged and events):
            return None
        return Restatement(tuple(events), tuple(clauses) or (Clause("scenery", {}, text),))

    async def _confirmed(self, sentence: str, passage: Passage) -> _Read:
        """A passage of a known form, which in its sentence may be only wished for or denied."""
        if not await self._judge.implies(sentence, passage.text):
            raise _UnsureError
        return _read(passage.text, passage)

    async def _uneventful(self, passage: Passage) -> _Read | None:
        """What is left of a passage that tells of feelings, weather or a pastime, or else None."""
        if (passage.text,) == passage.people:  # As in "Bob, who was hungry, ...".
            return _mention(passage)
        people, nouns = passage.people, passage.nouns
        if people[1:] or len(passage.needed) > 1 or any(map(self._names.is_room, nouns)):
            return None
        topics = await self._judge.topics(passage.text)
        feeling = topics["emotion"] + topics["liking"] + topics["dislike"]
        is_aside = not any(map(self._names.is_followed, (*nouns, *passage.needed)))
        if topics["weather"] >= CONFIDENCE and is_aside:
            return _Read("", ())
        if feeling >= CONFIDENCE and not passage.tie and (people or is_aside):
            # To gobble the cake shows a liking too, which matters unless the cake does not.
            if not ((people and nouns and is_aside) or await self._judge.is_felt(passage.text)):
                return None
            return _mention(passage) if people else _Read("", ())
        if feeling + topics["pastime"] >= CONFIDENCE and people and is_aside:
            # Like one who is playing, they may or may not notice what happens next.
            playing = _read(f"{people[0]} is playing", passage)
            return playing._replace(event=playing.event.replace(" is playing", " was occupied"))
        return None

    async def _event(self, sentence: str, passage: Passage) -> _Read:
        closest = await self._judge.closest(passage.text, candidates(passage, self._names))
        if not (closest and await self._judge.implies(sentence, closest.claim)):
            raise _UnsureError
        read = _read(closest.event, passage)
        can_be_secret = read.clauses[0].kind in ("put", "take", "give", "look")
        if not (can_be_secret and await self._judge.may_be_secret(sentence)):
            return read
        # The reader follows a quiet move both as seen and as unseen.
        return _read(closest.event, replace(passage, kept=("quietly", *passage.kept)))


def _mention(passage: Passage) -> _Read:
    """The reader takes a wish for no event, yet lets a later "she" or "it" refer to it."""
    clause = _read(f"{passage.people[0]} waits", passage).clauses[0]
    parts = clause.parts | {"errand": (*passage.nouns, "it")[0]}
    return _Read("", (replace(clause, kind="wish", parts=parts),))


def _read(words: str, passage: Passage) -> _Read:
    """The clauses of an event that stands in a passage's place, tied to its neighbours."""
    kept = dict.fromkeys(each[0].lower() + each[1:] for each in passage.kept)
    event = " ".join(filter(None, (passage.tie.lower(), words, *kept)))
    clauses = clauses_of(event)
    if not clauses:
        raise _UnsureError
    first = replace(clauses[0], joint=passage.joint)
    if passage.joint and not passage.has_own_subject and passage.people:
        first = replace(first, parts={k: v for k, v in first.parts.items() if k != "subject"})
    if first.kind not in ("be", "away"):  # Its tense is not the story's, so it tells nothing.
        first = replace(first, verb="")
    return _Read(event, (first, *clauses[1:]))
