"""Holds a user's rules to the shapes that their methods must return."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np

from accord.core.acts import Act
from accord.core.errors import BrokenRulesError, quote
from accord.core.events import payload_of, to_json
from accord.core.origins import is_built_in
from accord.core.rules import Announcement, Move, Rules
from accord.games.stages import StageEnd, StageStart


class CheckedRules:
    """The methods that drive a game. A wrong shape could otherwise pass for a result."""

    def __init__(self, rules: Rules[Any]) -> None:
        self._rules = rules

    def to_act(self, state: Any) -> tuple[int, ...]:
        seats = self._rules.to_act(state)
        if not self._are_seats(seats) or len(set(seats)) < len(seats):
            self._refuse("to_act", seats, "a tuple of different seats, such as (0,), or ()")
        return tuple(map(int, seats))

    def admit(self, state: Any, seat: int, act: Act) -> Act:
        admitted = self._rules.admit(state, seat, act)
        if not isinstance(admitted, Act):
            self._refuse("admit", admitted, "the act")
        return admitted

    def step(self, state: Any, acts: Mapping[int, Act]) -> tuple[Any, Sequence[Any]]:
        stepped: Any = self._rules.step(state, acts)
        if type(stepped) is not tuple or len(stepped) != 2:
            self._refuse("step", stepped, "the next state and a list of events")
        return stepped[0], self._events("step", stepped[1])

    def opening(self, state: Any) -> Sequence[Any]:
        return self._events("opening", self._rules.opening(state))

    def check_payoffs(self, state: Any) -> None:
        payoffs, seats = self._rules.payoffs(state), self._rules.seats
        is_list = isinstance(payoffs, Sequence | np.ndarray) and len(payoffs) == seats
        if payoffs is not None and not (is_list and all(map(_is_number, payoffs))):
            self._refuse("payoffs", payoffs, f"a list of {seats} finite numbers")

    def _events(self, method: str, events: Any) -> Sequence[Any]:
        if type(events) not in (list, tuple):
            self._refuse(method, events, "its events in a list", "gave the events")
        for event in events:
            if isinstance(event, Move | Announcement):
                self._check_event(method, event)
            elif not isinstance(event, StageStart | StageEnd):
                self._refuse(method, event, "accord.Move or accord.Announcement", "gave the event")
        checked: Sequence[Any] = events
        return checked

    def _check_event(self, method: str, event: Move | Announcement) -> None:
        def refuse(wanted: str) -> NoReturn:
            self._refuse(method, event, wanted, "gave the event")

        actor = event.seat if isinstance(event, Move) else event.actor
        if event.audience is not None and not self._are_seats(event.audience):
            refuse("an audience that is a tuple of seats, such as (0,), or None for all")
        if not (self._are_seats([actor]) or (actor is None and isinstance(event, Announcement))):
            refuse(f"an actor from 0 to {self._rules.seats - 1}")
        if isinstance(event, Move) and not isinstance(event.act, Act):
            refuse("a Move of a seat and an act")
        if isinstance(event, Announcement) and not (
            isinstance(event.kind, str) and event.kind and isinstance(event.payload, Mapping)
        ):
            refuse("an Announcement of a kind and a dictionary")
        try:
            payload_of(event.act) if isinstance(event, Move) else to_json(event.payload)
        except TypeError as error:
            refuse(f"fields that can be stored. {error}".rstrip("."))

    def _are_seats(self, seats: Any) -> bool:
        return isinstance(seats, tuple | list | range) and all(
            isinstance(seat, Integral) and 0 <= int(seat) < self._rules.seats for seat in seats
        )

    def _refuse(self, method: str, given: Any, wanted: str, verb: str = "returned") -> NoReturn:
        name = type(self._rules).__name__
        raise BrokenRulesError(f"{name}.{method} {verb} {quote(given, 120)}. Give {wanted}.")


def checked(rules: Rules[Any]) -> Rules[Any] | CheckedRules:
    """Built-in rules skip the checks, which would slow every turn."""
    return rules if is_built_in(rules) else CheckedRules(rules)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and math.isfinite(value)
