"""JSON records, whether on a line each or in one list, with the place of each for messages."""

import json
import re
from collections.abc import Iterator
from typing import Any

from accord.core.errors import InputError, quote
from accord.core.files import MAX_NESTING, StrPath, check_nesting, unique_fields

MAX_FILE_BYTES = 500_000_000

Row = tuple[str, dict[str, Any]]
"""A record's place and its fields."""

_GAP = re.compile(r"\s*")
_DECODER = json.JSONDecoder(object_pairs_hook=unique_fields)


def json_rows(text: str, path: StrPath) -> Iterator[Row]:
    """A record may spread over several lines."""
    line, counted = 1, 0
    start = _after_gap(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        place = f"{path}, line {line}"
        value, end = _value_at(text, start, place)
        if isinstance(value, list):
            for number, row in enumerate(value, 1):
                yield _row(f"{path}, record {number}", row)
        else:
            yield _row(place, value)
        start = _after_gap(text, end)


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _value_at(text: str, start: int, place: str) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        check_nesting(text[start:], place)
        raise
    except ValueError as error:
        raise InputError(f"{place}: not valid JSON: {error}. Correct or remove it.") from None
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING:
        check_nesting(text[start:end], place)
    return value, end


def _row(place: str, value: Any) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected an object with named fields, not {quote(value)}.")
    return place, value
