"""Users' games, domains and policies, written with public names alone."""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import accord


class Trader(accord.View):
    reservation = 0.0

    def __init__(self, seat, limit, prices):
        self.seat, self.deals = seat, range(prices)
        self.utilities = (np.arange(float(prices)) - limit) * (-1 if seat else 1)

    def utility(self, deal):
        return self.utilities[deal]


class Sale(accord.Domain):
    """Its deals are only listed. The seller may not sell at a loss."""

    def __init__(self, limits=(30, 70), prices=101):
        self.limits, self.prices = limits, prices

    def view(self, seat):
        return Trader(seat, self.limits[seat], self.prices)

    def utility(self, seat, deal):
        return self.view(seat).utility(deal)

    def reservation(self, seat):
        return 0.0

    def parse_deal(self, deal):
        return int(deal)

    def objection(self, seat, deal):
        return "it is a loss" if seat == 0 and deal < self.limits[0] else None


class Blind(accord.View):
    reservation = 0.0

    def __init__(self, seat):
        self.seat = seat

    def utility(self, deal):
        return (deal[0] + deal[1]) * (-1 if self.seat else 1) + 40 * self.seat


class Opaque(Sale):
    """Its deals are neither listed nor made of parts."""

    def view(self, seat):
        return Blind(seat)

    def utility(self, seat, deal):
        return self.view(seat).utility(deal)

    def parse_deal(self, deal):
        if deal[0] == 1 and deal[1] != 33:
            raise accord.InputError("Size 1 comes only at 33.")
        return tuple(deal)

    def objection(self, seat, deal):
        return None


class Sized(Blind):
    parts = (accord.Part("size", range(3), True), accord.Part("price", range(40), True))

    def encode(self, deal):
        return tuple(deal)

    def decode(self, codes):
        return tuple(codes)


class PartsOnly(Opaque):
    def view(self, seat):
        return Sized(seat)


@dataclass(frozen=True)
class Take(accord.Act):
    count: int
    boast: str


class Pile(NamedTuple):
    left: int
    most: int
    taken: tuple[int, ...]

    def choices(self):
        counts = accord.Part("count", range(1, self.most + 1), True)
        return [
            accord.Choice("take", Take, [counts, accord.Part("boast", ["no", "yes"], False)]),
            accord.Choice("resign", accord.Withdraw, is_open=bool(self.taken)),
        ]

    def allows(self, act):
        return act.count <= self.left if isinstance(act, Take) else isinstance(act, accord.Withdraw)


class Nim(accord.Rules):
    """Seed 0 lets a seat take up to 3 stones, and other seeds up to 300."""

    name = "nim"

    def initial(self, seed):
        most = random.Random(seed).randint(4, 300) if seed else 3
        return Pile(2 * most + 1, most, ())

    def to_act(self, state):
        return (len(state.taken) % 2,) if state.left else ()

    def observe(self, state, seat):
        return state

    def choices(self, state, seat):
        return state.choices()

    def admit(self, state, seat, act):
        if not state.allows(act):
            raise accord.IllegalActError(f"There are {state.left} stones.")
        return act

    def step(self, state, acts):
        [(seat, act)] = acts.items()
        if isinstance(act, accord.Withdraw):
            return state._replace(left=0, taken=(*state.taken, 0, 0)), [accord.Move(seat, act)]
        state = Pile(state.left - act.count, state.most, (*state.taken, act.count))
        return state, [accord.Move(seat, act)]

    def payoffs(self, state):
        return [float(len(state.taken) % 2 != seat) for seat in (0, 1)]


class Jumpy(accord.Policy):
    """Its action turns on every bit of the observation, and it records what it was shown."""

    def __init__(self, game: str | None = None, offers: str = "bands", protocol: str | None = None):
        super().__init__(game, offers=offers, protocol=protocol)
        self.shown = []

    def choose(self, observation, mask):
        self.shown.append((observation.tolist(), mask.tolist()))
        return jumpy(observation, mask)


class Greedy(accord.Policy):
    """Nothing but `choose`."""

    def choose(self, observation, mask):
        return 1 if mask[1] else 3


def jumpy(observation, mask):
    """It seldom takes the first actions, which end a negotiation."""
    opened = np.flatnonzero(mask).tolist()
    weights = [0.2 if action < 3 else 1 for action in opened]
    return random.Random(observation.tobytes()).choices(opened, weights)[0]
