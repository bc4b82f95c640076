"""The playing mind of one game: a model of each order up to its own, mixed by confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from accord.agents.tom import kernels
from accord.agents.tom.learning import Learning
from accord.agents.tom.models import HigherOrder, OrderModel, OrderZero
from accord.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Side:
    """What is public about one seat, by the code of that seat's hand."""

    acceptance: Floats
    gains: Floats
    """Indexed [goal, code]."""
    shared: Floats | None
    """What it gains through its partner, indexed [partner's goal, code]."""


@dataclass(frozen=True, eq=False)
class Deliberation:
    reply: int
    """The code to propose, ACCEPT or WITHDRAW."""
    values: Floats
    acceptance: Floats
    """The believed chance that each offer with a value above 0 is accepted."""


class OrderMixture:
    """Confidence never feeds back into beliefs, so the chain of self models is just a list."""

    def __init__(
        self, order: int, learning: Learning, own: Side, partner: Side, gains: Floats
    ) -> None:
        self._learning, self._gains = learning, gains
        self._levels = [_model(level, learning, own, partner) for level in range(order + 1)]
        self.confidence = [1.0] * order
        """In orders 1 and up."""
        self._depth = order
        """The highest order that has a say in its next move."""

    @property
    def beliefs(self) -> Floats | None:
        top = self._levels[-1]
        return top.beliefs if isinstance(top, HigherOrder) else None

    def receive(self, code: int) -> None:
        self._levels = [level.received(code, real=True) for level in self._levels]
        accuracies = (level.accuracy for level in self._levels if isinstance(level, HigherOrder))
        self.confidence = [
            self._learning.keep * confidence + self._learning.learning_speed * accuracy
            for confidence, accuracy in zip(self.confidence, accuracies, strict=True)
        ]

    def send(self, code: int) -> None:
        self._levels = [level.sent(code, real=True) for level in self._levels]

    def face(self, waiting: float, later: Sequence[Floats]) -> None:
        """Count gains over the value of waiting: its own, and that of each later mover by goal."""
        self._gains = self._gains - waiting
        self._levels = [level.facing(later) for level in self._levels]
        # What the partner thinks of this seat matters only to an offer that it can still make.
        self._depth = min(self._depth, len(later) + 1)

    def deliberate(self, offered: int | None) -> Deliberation:
        values = acceptance = np.zeros_like(self._gains)
        levels = list(zip(self._levels, [1.0, *self.confidence], strict=True))
        for level, confidence in levels[: self._depth + 1]:
            outlook, chances = level.outlook(self._gains)
            values = confidence * outlook + (1 - confidence) * values
            acceptance = confidence * chances + (1 - confidence) * acceptance
        reply = kernels.choose(values, self._gains, np.array([-1 if offered is None else offered]))
        return Deliberation(int(reply[0]), values, acceptance)


def _model(order: int, learning: Learning, own: Side, partner: Side) -> OrderModel:
    if order == 0:
        return OrderZero(learning, own.acceptance)
    uniform = np.full(len(partner.gains), 1 / len(partner.gains))
    return HigherOrder(
        learning,
        uniform,
        _model(order - 1, learning.opposite, partner, own),
        partner.gains,
        own.shared,
    )
