"""A game from its first move to its last, with negotiations on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from accord.api.names import DomainLike, load, seeded_players
from accord.api.negotiation import Result, play_out, set_up
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError, InputError, quote, suggest
from accord.core.events import to_json
from accord.core.negotiator import Negotiator
from accord.core.play import Player
from accord.core.seeds import derive_seed, generator
from accord.domains.strategic.agreements import Agreement, Stakes
from accord.domains.strategic.domain import StrategicDomain, domain_at
from accord.gdl import referee
from accord.gdl.game import MAX_MOVES, State
from accord.gdl.search import Branch, solve

When = Literal["auto", "start", "always", "rule"]
Moves = Literal["search", "random"]

_EFFORT_WITHOUT_PROOF = 0.1
"""Once a move could not be proven best, the next gets this share of the effort."""


@dataclass(frozen=True)
class Match:
    roles: tuple[str, ...]
    moves: Branch = field(repr=False)
    agreed: tuple[bool, ...] = field(repr=False)
    """For each joint move, whether an agreement fixed it."""
    goals: tuple[int, ...]
    negotiations: dict[int, Result] = field(repr=False)
    """By the number of joint moves made before each."""

    def to_dict(self) -> dict[str, Any]:
        negotiations = [
            {
                "after_moves": step,
                "outcome": result.outcome,
                "offers": result.offers,
                "deal": result.deal,
                "utilities": result.utilities,
                "gains": result.gains,
            }
            for step, result in self.negotiations.items()
        ]
        fields: dict[str, Any] = to_json({**vars(self), "negotiations": negotiations})
        return fields


def play(
    game: DomainLike,
    agents: Sequence[str | Negotiator] = (),
    seed: int = 0,
    rounds: int | None = None,
    *,
    when: When = "auto",
    moves: Moves = "search",
) -> Match:
    """Play a GDL game to its end. The agents, if there are any, negotiate, and agreements bind.

    They do so at the "start", "always" before a move, or where the game's `negotiate` "rule" holds.
    "auto" follows that rule if there is one. The `moves` that no agreement fixes are found by
    "search", or drawn at "random". `rounds` limits the offers of each negotiation.
    """
    for name, given, choices in (("when", when, When), ("moves", moves, Moves)):
        if given not in get_args(choices):
            hint = suggest(str(given), get_args(choices))
            raise InputError(f"{name} cannot be {quote(given)}. {hint}")
    with seeded_players(agents, game, seed) as players:
        return _table(load(game, seed), players, seed, rounds, when, moves).play()


def _table(
    domain: Domain[Any],
    players: list[Player],
    seed: int,
    rounds: int | None,
    when: When,
    moves: Moves,
) -> "_Table":
    if not isinstance(domain, StrategicDomain):
        raise IncompatibleError(f"{domain.name} is not a GDL game. Use `negotiate` for it.")
    if when == "auto":
        when = "rule" if domain.game.has_negotiate_rule else "start"
    if when == "rule" and not domain.game.has_negotiate_rule:
        raise InputError(
            f"{domain.name} has no `negotiate` rule. Negotiate at the start or always."
        )
    if players and len(players) != domain.seats:
        raise InputError(
            f"{domain.name} has {domain.seats} roles: give as many agents, not {len(players)}."
        )
    return _Table(domain, players, seed, rounds, when, moves)


class _Table:
    def __init__(
        self,
        domain: StrategicDomain,
        players: list[Player],
        seed: int,
        rounds: int | None,
        when: When,
        moves: Moves,
    ) -> None:
        self._first, self._players, self._seed, self._rounds = domain, players, seed, rounds
        self._when, self._is_random = when, moves == "random"
        self._rng: np.random.Generator = generator(seed, "moves")
        self._rest: Stakes = domain.stakes
        """The game after every move that has been made or agreed."""
        self._was_proven = True

    def play(self) -> Match:
        game = self._first.game
        state, line = game.initial, list[tuple[str, ...]]()
        agreed: list[bool] = []
        negotiations: dict[int, Result] = {}
        for step in range(MAX_MOVES + 1):
            if game.is_terminal(state):
                return Match(
                    game.roles, tuple(line), tuple(agreed), game.goals(state), negotiations
                )
            if self._is_time_to_talk(step, state):
                result = negotiations[step] = self._negotiate(step)
                if result.deal is not None:
                    line += result.deal.moves
                    agreed += [True] * len(result.deal.moves)
                    self._rest, self._was_proven = self._rest.after(result.deal), True
            if step == len(line):
                line.append(self._free_moves(step))
                agreed.append(False)
                self._rest = self._rest.after(Agreement((line[-1],)))
            state = game.next(state, line[step])
        raise referee.never_ends(game.name)

    def _is_time_to_talk(self, step: int, state: State) -> bool:
        game = self._first.game
        if not self._players or game.is_terminal(self._rest.state):
            return False
        return (
            game.negotiates(state) if self._when == "rule" else self._when == "always" or not step
        )

    def _negotiate(self, step: int) -> Result:
        domain = self._first if self._rest is self._first.stakes else domain_at(self._rest)
        seed = derive_seed(self._seed, "negotiation", step) if step else self._seed
        return play_out(set_up(domain, self._players, seed, self._rounds, None), seed)

    def _free_moves(self, step: int) -> tuple[str, ...]:
        rest = self._rest
        legal = [rest.game.legal(rest.state, role) for role in rest.game.roles]
        movers = [role for role, moves in enumerate(legal) if len(moves) > 1]
        if self._is_random or not movers:
            return tuple(moves[self._rng.integers(len(moves))] for moves in legal)
        value = solve(
            rest.game,
            rest.rule,
            rest.state,
            role=movers[0] if len(movers) == 1 else None,
            seed=derive_seed(self._seed, "move", step),
            effort=rest.effort * (1 if self._was_proven else _EFFORT_WITHOUT_PROOF),
        )
        self._was_proven = value.proven
        return tuple(best or moves[0] for best, moves in zip(value.moves, legal, strict=True))
