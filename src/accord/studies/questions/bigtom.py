"""BigToM, by Gandhi, Fränken, Gerstenberg and Goodman: stories in which a change may go unseen.

A row is a template. It gives three questions, each with a twin in which the change is seen.
"""

from collections.abc import Iterator

from accord.core.errors import InputError
from accord.studies.questions.question import Question, Twins
from accord.studies.questions.rows import Rows

_COLUMNS = 14
_STORY = 0
_PERCEPTS, _ACTIONS = (1, 2), (3, 4)
_BELIEF, _ACTION = (5, 8, 11), (7, 10, 13)
"""The question, its answer if the change is seen, and its answer if not."""
_TASKS = {
    "belief from percept": (_PERCEPTS, _BELIEF),
    "action from percept": (_PERCEPTS, _ACTION),
    "belief from action": (_ACTIONS, _BELIEF),
}


def is_bigtom(row: list[str]) -> bool:
    return len(row) >= _COLUMNS and all(row[column] for column in _BELIEF)


def read_bigtom(rows: Rows, path: str) -> list[Twins]:
    rows = [(line, [" ".join(cell.split()) for cell in row]) for line, row in rows]
    for line, row in rows:
        if len(row) < _COLUMNS:
            raise InputError(
                f"{path}, line {line}: BigToM has at least {_COLUMNS} columns, and this has "
                f"{len(row)}. Give its bigtom.csv, or head your own with question and answer."
            )
    if not rows[0][1][_BELIEF[0]].endswith("?"):  # A header that someone added.
        rows = rows[1:]
    if not rows:
        raise InputError(f"{path}: there are no stories. Give BigToM's bigtom.csv.")
    return [
        twins
        for number, (line, row) in enumerate(rows, 1)
        for twins in _twins(row, number, f"{path}, line {line}")
    ]


def _twins(row: list[str], number: int, place: str) -> Iterator[Twins]:
    for task, (endings, (question, *answers)) in _TASKS.items():
        for column in (_STORY, *endings, question, *answers):
            if not row[column]:
                raise InputError(f"{place}: column {column + 1} is empty.")
        choices = tuple(row[column] for column in answers)
        if not row[question].endswith("?"):
            raise InputError(f"{place}: column {question + 1} should hold a question.")
        if choices[0].casefold() == choices[1].casefold():
            raise InputError(f"{place}: the two answers to column {question + 1} are the same.")
        yield tuple(
            Question(
                f"{number}, {task}, {belief}",
                f"{task}, {belief}",
                f"{row[_STORY]} {row[ending]}",
                row[question],
                choices,
                answer,
            )
            for belief, ending, answer in zip(("true", "false"), endings, choices, strict=True)
        )
