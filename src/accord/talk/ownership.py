"""Words that share out a count, where the domain does not say whose share its number is."""

from collections.abc import Sequence

from accord.core.capabilities import Part
from accord.talk.clauses import Clause
from accord.talk.measures import is_in
from accord.talk.tokens import at
from accord.talk.values import values_of


def ownership_question(clauses: Sequence[Clause], parts: Sequence[Part]) -> str:
    """What to ask of "I take 3 apples", which could mean 3 or the rest. Otherwise nothing.

    Utilities cannot tell, since chores are shared out as apples are. Where counts are a few of
    many issues, as parking spaces in a job offer, they are taken as shared only beside "the rest".
    """
    counts = {n for n, part in enumerate(parts) if _is_count(part)}
    if 2 * len(counts) < len(parts) and not any(clause.has("rest") for clause in clauses):
        return ""
    owned = [
        parts[n].label
        for n in sorted(counts)
        if any(_gives_owner(clause, n, parts) for clause in clauses)
    ]
    if not owned:
        return ""
    return (
        f"This domain does not say whose share is counted for {', '.join(owned)}. Which number "
        f'should the deal have? Write it as in "{owned[0]}: 1", or list `shares` in the '
        "domain's briefing."
    )


def _is_count(part: Part) -> bool:
    is_from_zero = isinstance(part.values[-1], int) and part.ordered and part.values[0] == 0
    return is_from_zero and not (part.share or is_in(part, "money") or is_in(part, "duration"))


def _gives_owner(clause: Clause, index: int, parts: Sequence[Part]) -> bool:
    is_personal = clause.has("i", "me", "you") and clause.has("take", "give", "want", "to")
    if not (clause.puts_forward and (is_personal or clause.has("mine", "yours"))):
        return False
    tokens = clause.tokens
    first = next((n for n, token in enumerate(tokens) if token.any("name", "number")), 0)
    if "name" in tokens[first] and any("number" in at(tokens, first + step) for step in (1, 2)):
        return False  # "I want apples at 3" gives the deal's own number.
    is_all = clause.has("all", "half") and any(index in token.parts for token in tokens)
    return is_all or index in values_of([clause], parts)
