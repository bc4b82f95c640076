"""The Pareto frontier of a game's branches, and how many branches there are."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from accord.core.arrays import Ints
from accord.core.compiling import compiled
from accord.core.errors import TooLargeError
from accord.core.seeds import generator
from accord.gdl.game import MAX_MOVES, Game, Rows, State
from accord.gdl.search import errors
from accord.gdl.search.budget import Budget
from accord.gdl.search.deal_tree import DealTree
from accord.gdl.search.graph import Numbers, Records, StateGraph, start_row
from accord.gdl.search.outcomes import Outcome, Outcomes, named
from accord.gdl.search.transpositions import RowTable

_WORK = 10_000_000
_QUICK_WORK = 400_000
_BATCH = {"circuit": 1 << 14, "prover": 32}
_PROBES = {"circuit": 256, "prover": 8}
_WIDE = {"circuit": 512, "prover": 0}
"""With more joint moves than this, making one child costs less than making them all."""
_OVERFLOW = 1 << 62


@dataclass(frozen=True)
class Frontier:
    pareto: list[Outcome]
    """By rising goal of the first role. If exact, each branch is a shortest to its goals."""
    n_branches: int
    """An estimate unless exact."""
    exact: bool
    outcomes: Outcomes
    """If exact, one for every goal vector that can be reached. Otherwise those that were kept."""
    counts: dict[tuple[int, ...], int]
    """How many branches end in each goal vector. Estimates unless exact."""


def frontier(
    game: Game,
    state: State | None = None,
    *,
    effort: float = 1.0,
    seed: int = 0,
    seconds: float | None = None,
) -> Frontier:
    """Exact if the distinct states fit the budget, and otherwise what a `DealTree` finds."""
    root = start_row(game, state)
    rng = generator(seed, "branch count")
    half = None if seconds is None else seconds / 2
    outcomes = _every_outcome(StateGraph(game, root), Budget(game, _WORK, effort, half))
    if outcomes is not None:
        counts = dict(zip(map(tuple, outcomes.goals.tolist()), outcomes.counts or (), strict=True))
        return Frontier(outcomes.pareto(), sum(counts.values()), True, outcomes, counts)
    tree = DealTree(game, state, seed=seed)
    tree.grow(effort, seconds=half)
    outcomes, counts = tree.deals(), _estimate_counts(game, root, rng)
    return Frontier(
        outcomes.pareto(), max(len(outcomes), sum(counts.values())), False, outcomes, counts
    )


def count_if_few(game: Game, state: State | None = None) -> int | None:
    """The number of branches, or None if a quick look cannot cover the game's states."""
    graph = StateGraph(game, start_row(game, state))
    try:
        outcomes = _every_outcome(graph, Budget(game, _QUICK_WORK, 1))
    except TooLargeError:
        return None
    return None if outcomes is None else sum(outcomes.counts or ())


def _every_outcome(graph: StateGraph, budget: Budget) -> Outcomes | None:
    """Breadth first, so that the first path to a state is a shortest one."""
    game, opened = graph.game, 0
    while opened < len(graph):
        if budget.spent or graph.full:
            return None
        batch = np.arange(opened, min(len(graph), opened + graph.batch(_BATCH[game.reasoner])))
        budget.charge(graph.work(len(batch) + graph.open(batch)))
        opened += len(batch)

    ends = np.flatnonzero(graph.terminal(np.arange(opened)))
    ways = _ways(graph)[ends]
    table = RowTable(len(game.roles))
    kinds = table.add(graph.goals[ends].view(np.uint64))
    counts = np.zeros(table.size, dtype=ways.dtype)
    np.add.at(counts, kinds, ways)
    firsts = ends[np.diff(np.maximum.accumulate(kinds), prepend=-1) > 0]
    return Outcomes(
        graph.goals[firsts], lambda index: named(game, graph.path(firsts[index])), counts.tolist()
    )


def _ways(graph: StateGraph) -> Ints:
    """The number of paths to each state, as Python's integers if 64 bits are too few."""
    order, repeated = _parents_first(graph.states[: len(graph)], graph.children)
    if repeated >= 0:
        raise errors.cycle(graph.game, graph.rows[repeated])
    ways = np.zeros(len(graph), dtype=np.int64)
    if _count_paths(graph.states, graph.children, order, ways):
        return ways
    large = [1] + [0] * (len(graph) - 1)
    children = graph.children[: graph.n_edges].tolist()
    firsts, widths = graph.states["first"][order].tolist(), graph.states["width"][order].tolist()
    for state, first, width in zip(order.tolist(), firsts, widths, strict=True):
        for child in children[first : first + width]:
            large[child] += large[state]
    return np.array(large, dtype=object)


