"""What a Queue-Stack deal earns to the end, if the mediator settles the later rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from accord.core.arrays import Floats
from accord.core.seeds import generator
from accord.domains.queue_stack.conjectures import Prospects
from accord.domains.queue_stack.domain import QueueStack, QueueStackView
from accord.domains.queue_stack.rules import Holdings, Parameters
from accord.domains.queue_stack.valuation import Weights
from accord.papers.argumentation.rollouts import Outcomes, Rollouts

Utility = Callable[[Holdings, int], Floats]
"""From a seat's holdings and the round's number to a table like a Valuation's `utilities`."""


class ExpectedReward:
    """Each deal is carried out as Accord's utility would have it, so only the choice differs."""

    def __init__(self, rules: Parameters, weights: Weights, window: int, count: int) -> None:
        self._rules, self._weights = rules, weights
        self._rollouts = rollouts = Rollouts(rules, weights, window)
        rng, start = generator(0, "private reward"), np.array([[[rollouts.empty]]])
        self._partners, self._futures = {}, {}
        for number in range(1, rules.rounds + 1):
            _, ends = rollouts.play(start, rollouts.draws(count, number, rng))
            self._partners[number] = ends[0, :, 1]
            self._futures[number] = rollouts.draws(count, rules.rounds - number, rng)
        self._later_sales: dict[tuple[int, int], float] = {}

    def true(self, domain: QueueStack, count: int, rng: np.random.Generator) -> Floats:
        """From both seats' holdings, over `count` fresh futures. Indexed as `domain.utilities`."""
        first, second = (Outcomes(held, self._rules, self._weights) for held in domain.holdings)
        given, received = np.array(list(map(domain.view(0).encode, domain.deals))).T
        codes = np.stack([first.codes[given, received], second.codes[received, given]], axis=1)
        starts, places = np.unique(codes, axis=0, return_inverse=True)
        draws = self._rollouts.draws(count, self._rules.rounds - domain.number, rng)
        later = self._rollouts.play(starts[:, None], draws)[0].mean(axis=1)
        now = [first.sales[given, received], second.sales[received, given]]
        return np.asarray(now + later[places].T)

    def private(self, holdings: Holdings, number: int) -> Floats:
        """The Utility of a seat that expects any partner of a mediated game at this round."""
        outcomes = Outcomes(holdings, self._rules, self._weights)
        is_possible = np.isfinite(outcomes.utilities)
        codes, places = np.unique(outcomes.codes[is_possible], return_inverse=True)
        later = np.array([self._later(code, number) for code in codes.tolist()])
        table = np.full(is_possible.shape, -np.inf)
        table[is_possible] = outcomes.sales[is_possible] + later[places]
        return table

    def exact_at_the_end(self, holdings: Holdings, number: int) -> Floats:
        """The Utility that is Accord's, but counts only the products sold in the last round."""
        if number == self._rules.rounds:
            return self.private(holdings, number)
        return Outcomes(holdings, self._rules, self._weights).utilities

    def _later(self, code: int, number: int) -> float:
        if (code, number) not in self._later_sales:
            start = np.stack(np.broadcast_arrays(code, self._partners[number]), axis=1)
            sold, _ = self._rollouts.play(start[None], self._futures[number])
            self._later_sales[code, number] = float(sold[0, :, 0].mean())
        return self._later_sales[code, number]


expected_reward = lru_cache(maxsize=1)(ExpectedReward)
"""Kept, since its tables take seconds to make."""


@dataclass(frozen=True, eq=False)
class Revalued(QueueStack):
    """The same game, in which the seats judge the deals by another utility."""

    judge: Utility

    @classmethod
    def of(cls, domain: QueueStack, judge: Utility) -> "Revalued":
        fields = (domain.rules, domain.weights, domain.number, domain.holdings, domain._stream)
        return cls(*fields, judge)

    @cached_property
    def _views(self) -> list[QueueStackView]:
        prospects = Prospects(self.rules, self.weights, self.number)
        return [
            QueueStackView(seat, held, self.judge(held, self.number), self.bundles, prospects)
            for seat, held in enumerate(self.holdings)
        ]
