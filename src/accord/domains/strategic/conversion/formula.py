"""Any issue utility as one tree of sums, minima and maxima, with every factor in its leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from accord.domains.issues.space import Region, Space
from accord.domains.issues.utility import Box, Group, Hypercube, Linear

Operation = Literal["sum", "min", "max"]
_WHEN_NEGATED: dict[Operation, Operation] = {"sum": "sum", "min": "max", "max": "min"}


@dataclass(frozen=True)
class ByValue:
    issue: int
    amounts: tuple[Fraction, ...]
    """By code."""


@dataclass(frozen=True)
class ByRegion:
    region: Region
    amounts: tuple[Fraction, Fraction]
    """Outside the region, and inside."""


@dataclass(frozen=True)
class Fixed:
    amounts: tuple[Fraction]


@dataclass(frozen=True)
class Combined:
    operation: Operation
    members: tuple["Formula", ...]


Leaf = ByValue | ByRegion | Fixed
Formula = Leaf | Combined


def formula_of(utility: Linear | Hypercube, space: Space) -> Formula:
    formula: Formula
    if isinstance(utility, Linear):
        tables = (tuple(map(Fraction, table.tolist())) for table in utility.tables(space))
        formula = Combined("sum", tuple(ByValue(*pair) for pair in enumerate(tables)))
    else:
        formula = _scaled(utility.top, 1 / Fraction(utility.divisor))
    if utility.cap < bounds(formula)[1]:
        return Combined("min", (formula, Fixed((Fraction(utility.cap),))))
    return formula


def _scaled(member: Box | Group, factor: Fraction) -> Formula:
    if isinstance(member, Box):
        pay, nothing = factor * Fraction(member.pay), Fraction(0)
        outside, inside = (pay, nothing) if member.excludes else (nothing, pay)
        return ByRegion(member.region, (outside, inside)) if member.region else Fixed((inside,))
    if not member.members:
        return Fixed((Fraction(0),))
    factor *= Fraction(member.weight)
    operation = _WHEN_NEGATED[member.aggregation] if factor < 0 else member.aggregation
    return Combined(operation, tuple(_scaled(inner, factor) for inner in member.members))


def bounds(formula: Formula) -> tuple[Fraction, Fraction]:
    """No deal's value lies outside them."""
    if not isinstance(formula, Combined):
        return min(formula.amounts), max(formula.amounts)
    lows, highs = zip(*map(bounds, formula.members), strict=True)
    if formula.operation == "sum":
        return sum(lows, Fraction(0)), sum(highs, Fraction(0))
    pick = min if formula.operation == "min" else max
    return pick(lows), pick(highs)


def leaves(formula: Formula) -> Iterator[Leaf]:
    if isinstance(formula, Combined):
        for member in formula.members:
            yield from leaves(member)
    else:
        yield formula
