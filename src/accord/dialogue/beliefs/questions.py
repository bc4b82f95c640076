"""From a question to the chain of minds that it asks about, and its subject."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.dialogue.beliefs.events import Look, Story
from accord.dialogue.beliefs.noun_phrases import key_of, matches, parts_of
from accord.dialogue.beliefs.patterns import IS, THINK
from accord.dialogue.beliefs.people import GENDERS, called
from accord.dialogue.beliefs.sentences import plain

MAX_DEPTH = 1_000
MAX_QUESTION_CHARACTERS = 50_000

_NOW = "(?: (?:really|actually|now|still|currently|right now|in reality|at the end)){0,2}"
_ADVERB = f"{_NOW}(?: first)?"
_THINKS = re.compile(rf"{_NOW}(?: will| would)? {THINK}(?: that)? ", re.IGNORECASE)
_OPENING = re.compile(
    r"(?:q(?:uestion)?: )?(?:where|(?:in )?(?:which|what) (?:container|place))"
    r"(?:'s| (?P<verb>does|do|did|will|would|is|are|was|were)) ",
    re.IGNORECASE,
)
_SEARCH = re.compile(
    rf"(?P<person>.+?)(?: will| would|(?: {IS})? going to)?{_ADVERB}(?: go(?: to| and)?)? "
    rf"(?:look|search)(?:e?s)?(?: in)?{_ADVERB}(?: for (?P<subject>.+?))?{_ADVERB}"
    r"(?: when \w+ (?:returns|comes back))?",
    re.IGNORECASE,
)
_WHEREABOUTS = re.compile(
    rf"(?P<subject>.+?){_NOW}(?: {IS}| to be| will be)?(?: located| hidden)?(?: in)?{_NOW}"
    r"(?P<at_first> (?:at|in) the (?:beginning|start)|(?: at)? first| originally| initially)?",
    re.IGNORECASE,
)
_LONGEST_PART = 200


@dataclass(frozen=True)
class Question:
    chain: tuple[str, ...]
    subject: str
    is_about_start: bool = False


def read_question(text: str, story: Story, where: str) -> Question:
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise TooLargeError(f"The question is longer than {MAX_QUESTION_CHARACTERS:,} characters.")
    words = plain(text).rstrip("?.! ")
    opening = _OPENING.match(words)
    *thinkers, last = _THINKS.split(words[opening.end() :] if opening else "")
    if len(thinkers) > MAX_DEPTH:
        raise TooLargeError(f"The question nests more than the limit of {MAX_DEPTH:,} minds.")
    found = _SEARCH.fullmatch(last[:_LONGEST_PART]) or _WHEREABOUTS.fullmatch(last[:_LONGEST_PART])
    if found and "person" in found.groupdict():
        thinkers.append(found["person"])
    needs_thinker = opening and (opening["verb"] or "").lower() in ("does", "do", "did")
    # Where the story tells of a search, such a question may be about that one, not about a belief.
    is_past = opening and (opening["verb"] or "").lower() == "did"
    if found and found.re is _SEARCH and (is_past or "first" in last.lower().split()):
        found = None if any(isinstance(event, Look) for _, event in story.steps) else found
    if not found or (needs_thinker and not thinkers):
        raise InputError(
            f"The question {quote(text)} is not one that Accord reads. Ask like "
            '"Where is the key?" or "Where does Anne think Sally thinks the key is?"'
        )
    chain: list[str] = []
    for thinker in thinkers:
        if thinker.lower() in ("he", "she"):
            chain.append(_meant_by(thinker, story))
        else:
            chain.append(_known(thinker, story.people, "person", story, where))
    subject = _subject(found["subject"] or "it", chain, story, where)
    return Question(tuple(chain), subject, bool(found.groupdict().get("at_first")))


def _meant_by(pronoun: str, story: Story) -> str:
    gender = GENDERS[pronoun.lower()]
    able = [person for person, own in story.people.items() if own in (gender, None)]
    if len(able) != 1:
        raise InputError(f"It is unclear who {quote(pronoun)} is in the question. Use the name.")
    return able[0]


def _subject(phrase: str, chain: list[str], story: Story, where: str) -> str:
    determiner, _, noun = parts_of(phrase)
    if phrase.lower() == "it":
        things = [each for each in story.things if each not in story.containers] or story.things
        if len(things) != 1:
            raise InputError(f"{where}: the question must say which thing it is about.")
        return things[0]
    if determiner in GENDERS and chain and story.people[chain[-1]] in (GENDERS[determiner], None):
        own = [each for each in matches(noun, story.things) if story.owners.get(each) == chain[-1]]
        phrase = own[0] if len(own) == 1 else phrase
    return _known(phrase, (*story.things, *story.people), "thing or person", story, where)


def _meant(phrase: str, names: Collection[str], story: Story) -> list[str]:
    _, owner, noun = parts_of(phrase)
    people = [name for name in names if name in story.people]
    found = [*called(phrase, people), *matches(phrase, [n for n in names if n not in people])]
    if alias := story.aliases.get(key_of(phrase)):
        found += [alias] if alias in names and alias not in found else []
    if found or not owner:
        return found
    owners = called(owner, story.people)
    fitting = [name for name in matches(noun, names) if name not in people]
    # Whose it is does not matter if the story has only one, and never says.
    is_sole = len(fitting) == 1 and "'s " not in fitting[0] and fitting[0] not in story.owners
    return [name for name in fitting if is_sole or story.owners.get(name) in owners]


def _known(phrase: str, names: Collection[str], noun: str, story: Story, where: str) -> str:
    found = _meant(phrase, names, story)
    if len(found) == 1:
        return found[0]
    name = phrase if parts_of(phrase).owner else parts_of(phrase).noun
    if found:
        raise InputError(f"{where}: {quote(name)} could be {' or '.join(found)}. Say which.")
    spellings = {key_of(each): each for each in names}
    close = get_close_matches(key_of(name), spellings, n=1)
    hint = f"Did you mean {spellings[close[0]]!r}?" if close else suggest("", names)
    for (line, text, _), reason, _ in story.unread:
        if key_of(name) in key_of(text):
            hint = f"It is on line {line}, in {quote(text)}, which could not be read: {reason}."
            break
    raise InputError(f"{where}: the story follows no {noun} called {quote(name)}. {hint}")
