"""The one growing tree of Monte Carlo Negotiation Search."""

from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.core.errors import InputError
from accord.core.origins import Uncopied
from accord.core.seeds import derive_seed, generator
from accord.gdl.game import Branch, Game, State
from accord.gdl.search import errors
from accord.gdl.search.archive import Archive
from accord.gdl.search.budget import Budget
from accord.gdl.search.crossover import blended
from accord.gdl.search.graph import Numbers, Records, StateGraph, start_row
from accord.gdl.search.outcomes import Outcome, Outcomes
from accord.gdl.search.transpositions import grown
from accord.gdl.search.turn_kernels import UCT
from accord.gdl.search.values import check_role

_WORK = 5_000_000
_BATCH = {"circuit": 512, "prover": 8}
_BLENDS = {"circuit": 32, "prover": 1}
_PLAYOUTS_A_LEAF = {"circuit": 2, "prover": 1}
_NODE = np.dtype(
    [
        ("visits", np.int32),
        ("playouts", np.int32),
        ("exhausted", np.int32),  # The last round in which it ran out of leaves.
        ("sampled", np.bool_),
        ("complete", np.bool_),
        ("on_path", np.bool_),
    ],
    align=True,
)
_BEST, _TOTAL = range(2)


class DealTree(Uncopied):
    """A search for good branches, in which all roles cooperate and every playout is a candidate.

    Only the goals of `roles` are read, by default everyone's, and deals list those alone.
    """

    def __init__(
        self,
        game: Game,
        state: State | None = None,
        *,
        seed: int,
        roles: Sequence[int] | None = None,
    ) -> None:
        self.roles = tuple(range(len(game.roles)) if roles is None else roles)
        for role in self.roles:
            check_role(game, role)
        if not self.roles or len(set(self.roles)) < len(self.roles):
            raise InputError(f"Name at least one role and none twice, not {list(self.roles)}.")
        self._game, self._seed, self._rng = game, seed, generator(seed, "deal tree")
        self._graph = StateGraph(game, start_row(game, state))
        self._archive = Archive(game, len(self.roles))
        self._weightings = _weightings(len(self.roles))
        self._nodes = np.zeros(64, dtype=_NODE)
        self._scores = np.zeros((64, len(self._weightings), 2))
        self._round = 0

    @property
    def complete(self) -> bool:
        """Whether every state has been seen, so that growing finds nothing more."""
        return bool(self._nodes["complete"][0])

    def grow(self, effort: float = 1.0, *, seconds: float | None = None) -> None:
        budget = Budget(self._game, _WORK, effort, seconds)
        while not self.complete:
            self._round += 1
            budget.charge(self._descend())
            if budget.spent or self._graph.full:
                break

    def deals(self) -> Outcomes:
        """One for each goal vector found, or with one role several, by falling sum of goals."""
        return self._archive.outcomes()

    def blend(self, first: Branch, second: Branch, effort: float = 1.0) -> list[Outcome]:
        """Branches that take each joint move from one of the two, and now and then from neither."""
        game, root = self._game, self._game.unpack(self._graph.rows[0])
        outcomes = []
        for _ in range(max(1, round(_BLENDS[game.reasoner] * effort))):
            branch, goals = blended(game, root, first, second, self._rng)
            outcomes.append(Outcome(tuple(goals[role] for role in self.roles), branch))
        return outcomes

    def _descend(self) -> int:
        graph, game = self._graph, self._game
        self._nodes = grown(self._nodes, len(graph))
        self._scores = grown(self._scores, len(graph))
        size = graph.batch(min(_BATCH[game.reasoner], 8 + int(self._nodes["visits"][0]) // 8))
        aims = self._rng.integers(len(self._weightings), size=size)
        paths, starts, repeated = _select(
            graph.states, graph.children, self._nodes, self._scores, aims, self._round
        )
        if repeated >= 0:
            raise errors.cycle(game, graph.rows[repeated])
        leaves = paths[starts[1:] - 1]
        if not len(leaves):
            return 0
        work = graph.work(len(leaves) + graph.open(leaves))
        self._nodes = grown(self._nodes, len(graph))

        repeats = _PLAYOUTS_A_LEAF[game.reasoner]
        origins = np.repeat(leaves, repeats)
        lines = game.lines(graph.rows[origins], derive_seed(self._seed, "lines", self._round))
        goals = lines.goals[:, self.roles]

        def moves(index: int) -> Numbers:
            rest = lines.moves[lines.starts[index] : lines.starts[index + 1]]
            return np.concatenate([graph.path(origins[index]), rest], dtype=np.int32)

        self._archive.add(goals, graph.states["depth"][origins] + np.diff(lines.starts), moves)
        low, high = game.goal_range
        worth = ((goals - low) / max(1, high - low)) @ self._weightings.T
        worth = worth.reshape(len(leaves), repeats, -1)
        _back_up(graph.states, graph.children, self._nodes, self._scores, paths, starts, worth)
        return work + len(lines.moves)


def _weightings(n_roles: int) -> Floats:
    """Everyone alike, each role ahead of the others, and each role alone."""
    alike, alone = np.full((1, n_roles), 1 / n_roles), np.eye(n_roles)
    return alike if n_roles == 1 else np.concatenate([alike, (2 * alike + alone) / 3, alone])


@compiled()
def _select(
    states: Records, children: Numbers, nodes: Records, scores: Floats, aims: Ints, stamp: int
) -> tuple[Ints, Ints, int]:
    """A path to a new leaf for each weighting in `aims`, and a state on a cycle or -1."""
    paths, starts = [0], [0]
    paths.pop()
    for aim in aims:
        if nodes[0].exhausted == stamp or nodes[0].complete:
            break
        paths.append(0)
        while len(paths) > starts[-1] and nodes[paths[-1]].sampled:
            node, state = nodes[paths[-1]], states[paths[-1]]
            node.on_path = True
            weight = UCT * np.sqrt(np.log(node.visits + 1.0))
            best, best_score, complete = -1, -np.inf, True
            offset = (paths[-1] * 40503 + stamp) % state.width
            for _ in range(state.width):
                offset = offset + 1 if offset + 1 < state.width else 0
                number = children[state.first + offset]
                child = nodes[number]
                complete &= child.complete
                if child.complete or child.exhausted == stamp:
                    continue
                if not child.visits:
                    best = number
                    break
                mean = scores[number, aim, _TOTAL] / child.playouts
                score = (mean + scores[number, aim, _BEST]) / 2 + weight / np.sqrt(child.visits)
                if score > best_score:
                    best, best_score = number, score
            if best < 0:
                node.exhausted, node.complete, node.on_path = stamp, complete, False
                paths.pop()
            elif nodes[best].on_path:
                for number in paths:
                    nodes[number].on_path = False
                return np.array(paths), np.array(starts), best
            else:
                paths.append(best)
        if len(paths) > starts[-1]:
            nodes[paths[-1]].exhausted = stamp
            for step in range(starts[-1], len(paths)):
                nodes[paths[step]].visits += 1
                nodes[paths[step]].on_path = False
            starts.append(len(paths))
    return np.array(paths), np.array(starts), -1


@compiled()
def _back_up(
    states: Records,
    children: Numbers,
    nodes: Records,
    scores: Floats,
    paths: Ints,
    starts: Ints,
    worth: Floats,
) -> None:
    """`worth` is indexed [path, playout, weighting]."""
    for path in range(len(worth)):
        leaf = paths[starts[path + 1] - 1]
        nodes[leaf].sampled, nodes[leaf].complete = True, states[leaf].width == 0
        for step in range(starts[path], starts[path + 1]):
            number = paths[step]
            nodes[number].playouts += worth.shape[1]
            for playout in range(worth.shape[1]):
                for aim in range(worth.shape[2]):
                    value = worth[path, playout, aim]
                    scores[number, aim, _TOTAL] += value
                    scores[number, aim, _BEST] = max(scores[number, aim, _BEST], value)
