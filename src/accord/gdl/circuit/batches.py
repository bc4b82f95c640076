"""Many states at once. Work is cut into short kernel calls, between which Ctrl-C is heard."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from accord.core.arrays import Ints
from accord.core.errors import TooLargeError
from accord.core.seeds import derive_seed
from accord.gdl import referee
from accord.gdl.circuit import kernels
from accord.gdl.circuit.lanes import LANES, WORDS
from accord.gdl.circuit.machine import Circuit, words_for, workspace
from accord.gdl.game import MAX_JOINT_MOVES, MAX_MOVES, Expansion, Lines

MAX_BYTES = 2**30
"""Of the children that one call of `expand` returns."""

_CALL = 1 << 24
"""The words of code that one kernel call runs, which takes some tens of milliseconds."""
_TRAIL_STEPS = 64
_NO_TRAIL = np.zeros((0, 0), dtype=np.int64)


class FaultError(Exception):
    """A kernel met a state in which the rules are no proper game."""

    def __init__(self, kind: int, state: bytes, role: int) -> None:
        self.kind, self.state, self.role = kind, state, role


class Batches:
    def __init__(self, circuit: Circuit, banned: int) -> None:
        self._circuit = circuit
        self._n_roles = len(circuit.moves)
        self._banned = self._ban_words(banned)
        numbers = map(referee.goal_number, chain.from_iterable(circuit.goals))
        self._values = np.array(
            [kernels.NOT_A_NUMBER if number is None else number for number in numbers], np.int64
        )
        cost = len(circuit.code) + circuit.work_size // WORDS
        self._passes = max(1, _CALL // cost)
        # Playouts are dealt out in shares with a seed each, so that `jobs` cannot change them.
        # Lanes idle at the end of a share, so a share fills them many times over.
        self._share = LANES * min(max(self._passes // 64, 8), 64)

    def banning(self, banned: int) -> "Batches":
        restricted = copy.copy(self)
        restricted._banned = self._ban_words(banned)
        return restricted

    def expand(self, rows: Ints, source: str) -> Expansion:
        code, work = self._circuit.code, workspace(self._circuit.work_size)[0]
        (count, width), n_roles, step = rows.shape, self._n_roles, self._passes * LANES
        terminal = np.zeros(count, dtype=np.bool_)
        goals = np.zeros((count, n_roles), dtype=np.int64)
        choices = np.zeros((count, n_roles), dtype=np.int64)
        legal = np.empty((count, len(self._banned)), dtype=np.int64)
        arrays = (rows, terminal, goals, choices, legal)
        for first in range(0, count, step):
            parts = arrays if count <= step else [array[first : first + step] for array in arrays]
            self._check(kernels.survey(code, work, self._values, self._banned, *parts))

        starts = np.empty(count + 1, dtype=np.int64)
        most = MAX_BYTES // (8 * (width + n_roles))
        fits = kernels.tally(choices, most, starts)
        is_large = not fits or starts[-1] > MAX_JOINT_MOVES
        if is_large and choices.prod(axis=1, dtype=np.float64).max() > MAX_JOINT_MOVES:
            raise referee.too_wide(source)
        if not fits:
            raise TooLargeError(
                f"{source}: the states of one batch have more than {most:,} joint moves, too many "
                "to search. Give the roles fewer moves at a time, or let them take turns."
            )
        total = int(starts[-1])
        moves = np.empty((total, n_roles), dtype=np.int64)
        children = np.zeros((total, width), dtype=np.int64)
        if total:
            kernels.list_moves(code, legal, choices, starts, moves)
        for first in range(0, total, step):
            stop = min(first + step, total)
            kernels.advance(code, work, rows, starts, moves, first, stop, children)
        return Expansion(terminal, goals, choices, starts, moves, children.view(np.uint64))

    def rollouts(self, rows: Ints, repeats: int, seed: int, jobs: int) -> Ints:
        total = len(rows) * repeats
        goals = np.empty((total, self._n_roles), dtype=np.int64)
        firsts = range(0, total, self._share)
        if jobs == 1 or len(firsts) < 2:
            for first in firsts:
                self._play_share(rows, repeats, seed, goals, first)
        else:
            self._play_in_threads(rows, repeats, seed, goals, firsts, min(jobs, len(firsts)))
        return goals.reshape(len(rows), repeats, self._n_roles)

    def lines(self, rows: Ints, seed: int) -> Lines:
        count = len(rows)
        goals = np.empty((count, self._n_roles), dtype=np.int64)
        steps = min(self._passes, _TRAIL_STEPS)
        work = workspace(self._circuit.work_size)[0]
        trail = np.empty((steps * min(max(count, 1), LANES), 1 + self._n_roles), dtype=np.int64)
        pieces, outcome = [], kernels.PAUSED
        kernels.begin(work, 0, seed)
        while outcome == kernels.PAUSED:
            outcome = self._play(work, rows, 1, count, steps, goals, trail)
            pieces.append(trail[: work[kernels.TRAIL_LENGTH]].copy())
        played = np.concatenate(pieces)
        starts = np.zeros(count + 1, dtype=np.int64)
        np.cumsum(np.bincount(played[:, 0], minlength=count), out=starts[1:])
        return Lines(goals, starts, played[np.argsort(played[:, 0], kind="stable"), 1:])

    def _play_in_threads(
        self, rows: Ints, repeats: int, seed: int, goals: Ints, firsts: range, jobs: int
    ) -> None:
        pending, stopped, lock = iter(firsts), threading.Event(), threading.Lock()
        faults: dict[int, FaultError] = {}

        def serve() -> None:
            while not (faults or stopped.is_set()):
                with lock:
                    first = next(pending, None)
                if first is None:
                    return
                try:
                    self._play_share(rows, repeats, seed, goals, first, stopped)
                except FaultError as fault:
                    faults[first] = fault

        with ThreadPoolExecutor(jobs) as pool:
            try:
                for worker in [pool.submit(serve) for _ in range(jobs)]:
                    worker.result()
            finally:
                stopped.set()
        if faults:
            raise faults[min(faults)]  # The one that a single job would meet.

    def _play_share(
        self,
        rows: Ints,
        repeats: int,
        seed: int,
        goals: Ints,
        first: int,
        stopped: threading.Event | None = None,
    ) -> None:
        work = workspace(self._circuit.work_size)[0]
        stop = min(first + self._share, len(goals))
        kernels.begin(work, first, derive_seed(seed, first) if first else seed)
        outcome = kernels.PAUSED
        while outcome == kernels.PAUSED and not (stopped and stopped.is_set()):
            outcome = self._play(work, rows, repeats, stop, self._passes, goals, _NO_TRAIL)

    def _play(
        self, work: Ints, rows: Ints, repeats: int, stop: int, steps: int, goals: Ints, trail: Ints
    ) -> int:
        game = (self._circuit.code, work, self._values, self._banned)
        return self._check(kernels.play(*game, rows, repeats, stop, steps, MAX_MOVES, goals, trail))

    def _check(self, outcome: int) -> int:
        if outcome in (kernels.FINISHED, kernels.PAUSED):
            return outcome
        work, mail = workspace(self._circuit.work_size)[0], self._circuit.code[kernels.MAIL_AT]
        state = work[mail : mail + words_for(len(self._circuit.facts))].tobytes()
        raise FaultError(outcome, state, int(work[kernels.CULPRIT]))

    def _ban_words(self, banned: int) -> Ints:
        size = self._circuit.first_moves[-1] // 8
        return np.frombuffer(bytearray(banned.to_bytes(size, "little")), dtype=np.int64)
