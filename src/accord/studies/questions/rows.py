"""The rows of a file of questions, as a spreadsheet or a program saved them."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from accord.core.errors import InputError

HEAD_ROWS = 20
"""A title may take the rows above the table, up to these."""

Rows = list[tuple[int, list[str]]]
"""Each with the line on which it begins."""


def table_rows(
    text: str, path: str, is_first: Callable[[list[str]], bool], *, strict: bool = False
) -> Rows | None:
    """The filled rows from the one that `is_first` knows, under whichever delimiter shows it."""
    for delimiter in ";\t|,":
        head = enumerate(islice(_rows(text, path, delimiter, False), HEAD_ROWS))
        if (start := next((n for n, (_, row) in head if is_first(row)), None)) is not None:
            return list(islice(_rows(text, path, delimiter, strict), start, None))
    return None


def _rows(text: str, path: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: not a row of a table: {error}. Check its quotation marks, or "
            "save it from a spreadsheet as CSV."
        ) from None


def json_rows(text: str, path: str) -> list[Any]:
    """A list, bare or under "data" or "questions", or a row on each line."""
    lines_before = 0
    try:
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = []
            for line in text.split("\n"):
                document += [json.loads(line)] if line.strip() else []
                lines_before += 1
    except json.JSONDecodeError as error:
        place = f"{path}, line {lines_before + error.lineno}, column {error.colno}"
        raise InputError(
            f"{place}: not valid JSON: {error.msg}. Give one list, or one object on each line."
        ) from None
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{path}: not valid JSON: {cause}.") from None
    if isinstance(document, dict):
        document = document.get("data", document.get("questions", [document]))
    if not isinstance(document, list):
        raise InputError(f'{path}: expected a list of rows, bare or under "data" or "questions".')
    return document
