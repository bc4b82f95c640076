"""Formulas, their text, their normal form, and the possible worlds that they leave."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_PLAIN = re.compile(r"[\w.+-]+( [\w.+-]+)*")


@dataclass(frozen=True, slots=True)
class Atom:
    """A statement that a deal has some term, such as give(0, 1, 4 white, 13)."""

    name: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(_written, self.arguments))})"


@dataclass(frozen=True, slots=True)
class Not:
    part: "Formula"

    def __str__(self) -> str:
        return f"not {_bracketed(self.part, (And, Or))}"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Formula", ...]

    def __str__(self) -> str:
        return " and ".join(_bracketed(part, (And, Or)) for part in self.parts)


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Formula", ...]

    def __str__(self) -> str:
        return " or ".join(_bracketed(part, (Or,)) for part in self.parts)


Formula = Atom | Not | And | Or


def _written(argument: str) -> str:
    return argument if _PLAIN.fullmatch(argument) else json.dumps(argument, ensure_ascii=False)


def _bracketed(formula: Formula, kinds: tuple[type, ...]) -> str:
    return f"({formula})" if isinstance(formula, kinds) else str(formula)


def joined(kind: type[And] | type[Or], parts: list[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


def atoms(formula: Formula) -> Iterator[Atom]:
    """With repeats. Each is one unit of communication."""
    if isinstance(formula, Atom):
        yield formula
    else:
        for part in (formula.part,) if isinstance(formula, Not) else formula.parts:
            yield from atoms(part)


def normal_form(formula: Formula, negated: bool = False) -> Formula:
    """With `not` only before atoms, no `and` directly within an `and`, and likewise for `or`."""
    if isinstance(formula, Atom):
        return Not(formula) if negated else formula
    if isinstance(formula, Not):
        return normal_form(formula.part, not negated)
    kind: type[And] | type[Or] = And if isinstance(formula, And) != negated else Or
    parts: list[Formula] = []
    for part in formula.parts:
        normal = normal_form(part, negated)
        parts += normal.parts if isinstance(normal, kind) else (normal,)
    return joined(kind, parts)


def interpret(formula: Formula, including: Callable[[Atom], int], universe: int) -> int:
    """The worlds in which a formula holds. A set of worlds is a number with a bit for each."""
    if isinstance(formula, Atom):
        return including(formula) & universe
    if isinstance(formula, Not):
        return universe & ~interpret(formula.part, including, universe)
    if isinstance(formula, And):
        for part in formula.parts:
            universe = interpret(part, including, universe)
        return universe
    worlds = 0
    for part in formula.parts:
        worlds |= interpret(part, including, universe)
    return worlds
