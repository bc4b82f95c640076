"""A message cut into clauses, each with whether it puts something forward."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from accord.talk.tokens import Token, at

_SUBJECTS = ("i", "you", "we", "someone")
_VERBS = ("take", "want", "give", "modal", "let", "like", "split", "high", "think")
_MENTIONS = ("good", "name", "value", "number", "rest", "everything")


@dataclass(frozen=True)
class Clause:
    tokens: Sequence[Token]
    is_question: bool
    """Whether its sentence ends in a question mark."""
    sentence: int

    def has(self, *tags: str) -> bool:
        return any(token.any(*tags) for token in self.tokens)

    @property
    def is_negated(self) -> bool:
        return self.has("not", "instead_of", "excess")

    @property
    def is_inquiry(self) -> bool:
        """As "why do you need the hats?", and unlike "can I have the hats?"."""
        tokens = self.tokens
        return any(
            "ask" in token
            and at(tokens, n + 1).any("modal", "filler", "good", "name")
            and n < 2
            and not (at(tokens, n + 2).any("word") and self.has("if"))
            for n, token in enumerate(tokens)
        )

    @property
    def puts_forward(self) -> bool:
        """Whether its terms are meant, and not denied, asked about, recalled or a reason."""
        return not (self.is_negated or self.is_inquiry or self.has("because", "past", "worth"))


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
    start, has_mention = 0, False
    for place, token in enumerate(tokens):
        if place > start and _opens_clause(tokens, place, has_mention):
            yield tokens[start:place]
            start, has_mention = place, False
        has_mention = has_mention or token.any(*_MENTIONS)
    yield tokens[start:]


def _opens_clause(tokens: Sequence[Token], place: int, has_mention: bool) -> bool:
    before, token, after = (at(tokens, place + step) for step in (-1, 0, 1))
    if "but" in token and before.any("everything", "all", "rest"):
        return False
    if token.any("joint", "because", "suggest", "instead_of"):
        return True
    if "comma" in before and not has_mention:
        return True
    if "not" in token:  # As in "Samsung, not Apple".
        return has_mention and not before.any("modal") and after.any(*_MENTIONS, "the", "a")
    if before.any("joint", "because", "suggest", "ask"):
        return False
    if "modal" in token and after.any(*_SUBJECTS):
        return has_mention and not before.any(*_SUBJECTS)
    if token.any(*_SUBJECTS) and after.any(*_VERBS, "filler", "not", "each"):
        if "you" in token and before.any("give", "to"):
            return "to" in before and before.words == ("to",) and not has_mention
        return not before.any("modal", "think", "not") or "agree" in before
    return token.any("give", "take") and "comma" in before
