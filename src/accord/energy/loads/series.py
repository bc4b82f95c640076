"""Load columns to kWh per interval, with nothing counted twice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import InputError, quote
from accord.energy.loads.columns import assign_roles, chosen_role, column_option
from accord.energy.loads.dates import HOUR
from accord.energy.loads.names import says_register, says_total, subject
from accord.energy.loads.numbers import choose_decimal, is_gap, parse_numbers
from accord.energy.loads.options import USES, Role
from accord.energy.loads.registers import counts_up, mostly_rises
from accord.energy.loads.source import Source
from accord.energy.loads.table import Column, Table
from accord.energy.loads.timeline import Timeline, describe_span
from accord.energy.loads.units import (
    UNITS,
    is_power,
    kwh_per_reading,
    scales_unit,
    unit_in_name,
    unit_in_title,
)

_UNIT_COLUMNS = {"unit", "units", "uom", "unit of measure", "unit of measurement", "einheit"}


@dataclass(frozen=True, eq=False)
class Series:
    column: Column
    role: Role
    kwh: NDArray[np.float64]  # In the timeline's order, with NaN for a gap.
    states_power: bool


def read_series(
    table: Table, columns: Sequence[Column], timeline: Timeline, source: Source
) -> list[Series]:
    unit_column = next(
        (c for c in columns if c.name.lower().replace("_", " ") in _UNIT_COLUMNS), None
    )
    loads = assign_roles([column for column in columns if column is not unit_column], source)
    used = [column for column, _ in loads]
    unused = [column.cells for column in columns if column not in used]
    mark = choose_decimal([c.cells for c in used], unused, table.lines, table.delimiter, source)
    if mark == "comma":
        source.note("Numbers have a decimal comma.")

    series = []
    for column, role in loads:
        values, in_cells = parse_numbers(column.name, column.cells, table.lines, mark, source)
        units = _stated_units(column, in_cells, unit_column, table, source)
        states_power = units is not None and all(map(is_power, set(units)))
        units = units or [_unstated_unit(column, used, timeline.step, source)] * len(values)
        sizes = {unit: kwh_per_reading(unit, timeline.step / HOUR) for unit in set(units)}
        kwh = values * np.array([sizes[unit] for unit in units])
        series.append(Series(column, role, kwh[timeline.rows], states_power))

    series = _without_registers(series, source)
    kept = _one_total([one for one in series if one.role == "total"], source)
    for use in USES:
        kept += _without_overlap([one for one in series if one.role == use], source)
    _note_roles(kept, source)
    return kept


def _stated_units(
    column: Column,
    in_cells: Sequence[str | None],
    unit_column: Column | None,
    table: Table,
    source: Source,
) -> list[str] | None:
    """Each row's unit, from the statement that is nearest to the number."""
    written = {unit for unit in in_cells if unit}
    if scales_unit(column.heading):
        return [_unit_for_multiple(column.heading, source)] * len(in_cells)
    if unit := unit_in_name(column.heading):
        around, place = [unit] * len(in_cells), "the header"
    elif unit_column and any(unit_column.cells):
        around, place = _unit_column(unit_column, table.lines, source), "the unit column"
    elif written:
        around, place = [min(written)] * len(in_cells), "the cells"
        for line, cell, unit in zip(table.lines, column.cells, in_cells, strict=True):
            if len(written) > 1 and unit is None and not is_gap(cell):
                raise source.error(
                    f"{quote(cell)} has no unit, and the other cells of {quote(column.name)} have "
                    "several. Add its unit.",
                    line,
                )
    elif scaled := next(filter(_scales_readings, table.title), None):
        return [_unit_for_multiple(scaled, source)] * len(in_cells)
    elif unit := unit_in_title(table.title):
        around, place = [unit] * len(in_cells), "the title"
    else:
        return None
    units = [near or far for near, far in zip(in_cells, around, strict=True)]
    stated = " and ".join(sorted(set(units)))
    place = "the cells" if written else place
    source.note(f"Readings are in {stated}, according to {place}.")
    source.overrule("unit", stated, f"the file says {stated}")
    return units


def _scales_readings(title_line: str) -> bool:
    # "Contract: 1000 kW" is a quantity; "Load in 1000 kW" is the unit of the readings.
    return scales_unit(title_line) and bool(re.search(r"\b(?:in|units?)\b", title_line, re.I))


def _unit_for_multiple(statement: str, source: Source) -> str:
    # "kW x 10" may mean that the numbers were multiplied, or that they have to be.
    if not source.options.unit:
        raise source.error(
            f"{quote(statement)} gives a multiple of a unit. Give the --unit that the numbers are "
            "in, such as --unit MW for thousands of kW, or export them without a factor."
        )
    source.note(f"{quote(statement)} is read as {source.options.unit}, according to --unit.")
    return source.options.unit


def _unit_column(column: Column, lines: Sequence[int], source: Source) -> list[str]:
    known = {cell: None if scales_unit(cell) else unit_in_name(cell) for cell in set(column.cells)}
    if "" in known and len(known) == 2:
        known[""] = known[max(known)]  # The only unit, written on some of the rows.
    units = []
    for line, cell in zip(lines, column.cells, strict=True):
        if (unit := known[cell]) is None:
            raise source.error(
                f"{quote(cell)} in column {quote(column.name)} is not a unit of electric load. "
                f"Use one of {', '.join(UNITS.values())}.",
                line,
            )
        units.append(unit)
    return units


