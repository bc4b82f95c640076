"""From a story's text to its events, and the sentences that could not be read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice

from accord.core.errors import InputError, TooLargeError, quote
from accord.dialogue.beliefs.cast import Cast, is_pronoun, key_of, listed, matches, noun_of
from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Enter,
    Event,
    Leave,
    Look,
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
from accord.dialogue.beliefs.sentences import sentences_of
from accord.dialogue.beliefs.words import ROLES, ROOMS, SEATS_AND_FITTINGS

MAX_STORY_BYTES = 100_000
MAX_SENTENCES = 2_000
MAX_PEOPLE = 100
MAX_NOUNS = 500

_SECRETLY = "secretly|sneakily|stealthily|in secret|sneak(?:s|ed)?|snuck|without any(?:one|body)"
_ABOUT_THINGS = ("be", "passive", "contain", "idle")
_People = tuple[str, ...]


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
    things, containers = tuple(cast.things.values()), tuple(cast.containers.values())
    return Story((*cast.people,), things, containers, (*reader.steps,), (*reader.unread,))


class _Reader:
    def __init__(
        self, parsed: Sequence[tuple[Sentence, Sequence[Clause]]], cast: Cast, where: str
    ) -> None:
        self.cast = cast
        self.steps: list[Step] = []
        self.unread: list[Unread] = []
        self._away: frozenset[str] = frozenset()
        # "X is in Y" reads alike of people and of things, and only other sentences tell which.
        clauses = [clause for _, own in parsed for clause in own]
        acts = [clause for clause in clauses if clause.kind not in _ABOUT_THINGS]
        moves = [clause for clause in acts if clause.kind in ("put", "take", "give", "find")]
        self._actors = _keys(acts, "subject", "hearers", "watchers", "taker")
        self._movables = _keys(moves, "things")
        self._containers = _keys([move for move in moves if move.kind != "find"], "place")
        self._rooms = _keys(clauses, "room", "setting")
        for sentence, own in parsed:
            self._add(sentence, own)
            _check_size(self.cast, f"{where}, line {sentence.line}")

    def _add(self, sentence: Sentence, clauses: Sequence[Clause]) -> None:
        if re.match(r"(?i)(?:question: )?where\b.*\?$", sentence.text):
            return
        before = self.cast.copy(), self._away, self.steps[-1:]
        self.cast.sentence = sentence.text
        try:
            self.steps += [(sentence, event) for event in self._events(sentence, clauses)]
        except UnreadableError as reason:
            self.cast, self._away, self.steps[-1:] = before
            self.unread.append(Unread(*sentence, str(reason)))

    def _events(self, sentence: Sentence, clauses: Sequence[Clause]) -> list[Event]:
        if len(sentence.text) > MAX_SENTENCE_CHARACTERS:
            raise UnreadableError(f"it is longer than {MAX_SENTENCE_CHARACTERS} characters")
        if not clauses:
            raise UnreadableError("it is not a form of sentence that Accord knows")
        self._told: list[list[Event]] = []
        people: _People = ()
        watchers: Clause | None = None
        distracted: _People = ()
        for index, clause in enumerate(clauses):
            if "subject" in clause.parts:
                watchers = clause if "watchers" in clause.parts else None
            elif not index and "when" in clause.parts and "subject" in clauses[-1].parts:
                clause.parts["subject"] = clauses[1].parts.get("subject", "")
            events: list[Event]
            if clause.kind == "be" and index and _is_still_speech(clauses[:index], clause):
                events = [self._said_too(clause)]
            elif clause.kind in _ABOUT_THINGS and not self._is_about_people(clause, people):
                events, people = [*self._described(clause)], ()
            else:
                people = self._subject(clause, people)
                events = [*self._in_setting(clause, people), *self._done(clause, people)]
            distracted += people if clause.kind == "distracted" else ()
            self._told.append(self._watched(watchers, events) if watchers else events)
        events = [*chain.from_iterable(_in_order_of_time(clauses, self._told))]
        return _unseen(events, distracted) if distracted else events

    def _is_about_people(self, clause: Clause, people: _People) -> bool:
        if "subject" not in clause.parts:
            return bool(people)
        first = listed(clause.parts["subject"])[0]
        if first.lower() == "they":
            return key_of(clause.parts.get("place", "")) not in self._containers
        return clause.kind not in ("passive", "contain") and self._is_person(first)

    def _is_person(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        if is_pronoun(phrase) or self.cast.is_person(phrase):
            return True
        if key in self._movables or key in self.cast.things or phrase.lower() == "it":
            return False
        is_name = phrase == noun_of(phrase) and phrase[0].isupper()
        return is_name or key in self._actors or (bool(re.fullmatch(ROLES, key)) and key != "rose")

    def _subject(self, clause: Clause, previous: _People) -> _People:
        phrase = clause.parts.get("subject")
        if not phrase:
            if not previous:
                raise UnreadableError("it does not say who")
            return previous
        is_absent = clause.kind in ("return", "away") or "side" in clause.parts
        is_absent &= clause.kind != "enter"
        if is_absent or clause.kind == "leave":
            people = self.cast.named(phrase, lambda person: (person in self._away) == is_absent)
        else:
            people = self.cast.named(phrase)
        self.cast.mention(people, is_subject=not (previous and "when" in clause.parts))
        return people

    def _others(self, phrase: str | None, subject: _People) -> _People:
        if not phrase:
            return ()
        named = self.cast.named(phrase, lambda person: person not in subject)
        others = tuple(person for person in named if person not in subject)
        if others:
            self.cast.mention(others, is_subject=False)
        return others

    def _in_setting(self, clause: Clause, people: _People) -> Iterator[Event]:
        if "setting" in clause.parts:
            yield Be(people, self.cast.room(clause.parts["setting"], people[0]))

    def _done(self, clause: Clause, people: _People) -> Iterator[Event]:
        kind, parts = clause.kind, clause.parts
        if parts.get("when", "").lower() == "while" and kind in ("enter", "leave", "return", "put"):
            raise UnreadableError("it leaves open which of two things happened first")
        if kind in ("enter", "return", "leave", "away", "be"):
            yield from self._walked(clause, people)
        elif kind in ("put", "take", "give", "find"):
            yield from self._moved(clause, people)
        elif kind in ("have", "notice", "lose", "idle"):
            yield from self._mentioned(clause, people)
        elif kind in ("saw", "watch", "peek"):
            yield from self._spied(clause, people)
        elif kind == "tell":
            yield self._said(clause, people)
        elif kind == "look":
            yield from self._looked(clause, people)
        elif kind == "missed":
            self._revise_last_move(unseen_by=people)
        elif kind == "distracted" and parts.get("when", "").lower() not in ("while", "when"):
            raise UnreadableError('it does not say for how long. Use "while"')

    def _walked(self, clause: Clause, people: _People) -> Iterator[Event]:
        kind, parts = clause.kind, clause.parts
        company = parts.get("others", "")
        if company and not all(map(self._is_person, listed(company))):
            if kind == "be" and clause.has(r"play\w*"):
                company = ""
            else:
                yield from self._moved(Clause("take", {"things": company}, ""), people)
                company = ""
        people += self._others(company, people)
        is_secret = clause.has(_SECRETLY) or "unaware" in parts
        if is_secret and (kind == "leave" or set(self.cast.people) - self._away - set(people)):
            raise UnreadableError("Accord does not model coming or going unnoticed by others")
        phrase = parts.get("room") or parts.get("place") or parts.get("side")
        if phrase and key_of(phrase) in ("sleep", "bed"):
            raise UnreadableError('it does not say for how long. Use "while ... is asleep"')
        if phrase and not self._can_be_room(phrase):
            if kind == "leave" or (kind == "be" and clause.has("in|inside|under|behind")):
                raise UnreadableError(f"{quote(noun_of(phrase))} is not a room")
            kind, phrase = "be", None  # A walk to the basket or the window crosses no threshold.
        room = self.cast.room(phrase, people[0]) if phrase else None
        is_elsewhere = room and (
            "side" in parts
            or (kind == "enter" and clause.has("go|goes|went|gone") and bool(self.cast.things))
        )
        if kind in ("leave", "away") or is_elsewhere:
            self._away |= set(people)
        elif kind != "be":
            self._away -= set(people)
        if kind in ("enter", "return"):
            yield Enter(people, room, is_return=kind == "return")
        else:
            yield Away(people) if kind == "away" else (Be if kind == "be" else Leave)(people, room)

    def _can_be_room(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        if re.fullmatch(ROOMS, key) or key in self.cast.rooms:
            return True
        is_small = key in self._containers or key in self._movables or key in ("it", "them")
        return not (is_small or re.fullmatch(SEATS_AND_FITTINGS, key) or self.cast.is_person(phrase))

    def _is_room(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        is_entered = key in self._rooms and key not in self._containers
        return is_entered or key in self.cast.rooms or bool(re.fullmatch(ROOMS, key))

    def _place(self, clause: Clause, actor: str | None) -> tuple[str, str | None]:
        """The container or room, and the room it is in if the clause says."""
        phrase, within = clause.parts.get("place", "it"), clause.parts.get("within")
        if self._is_room(phrase):
            room = self.cast.room(phrase, actor)
            return room or "room", room
        if self.cast.is_person(phrase):
            return self.cast.named(phrase)[0], None
        if not within:
            setting = clause.parts.get("setting")
            room = self.cast.room(setting, actor) if setting else None
            return self.cast.container(phrase, actor), room
        preposition, _, outer = within.partition(" ")
        if preposition.lower() == "in" and self._is_room(outer):
            return self.cast.container(phrase, actor), self.cast.room(outer, actor)
        return self.cast.container(f"{phrase} {within}", actor), None

    def _moved(self, clause: Clause, people: _People) -> Iterator[Event]:
        actor, parts = people[0], clause.parts
        is_own = clause.has("puts?|placed?s?|has|had|keeps|kept|leaves|left|stored?s?")
        things = [
            self.cast.thing(phrase, actor, is_own=is_own, but=parts.get("place", ""))
            for phrase in listed(parts["things"])
        ]
        if any(map(self._is_room, things)):
            raise UnreadableError("a room cannot be moved")
        room = None
        if clause.kind == "give":
            place = (*self._others(parts["taker"], people), actor)[0]
        elif clause.kind in ("take", "have"):
            place = actor
        else:
            place, room = self._place(clause, actor)
        unaware = self._others(parts.get("unaware"), people)
        for thing in things:
            if key_of(thing) == key_of(place):
                raise UnreadableError("a thing cannot be put in itself")
            yield Put(people, thing, place, room, False, clause.has(_SECRETLY), unaware)

    def _described(self, clause: Clause) -> Iterator[Event]:
        parts = clause.parts
        if "subject" not in parts or (clause.kind == "be" and "place" not in parts):
            raise UnreadableError("it does not say what is where")
        if clause.kind == "idle":
            return
        if clause.kind == "contain":
            clause = replace(clause, parts={"subject": parts["things"], "place": parts["subject"]})
        subject = re.sub(r"(?i)^they$", "them", clause.parts["subject"])
        clause = replace(clause, parts={**clause.parts, "things": subject})
        if clause.kind == "passive" and "others" in parts:
            yield from self._moved(clause, self._others(parts["others"], ()))
            return
        things = [self.cast.thing(phrase, None) for phrase in listed(subject)]
        place, room = self._place(clause, None)
        is_reminder = clause.has("now|still|really|actually|remain(?:s|ed)?|stay(?:s|ed)?")
        unaware = self._others(parts.get("unaware"), ())
        for thing in things:
            if key_of(thing) == key_of(place):
                raise UnreadableError("a thing cannot be in itself")
            yield Put((), thing, place, room, is_reminder, clause.has(_SECRETLY), unaware)

    def _mentioned(self, clause: Clause, people: _People) -> Iterator[Event]:
        """Harmless, unless it is about something whose place the story follows."""
        parts = clause.parts
        for phrase in listed(parts.get("things") or parts.get("others") or ""):
            key = key_of(noun_of(phrase)) if phrase else ""
            is_placed = key in ("it", "them") or bool(matches(key, self.cast.things.values()))
            if not phrase or (clause.kind == "idle" and key in ("it", "them")):
                continue
            if key not in ("them", "rose") and self._is_person(phrase):
                if clause.kind == "notice" and self._away & set(people):
                    raise UnreadableError("it does not say what was seen")
                self._others(phrase, people)
            elif clause.kind == "lose" and is_placed:
                raise UnreadableError("it does not say where the thing is afterwards")
            elif clause.kind == "notice" and is_placed:
                yield Put(people, self.cast.thing(phrase, people[0], is_own=False), None)
            elif clause.kind == "have" and (is_placed or key in self._movables):
                yield from self._moved(replace(clause, parts={"things": phrase}), people)
            elif clause.kind == "have" and key in self._containers:
                own = f"{people[0]}'s {noun_of(phrase)}" if len(people) == 1 else phrase
                self.cast.container(own, people[0])
            elif key not in self._containers:
                self.cast.bring_up(phrase)

    def _looked(self, clause: Clause, people: _People) -> Iterator[Event]:
        phrase = clause.parts["place"]
        if self._is_room(phrase):
            raise UnreadableError("it does not say which containers were opened")
        if key_of(phrase) not in ("door", "window"):
            yield Look(people, self.cast.container(phrase, people[0]))

    def _said(self, clause: Clause, people: _People) -> Tell:
        if len(people) > 1:
            raise UnreadableError("only one person can speak at a time")
        parts, speaker = clause.parts, people[0]
        hearers = parts.get("hearers", "")
        is_claim = clause.has(r"claim(?:s|ed)?")
        if hearers and not re.fullmatch("(?i)everyone|everybody|the others", hearers):
            tell = Tell(speaker, self._others(hearers, people), "", "", is_claim)
        elif not hearers and clause.has(rf"whisper\w*|privately|in private|{_SECRETLY}"):
            raise UnreadableError("it does not say to whom")
        else:
            is_public = hearers or is_claim or clause.has(r"announce\w*|publicly|in public")
            reaches_all = is_public and not clause.has("(?:everyone|everybody|others) in the room")
            tell = Tell(speaker, "everyone" if reaches_all else "room", "", "", is_claim)
        return self._with_content(tell, parts.get("topic") or parts["moved"], clause)

    def _said_too(self, clause: Clause) -> Tell:
        tell = self._told[-1][-1]
        if not isinstance(tell, Tell) or "place" not in clause.parts or clause.joint != "and":
            raise UnreadableError("it is unclear where the speech ends")
        return self._with_content(tell, clause.parts["subject"], clause)

    def _with_content(self, tell: Tell, topic: str, clause: Clause) -> Tell:
        if topic.lower() != "them" and self._is_person(topic):
            room = self.cast.room(clause.parts["place"], None)
            return replace(tell, thing=self.cast.named(topic)[0], place=room or "room")
        thing = self.cast.thing(topic, tell.speaker, is_own=False)
        return replace(tell, thing=thing, place=self._place(clause, tell.speaker)[0])

    def _is_covert(self, clause: Clause, people: _People) -> bool:
        is_hidden = "cover" in clause.parts or "unaware" in clause.parts or clause.kind == "peek"
        return is_hidden or clause.has(_SECRETLY) or bool(self._away & set(people))

    def _spied(self, clause: Clause, people: _People) -> Iterator[Event]:
        if not self._is_covert(clause, people):
            yield Be(people)
            return
        if clause.kind == "peek" and isinstance(self._last_event(), Put) and not self._told:
            if not re.search(r"(?i)\b(?:sees|saw|ing through)\b", self.cast.sentence):
                raise UnreadableError("it leaves open whether the move before it was seen")
        elif not self._revise_last_move(spies=people) and clause.kind == "saw":
            raise UnreadableError("it does not say what was seen")
        if clause.kind != "saw":
            yield Spy(people)

    def _watched(self, clause: Clause, events: list[Event]) -> list[Event]:
        """The events of "Sally sees Anne move ..."."""
        watchers = self.cast.named(clause.parts["watchers"])
        self.cast.mention(watchers, is_subject=False)
        # Here "secretly" may be the watcher's or the mover's.
        lead = replace(clause, text=re.split(r"(?i)\b(?:see|saw|watch|observ)", clause.text)[0])
        if not self._is_covert(lead, watchers):
            return [Be(watchers), *events]
        if not all(isinstance(event, Put) for event in events):
            raise UnreadableError("Accord models the secret watching of moves only")
        return [
            replace(put, spies=watchers, is_secret=put.is_secret and not lead.has(_SECRETLY))
            for put in events
            if isinstance(put, Put)
        ]

    def _last_event(self) -> Event | None:
        own = [*chain.from_iterable(self._told)]
        return own[-1] if own else self.steps[-1][1] if self.steps else None

    def _revise_last_move(self, unseen_by: _People = (), spies: _People = ()) -> bool:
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


def _keys(clauses: Iterable[Clause], *parts: str) -> set[str]:
    phrases = (clause.parts[part] for clause in clauses for part in parts if part in clause.parts)
    keys = {key_of(noun_of(one)) for phrase in phrases for one in listed(phrase)}
    return keys - {"it", "them"}


def _is_still_speech(earlier: Sequence[Clause], clause: Clause) -> bool:
    last = next((each for each in reversed(earlier) if each.kind != "be"), None)
    return bool(last and last.kind == "tell" and "subject" in clause.parts)


def _in_order_of_time(clauses: Sequence[Clause], events: list[list[Event]]) -> list[list[Event]]:
    """Of "A after B" and "Before B, A", the second half happens first."""
    for index, clause in enumerate(clauses):
        when = clause.parts.get("when", "").lower()
        if not index and when == "before":
            return [*events[1:], events[0]]
        if index and when not in ("", "before") and clause.joint in ("", ","):
            return [*events[index:], *events[:index]]
    return events


def _unseen(events: list[Event], distracted: _People) -> list[Event]:
    if not all(isinstance(event, Put | Look) for event in events):
        raise UnreadableError("Accord models only moves as going unnoticed")
    return [
        replace(event, unseen_by=event.unseen_by + distracted)
        for event in events
        if isinstance(event, Put)
    ]


def _check_size(cast: Cast, place: str) -> None:
    nouns = len(cast.things) + len(cast.containers) + len(cast.rooms)
    for count, limit, what in (
        (len(cast.people), MAX_PEOPLE, "people"),
        (nouns, MAX_NOUNS, "things and places"),
    ):
        if count > limit:
            raise TooLargeError(f"{place}: past the limit of {limit} {what}. Use fewer.")
