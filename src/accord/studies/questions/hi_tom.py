"""Hi-ToM, by He, Wu, Jia, Mihalcea, Chen and Deng: beliefs about beliefs, up to order 4."""

import re
from typing import Any

from pydantic import BaseModel, Field

from accord.core.errors import InputError, quote
from accord.core.validation import validate
from accord.language.choices import options_of
from accord.studies.questions.question import Question, Twins

_LINE_NUMBER = re.compile(r"^\d+\s+")
_LETTER = re.compile(r"(?:^|,)\s*[A-Z]\.\s+")


class _Row(BaseModel):
    sample_id: int | str
    question_order: int = Field(ge=0)
    story: str = Field(min_length=1)
    question: str = Field(min_length=1)
    choices: str | list[str]
    answer: str


def is_hi_tom(rows: list[Any]) -> bool:
    return any(isinstance(row, dict) and "prompting_type" in row for row in rows)


def read_hi_tom(rows: list[Any], path: str) -> list[Twins]:
    """The CoTP rows only. The others tell the same stories under another prompt."""
    questions = [
        (_question(validate(_Row, row, place), place),)
        for number, row in enumerate(rows, 1)
        if (place := f"{path}, row {number}") and _is_cotp(row, place)
    ]
    if not questions:
        raise InputError(f"{path}: no row has the prompting_type CoTP. Give Hi-ToM's data file.")
    return list(questions)


def _is_cotp(row: Any, place: str) -> bool:
    if not isinstance(row, dict):
        raise InputError(f"{place}: expected an object with named fields, not {quote(row)}.")
    kind = row.get("prompting_type")
    if (folded := str(kind).strip().lower()) not in ("cotp", "vp"):
        raise InputError(f"{place}: prompting_type should be CoTP or VP, not {quote(kind)}.")
    return folded == "cotp"


def _question(row: _Row, place: str) -> Question:
    listed = row.choices if isinstance(row.choices, list) else _LETTER.split(row.choices)
    try:
        choices = options_of([_spaced(choice) for choice in listed if choice.strip()]).texts
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if _spaced(row.answer) not in choices:
        raise InputError(f"{place}: the answer {quote(row.answer)} is not among its choices.")
    lines = (_LINE_NUMBER.sub("", line.strip()) for line in row.story.splitlines())
    story = " ".join(_spaced(line) for line in lines if line.strip("* "))
    group = f"order {row.question_order}"
    question, answer = _spaced(row.question), _spaced(row.answer)
    return Question(str(row.sample_id), group, story, question, choices, answer, "ask.hi_tom_rules")


def _spaced(text: str) -> str:
    return " ".join(text.replace("_", " ").split())
