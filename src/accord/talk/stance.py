"""Whether a message agrees, refuses or leaves."""

from collections.abc import Sequence
from typing import Literal

from accord.talk.clauses import Clause
from accord.talk.tokens import at

Stance = Literal["agrees", "refuses", "leaves"]


def stance_of(clauses: Sequence[Clause]) -> Stance | None:
    """Of several, the last one that is stated."""
    stances = [_stance(clause, clauses) for clause in clauses]
    if "leaves" in stances:
        return "leaves"
    return next(filter(None, reversed(stances)), None)


def is_reserved(clauses: Sequence[Clause]) -> bool:
    """Whether a "yes" in the message is hedged, as by "but" or "if", or is lost in other talk."""
    if any(clause.has("if", "but") for clause in clauses):
        return True
    is_firm = any(clause.has("firm") and _stance(clause, clauses) for clause in clauses)
    return not is_firm and any(
        clause.is_question
        or (clause.has("want", "not", "greeting", "think") and not clause.has("agree"))
        for clause in clauses
    )


def _stance(clause: Clause, message: Sequence[Clause]) -> Stance | None:
    tokens = clause.tokens
    if clause.has("quit"):
        sentence = [each for each in message if each.sentence == clause.sentence]
        is_threat = any(
            each.has("if", "or") or each.tokens[0].words == ("otherwise",) for each in sentence
        )
        is_meant = not (clause.is_negated or clause.is_question or clause.has("you"))
        return "leaves" if is_meant and not is_threat else None
    if clause.is_question and (clause is message[-1] or clause.has("modal", "ask")):
        return None
    if clause.has("if", "because"):
        return None
    if clause.has("not"):
        is_doubt = any(token.words == ("sure",) for token in tokens)
        return (
            "refuses"
            if clause.has("agree", "suit", "take", "give", "value", "number") and not is_doubt
            else None
        )
    for place, token in enumerate(tokens):
        is_amount = "no" in token and at(tokens, place + 1).any("good", "name", "word")
        if token.any("refuse", "excess") and not is_amount:
            return "refuses"
    if not clause.has("agree"):
        return None
    # "Good" agrees on its own, but not in "good weather is coming".
    is_brief = sum("word" in token for token in tokens) <= clause.has("firm") * 2
    is_hope = clause.has("want", "greeting") or any(
        t.words[0] in ("make", "hope", "reach") for t in tokens
    )
    return "agrees" if is_brief and not is_hope else None
