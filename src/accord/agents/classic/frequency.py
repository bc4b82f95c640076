"""The frequency model of a partner's utility.

After van Krimpen, Looije and Hajizadeh, "HardHeaded": a part matters to the partner if it tends to
stay the same from one offer to the next, and a value is good if it is offered often.
"""

from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats
from accord.core.capabilities import Part

_LEARNING_RATE = 0.2


class FrequencyModel:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.weights = np.full(len(parts), 1 / len(parts))
        self._counts = [np.ones(len(part.values)) for part in parts]
        self._previous: tuple[int, ...] | None = None

    def hear(self, codes: tuple[int, ...]) -> None:
        if self._previous is not None:
            self.weights += np.equal(codes, self._previous) * _LEARNING_RATE / len(codes)
            self.weights /= self.weights.sum()
        for counts, code in zip(self._counts, codes, strict=True):
            counts[code] += 1
        self._previous = codes

    def tables(self) -> list[Floats]:
        """What each value of each part is thought to add to the partner's utility."""
        pairs = zip(self.weights, self._counts, strict=True)
        return [weight * counts / counts.max() for weight, counts in pairs]
