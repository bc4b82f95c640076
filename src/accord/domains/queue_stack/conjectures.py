"""What a producer could be holding, from the rules and the number of the round alone."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from accord.core.arrays import Floats
from accord.domains.queue_stack.bundles import bundles_of
from accord.domains.queue_stack.rules import Holdings, Parameters
from accord.domains.queue_stack.valuation import Valuation, Weights, worth_by_exchange

_DRAWS = 32


@dataclass(frozen=True)
class Prospects:
    rules: Parameters
    weights: Weights
    number: int
    """Of the round, from 1."""

    def gains(self, seat: int, rng: np.random.Generator) -> dict[str, Floats]:
        """From each exchange, for holdings that earlier rounds without a deal could have left."""
        rules, gains = self.rules, {}
        names = bundles_of(rules.types, rules.transfer).type_names
        for stream in rng.integers(rules.types, size=(_DRAWS, self.number, rules.get)).tolist():
            held = Holdings()
            for new in stream:
                held = held.allocated(new, rules)
            stack, queue = (" ".join(names[n] for n in row) for row in (held.stack, held.queue))
            gains[f"stack [{stack}], queue [{queue}]"] = _gains(
                Holdings(held.queue, held.stack), rules, self.weights, seat
            )
        return gains


@lru_cache(maxsize=4 * _DRAWS)
def _gains(held: Holdings, rules: Parameters, weights: Weights, seat: int) -> Floats:
    """Kept, since a negotiator asks again at every turn."""
    table = Valuation(held, rules, weights, bundles_of(rules.types, rules.transfer)).utilities
    return np.asarray(worth_by_exchange(table, seat) - table[0, 0])
