"""From a question to the chain of minds that it asks about, and its subject."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.dialogue.beliefs.cast import key_of, matches, noun_of
from accord.dialogue.beliefs.events import Story
from accord.dialogue.beliefs.sentences import plain
from accord.dialogue.beliefs.words import IS, THINK

MAX_DEPTH = 1_000
MAX_QUESTION_CHARACTERS = 50_000

_ADVERB = "(?: (?:really|actually|now|still|first|currently|right now|in reality)){0,2}"
_THINKS = re.compile(rf"{_ADVERB}(?: will| would)? {THINK}(?: that)? ", re.IGNORECASE)
_OPENING = re.compile(
    r"(?:q(?:uestion)?: )?where(?:'s| (?P<verb>does|do|did|will|would|is|are|was|were)) ", re.I
)
_SEARCH = re.compile(
    rf"(?P<person>.+?)(?: will| would|(?: {IS})? going to)?{_ADVERB}(?: go(?: to| and)?)? "
    rf"(?:look|search)(?:e?s)?{_ADVERB} for (?P<subject>.+?){_ADVERB}"
    r"(?: when \w+ (?:returns|comes back))?",
    re.IGNORECASE,
)
_WHEREABOUTS = re.compile(
    rf"(?P<subject>.+?){_ADVERB}(?: {IS}| to be| will be)?(?: located| hidden)?{_ADVERB}"
    r"(?P<at_first> (?:at|in) the (?:beginning|start)| at first| originally| initially)?",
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
    if not found or (needs_thinker and not thinkers):
        raise InputError(
            f"The question {quote(text)} is not one that Accord reads. Ask like "
            '"Where is the key?" or "Where does Anne think Sally thinks the key is?"'
        )
    chain: list[str] = []
    for thinker in thinkers:
        is_pronoun = chain and thinker.lower() in ("he", "she")
        chain.append(
            chain[-1] if is_pronoun else _known(thinker, story.people, "person", story, where)
        )
    subject = found["subject"]
    if subject.lower() == "it" and len(story.things) == 1:
        subject = story.things[0]
    elif chain and re.match("(?i)(?:his|her) ", subject):
        own = f"{chain[-1]}'s {noun_of(subject)}"
        subject = own if own in story.things else subject
    subject = _known(subject, (*story.things, *story.people), "thing or person", story, where)
    return Question(tuple(chain), subject, bool(found.groupdict().get("at_first")))


def _known(phrase: str, names: Collection[str], noun: str, story: Story, where: str) -> str:
    found = matches(phrase, names) or matches(noun_of(phrase), names)
    if len(found) == 1:
        return found[0]
    name = noun_of(phrase)
    if found:
        raise InputError(f"{where}: {quote(name)} could be {' or '.join(found)}. Say which.")
    spellings = {key_of(each): each for each in names}
    close = get_close_matches(key_of(name), spellings, n=1)
    hint = f"Did you mean {spellings[close[0]]!r}?" if close else suggest("", names)
    lines = [str(unread.line) for unread in story.unread if key_of(name) in key_of(unread.text)]
    if lines:
        hint = f"It is on line {lines[0]}, in a sentence that could not be read. Reword that."
    raise InputError(f"{where}: the story follows no {noun} called {quote(name)}. {hint}")
