"""Cells to numbers: decimal marks, thousands separators, gaps and trailing units."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import quote
from accord.energy.loads.options import Decimal
from accord.energy.loads.source import Source
from accord.energy.loads.units import UNITS

# Far above any reading, even in joules, and far below what would overflow a sum.
_LARGEST = 1e18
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
        doubtful = [
            (line, cell)
            for column in columns
            for line, cell in zip(lines, column, strict=True)
            if ("." in cell or "," in cell) and is_number(cell)
        ]
        if not doubtful:
            return "point"
        proof = None if source.options.decimal else _proof(other_columns, lines)
        if proof is None:
            return source.options.decimal or _conventional(doubtful, delimiter, source)
    mark, evidence = proof
    source.overrule("decimal", mark, evidence)
    return mark


def parse_numbers(
    name: str, cells: Sequence[str], lines: Sequence[int], mark: Decimal, source: Source
) -> tuple[NDArray[np.float64], list[str | None]]:
    """A column's values, with NaN for a gap, and the unit written in each cell."""
    pattern, to_float = _NUMBER[mark], _TO_FLOAT[mark]
    if all(map(_SIMPLE[mark].fullmatch, cells)):
        simple = [cell.replace(",", ".") for cell in cells]
        return np.array(simple, dtype=np.float64), [None] * len(cells)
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
    return np.array(values), units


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
        for line, cell in zip(lines, column, strict=True):
            if not cell.isdecimal() and len(marks := _marks_that_fit(cell)) == 1:
                return marks[0], f"{quote(cell)} on line {line} fits only a decimal {marks[0]}"
    return None


def _conventional(doubtful: list[tuple[int, str]], delimiter: str, source: Source) -> Decimal:
    unusual = "." if delimiter == ";" else ","
    for line, cell in doubtful:
        if unusual in cell:
            raise source.error(
                f"the {unusual!r} in {quote(cell)} may be a decimal mark or a thousands separator, "
                "and no other number shows which. Give --decimal point or --decimal comma.",
                line,
            )
    return "comma" if delimiter == ";" else "point"
