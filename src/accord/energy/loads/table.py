"""Text to a table: the delimiter, the header and the rows that hold readings."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from accord.core.errors import TooLargeError, quote
from accord.energy.loads.dates import is_date, names_time
from accord.energy.loads.numbers import is_gap, is_number
from accord.energy.loads.packed import SEPARATOR, transpose
from accord.energy.loads.source import Source
from accord.energy.loads.units import unit_in_name, without_unit

MAX_COLUMNS = 1000
MAX_ROWS = 600_000
MAX_CELLS = 5_000_000

_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 200
_MAX_LINES_IN_ROW = 5
_LINE = re.compile(r".*\n|.+")
_COMMENT = ("#", "//", "```")
_SUMMARY = re.compile(r"total|sum|average|mean|avg|max|min|peak|count|gesamt", re.I)
_OTHER_UNIT = re.compile(r"[(\[].*[)\]]|\W*|°?[cfk]|[va]|kva(?:rh?)?|m[3³]|therms?|units?", re.I)


class _Row(NamedTuple):
    line: int
    packed: str

    @property
    def cells(self) -> list[str]:
        return self.packed.split(SEPARATOR)

    @property
    def width(self) -> int:
        return self.packed.count(SEPARATOR) + 1

    def cell(self, column: int) -> str:
        cells = self.cells
        return cells[column] if column < len(cells) else ""

    def besides(self, column: int) -> list[str]:
        return [cell for index, cell in enumerate(self.cells) if cell and index != column]

    def has_number_besides(self, column: int) -> bool:
        return any(map(is_number, self.besides(column)))

    @property
    def is_comment(self) -> bool:
        # "#" alone heads a column of row numbers, and "#N/A" is a missing value.
        if not self.packed.startswith(_COMMENT):
            return False
        first = self.cells[0]
        heads_numbers = first == "#" and len(self.cells) > 1
        return not heads_numbers and not is_gap(first)

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Sequence[str]
    unit_label: str = ""  # From a row of units under the header.
    group: str = ""  # From a row of group names over the header.

    @property
    def heading(self) -> str:
        return f"{self.name} [{self.unit_label.strip('()[]')}]" if self.unit_label else self.name


@dataclass(frozen=True)
class Table:
    title: Sequence[str]
    columns: Sequence[Column]
    dated: Column  # The column by which the rows of readings were recognised.
    lines: Sequence[int]
    delimiter: str


class _Layout(NamedTuple):
    delimiter: str
    date_column: int
    numeric_dates: bool

    def is_dated(self, row: _Row) -> bool:
        return is_date(row.cell(self.date_column), numeric=self.numeric_dates)


def read_table(text: str, source: Source) -> Table:
    text = text.replace(SEPARATOR, "\N{REPLACEMENT CHARACTER}")
    layout = _find_layout(text, source)
    try:
        rows = _rows_within_limits(text, layout.delimiter, source)
    except csv.Error as error:
        raise source.error(str(error)) from None
    first = _first_reading(rows, layout)
    title, header, units = _split_heading(rows[:first], layout.date_column)
    body = _readings(rows[first:], rows[:first], header, layout, source)
    names = header.cells if header else [""] * max(row.width for row in body)
    _check_width(body, len(names), source)
    cells = transpose([row.packed for row in body], len(names))
    groups = _groups(title, header, len(names))
    columns = [
        Column(
            " ".join(name.split()) or f"column {index + 1}",
            cells[index],
            units.cell(index) if units else "",
            groups[index],
        )
        for index, name in enumerate(names)
    ]
    lines = [row.line for row in body]
    dated = columns[layout.date_column]
    return Table([str(row) for row in title], columns, dated, lines, layout.delimiter)


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """The rows that hold anything, without the empty cells at their ends."""
    # io.StringIO would copy the whole text, at four bytes a character.
    lines = (match[0] for match in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if reader.line_num - line >= _MAX_LINES_IN_ROW:
                raise csv.Error
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Row(line, SEPARATOR.join(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(
            f"a cell that begins on line {line} does not end. Close its quotation mark, or "
            "remove it."
        ) from None


def _rows_within_limits(text: str, delimiter: str, source: Source) -> list[_Row]:
    """Stops at a limit, before the rest of the file has taken up memory."""
    rows: list[_Row] = []
    cells = 0
    for row in _rows(text, delimiter):
        rows.append(row)
        cells += row.width
        if len(rows) > MAX_ROWS or cells > MAX_CELLS:
            raise _too_large(source)
    return rows


def _too_large(source: Source) -> TooLargeError:
    return TooLargeError(
        f"{source.path}: the table is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
        f"or {MAX_CELLS:,} cells. Save a smaller part of it."
    )


def _find_layout(text: str, source: Source) -> _Layout:
    """The delimiter and column under which the most rows have a date beside a number."""
    declared = re.match(r'"?sep=([^"\n])"?\W*?\n', text, re.I)
    votes: Counter[_Layout] = Counter()
    problem = None
    for delimiter in declared[1] if declared else _DELIMITERS:
        time_named: set[int] = set()
        try:
            for row in islice(_rows(text, delimiter), _SAMPLE_ROWS):
                for index, cell in enumerate(row.cells[:MAX_COLUMNS]):
                    if is_date(cell, numeric=index in time_named):
                        layout = _Layout(delimiter, index, index in time_named)
                        votes[layout] += row.has_number_besides(index)
                    elif len(row.cells) > 1 and names_time(cell):
                        time_named.add(index)
        except csv.Error as error:
            problem = str(error)
    if not votes.total():
        first_line = text.lstrip().partition("\n")[0]
        raise source.error(
            problem
            or f"no readings: no row has a date beside a number (the file begins "
            f"{quote(first_line)}). Export rows such as '2024-03-31 13:00,42.5' under a header, "
            "separated by commas, semicolons or tabs."
        )
    return votes.most_common(1)[0][0]


def _first_reading(rows: Sequence[_Row], layout: _Layout) -> int:
    column = layout.date_column
    first = next(
        index
        for index, row in enumerate(rows)
        if layout.is_dated(row) and row.has_number_besides(column)
    )
    # Rows just above are readings too if only their values, or only their stamps, are faulty.
    while first:
        above = rows[first - 1]
        misdated = above.cell(column)[:1].isdigit() and above.has_number_besides(column)
        if not (layout.is_dated(above) or misdated):
            break
        first -= 1
    return first


def _split_heading(
    rows: Sequence[_Row], date_column: int
) -> tuple[Sequence[_Row], _Row | None, _Row | None]:
    """The title rows, the header and the row of units."""
    wide = [row for row in rows if row.besides(date_column) and len(row.cells) > 1]
    candidates = [row for row in wide if not row.is_comment] or wide
    if not candidates:
        return rows, None, None
    header, units = candidates[-1], None
    if len(candidates) > 1 and _holds_units(header, candidates[-2], date_column):
        header, units = candidates[-2:]
    title = [row for row in rows if row not in (header, units)]
    return title, _Row(header.line, header.packed.lstrip("# ")), units


def _holds_units(row: _Row, above: _Row, date_column: int) -> bool:
    labels = row.besides(date_column)
    if len(above.besides(date_column)) < len(labels):
        return False
    if names_time(row.cell(date_column)) and not names_time(above.cell(date_column)):
        return False
    units = sum(
        bool(_OTHER_UNIT.fullmatch(label))
        or (unit_in_name(label) is not None and not re.search("[a-z]", without_unit(label)))
        for label in labels
    )
    return 2 * units >= len(labels)


def _groups(title: Sequence[_Row], header: _Row | None, width: int) -> list[str]:
    """The name over each column in a two-row header, where a name spans the blanks after it."""
    above = next((row for row in title if header and row.line == header.line - 1), None)
    if above is None or len(above.cells) < 2:
        return [""] * width
    groups = [above.cell(0)]
    for index in range(1, width):
        groups.append(above.cell(index) or groups[-1])
    return groups


def _readings(
    rows: Sequence[_Row],
    heading: Sequence[_Row],
    header: _Row | None,
    layout: _Layout,
    source: Source,
) -> list[_Row]:
    """The dated rows. Another row is skipped only if it cannot be a reading."""
    column = layout.date_column
    repeats = {str(row).lower().lstrip("# ") for row in heading}
    dated = [layout.is_dated(row) for row in rows]
    last = len(rows) - 1 - dated[::-1].index(True)
    skipped = []
    for index, row in enumerate(rows):
        if dated[index] or row.is_comment or str(row).lower().lstrip("\ufeff# ") in repeats:
            continue
        if row.has_number_besides(column):
            is_footer = index > last and not row.cell(column)[:1].isdigit()
            if not (is_footer or _SUMMARY.search(str(row))):
                raise source.error(
                    f"{quote(row.cell(column))} is not a timestamp, but the row has a reading. "
                    "Write it as 2024-03-31 13:00, or remove the row.",
                    row.line,
                )
        elif index < last and header and len(row.cells) >= len(header.cells):
            raise source.error(
                f"{quote(str(row))} looks like a second header, unlike the one on line "
                f"{header.line}. Keep one table in a file.",
                row.line,
            )
        skipped.append(row)
    if skipped:
        more = f" and {len(skipped) - 1} more" if len(skipped) > 1 else ""
        source.note(
            f"Skipped line {skipped[0].line} ({quote(str(skipped[0]), 30)}){more}: no timestamp."
        )
    return [row for row, keep in zip(rows, dated, strict=True) if keep and not row.is_comment]


def _check_width(rows: Sequence[_Row], width: int, source: Source) -> None:
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise _too_large(source)
    for row in rows:
        if row.width > width:
            raise source.error(
                f"the row has {len(row.cells)} cells, ending with {quote(row.cells[-1])}, but the "
                f"header has {width}. Name every column, and put a number that contains the "
                "separator in quotation marks.",
                row.line,
            )
