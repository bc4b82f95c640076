"""How `accord beliefs` does on ParaphrasedToMi's belief questions, with a model and without.

Run it from the repository root: python -m benchmarks.paraphrased_tomi [QUESTIONS [MODEL]]

ACCORD_CORPUS names a folder that holds paraphrased-tomi/val.txt. The prompts were developed on its
first 300 rows, so the questions are drawn at random from the rest.
"""

import random
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from accord.analysis.estimates import rate_of
from accord.studies.reporting.formats import number
from benchmarks.corpus import corpus_folder
from benchmarks.stories import Case

_DEVELOPMENT_ROWS = 300


def rows_in(file: Path) -> Iterator[Case]:
    story: list[str] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        text, *answer = line.partition(" ")[2].split("\t")
        if answer:
            yield Case("\n".join(story), text, answer[0])
        story = [] if answer else [*story, text]


def last_place(case: Case) -> str:
    """The simplest rule: the other noun of the last sentence that has the thing and one more."""
    thing = case.question.rstrip("?").split()[-1]
    sentences = (re.findall(r"(?i)\b(?:the|a) ([\w-]+)", each) for each in case.story.split("\n"))
    places = [noun for nouns in sentences if thing in nouns for noun in nouns if noun != thing]
    return places[-1] if places else ""


def _row(method: str, verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    share = rate_of(np.array([each == "right" for each in verdicts], dtype=float))
    right = f"{counts['right']}, {number(share, percent=True)}"
    return f"| {method} | {len(verdicts)} | {right} | {counts['wrong']} | {counts['refused']} |"


def main(questions: str = "120", model: str = "default") -> None:
    rows = [*rows_in(corpus_folder("paraphrased-tomi") / "val.txt")]
    cases = [each for each in rows[_DEVELOPMENT_ROWS:] if re.search("look|think", each.question)]
    random.Random(0).shuffle(cases)
    cases = cases[: int(questions)]
    by_rule = ["right" if last_place(case) == case.right else "wrong" for case in cases]
    start = time.process_time()
    by_model: list[str] = [case.verdict(model) for case in cases]
    seconds = (time.process_time() - start) / len(cases)
    print("| Method | Questions | Right | Wrong | Refused |\n" + "|---" * 5 + "|")
    print(_row("No model", [case.verdict() for case in cases]))
    print(_row("The last place named", by_rule))
    print(_row(model, by_model))
    missed = [own for own, rule in zip(by_model, by_rule, strict=True) if rule == "wrong"]
    if missed:
        print(_row(f"{model}, where the last place is wrong", missed))
    print(f"\n{seconds:.1f} CPU seconds a question with the model, unless its replies are cached.")


if __name__ == "__main__":
    main(*sys.argv[1:])
