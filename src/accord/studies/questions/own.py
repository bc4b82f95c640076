"""A user's own questions, from the named columns of a table or the fields of JSON objects."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache, partial
from string import ascii_lowercase
from typing import Any

from accord.core.errors import InputError, TooLargeError, quote
from accord.language.choices import options_of
from accord.studies.questions.answer_keys import READINGS, AnswerKey, Choices, readings_of
from accord.studies.questions.question import Question, Twins
from accord.studies.questions.rows import Rows

MAX_GROUPS = 50
_MOST_FAULTS_SHOWN = 10
_LISTING = "Write them as in 'box | bag', or in columns named A, B and so on."

_HEADINGS = {
    "question": ("question",),
    "answer": (
        *("answer", "correct answer", "right answer", "correct", "label", "target"),
        *("answer key", "answerkey", *READINGS),
    ),
    "choices": ("choices", "options"),
    "story": ("story", "context", "passage"),
    "group": ("group", "category"),
    "id": ("id",),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}
_ONE_CHOICE = re.compile(r"(?:choice|option|answer)(?!s) ?([a-z]|\d{1,3})|([a-z])")
_IMPLIED = (("yes", "no"), ("true", "false"))
_POINTS_AT_OTHERS = re.compile(
    r"(?i:\bof the (above|preceding)\b)|\b[A-H],? (and|or|nor|&) \(?[A-H]\)?( only)?\.?$"
)
"""As "none of the above" and "both A and B" do."""

_Fields = Iterable[tuple[str, Any]]


def is_header(row: list[str]) -> bool:
    return "question" in map(_plain, row) and sum(map(bool, row)) > 1


def read_own_table(rows: Rows, path: str) -> list[Twins]:
    (line, header), *body = rows
    try:
        _layout(tuple(header))
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None

    def fields(row: list[str]) -> _Fields:
        if any(row[len(header) :]):
            raise InputError(
                f"it has more cells than the {len(header)} of the header. Put quotation marks "
                "around any cell that holds the delimiter."
            )
        return zip(header, [*row, *[""] * len(header)], strict=False)

    return _read([(f"line {n}", partial(fields, row)) for n, row in body if row != header], path)


def read_own_objects(rows: list[Any], path: str) -> list[Twins]:
    def fields(row: Any) -> _Fields:
        if not isinstance(row, dict):
            raise InputError(f"expected an object with named fields, not {quote(row)}.")
        return row.items()

    return _read([(f"row {n}", partial(fields, row)) for n, row in enumerate(rows, 1)], path)


def _read(rows: Sequence[tuple[str, Callable[[], _Fields]]], path: str) -> list[Twins]:
    drafts: dict[int, tuple[Question, AnswerKey]] = {}
    questions: dict[str, Question] = {}
    faults: dict[int, InputError] = {}
    for row, (place, fields) in enumerate(rows):
        try:
            drafts[row] = _draft(list(fields()), place)
        except InputError as error:
            faults[row] = error
    readings = readings_of([key for _, key in drafts.values()])
    for row, (draft, key) in drafts.items():
        try:
            if draft.name in questions:
                raise InputError(f"the id {quote(draft.name)} is taken. Give each its own.")
            questions[draft.name] = replace(draft, answer=key.choice(readings))
        except InputError as error:
            faults[row] = error
    if faults:
        more = len(faults) - _MOST_FAULTS_SHOWN
        shown = [f"{path}, {rows[n][0]}: {faults[n]}" for n in sorted(faults)[:_MOST_FAULTS_SHOWN]]
        raise InputError("\n".join(shown + [f"{more:,} more rows have faults."] * (more > 0)))
    if not questions:
        raise InputError(f"{path}: there are no questions. Add a row for each.")
    if (groups := len({each.group for each in questions.values()})) > MAX_GROUPS:
        raise TooLargeError(
            f"{path}: {groups:,} groups, past the limit of {MAX_GROUPS}. Join some."
        )
    # A report takes what stands before a name's comma for its story, the unit of evidence.
    stories: dict[str, int] = {}
    return [
        (replace(each, name=f"story {story}, {name}"),)
        for name, each in questions.items()
        if (story := stories.setdefault(each.story or each.question, len(stories) + 1))
    ]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


@lru_cache(maxsize=64)
def _layout(headings: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int]]:
    """The place of each field, and of each choice that has a column, by its letter or number."""
    fields: dict[str, int] = {}
    choices: dict[str, int] = {}
    unknown = []
    for place, heading in enumerate(headings):
        name = _plain(heading)
        if match := _ONE_CHOICE.fullmatch(name):
            found, key = choices, match[1] or match[2]
        elif name in _FIELDS:
            found, key = fields, _FIELDS[name]
        else:
            unknown += [heading] if name else []
            continue
        if found.setdefault(key, place) != place:
            raise InputError(
                f"{quote(headings[found[key]])} and {quote(heading)} name the same thing. "
                "Rename one."
            )
    # A story or a choice under a name that is not known would be left out without a sign.
    missing = [field for field in _HEADINGS if field not in fields]
    for heading in unknown:
        if close := get_close_matches(_plain(heading), [*missing, "choice 1", "option a"], 1, 0.75):
            raise InputError(f"{quote(heading)} is not known. Name it like {quote(close[0])}.")
    for field in ("question", "answer"):
        if field in missing:
            raise InputError(f"there is no {quote(field)}. Add it, or rename what holds it.")
    if unknown and "story" in missing:
        raise InputError(
            f"there is no 'story', and {quote(unknown[0])} is not known. If that is the story, "
            "rename it. If the questions need none, add an empty 'story'."
        )
    if choices and "choices" in fields:
        raise InputError("the choices are given both as a list and one by one. Keep one way.")
    return fields, choices


def _draft(row: list[tuple[str, Any]], place: str) -> tuple[Question, AnswerKey]:
    """A question with its answer as written, which only the whole file can explain."""
    fields, columns = _layout(tuple(heading for heading, _ in row))
    values = {field: row[at][1] for field, at in fields.items()}
    listed = values.pop("choices", None) or {key: row[at][1] for key, at in columns.items()}
    texts = dict.fromkeys(_HEADINGS, "") | {key: _text(value, key) for key, value in values.items()}
    for field in ("question", "answer"):
        if not texts[field]:
            raise InputError(f"the {field} is empty. Fill it in, or delete the row.")
    answer = " ".join(texts["answer"].split())
    given = _choices(listed)
    choices = given or _implied(answer)
    question = Question(
        texts["id"] or place,
        " ".join(texts["group"].split()) or "no group",
        texts["story"],
        texts["question"],
        tuple(choices.values()),
        answer,
        keeps_order=any(map(_POINTS_AT_OTHERS.search, choices.values())),
    )
    return question, AnswerKey(_plain(row[fields["answer"]][0]), answer, choices, not given)


def _text(value: Any, field: str) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"the {field} should be text, not {quote(value)}.")
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if re.search("[\ud800-\udfff]", text):
        raise InputError(f"the {field} has half of a Unicode character. Save it as UTF-8.")
    return "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))


def _choices(listed: Any) -> Choices:
    if isinstance(listed, dict) and isinstance(listed.get("text"), list):
        listed = listed["text"]  # As in ARC and CommonsenseQA, whose labels run in order.
    if isinstance(listed, str):
        listed = _split(listed)
    if isinstance(listed, list):
        listed = {ascii_lowercase[n : n + 1] or f"choice {n}": x for n, x in enumerate(listed)}
    if not isinstance(listed, dict):
        raise InputError(f"the choices should be a list, not {quote(listed)}.")
    given = {_plain(str(k)): text for k, each in listed.items() if (text := _text(each, "choice"))}
    if len(given) == 1:
        raise InputError(f"it needs two choices or more. {_LISTING}")
    return dict(zip(given, options_of(list(given.values())).texts, strict=True))


def _implied(answer: str) -> Choices:
    for pair in _IMPLIED:
        if answer.casefold() in pair:
            return {each: each for each in pair}
    fix = "Write yes for 1 and no for 0." if answer in ("0", "1") else _LISTING
    raise InputError(
        f"it needs two choices or more, unless its answer is yes, no, true or false. {fix}"
    )


def _split(cell: str) -> Any:
    """A cell's choices: between bars or on lines of their own, or as a program prints a list."""
    if not re.match(r"""\s*\[\s*["'\d]""", cell):
        return re.split(r"\|" if "|" in cell else "\n", cell)
    try:
        return ast.literal_eval(cell.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{quote(cell)} is no list. Write it as in 'box | bag'.") from None
