"""Minds of orders 0 to 2 with a switch for each departure. With none on, they play as `tom` does.

Unlike `tom`'s they share one record of the game, as the thesis's do. Left out of the program's
behaviour is how stale its cached values can be under the shortcut.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from accord.agents.tom.kernels import ACCEPT, EPSILON, WITHDRAW
from accord.core.arrays import Bools, Floats, Ints
from accord.core.splits import Splits
from accord.papers.energy_trails.causes import kernels
from accord.papers.energy_trails.causes.departures import Departure, Departures

_LEARNING_SPEED = 0.8
_PROGRAM_PRECISION = 1e-5


@dataclass(frozen=True, eq=False)
class Seat:
    """What is public about a seat, by the code of its hand."""

    scores: Floats
    """Its own points, indexed [profile, code]."""
    gains: Floats
    shared: Floats
    """What it gains through its partner, by [partner's profile, code]. Empty if nothing."""
    acceptance: Floats
    """What order 0 believes of each offer at the start."""
    made: Bools
    """The offers that it has made so far."""

    def allowed(self, goals: Ints) -> Bools:
        return (self.gains[goals] > 0) & ~self.made


@dataclass(frozen=True, eq=False)
class Situation:
    """One game, as every mind in it knows it."""

    splits: Splits
    seats: tuple[Seat, Seat]
    departures: Departures
    rng: np.random.Generator

    @cached_property
    def reasoning(self) -> kernels.Reasoning:
        on = self.departures
        equal, is_absolute = int(Departure.EQUAL_COUNTS in on), Departure.ABSOLUTE_SCORES in on
        return kernels.Reasoning(
            sizes=np.array(self.splits.sizes),
            hands=self.splits.hands,
            keep=1 - _LEARNING_SPEED,
            received_equal=equal,
            sent_equal=equal if Departure.NO_REJECTIONS in on else 1,
            offer_cost=0.0 if is_absolute else 1.0,
            least=_PROGRAM_PRECISION if is_absolute else EPSILON,
            first_goal_counter=Departure.FIRST_GOAL_COUNTER in on,
            counter_as_offer=Departure.COUNTER_AS_OFFER in on and len(self.seats[0].shared) > 0,
        )

    def draws(self, count: int) -> Floats:
        is_random = Departure.RANDOM_TIES in self.departures
        return self.rng.random(count) if is_random else np.zeros(count)

    def other(self, code: int) -> int:
        return self.splits.size - 1 - code

    def choose(self, values: Floats, count: int) -> tuple[float, Ints]:
        """The best value, and so many choices among the offers that have it."""
        best = values.max()
        ties = np.flatnonzero(values >= best - EPSILON)
        return best, ties[(self.draws(count) * len(ties)).astype(np.int64)]

    def replies(self, best: Floats | float, choices: Ints, gains: Floats, offered: Ints) -> Ints:
        """To offers with these gains, of a mind with that best value and choice of offer."""
        replies = np.where(best > self.reasoning.least, choices, WITHDRAW)
        accepts = (gains > 0) & (gains >= best - EPSILON) | (replies == offered)
        return np.where(accepts, ACCEPT, replies)


class OrderZero:
    def __init__(self, situation: Situation, seat: int, shortcut: bool) -> None:
        self._situation, self._seat = situation, situation.seats[seat]
        self._acceptance = self._seat.acceptance
        self._ignores_imagined = shortcut and Departure.DEEP_SHORTCUT in situation.departures

    def receive(self, code: int) -> None:
        self._discount(code, self._situation.reasoning.received_equal)

    def send(self, code: int) -> None:
        self._discount(code, self._situation.reasoning.sent_equal)

    def _discount(self, code: int, equal: int) -> None:
        how = self._situation.reasoning
        too_much = (how.hands + equal > how.hands[:, [code]]).sum(axis=0)
        self._acceptance = self._acceptance * (how.keep ** np.arange(len(how.sizes) + 1))[too_much]

    def weights(self, goals: Ints, scored_as: Ints | None = None) -> Floats:
        """Each offer's value before its cost, or 0 if it will not be proposed."""
        is_absolute = Departure.ABSOLUTE_SCORES in self._situation.departures
        rows = goals if scored_as is None else scored_as
        stakes = self._seat.scores[rows] if is_absolute else self._seat.gains[rows] + 1
        return np.where(self._seat.allowed(goals), self._acceptance * stakes, 0.0)

    def values(self, goals: Ints, scored_as: Ints | None = None) -> Floats:
        values = self.weights(goals, scored_as) - self._situation.reasoning.offer_cost
        return np.where(self._seat.made, 0.0, values)

    def replies(self, beliefs: Floats, asked: Bools) -> Ints:
        """Indexed [goal, offer], for the possible goals and the offers asked about."""
        how, goals = self._situation.reasoning, np.arange(len(beliefs))
        if self._ignores_imagined:
            how = how._replace(keep=1.0)
        work, draws = (
            kernels.scratch(how, len(goals), 0),
            self._situation.draws(self._seat.gains.size),
        )
        kernels.order0_replies(
            self.weights(goals), self._seat.gains, beliefs, asked, draws, how, work
        )
        return work.replies


class HigherOrder:
    """A mind of order 1 or 2 that is sure of its model of the partner."""

    def __init__(self, situation: Situation, seat: int, shortcut: bool, order: int) -> None:
        self._situation, self._shortcut = situation, shortcut
        self._seat, self._other = situation.seats[seat], situation.seats[1 - seat]
        self._partner = _model(situation, 1 - seat, shortcut, order - 1)
        self.beliefs = np.full(len(self._other.gains), 1 / len(self._other.gains))
        self.accuracy = 1.0

    def receive(self, code: int) -> None:
        kept = self._situation.other(code)
        beliefs, accuracy = self._beliefs_after([kept])
        self.beliefs, self.accuracy = beliefs[0], accuracy[0]
        self._partner.send(kept)

    def send(self, code: int) -> None:
        self._partner.receive(self._situation.other(code))

    def values(self, goals: Ints) -> Floats:
        how, gains = self._situation.reasoning, self._seat.gains[goals]
        asked = self._partner_asked(goals)
        work = kernels.scratch(how, 0, len(goals))
        replies = self._partner.replies(self.beliefs, asked)
        kernels.worth(replies, self.beliefs, gains.T.copy(), self._seat.shared, asked, how, work)
        return np.where(self._seat.made, 0.0, np.where(gains > 0, work.values.T, -1.0))

    def replies(self, beliefs: Floats, asked: Bools) -> Ints:
        situation, offers = self._situation, np.arange(len(asked))
        goals = np.flatnonzero(beliefs)[: 1 if situation.reasoning.first_goal_counter else None]
        best, choices = np.zeros((len(goals), len(asked))), np.tile(offers, (len(goals), 1))
        if self._shortcut:
            for row, values in enumerate(self.values(goals)):
                best[row], choices[row] = situation.choose(values, len(asked))
        else:
            self._imagine(goals, asked, best, choices)
        replies = np.full(self._seat.gains.shape, WITHDRAW)
        replies[beliefs > 0] = situation.replies(
            best, choices, self._seat.gains[beliefs > 0], offers
        )
        return replies

    def _imagine(self, goals: Ints, asked: Bools, best: Floats, choices: Ints) -> None:
        assert isinstance(self._partner, OrderZero)
        how, profiles = self._situation.reasoning, len(self.beliefs)
        kernels.order1_choices(
            asked,
            self._beliefs_after(slice(None, None, -1))[0],
            self._seat.gains[goals].T.copy(),
            self._seat.allowed(goals).T.copy(),
            self._seat.shared,
            self._partner.weights(np.arange(profiles)),
            self._other.gains,
            self._partner_asked(goals),
            self._situation.draws((profiles + 2) * len(asked)),
            how,
            kernels.scratch(how, profiles, len(goals)),
            best,
            choices,
        )

    def _partner_asked(self, goals: Ints) -> Bools:
        return np.ascontiguousarray(self._seat.allowed(goals)[:, ::-1].any(axis=0))

    def _beliefs_after(self, kept: list[int] | slice) -> tuple[Floats, Floats]:
        """The beliefs, indexed [offer, goal], and their accuracy, were the partner to keep each."""
        possible = np.flatnonzero(self.beliefs)
        values = self._partner.values(possible)
        best = values.max(axis=1, keepdims=True, initial=0.0)
        if self._shortcut and Departure.DEEP_SHORTCUT in self._situation.departures:
            best = best[:1]
        likelihood = np.maximum((values[:, kept] + 1) / (best + 1), 0)
        evidence = np.zeros((likelihood.shape[1], len(self.beliefs)))
        evidence[:, possible] = (likelihood * (self._other.gains[possible][:, kept] > 0)).T
        evidence *= self.beliefs
        accuracy = evidence.sum(axis=1, keepdims=True)
        uniform = np.full_like(evidence, 1 / len(self.beliefs))
        return np.divide(evidence, accuracy, out=uniform, where=accuracy > 0), accuracy[:, 0]


def _model(situation: Situation, seat: int, shortcut: bool, order: int) -> OrderZero | HigherOrder:
    if order == 0:
        return OrderZero(situation, seat, shortcut)
    return HigherOrder(situation, seat, shortcut, order)


class MixedOrders:
    """A mind of each order up to its own, mixed by `confidence`, which is in orders 1 and up."""

    def __init__(
        self, situation: Situation, seat: int, goal: int, confidence: list[float], shortcut: bool
    ) -> None:
        self._situation, self._goal, self.confidence = situation, np.array([goal]), confidence
        self._gains = situation.seats[seat].gains[goal]
        self._lowest = OrderZero(situation, seat, shortcut)
        orders = range(1, len(confidence) + 1)
        self._higher = [HigherOrder(situation, seat, shortcut, order) for order in orders]

    @property
    def beliefs(self) -> Floats | None:
        return self._higher[-1].beliefs if self._higher else None

    def receive(self, code: int) -> None:
        self._lowest.receive(code)
        for level in self._higher:
            level.receive(code)
        self.confidence = [
            (1 - _LEARNING_SPEED) * confidence + _LEARNING_SPEED * level.accuracy
            for confidence, level in zip(self.confidence, self._higher, strict=True)
        ]

    def send(self, code: int) -> None:
        self._lowest.send(code)
        for level in self._higher:
            level.send(code)

    def reply(self, offered: int) -> int:
        """The code of its offer, ACCEPT or WITHDRAW. The opener is offered its starting hand."""
        is_confused = Departure.FIRST_PROFILE in self._situation.departures
        values = self._lowest.values(self._goal, np.array([0]) if is_confused else None)[0]
        for confidence, level in zip(self.confidence, self._higher, strict=True):
            weight = min(confidence, 1.0)  # One goal's best value can leave a likelihood above 1.
            values = weight * level.values(self._goal)[0] + (1 - weight) * values
        codes = np.array([offered])
        best, choice = self._situation.choose(values, 1)
        return int(self._situation.replies(best, choice, self._gains[codes], codes)[0])
