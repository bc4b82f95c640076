"""Which thing, container or room a phrase means. Where it could be several, each is a reading."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from accord.core.errors import quote
from accord.dialogue.beliefs.events import UnreadableError
from accord.dialogue.beliefs.noun_phrases import key_of, listed, matches, noun_key, parts_of
from accord.dialogue.beliefs.nouns import (
    BODY,
    QUALITY,
    are_akin,
    head_of,
    may_be_one,
    may_be_one_room,
)
from accord.dialogue.beliefs.patterns import either
from accord.dialogue.beliefs.people import GENDERS, PersonResolver, called

_PART = re.compile("(?:front|back|top|bottom|side|left|right|middle|edge|end|corner|lid) of ")
_RELATIVE = re.compile(
    rf"\b{either('same, different, original, usual, former, latter, previous, remaining, wrong')} "
    rf"|\b{either('ones?, place, spot, location, position, contents, rest, stuff, things')}$"
    r"|^(?:contents|rest|half|most|part)\b|^(?:left|right|front|top|bottom|side|middle)$"
)
"""These name nothing by themselves."""
_COUNTED = re.compile(r"(?:\d+|one|two|three|four|five|six|ten|several|few|many|more) ")
Use = Literal["handled", "moved", "described"]
"""What is "described" stands where it is, so a new noun is no other name for something else."""
UNKNOWN = "?"
"""A topic that was brought up in words that were not taken apart."""


@dataclass
class ThingResolver:
    cast: PersonResolver
    shared_nouns: frozenset[str] = frozenset()
    """Several people have one of each, so their names must say whose."""
    things: dict[str, str] = field(default_factory=dict)
    """From key to spelling. So are `containers` and `rooms`."""
    containers: dict[str, str] = field(default_factory=dict)
    rooms: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """From the key of another name for a thing to the first."""
    spots: dict[str, str] = field(default_factory=dict)
    """From a place like "under the box" to the box."""
    claims: dict[str, frozenset[str]] = field(default_factory=dict)
    """By noun, who has one."""
    owners: dict[str, str] = field(default_factory=dict)
    """By name, whose it is said to be."""
    holders: dict[str, str | None] = field(default_factory=dict)
    """By name, who first handled it."""
    topics: dict[str, int] = field(default_factory=dict)
    """What "it" can mean, with the position of the sentence that last had it, and in that order."""
    last_listed: tuple[str, ...] = ()
    """The latest list of several things, for "them"."""
    last_place: tuple[str, int] = ("", 0)
    """The latest place and the position of its sentence, for "there"."""
    places: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By thing, where it is and where it was before."""

    @property
    def _now(self) -> int:
        return self.cast.reading.sentence.position

    def things_of(
        self, phrase: str, actor: str | None, use: Use = "handled", but: str = ""
    ) -> tuple[str, ...]:
        if phrase.lower() == "them" and next(reversed(self.topics), "") in self.last_listed:
            return self.last_listed
        things = tuple(self._thing(one, actor, use, but) for one in listed(phrase))
        self.last_listed = things if len(things) > 1 else ()
        return things

    def _thing(self, phrase: str, actor: str | None, use: Use, but: str) -> str:
        if phrase.lower() in ("it", "them"):
            phrase = self._it(phrase.lower(), actor, but)
            if phrase in self.things.values():
                self.bring_up(phrase)
                return phrase
        if called(phrase, self.cast.people) and not matches(phrase, self.things.values()):
            raise UnreadableError(f"{phrase} is a person, and cannot be moved like a thing")
        noun = parts_of(phrase).noun
        plain = re.sub(rf"^(?:{QUALITY} )+", "", key_of(noun))
        # To be moved, "the red marble" must have a place, as only "the marble" has.
        is_narrowed = phrase.lower() == f"the {noun}".lower() and plain != key_of(noun)
        if (
            use == "moved"
            and is_narrowed
            and matches(plain, self.places) == [self.things.get(plain)]
        ):
            self.aliases[key_of(noun)] = self.things[plain]
        if matches(noun, self.containers.values()) and use != "described":
            name = self._noun(phrase, self.containers, actor, lambda *_: False)
            self.things[key_of(name)] = name
        else:
            name = self._noun(
                phrase, self.things, actor, _extends if use == "described" else may_be_one
            )
        self.bring_up(name)
        return name

    def _it(self, pronoun: str, actor: str | None, but: str) -> str:
        """The things of the latest sentence that had any, the last one placed, or one in hand."""
        topics = [each for each in reversed(self.topics) if not (but and matches(but, [each]))]
        recent = [each for each in topics if self.topics[each] == self.topics[topics[0]]]
        placed = [each for each in topics if each in self.places]
        held = [each for each in placed if self.places[each][0] == actor]
        options = [*dict.fromkeys((*recent, *placed[:1], *held))]
        if not options or UNKNOWN in options:
            raise UnreadableError(f"it is unclear what {quote(pronoun)} is. Name the thing")
        if pronoun == "them" and len(placed) > 1:
            raise UnreadableError("it is unclear which things 'them' means. Name them")
        reason = f"{quote(pronoun)} may be the {' or the '.join(options)}. Name the thing"
        return self.cast.reading.pick(options, reason)

    def bring_up(self, topic: str) -> None:
        self.topics.pop(topic, None)
        self.topics[topic] = self._now

    def bring_up_in(self, words: str) -> None:
        """For "to hide the apple", which may be what a later "it" means."""
        *before, last = words.split()
        names = matches(last, self.things.values())
        if before and last.lower() not in ("it", "them"):
            for name in names or [UNKNOWN]:
                self.bring_up(name)

    def settle(self, thing: str, place: str) -> None:
        earlier = [each for each in self.places.get(thing, ()) if each != place]
        self.places[thing] = (place, *earlier)

    def spot(self, relation: str, container: str) -> str:
        article = "" if "'s " in container else "the "
        name = f"{relation} {article}{container}"
        self.spots[name], self.last_place = container, (name, self._now)
        return name

    def there(self) -> str:
        place, position = self.last_place
        if not place or self._now - position > 1:
            raise UnreadableError("it does not say where. Name the place")
        return place

    def container(self, phrase: str, actor: str | None, *, is_opened: bool = False) -> str:
        """A container's other name matters once it is opened, which shows what it holds."""
        if phrase.lower() in ("it", "them"):
            name = self.spots.get(self.there(), self.there())
            if name in self.rooms.values():
                raise UnreadableError("it does not say in what. Name the container")
        else:
            name = self._noun(phrase, self.containers, actor, may_be_one if is_opened else _extends)
        self.last_place = name, self._now
        return name

    def room(self, phrase: str, actor: str | None) -> str | None:
        """None for "the room", which is wherever the story is."""
        determiner, owner, noun = parts_of(phrase)
        if key_of(noun) in ("room", "same room", "scene") and not owner:
            if determiner == "another" or (
                determiner == "a" and self.cast.reading.sentence.position
            ):
                raise UnreadableError("it does not say which room. Name it")
            if determiner not in ("his", "her", "their", "my"):
                self.last_place = "", self._now
                return None
            phrase = f"{self._owner(phrase, self.rooms, actor) or 'someone'}'s {noun}"
        name = self._noun(phrase, self.rooms, actor, _may_be_room)
        self.last_place = name, self._now
        return name

    def _noun(
        self,
        phrase: str,
        known: dict[str, str],
        actor: str | None,
        may_be: Callable[[str, str], bool],
    ) -> str:
        parts = parts_of(phrase)
        noun, key = parts.noun, key_of(parts.noun)
        _check_is_name(noun)
        owner = self._owner(phrase, known, actor)
        is_new = parts.is_indefinite or (not parts.determiner and bool(_COUNTED.match(key)))
        whose = owner or (actor if is_new and known is self.things else None)
        if whose:
            self.claims[key] = self.claims.get(key, frozenset()) | {whose}
        is_shared = key in self.shared_nouns or key in known or key == "room"
        fresh = f"{whose}'s {noun}" if whose and is_shared else noun
        if is_new:
            self._check_is_another(phrase, fresh, known)
            options = [fresh]
        elif self.aliases.get(key) in known.values() and not (owner or key in known):
            options = [self.aliases[key]]
        else:
            options = self._meanings(noun, owner, fresh, known, may_be)
        others = " or the ".join(each for each in options if each in known.values())
        reason = f'{quote(phrase)} may be the {others}. Keep to one name, or say "a" if it is new'
        name = self.cast.reading.pick(options, reason)
        if not matches(noun, [name]):
            self.aliases[key] = name
        known[key_of(name)] = name
        self.holders.setdefault(name, actor)
        if owner:
            self.owners[name] = owner
        return name

    def _meanings(
        self,
        noun: str,
        owner: str,
        fresh: str,
        known: dict[str, str],
        may_be: Callable[[str, str], bool],
    ) -> list[str]:
        names = [
            each for each in known.values() if self.owners.get(each, owner) == owner or not owner
        ]
        # A sentence that has both the long form and the short means two things by them.
        text = key_of(self.cast.reading.sentence.text)
        names = [
            name
            for name in names
            if key_of(name) in key_of(noun) or key_of(name) not in text or "'s " in name
        ]
        fitting = matches(noun, names)
        sure = [n for n in fitting if not owner or self.owners.get(n, self.holders[n]) == owner]
        return sure or [fresh, *fitting, *(n for n in names if may_be(noun_key(noun), noun_key(n)))]

    def _check_is_another(self, phrase: str, name: str, known: dict[str, str]) -> None:
        """ "A coin" may be one of "the coins", and "a slice of cake" is part of the cake."""
        key = noun_key(phrase)
        is_part = " of " in key or _COUNTED.match(key) or parts_of(phrase).determiner == "some"
        for other in map(noun_key, known.values()):
            is_many = head_of(other) != other.split()[-1] or " of " in other
            if (is_part or is_many) and are_akin(key, other):
                raise UnreadableError(f"{quote(phrase)} may be part of the {other}")
        if key_of(name) in known:
            raise UnreadableError(
                f"two things are both called {quote(key)}. Give each its own name"
            )

    def _owner(self, phrase: str, known: dict[str, str], actor: str | None) -> str:
        determiner, owner, noun = parts_of(phrase)
        if owner:
            return self._one_of(owner, called(owner, self.cast.people) or [owner])
        if determiner == "my":
            return actor or ""
        if determiner not in ("his", "her"):
            return ""
        able = self.cast.able(GENDERS[determiner])
        names = matches(noun, known.values())
        having = [p for p in able if p in (self.owners.get(n, self.holders[n]) for n in names)]
        if actor in able and (actor in having or " own " in phrase or not having):
            return str(actor)
        # Anne may "take her marble" from Sally, or have one herself.
        owners = [*having, *([str(actor)] if actor in able else [])] or able
        return self._one_of(determiner, owners) if owners else ""

    def _one_of(self, word: str, people: Iterable[str]) -> str:
        people = [*people]
        reason = f"{quote(word)} may mean {' or '.join(people)}. Say whose it is"
        return self.cast.reading.pick(people, reason)


def _extends(key: str, other: str) -> bool:
    """True of "the red box" after "the box"."""
    return key.endswith(f" {other}") and other != "room"


def _may_be_room(key: str, other: str) -> bool:
    return _extends(key, other) or may_be_one_room(key, other)


def _check_is_name(noun: str) -> None:
    key = key_of(noun)
    if _PART.match(key):
        raise UnreadableError(f"{quote(noun)} is a part or a side of something. Name the whole")
    if _RELATIVE.search(key):
        raise UnreadableError(f"it does not say what {quote(noun)} is. Name it")
    if re.fullmatch(BODY, key):
        raise UnreadableError("it does not say what can be seen afterwards")