def _unstated_unit(column: Column, loads: Sequence[Column], step: int, source: Source) -> str:
    if source.options.unit:
        source.note(f"Readings without a unit are in {source.options.unit}, according to --unit.")
        return source.options.unit
    beside = {unit for other in loads if (unit := unit_in_name(other.heading))}
    if len(beside) == 1:
        source.note(f"{quote(column.name)} has no unit and takes that of the other loads.")
        return beside.pop()
    if step == HOUR and beside <= {"kW", "kWh"}:
        source.note("Hourly readings without a unit are taken as kW, which equals kWh.")
        return "kWh"
    raise source.error(
        f"column {quote(column.name)} has a reading every {describe_span(step)} but no unit, so "
        "its energy is ambiguous. Give --unit kW for average power or --unit kWh for energy per "
        "interval."
    )


def _without_registers(series: list[Series], source: Source) -> list[Series]:
    """Drop a meter's running total if consumption stands beside it; otherwise refuse it."""
    registers = [one for one in series if _is_register(one, source)]
    kept = [one for one in series if one not in registers]
    for register in registers:
        column = register.column
        if not any(_stands_in_for(one, register) for one in kept):
            doubt = f" If it is consumption, give {column_option(column, register.role)}."
            raise source.error(
                f"column {quote(column.name)} looks like a cumulative meter register: its values "
                f"keep rising, apart from any resets. Export the use per interval, or give "
                f"{column_option(column, 'ignore')}.{'' if says_register(column) else doubt}"
            )
        source.note(f"Ignored {quote(column.name)}: a cumulative meter register.")
    return kept


def _stands_in_for(series: Series, register: Series) -> bool:
    # Cooling is no substitute for a register of the fans, though both are HVAC.
    same_load = series.role == "total" or subject(series.column) == subject(register.column)
    return series.role == register.role and same_load


def _is_register(series: Series, source: Source) -> bool:
    readings = series.kwh[~np.isnan(series.kwh)]
    if says_register(series.column):
        return mostly_rises(readings)
    rising = not series.states_power and counts_up(readings)
    if rising and chosen_role(series.column, source):
        source.note(
            f"{quote(series.column.name)} keeps rising like a cumulative meter register, but is "
            "read as consumption because of --column."
        )
        return False
    return rising


def _one_total(totals: list[Series], source: Source) -> list[Series]:
    """The column that most plainly is the total. Its equals must agree with it."""

    def plainness(total: Series) -> tuple[bool, ...]:
        return (
            chosen_role(total.column, source) is not None,
            not np.isnan(total.kwh).all(),
            says_total(total.column),
        )

    if not totals:
        return []
    best = max(totals, key=plainness)
    for rival in totals:
        if rival is best:
            continue
        if plainness(rival) == plainness(best) and not _agree(best.kwh, rival.kwh):
            raise source.error(
                f"columns {quote(best.column.name)} and {quote(rival.column.name)} could each be "
                f"the total, and they differ. Give {column_option(rival.column, 'ignore')}, or "
                "the same for the other."
            )
        source.note(f"Ignored {quote(rival.column.name)}: {quote(best.column.name)} is the total.")
    return [best]


def _without_overlap(parts: list[Series], source: Source) -> list[Series]:
    """The columns of one use, less any that repeat or add up the others."""
    kept: list[Series] = []
    for part in parts:
        twin = next((one for one in kept if subject(one.column) == subject(part.column)), None)
        if twin and _agree(twin.kwh, part.kwh):
            source.note(f"Ignored {quote(part.column.name)}: it repeats {quote(twin.column.name)}.")
        elif twin and not chosen_role(part.column, source):
            raise _overlap(part, f"may measure the same as {quote(twin.column.name)}", source)
        else:
            kept.append(part)
    for whole in kept:
        rest = [one.kwh for one in kept if one is not whole]
        covers_use = says_total(whole.column) or subject(whole.column) == "hvac"
        if not rest or not covers_use or chosen_role(whole.column, source):
            continue
        others = np.sum(rest, axis=0)
        if _agree(whole.kwh, others):
            source.note(f"Ignored {quote(whole.column.name)}: it adds up other columns.")
            return [one for one in kept if one is not whole]
        if not (whole.kwh < 0.99 * others).any():
            raise _overlap(whole, f"may include the other {whole.role} columns", source)
    return kept


def _overlap(series: Series, doubt: str, source: Source) -> InputError:
    return source.error(
        f"column {quote(series.column.name)} {doubt}. Give "
        f"{column_option(series.column, series.role)} to add it to the rest, or --column "
        "NAME=ignore for each column that is counted twice."
    )


def _agree(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    both = ~np.isnan(first + second)
    return bool(both.any()) and np.allclose(first[both], second[both], rtol=0.005, atol=0.005)


def _note_roles(series: Sequence[Series], source: Source) -> None:
    for role in (*USES, "total"):
        if names := [quote(one.column.name) for one in series if one.role == role]:
            source.note(f"{role}: {' + '.join(names)}.")
    roles = {one.role for one in series}
    if roles == {"total"}:
        source.note("There is only a total, so all of it counts as other.")
    elif "total" in roles:
        source.note("Other is the total less HVAC, lights and equipment.")
