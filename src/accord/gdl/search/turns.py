"""One rule's search of a state graph: by proof, and by score-bounded Monte Carlo tree search."""

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.seeds import derive_seed
from accord.gdl.search import errors
from accord.gdl.search import turn_kernels as kernels
from accord.gdl.search.budget import Budget
from accord.gdl.search.graph import Numbers, Records, StateGraph
from accord.gdl.search.transpositions import grown
from accord.gdl.search.turn_kernels import EVERY_ROLE, LEADERS, PLAYOUTS, VALUE

_PROOF_BATCH = {"circuit": 2048, "prover": 8}
_SAMPLE_BATCH = {"circuit": 512, "prover": 4}
_PLAYOUTS_A_LEAF = {"circuit": 4, "prover": 1}
_FIRST_BATCH = 8


class TurnSearch:
    """Values the graph's roots by minimax for one role, or by maximax for EVERY_ROLE."""

    def __init__(self, graph: StateGraph, role: int) -> None:
        self._graph, self._game, self._role = graph, graph.game, role
        self._minimax = role != EVERY_ROLE
        self._columns = [role] if self._minimax else list(range(len(self._game.roles)))
        self._span = np.array(self._game.goal_range, dtype=np.float64)
        self._scale = float(self._span[1] - self._span[0])
        size = 64 + len(graph.roots)
        self._nodes = np.zeros(size, dtype=kernels.NODE)
        self._scores = np.zeros((size, 4, len(self._columns)))
        self._links = np.zeros(size, dtype=np.int32)
        self._node_of = np.zeros(len(graph.states), dtype=np.int32)
        planted = kernels.plant(self._nodes, self._scores, self._node_of, graph.roots, self._span)
        self._used = np.array([planted, 0])
        self._roots = self._node_of[graph.roots].astype(np.int64)
        self._round = 0
        self._sampled = 0
        self._playout_length = 0.0

    @property
    def solved(self) -> bool:
        return bool(self._nodes["solved"][self._roots].all())

    def prove(self, budget: Budget, *, max_load: float = 1.0) -> None:
        """Alpha-beta with transpositions, which opens many of its next leaves at once."""
        most = _PROOF_BATCH[self._game.reasoner]
        while not (self.solved or budget.spent or self._graph.load >= max_load):
            size = min(most, _FIRST_BATCH + int(self._used[0]) // 8)
            leaves = np.empty(self._graph.batch(max(size, len(self._roots))), dtype=np.int64)
            self._round += 1
            found = kernels.leftmost_leaves(*self._walk(self._roots), self._minimax, leaves)
            budget.charge(self._open(self._checked(leaves, found)))
            self._back_up(self._roots, estimating=False)

    def sample(self, budget: Budget, seed: int) -> None:
        """Every root gets an estimate, however small the budget."""
        repeats, most = _PLAYOUTS_A_LEAF[self._game.reasoner], _SAMPLE_BATCH[self._game.reasoner]
        while not self.solved:
            roots = self._roots[~self._nodes["estimated"][self._roots]]
            size = len(roots)
            if not size:
                if budget.spent or self._graph.full:
                    return
                roots = np.roll(self._roots, -self._sampled)
                size = min(most, _FIRST_BATCH + self._sampled // 8)
                size = budget.affordable(size, repeats * self._playout_length + 1)
            leaves = np.empty(self._graph.batch(size), dtype=np.int64)
            self._round += 1
            found = kernels.promising_leaves(*self._walk(roots), self._minimax, leaves, self._scale)
            leaves = self._checked(leaves, found)
            work = self._open(leaves)
            leaves = leaves[~self._nodes["solved"][leaves]]
            if len(leaves):
                self._play_out(leaves, repeats, derive_seed(seed, "playouts", self._round))
            budget.charge(work + len(leaves) * repeats * self._playout_length)
            self._back_up(roots, estimating=True)

    def _play_out(self, leaves: Ints, repeats: int, seed: int) -> None:
        rows = self._graph.rows[self._nodes["state"][leaves]]
        if self._sampled < 4 * _FIRST_BATCH:
            # The first playouts also tell what one costs.
            lines = self._game.lines(np.repeat(rows, repeats, axis=0), seed)
            goals = lines.goals.reshape(len(rows), repeats, -1)
            steps = self._playout_length * self._sampled + len(lines.moves) / repeats
            self._playout_length = steps / (self._sampled + len(rows))
        else:
            goals = self._game.rollouts(rows, repeats, seed)
        self._scores[leaves, PLAYOUTS] = goals[:, :, self._columns].mean(axis=1)
        self._nodes["sampled"][leaves] = True
        self._sampled += len(leaves)

    def _checked(self, leaves: Ints, found: int) -> Ints:
        if found < 0:
            raise errors.cycle(self._game, self._graph.rows[self._nodes["state"][-found]])
        return leaves[:found]

    def _open(self, leaves: Ints) -> int:
        """Returns the work that it took."""
        graph = self._graph
        edges = graph.open(self._nodes["state"][leaves].astype(np.int64))
        # Each turn at least doubles the nodes, so all turns have under twice as many as the last.
        room = len(self._columns) * (2 * edges + 2 * len(leaves))
        self._nodes = grown(self._nodes, self._used[0] + room)
        self._scores = grown(self._scores, self._used[0] + room)
        self._links = grown(self._links, self._used[1] + room)
        self._node_of = grown(self._node_of, len(graph))
        kernels.open_nodes(
            self._nodes, self._scores, self._links, self._node_of, self._used, leaves,
            (graph.states, graph.goals, graph.choices, graph.children), self._role, self._span,
        )  # fmt: skip
        return graph.work(len(leaves) + edges)

    def _back_up(self, roots: Ints, *, estimating: bool) -> None:
        kernels.back_up(*self._walk(roots), self._scale, estimating)

    def _walk(self, roots: Ints) -> tuple[Records, Floats, Numbers, Ints, int]:
        return self._nodes, self._scores, self._links, roots, self._round

    def proven(self, root: int) -> bool:
        return bool(self._nodes["solved"][self._roots[root]])

    def values(self, root: int) -> Floats:
        """For the one role, or for each."""
        return np.array(self._scores[self._roots[root], VALUE])

    def move(self, root: int, role: int) -> str | None:
        """None in a terminal state."""
        graph, state, number = self._graph, self._graph.roots[root], self._roots[root]
        choices = graph.choices[state].tolist()
        if not choices[role]:
            return None
        edge = int(graph.states["first"][state])
        if choices[role] > 1:
            if self._nodes["mover"][number] == LEADERS:
                number = np.int64(self._links[self._nodes["first"][number] + role])
            best = kernels.best_choice(self._nodes, self._scores, self._links, number, self._scale)
            edge += best * int(np.prod(choices[role + 1 :]))
        return self._game.move_name(int(graph.moves[edge, role]))
