"""A user's games that present nothing, written against the public surface only."""

from dataclasses import dataclass
from typing import NamedTuple

import accord


@dataclass(frozen=True)
class Take(accord.Act):
    count: int


class Pile(NamedTuple):
    left: int
    mover: int


class Watched(accord.Rules):
    """Whoever takes the last of seven stones wins. It has no choices, so no person can play it."""

    name = "stones"

    def initial(self, seed):
        return Pile(7, 0)

    def to_act(self, state):
        return (state.mover,) if state.left else ()

    def observe(self, state, seat):
        return state

    def admit(self, state, seat, act):
        if not isinstance(act, Take) or act.count not in range(1, min(state.left, 3) + 1):
            raise accord.IllegalActError(f"Take 1 to 3 of the {state.left} stones.")
        return act

    def step(self, state, acts):
        act = acts[state.mover]
        return Pile(state.left - act.count, 1 - state.mover), [accord.Move(state.mover, act)]

    def payoffs(self, state):
        return [float(seat != state.mover) for seat in (0, 1)]


class Stones(Watched):
    def choices(self, state, seat):
        return [accord.Choice("take", Take, [accord.Part("stones", (1, 2, 3), True)])]


class Nibbler(accord.Negotiator):
    needs = (Pile,)

    def act(self, turn):
        return Take(1, text="<i>just one</i>")


class _ShareView(accord.View):
    reservation = 0.0

    def __init__(self, seat):
        self.seat = seat

    def utility(self, deal):
        return 1 - deal if self.seat else deal


class Share(accord.Domain):
    """A deal is any real number from 0 to 1, so it has neither parts nor a list."""

    name = "share"

    def utility(self, seat, deal):
        return self.view(seat).utility(deal)

    def reservation(self, seat):
        return 0.0

    def view(self, seat):
        return _ShareView(seat)

    def parse_deal(self, deal):
        if not isinstance(deal, int | float) or not 0 <= deal <= 1:
            raise accord.InputError("A deal is seat 0's share, from 0 to 1.")
        return float(deal)
