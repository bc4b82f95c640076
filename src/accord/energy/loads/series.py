"""Columns of numbers as series, with one for each meter or register where rows name them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import TooLargeError, quote
from accord.energy.loads.dates import distinct
from accord.energy.loads.meanings import FLOWS, has_foreign_unit, meaning_of, unit_of
from accord.energy.loads.numbers import (
    choose_decimal,
    is_gap,
    is_number,
    parse_numbers,
    plain_numbers,
    usual_decimal,
)
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.stamps import Stamps
from accord.energy.loads.table import MAX_CELLS, MAX_COLUMNS, Column, Table
from accord.energy.loads.vocabulary import concepts

_MOST_KINDS = 40
_LISTED = 8


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    heading: str
    meter: str
    chosen: str | None
    """The role that --column gives it."""
    values: Floats
    unit: str | None
    """If its cells give one."""


def pivot(table: Table, stamps: Stamps, source: Source) -> tuple[list[Series], Stamps]:
    """The series that may be loads, and their stamps, oldest first."""
    filled = [column for column in table.columns if column.sample]
    labels = [column for column in filled if _is_label(column, source)]
    ignored = defaultdict(list)

    def is_load(name: str, heading: str, chosen: str | None) -> bool:
        role, reason = (chosen, "--column says so") if chosen else meaning_of(heading)[:2]
        if role == "ignore":
            ignored[reason].append(name)
        return role != "ignore"

    numeric = [column for column in table.columns if column not in labels]
    for column in numeric:
        if not column.sample and column.heading:
            ignored["empty"].append(column.name)
    numeric = [column for column in numeric if column.sample and not _counts_rows(column)]
    loads = [c for c in numeric if is_load(c.name, c.heading, source.chosen_role(c.name))]
    meter, kinds = _keys(labels, stamps, source)
    keys = [*filter(None, [meter]), *kinds]
    rows, groups, stamps = _places(keys, stamps, len(loads), source)
    cells, mark = _with_decimal(loads, numeric, table.delimiter, source)
    found, idle = [], _idle_rows(labels, len(table.lines))
    # Several meters of one site are added up, as the phases of one meter are.
    own_meters = [
        at for at, key in enumerate(keys) if meter and at and "meter" in concepts(key.heading)
    ]
    names = sorted({texts[at] for texts in groups for at in own_meters})
    as_phase = {
        text: f"phase {at}"
        for at, text in enumerate(names)
        if meaning_of(text).role in (None, "total")
    }
    for column, own_cells in zip(loads, cells, strict=True):
        values, unit = parse_numbers(column.name, own_cells, table.lines, mark, source)
        values[idle & np.isnan(values)] = 0
        for texts, members in groups.items():
            said = [text for text in texts[bool(meter) :] if text]
            # A column of units does not speak for a column that has its own.
            said = [text for text in said if not (unit_of(column.heading) and _is_unit(text))]
            name = " ".join([column.name, *(text for text in said if not _is_unit(text))])
            # A meter's name may say that it counts what leaves the site.
            if meter and meaning_of(texts[0]).role in ("export", "generation"):
                said.append(texts[0])
            heading = " : ".join([column.heading, *(as_phase.get(text, text) for text in said)])
            chosen = source.chosen_role(name, *said, *texts[:1], column.name)
            if is_load(name, heading, chosen):
                own = np.full(len(stamps.walls), np.nan)
                own[rows[members]] = values[members]
                found.append(Series(name, heading, texts[0] if meter else "", chosen, own, unit))
    _report(ignored, bool(found), source)
    return found, stamps


def _with_decimal(
    loads: list[Column], numeric: list[Column], delimiter: str, source: Source
) -> tuple[list[pl.Series], str]:
    """The loads' cells, as numbers already if all are plain ones, and their decimal mark."""
    cells, others = [c.cells for c in loads], [c for c in numeric if c not in loads]
    mark = source.options.decimal or usual_decimal(delimiter)
    plain = [numbers for each in cells if (numbers := plain_numbers(each, mark)) is not None]
    has_points = mark == "comma" and any("." in cell for each in others for cell in each.sample)
    if len(plain) == len(cells) and not (cells and has_points):
        cells = plain
    else:
        mark = choose_decimal(cells, [column.cells for column in others], delimiter, source)
    if mark == "comma":
        source.note("Numbers are read with a decimal comma.")
    return cells, mark


def _idle_rows(labels: list[Column], rows: int) -> Bools:
    """Those whose status says that nothing was used, so that an empty cell is no gap."""
    idle = np.zeros(rows, dtype=bool)
    for column in labels:
        if "status" in concepts(column.heading):
            texts, codes = distinct(column.cells)
            idle |= np.array(["nothing" in concepts(text) for text in texts])[codes]
    return idle


def _is_label(column: Column, source: Source) -> bool:
    """Whether it holds text, or the number of a meter."""
    if chosen := source.chosen_role(column.name):
        return chosen == "meter" or not any(map(is_number, column.sample))
    cells = [cell for cell in column.sample if not is_gap(cell)]
    numbers = sum(map(is_number, cells))
    if unit_of(column.heading) or not cells:
        return not numbers and bool(cells)
    found = concepts(column.heading)
    if not all(cell.strip("=\"'").isdigit() for cell in cells):
        return 2 * numbers < len(cells)
    is_long = min(map(len, cells)) > 9 or (len(set(cells)) == 1 and len(cells[0]) > 4)
    names_meter = "meter" in found and not found & {"consumption", "register", "total", *FLOWS}
    return (names_meter or is_long) and column.cells.n_unique() * 20 <= len(column.cells)


