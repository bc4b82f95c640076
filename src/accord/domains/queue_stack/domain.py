"""One round of the Queue-Stack game, after its allocation phase."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from accord.arguments.vocabulary import Term
from accord.core.arrays import Floats, Ints, frozen
from accord.core.briefing import paragraphs
from accord.core.capabilities import Hypotheses, Part
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import InputError, TooLargeError, magnitude
from accord.core.seeds import generator
from accord.domains.queue_stack.bundles import Bundles, Exchange, bundles_of, giving
from accord.domains.queue_stack.conjectures import Prospects
from accord.domains.queue_stack.presentation import QueueStackPresentation, rules_in_words
from accord.domains.queue_stack.rules import Holdings, Parameters
from accord.domains.queue_stack.valuation import Valuation, Weights, worth_by_exchange

MAX_WORLDS = 250_000
MAX_QUEUE = 60
"""A choice of places in the queue is the bits of one word."""


class QueueStackView(View[Exchange]):
    """It lists every exchange, since it does not know what the other seat has."""

    def __init__(
        self, seat: int, holdings: Holdings, table: Floats, bundles: Bundles, prospects: Prospects
    ) -> None:
        self.seat, self.queue, self.stack = seat, holdings.queue, holdings.stack
        self._bundles, self.vocabulary = bundles, giving(bundles, prospects.number)
        self._prospects = prospects
        self.reservation = float(table[0, 0])
        self._can_give = np.isfinite(table[:, 0]).tolist()
        self.utilities = frozen(worth_by_exchange(table, seat))

    @property
    def deals(self) -> Sequence[Exchange]:
        return self._bundles.exchanges

    @property
    def parts(self) -> Sequence[Part]:
        return self._bundles.parts

    def utility(self, deal: Any) -> float:
        return self.utilities.item(self._bundles.index(deal))

    def encode(self, deal: Any) -> tuple[int, ...]:
        return divmod(self._bundles.index(deal), len(self._bundles.all))

    def decode(self, codes: Sequence[int]) -> Exchange:
        return self._bundles.exchanges[codes[0] * len(self._bundles.all) + codes[1]]

    def listed_codes(self, indices: Ints) -> Ints:
        return np.stack(np.divmod(indices, len(self._bundles.all)), axis=1)

    def describe(self, deal: Any) -> str:
        first, second = map(self._bundles.name, self._bundles.parse(deal))
        return f"seat 0 gives {first}; seat 1 gives {second}"

    def public_briefing(self) -> str:
        return paragraphs(
            f"You are seat {self.seat}, one of two producers that exchange resources.",
            rules_in_words(self._prospects.rules),
        )

    def briefing(self) -> str:
        names = self._bundles.type_names
        stack, queue = (
            ", ".join(names[each] for each in held) or "nothing"
            for held in (self.stack, self.queue)
        )
        return paragraphs(
            self.public_briefing(),
            f"Your stack holds {stack}. Your queue holds {queue}, from its head. You cannot see "
            "theirs, and each can give only what its queue holds.",
        )

    def deal_format(self) -> str:
        return (
            "A deal is [what seat 0 gives, what seat 1 gives], each a list of counts in the order "
            f"{', '.join(self._bundles.type_names)} that add up to at most {self._bundles.most}."
        )

    @property
    def own_gains(self) -> Floats:
        return self.utilities - self.reservation

    @property
    def hypotheses(self) -> Hypotheses:
        return self._prospects.hypotheses()

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, Floats]:
        places = list(map(self._bundles.index, deals))
        return {name: gains[places] for name, gains in self._prospects.gains(seat, rng).items()}

    def can_meet(self, deal: Exchange) -> bool:
        return bool(self._can_give[self._bundles.codes[deal[self.seat]]])

    def impossible(self, deal: Any) -> Sequence[Term]:
        """Each bundle with more than the queue holds of a type that this deal overdraws."""
        if self.can_meet(deal := self._bundles.parse(deal)):
            return ()
        held = np.bincount(np.array(self.queue, np.int64), minlength=len(deal[0]))
        is_short = np.array(deal[self.seat]) > held
        codes = np.flatnonzero((self._bundles.counts > held)[:, is_short].any(axis=1))
        return [(self.seat, code) for code in codes.tolist()]


@dataclass(frozen=True, eq=False)
class QueueStack(Domain[Exchange]):
    """Its own list has only the exchanges that both seats can meet."""

    rules: Parameters
    weights: Weights
    number: int
    """Of the round, from 1."""
    holdings: tuple[Holdings, ...]
    _stream: Ints
    """The new resources of the whole game, indexed [round, seat, place]."""

    name = "queue-stack"
    default_rounds = 200
    presentation = QueueStackPresentation

    @cached_property
    def bundles(self) -> Bundles:
        return bundles_of(self.rules.types, self.rules.transfer)

    def view(self, seat: int) -> QueueStackView:
        return self._views[check_seat(self, seat)]

    def utility(self, seat: int, deal: Any) -> float:
        return self.view(seat).utility(deal)

    def reservation(self, seat: int) -> float:
        return self.view(seat).reservation

    def parse_deal(self, deal: Any) -> Exchange:
        return self.bundles.parse(deal)

    def objection(self, seat: int, deal: Exchange) -> str | None:
        if self._views[seat].can_meet(deal):
            return None
        return f"its queue does not hold {self.bundles.name(deal[seat])}"

    def describe(self, deal: Any) -> str:
        return self.view(0).describe(deal)

    @cached_property
    def deals(self) -> Sequence[Exchange]:
        return list(map(self.bundles.exchanges.__getitem__, self._possible.tolist()))

    @cached_property
    def utilities(self) -> Floats:
        return frozen(np.array([view.utilities[self._possible] for view in self._views]))

    def settled(self, deal: Any) -> tuple[Holdings, ...]:
        """After the exchange, or after the default deal for None."""
        if deal is None:
            return self.holdings
        for seat in (0, 1):
            if reason := self.objection(seat, self.parse_deal(deal)):
                raise InputError(f"Seat {seat} cannot carry out the deal: {reason}.")
        first, second = self._views[0].encode(deal)
        return self._valuations[0].after(first, second), self._valuations[1].after(second, first)

    def next_round(self, holdings: Sequence[Holdings]) -> "QueueStack":
        new = zip(holdings, self._stream[self.number].tolist(), strict=True)
        allocated = tuple(held.allocated(resources, self.rules) for held, resources in new)
        return replace(self, number=self.number + 1, holdings=allocated)

    @cached_property
    def _valuations(self) -> list[Valuation]:
        return [Valuation(held, self.rules, self.weights, self.bundles) for held in self.holdings]

    @cached_property
    def _views(self) -> list[QueueStackView]:
        prospects = Prospects(self.rules, self.weights, self.number)
        return [
            QueueStackView(seat, self.holdings[seat], each.utilities, self.bundles, prospects)
            for seat, each in enumerate(self._valuations)
        ]

    @cached_property
    def _possible(self) -> Ints:
        first, second = (np.isfinite(each.utilities[:, 0]) for each in self._valuations)
        return np.flatnonzero(first[:, None] & second)


def _count(description: str, most: int) -> Any:
    return Field(ge=1, le=most, description=description)


def _weight(description: str) -> Any:
    return Field(ge=0, le=1000, description=description)


def queue_stack(
    types: Annotated[int, _count("Kinds of resource", 500)] = 2,
    capacity: Annotated[int, _count("Resources in a product", 20)] = 4,
    get: Annotated[int, _count("New resources for each seat in a round", 100)] = 4,
    push: Annotated[int, _count("Resources that a seat must push in a round", 100)] = 2,
    transfer: Annotated[int, _count("The most that a seat can give in a round", MAX_QUEUE)] = 6,
    rounds: Annotated[int, _count("Rounds in a game", 1000)] = 10,
    round: Annotated[int, _count("This round, after earlier ones without a deal", 1000)] = 1,
    patience: Annotated[
        float, Field(ge=0, le=1, description="What a sale keeps of its worth for each round's wait")
    ] = 0.8,
    blocks: Annotated[float, _weight("The weight of the mean length of a block")] = 0.2,
    stock: Annotated[float, _weight("The worth of a resource held")] = 0.05,
    waste: Annotated[float, _weight("The cost of a resource spoiled")] = 0.1,
    balance: Annotated[float, _weight("The worth of one received, and cost of one given")] = 0.02,
    seed: int = 0,
) -> QueueStack:
    """A round in which two producers trade resources out of their queues."""
    if (worlds := math.comb(types + transfer, types) ** 2) > MAX_WORLDS:
        raise TooLargeError(
            f"a seat would have {magnitude(worlds)} possible worlds, and the limit is "
            f"{MAX_WORLDS:,}. Lower types or transfer."
        )
    if (longest := rounds * (get - push)) > MAX_QUEUE:
        raise TooLargeError(
            f"a queue could grow to {longest:,} resources, and the limit is {MAX_QUEUE}. "
            "Lower get or rounds, or raise push."
        )
    if round > rounds:
        raise InputError(f"queue-stack: a game of {rounds} rounds has no round {round}.")
    rules = Parameters(types, capacity, get, push, transfer, rounds)
    stream = generator(seed, "resources").integers(types, size=(rounds, 2, get))
    weights = Weights(patience, blocks, stock, waste, balance)
    domain = QueueStack(rules, weights, 0, (Holdings(), Holdings()), frozen(stream))
    while domain.number < round:
        domain = domain.next_round(domain.holdings)
    return domain
