"""Cells to numbers: decimal marks, thousands separators, gaps and trailing units."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from accord.core.arrays import Floats, Ints
from accord.core.errors import quote
from accord.energy.loads.source import Source
from accord.energy.loads.units import UNITS, is_power, kwh_per_reading

# Far above any reading, even in joules, and far below what would overflow a sum.
_LARGEST = 1e18
# What loggers write for a missing reading.
_SENTINELS = (-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999)
_GAP = (
    r"(?i)^(?:[-\u2013\u2014.?]*|n[/.]?a\.?|nan|null|none|missing|no data|unavailable|unknown"
    r"|#[a-z/0]+[!?]?)$"
)
_PLAIN = {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u2212": "-", "\u2019": "'"}
_PLAIN |= {chr(0xFF00 + code): chr(0x20 + code) for code in range(11, 26)}  # Full-width digits.
_SEPARATOR = {"point": ",", "comma": "."}


def _pattern(mark: str, separator: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{separator} '][0-9]{{3}})+)"
    digits = rf"[+-]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:e[+-]?[0-9]+)?"
    return rf"(?i)^({digits}) ?({'|'.join(UNITS)})?$"


_NUMBER = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ANY_NUMBER = re.compile(_pattern(".,", ".,"))
_TO_PLAIN = str.maketrans(_PLAIN)


def is_number(cell: str) -> bool:
    return _ANY_NUMBER.match(cell.translate(_TO_PLAIN).strip(" =\"'")) is not None


def is_gap(cell: str) -> bool:
    return re.match(_GAP, cell) is not None


def _cleaned(cells: pl.Series) -> pl.Series:
    return cells.str.replace_many(_PLAIN).str.strip_chars(" \t=\"'")


def usual_decimal(delimiter: str) -> str:
    return "comma" if delimiter == ";" else "point"


def choose_decimal(
    loads: Sequence[pl.Series], others: Sequence[pl.Series], delimiter: str, source: Source
) -> str:
    """The decimal mark of the load columns. Other columns count where these leave it open."""
    usual, given = usual_decimal(delimiter), source.options.decimal
    texts = _cleaned(pl.concat([cells.unique() for cells in loads])).drop_nulls()
    for evidence in [texts] + [_cleaned(cells[:5000]) for cells in others if not given]:
        fits = {mark: evidence.str.contains(pattern) for mark, pattern in _NUMBER.items()}
        proofs = {
            mark: evidence.filter(fits[mark] & (fits["point"] ^ fits["comma"])) for mark in fits
        }
        mark = max(proofs, key=lambda each: len(proofs[each]))
        if len(proofs[mark]):
            example = quote(proofs[mark].min())
            source.overrule("decimal", mark, f"{example} fits only a decimal {mark}")
            return mark
    unusual = texts.filter(texts.str.contains(rf"[0-9][{_SEPARATOR[usual]}][0-9]"))
    if len(unusual) and not given:
        source.ask(
            f"the {_SEPARATOR[usual]!r} in {quote(unusual.min())} may be a decimal mark or a "
            "thousands separator, and no other number shows which. Give --decimal point or "
            "--decimal comma."
        )
    return given or usual


def plain_numbers(cells: pl.Series, mark: str) -> pl.Series | None:
    """The numbers, if every filled cell is a plain one. Most columns are, and skip the patterns."""
    if mark == "comma":
        if cells.str.contains(".", literal=True).any():
            return None
        cells = cells.str.replace(",", ".", literal=True)
    numbers = cells.cast(pl.Float64, strict=False)
    is_plain = numbers.null_count() == cells.null_count() and (numbers.abs() < _LARGEST).all()
    return numbers if is_plain else None


def parse_numbers(
    name: str, cells: pl.Series, lines: Ints, mark: str, source: Source
) -> tuple[Floats, str | None]:
    """A column's values, with NaN for a gap, and their unit if the cells give one."""
    unit = None
    if cells.dtype == pl.Float64:
        values = cells.to_numpy(writable=True)
    else:
        cells = _cleaned(cells).fill_null("")
        digits, units = cells.str.extract_groups(_NUMBER[mark]).struct.unnest()
        digits = digits.str.replace_all(f"[{_SEPARATOR[mark]} ']", "").str.replace(",", ".")
        values = digits.cast(pl.Float64).to_numpy(writable=True)
        bad = ~(np.abs(values) < _LARGEST) & ~cells.str.contains(_GAP).to_numpy()
        if bad.any():
            cell = cells[int(bad.argmax())]
            cause = f"does not fit the decimal {mark} of the file's other numbers"
            if not is_number(cell) or not np.isnan(values[bad.argmax()]):
                cause = "is too large to be a load" if is_number(cell) else "is not a number"
            source.ask(
                f"{quote(cell)} in column {quote(name)} {cause}. Correct it, or empty the cell.",
                lines[bad.argmax()],
            )
            values[bad] = np.nan
        unit = _in_one_unit(name, values, units.str.to_lowercase(), source)
    if (values < _SENTINELS[0] + 1).any():
        marked = np.isin(values, _SENTINELS)
        # Among other large exports, -999 W is a reading.
        if not (values[~marked] < _SENTINELS[0] / 2).any():
            values[marked] = np.nan
    return values, unit


def _in_one_unit(name: str, values: Floats, units: pl.Series, source: Source) -> str | None:
    """Dashboards write "950 W" above "1.2 kW". This rescales `values` to one of their units."""
    written = sorted(UNITS[unit] for unit in units.drop_nulls().unique())
    if len(written) > 1:
        is_bare = units.is_null().to_numpy() & (np.abs(values) > 0)
        if len(set(map(is_power, written))) > 1 or is_bare.any():
            source.ask(
                f"the cells of {quote(name)} mix {' and '.join(written)}"
                f"{', and some have no unit' * bool(is_bare.any())}. Write them all in one unit."
            )
        sizes = {u.lower(): kwh_per_reading(u, 1) / kwh_per_reading(written[0], 1) for u in written}
        values *= units.replace_strict(sizes, default=1.0).to_numpy()
    return next(iter(written), None)
