"""Games that are given as a table of states, so that search can be tested on any shape of graph."""

from itertools import product

import numpy as np

from accord.gdl.game import MAX_MOVES, Expansion, Game, Lines, RulesError


class TabledGame(Game):
    """States are numbers. `table(state)` gives the goals as a tuple, or the children as an array
    with an axis for each role."""

    name = "tabled"
    initial = 0

    def __init__(self, n_roles, table, reasoner="circuit", goal_range=(0, 100)):
        self.roles = tuple(f"r{role}" for role in range(n_roles))
        self.table, self.reasoner, self.goal_range = table, reasoner, goal_range
        self.expanded = 0

    def legal(self, state, role):
        return tuple(map(self.move_name, range(self.table(state).shape[self.roles.index(role)])))

    def next(self, state, moves):
        return int(self.table(state)[tuple(int(move[1:]) for move in moves)])

    def is_terminal(self, state):
        return isinstance(self.table(state), tuple)

    def goals(self, state):
        return self.table(state)

    def facts(self, state):
        return frozenset([f"(at {state})"])

    def negotiates(self, state):
        return False

    def without(self, banned):
        raise AssertionError("Search takes a game as it is, and must ban no moves.")

    def pack(self, states):
        return np.array(states, dtype=np.uint64).reshape(-1, 1)

    def unpack(self, row):
        return int(row[0])

    def move_name(self, number):
        return f"m{number:03}"

    def _by_role(self, rows):
        return np.array(rows, dtype=np.int64).reshape(-1, len(self.roles))

    def expand(self, rows):
        self.expanded += len(rows)
        goals, choices, starts, moves, children = [], [], [0], [], []
        none = (0,) * len(self.roles)
        for entry in map(self.table, rows[:, 0].tolist()):
            over = isinstance(entry, tuple)
            goals.append(entry if over else none)
            choices.append(none if over else entry.shape)
            if not over:
                moves += product(*map(range, entry.shape))
                children += entry.ravel().tolist()
            starts.append(len(children))
        goals, choices, moves = map(self._by_role, (goals, choices, moves))
        terminal = choices[:, 0] == 0
        return Expansion(terminal, goals, choices, np.array(starts), moves, self.pack(children))

    def lines(self, rows, seed):
        rng = np.random.default_rng(seed)
        goals, starts, moves = [], [0], []
        for state in rows[:, 0].tolist():
            while not isinstance(entry := self.table(state), tuple):
                if len(moves) - starts[-1] > MAX_MOVES:
                    raise RulesError("The game is taken never to end.")
                moves.append(tuple(int(rng.random() * count) for count in entry.shape))
                state = int(entry[moves[-1]])
            goals.append(entry)
            starts.append(len(moves))
        return Lines(self._by_role(goals), np.array(starts), self._by_role(moves))

    def rollouts(self, rows, repeats, seed, *, jobs=1):
        goals = self.lines(np.repeat(rows, repeats, axis=0), seed).goals
        return goals.reshape(len(rows), repeats, -1)


def random_game(seed, *, depth=5, width=9):
    """One to three roles, turns or simultaneous moves, transpositions across depths, and ties."""
    rng = np.random.default_rng(seed)
    n_roles, together = 1 + seed % 3, seed // 3 % 2
    levels = [(0, 50, 100), (10, 20, 30, 40), range(101), (-40, 0, 7, 900)][seed // 6 % 4]
    size = depth * width
    table = []
    for state in range(size + width):
        if state >= size or (state and rng.random() < 0.15):
            table.append(tuple(rng.choice(levels, n_roles).tolist()))
            continue
        shape = rng.integers(1, 4, n_roles)
        if not together:
            shape[np.arange(n_roles) != rng.integers(n_roles)] = 1
        layer = (state // width + 1) * width
        table.append(rng.integers(layer, min(layer + width + 3, size + width), shape))
    return TabledGame(
        n_roles,
        table.__getitem__,
        "prover" if seed % 5 == 0 else "circuit",
        (min(0, *levels), max(100, *levels)),
    )


def listed(*entries, **options):
    """A game of two roles. Children are written as nested lists."""
    table = [entry if isinstance(entry, tuple) else np.array(entry) for entry in entries]
    return TabledGame(2, table.__getitem__, **options)


def vast(first_states=(), *, goal_range=(0, 100), reasoner="circuit"):
    """The listed states, and after them a tree without transpositions that has 4^24 branches."""
    start = listed(*first_states).table

    def table(state):
        if state < len(first_states):
            return start(state)
        if state >= 4**24:
            rng = np.random.default_rng(state)
            return tuple(rng.integers(goal_range[0], goal_range[1] + 1, 2).tolist())
        shape = (4, 1) if state.bit_length() // 2 % 2 else (1, 4)
        return (4 * max(state, 1) + np.arange(4)).reshape(shape)

    return TabledGame(2, table, reasoner, goal_range)
