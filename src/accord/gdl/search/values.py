"""What a state is worth to each role, if nobody agrees on anything."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.core.seeds import derive_seed
from accord.gdl.game import Game, Rows, State
from accord.gdl.search.budget import Budget, check_positive
from accord.gdl.search.graph import StateGraph, start_row
from accord.gdl.search.turn_kernels import EVERY_ROLE
from accord.gdl.search.turns import TurnSearch

Rule = Literal["minimax", "maximax"]
Method = Literal["auto", "exact", "mcts"]

_AUTO_PROOF_WORK = 4_000_000
_EXACT_WORK = 400_000_000
_MCTS_WORK = 3_000_000
_PROOF_SHARE_OF_TIME = 0.4


@dataclass(frozen=True)
class Value:
    values: tuple[float, ...]
    """For each role, and NaN for one that was not searched."""
    proven: bool
    """Whether the values are exact. Otherwise they are estimates."""
    moves: tuple[str | None, ...]
    """The move that earns each role its value. None if it was not searched or the game is over."""


def solve(
    game: Game,
    rule: Rule,
    state: State | None = None,
    *,
    role: int | None = None,
    method: Method = "auto",
    seed: int = 0,
    effort: float = 1.0,
    seconds: float | None = None,
) -> Value:
    """The minimax or pessimistic maximax values of a state, by default the initial one.

    Under minimax, `role` limits the search to that role, and no other's goals are read. `effort`
    scales a fixed amount of work, and `seconds` puts the clock in its place.
    """
    rows = start_row(game, state)
    return solve_many(
        game, rule, rows, role=role, method=method, seed=seed, effort=effort, seconds=seconds
    )[0]


def solve_many(
    game: Game,
    rule: Rule,
    rows: Rows,
    *,
    role: int | None = None,
    method: Method = "auto",
    seed: int = 0,
    effort: float = 1.0,
    seconds: float | None = None,
) -> list[Value]:
    """`solve` for each of the packed states. They share one table and one budget."""
    return Valuer(StateGraph(game, rows)).values(rule, role, method, seed, effort, seconds)


class Valuer:
    """Values a graph's roots. Asked again, it goes on from what it knows."""

    def __init__(self, graph: StateGraph) -> None:
        self._graph, self._game = graph, graph.game
        self._searches: dict[int, TurnSearch] = {}

    def values(
        self,
        rule: Rule,
        role: int | None,
        method: Method,
        seed: int,
        effort: float,
        seconds: float | None,
    ) -> list[Value]:
        _check_choice("rule", rule, get_args(Rule))
        _check_choice("method", method, get_args(Method))
        check_positive("effort", effort)
        if seconds is not None:
            check_positive("number of seconds", seconds)
        roles = range(len(self._game.roles))
        if role is not None:
            check_role(self._game, role)
        wanted = [EVERY_ROLE] if rule == "maximax" else roles if role is None else [int(role)]
        share = None if seconds is None else seconds / len(wanted)
        searches = {
            each: self._search(each, method, derive_seed(seed, "value", each), effort, share)
            for each in wanted
        }
        return [self._value(searches, root) for root in range(len(self._graph.roots))]

    def _search(
        self, role: int, method: Method, seed: int, effort: float, seconds: float | None
    ) -> TurnSearch:
        if role not in self._searches:
            self._searches[role] = TurnSearch(self._graph, role)
        search, game = self._searches[role], self._game
        if method == "exact":
            search.prove(Budget(game, _EXACT_WORK, effort, seconds))
            if not search.solved:
                limit = "memory" if self._graph.full else "effort" if seconds is None else "time"
                raise TooLargeError(
                    f"{game.name}: exact search reached its limit of {limit} after "
                    f"{len(self._graph):,} states. The methods auto and mcts give an estimate."
                )
            return search
        sampling = Budget(game, _MCTS_WORK, effort, seconds)
        if method == "auto":
            part = None if seconds is None else seconds * _PROOF_SHARE_OF_TIME
            search.prove(Budget(game, _AUTO_PROOF_WORK, effort, part), max_load=0.5)
        search.sample(sampling, seed)
        return search

    def _value(self, searches: dict[int, TurnSearch], root: int) -> Value:
        roles = range(len(self._game.roles))
        values = [math.nan for _ in roles]
        moves: list[str | None] = [None for _ in roles]
        for searched, search in searches.items():
            covered = roles if searched == EVERY_ROLE else [searched]
            for role, value in zip(covered, search.values(root).tolist(), strict=True):
                values[role], moves[role] = value, search.move(root, role)
        proven = all(search.proven(root) for search in searches.values())
        return Value(tuple(values), proven, tuple(moves))


def check_role(game: Game, role: int) -> None:
    if not (isinstance(role, Integral) and 0 <= role < len(game.roles)):
        raise InputError(
            f"{game.name} has no role {quote(role)}. Give a number from 0 to {len(game.roles) - 1}."
        )


def _check_choice(name: str, given: str, choices: tuple[str, ...]) -> None:
    if given not in choices:
        raise InputError(f"There is no {name} {quote(given)}. {suggest(str(given), choices)}")
