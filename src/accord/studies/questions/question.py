"""A question with one right answer, and balanced samples of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest

from accord.core.seeds import generator

MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class Question:
    name: str
    group: str
    story: str
    question: str
    choices: tuple[str, ...]
    answer: str
    rules: str | None = None
    """The template that tells how the story's world works, if it needs telling."""
    keeps_order: bool = False
    """Whether a choice refers to others by their places, so that they cannot be shuffled."""


Twins = tuple[Question, ...]
"""Questions that are sampled together, because their answers balance each other."""


def sample(sets: Sequence[Twins], count: int, seed: int) -> list[Question]:
    """From each group in turn, and again from the start if there are too few.

    Twins are never parted, so there may be one more than `count`.
    """
    groups = defaultdict(list)
    for index in generator(seed, "questions").permutation(len(sets)):
        groups[sets[index][0].group].append(sets[index])
    in_turn = chain.from_iterable(zip_longest(*(groups[name] for name in sorted(groups))))
    wanted = -(-count // len(sets[0]))
    return list(chain.from_iterable(islice(cycle(filter(None, in_turn)), wanted)))
