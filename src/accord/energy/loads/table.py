"""A file's text as a table: its title, its headings, and its cells as text."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import polars as pl

from accord.core.arrays import Ints
from accord.core.errors import TooLargeError
from accord.energy.loads.dates import is_date
from accord.energy.loads.meanings import has_foreign_unit, meaning_of, unit_of
from accord.energy.loads.numbers import is_number
from accord.energy.loads.source import Source
from accord.energy.loads.vocabulary import concepts

MAX_COLUMNS = 1000
MAX_CELLS = 30_000_000
HEAD_ROWS = 200

_SAMPLE_ROWS = 120
_DATE_FORMAT = re.compile(r"(?i)[ymdhs\W]{5,}")
_Row = list[str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """What the user calls it."""
    heading: str
    """The name, with what the rows above and below it add."""
    cells: pl.Series

    @cached_property
    def sample(self) -> list[str]:
        """Some filled cells: the first ones, and others from all over the column."""
        filled = self.cells.drop_nulls()
        # An odd stride meets every kind of row in a table that repeats by twos or by hours.
        spread = filled.gather_every(len(filled) // _SAMPLE_ROWS // 6 * 6 + 1)[:_SAMPLE_ROWS]
        return [text for cell in [*filled[:20], *spread] if (text := cell.strip())]


@dataclass(frozen=True, eq=False)
class Table:
    title: list[str]
    columns: list[Column]
    lines: Ints
    """Each row's line in the file."""
    delimiter: str

    def rows(self, kept: Ints) -> "Table":
        columns = [replace(column, cells=column.cells.gather(kept)) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[kept])


def read_table(text: str, source: Source) -> Table:
    head = text[:2_000_000].split("\n")[: HEAD_ROWS + 50]
    stated = re.fullmatch(r'"?sep=(.)"?\W*', head[0], re.IGNORECASE)
    for delimiter in stated[1] if stated else "\t;|,":
        if sum(map(is_date, _split(head[:1], delimiter)[0][:30])) > 20:
            return read_table(_transposed(text, delimiter, source), source)
        if start := _first_reading(rows := _split(head, delimiter)):
            break
    else:
        raise source.error(
            f"no readings were found in the first {HEAD_ROWS} rows. Each row needs a date, such "
            "as 2024-03-31 13:00, and a number."
        )
    first, dated = start
    title, names, headings = _header(rows[bool(stated) : first], rows[first:], dated)
    if len(names) > MAX_COLUMNS:
        raise TooLargeError(f"{source.name}: past the limit of {MAX_COLUMNS:,} columns.")
    frame = _cells(text, sum(map(len, head[:first])) + first, delimiter, len(names) + 1, source)
    lines = pl.int_range(first + 1, first + 1 + frame.height, eager=True).to_numpy()
    *cells, surplus = frame
    for row in surplus.is_not_null().arg_true():
        if surplus[row].strip() and is_date(cells[dated][row] or "", numeric=True):
            raise source.error(
                f"the row has more cells than the {len(names)} of the header. If its numbers have "
                "decimal commas, save the file with semicolons between the cells.",
                lines[row],
            )
    columns = [Column(*each) for each in zip(names, headings, cells, strict=True)]
    return Table(title, columns, lines, delimiter)


def _transposed(text: str, delimiter: str, source: Source) -> str:
    """For a table with a column for each time."""
    rows = [line.split(delimiter) for line in text.strip().split("\n", MAX_COLUMNS)]
    if (
        len(rows) > MAX_COLUMNS
        or len(rows) * max(map(len, rows)) > MAX_CELLS
        or sum(is_date(row[0]) for row in rows) > 20
    ):
        raise source.error("its first row is of dates. Save it with a row for each time.")
    return "\n".join(map(delimiter.join, zip_longest(*rows, fillvalue="")))


def _split(lines: Sequence[str], delimiter: str) -> list[_Row]:
    def cells(line: str) -> _Row:
        found = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
        return [" ".join(cell.split()) for cell in found]

    return list(map(cells, lines))


