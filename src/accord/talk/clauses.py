"""A message cut into clauses, each with whether it puts something forward."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from accord.talk.tokens import Token, at

_SUBJECTS = ("i", "you", "we", "someone")
_VERBS = ("take", "want", "give", "modal", "let", "like", "split", "high", "think")
_AUXILIARIES = (("do",), ("does",), ("did",), ("would",), ("can",))
_MENTIONS = ("good", "name", "value", "number", "rest", "everything")


@dataclass(frozen=True)
class Clause:
    tokens: Sequence[Token]
    is_question: bool
    """Whether its sentence ends in a question mark."""
    sentence: int

    @cached_property
    def _tags(self) -> frozenset[str]:
        return frozenset(tag for token in self.tokens for tag in token.tags)

    def has(self, *tags: str) -> bool:
        return not self._tags.isdisjoint(tags)

    @property
    def unknown_words(self) -> int:
        return sum("word" in token and not token.any("name", "value") for token in self.tokens)

    @property
    def is_negated(self) -> bool:
        return self.has("not", "instead_of", "excess")

    @property
    def is_inquiry(self) -> bool:
        """As "why do you need the hats?", and unlike "can I have the hats?"."""
        if self.has("suggest", "feel") or self._is_cleft:
            return False
        opens_question = self.is_question and "whether" in self.tokens[0] and self.has("want")
        opening = takewhile(lambda token: "is" not in token, self.tokens[:4])
        return opens_question or any("ask" in token for token in opening)

    @property
    def _is_cleft(self) -> bool:
        """As "what I need is water", which opens like a question and is none."""
        tokens = self.tokens
        place = next((n for n, token in enumerate(tokens[:4]) if token.words == ("what",)), None)
        if place is None or self.is_question or at(tokens, place + 1).words in _AUXILIARIES:
            return False
        return any("is" in token for token in tokens[place + 2 : -1])

    @property
    def puts_forward(self) -> bool:
        """Whether its terms are meant, and not denied, asked about, recalled or a reason."""
        is_aside = self.has("because", "past", "worth", "elsewhere", "dislike")
        return not (self.is_negated or self.is_inquiry or is_aside)

    @property
    def offers(self) -> bool:
        """As "I would like Apple" does, and "Apple matters most" does not."""
        is_asked_for = self.has("want", "take", "give", "suggest", "would")
        is_remark = self.has("high", "low", "like") or self._describes
        return self.puts_forward and (is_asked_for or not is_remark)

    @property
    def _describes(self) -> bool:
        """Whether it says how something is, as "Oslo is cold" and "I am 25" do."""
        if self.has("agree", "suit", "name", "my"):
            return False
        tokens = [token for token in self.tokens if "joint" not in token]
        first, second = at(tokens, 0), at(tokens, 1)
        if "i" in first and second.words == ("am",):
            return "number" in at(tokens, 2)
        verb, subject = (first, second) if self.is_question and "is" in first else (second, first)
        return verb.words in (("is",), ("are",)) and subject.any("value", "number")


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    return [
        Clause(clause, end == ("?",), number)
        for number, (sentence, end) in enumerate(_sentences(tokens))
        for clause in _clauses(sentence)
    ]


def _sentences(tokens: Sequence[Token]) -> Iterator[tuple[Sequence[Token], object]]:
    start = 0
    for place, token in enumerate([*tokens, Token(tags=frozenset({"stop"}))]):
        if "stop" in token:
            if place > start:
                yield tokens[start:place], token.words
            start = place + 1


def _clauses(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start, has_mention, is_denying = 0, False, False
    for place, token in enumerate(tokens):
        # In "that is not a deal I can take", the "not" covers what follows.
        is_covered = is_denying and token.any(*_SUBJECTS) and not has_mention
        is_corrected = "not" in tokens[start] and place == start + 3  # As in "not 900, 950".
        is_corrected = is_corrected and "comma" in tokens[place - 1]
        opens = is_corrected or _opens_clause(tokens, place, has_mention)
        if place > start and not is_covered and opens:
            yield tokens[start:place]
            start, has_mention, is_denying = place, False, False
        has_mention = has_mention or token.any(*_MENTIONS)
        is_denial = "not" in token and at(tokens, place - 1).any("is") and "maybe" not in token
        is_denying = (is_denying or is_denial) and not token.any("comma", "agree", "and")
        is_denying = is_denying or ("firm" in token and "not" in at(tokens, place - 2))
    yield tokens[start:]


def _opens_clause(tokens: Sequence[Token], place: int, has_mention: bool) -> bool:
    before, token, after = (at(tokens, place + step) for step in (-1, 0, 1))
    if "but" in token and before.any("everything", "all", "rest"):
        return False
    if token.any("joint", "because", "suggest", "instead_of"):
        return True
    if "comma" in before and ("only" in token or not has_mention):
        return True
    if "not" in token:  # As in "Samsung, not Apple".
        return has_mention and not before.any("modal") and after.any(*_MENTIONS, "the", "a")
    if before.any("joint", "because", "suggest", "ask"):
        return False
    if "modal" in token and after.any(*_SUBJECTS):
        return has_mention and not before.any(*_SUBJECTS)
    if token.any(*_SUBJECTS) and after.any(*_VERBS, "filler", "not", "each"):
        if before.any("give", "to"):
            return has_mention and after.any("modal")
        return not before.any("modal", "think", "not") or "agree" in before
    return token.any("give", "take") and "comma" in before
