"""Who and what a story's words refer to: articles, short forms, possessives and pronouns."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from accord.core.errors import quote
from accord.dialogue.beliefs.events import UnreadableError
from accord.dialogue.beliefs.words import DETERMINER, FEMALE, MALE, ROLES, TITLE, WITHIN

Gender = Literal["she", "he"]

_GENDERS: dict[str, Gender] = {"she": "she", "her": "she", "he": "he", "him": "he", "his": "he"}
_GROUPS = ("they", "them", "everyone", "everybody", "the others")
_PHRASE = re.compile(
    rf"(?:(?P<determiner>{DETERMINER}) (?:own )?|(?P<owner>.+?)'s )?(?P<noun>.+)", re.IGNORECASE
)
_LIST = re.compile(r",? (?:and|&) |, ", re.IGNORECASE)
_WHEREABOUTS = re.compile(rf" {WITHIN} .*")
_PART = re.compile("(?:front|back|top|bottom|side|left|right|middle|edge|end|corner|lid) of ")
_ADVERB = re.compile(r" (?!\w*fly|\w*[eo]lly|lily|family)\w+ly$")
_EPITHET = re.compile(rf"(?:{TITLE}|miss|little|young|old|naughty|aunt|uncle)\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """What stays the same however a name is written."""
    bare = re.sub(rf"^{DETERMINER} (?:own )?", "", name.casefold())
    return " ".join(bare.replace("_", " ").replace(".", "").split())


def noun_of(phrase: str) -> str:
    return _parts(phrase)[2]


def listed(phrase: str) -> list[str]:
    return _LIST.split(re.sub(r"(?i)^both ", "", phrase))


def is_pronoun(phrase: str) -> bool:
    return phrase.lower() in (*_GENDERS, *_GROUPS)


def matches(phrase: str, names: Collection[str]) -> list[str]:
    """The name itself, or else the names of which it is the start or the end."""
    key = key_of(phrase)
    # An underscore binds a name into one word: a potato is no sweet_potato.
    # Nor is a table "the box under the table".
    return [name for name in names if key_of(name) == key] or [
        name
        for name in names
        if (whole := name.casefold().replace(".", "")).startswith(f"{key} ")
        or _WHEREABOUTS.sub("", whole).endswith(f" {key}")
    ]


def _parts(phrase: str) -> tuple[str, str, str]:
    found = _PHRASE.fullmatch(phrase)
    assert found
    return (found["determiner"] or "").lower(), found["owner"] or "", found["noun"]


@dataclass
class Cast:
    shared_nouns: frozenset[str] = frozenset()
    """Several people own one of each, so their names must say whose."""
    sentence: str = ""
    people: dict[str, Gender | None] = field(default_factory=dict)
    things: dict[str, str] = field(default_factory=dict)
    """From key to spelling, with the latest mention last. So are `containers` and `rooms`."""
    containers: dict[str, str] = field(default_factory=dict)
    rooms: dict[str, str] = field(default_factory=dict)
    spots: dict[str, str] = field(default_factory=dict)
    """From a place like "under the box" to the box."""
    last_spot: str | None = None
    """The latest place, if it is one of `spots`, for "there"."""
    owners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    mentions: tuple[tuple[str, ...], ...] = ()
    """People as last mentioned, singly or together, with the likeliest antecedent first."""
    topics: tuple[str, ...] = ()
    last_listed: tuple[str, ...] = ()
    """The latest list of several things, for "them"."""
    places: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By thing, where it is and where it was before, for "puts it back"."""

    def copy(self) -> "Cast":
        tables = {name: dict(value) for name, value in vars(self).items() if type(value) is dict}
        return replace(self, **tables)  # type: ignore[arg-type]

    def named(self, phrase: str, fits: Callable[[str], bool] = lambda _: True) -> tuple[str, ...]:
        """The people of a list. A pronoun prefers someone who fits."""
        found: list[str] = []
        for one in listed(phrase):
            if one.lower() in _GROUPS:
                found += self._group(one.lower())
            elif one.lower() in _GENDERS:
                found.append(self._antecedent(one.lower(), fits))
            else:
                found.append(self._person(one))
        return tuple(dict.fromkeys(found))

    def mention(self, people: tuple[str, ...], *, is_subject: bool = True) -> None:
        others = [group for group in self.mentions if group != people]
        others.insert(0 if is_subject else 1, people)
        self.mentions = tuple(others[:20])

    def is_person(self, phrase: str) -> bool:
        return any(key_of(name) == key_of(phrase) for name in self.people)

    def things_of(
        self, phrase: str, actor: str | None, *, is_own: bool = True, but: str = ""
    ) -> tuple[str, ...]:
        if phrase.lower() == "them" and self.topics and self.topics[0] in self.last_listed:
            return self.last_listed
        things = tuple(self.thing(one, actor, is_own=is_own, but=but) for one in listed(phrase))
        self.last_listed = things if len(things) > 1 else ()
        return things

    def settle(self, thing: str, place: str) -> None:
        latest = self.places.get(thing, ())[:1]
        if latest != (place,):
            self.places[thing] = (place, *latest)

    def thing(self, phrase: str, actor: str | None, *, is_own: bool = True, but: str = "") -> str:
        if phrase.lower() in ("it", "them"):
            phrase = next((topic for topic in self.topics if key_of(topic) != key_of(but)), "")
            if not phrase:
                raise UnreadableError('nothing comes before for "it" to mean')
        if self.is_person(phrase):
            raise UnreadableError(f"{phrase} is a person, and cannot be moved like a thing")
        name = self._noun(phrase, self.things, actor, is_own)
        self.bring_up(name)
        return name

    def bring_up(self, topic: str) -> None:
        self.topics = (topic, *(other for other in self.topics[:2] if other != topic))

    def spot(self, relation: str, container: str) -> str:
        article = "" if "'s " in container else "the "
        self.last_spot = f"{relation} {article}{container}"
        self.spots[self.last_spot] = container
        return self.last_spot

    def container(self, phrase: str, actor: str | None) -> str:
        self.last_spot = None
        if phrase.lower() in ("it", "them"):
            if not self.containers:
                raise UnreadableError("it does not say in what")
            return next(reversed(self.containers.values()))
        return self._noun(phrase, self.containers, actor, is_own=True)

    def room(self, phrase: str, actor: str | None) -> str | None:
        """None for "the room", which is wherever the story is."""
        if key_of(phrase) in ("room", "same room", "scene"):
            return None
        return self._noun(phrase, self.rooms, actor, is_own=True)

    def _person(self, phrase: str) -> str:
        determiner, owner, noun = _parts(phrase)
        name = f"{owner}'s {noun}" if owner else noun
        candidates = [
            known
            for known in matches(name, self.people)
            if key_of(known) == key_of(name) or not known.startswith(f"{name}'s")
        ]
        if known := self._only(name, candidates):
            return known
        first, _, rest = name.partition(" ")
        if self.is_person(rest) and not owner:
            if _EPITHET.match(first):
                return self._person(rest)
            if self.sentence.startswith(name):
                raise UnreadableError(f"{quote(first)} may or may not be part of a name")
        is_common = name.islower() and not determiner and self.sentence[:1].isupper()
        if name.lower() == "it" or (is_common and not re.fullmatch(ROLES, name)):
            raise UnreadableError(f"{quote(name)} is not a person's name")
        self.people[name] = _likely_gender(noun)
        return name

    def _antecedent(self, pronoun: str, fits: Callable[[str], bool]) -> str:
        gender = _GENDERS[pronoun]
        groups = [[p for p in group if self.people[p] in (gender, None)] for group in self.mentions]
        fitting = ([person for person in group if fits(person)] for group in groups)
        group = next(filter(None, (*fitting, *groups)), [])
        group = [person for person in group if self.people[person]] or group
        if len(group) != 1:
            raise UnreadableError(f"it is unclear who {quote(pronoun)} is")
        self.people[group[0]] = gender
        return group[0]

    def _group(self, pronoun: str) -> Iterable[str]:
        together = next((group for group in self.mentions if len(group) > 1), None)
        if together and pronoun in ("they", "them"):
            return together
        if not self.people:
            raise UnreadableError(f"it is unclear who {quote(pronoun)} means")
        return self.people

    def _noun(self, phrase: str, known: dict[str, str], actor: str | None, is_own: bool) -> str:
        determiner, owner, noun = _parts(phrase)
        if determiner == "another":
            raise UnreadableError(f"two things are both called {quote(noun)}")
        key = key_of(noun)
        if _PART.match(key):
            raise UnreadableError(f"{quote(noun)} is a part or a side of something. Name the whole")
        if _ADVERB.search(key):
            raise UnreadableError(f"{quote(noun.split()[-1])} may or may not be part of a name")
        owners = self.owners.get(key, ())
        if owner:
            owner = next(iter(matches(owner, self.people)), owner)
        elif actor and determiner in ("his", "her") and (is_own or actor in owners):
            # Anne can "take her marble" from Sally, but what she "puts" or has is her own.
            owner = actor if self.people[actor] in (_GENDERS[determiner], None) else ""
        if owner and owner not in owners:
            self.owners[key] = (*owners, owner)
        if owner and key in self.shared_nouns:
            noun = f"{owner}'s {noun}"
        name = known.get(key_of(noun))
        if not name and determiner not in ("a", "an"):
            name = self._only(noun, matches(noun, known.values()))
        name = name or noun
        known[key_of(name)] = known.pop(key_of(name), name)
        return name

    def _only(self, short: str, candidates: list[str]) -> str | None:
        # A sentence that has both the long form and the short means two things by them.
        candidates = [
            name
            for name in candidates
            if key_of(name) == key_of(short) or name not in self.sentence
        ]
        if len(candidates) > 1:
            raise UnreadableError(f"{quote(short)} could be {' or '.join(candidates[:3])}")
        return candidates[0] if candidates else None


def _likely_gender(name: str) -> Gender | None:
    for word in key_of(name).split():
        if re.fullmatch(FEMALE, word):
            return "she"
        if re.fullmatch(MALE, word):
            return "he"
    return None
