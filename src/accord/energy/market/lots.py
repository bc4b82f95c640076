"""A meeting's domain: a seller's lots of capacity, one of which a buyer may take at some price."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from accord.core.arrays import Floats, Ints, frozen
from accord.core.briefing import bulleted
from accord.core.capabilities import Hypotheses, Part
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import InputError, quote
from accord.energy import words
from accord.energy.market.presentation import LotsPresentation

SELLER, BUYER = 0, 1

_PRICES = 16
_BEYOND = 1.5
"""A partner's own price may lie this many times beyond those on the table."""
_STEEPNESS = 2.0
"""A seller is thought to pay this many times as much for each kWh that a further lot adds."""
_WORST_LOSS = 0.25
"""Of a hypothesis's best gain. Past that, one deal that it must refuse is like another."""


def prices_between(low: float, high: float) -> tuple[float, ...]:
    """Those two, and prices of three digits that rise from one to the other by equal ratios."""
    steps = low * (high / low) ** np.linspace(0, 1, _PRICES)[1:-1]
    inside = (float(f"{price:.3g}") for price in steps)
    return tuple(sorted({low, high, *(price for price in inside if low < price < high)}))


@dataclass(frozen=True)
class Deal:
    lot: int
    """From 1, the smallest."""
    price: float
    """For a kWh."""

    def __repr__(self) -> str:
        return f"lot {self.lot} at {self.price:g}"

    def to_json(self) -> dict[str, Any]:
        return {"lot": self.lot, "price": self.price}


class Catalogue(NamedTuple):
    """What both sides of a meeting know."""

    lots_kwh: Floats
    """Indexed [lot, interval]."""
    prices: tuple[float, ...]
    starts: Ints
    """Of the intervals, in minutes since midnight."""
    minutes: int
    currency: str | None

    def lot_in_words(self, lot: int) -> str:
        return words.capacity(self.lots_kwh[lot - 1], self.starts, self.minutes)


