"""What a state is worth to each role, if nobody agrees on anything."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from accord.core.errors import InputError, TooLargeError, check_choice, quote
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
    check_choice("rule", rule, get_args(Rule))
    check_choice("method", method, get_args(Method))
    check_positive("effort", effort)
    if seconds is not None:
        check_positive("number of seconds", seconds)
    roles = range(len(game.roles))
    if role is not None:
        check_role(game, role)
    wanted = [EVERY_ROLE] if rule == "maximax" else roles if role is None else [int(role)]
    share = None if seconds is None else seconds / len(wanted)
    graph = StateGraph(game, rows)
    searches = {
        each: _search(graph, each, method, derive_seed(seed, "value", each), effort, share)
        for each in wanted
    }
    return [_value(searches, roles, root) for root in range(len(rows))]


def _search(
    graph: StateGraph, role: int, method: Method, seed: int, effort: float, seconds: float | None
) -> TurnSearch:
    search, game = TurnSearch(graph, role), graph.game
    if method == "exact":
        search.prove(Budget(game, _EXACT_WORK, effort, seconds))
        if not search.solved:
            limit = "memory" if graph.full else "effort" if seconds is None else "time"
            raise TooLargeError(
                f"{game.name}: exact search reached its limit of {limit} after "
                f"{len(graph):,} states. The methods auto and mcts give an estimate."
            )
        return search
    sampling = Budget(game, _MCTS_WORK, effort, seconds)
    if method == "auto":
        part = None if seconds is None else seconds * _PROOF_SHARE_OF_TIME
        search.prove(Budget(game, _AUTO_PROOF_WORK, effort, part), max_load=0.5)
    search.sample(sampling, seed)
    return search


def _value(searches: dict[int, TurnSearch], roles: range, root: int) -> Value:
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
