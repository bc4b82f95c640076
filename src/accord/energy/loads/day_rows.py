"""A table with a row for each day and a column for each time, turned to a row for each reading."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from accord.energy.loads.dates import TIME_OF_DAY, is_date
from accord.energy.loads.meanings import unit_of
from accord.energy.loads.numbers import is_number
from accord.energy.loads.source import Source
from accord.energy.loads.table import Column, Table
from accord.energy.loads.vocabulary import concepts

_FEWEST_TIMES = 23
_TIME = re.compile(rf"(?i){TIME_OF_DAY}(?: ?[-\u2013] ?{TIME_OF_DAY})?|\d\d?-\d\d?|\d{{1,4}}")


def unfolded(table: Table, source: Source) -> Table:
    """The table itself if it is laid out otherwise."""
    families = defaultdict(list)
    for column in table.columns:
        if times := _TIME.findall(column.heading):
            rest = re.sub(r"[\d\s_]+|\b[ab]$", " ", column.heading.replace(times[0], " ", 1))
            if not column.sample or any(map(is_number, column.sample)):
                families[rest.strip()].append((times[0], column))
    heading, family = max(families.items(), key=lambda item: len(item[1]), default=("", []))
    if len(family) < _FEWEST_TIMES or any(map(_varies_in_time, table.columns)):
        return table
    source.note("Each row is a day, with a column for each interval.")
    inside = range(table.columns.index(family[0][1]), table.columns.index(family[-1][1]) + 1)
    beside = [
        column
        for at, column in enumerate(table.columns)
        if at not in inside and _describes_day(column, source)
    ]
    days, slots = np.divmod(np.arange(len(table.lines) * len(family)), len(family))
    values = pl.concat([column.cells for _, column in family]).gather(
        slots * len(table.lines) + days
    )
    labels = pl.Series([re.sub(r"^(\d\d?)-(\d\d?)$", r"\1:00-\2:00", time) for time, _ in family])
    # Only a day on which the clocks go back fills the columns of its extra hour.
    kept = np.flatnonzero(values.str.strip_chars().fill_null("").ne("").to_numpy())
    unit = re.sub(r"(?i)\b(?:h|hh|he|hr|hour|p|v|t|q|interval|period)\b", "", heading).strip()
    rows = replace(table, columns=beside).rows(days[kept])
    time = Column("time", "time", labels.gather(slots[kept]))
    value = Column("value", f"value {unit}".strip(), values.gather(kept))
    return replace(rows, columns=[*rows.columns, time, value])


def _varies_in_time(column: Column) -> bool:
    """Whether rows have their own times of day, so that numbered columns must be meters."""
    if not ("time" in concepts(column.heading) or any(map(is_date, column.sample[:5]))):
        return False
    times = {found[0] for cell in column.sample if (found := re.search(r"\d\d?:\d\d", cell))}
    return len(times) > 3 and not concepts(column.heading) & {"status", "extreme"}


def _describes_day(column: Column, source: Source) -> bool:
    """A date, a meter or a unit. Other numbers beside the readings are their sums and extremes."""
    found = concepts(column.heading)
    if source.chosen_role(column.name) == "meter" or not any(map(is_number, column.sample)):
        return True
    is_whole = all(cell.isdigit() for cell in column.sample) and not unit_of(column.heading)
    return is_whole and not found & {"total", "extreme"} and bool(found & {"time", "meter"})
