"""Perspectives and their examples as padded arrays. Texts are named by their place in one table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from accord.core.arrays import Ints
from accord.dialogue.dialogues import TASKS
from accord.dialogue.examples import Example
from accord.dialogue.neural.hardware import device
from accord.dialogue.perspectives import HEADER_LINES, Perspective

ROLES = HEADER_LINES + 2 * len(TASKS)
"""Each line of the header, then each task as the agent's own and as another's."""
PADDING = -1

_MOST_PAIRS = 2_000_000
"""Of nodes, over all the steps of a batch. It bounds the memory that the graphs take."""


def padded(rows: Sequence[Sequence[int] | Ints]) -> Ints:
    array = np.full((len(rows), max([1, *map(len, rows)])), PADDING)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def tensor(values: Any, dtype: Any = torch.long) -> Any:
    return torch.as_tensor(np.asarray(values), dtype=dtype, device=device())


def rows_of(table: Any, indices: Any) -> Any:
    """The table's rows, with zeros for padding."""
    functions = torch.nn.functional
    return functions.embedding(indices - PADDING, functions.pad(table, (0, 0, 1, 0)), padding_idx=0)


def lines_of(perspective: Perspective) -> list[str]:
    return [*perspective.header, *(turn.text for turn in perspective.turns)]


def grouped(perspectives: Iterable[Perspective], size: int) -> Iterator[list[Perspective]]:
    group: list[Perspective] = []
    nodes = steps = 0
    for perspective in perspectives:
        own_nodes, own_steps = len(perspective.graphs[-1].nodes), len(perspective.graphs)
        nodes, steps = max(nodes, own_nodes), max(steps, own_steps)
        if group and (len(group) == size or (len(group) + 1) * steps * nodes**2 > _MOST_PAIRS):
            yield group
            group, nodes, steps = [], own_nodes, own_steps
        group.append(perspective)
    if group:
        yield group


@dataclass(frozen=True)
class Batch:
    perspectives: Sequence[Perspective]
    examples: Sequence[Example]
    """Of those perspectives. There may be none."""

    @cached_property
    def texts(self) -> dict[str, int]:
        lines = (line for perspective in self.perspectives for line in lines_of(perspective))
        nodes = (node.text for each in self.perspectives for node in each.graphs[-1].nodes.values())
        candidates = (text for example in self.examples for text in example.candidates)
        return {text: n for n, text in enumerate(dict.fromkeys((*lines, *nodes, *candidates)))}

    def numbered(self, rows: Iterable[Iterable[str]]) -> Ints:
        return padded([[self.texts[text] for text in row] for row in rows])

    @cached_property
    def lines(self) -> Ints:
        """Indexed [perspective, line]."""
        return self.numbered(map(lines_of, self.perspectives))

    @cached_property
    def roles(self) -> Ints:
        return padded([[*range(HEADER_LINES), *_turn_roles(each)] for each in self.perspectives])

    @cached_property
    def candidates(self) -> Ints:
        """Indexed [example, candidate]."""
        return self.numbered(example.candidates for example in self.examples)

    @cached_property
    def owners(self) -> Ints:
        """Each example's perspective."""
        places = {perspective: n for n, perspective in enumerate(self.perspectives)}
        return np.array([places[example.perspective] for example in self.examples], dtype=int)

    @cached_property
    def steps(self) -> Ints:
        """How many turns each example has seen."""
        return np.array([example.step for example in self.examples], dtype=int)

    @cached_property
    def tasks(self) -> Ints:
        return np.array([TASKS.index(example.task) for example in self.examples], dtype=int)


def _turn_roles(perspective: Perspective) -> list[int]:
    return [
        HEADER_LINES + 2 * TASKS.index(t.task) + perspective.is_own(t) for t in perspective.turns
    ]
