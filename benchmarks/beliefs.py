"""Accuracy of `accord beliefs` on Hi-ToM's CoTP rows, and the questions on which the two differ.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.beliefs
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accord.analysis.estimates import clustered, rate_of
from accord.dialogue import Belief, infer_belief
from accord.studies.reporting.formats import number
from benchmarks.corpus import corpus_folder


@dataclass(frozen=True)
class Outcome:
    sample_id: int
    order: int
    has_deception: bool
    story: str
    gold: str
    belief: Belief

    @property
    def agrees(self) -> bool:
        return self.belief.answer == self.gold


def outcomes_of(folder: Path) -> list[Outcome]:
    """From the rows as published: `read_hi_tom` rewords them for language models."""
    rows = json.loads((folder / "Hi-ToM_data.json").read_text(encoding="utf-8"))["data"]
    return [
        Outcome(
            row["sample_id"],
            row["question_order"],
            row["deception"],
            row["story"].strip("*\n "),
            row["answer"],
            infer_belief(row["story"], row["question"]),
        )
        for row in rows
        if row["prompting_type"] == "CoTP"
    ]


def accuracy(outcomes: Sequence[Outcome]) -> str:
    agreed = np.array([each.agrees for each in outcomes], dtype=float)
    return f"{agreed.sum():.0f} of {len(agreed)}, {number(rate_of(agreed), percent=True)}"


def accuracy_by_story(outcomes: Sequence[Outcome]) -> str:
    stories = np.unique([each.story for each in outcomes], return_inverse=True)[1]
    agreed = np.array([each.agrees for each in outcomes], dtype=float)
    return f"{stories.max() + 1} stories, {number(clustered(agreed, stories), percent=True)}"


def print_accuracy(outcomes: Sequence[Outcome]) -> None:
    halves = [[each for each in outcomes if each.has_deception == kind] for kind in (False, True)]
    print("| Order | Without deception | With deception |\n|---|---|---|")
    for order in sorted({each.order for each in outcomes}):
        cells = (accuracy([each for each in half if each.order == order]) for half in halves)
        print(f"| {order} | {' | '.join(cells)} |")
    print(f"| All | {' | '.join(map(accuracy, halves))} |")
    print(f"| All, clustered by story | {' | '.join(map(accuracy_by_story, halves))} |")


def print_disagreements(outcomes: Sequence[Outcome]) -> None:
    print("| sample_id | Order | Deception | Gold | Accord |\n" + "|---" * 5 + "|")
    for each in outcomes:
        if not each.agrees:
            deception = "yes" if each.has_deception else "no"
            cells = (each.sample_id, each.order, deception, each.gold, each.belief.answer)
            print(f"| {' | '.join(map(str, cells))} |")


def main() -> None:
    outcomes = outcomes_of(corpus_folder("hi-tom"))
    print_accuracy(outcomes)
    unread = {unread.text for each in outcomes for unread in each.belief.unread}
    print(f"\nSentences not read: {len(unread)}\n")
    print_disagreements(outcomes)


if __name__ == "__main__":
    main()
