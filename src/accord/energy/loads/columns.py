"""Which columns hold loads, and the use that each goes to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from accord.core.errors import quote
from accord.energy.loads.names import (
    Meaning,
    may_identify,
    may_stand_for_total,
    meaning_of,
    names_use,
)
from accord.energy.loads.numbers import is_gap, is_number
from accord.energy.loads.options import COLUMN_HINT, Role
from accord.energy.loads.source import Source
from accord.energy.loads.table import Column
from accord.energy.loads.units import unit_in_name


def assign_roles(columns: Sequence[Column], source: Source) -> list[tuple[Column, Role]]:
    """The load columns with their roles. The notes name the rest."""
    for name in source.options.columns:
        if not any(_is_called(column, name) for column in columns):
            source.note(f"--column {quote(name)} is not applied: the file has no such load column.")
    meanings = [_meaning(column, source) for column in columns]
    roles = [meaning.role for meaning in meanings if meaning.role != "ignore"]
    complete = {"total", "hvac", "lights", "equipment"} <= set(roles)

    loads: list[tuple[Column, Role]] = []
    ignored = defaultdict(list)
    for column, (role, reason) in zip(columns, meanings, strict=True):
        if role is None and len(roles) == 1 and not reason and may_stand_for_total(column):
            role = "total"
        if role is None and (not complete or (reason and names_use(column))):
            doubt = "whether they are an electric load" if reason else "of what"
            raise source.error(
                f"column {quote(column.name)} holds numbers, but its name does not say {doubt}. "
                f"Give {column_option(column)}, where {COLUMN_HINT}."
            )
        if role is None:
            ignored["unknown, and the total covers it"].append(quote(column.name))
        elif role == "ignore":
            ignored[reason].append(quote(column.name))
        else:
            loads.append((column, role))
    left_out = [f"Ignored {', '.join(names)}: {reason}." for reason, names in ignored.items()]
    if not loads:
        raise source.error(
            f"no column holds an electric load. {' '.join(left_out)} To read one, give "
            f"--column NAME=USE, where {COLUMN_HINT}."
        )
    for sentence in left_out:
        source.note(sentence)
    return loads


def chosen_role(column: Column, source: Source) -> Role | None:
    """The role that --column gives it."""
    chosen = source.options.columns.items()
    return next((role for name, role in chosen if _is_called(column, name)), None)


def column_option(column: Column, role: str = "USE") -> str:
    return f"--column {f'{column.name}={role}'!r}"


def _is_called(column: Column, name: str) -> bool:
    """A name may be given in any letter case, and without what follows it in brackets."""
    full = column.name.casefold()
    return " ".join(name.casefold().split()) in (full, re.split(r" ?[(\[]", full)[0])


def _meaning(column: Column, source: Source) -> Meaning:
    if role := chosen_role(column, source):
        return Meaning(role, "--column says so")
    meaning = meaning_of(column)
    if meaning.role == "ignore":
        return meaning
    filled = [cell for cell in dict.fromkeys(column.cells) if not is_gap(cell)]
    if meaning.role not in (None, "total"):
        # A use whose cells are empty or faulty is reported later, not dropped here.
        is_text = filled and not any(re.search(r"\d", cell) for cell in filled)
        return Meaning("ignore", "text") if is_text else meaning
    if not any(map(is_number, filled)):
        stated = meaning.role == "total" and unit_in_name(column.heading)
        return meaning if stated else Meaning("ignore", "text" if filled else "empty")
    if len(filled) == 1 and filled[0].isdecimal() and may_identify(column):
        return Meaning("ignore", "an identifier")
    if meaning.role is None and unit_in_name(column.heading) is None and _counts_rows(column):
        return Meaning("ignore", "row numbers")
    return meaning


def _counts_rows(column: Column) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in column.cells):
        return False
    steps = [b - a for a, b in pairwise(map(int, column.cells))]
    return max(steps.count(1), steps.count(-1)) >= 0.9 * len(steps)  # Rows may have been deleted.
