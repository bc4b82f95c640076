"""All that is believed of one partner: its utility, its reservation value and its style."""

import math
from copy import deepcopy
from typing import Any

import numpy as np

from accord.agents.bayes.concession import KINDS, Deadline
from accord.agents.bayes.evidence import Evidence, Moment
from accord.agents.bayes.likelihood import observed
from accord.agents.bayes.utilities import Utilities
from accord.core.arrays import Floats, Ints

_COPIES = 8
"""Each draws the sampled utilities anew, so their mean is nearer to the posterior's."""


class Partner:
    def __init__(
        self, utilities: Utilities, sizes: list[int], deadline: Deadline, order: int
    ) -> None:
        """`sizes` has the number of values of each part."""
        self.utilities, self.evidence = utilities, Evidence(len(sizes))
        self._deals, self._learns_utility = math.prod(sizes), order > 0
        self.prior = utilities.styles.prior_for(deadline)

    def update(self, deadline: Deadline, rng: np.random.Generator) -> None:
        summary, utilities = self.evidence.summary(), self.utilities
        seen = observed(summary, utilities.styles, self.prior, deadline, self._deals)
        cells = utilities.locate(summary.codes)
        if self._learns_utility:
            self.posterior = utilities.weigh(cells, seen, rng)
        else:
            self.posterior = utilities.weigh_styles(cells, seen)
        self._weights = self.posterior.sum(axis=1)

    @property
    def considerate(self) -> float:
        return self.utilities.considerate(self._weights)

    def expected(self, cells: Ints) -> Floats:
        return self.utilities.expected(cells, self._weights)

    def margins(self, cells: Ints) -> Floats:
        """By how much each deal is expected to beat the partner's reservation value."""
        return np.asarray(self.expected(cells) - self._weights @ self.utilities.bases)

    def updated_copies(
        self, view: Any, deadline: Deadline, rng: np.random.Generator
    ) -> list["Partner"]:
        """Their mean is the posterior's, given all the evidence. This one stays as it is."""
        copies = [self]
        for _ in range(_COPIES):
            latest = copies[-1]
            shared = (view, view.parts, self.evidence, self.prior, self.utilities.styles)
            memo = {id(each): each for each in (*shared, getattr(latest, "posterior", None))}
            copies.append(deepcopy(latest, memo))
            copies[-1].update(deadline, rng)
        return copies[1:]

    def beliefs(self, moment: Moment) -> dict[str, Any]:
        styles = self.utilities.styles
        curves, chances = styles.curves, styles.by_curve(self.posterior.sum(axis=0))
        demands = curves.demands(np.array([moment.time, 1]), np.full(2, moment.given))
        kinds = np.bincount(curves.kind, chances.sum(axis=1), len(KINDS))
        return {
            **self.utilities.beliefs(self._weights),
            "kinds": dict(zip(KINDS, kinds.tolist(), strict=True)),
            "demand": chances.sum(axis=1) @ demands[:, 0],
            "final_demand": (chances * np.minimum(demands[:, 1:], styles.endings.level)).sum(),
        }
