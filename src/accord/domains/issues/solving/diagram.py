"""The legal deals as a decision diagram, which counts and draws them without listing them.

Issues are decided one at a time. A state is the set of hard constraints that the values so far
have begun to meet and could still complete.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from accord.core.arrays import Bools, Ints
from accord.core.errors import InputError
from accord.domains.issues.solving.runs import Runs, cut
from accord.domains.issues.space import Space

MAX_ARCS = 300_000
BARRED = -1
NO_DEAL = "The hard constraints forbid every deal. Remove or loosen one."


@dataclass(frozen=True, eq=False)
class Layer:
    issue: int
    runs: Runs
    following: Ints
    """The next state or BARRED, indexed [state, run]."""


@dataclass(frozen=True, eq=False)
class Diagram:
    layers: Sequence[Layer]

    def count(self, allowed: Sequence[Bools] | None = None) -> int:
        """The legal deals, or those whose values are all allowed, by issue and code."""
        return int(self._completions(allowed)[0].sum())

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """Legal deals, each as likely as any other."""
        codes = np.empty((len(self.layers), count), dtype=np.int64)
        states = np.zeros(count, dtype=np.int64)
        for layer, ways in zip(self.layers, self._completions(None), strict=True):
            if ways.size == 1:
                codes[layer.issue] = rng.integers(layer.runs.lengths[0], size=count)
                continue
            running = ways.cumsum(axis=1)
            shares = (running / np.maximum(running[:, -1:], 1)).astype(float)
            # With its state added to each row, one sorted array serves every state.
            ladder = (shares + np.arange(len(ways))[:, None]).ravel()
            arcs = np.searchsorted(ladder, states + rng.random(count) * (1 - 1e-9), "right")
            codes[layer.issue] = layer.runs.draw(arcs % ways.shape[1], rng)
            states = layer.following.ravel()[arcs]
        return codes.T

    def _completions(self, allowed: Sequence[Bools] | None) -> list[Any]:
        """The ways to finish a deal along each arc, as Python's unbounded integers."""
        by_layer, by_state = [], np.array([1], dtype=object)
        for layer in reversed(self.layers):
            values = layer.runs.lengths
            if allowed is not None:
                values = np.add.reduceat(allowed[layer.issue].astype(np.int64), layer.runs.starts)
            padded = np.concatenate([by_state, np.array([0], dtype=object)])
            by_layer.append(padded[layer.following] * values.astype(object))
            by_state = by_layer[-1].sum(axis=1)
        return by_layer[::-1]


@lru_cache(maxsize=8)
def diagram_of(space: Space) -> Diagram | None:
    """None if the constraints are so entangled that it would pass MAX_ARCS."""
    if not all(space.forbidden):
        raise InputError(NO_DEAL)
    all_runs = cut(space, space.forbidden)
    order = _order(space, all_runs)
    last = {int(region): issue for issue in order for region in all_runs[issue].regions}
    layers, states, begun, arcs = [], [0], 0, 0
    for issue in order:
        runs = all_runs[issue]
        arcs += len(states) * len(runs.starts)
        if arcs > MAX_ARCS:
            return None
        named = _bits(runs.regions)
        ending = _bits([region for region in runs.regions if last[region] == issue])
        spared = [~named | _bits(runs.regions[holds]) for holds in runs.holds]
        numbers: dict[int, int] = {}
        following = [
            BARRED if live & ending else numbers.setdefault(live, len(numbers))
            for state in states
            for live in map((state | named & ~begun).__and__, spared)
        ]
        if not numbers:
            raise InputError(NO_DEAL)
        layers.append(Layer(issue, runs, np.array(following).reshape(len(states), -1)))
        states, begun = list(numbers), begun | named
    return Diagram(layers)


def _bits(places: Any) -> int:
    return sum(1 << int(place) for place in places)


def _order(space: Space, all_runs: Sequence[Runs]) -> list[int]:
    """Depth first along the constraints, so that few are open at once, and free issues last."""
    order: dict[int, None] = {}
    by_size = sorted(range(len(all_runs)), key=space.sizes.__getitem__)
    stack = [issue for issue in by_size if all_runs[issue].regions.size]
    stack.sort(key=lambda issue: -all_runs[issue].regions.size)
    while stack:
        if (issue := stack.pop()) not in order:
            order[issue] = None
            stack += [c.issue for at in all_runs[issue].regions for c in space.forbidden[at]]
    return [*order, *(issue for issue in by_size if issue not in order)]
