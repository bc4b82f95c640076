"""A seat's own points in an issue domain, in words."""

import math
from typing import TYPE_CHECKING

import numpy as np

from accord.core.arrays import Floats
from accord.core.briefing import MOST_VALUES, bulleted, examples_in_words, points
from accord.core.capabilities import Part
from accord.core.presentation import in_words
from accord.domains.issues.space import Between, Condition
from accord.domains.issues.utility import Box, Group, Hypercube, Linear, Tabulated

if TYPE_CHECKING:
    from accord.domains.issues.domain import IssueView


def points_in_words(view: "IssueView") -> str:
    utility = view.profile.utility
    if isinstance(utility, Tabulated):
        return examples_in_words(view)
    cap = f", to at most {points(utility.cap)}" if math.isfinite(utility.cap) else ""
    if isinstance(utility, Linear):
        tables = zip(view.parts, utility.tables(view.space), strict=True)
        ranked = sorted(tables, key=lambda each: -np.ptp(each[1]))
        lines = [f"{part.label}: {_worth(part, table, view.seat)}" for part, table in ranked]
        heading = f"Your points add up{cap}. From what matters most to you:"
        return bulleted(heading if len(lines) > 1 else f"Your points{cap}:", lines)
    return _boxes(view, utility, cap)


def _worth(part: Part, table: Floats, seat: int) -> str:
    if not np.ptp(table):
        return f"{points(table[0])}, whatever is agreed"
    if not (part.ordered or part.share):
        best = np.argsort(-table, kind="stable")[:MOST_VALUES].tolist()
        listed = ", ".join(f"{in_words(part.values[n])} gives {points(table[n])}" for n in best)
        return listed + f", and the other {len(table) - len(best):,} no more" * (
            len(table) > len(best)
        )
    values = np.array(part.values, dtype=float)
    if part.share:
        values = part.share.of(seat, values)
    order = np.argsort(values)
    values, table = values[order], table[order]
    slope = (table[-1] - table[0]) / (values[-1] - values[0])
    if part.share and np.allclose(table, slope * values):
        return f"{points(slope)} for each one that you get"
    is_line = np.allclose(table, table[0] + slope * (values - values[0]))
    spread = np.linspace(0, len(table) - 1, 2 if is_line else MOST_VALUES).round().astype(int)
    shown = sorted({*spread.tolist(), int(table.argmax())})
    getting = "getting " * bool(part.share)
    listed = ", ".join(f"{getting}{values[n]:.10g} gives {points(table[n])}" for n in shown)
    return listed + ", and evenly between" * (is_line and len(table) > 2)


def _boxes(view: "IssueView", utility: Hypercube, cap: str) -> str:
    if (terms := _summed(utility.top, 1 / utility.divisor)) is None:
        boxes = sorted(utility.top.boxes(), key=lambda box: -box.pay)
        heading = "Your points are no plain sum. These combinations count, the best paid first:"
        return bulleted(heading, [_when(view, box) for box in boxes])
    terms.sort(key=lambda term: -abs(term[0]))
    lines = [f"{points(pay)} {_when(view, box)}" for pay, box in terms]
    return bulleted(f"Your points add up{cap}:", lines)


def _summed(group: Group, scale: float) -> list[tuple[float, Box]] | None:
    """What each box adds, or None if a group takes the least or greatest of its members."""
    if group.aggregation != "sum" and len(group.members) > 1:
        return None
    terms, scale = [], scale * group.weight
    for each in group.members:
        inner = _summed(each, scale) if isinstance(each, Group) else [(scale * each.pay, each)]
        if inner is None:
            return None
        terms += inner
    return terms


def _when(view: "IssueView", box: Box) -> str:
    if not box.region:
        return "never" if box.excludes else "always"
    conditions = (_condition(view.parts[each.issue], each) for each in box.region)
    return f"{'unless' if box.excludes else 'if'} {' and '.join(conditions)}"


def _condition(part: Part, condition: Condition) -> str:
    if not isinstance(allowed := condition.allowed, Between):
        named = [in_words(value) for value in part.values if value in allowed]
        return f"{part.label} is {' or '.join(named[:MOST_VALUES])}" + " or more of the like" * (
            len(named) > MOST_VALUES
        )
    low, high = in_words(allowed.low), in_words(allowed.high)
    return f"{part.label} is {low}" + f" to {high}" * (low != high)


def forbidden_in_words(view: "IssueView") -> str:
    lines = [_when(view, Box(0, region)) for region in view.space.forbidden]
    return bulleted("A deal is not allowed:", lines)