def _counts_rows(column: Column) -> bool:
    if unit_of(column.heading) or not all(cell.isdigit() for cell in column.sample):
        return False
    if concepts(column.heading) & {"consumption", "total", *FLOWS}:
        return False
    steps = column.cells.cast(pl.Int64, strict=False).diff().abs()
    return (steps == 1).sum() >= 0.9 * (len(steps) - 1)  # Rows may have been deleted.


def _is_unit(text: str) -> bool:
    return len(text) < 9 and bool(unit_of(text) or has_foreign_unit(text))


def _keys(
    labels: list[Column], stamps: Stamps, source: Source
) -> tuple[Column | None, list[Column]]:
    """The column that names each row's meter, and those that say what its number is."""
    labels = [column for column in labels if source.chosen_role(column.name) != "ignore"]
    labels = [column for column in labels if "status" not in concepts(column.heading)]
    kinds = [column for column in labels if _says_what(column, source)]
    rest = [column for column in labels if column not in kinds]
    if not rest:
        return None, kinds

    def count(keys: list[Column]) -> int:
        cells = {str(at): column.cells for at, column in enumerate(keys)}
        return pl.DataFrame({**cells, "wall": stamps.walls}).n_unique()

    def names_meter(column: Column) -> bool:
        return source.chosen_role(column.name) == "meter" or "meter" in concepts(column.heading)

    meter, told = None, count(kinds)
    # A building has fewer names than its meters have, and so comes first.
    for column in sorted(rest, key=lambda each: (not names_meter(each), each.cells.n_unique())):
        if column.cells.n_unique() > MAX_COLUMNS:
            continue
        if (now := count([*filter(None, [meter]), *kinds, column])) > 1.05 * told:
            told = now
            if meter is None and names_meter(column):
                meter = column
            else:
                kinds.append(column)
    return meter, kinds


def _says_what(column: Column, source: Source) -> bool:
    """Whether its cells are units, directions or quantities, such as "Export" or "Gas usage"."""
    if source.chosen_role(column.name) == "meter" or len(set(column.sample)) > _MOST_KINDS:
        return False
    texts = [text.strip() for text in column.cells.drop_nulls().unique().sort()[:_MOST_KINDS]]
    # Meters whose names say import and export are the two directions of one.
    flows = {meaning_of(text).role for text in texts} >= {"import", "export"}
    is_name = "meter" in concepts(column.heading) and not flows

    def says(text: str) -> bool:
        if _is_unit(text) or (unit_of(text) and not is_name):
            return True
        found, meaning = concepts(text), meaning_of(text)
        is_plain = not (is_name and meaning.label) and "status" not in found
        is_other = meaning.role == "ignore" and found & {"fuel", "reactive"}
        return is_plain and bool(is_other or meaning.role in FLOWS[:-1])

    verdicts = [says(text) for text in texts if text]
    return any(verdicts) and (not is_name or 2 * sum(verdicts) >= len(verdicts))


def _places(
    keys: list[Column], stamps: Stamps, columns: int, source: Source
) -> tuple[Ints, dict[tuple[str, ...], Ints], Stamps]:
    """Each row's place among the times, the rows that share each key, and those times."""
    order = np.arange(len(stamps.walls))[:: -1 if stamps.walls[0] > stamps.walls[-1] else 1]
    if not keys:
        return order, {(): np.arange(len(order))}, stamps.rows(order)
    names = [str(at) for at in range(len(keys))]
    cells = [key.cells.str.strip_chars(" =\"'").fill_null("") for key in keys]
    for at, texts in enumerate(cells):
        if len(units := [text for text in texts.unique() if text]) == 1 and _is_unit(units[0]):
            cells[at] = texts.replace("", units[0])  # The only unit, written on some of the rows.
    time = stamps.walls if stamps.offsets is None else stamps.walls - stamps.offsets
    frame = pl.DataFrame({**dict(zip(names, cells, strict=True)), "time": time})
    frame = frame.with_row_index("row")[order]
    # A time that one meter has twice, as when the clocks go back, stays two times.
    frame = frame.with_columns(turn=pl.col("row").cum_count().over(*names, "time"))
    frame = frame.with_columns(place=(pl.col("time") + pl.col("turn") * 2**34).rank("dense") - 1)
    firsts = frame.unique("place").sort("place")["row"].to_numpy().astype(np.int64)
    grouped = frame.group_by(names).agg("row").sort(names)
    if grouped.height * columns * len(firsts) > MAX_CELLS:
        raise TooLargeError(
            f"{source.name}: its meters and times make more than {MAX_CELLS:,} cells. Export "
            "fewer meters."
        )
    members = (rows.to_numpy().astype(np.int64) for rows in grouped["row"])
    groups = dict(zip(grouped.select(names).rows(), members, strict=True))
    return frame.sort("row")["place"].to_numpy().astype(np.int64), groups, stamps.rows(firsts)


def listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
    return ", ".join(map(quote, names[:_LISTED])) + more


def _report(ignored: dict[str, list[str]], has_loads: bool, source: Source) -> None:
    sentences = [f"Ignored {listed(names)}: {reason}." for reason, names in ignored.items()]
    if not has_loads:
        example = next((names[0] for names in ignored.values()), "NAME")
        raise source.error(
            f"no column holds an electric load. {' '.join(sentences)} To read a column as one, "
            f"give {column_option(example, 'total')}."
        )
    for sentence in sentences:
        source.note(sentence)