@compiled()
def _parents_first(states: Records, children: Numbers) -> tuple[Ints, int]:
    """A topological order, and a state on a cycle or -1."""
    order, stack = np.empty(len(states), np.int64), np.zeros(len(states), np.int64)
    cursors, on_path = np.full(len(states), -1), np.zeros(len(states), np.bool_)
    cursors[0], on_path[0], depth, left = 0, True, 0, len(states)
    while depth >= 0:
        state = stack[depth]
        if cursors[state] == states[state].width:
            left, depth = left - 1, depth - 1
            order[left], on_path[state] = state, False
            continue
        child = children[states[state].first + cursors[state]]
        cursors[state] += 1
        if on_path[child]:
            return order, child
        if cursors[child] < 0:
            depth += 1
            stack[depth], cursors[child], on_path[child] = child, 0, True
    return order, -1


@compiled()
def _count_paths(states: Records, children: Numbers, order: Ints, ways: Ints) -> bool:
    """Whether the counts, and their sum over the terminal states, fit."""
    ways[0], total = 1, 0
    for number in order:
        state = states[number]
        if not state.width:
            total += ways[number]
        if total >= _OVERFLOW:
            return False
        for edge in range(state.first, state.first + state.width):
            ways[children[edge]] += ways[number]
            if ways[children[edge]] >= _OVERFLOW:
                return False
    return True


def _estimate_counts(game: Game, root: Rows, rng: np.random.Generator) -> Counter[tuple[int, ...]]:
    """Random plays, weighted by the product of their numbers of choices (Knuth's estimator).
    They are resampled at each step, so that rare long plays, which have most branches, count."""
    rows, counts = root, Counter[tuple[int, ...]]()
    numerator = denominator = 1  # Their ratio is the number of nodes at this depth.
    for _ in range(MAX_MOVES + 1):
        denominator *= len(rows)
        step = _step_singly if _is_wide(game, rows) else _step_together
        ends, n_children, rows = step(game, rows, rng)
        for goals in ends:
            counts[goals] += numerator // denominator
        if not n_children:
            return counts
        numerator *= n_children
        common = math.gcd(numerator, denominator)
        numerator, denominator = numerator // common, denominator // common
    raise errors.too_long(game)


class _Step(NamedTuple):
    ends: list[tuple[int, ...]]
    """The goals of the states that are terminal."""
    n_children: int
    sample: Rows
    """Of the children, each as likely as any other."""


def _is_wide(game: Game, rows: Rows) -> bool:
    """By the first state that is not terminal."""
    widths = (math.prod(map(len, _choices(game, game.unpack(row)))) for row in rows)
    return next(filter(None, widths), 0) > _WIDE[game.reasoner]


def _choices(game: Game, state: State) -> list[tuple[str, ...]]:
    is_over = game.is_terminal(state)
    return [() if is_over else game.legal(state, role) for role in game.roles]


def _step_together(game: Game, rows: Rows, rng: np.random.Generator) -> _Step:
    expansion = game.expand(rows)
    ends = list(map(tuple, expansion.goals[expansion.terminal].tolist()))
    count = len(expansion.children)
    drawn = rng.choice(count, min(_PROBES[game.reasoner], count), replace=False)
    return _Step(ends, count, expansion.children[drawn])


def _step_singly(game: Game, rows: Rows, rng: np.random.Generator) -> _Step:
    states = list(map(game.unpack, rows))
    choices = [_choices(game, state) for state in states]
    widths = [math.prod(map(len, legal)) for legal in choices]
    ends = [game.goals(state) for state, width in zip(states, widths, strict=True) if not width]
    count, children = sum(widths), []
    if count:
        shares = [width / count for width in widths]
        for parent in rng.choice(len(states), _PROBES[game.reasoner], p=shares):
            joint = [moves[rng.integers(len(moves))] for moves in choices[parent]]
            children.append(game.next(states[parent], joint))
    return _Step(ends, count, game.pack(children))