class _Deals:
    """Every lot at every price, with what a partner could gain by them."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.kwh = catalogue, catalogue.lots_kwh.sum(axis=1)
        lots, prices = range(1, len(self.kwh) + 1), catalogue.prices
        self.all = tuple(Deal(lot, price) for lot in lots for price in prices)
        self.parts = (Part("lot", lots, True), Part("price", prices, True))
        self.payments = np.outer(self.kwh, prices)
        """Indexed [lot, price]."""

    def index(self, deal: Any) -> int:
        given = (deal.lot, deal.price) if isinstance(deal, Deal) else None
        if isinstance(deal, Mapping) and deal.keys() == {"lot", "price"}:
            given = deal["lot"], deal["price"]
        lots, prices = (part.values for part in self.parts)
        if given is None or given[0] not in lots or given[1] not in prices:
            raise InputError(f"{quote(deal)} is not a deal. {self.format()}")
        return lots.index(given[0]) * len(prices) + prices.index(given[1])

    def gains(self, seat: int, worth: Floats) -> Floats:
        """By deal, from what each lot costs the seller or saves the buyer."""
        gains = (self.payments - worth[..., None]) * (1 if seat == SELLER else -1)
        return frozen(gains.reshape(*worth.shape[:-1], -1).round(9) + 0.0)

    def format(self) -> str:
        prices = ", ".join(f"{price:g}" for price in self.catalogue.prices)
        return (
            f'A deal is {{"lot": 1, "price": {self.catalogue.prices[0]:g}}}, with a lot from 1 to '
            f"{len(self.kwh)} and one of these prices for a kWh: {prices}."
        )

    @cached_property
    def guesses(self) -> Floats:
        """What a kWh may cost a building that gives way."""
        low, high = self.catalogue.prices[0] / _BEYOND, self.catalogue.prices[-1] * _BEYOND
        return np.asarray(low * (high / low) ** np.linspace(0, 1, _PRICES))

    @cached_property
    def hypotheses(self) -> Hypotheses:
        added = np.diff(self.kwh, prepend=0) * _STEEPNESS ** np.arange(len(self.kwh))
        worths = np.outer(self.guesses, added.cumsum()), np.outer(self.guesses, self.kwh)
        gains = [self.gains(seat, worth) for seat, worth in enumerate(worths)]
        floors = [-_WORST_LOSS * np.abs(each.max(axis=1, keepdims=True)) for each in gains]
        names = [
            words.price(float(f"{each:.3g}"), self.catalogue.currency) for each in self.guesses
        ]
        return Hypotheses(
            tuple(f"pays about {name} to give way" for name in names),
            tuple(map(frozen, map(np.maximum, gains, floors))),
        )


_SIDES = {
    SELLER: ("seller", "cost", "what you are paid, less what the lot costs you"),
    BUYER: ("buyer", "save", "what the lot saves you, less what you pay"),
}


class LotsView(View[Deal]):
    reservation = 0.0

    def __init__(self, seat: int, deals: _Deals, worth: Floats) -> None:
        self.seat, self._deals, self.catalogue = seat, deals, deals.catalogue
        self.worth = worth
        """What each lot costs this seat to free, or saves it."""
        self.deals, self.parts = deals.all, deals.parts
        self.utilities = self.own_gains = deals.gains(seat, worth)

    @property
    def hypotheses(self) -> Hypotheses:
        return self._deals.hypotheses

    def conjectures(
        self, seat: int, deals: Sequence[Deal], rng: np.random.Generator
    ) -> Mapping[str, Floats]:
        gains = self.hypotheses.gains[seat][:, list(map(self._deals.index, deals))]
        return dict(zip(self.hypotheses.names, gains, strict=True))

    def utility(self, deal: Deal) -> float:
        return float(self.utilities[self._deals.index(deal)])

    def encode(self, deal: Deal) -> tuple[int, ...]:
        return divmod(self._deals.index(deal), len(self.catalogue.prices))

    def decode(self, codes: Sequence[int]) -> Deal:
        return self.deals[codes[0] * len(self.catalogue.prices) + codes[1]]

    def listed_codes(self, indices: Ints) -> Ints:
        return np.column_stack(np.divmod(indices, len(self.catalogue.prices)))

    def describe(self, deal: Deal) -> str:
        deal = self.deals[self._deals.index(deal)]
        price = words.price(deal.price, self.catalogue.currency)
        return f"{self.catalogue.lot_in_words(deal.lot)}, at {price}"

    def public_briefing(self) -> str:
        (role, _, gain), catalogue = _SIDES[self.seat], self.catalogue
        low, high = (words.price(catalogue.prices[end], catalogue.currency) for end in (0, -1))
        return (
            f"You are the {role} of some of a grid connection's capacity. A deal is one lot and a "
            f"price from {low} to {high}. You gain {gain}."
        )

    def briefing(self) -> str:
        (_, verb, _), catalogue = _SIDES[self.seat], self.catalogue
        lots = [
            f"Lot {lot} is {catalogue.lot_in_words(lot)}, and would {verb} you "
            f"{words.money(worth, catalogue.currency)}."
            for lot, worth in enumerate(self.worth.tolist(), 1)
        ]
        return bulleted(self.public_briefing(), lots)

    def deal_format(self) -> str:
        return self._deals.format()


class Lots(Domain[Deal]):
    """Seat 0 sells. A utility is the money that a deal gains, after planning the day again."""

    name = "capacity-lots"
    default_rounds = 6
    presentation = LotsPresentation

    def __init__(self, catalogue: Catalogue, costs: Floats, savings: Floats) -> None:
        """By lot: what it costs the seller to free, and what it saves the buyer."""
        self.catalogue, self._deals = catalogue, _Deals(catalogue)
        self._views = LotsView(SELLER, self._deals, costs), LotsView(BUYER, self._deals, savings)
        self.deals = self._deals.all
        self.utilities = frozen(np.array([view.utilities for view in self._views]))

    def between(self, low: float, high: float) -> "Lots":
        """The same lots, at other prices."""
        catalogue = self.catalogue._replace(prices=prices_between(low, high))
        return Lots(catalogue, *(view.worth for view in self._views))

    @property
    def goals(self) -> list[str]:
        """The nearest hypothesis to what the first lot is worth to each."""
        guesses, names = self._deals.guesses, self._deals.hypotheses.names
        prices = [max(view.worth[0] / self._deals.kwh[0], guesses[0]) for view in self._views]
        return [names[np.abs(np.log(guesses / price)).argmin()] for price in prices]

    def utility(self, seat: int, deal: Deal) -> float:
        return self.view(seat).utility(deal)

    def reservation(self, seat: int) -> float:
        return 0.0

    def view(self, seat: int) -> LotsView:
        return self._views[check_seat(self, seat)]

    def parse_deal(self, deal: Any) -> Deal:
        return self.deals[self._deals.index(deal)]

    def objection(self, seat: int, deal: Deal) -> str | None:
        return "it would leave that building worse off" if self.utility(seat, deal) < 0 else None

    def describe(self, deal: Deal) -> str:
        return self._views[SELLER].describe(deal)
