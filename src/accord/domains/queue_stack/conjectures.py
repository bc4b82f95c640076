"""What a producer could be holding, from the rules and the number of the round alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from accord.core.arrays import Floats, frozen
from accord.core.capabilities import Hypotheses
from accord.core.seeds import generator
from accord.domains.queue_stack.bundles import bundles_of
from accord.domains.queue_stack.rules import Holdings, Parameters
from accord.domains.queue_stack.valuation import Valuation, Weights, worth_by_exchange

_DRAWS = 32
_DRAWS_FOR_HYPOTHESES = 256
_MOST_HYPOTHESES = 64
_MOST_GAINS = 1_000_000
"""Hypotheses x deals."""


@dataclass(frozen=True)
class Prospects:
    rules: Parameters
    weights: Weights
    number: int
    """Of the round, from 1."""

    def gains(self, seat: int, rng: np.random.Generator) -> dict[str, Floats]:
        """From each exchange, for holdings that earlier rounds without a deal could have left."""
        return {
            self._name(held): _gains(held, self.rules, self.weights, seat)
            for held in self._draw(_DRAWS, rng)
        }

    @lru_cache(maxsize=16)  # noqa: B019 - equal prospects share it, and the cache is small
    def hypotheses(self) -> Hypotheses:
        """The likeliest holdings."""
        drawn = Counter(self._draw(_DRAWS_FOR_HYPOTHESES, generator(0, "hypotheses")))
        deals = len(bundles_of(self.rules.types, self.rules.transfer).all) ** 2
        count = min(_MOST_HYPOTHESES, _MOST_GAINS // deals)
        likeliest = [held for held, _ in drawn.most_common(count)]
        gains = (
            frozen(np.array([_gains(held, self.rules, self.weights, seat) for held in likeliest]))
            for seat in (0, 1)
        )
        return Hypotheses(tuple(map(self._name, likeliest)), tuple(gains))

    def _draw(self, count: int, rng: np.random.Generator) -> Iterator[Holdings]:
        rules = self.rules
        for stream in rng.integers(rules.types, size=(count, self.number, rules.get)).tolist():
            held = Holdings()
            for new in stream:
                held = held.allocated(new, rules)
            yield Holdings(held.queue, held.stack)

    def _name(self, held: Holdings) -> str:
        names = bundles_of(self.rules.types, self.rules.transfer).type_names
        stack, queue = (" ".join(names[n] for n in row) for row in (held.stack, held.queue))
        return f"stack [{stack}], queue [{queue}]"


@lru_cache(maxsize=4 * _DRAWS)
def _gains(held: Holdings, rules: Parameters, weights: Weights, seat: int) -> Floats:
    """Kept, since a negotiator asks again at every turn."""
    table = Valuation(held, rules, weights, bundles_of(rules.types, rules.transfer)).utilities
    return np.asarray(worth_by_exchange(table, seat) - table[0, 0])
