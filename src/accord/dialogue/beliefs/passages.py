"""A sentence that was not read, cut at its conjunctions, with the names in each piece."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from accord.dialogue.beliefs.grammar import JOINT, UNAWARE, UNNOTICED
from accord.dialogue.beliefs.noun_phrases import key_of, listed, noun_key
from accord.dialogue.beliefs.nouns import is_known, is_portable
from accord.dialogue.beliefs.patterns import (
    AFIELD,
    BRIEFLY,
    DETERMINER,
    INTO,
    RELATIONS,
    ROLES,
    ROOMS,
    TITLE,
    WHEN,
    WORD,
    marked,
    pattern,
    unmarked,
)
from accord.dialogue.beliefs.people import is_pronoun

_CAPITALISED = rf"(?=(?-i:[^\W\d_a-z])){WORD}"
_MENTION = pattern(
    rf"(?<![\w'-])(?:(?P<noun>(?:{DETERMINER}|{WORD}(?<='s))(?: (?:of )?{WORD}){{1,6}})"
    rf"|(?P<name>(?:{TITLE}\.? )?{_CAPITALISED}(?: {_CAPITALISED}){{0,3}})"
    r"|(?:he|she|they|him|her|everyone|everybody|it|them)(?![\w'-]))"
)
_KEPT = re.compile(
    rf"\b(?:{UNAWARE}|{UNNOTICED.replace('?P<unaware>', '?:')}|secretly|sneakily|stealthily"
    rf"|in secret|quietly|{BRIEFLY}|(?!next to){WHEN})(?![\w'-])",
    re.IGNORECASE,
)
_TIE = re.compile(r"(?:while|when|after|before|once)\b", re.IGNORECASE)
_PLACING = re.compile(rf"\b({INTO}) $", re.IGNORECASE)
_REPORTED = re.compile(r'"|\bthat\b')


@dataclass(frozen=True)
class Passage:
    """About one clause's worth of a sentence."""

    text: str
    people: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()
    """Things and places, with their determiners. A list is one entry, as it is in `people`."""
    needed: frozenset[str] = frozenset()
    """The nouns that a restatement may not leave out."""
    relations: Mapping[str, str] = field(default_factory=dict)
    """By noun, a preposition like "under" that stands before it and does not mean "in"."""
    has_own_subject: bool = True
    joint: str = ""
    tie: str = ""
    """A word like "while" that orders it against another."""
    kept: tuple[str, ...] = ()
    """Words on when and how, which the reader understands, and a restatement must keep."""


