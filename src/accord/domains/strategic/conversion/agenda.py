"""The order in which issues are settled, and the values that still lead to a legal deal."""

from collections.abc import Iterator
from dataclasses import dataclass

from accord.core.errors import TooLargeError
from accord.domains.issues.solving.diagram import BARRED, diagram_of
from accord.domains.issues.space import Space

MAX_OPTIONS = 100_000


@dataclass(frozen=True)
class Item:
    issue: int
    stages: tuple[tuple[int, ...], ...]
    """The next item's stage or BARRED, indexed [stage, code]. The first item has one stage."""

    def options(self, stage: int) -> Iterator[tuple[int, int]]:
        """Each open code, with the stage that it leads to."""
        return ((code, to) for code, to in enumerate(self.stages[stage]) if to != BARRED)


def agenda_of(space: Space) -> tuple[Item, ...]:
    """Choices share a stage if they leave the same ways to finish, and none leaves no way."""
    _check_size(sum(space.sizes), "values", "Use fewer issues or values.")
    if not space.forbidden:
        return tuple(Item(issue, ((0,) * size,)) for issue, size in enumerate(space.sizes))
    if (diagram := diagram_of(space)) is None:
        raise TooLargeError(
            "The hard constraints are too entangled for a game without dead ends. Remove some."
        )
    items, options, renumbered = [], 0, {0: 0}
    for layer in reversed(diagram.layers):
        rows = [tuple(renumbered.get(to, BARRED) for to in row) for row in layer.following.tolist()]
        alive = dict.fromkeys(row for row in rows if set(row) != {BARRED})
        numbers = {row: number for number, row in enumerate(alive)}
        renumbered = {state: numbers[row] for state, row in enumerate(rows) if row in numbers}
        options += len(numbers) * space.sizes[layer.issue]
        _check_size(options, "choices under its hard constraints", "Remove some constraints.")
        runs = layer.runs.of_code.tolist()
        items.append(Item(layer.issue, tuple(tuple(row[run] for run in runs) for row in numbers)))
    return tuple(reversed(items))


def _check_size(count: int, what: str, fix: str) -> None:
    if count > MAX_OPTIONS:
        raise TooLargeError(
            f"The domain has at least {count:,} {what}, and the limit for GDL is "
            f"{MAX_OPTIONS:,}. {fix}"
        )
