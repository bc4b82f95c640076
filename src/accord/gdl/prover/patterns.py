"""Patterns say how a relation is asked about: which parts are given, wanted or of no interest.

(cell ?x ?y b), with ?x known, has the pattern (cell GIVEN WANTED GIVEN). A question is a pattern
and a key, which holds the given values. An answer holds the wanted ones. A key or an answer is
the value itself if there is one, and otherwise a tuple.
"""

from collections.abc import Container
from typing import NamedTuple

from accord.gdl.rules import Term, arguments, relation, subterms, variables

GIVEN, WANTED, IGNORED = "?given", "?wanted", "?ignored"


class Question(NamedTuple):
    pattern: Term
    given: list[Term]
    """Ground terms, and variables that are bound."""
    wanted: list[str]
    """Variables, with repeats."""


def question(atom: Term, bound: Container[str], ignored: Container[str] = ()) -> Question:
    given: list[Term] = []
    wanted: list[str] = []

    def slot(term: Term) -> Term:
        if isinstance(term, tuple) and variables(term):
            return (term[0], *map(slot, term[1:]))
        if isinstance(term, tuple) or term[0] != "?" or term in bound:
            given.append(term)
            return GIVEN
        if term in ignored:
            return IGNORED
        wanted.append(term)
        return WANTED

    pattern = (relation(atom), *map(slot, arguments(atom))) if arguments(atom) else atom
    return Question(pattern, given, wanted)


def count(pattern: Term, slot: str) -> int:
    return sum(part == slot for part in subterms(pattern))


def is_all_given(pattern: Term) -> bool:
    return all(slot == GIVEN for slot in variables(pattern))
