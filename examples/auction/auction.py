"""A sealed-bid auction for Accord: its rules, an agent, a metric and its presentation."""

import random
from dataclasses import dataclass
from typing import Literal, NamedTuple

import accord


@dataclass(frozen=True)
class Bid(accord.Act):
    amount: int


class Lot(NamedTuple):
    """A lot on sale at an auction."""

    value: int  # To this seat.
    bidders: int


class State(NamedTuple):
    values: tuple[int, ...]
    seed: int
    winner: int | None = None
    price: int = 0


class Saleroom(accord.Presentation):
    title = "Sealed-bid auction"

    def rules(self):
        paid = "its own bid" if self.subject.price == "first" else "the next highest bid"
        return f"Each seat makes one sealed bid. The highest wins the lot, and pays {paid}."

    def usual_agents(self):
        return ["auction:Bidder"] * self.subject.seats

    def summary(self, view):
        return f"to whom the lot is worth {view.value}"

    def sentence(self, event):
        words = {"bid": "bids {amount}", "sale": "wins the lot, and pays {price}"}
        return words.get(event.kind, "").format(**event.payload)

    def panels(self, moment):
        bids = {e.actor: e.payload["amount"] for e in moment.events if e.kind == "bid"}
        rows = [(seat, view.value, bids.get(seat)) for seat, view in moment.views.items()]
        return [accord.Panel.table("Bids", ["seat", "value", "bid"], rows)]


class SealedBid(accord.Rules):
    """Each seat knows only its own value for the lot, from 0 to 100, and bids once."""

    name = "sealed-bid"
    presentation = Saleroom

    def __init__(self, seats: int = 2, price: Literal["first", "second"] = "second"):
        if seats < 2:
            raise accord.InputError("An auction needs at least two seats.")
        self.seats, self.price = seats, price

    def initial(self, seed):
        return State(tuple(random.Random(seed).choices(range(101), k=self.seats)), seed)

    def to_act(self, state):
        return tuple(range(self.seats)) if state.winner is None else ()

    def observe(self, state, seat):
        return Lot(state.values[seat], self.seats)

    def choices(self, state, seat):
        return [accord.Choice("bid", Bid, [accord.Part("amount", range(101), ordered=True)])]

    def admit(self, state, seat, act):
        if not isinstance(act, Bid) or act.amount not in range(101):
            raise accord.IllegalActError("Bid a whole number from 0 to 100.")
        return Bid(int(act.amount))

    def step(self, state, acts):
        order = random.Random(f"ties {state.seed}").sample(list(acts), len(acts))
        first, second, *_ = sorted(order, key=lambda seat: -acts[seat].amount)
        price = acts[first if self.price == "first" else second].amount
        bids = [accord.Move(seat, act, audience=(seat,)) for seat, act in acts.items()]
        sale = accord.Announcement("sale", {"price": price}, actor=first)
        return state._replace(winner=first, price=price), [*bids, sale]

    def payoffs(self, state):
        return [(v - state.price) * (seat == state.winner) for seat, v in enumerate(state.values)]


class Bidder(accord.Negotiator):
    """Bids a share of what the lot is worth to it."""

    needs = (Lot,)

    def __init__(self, share: float = 1.0):
        self.share = share

    def act(self, turn):
        return Bid(round(self.share * turn.value))


def revenue(game):
    """What the seller gets."""
    return sum(event.payload["price"] for event in game.events if event.kind == "sale")
