"""Deals about how a game will be played, and what they are worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from accord.core.errors import InputError, quote
from accord.core.origins import Uncopied
from accord.gdl import referee
from accord.gdl.game import Game, RulesError, State
from accord.gdl.search import Branch, Rule, solve

_FIELDS = ("moves", "banned")
_MOST_REMEMBERED = 100_000
_MOST_STEPS_SHOWN = 12


@dataclass(frozen=True)
class Agreement(Mapping[str, Any], Uncopied):
    """The next joint moves, and the (role, move) pairs that are banned from now on.

    It is a branch if the moves reach the end of the game.
    """

    moves: Branch = ()
    banned: tuple[tuple[str, str], ...] = ()

    def __getitem__(self, key: str) -> Any:
        return {"moves": self.moves, "banned": self.banned}[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_FIELDS)

    def __len__(self) -> int:
        return len(_FIELDS)


def in_brief(moves: Branch) -> str:
    """Without the roles that wait, and with a repeated joint move written once."""
    runs: list[tuple[str, int]] = []
    for joint in moves:
        step = "/".join(move for move in joint if move != "noop") or "noop"
        runs.append((step, runs.pop()[1] + 1) if runs and runs[-1][0] == step else (step, 1))
    shown = (step if count == 1 else f"{step} x{count}" for step, count in runs[:_MOST_STEPS_SHOWN])
    more = f", ... ({len(moves):,} moves)" if len(runs) > _MOST_STEPS_SHOWN else ""
    return ", ".join(shown) + more


class Stakes:
    """A game from one state on. Where an agreement leaves moves open, search values the rest."""

    def __init__(self, game: Game, state: State, rule: Rule, effort: float) -> None:
        self.game, self.state, self.rule, self.effort = game, state, rule, effort
        self._ends: dict[Agreement, State] = {}
        self._values: dict[tuple[Agreement, int | None], tuple[tuple[float, ...], bool]] = {}

    def parse(self, deal: Any) -> Agreement:
        """From {"moves": ..., "banned": ...}, or from the joint moves alone."""
        try:
            if type(deal) is Agreement and deal in self._ends:
                return deal
        except TypeError:
            pass  # Made by hand, with lists.
        fields = deal if isinstance(deal, Mapping) else {"moves": deal}
        for key in fields:
            if key not in _FIELDS:
                raise InputError(f'A deal in a game has "moves" and "banned", not {quote(key)}.')
        banned = self._bans(fields.get("banned", ()))
        moves, end = self._replay(fields.get("moves", ()), banned)
        if len(self._ends) >= _MOST_REMEMBERED:
            self._ends.clear()
        agreement = Agreement(moves, banned)
        self._ends[agreement] = end
        return agreement

    def describe(self, deal: Any) -> str:
        agreement = self.parse(deal)
        terms = [f"{role} never plays {move}" for role, move in agreement.banned]
        terms += [in_brief(agreement.moves)] if agreement.moves else []
        is_over = self.game.is_terminal(self.after(agreement).state)
        return "; ".join(terms if is_over else [*terms, "the rest is free"])

    def after(self, deal: Any) -> "Stakes":
        """What is left to play for once the agreed moves are made."""
        agreement = self.parse(deal)
        game = self.game.without(agreement.banned) if agreement.banned else self.game
        return Stakes(game, self._ends[agreement], self.rule, self.effort)

    def value(self, seat: int, deal: Any) -> tuple[float, bool]:
        """And whether it is proven. Under minimax it depends on no other seat's goals."""
        role = seat if self.rule == "minimax" else None
        key = (self.parse(deal), role)
        if key not in self._values:
            if len(self._values) >= _MOST_REMEMBERED:
                self._values.clear()
            rest = self.after(key[0])
            if rest.game.is_terminal(rest.state):
                self._values[key] = tuple(map(float, rest.game.goals(rest.state))), True
            else:
                found = solve(rest.game, self.rule, rest.state, role=role, effort=self.effort)
                self._values[key] = found.values, found.proven
        values, proven = self._values[key]
        return values[seat], proven

    def _bans(self, pairs: Any) -> tuple[tuple[str, str], ...]:
        if not (_is_list(pairs) and all(_is_list(pair) and len(pair) == 2 for pair in pairs)):
            raise InputError(f"banned must be a list of [role, move] pairs, not {quote(pairs)}.")
        roles = self.game.roles
        banned = sorted(referee.banned_moves(roles, pairs))
        for role, move in banned:
            if not self.game.has_move(roles[role], move):
                raise InputError(f"{quote(move)} is never a move of {roles[role]}. Check the ban.")
        return tuple((roles[role], move) for role, move in banned)

    def _replay(self, given: Any, banned: Sequence[tuple[str, str]]) -> tuple[Branch, State]:
        if not _is_list(given):
            raise InputError(
                'A deal in a game is a list of joint moves, or {"moves": ..., "banned": ...}, '
                f"not {quote(given)}."
            )
        game, state, moves = self.game, self.state, []
        # Where every move is banned all are legal again, so new bans must not lift earlier ones.
        games = (game, game.without(banned)) if banned else (game,)
        for number, joint in enumerate(given, 1):
            if game.is_terminal(state):
                raise InputError(f"The deal has {len(given)} moves, but ends after {number - 1}.")
            try:
                for each in games:
                    legal = [each.legal(state, role) for role in game.roles]
                    joint = referee.joint_move(game.roles, joint, legal)
            except RulesError:
                raise
            except InputError as error:
                raise InputError(f"Move {number} of the deal: {error}") from None
            moves.append(joint)
            state = game.next(state, joint)
        return tuple(moves), state


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)
