"""Cells to numbers: decimal marks, thousands separators, gaps and trailing units."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import quote
from accord.energy.loads.options import Decimal
from accord.energy.loads.source import Source
from accord.energy.loads.units import UNITS

# Far above any reading, even in joules, and far below what would overflow a sum.
_LARGEST = 1e18
# What loggers write for a missing reading.
_SENTINELS = (-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999)
_GAP = re.compile(r"|[-–—.?]+|n[/.]?a\.?|nan|null|none|missing|no data|#[a-z/0]+[!?]?", re.I)  # noqa: RUF001


def _pattern(mark: str, separator: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{separator} ']\d{{3}})+)"
    digits = rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    return re.compile(rf"({digits}) ?({'|'.join(UNITS)})?", re.I | re.A)


_NUMBER: dict[Decimal, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
# Most columns hold only such numbers, and are read several times faster for it.
_SIMPLE = {
    "point": re.compile(r"[0-9]{1,15}(?:\.[0-9]*)?"),
    "comma": re.compile(r"[0-9]{1,15}(?:,[0-9]*)?"),
}
# Whole numbers and the likes of 12.345 fit both marks, and a file may hold millions of them.
_PROVES_NOTHING = re.compile(r"[0-9]*|[1-9][0-9]{0,2}[.,][0-9]{3}")
_TO_FLOAT = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}


def is_gap(cell: str) -> bool:
    return _GAP.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return bool(_marks_that_fit(cell))


def choose_decimal(
    columns: Sequence[Sequence[str]],
    other_columns: Sequence[Sequence[str]],
    lines: Sequence[int],
    delimiter: str,
    source: Source,
) -> Decimal:
    """The decimal mark of the load columns. Other columns count where these leave it open."""
    proof = _proof(columns, lines)
    if proof is None:
        if not any(_numbers_with(".,", columns, lines)):
            return "point"
        proof = None if source.options.decimal else _proof(other_columns, lines)
        if proof is None:
            return source.options.decimal or _conventional(columns, lines, delimiter, source)
    mark, evidence = proof
    source.overrule("decimal", mark, evidence)
    return mark


def parse_numbers(
    name: str, cells: Sequence[str], lines: Sequence[int], mark: Decimal, source: Source
) -> tuple[NDArray[np.float64], list[str | None]]:
    """A column's values, with NaN for a gap, and the unit written in each cell."""
    pattern, to_float = _NUMBER[mark], _TO_FLOAT[mark]
    if all(map(_SIMPLE[mark].fullmatch, cells)):
        simple = cells if mark == "point" else (cell.replace(",", ".") for cell in cells)
        return np.fromiter(map(float, simple), np.float64, len(cells)), [None] * len(cells)
    values: list[float] = []
    units: list[str | None] = []
    for line, cell in zip(lines, cells, strict=True):
        match = pattern.fullmatch(_plain(cell))
        if match and abs(value := float(match[1].translate(to_float))) < _LARGEST:
            values.append(value)
            units.append(match[2] and UNITS[match[2].lower()])
        elif is_gap(cell):
            values.append(math.nan)
            units.append(None)
        else:
            cause = "is too large to be a load" if match else "is not a number"
            if not match and is_number(cell):
                cause = f"does not fit the decimal {mark} of the file's other numbers"
            raise source.error(
                f"{quote(cell)} in column {quote(name)} {cause}. Correct it, or empty the cell "
                "and fill it with --gaps interpolate.",
                line,
            )
    numbers = np.array(values)
    numbers[np.isin(numbers, _SENTINELS)] = math.nan
    return numbers, units


def _plain(cell: str) -> str:
    if cell.isascii():
        return cell
    if any(char.isdigit() and not char.isdecimal() for char in cell):
        return cell  # Normalising would turn a footnote mark into one more digit.
    normal = unicodedata.normalize("NFKC", cell)
    return normal.replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _marks_that_fit(cell: str) -> list[Decimal]:
    plain = _plain(cell)
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(plain)]


def _proof(columns: Iterable[Sequence[str]], lines: Sequence[int]) -> tuple[Decimal, str] | None:
    for column in columns:
        for cell in filterfalse(_PROVES_NOTHING.fullmatch, column):
            if len(marks := _marks_that_fit(cell)) == 1:
                line = lines[column.index(cell)]
                return marks[0], f"{quote(cell)} on line {line} fits only a decimal {marks[0]}"
    return None


def _numbers_with(
    marks: str, columns: Iterable[Sequence[str]], lines: Sequence[int]
) -> Iterator[tuple[int, str]]:
    for column in columns:
        for mark in marks:
            for line, cell in zip(lines, column, strict=True):
                if mark in cell and is_number(cell):
                    yield line, cell


def _conventional(
    columns: Iterable[Sequence[str]], lines: Sequence[int], delimiter: str, source: Source
) -> Decimal:
    unusual = "." if delimiter == ";" else ","
    for line, cell in _numbers_with(unusual, columns, lines):
        raise source.error(
            f"the {unusual!r} in {quote(cell)} may be a decimal mark or a thousands separator, "
            "and no other number shows which. Give --decimal point or --decimal comma.",
            line,
        )
    return "comma" if delimiter == ";" else "point"
