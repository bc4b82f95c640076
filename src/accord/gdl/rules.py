"""A game description after parsing: lower case, and with `or` multiplied out."""

from dataclasses import dataclass

Term = str | tuple["Term", ...]
"""A constant, a variable (which starts with `?`), or a name followed by its arguments."""


@dataclass(frozen=True, slots=True)
class Literal:
    atom: Term
    """A name alone, or a tuple with at least one argument. `distinct` is an atom like any other."""
    positive: bool = True


@dataclass(frozen=True, slots=True)
class Rule:
    head: Term
    body: tuple[Literal, ...]
    line: int
    column: int


@dataclass(frozen=True)
class Description:
    source: str
    """The file's path, for messages."""
    roles: tuple[str, ...]
    rules: tuple[Rule, ...]
    """Facts are rules with no body."""


def kif(term: Term) -> str:
    return term if isinstance(term, str) else f"({' '.join(map(kif, term))})"


def is_variable(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("?")


def relation(atom: Term) -> str:
    return atom if isinstance(atom, str) else str(atom[0])
