"""What a person's line means: that of the most similar cue, by the ranker's own text encoder."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.core.arrays import Floats
from accord.dialogue.answers.cues import ABOUT_A_THING, ASIDES, GENERAL, cues
from accord.dialogue.graph import Kind
from accord.dialogue.perspectives import Perspective
from accord.dialogue.world.commands import FORMS
from accord.dialogue.world.mentions import mentions
from accord.dialogue.world.names import plain

_LEAST_SIMILARITY = 0.4
"""A cosine, which suits the default encoder."""
_NEIGHBOURS = 3
"""A ranker cannot have learnt to answer a line that fewer of its utterances resemble."""
_CLAUSE_ENDS = re.compile(r"(?<=[.!?,;])\s+")
_MOST_CLAUSES = 8
_PERSONS = ({"i", "im", "id", "ive", "me", "my"}, {"you", "your", "youre", "youve", "u", "ur"})
_SHARED_WORDS, _CLASH = 0.2, 0.06
_ASKED = {"i am": "are you", "i": "do you", "my": "your", "me": "you"}
_FORBIDS = re.compile(
    r"(?<!why )\b(never|stop|(do|must|should|better|rather)( not|n['\u2019]?t)|not to)\b",
    re.IGNORECASE,
)
"""An encoder hardly tells a request from its opposite."""
_OWN_WORDS = re.compile(rf"\b({'|'.join(_ASKED)})\b")


@dataclass(frozen=True)
class Meaning:
    kind: str
    """A key of the cues, "persona", "forbidding", "unknown", or "familiar": like its own data."""
    subject: str = ""
    """The thing that it is about, or the sentence of the persona."""


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+", text) if each]


class CueMatcher:
    def __init__(self, encode: Callable[[Sequence[str]], Floats], learnt: Sequence[str]) -> None:
        self._encode, self._learnt = encode, learnt

    def meaning(self, perspective: Perspective, text: str) -> Meaning:
        clauses = dict.fromkeys([text, *_CLAUSE_ENDS.split(text)[-_MOST_CLAUSES:]])
        found = [self._nearest(perspective, clause) for clause in clauses]
        if self._familiarity(text) > max(found[0][0], _LEAST_SIMILARITY):
            return Meaning("familiar")
        known = [each for each in found if each[1].kind != "unknown"] or found
        return max(known, key=lambda each: (each[1].kind not in ASIDES, each[0]))[1]

    def _nearest(self, perspective: Perspective, text: str) -> tuple[float, Meaning]:
        graph = perspective.graphs[-1]
        named = (name for name, _ in mentions(graph, text))
        thing = next((name for name in named if graph.nodes[name].kind is Kind.OBJECT), "")
        ways = cues(ABOUT_A_THING, graph.nodes[thing].text) if thing else cues(GENERAL)
        options = {way: Meaning(kind, thing) for way, kind in ways.items()}
        options |= {} if thing else _persona_cues(perspective.own.persona)
        similarities = self._directions(list(options)) @ self._directions([text])[0]
        place = (similarities + [_agreement(text, way) for way in options]).argmax()
        if (best := float(similarities[place])) >= _LEAST_SIMILARITY:
            meaning = list(options.values())[place]
            is_forbidden = thing and meaning.kind in FORMS and _FORBIDS.search(text)
            return best, Meaning("forbidding") if is_forbidden else meaning
        return best, Meaning("describe" if thing else "unknown", thing)

    def _familiarity(self, text: str) -> float:
        if len(self._learnt) < _NEIGHBOURS:
            return 0.0
        return float(np.sort(self._learnt_directions @ self._directions([text])[0])[-_NEIGHBOURS])

    def _directions(self, texts: Sequence[str]) -> Floats:
        vectors = self._encode(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    @cached_property
    def _learnt_directions(self) -> Floats:
        return self._directions(self._learnt)


def _persona_cues(persona: str) -> dict[str, Meaning]:
    """A persona's "I am cold" answers "are you cold"."""
    return {
        _OWN_WORDS.sub(lambda word: _ASKED[word[0]], clause.lower()): Meaning("persona", sentence)
        for sentence in sentences(persona)
        for clause in _CLAUSE_ENDS.split(sentence)
    }


def _agreement(text: str, cue: str) -> float:
    """Added to a cosine, since encoders go by the topic, and hardly tell "I" from "you"."""
    first, second = (set(plain(each).split()) for each in (text, cue))
    clashes = sum(first.isdisjoint(person) != second.isdisjoint(person) for person in _PERSONS)
    return _SHARED_WORDS * len(first & second) / len(first | second) - _CLASH * clashes
