"""How many questions about model-written stories `accord beliefs` answers rightly, or refuses.

Run it from the repository root: python -m benchmarks.stories [--model MODEL] [FILE ...]

A file holds stories with blank lines between them. Under each are its questions, each with its
answer: "-" if there is no belief, and "?" if the story leaves it open, so that any answer is wrong.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from accord import InputError
from accord.dialogue import infer_belief

FILES = sorted((Path(__file__).parent / "story_sets").glob("*.txt"))
_ASKED = re.compile(r"^([^.\n]+\?) (.+)$", re.MULTILINE)


class Case(NamedTuple):
    story: str
    question: str
    right: str

    def verdict(self, model: str | None = None) -> Literal["right", "refused", "wrong"]:
        try:
            answer = infer_belief(self.story, self.question, model=model).answer
        except InputError:
            return "refused"
        return "right" if (answer or "-") in self.right.split(" or ") else "wrong"


def cases_in(file: Path) -> Iterator[Case]:
    for block in file.read_text(encoding="utf-8").split("\n\n"):
        story = _ASKED.sub("", block).strip()
        yield from (Case(story, *asked) for asked in _ASKED.findall(block))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--model")
    given = parser.parse_args()
    print("| Set | Stories | Questions | Left open | Right | Refused | Wrong |")
    print("|---" * 7 + "|")
    for file in given.files:
        cases = [*cases_in(file)]
        counts = Counter(case.verdict(given.model) for case in cases)
        sizes = len({c.story for c in cases}), len(cases), sum(c.right == "?" for c in cases)
        cells = (file.stem, *sizes, counts["right"], counts["refused"], counts["wrong"])
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
