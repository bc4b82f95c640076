"""Whether a phrase names a person, a thing, a container or a room, given the whole story."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from accord.core.errors import quote
from accord.dialogue.beliefs.cast import Cast, is_pronoun, key_of, listed, matches, noun_of
from accord.dialogue.beliefs.events import UnreadableError
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.words import FURNITURE, HOLLOW, ROLES, ROOMS

ABOUT_THINGS = ("be", "passive", "contain", "idle")
"""The kinds of clause whose subject need not be a person."""
People = tuple[str, ...]


class Call(NamedTuple):
    """A call or a talk, which decides who hears a "says" that names no listener."""

    parties: People
    is_remote: bool
    is_open: bool = True
    """False once something else has happened, since it may have ended by then."""


class Context:
    def __init__(self, clauses: Sequence[Clause], cast: Cast) -> None:
        self.cast = cast
        self.away: frozenset[str] = frozenset()
        self.call: Call | None = None
        # "X is in Y" reads alike of people and of things, and only other sentences tell which.
        acts = [clause for clause in clauses if clause.kind not in ABOUT_THINGS]
        moves = [clause for clause in acts if clause.kind in ("put", "take", "give", "find")]
        self.actors = _keys(acts, "subject", "hearers", "watchers", "taker")
        self.movables = _keys(moves, "things")
        self.placed = _keys([move for move in moves if move.kind == "put"], "things")
        self.containers = _keys([move for move in moves if move.kind != "find"], "place")
        self.rooms = _keys(clauses, "room", "setting")
        inward = (
            clause
            for clause in clauses
            if "place_relation" not in clause.parts and clause.has(r"in|into|inside|open\w*")
        )
        self.hollow = _keys(inward, "place")

    def is_about_people(self, clause: Clause, people: People) -> bool:
        if "subject" not in clause.parts:
            return bool(people)
        first = listed(clause.parts["subject"])[0]
        if first.lower() == "they":
            return key_of(clause.parts.get("place", "")) not in self.containers
        return clause.kind not in ("passive", "contain") and self.is_person(first)

    def is_person(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        if is_pronoun(phrase) or self.cast.is_person(phrase):
            return True
        if key in self.movables or key in self.cast.things or phrase.lower() == "it":
            return False
        is_name = phrase == noun_of(phrase) and phrase[0].isupper()
        return is_name or key in self.actors or (bool(re.fullmatch(ROLES, key)) and key != "rose")

    def subject(self, clause: Clause, previous: People) -> People:
        phrase = clause.parts.get("subject")
        if not phrase:
            if not previous:
                raise UnreadableError("it does not say who")
            return previous
        for noun in map(noun_of, listed(phrase)):
            if matches(noun, self.cast.things.values()) and not self.cast.is_person(noun):
                raise UnreadableError(f'{quote(noun)} is a thing. Say who moves it, or "is moved"')
        is_absent = clause.kind in ("return", "away") or "side" in clause.parts
        is_absent &= clause.kind != "enter"
        if is_absent or clause.kind == "leave":
            people = self.cast.named(phrase, lambda person: (person in self.away) == is_absent)
        else:
            people = self.cast.named(phrase)
        self.cast.mention(people, is_subject=not (previous and "when" in clause.parts))
        return people

    def others(self, phrase: str | None, subject: People) -> People:
        if not phrase:
            return ()
        named = self.cast.named(phrase, lambda person: person not in subject)
        others = tuple(person for person in named if person not in subject)
        if others:
            self.cast.mention(others, is_subject=False)
        return others

    def can_be_room(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        if self.is_room_by_name(phrase) or key in self.cast.rooms:
            return True
        is_small = key in self.containers or key in self.movables or key in ("it", "them")
        return not (is_small or re.fullmatch(FURNITURE, key) or self.cast.is_person(phrase))

    def can_be_left(self, phrase: str) -> bool:
        """False for what is left behind, as in "Anne leaves a note"."""
        if self.is_room_by_name(phrase) or matches(noun_of(phrase), self.cast.rooms.values()):
            return True
        return not (self.cast.rooms or re.match("(?i)an? |some ", phrase))

    def is_room_by_name(self, phrase: str) -> bool:
        return bool(re.fullmatch(ROOMS, key_of(noun_of(phrase))))

    def is_room(self, phrase: str) -> bool:
        key = key_of(noun_of(phrase))
        is_entered = key in self.rooms and key not in self.containers
        return is_entered or key in self.cast.rooms or self.is_room_by_name(phrase)

    def place(self, clause: Clause, actor: str | None) -> tuple[str, str | None]:
        """The container or room, and the room it is in if the clause says."""
        phrase, within = clause.parts.get("place", "it"), clause.parts.get("within")
        relation = clause.parts.get("place_relation")
        if "place" not in clause.parts and clause.has("there") and self.cast.last_spot:
            return self.cast.last_spot, None
        if self.is_room(phrase):
            if relation not in (None, "on", "at"):
                raise UnreadableError(f"it does not say which room is {relation} {phrase}")
            room = self.cast.room(phrase, actor)
            return room or "room", room
        if self.cast.is_person(phrase):
            if relation:
                raise UnreadableError(f"{quote(f'{relation} {phrase}')} is no fixed place")
            return self.cast.named(phrase)[0], None
        if not within:
            setting = clause.parts.get("setting")
            room = self.cast.room(setting, actor) if setting else None
            return self.container(phrase, relation, actor), room
        preposition, _, outer = within.partition(" ")
        if preposition.lower() == "in" and self.is_room(outer):
            return self.container(phrase, relation, actor), self.cast.room(outer, actor)
        return self.container(f"{phrase} {within}", relation, actor), None

    def container(self, phrase: str, relation: str | None, actor: str | None) -> str:
        """What is under a box is not in it. What is on a table is just at the table."""
        name = self.cast.container(phrase, actor)
        if not relation:
            return name
        is_hollow = re.fullmatch(HOLLOW, key_of(name)) or any(
            matches(noun, [name]) for noun in self.hollow
        )
        if relation in ("on", "at") and not is_hollow:
            return name
        return self.cast.spot(relation, name)


def _keys(clauses: Iterable[Clause], *parts: str) -> set[str]:
    phrases = (clause.parts[part] for clause in clauses for part in parts if part in clause.parts)
    keys = {key_of(noun_of(one)) for phrase in phrases for one in listed(phrase)}
    return keys - {"it", "them"}
