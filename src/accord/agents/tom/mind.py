"""The playing mind of one game: a model of each order up to its own, mixed by confidence."""

from dataclasses import dataclass

import numpy as np

from accord.agents.tom import kernels
from accord.agents.tom.models import HigherOrder, Model, OrderZero
from accord.agents.tom.rules import Rules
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


class Mind:
    """Confidence never feeds back into beliefs, so the chain of self models is just a list."""

    def __init__(self, order: int, rules: Rules, own: Side, partner: Side, gains: Floats) -> None:
        self._rules, self._gains = rules, gains
        self._levels = [_model(level, rules, own, partner) for level in range(order + 1)]
        self.confidence = [1.0] * order
        """In orders 1 and up."""

    @property
    def beliefs(self) -> Floats | None:
        top = self._levels[-1]
        return top.beliefs if isinstance(top, HigherOrder) else None

    def receive(self, code: int) -> None:
        self._levels = [level.received(code, real=True) for level in self._levels]
        accuracies = (level.accuracy for level in self._levels if isinstance(level, HigherOrder))
        self.confidence = [
            self._rules.keep * confidence + self._rules.learning_speed * accuracy
            for confidence, accuracy in zip(self.confidence, accuracies, strict=True)
        ]

    def send(self, code: int) -> None:
        self._levels = [level.sent(code, real=True) for level in self._levels]

    def deliberate(self, offered: int | None) -> Deliberation:
        values = acceptance = np.zeros_like(self._gains)
        for level, confidence in zip(self._levels, [1.0, *self.confidence], strict=True):
            outlook, chances = level.outlook(self._gains)
            values = confidence * outlook + (1 - confidence) * values
            acceptance = confidence * chances + (1 - confidence) * acceptance
        reply = kernels.choose(values, self._gains, np.array([-1 if offered is None else offered]))
        return Deliberation(int(reply[0]), values, acceptance)


def _model(order: int, rules: Rules, own: Side, partner: Side) -> Model:
    if order == 0:
        return OrderZero(rules, own.acceptance)
    uniform = np.full(len(partner.gains), 1 / len(partner.gains))
    return HigherOrder(
        rules, uniform, _model(order - 1, rules.opposite, partner, own), partner.gains, own.shared
    )