class Names:
    """The people, things and places that a story's sentences and its question mention."""

    def __init__(self, texts: Sequence[str], people: Collection[str], rooms: Collection[str]):
        found = [each for text in texts for each in _MENTION.finditer(marked(_lowered(text)))]
        self._rooms = rooms
        self._people = {*people, *(m["name"] for m in found if m["name"] and m.start() > 1)}
        self._openings = Counter(
            key_of(opening) for each in found if each["noun"] for opening in _openings(each["noun"])
        )

    def is_room(self, noun: str) -> bool:
        key = noun_key(noun)
        return key in self._rooms or bool(re.fullmatch(f"{ROOMS}|{AFIELD}", key))

    def is_followed(self, noun: str) -> bool:
        """Whether the story may have more to do with it than this one mention."""
        is_repeated = any(self._openings[key_of(each)] > 1 for each in listed(noun))
        return is_repeated or self.is_room(noun) or noun.lower() in ("it", "them")

    def passages(self, sentence: str) -> list[Passage]:
        """One that has no subject takes that of the passage before it, or else of the next."""
        passages: list[Passage] = []
        waiting: tuple[str, ...] = ()
        for joint, text in self._cut(_lowered(sentence).rstrip(".!; ")):
            waiting += tuple(each[0] for each in _KEPT.finditer(text))
            if words := unmarked(_KEPT.sub("", text)).strip(", "):
                tie = found[0] if (found := _TIE.match(words)) else ""
                passage = self._passage(words.removeprefix(tie).strip())
                joint = joint if passages else ""
                passages.append(replace(passage, joint=joint, tie=tie, kept=waiting))
                waiting = ()
        if passages:
            passages[-1] = replace(passages[-1], kept=passages[-1].kept + waiting)
        subject = next((p.people[:1] for p in passages if p.has_own_subject and p.people), ())
        for index, each in enumerate(passages):
            if each.has_own_subject or not subject:
                subject = each.people[:1]
            else:
                text = f"{subject[0]} {each.text[:1].lower()}{each.text[1:]}"
                passages[index] = replace(each, text=text, people=(*subject, *each.people))
        return passages

    def _cut(self, sentence: str) -> Iterator[tuple[str, str]]:
        """Each piece after its joint. Lists stay whole, and so does whatever someone reports."""
        whole = [range(start, end) for start, end, _ in self._mentions(sentence)]
        whole += [range(each.start() + 1, each.end()) for each in _KEPT.finditer(sentence)]
        if report := _REPORTED.search(_KEPT.sub(lambda each: " " * len(each[0]), sentence)):
            whole.append(range(report.start(), len(sentence)))
        joint, start = "", 0
        for found in JOINT.finditer(sentence):
            if not any(found.start() in span for span in whole):
                yield joint, sentence[start : found.start()]
                joint, start = unmarked(found[0]).lower(), found.end()
        yield joint, sentence[start:]

    def _passage(self, text: str) -> Passage:
        mentions = self._mentions(text)
        people = [text[start:end] for start, end, is_person in mentions if is_person]
        nouns = {text[start:end]: start for start, end, is_one in mentions if not is_one}
        has_own_subject = bool(mentions) and mentions[0][0] == 0
        if not people and len(nouns) > 2:  # As in "The box has a key in it".
            nouns.pop("it", None)
        places = {
            noun: found[1].lower()
            for noun, start in nouns.items()
            if (found := _PLACING.search(text[:start]))
        }
        # Without a determiner, as in "moves spare key", a thing has no name to restate it by.
        bare = [
            word[0]
            for word in re.finditer(r"[\w'-]+", text)
            if self._openings[key_of(word[0])] > 1
            and not any(start <= word.start() < end for start, end, _ in mentions)
        ]
        return Passage(
            text,
            tuple(dict.fromkeys(people)),
            tuple(nouns),
            frozenset((*places, *bare, *filter(self.is_followed, nouns))),
            {noun: RELATIONS[word] for noun, word in places.items() if word in RELATIONS},
            has_own_subject,
        )

    def _mentions(self, text: str) -> list[tuple[int, int, bool]]:
        """The start and end of each name or list of names, and whether it is of people."""
        mentions: list[tuple[int, int, bool]] = []
        searched, position = marked(text), 0  # Marking puts one character in front.
        while found := _MENTION.search(searched, position):
            start, words = found.start() - 1, self._noun(found[0]) if found["noun"] else found[0]
            position = found.start() + len(words)
            if found["name"] and not self._is_name(words, searched[position:]):
                continue
            is_person = bool(found["name"]) or _is_someone(words)
            if (
                mentions
                and text[mentions[-1][1] : start] == " and "
                and mentions[-1][2] == is_person
            ):
                start = mentions.pop()[0]
            mentions.append((start, position - 1, is_person))
        return mentions

    def _noun(self, words: str) -> str:
        """Of "the red key vanished", as much as the story repeats or ends in a known noun."""
        openings = _openings(words)
        sure = [
            each
            for each in openings
            if self._openings[key_of(each)] > 1 or is_known(noun_key(each)) or _is_someone(each)
        ]
        known = [each for each in sure if is_known(noun_key(each)) or _is_someone(each)]
        return (known or sure or openings)[-1]

    def _is_name(self, word: str, rest: str) -> bool:
        """Any word has a capital at the start of a sentence."""
        if word in self._people or re.fullmatch(ROLES, word.lower()):
            return True
        is_before_verb = re.match(rf"\s(?!(?:{DETERMINER}|{INTO})\b)\w", rest)
        return bool(is_before_verb) and not re.search("(?:ing|ly)$", word)


def _openings(phrase: str) -> list[str]:
    """The determiner with one word, with two, and so on."""
    ends = [word.end() for word in re.finditer(r"\S+", phrase) if word[0] != "of"]
    return [phrase[:end] for end in ends[1:]]


def _is_someone(phrase: str) -> bool:
    if is_pronoun(phrase):
        return phrase.lower() != "them"
    key = noun_key(phrase)
    return bool(re.fullmatch(ROLES, key.split()[-1])) and not is_portable(key)


def _lowered(sentence: str) -> str:
    """Without the capital that a determiner or "it" has at the start of a sentence."""
    return re.sub(rf"(?i)^(?:{DETERMINER}|a|it) ", lambda found: found[0].lower(), sentence)
