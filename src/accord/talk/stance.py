"""Whether a message agrees, refuses or leaves."""

from collections.abc import Sequence
from typing import Literal

from accord.talk.clauses import Clause
from accord.talk.tokens import at

Stance = Literal["agrees", "refuses", "leaves"]

_MOST_UNKNOWN_WORDS = 2


def stance_of(clauses: Sequence[Clause]) -> Stance | None:
    """Of several, the last one that is stated."""
    if any(clause.has("quit") and _leaves(clause, clauses) for clause in clauses):
        return "leaves"
    for clause in reversed(clauses):
        is_asked = clause.is_question and (clause is clauses[-1] or clause.has("modal", "ask"))
        if is_asked or clause.has("if", "because", "quit"):
            continue
        if _refuses(clause):
            return "refuses"
        if _agrees(clause):
            return "agrees"
    return None


def is_wholehearted(clauses: Sequence[Clause]) -> bool:
    """Whether a "yes" is neither hedged, as by "if" or "let me think", nor lost in other talk."""
    if any(clause.has("if", "but", "delay") or _refuses(clause) for clause in clauses):
        return False
    if any(clause.has("firm") and _agrees(clause) for clause in clauses):
        return True
    has_more = any(
        clause.is_question
        or "whether" in clause.tokens[0]
        or clause.has("want", "not", "greeting", "some", "noted", "dislike")
        for clause in clauses
    )
    return not has_more and sum(clause.unknown_words for clause in clauses) <= _MOST_UNKNOWN_WORDS


def _leaves(clause: Clause, message: Sequence[Clause]) -> bool:
    """A threat, a question, or a word about the other side's leaving does not."""
    sentence = [each for each in message if each.sentence == clause.sentence]
    if any(each.has("if", "or", "maybe") for each in sentence):
        return False
    return not (clause.is_question or clause.has("not", "you", "instead_of", "someone"))


def _refuses(clause: Clause) -> bool:
    if any("not" in token and "refuse" not in token for token in clause.tokens):
        is_milder = clause.has("excess", "refuse", "bad", "maybe")  # "Not bad", or "not sure".
        return not is_milder and clause.has("agree", "suit", "take", "give", "value", "number")
    return any(
        token.any("refuse", "excess")
        and not ("no" in token and at(clause.tokens, place + 1).any("good", "name", "word"))
        for place, token in enumerate(clause.tokens)
    )


def _agrees(clause: Clause) -> bool:
    """As "good" does alone, and does not in "good weather is coming"."""
    is_brief = clause.unknown_words <= _MOST_UNKNOWN_WORDS * clause.has("firm")
    is_wish = clause.has("want", "greeting", "not", "hope", "maybe", "past")
    return clause.has("agree") and is_brief and not is_wish
