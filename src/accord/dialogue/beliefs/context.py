"""Whether a phrase names a person, a thing, a container or a room, given the whole story."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from accord.core.errors import quote
from accord.dialogue.beliefs.events import People, UnreadableError
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.noun_phrases import key_of, listed, matches, noun_key, parts_of
from accord.dialogue.beliefs.nouns import QUALITY, are_akin, is_fixture, is_known, is_portable
from accord.dialogue.beliefs.patterns import CARRIES, FURNITURE, HOLLOW, ROLES, ROOMS
from accord.dialogue.beliefs.people import PersonResolver, is_pronoun
from accord.dialogue.beliefs.readings import Reading
from accord.dialogue.beliefs.things import ThingResolver, Use

ABOUT_THINGS = ("be", "passive", "contain", "idle")
"""The kinds of clause whose subject need not be a person."""


class Call(NamedTuple):
    """A call or a talk, which decides who hears a "says" that names no listener."""

    parties: People
    is_remote: bool
    is_open: bool = True
    """False once something else has happened, since it may have ended by then."""


class Usage:
    """What the story as a whole does with each noun."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        # "X is in Y" reads alike of people and of things, and only other sentences tell which.
        acts = [clause for clause in clauses if clause.kind not in ABOUT_THINGS]
        moves = [clause for clause in acts if clause.kind in ("put", "take", "give", "find")]
        # One "takes the train to" a place, but "puts" only things there.
        puts = [move for move in moves if move.kind == "put" and not move.has(CARRIES)]
        self.actors = _keys(acts, "subject", "hearers", "watchers", "taker")
        self.movables = _keys(moves, "things")
        self.placed = _keys(puts, "things")
        stowed = (move for move in moves if move in puts or (move.kind == "put" and move.has("in")))
        self.containers = _keys(stowed, "place")
        self.rooms = _keys(clauses, "room", "setting")
        entered = _keys((each for each in clauses if each.kind != "leave"), "room", "place")
        self.left = entered & _keys((each for each in clauses if each.kind == "leave"), "room")
        inward = (
            clause
            for clause in clauses
            if "place_relation" not in clause.parts and clause.has(r"in|into|inside|open\w*")
        )
        self.hollow = _keys(inward, "place")
        self.has_spy = any(each.kind == "peek" or "cover" in each.parts for each in clauses)


