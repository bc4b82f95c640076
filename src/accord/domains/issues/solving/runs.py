"""Each issue's values, cut into runs that no region tells apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from accord.core.arrays import Ints
from accord.domains.issues.space import Between, Condition, Issue, Region, Space


class Runs:
    def __init__(self, issue: Issue, conditions: Sequence[tuple[int, Condition]]) -> None:
        """Each condition comes with the number of its region."""
        size = len(issue.values)
        edges = [_edges(condition, issue) for _, condition in conditions]
        cuts = np.array(sorted({0, size}.union(*edges)))
        self.starts, self.lengths = cuts[:-1], np.diff(cuts)
        columns = {region: at for at, region in enumerate(dict(conditions))}
        self.regions = np.array(list(columns), dtype=np.int64)
        """Those that name this issue."""
        self.holds = np.ones((len(self.starts), len(columns)), dtype=bool)
        """Whether the region allows the run, indexed [run, place in `regions`]."""
        for (region, _), own in zip(conditions, edges, strict=True):
            self.holds[:, columns[region]] &= np.searchsorted(own, self.starts, "right") % 2 == 1

    @cached_property
    def of_code(self) -> Ints:
        return np.repeat(np.arange(len(self.starts)), self.lengths)

    def draw(self, runs: Ints, rng: np.random.Generator) -> Ints:
        """A random code from each of these runs."""
        steps = (rng.random(runs.shape) * self.lengths[runs]).astype(np.int64)
        return np.asarray(self.starts[runs] + steps)


def cut(space: Space, regions: Sequence[Region]) -> list[Runs]:
    by_issue: list[list[tuple[int, Condition]]] = [[] for _ in space.issues]
    for number, region in enumerate(regions):
        for condition in region:
            by_issue[condition.issue].append((number, condition))
    return [Runs(*pair) for pair in zip(space.issues, by_issue, strict=True)]


def _edges(condition: Condition, issue: Issue) -> list[int]:
    """The codes at which the condition starts and stops holding, in turn."""
    if isinstance(condition.allowed, Between):
        first = bisect_left(issue.values, condition.allowed.low)
        return [first, max(first, bisect_right(issue.values, condition.allowed.high))]
    changes = np.diff(condition.mask(issue), prepend=False, append=False)
    return [int(code) for code in np.flatnonzero(changes)]
