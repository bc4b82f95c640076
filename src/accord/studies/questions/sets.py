"""From a name or a path to a set of questions."""

from pathlib import Path

from accord.core.errors import InputError, quote, suggest
from accord.core.files import corpus_folder, read_text
from accord.studies.questions.bigtom import is_bigtom, read_bigtom
from accord.studies.questions.hi_tom import is_hi_tom, read_hi_tom
from accord.studies.questions.own import is_header, read_own_objects, read_own_table
from accord.studies.questions.question import MAX_FILE_BYTES, Question, Twins
from accord.studies.questions.rows import HEAD_ROWS, json_rows, table_rows

PAPER = "paper"
MISSED, READ = "missed the news", "read the news"
PAPER_ASKINGS = 150
"""The paper asks its question 75 times, and so its twin is asked as often."""

_CORPORA = {"hi-tom": "Hi-ToM_data.json", "bigtom": "bigtom.csv"}
_LARRY = (
    "For an essay that is due on Friday, Larry picked a debate to write about. On Thursday the "
    "news reported that this debate had been settled. Larry {} that report."
)


def file_of(name: str) -> Path | None:
    """None for the paper's question, which needs no file."""
    if name.lower() == PAPER:
        return None
    place = Path(name)
    if name.lower() in _CORPORA and not place.exists():
        place = corpus_folder(name.lower())
    elif place.name == name and not place.suffix and not place.exists():
        hint = suggest(name, [PAPER, *_CORPORA])
        raise InputError(f"No set of questions is named {quote(name)}. {hint}")
    if not place.is_dir():
        return place
    for file in _CORPORA.values():
        if (place / file).exists():
            return place / file
    raise InputError(f"{place}: it holds no {' or '.join(_CORPORA.values())}. Name the file.")


def read_set(name: str) -> list[Twins]:
    file = file_of(name)
    if file is None:
        return [(_larry(MISSED, "never saw", "no"), _larry(READ, "read", "yes"))]
    text, path = read_text(file, MAX_FILE_BYTES), str(file)
    if text.lstrip().startswith(("{", "[")) or file.suffix.lower() in (".json", ".jsonl"):
        objects = json_rows(text, path)
        return (read_hi_tom if is_hi_tom(objects) else read_own_objects)(objects, path)
    if rows := table_rows(text, path, is_header, strict=True):
        return read_own_table(rows, path)
    if rows := table_rows(text, path, is_bigtom):
        return read_bigtom(rows, path)
    raise InputError(
        f"{path}: none of its first {HEAD_ROWS} rows has the heading 'question'. Head its columns "
        "story, question, choices and answer, or give BigToM's or Hi-ToM's own file."
    )


def _larry(group: str, verb: str, answer: str) -> Question:
    """Table 5 of Gul and Harré in our own words. Its twin keeps "always no" to 50%."""
    question = "As Larry writes his essay, does he believe that the debate has been settled?"
    return Question(group, group, _LARRY.format(verb), question, ("yes", "no"), answer)