class StoryContext:
    def __init__(self, usage: Usage, reading: Reading, shared_nouns: frozenset[str]) -> None:
        self.usage, self.reading = usage, reading
        self.cast = PersonResolver(reading)
        self.props = ThingResolver(self.cast, shared_nouns)
        self.call: Call | None = None

    @contextmanager
    def undone_if_unread(self) -> Iterator[None]:
        saved = [
            (part, {name: dict(v) if type(v) is dict else v for name, v in vars(part).items()})
            for part in (self, self.cast, self.props)
        ]
        try:
            yield
        except UnreadableError:
            for part, state in saved:
                vars(part).update(state)
            raise

    def is_about_people(self, clause: Clause, people: People) -> bool:
        if "subject" not in clause.parts:
            return bool(people)
        first = listed(clause.parts["subject"])[0]
        if first.lower() == "they":
            place = noun_key(clause.parts.get("place", "there"))
            return place not in self.usage.containers and not re.fullmatch(HOLLOW, place)
        return clause.kind not in ("passive", "contain") and self.is_person(first)

    def is_person(self, phrase: str) -> bool:
        key = noun_key(phrase)
        if is_pronoun(phrase) or self.cast.is_person(phrase):
            return True
        if key in self.usage.movables or key in self.props.things or phrase.lower() == "it":
            return False
        is_name = phrase == parts_of(phrase).noun and phrase[0].isupper()
        is_role = bool(re.fullmatch(ROLES, key.split()[-1])) and not is_portable(key)
        return is_name or key in self.usage.actors or is_role

    def is_thing(self, phrase: str) -> bool:
        """Unless it is one, to take, give, have or lose it may be an idiom: "takes a break"."""
        key = noun_key(phrase)
        if key in ("it", "them") or key in self.usage.placed or is_portable(key):
            return True
        is_small = re.fullmatch(HOLLOW, key) and key != "car"
        return bool(is_small or matches(key, self.props.things.values()))

    def is_container(self, phrase: str) -> bool:
        key = noun_key(phrase)
        is_used = key in self.usage.containers or matches(key, self.props.containers.values())
        return bool(is_used) or is_fixture(key)

    def subject(self, clause: Clause, previous: People) -> People:
        phrase, cast = clause.parts.get("subject"), self.cast
        if not phrase:
            if not previous:
                raise UnreadableError("it does not say who")
            return previous
        for one in listed(phrase):
            if one.istitle() or is_pronoun(one) or cast.is_person(one):
                continue
            key = noun_key(one)
            if self.is_container(one) or any(are_akin(key, noun_key(t)) for t in self.props.places):
                raise UnreadableError(f'{quote(key)} is a thing. Say who moves it, or "is moved"')
        if not previous and "when" in clause.parts and clause.kind != "away":
            cast.subject = ()  # In "Before she leaves, Ann ...", she may be Ann.
        is_going = clause.kind == "ride" or (clause.kind == "enter" and clause.has("go|goes|went"))
        cast.act = "go" if is_going else clause.kind
        is_absent = clause.kind in ("return", "away") or "side" in clause.parts
        is_absent &= clause.kind != "enter"
        if is_absent or clause.kind in ("leave", "put", "take", "give"):
            people = cast.named(phrase, lambda person: (person in cast.away) == is_absent)
        else:
            people = cast.named(phrase)
        cast.act = ""
        cast.mention(people, is_subject=not (previous and "when" in clause.parts))
        return people

    def others(self, phrase: str | None, subject: People) -> People:
        if not phrase:
            return ()
        others = tuple(each for each in self.cast.named(phrase, but=subject) if each not in subject)
        if not others:
            raise UnreadableError(f"it is unclear who {quote(phrase)} is. Use the name")
        self.cast.mention(others, is_subject=False)
        return others

    def company(self, phrase: str, subject: People) -> People:
        """Those who are met. To "see the doctor", of whom nothing was said, may take a trip."""
        known = {*self.cast.people}
        others = self.others(phrase, subject)
        if not known >= {*others}:
            raise UnreadableError(f"it does not say where {quote(phrase)} is")
        return others

    def can_be_room(self, phrase: str) -> bool:
        key = noun_key(phrase)
        if self.is_room_by_name(phrase) or key in self.props.rooms:
            return True
        is_small = key in self.usage.containers or key in self.usage.movables
        is_small |= key in ("it", "them") or bool(re.fullmatch(FURNITURE, key))
        return not (is_small or is_pronoun(phrase) or self.cast.is_person(phrase))

    def is_room_by_name(self, phrase: str) -> bool:
        return bool(re.fullmatch(ROOMS, noun_key(phrase)))

    def is_room(self, phrase: str) -> bool:
        key = noun_key(phrase)
        is_entered = key in self.usage.rooms and key not in self.usage.containers
        is_entered &= not is_fixture(key) or key in self.usage.left
        return is_entered or key in self.props.rooms or self.is_room_by_name(phrase)

    def place(self, clause: Clause, actor: str | None) -> tuple[str, str | None]:
        """The container or room, and the room it is in if the clause says."""
        parts, props = clause.parts, self.props
        phrase, within = parts.get("place", "it"), parts.get("within")
        relation = parts.get("place_relation")
        if "place" not in parts and clause.has("there"):
            there = props.there()
            return there, there if there in props.rooms.values() else None
        if self.is_room(phrase):
            if relation not in (None, "on", "at") or within:
                raise UnreadableError(f"it does not say which room is meant by {quote(phrase)}")
            room = props.room(phrase, actor)
            return room or "room", room
        if phrase.lower() != "them" and self._is_someone(phrase):
            if relation or not clause.has("to"):
                raise UnreadableError(f"{quote(phrase)} is a person, and no fixed place")
            return self.others(phrase, (actor,) if actor else ())[0], None
        if not within:
            room = props.room(parts["setting"], actor) if "setting" in parts else None
            return self.container(phrase, relation, actor), room
        preposition, _, outer = within.partition(" ")
        if preposition.lower() == "in" and self.is_room(outer):
            room = props.room(outer, actor)
            return self.container(phrase, relation, actor), room
        if not (is_known(noun_key(outer)) or self.is_container(outer)):
            raise UnreadableError(f"it leaves open whether {quote(within)} is in this room")
        return self.container(f"{phrase} {within}", relation, actor), None

    def container(
        self, phrase: str, relation: str | None, actor: str | None, *, is_opened: bool = False
    ) -> str:
        """What is under a box is not in it. What is on a table is just at the table."""
        _check_ends_in_noun(phrase)
        name = self.props.container(phrase, actor, is_opened=is_opened)
        if not relation:
            return name
        is_hollow = re.fullmatch(HOLLOW, key_of(name)) or any(
            matches(noun, [name]) for noun in self.usage.hollow
        )
        if relation in ("on", "at") and not is_hollow:
            return name
        return self.props.spot(relation, name)

    def things(
        self, phrase: str, actor: str | None, use: Use = "handled", but: str = ""
    ) -> tuple[str, ...]:
        for one in listed(phrase):
            _check_ends_in_noun(one)
        return self.props.things_of(phrase, actor, use, but)

    def _is_someone(self, phrase: str) -> bool:
        is_name = phrase[0].isupper() and not is_known(key_of(phrase).split()[0])
        return self.is_person(phrase) and (is_name or not phrase[0].isupper())


def _check_ends_in_noun(phrase: str) -> None:
    """The grammar takes any words for a name, as it would "the box unobserved"."""
    *before, last = parts_of(phrase).noun.split(" of ")[0].casefold().split()
    is_label = len(last) == 1 or last.isdigit()
    is_plain = all(re.fullmatch(rf"{QUALITY}|\w{{3,}}ing", word) for word in before)
    if not (is_plain or is_label or is_known(key_of(last)) or is_known(noun_key(phrase))):
        raise UnreadableError(
            f"{quote(last)} may or may not be part of a name. If it is, join its words with _"
        )


def _keys(clauses: Iterable[Clause], *parts: str) -> set[str]:
    phrases = (clause.parts[part] for clause in clauses for part in parts if part in clause.parts)
    return {noun_key(one) for phrase in phrases for one in listed(phrase)} - {"it", "them"}