def _first_reading(rows: Sequence[_Row]) -> tuple[int, int] | None:
    """The row at which the readings begin, and the column of their dates."""
    for numeric in (False, True):
        places = [_date_place(row, numeric) if len(row) > 1 else None for row in rows]
        counts = Counter(place for place in places if place is not None)
        if not counts:
            continue
        dated, count = counts.most_common(1)[0]
        readings = [index for index, place in enumerate(places) if place == dated]
        if count < sum(any(row) for row in rows[readings[0] :]) / 4:
            continue  # Those were the title's dates.
        numbers = [{at for at, cell in enumerate(rows[i]) if is_number(cell)} for i in readings]
        usual = set().union(*numbers[len(numbers) // 2 :])
        # A title may hold a date too, but seldom above a number, and never right above a reading.
        first = next((i for i, own in zip(readings, numbers, strict=True) if own & usual), None)
        first = readings[-1] if first is None else first
        # A row right above them with a mistyped date is a reading too, and is refused as one.
        while first - 1 in readings or (first and _is_mistyped(rows[first - 1], dated, usual)):
            first -= 1
        if first < HEAD_ROWS:
            return first, dated
    return None


def _is_mistyped(row: _Row, dated: int, numeric: set[int]) -> bool:
    if len(row) <= max([dated, *numeric]) or sum(map(str.isdigit, row[dated])) < 6:
        return False
    return all(is_number(row[at]) for at in numeric - {dated})


def _date_place(row: _Row, numeric: bool) -> int | None:
    dates = (at for at, cell in enumerate(row[:MAX_COLUMNS]) if is_date(cell, numeric=numeric))
    return next(dates, None)


def _header(above: list[_Row], below: list[_Row], dated: int) -> tuple[list[str], _Row, _Row]:
    """The lines of the title, and each column's name and heading."""
    width = max(_width(row) for row in below[:1] + [r for r in below if _is_reading(r, dated)])
    above = [row + [""] * (dated + 1 - len(row)) for row in above if any(row)]
    near = [
        index
        for index in range(len(above))[::-1][:4]
        if _width(above[index]) > 1
        and not any(map(is_date, above[index][: dated + 1]))
        and not _is_comment(above[index], dated)
    ]
    by_time = [index for index in near if _names_time(above[index][dated])]
    main = next(iter(by_time or [i for i in near if not _holds_units(above[i], dated)] or near), -1)
    if main < 0 or (2 * _width(above[main]) < width and not by_time):
        names = [f"column {number}" for number in range(1, width + 1)]
        return list(map(_as_title, above)), names, [""] * width
    width = len(above[main])
    padded = [(row + [""] * width)[:width] for row in above]
    names = [padded[main][0].lstrip("# ") or padded[main][0], *padded[main][1:]]
    stacked = [padded[index] for index in range(max(main - 8, 0), main) if _width(above[index]) > 1]
    under = [padded[index] for index in near if index > main]
    groups = [_spanned(row, dated) for row in stacked]
    headings = []
    for at, name in enumerate(padded[main]):
        is_shared = padded[main].count(name) > 1 and at != dated
        extra = [row[at] for row in groups if at != dated and (is_shared or _qualifies(row[at]))]
        lower = [row[at] for row in under if at != dated]
        headings.append(" ".join(filter(None, [*(f"{e}:" for e in extra if e), names[at], *lower])))
        if is_shared or not name:
            names[at] = headings[at]
    names = [
        name if name and names.count(name) == 1 else f"column {number}"
        for number, name in enumerate(names, 1)
    ]
    return list(map(_as_title, above[:main])), names, headings


def _as_title(row: _Row) -> str:
    """A lone W is a unit in a cell of its own, and brackets keep it one."""
    return " ".join(f"({cell})" if cell in ("W", "J") else cell for cell in row if cell)


def _width(row: _Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _is_reading(row: _Row, dated: int) -> bool:
    return len(row) > dated and is_date(row[dated], numeric=True)


def _is_comment(row: _Row, dated: int) -> bool:
    return row[0].startswith("#") and not _names_time(row[dated])


def _names_time(cell: str) -> bool:
    return bool(concepts(cell) & {"time", "start", "end"}) and not _DATE_FORMAT.fullmatch(cell)


def _holds_units(row: _Row, dated: int) -> bool:
    return all(_is_unit(cell) for at, cell in enumerate(row) if cell and at != dated)


def _is_unit(cell: str) -> bool:
    return len(cell) < 9 and not cell[0].isdigit() and bool(unit_of(cell) or has_foreign_unit(cell))


def _spanned(row: _Row, dated: int) -> _Row:
    """A merged cell is saved in its first column only."""
    cells = list(row)
    if sum(map(bool, row[dated + 1 :])) > 1:
        for at in range(dated + 2, len(cells)):
            cells[at] = cells[at] or cells[at - 1]
    return cells


def _qualifies(cell: str) -> bool:
    """Whether a cell above a heading says what the column holds, and nothing else."""
    if not cell:
        return False
    meaning = meaning_of(cell)
    is_flow = meaning.role in ("import", "export", "generation") and not meaning.label
    return is_flow or _is_unit(cell) or ("fuel" in concepts(cell) and len(cell.split()) < 3)


def _cells(text: str, start: int, delimiter: str, width: int, source: Source) -> pl.DataFrame:
    body = text[start:].encode(errors="replace")
    if body.count(b"\n") * (width - 1) > MAX_CELLS:
        raise TooLargeError(
            f"{source.name}: past the limit of {MAX_CELLS:,} cells. Export fewer days or columns."
        )
    # An inch mark in a remark opens no quotation.
    is_quoted = b'"' in body and re.search(rb'(?m)(?:^|%b)"' % re.escape(delimiter.encode()), body)
    header = delimiter.join(map(str, range(width))).encode()
    try:
        return pl.read_csv(
            b"\n".join([header, body]),
            separator=delimiter,
            quote_char='"' if is_quoted else None,
            infer_schema=False,
            null_values=[""],
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError:
        odd = (at for at, line in enumerate(text.split("\n"), 1) if line.count('"') % 2)
        raise source.error(
            "a quotation does not end where its cell does. Correct the quotation marks.",
            next(odd, None),
        ) from None
