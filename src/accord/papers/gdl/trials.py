"""The trials of de Jonge and Zhang's experiments: explore a game, and find reservation values."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from accord.api.conversion import to_gdl
from accord.api.gdl_games import BOARDS
from accord.core.trial import ColumnType, Record, Trial
from accord.gdl.loading import loads
from accord.gdl.search import explore, solve
from accord.studies.sources import digest

VERSION = 1
_QUICK_REPEATS = 5
"""Whatever takes milliseconds is timed this often, and the median kept."""

_Result = TypeVar("_Result")


class _Exploration(Trial):
    is_repeatable = False  # Its results are times.

    def version(self) -> dict[str, Any]:
        return {"Accord's rules": VERSION, "the domain's files": digest(self.config["domain"])}

    def columns(self) -> dict[str, ColumnType]:
        times = ("build_seconds", "explore_seconds", "reservation_seconds")
        return {"branches": "int", "correct": "int", **dict.fromkeys(times, "float")}

    def warm_up(self) -> None:
        _compile_kernels()


class IssueExploration(_Exploration):
    """Utilities are hidden, so the reservation value is seat 0's minimax value."""

    def run(self, seed: int) -> Iterator[Record]:
        conversion = to_gdl(self.config["domain"], seed)
        game, building = _timed(lambda: loads(conversion.text, reasoner="circuit"))
        found, exploring = _timed(lambda: explore(game, self.config["branches"]), _QUICK_REPEATS)
        value, solving = _timed(
            lambda: solve(game, "minimax", role=0, method="mcts", seed=seed), _QUICK_REPEATS
        )
        scale = conversion.scales[0]
        is_correct = scale is not None and value.values[0] == scale.reservation_goal
        yield _record(found.count, is_correct, building, exploring, solving)


class BoardExploration(_Exploration):
    """Utilities are known, so the reservation values are the maximax values."""

    def run(self, seed: int) -> Iterator[Record]:
        board = BOARDS.build(self.config["domain"], seed)
        game, building = _timed(lambda: loads(board.text, reasoner="circuit"))
        found, exploring = _timed(lambda: explore(game, self.config["branches"]))
        value, solving = _timed(lambda: solve(game, "maximax", method="mcts", seed=seed))
        truth = (
            solve(game, "maximax", method="exact").values if self.config["exact"] else board.alone
        )
        yield _record(found.count, value.values == truth, building, exploring, solving)


def _record(branches: int, correct: bool, build: float, explore: float, solve: float) -> Record:
    times = {"build_seconds": build, "explore_seconds": explore, "reservation_seconds": solve}
    return Record({"branches": branches, "correct": int(correct), **times})


def _timed(work: Callable[[], _Result], repeats: int = 1) -> tuple[_Result, float]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


@cache
def _compile_kernels() -> None:
    game = loads(BOARDS.build("gdl-trails").text)
    explore(game, 1_000)
    solve(game, "maximax", effort=0.01)
    solve(game, "minimax", effort=0.01)
