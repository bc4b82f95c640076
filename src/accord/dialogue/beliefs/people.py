"""Whom a name, a description or a pronoun means. Where it could be several, each is a reading."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from accord.core.errors import quote
from accord.dialogue.beliefs.events import Gender, People, Sentence, UnreadableError
from accord.dialogue.beliefs.noun_phrases import key_of, listed, matches, parts_of
from accord.dialogue.beliefs.nouns import ANIMALS
from accord.dialogue.beliefs.patterns import ADULTS, FEMALE, MALE, ROLES, TITLE
from accord.dialogue.beliefs.readings import Reading

GENDERS: dict[str, Gender] = {"she": "she", "her": "she", "he": "he", "him": "he", "his": "he"}
_GROUPS = ("they", "them", "everyone", "everybody", "the others")
_EPITHET = re.compile(rf"(?:{TITLE}|miss|little|young|old|naughty|aunt|uncle)\b", re.IGNORECASE)
_PLURAL = re.compile(r"(?:[^su]s|children|people|men)$")
_YOUNG: dict[str, Gender | None] = {"girls": "she", "boys": "he", "children": None, "kids": None}
_WITHDRAWALS = ("leave", "go", "sleep")
_ANYONE = ("boy", "girl", "man", "woman", "child")
"""These tell only what someone is, so after "the" they mean someone who has been mentioned."""


def is_pronoun(phrase: str) -> bool:
    return phrase.lower() in (*GENDERS, *_GROUPS)


def called(phrase: str, people: Collection[str]) -> list[str]:
    """The person of that very name, or else those whose name starts or ends with it."""
    key = key_of(phrase)
    return [name for name in people if key_of(name) == key] or [
        name for name in people if matches(key, [name]) or key_of(name).startswith(f"{key} ")
    ]


@dataclass
class PersonResolver:
    reading: Reading
    people: dict[str, Gender | None] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """From the key of another name for someone to the first."""
    introduced: dict[str, Sentence] = field(default_factory=dict)
    nameless: frozenset[str] = frozenset()
    """Those known by a description, whom a later name may therefore mean."""
    away: frozenset[str] = frozenset()
    act: str = ""
    """The kind of the clause whose subject is being read, or "go" for going to another room."""
    subject: People = ()
    nearby: People = ()
    """Everyone mentioned from the start of the sentence that has `subject`."""
    together: People = ()
    """The latest several to be mentioned at once."""
    _position: int = -1

    def named(
        self, phrase: str, fits: Callable[[str], bool] = lambda _: True, but: People = ()
    ) -> People:
        """The people of a list. No pronoun means one of `but`, and one who `fits` is likelier."""
        found: list[str] = []
        for one in listed(phrase):
            word, taken = one.lower(), (*but, *found)
            if word in _GROUPS:
                found += self._group(word, but)
            elif word in GENDERS:
                found.append(self.antecedent(word, fits, taken))
            elif parts_of(one).determiner and _PLURAL.search(word):
                found += self._young(one)
            else:
                found.append(self._person(one, tuple(found), taken))
        return tuple(dict.fromkeys(found))

    def mention(self, people: People, *, is_subject: bool = True) -> None:
        if is_subject:
            position = self.reading.sentence.position
            self.nearby = self.nearby if position == self._position else ()
            self.subject, self._position = people, position
        self.nearby = tuple(dict.fromkeys((*people, *self.nearby)))
        self.together = people if len(people) > 1 else self.together

    def is_person(self, phrase: str) -> bool:
        key = key_of(phrase)
        return key in self.aliases or any(key_of(name) == key for name in self.people)

    def someone_here(self, but: People) -> str | None:
        return next((each for each in self.able(None) if each not in (*but, *self.away)), None)

    def able(self, gender: Gender | None) -> list[str]:
        """Those who may be of the gender, with the likeliest antecedent first."""
        everyone = dict.fromkeys((*self.subject, *self.nearby, *self.people))
        return [each for each in everyone if not gender or self.people[each] in (gender, None)]

    def antecedent(
        self, pronoun: str, fits: Callable[[str], bool] = lambda _: True, but: People = ()
    ) -> str:
        gender = GENDERS[pronoun]
        able = [person for person in self.able(gender) if person not in but]
        if not able:
            raise UnreadableError(f"it is unclear who {quote(pronoun)} is. Use the name")
        rivals = [person for person in able if person in self.nearby and fits(person)]
        if [*self.subject] == rivals and len(rivals) == 1 and self.people[rivals[0]]:
            return rivals[0]
        able.sort(key=lambda person: not fits(person))
        person = self._one_of(pronoun, able)
        self.people[person] = gender
        return person

    def _one_of(self, phrase: str, people: list[str]) -> str:
        return self.reading.pick(people, f"{quote(phrase)} may be {' or '.join(people)}. Say who")

    def _group(self, pronoun: str, but: People) -> People:
        everyone = tuple(self.people)
        present = tuple(person for person in everyone if person not in self.away)
        if pronoun == "the others":
            besides = but or self.subject
            groups = [tuple(p for p in each if p not in besides) for each in (present, everyone)]
        elif pronoun in ("everyone", "everybody"):
            groups = [everyone, present]
        elif len(self.subject) > 1 and not but:
            groups = [self.subject]
        else:
            pools = (self.together, self.nearby, present, everyone, self.away)
            groups = [tuple(p for p in everyone if p in each and p not in but) for each in pools]
            groups = [group for group in groups if len(group) > 1]
        if not any(groups):
            raise UnreadableError(f"it is unclear who {quote(pronoun)} means. Name them")
        reason = f"it leaves open who {quote(pronoun)} means. Name them"
        return self.reading.pick(filter(None, groups), reason)

    def _young(self, phrase: str) -> People:
        """ "The girls" are known only if just two people can be girls."""
        key = key_of(phrase)
        able = self.able(_YOUNG[key]) if key in _YOUNG and phrase.lower()[:4] == "the " else []
        young = tuple(person for person in able if not _is_adult(person))
        if len(young) != 2:
            raise UnreadableError(f"it is unclear who {quote(phrase)} are. Name them")
        return young

    def _person(self, phrase: str, listed_with: People, but: People) -> str:
        parts = determiner, owner, noun = parts_of(phrase)
        if owner:
            owner = next(iter(called(owner, self.people)), owner)
        elif determiner in ("his", "her"):
            owner = self._relative_of(determiner, noun, listed_with or but)
        name = f"{owner}'s {noun}" if owner else noun
        is_anyone = determiner == "the" and key_of(noun).split()[-1] in _ANYONE
        if key_of(name) in self.aliases and not is_anyone:
            return self.aliases[key_of(name)]
        # A sentence that has both the long form and the short means two people by them.
        known = [
            each
            for each in called(name, self.people)
            if key_of(each) == key_of(name) or not self._is_in_sentence(each)
        ]
        if known and parts.is_indefinite:
            raise UnreadableError(f"two people are both called {quote(noun)}. Name them")
        if known:
            return self._one_of(phrase, known)
        first, _, rest = name.partition(" ")
        if self.is_person(rest) and not (owner or determiner):
            if _EPITHET.match(first):
                return self._person(rest, listed_with, but)
            raise UnreadableError(f"{quote(first)} may or may not be part of a name")
        is_common = name.islower() and not determiner and self.reading.sentence.text[:1].isupper()
        if name.lower() == "it" or (is_common and not re.fullmatch(ROLES, name)):
            raise UnreadableError(f"{quote(name)} is not a person's name")
        gender, is_description = _likely_gender(noun), bool(determiner or owner)
        able = self.able(gender)
        if parts.is_indefinite:  # "A woman leaves" may be said of one of those who are there.
            is_walk = self.act in ("enter", *_WITHDRAWALS) and bool(self.together)
            able = [person for person in able if is_walk and person not in self.away]
        able = [p for p in able if p not in (owner, *but) and not self._is_in_sentence(p)]
        same = self._described(noun, able) if is_description else self._renamed(name, able)
        is_known = is_anyone and self.act != "enter" and any(map(self.people.get, same))
        reason = f"{quote(phrase)} may be {' or '.join(same)}. Use one name for each person"
        person = self.reading.pick(same if is_known else [name, *same], reason)
        if person == name:
            self.people[name], self.introduced[name] = gender, self.reading.sentence
            self.nameless |= {name} if is_description else set()
        else:
            self.aliases[key_of(name)] = person
        return person

    def _relative_of(self, determiner: str, noun: str, beside: People) -> str:
        """Whose sister "his sister" is."""
        able = self.able(GENDERS[determiner])
        known = [person for person in able if self.is_person(f"{person}'s {noun}")]
        if owners := [person for person in beside if person in able] or known:
            return self._one_of(determiner, owners)
        return self.antecedent(determiner) if able else ""

    def _described(self, noun: str, able: list[str]) -> list[str]:
        """Those whom a new description may mean."""
        head = key_of(noun).split()[-1]
        if head in re.split("[ /]", ANIMALS):
            return [person for person in able if not self.people[person]]
        if head in ("boy", "girl", "child"):
            return [person for person in able if not _is_adult(person)]
        # When Ann is out, "the cleaner" who is there is someone else, but "the rascal" may be she.
        is_role = head not in _ANYONE and re.fullmatch(ROLES, head)
        if is_role and self.act in ("put", "take", "look"):
            return [person for person in able if person not in self.away]
        return able

    def _renamed(self, name: str, able: list[str]) -> list[str]:
        """Those whom a new name may mean: "Bob" may be Robert, if nobody else is there to leave."""
        is_name = _likely_gender(name) or self.act != "leave"
        if self.act == "return" or not is_name:
            return able
        if self.act in _WITHDRAWALS and self.together:
            return [each for each in able if each not in self.away or _are_alike(name, each)]
        return [each for each in able if each in self.nameless or _are_alike(name, each)]

    def _is_in_sentence(self, person: str) -> bool:
        return bool(re.search(rf"\b{re.escape(person)}\b(?!')", self.reading.sentence.text))


def _are_alike(one: str, other: str) -> bool:
    """True of a slip or a longer form: "Ann", "Anne" and "Ann Lee"."""
    short, long = sorted(map(key_of, (one, other)), key=len)
    if any(map(str.isdigit, long)):
        return False
    is_part = (len(short) > 2 and long.startswith(short)) or short in long.split()
    return is_part or SequenceMatcher(None, short, long).ratio() >= 0.8


def _is_adult(name: str) -> bool:
    return any(re.fullmatch(ADULTS, word) for word in key_of(name).split())


def _likely_gender(name: str) -> Gender | None:
    for word in key_of(name).split():
        if re.fullmatch(FEMALE, word):
            return "she"
        if re.fullmatch(MALE, word):
            return "he"
    return None
