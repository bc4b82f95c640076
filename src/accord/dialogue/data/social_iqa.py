"""Social IQa, by Sap, Rashkin, Chen, Le Bras and Choi: what people want, feel and do next."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from accord.core.errors import InputError, check_choice, quote
from accord.core.files import corpus_folder, read_text
from accord.core.validation import validate
from accord.dialogue.data.rows import MAX_FILE_BYTES, json_rows
from accord.dialogue.scene import Text

NAME = "social-iqa"

_LABELS = ("1", "2", "3")
_Words = Annotated[Text, Field(min_length=1)]


@dataclass(frozen=True)
class Question:
    context: str
    question: str
    answers: tuple[str, str, str]
    label: int
    """The index of the right answer, from 0."""


class _Row(BaseModel):
    context: _Words
    question: _Words
    first: _Words = Field(alias="answerA")
    second: _Words = Field(alias="answerB")
    third: _Words = Field(alias="answerC")


def read_social_iqa(source: str | Path, split: Literal["train", "dev"]) -> list[Question]:
    """`source` is the name social-iqa, or a folder of SPLIT.jsonl and SPLIT-labels.lst."""
    check_choice("split", split, ("train", "dev"))
    is_name = isinstance(source, str) and source.strip().lower() == NAME
    folder = corpus_folder(NAME) if is_name else Path(source)
    questions, answers = folder / f"{split}.jsonl", folder / f"{split}-labels.lst"
    if not folder.is_dir():
        raise InputError(
            f"{folder}: not a folder. Give {NAME}, "
            f"or the folder that holds {questions.name} and {answers.name}."
        )
    text = read_text(questions, MAX_FILE_BYTES)
    rows = [validate(_Row, row, place) for place, row in json_rows(text, questions)]
    labels = _read_labels(answers)
    if len(labels) != len(rows):
        raise InputError(
            f"{answers}: it has {len(labels):,} labels, but {questions.name} has {len(rows):,} "
            "questions. Give one label a line, in the same order."
        )
    return [
        Question(row.context, row.question, (row.first, row.second, row.third), label)
        for row, label in zip(rows, labels, strict=True)
    ]


def _read_labels(path: Path) -> list[int]:
    labels = []
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        if (label := line.strip()) in _LABELS:
            labels.append(_LABELS.index(label))
        elif label:
            raise InputError(
                f"{path}, line {number}: {quote(label)} is not a label. "
                "Write 1, 2 or 3 for answer A, B or C."
            )
    return labels
