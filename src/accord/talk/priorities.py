"""What a message claims about the speaker's priorities."""

from collections.abc import Iterator, Sequence

from accord.core.capabilities import Part
from accord.core.claims import Claim, Importance
from accord.talk.clauses import Clause
from accord.talk.tokens import Token
from accord.talk.values import values_of


def claims_of(clauses: Sequence[Clause], parts: Sequence[Part]) -> tuple[Claim, ...]:
    """At most one for each part: the first that the message makes."""
    claims: dict[int, Claim] = {}
    for clause in clauses:
        if not _is_about_speaker(clause):
            continue
        wanted = {} if clause.is_negated else values_of([clause], parts)
        has_top = any(claim.importance == "high" for claim in claims.values())
        for part, importance in _ranked(clause, list(wanted), has_top):
            value = wanted.get(part) if importance != "low" else None
            value = (
                next((v for v in parts[part].values if v == value), None)
                if value is not None
                else None
            )
            claims.setdefault(part, Claim(parts[part].name, importance, value))
    return tuple(claims.values())


def _is_about_speaker(clause: Clause) -> bool:
    if clause.is_inquiry or clause.has("if", "suggest"):
        return False
    first = next(
        (token for token in clause.tokens if token.any("i", "we", "my", "me", "you", "your")), None
    )
    if first is None:
        return not clause.is_question
    return not first.any("you", "your")


def _named(tokens: Sequence[Token]) -> list[int]:
    named = [
        token
        for token in tokens
        if token.any("good", "whole_name") or ("name" in token and "word" in token)
    ]
    return list(dict.fromkeys(min(token.parts) for token in named if len(token.parts) == 1))


def _ranked(clause: Clause, valued: list[int], has_top: bool) -> Iterator[tuple[int, Importance]]:
    tokens = clause.tokens
    for place, token in enumerate(tokens):
        if (
            "than" in token
            and (first := _named(tokens[:place]))
            and (second := _named(tokens[place:]))
        ):
            if clause.has("fewer") != clause.is_negated:
                first, second = second, first
            yield from ((part, "high") for part in first)
            yield from ((part, "low") for part in second)
            return
    stretches = _stretches(tokens)
    for stretch in stretches:
        part_of = Clause(stretch, clause.is_question, clause.sentence)
        named = _named(stretch) or (
            valued if len(stretches) == 1 and clause.has("high", "low", "like") else []
        )
        importance = _importance(part_of)
        if importance == "high" and len(named) > 1 and any(t.words == ("then",) for t in stretch):
            yield from zip(
                named, ["high", *["middle"] * max(len(named) - 2, 1), "low"], strict=False
            )
        elif importance:
            if (
                importance == "high"
                and not part_of.has("top")
                and (has_top or part_of.has("also"))
                and has_top
            ):
                importance = "middle"
            yield from ((part, importance) for part in named)


def _stretches(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """Cut where each side of "and" or a comma ranks something: "food first and water last"."""
    stretches, start = [], 0
    for place, token in enumerate(tokens):
        if token.any("comma", "and", "middle"):
            sides = tokens[start:place], tokens[place:]
            if all(
                _named(side) and any(t.any("high", "middle", "low", "worth") for t in side)
                for side in sides
            ):
                stretches.append(sides[0])
                start = place
    return [*stretches, tokens[start:]]


def _importance(clause: Clause) -> Importance | None:
    tokens = clause.tokens
    if clause.has("worth") and clause.has("number"):
        is_nothing = next(token.number for token in tokens if "number" in token) == 0
        return "low" if is_nothing else None
    if clause.has("not"):
        if clause.has("give", "low") or any(token.words == ("without",) for token in tokens):
            return None if clause.has("number") else "high"
        if clause.has("have") and not clause.has("want", "high"):
            return "high" if clause.has("some") else None
        return (
            "low"
            if clause.has("want", "high", "like", "worth") and not clause.has("number", "all")
            else None
        )
    if clause.has("middle"):
        return "middle"
    if (clause.has("low") and not clause.has("want")) or (
        clause.has("low") and any(t.words[-1] in ("least", "lowest") for t in tokens)
    ):
        return "low"
    if clause.has("high"):
        return "low" if clause.has("fewer") else "high"
    if clause.has("have") and clause.has("plenty") and not clause.has("want", "modal"):
        return "low"
    if clause.has("want", "like", "worth") and not clause.has("number", "a", "give"):
        return "low" if clause.has("fewer", "no") else "high"
    return None
