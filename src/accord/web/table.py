"""One game between a person and an agent, from its first move to its place in the store."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from accord.api.names import as_agent, load
from accord.api.playing import set_up
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.errors import InputError
from accord.core.events import to_json
from accord.core.negotiator import Turn
from accord.core.seating import Agent
from accord.rendering.moves import described
from accord.studies.execution.messages import Finished
from accord.studies.execution.values import compact, error_line, row_of, storable
from accord.studies.games import PERSON
from accord.studies.negotiations import PersonTrial
from accord.studies.plan import Cell, Description
from accord.studies.store.played_games import add_game
from accord.web import sight
from accord.web.folders import within
from accord.web.replay import Replay
from accord.web.shelf import Shelf

Verb = Literal["propose", "accept", "withdraw"]

_ONE_WRITER = threading.Lock()


@dataclass(frozen=True)
class Seating:
    domain: str
    title: str
    agent: str
    """It takes every seat but the person's."""
    seat: int
    rounds: int


class Table:
    """The seed fixes the partner's goal, so it stays here until the game is stored."""

    def __init__(self, seating: Seating, seed: int, games: Path, home: Path) -> None:
        self._seating, self._seed, self._games, self._home = seating, seed, games, home
        with within(home):
            self._domain = load(seating.domain, seed)
            if seating.seat not in range(self._domain.seats):
                raise InputError(f"That game has no seat {seating.seat}.")
            players = [
                Agent(PERSON) if seat == seating.seat else as_agent(seating.agent)
                for seat in range(self._domain.seats)
            ]
            agents = [player.name for player in players]
            config = {"domain": seating.domain, "agents": agents, "rounds": seating.rounds}
            self._trial = PersonTrial(config | {"offer_cost": None, "games": 1})
            self._description = Description(self._trial.version(), self._trial.columns())
        self._view: Any = self._domain.view(seating.seat)
        self._game = set_up(self._domain, players, seed, seating.rounds)
        self._lock = threading.Lock()
        self._stored_at: tuple[str, int] | None = None
        self._result: Finished | None = None
        self._moves = 0
        self._started = time.perf_counter()
        self._turn: Turn | None = self._play(self._game.play)

    def state(self) -> dict[str, Any]:
        with self._lock:
            if self._turn is None:
                self._stored_at = self._stored_at or self._store()
                return {"stored": self._stored_at}
            seat, turn, view = self._seating.seat, self._turn, self._view
            so_far = Replay(events=list(self._game.log), domain=self._domain)
            return so_far.seen_by(seat) | {
                "title": self._seating.title,
                "role": view.profile.name if hasattr(view, "profile") else None,
                "reservation": view.reservation,
                "discount": view.discount,
                "offer_cost": self._game.events[0].payload["offer_cost"],
                "issues": sight.issues(self._domain, seat),
                "offers_left": turn.rounds - turn.offers_made,
                "offer": None if turn.offer is None else self._appraised(turn.offer, turn),
                "move": self._moves,
            }

    def appraise(self, codes: list[int]) -> dict[str, Any]:
        if (turn := self._turn) is None:
            raise InputError("The game is over. Reload the page.")
        # The answer comes once the draft has been counted among the offers.
        return self._appraised(self._deal(codes), turn._replace(offers_made=turn.offers_made + 1))

    def move(self, number: int, verb: Verb, codes: list[int]) -> dict[str, Any]:
        """`number` is the state's `move`, so that a second click or an old tab plays nothing."""
        with self._lock:
            if self._turn is None or number != self._moves:
                raise InputError("The game has moved on since. Reload the page.")
            act: Act = Accept() if verb == "accept" else Withdraw()
            if verb == "propose":
                act = Propose(self._deal(codes))
            # Within the game, an illegal act would end it.
            self._game.check(self._seating.seat, act)
            self._moves += 1
            self._turn = self._play(partial(self._game.submit, self._seating.seat, act))
        return self.state()

    def _deal(self, codes: list[int]) -> Any:
        ranges = [range(len(part.values)) for part in self._view.parts]
        if len(codes) != len(ranges) or not all(map(range.__contains__, ranges, codes)):
            raise InputError("That is not a deal of this game.")
        # As plain values, since a decoded deal is trusted to break no hard constraint.
        deal = to_json(self._view.decode(codes))
        if fault := sight.fault_of(self._domain, deal):
            raise InputError(f"That is no deal: {fault}")
        return self._domain.parse_deal(deal)

    def _appraised(self, deal: Any, turn: Turn) -> dict[str, Any]:
        """With what the store would hold if the deal were accepted in that turn."""
        seat, is_answered = self._seating.seat, turn.offers_made < turn.rounds
        gain = sight.gains(self._domain, seat, deal, turn.time)[seat]
        return {
            "codes": self._view.encode(deal),
            "text": described(self._domain, deal),
            "gain": gain if is_answered else None,
            "range": sight.gain_range(self._domain, seat, deal),
            "cost": self._game.events[0].payload["offer_cost"] * turn.offers_made,
            "walks": sight.walks(self._domain, seat, deal),
        }

    def _play(self, advance: Callable[[], object]) -> Any:
        """The person's next turn, or None once the game is over."""
        started, rows = self._started, []
        failure: tuple[str, ...] = ()
        try:
            advance()
            if self._game.pending:
                return self._game.turn(self._seating.seat)
            rows = [row_of(self._trial.record(self._game).metrics, self._description.columns)]
        except BaseException as error:
            failure = error_line(error), storable(traceback.format_exc())
        events = compact([[event.to_dict() for event in self._game.log]])
        self._result = Finished(time.perf_counter() - started, compact(rows), events, *failure)
        return None

    def _store(self) -> tuple[str, int]:
        assert self._result
        config = dict(self._trial.config)
        labels = {f"agent_{seat}": agent for seat, agent in enumerate(config["agents"])}
        labels = {"domain": config["domain"], **labels, "round_limit": config["rounds"]}
        cell = Cell("person", config, labels, 1)
        with _ONE_WRITER:
            position, repetition = add_game(
                self._games, self._home, cell, self._description, self._seed, self._result
            )
        return Shelf(self._games).address(position), repetition
