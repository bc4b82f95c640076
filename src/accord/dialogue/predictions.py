"""What every ranker gives, whatever it is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from accord.core.arrays import Floats
from accord.dialogue.examples import Example
from accord.dialogue.perspectives import Perspective
from accord.dialogue.progress import Show


@dataclass
class Predictions:
    scores: list[Floats] = field(default_factory=list)
    """Each example's candidates' log-probabilities."""
    orders: dict[Perspective, Floats] = field(default_factory=dict)
    """Where a ranker models the partner's needs: their probabilities, indexed [step, order]."""


class Predicts(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def models_needs(self) -> bool: ...

    def predict(
        self, perspectives: Sequence[Perspective], examples: Sequence[Example], show: Show
    ) -> Predictions:
        """The examples are of those perspectives, and in their order."""
