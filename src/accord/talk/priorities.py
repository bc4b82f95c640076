"""What a message claims about the speaker's priorities."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from accord.core.capabilities import Part
from accord.core.claims import Claim, Importance
from accord.talk.clauses import Clause
from accord.talk.terms import code_of
from accord.talk.tokens import Token
from accord.talk.values import values_of

_RANKS = ("high", "middle", "low", "worth")


def claims_of(clauses: Sequence[Clause], parts: Sequence[Part]) -> tuple[Claim, ...]:
    """At most one for each part: the first that the message makes."""
    if len(parts) > 1 and (answer := _named_alone(clauses)) is not None:
        return (Claim(parts[answer].name, "high"),)
    claims: dict[int, Claim] = {}
    for clause in filter(_is_about_speaker, clauses):
        for stretch in _stretches(clause):
            wanted = values_of([stretch], parts) if stretch.puts_forward else {}
            has_top = any(claim.importance == "high" for claim in claims.values())
            for part, importance in _ranked(stretch, list(wanted), has_top):
                value = _listed(wanted.get(part), parts[part])
                claims.setdefault(part, Claim(parts[part].name, importance, value))
    ranks = {claim.importance for claim in claims.values()}
    is_empty = len(claims) == len(parts) > 1 and len(ranks) == 1  # "I need it all" ranks nothing.
    return () if is_empty else tuple(claims.values())


def _named_alone(clauses: Sequence[Clause]) -> int | None:
    """The part in "Water." or "Probably water", which is how people answer "what do you need?"."""
    tokens = [t for clause in clauses for t in clause.tokens if not t.any("filler", "comma")]
    if len(tokens) != 1 or clauses[-1].is_question or len(tokens[0].parts) != 1:
        return None
    return min(tokens[0].parts) if tokens[0].any("good", "whole_name") else None


def _listed(value: Any, part: Part) -> Any:
    """The value as the part lists it, or None."""
    return None if (code := code_of(part, value)) is None else part.values[code]


def _is_about_speaker(clause: Clause) -> bool:
    if clause.is_inquiry or clause.has("if", "suggest", "someone"):
        return False
    is_speaker = None
    for token in clause.tokens:  # The last person named before the verb, or else the first after.
        if token.any("i", "we", "me", "my", "you", "your"):
            is_speaker = not token.any("you", "your")
        elif is_speaker is not None and token.any(*_RANKS, "want", "like", "have"):
            break
    return not clause.is_question if is_speaker is None else is_speaker


def _stretches(clause: Clause) -> Iterator[Clause]:
    """Cut where both sides of "and" or a comma rank something: "food first and water last"."""
    tokens, start = clause.tokens, 0
    for place, token in enumerate(tokens if clause.has(*_RANKS, "want") else ()):
        if token.any("comma", "and") or token.words == ("followed", "by"):
            sides = [replace(clause, tokens=side) for side in (tokens[start:place], tokens[place:])]
            if all(side.has(*_RANKS, "want") and _named(side.tokens) for side in sides):
                yield sides[0]
                start = place
    yield replace(clause, tokens=tokens[start:])


def _named(tokens: Sequence[Token]) -> list[int]:
    """The first list of parts, which leaves out the food in "I need wood to cook my food"."""
    named: list[int] = []
    for token in tokens:
        if token.any("good", "word") and len(token.parts) == 1:
            named += token.parts.difference(named)
        elif named and "word" in token and "value" not in token:
            break
    return named


def _ranked(clause: Clause, valued: list[int], has_top: bool) -> Iterator[tuple[int, Importance]]:
    tokens, named = clause.tokens, _named(clause.tokens)
    compared = [_named(list(run)) for _, run in groupby(tokens, lambda token: "than" in token)]
    if len(compared := list(filter(None, compared))) > 1:
        if clause.has("fewer", "low") != clause.is_negated:
            compared.reverse()
        for parts, rank in zip(compared, _descending(len(compared)), strict=True):
            yield from ((part, rank) for part in parts)
        return
    if valued and not clause.has(*_RANKS, "like", "need"):
        return  # "I want Apple" is only an offer.
    importance = _importance(clause)
    if importance == "high" and len(named) > 1 and clause.has("then", "order"):
        yield from zip(named, _descending(max(len(named), 3)), strict=False)
    elif importance:
        if importance == "high" and has_top and not clause.has("top"):
            importance = "middle"
        yield from ((part, importance) for part in named or valued)


def _descending(count: int) -> list[Importance]:
    ranks: list[Importance] = ["high", "middle", "low"]
    ranks[1:2] *= count - 2
    return ranks


def _importance(clause: Clause) -> Importance | None:
    is_counted = clause.has("number", "a") and clause.has("good") and not clause.has(*_RANKS)
    if is_counted or (clause.has("give") and not clause.has("not", *_RANKS)):
        return None
    if clause.has("worth") and clause.has("number"):
        return "low" if any(token.words == (0.0,) for token in clause.tokens) else None
    if clause.has("not"):
        return _when_negated(clause)
    if clause.has("middle"):
        return "middle"
    if clause.has("low"):
        return "low"
    if clause.has("high"):
        return "low" if clause.has("fewer", "nothing", "no") else "high"
    if clause.has("want", "like", "worth"):
        return "low" if clause.has("fewer", "no", "nothing") else "high"
    is_stocked = clause.has("have", "past") and clause.has("plenty") and not clause.has("modal")
    return "low" if is_stocked else None


def _when_negated(clause: Clause) -> Importance | None:
    """What one cannot give up or lacks matters, and what one does not need does not."""
    if clause.has("give", "low", "no", "yield"):
        return "high"
    if clause.has("want", "high", "like", "worth"):
        return None if clause.has("all", "top") else "low"
    return "high" if clause.has("have", "past") and clause.has("some") else None
