"""Sampled additive utilities, for a partner of whose goals nothing is public."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.agents.bayes import concession, sampler
from accord.agents.bayes.axis import Axis
from accord.agents.bayes.likelihood import Observed, rarities
from accord.agents.bayes.testimony import NEAR_BEST, Testimony
from accord.agents.bayes.utilities import Utilities
from accord.core.arrays import Bools, Floats, Ints
from accord.core.claims import Claim
from accord.core.seeds import generator

_HYPOTHESES = 32
_STEPS_PER_PART = 24
_FEWEST_STEPS = 64
_MOST_STEPS = 480
_STEPS_AFTER_CLAIMS = 8
"""Times as many, since one message can say more than many offers."""
_PRIOR_DRAWS = 512
_SMOOTHNESS = 0.8


class SampledSums(Utilities):
    styles = concession.FROM_THE_TOP

    def __init__(self, axis: Axis, rng: np.random.Generator) -> None:
        self.axis, parts = axis, len(axis.parts)
        spreads, stakes = np.sqrt(axis.means(axis.own**2)), axis.stakes(axis.own)
        log_weights = np.log(stakes + 0.01 * stakes.max() + 1e-12)
        self._layout = sampler.Layout(
            axis.starts,
            axis.own / np.repeat(spreads + 1e-9 * spreads.max() + 1e-300, axis.levels),
            log_weights - log_weights.mean(),
            axis.own_reservation,
            axis.ordered * _SMOOTHNESS,
        )
        self._population = sampler.draw(self._layout, self.styles.prior, _HYPOTHESES, rng)
        self._testimony, self._has_news = Testimony(axis.parts), False
        self._claimed = sampler.Claimed(np.zeros((parts, 2)), np.full(parts, -1), np.zeros(parts))
        self._tabulate()

    def locate(self, codes: Ints) -> Ints:
        return self.axis.locate(codes)

    def values(self, cells: Ints) -> Floats:
        return sampler.add_up(self._added, cells)

    def expected(self, cells: Ints, weights: Floats) -> Floats:
        return np.asarray(sampler.add_up((weights @ self._added)[None], cells)[0])

    def rarities(self, seen: Observed) -> Floats:
        return rarities(self._tables.means, self._tables.spreads, self.bases, seen)

    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        steps = min(max(_STEPS_PER_PART * len(self.axis.parts), _FEWEST_STEPS), _MOST_STEPS)
        if self._has_news:
            steps, self._has_news = steps * _STEPS_AFTER_CLAIMS, False
        population = self._population
        sampler.move(population, self._layout, self._claimed, cells.T.copy(), seen, steps, rng)
        self._tabulate()
        # The utilities are draws from the posterior already, so each has the same weight.
        return self.weigh_styles(cells, seen)

    def hear(self, claims: Sequence[Claim], trust: float) -> None:
        """A part is of high importance if its stake is in the top third of the prior's."""
        self._testimony.add(claims, trust)
        drawn = sampler.draw(self._layout, self.styles.prior, _PRIOR_DRAWS, generator(0, "claims"))
        draws = sampler.tabulate(drawn, self._layout)
        stakes = draws.weights * self.axis.stakes(draws.scores)
        thirds = np.quantile(stakes[stakes > 0], (2 / 3, 1 / 3)) if stakes.any() else (0, 0)
        edges, importances = np.array([1e9, *thirds, 0]), self._testimony.importances
        claimed, wanted = self._claimed, self._testimony.wanted
        claimed.stakes[:] = np.column_stack([edges[importances + 1], edges[importances]])
        claimed.wanted[:] = np.where(wanted < 0, -1, self.locate(wanted))
        self._testimony.calibrate(self._holds(draws))
        claimed.log_odds[:] = self._testimony.log_odds
        self._has_news = bool(self._testimony)

    def honesty(self, weights: Floats) -> float:
        return self._testimony.honesty(self._holds(self._tables), weights)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        beliefs = self.axis.summary(self._added.mean(axis=0), weights @ self._weights)
        return {**beliefs, "honesty": self.honesty(weights)} if self._testimony else beliefs

    def guide(self) -> list[Floats]:
        return self.axis.tables(self._added.mean(axis=0))

    def _holds(self, tables: sampler.Tables) -> Bools:
        """Whether each claim is true, indexed [hypothesis, part]."""
        bounds, wanted, _ = self._claimed
        spans = self.axis.stakes(tables.scores)
        stakes = tables.weights * spans
        is_wanted = (wanted < 0) | (1 - tables.scores[:, wanted] <= NEAR_BEST * spans)
        return np.asarray((bounds[:, 0] <= stakes) & (stakes <= bounds[:, 1]) & is_wanted)

    def _tabulate(self) -> None:
        self._tables = tables = sampler.tabulate(self._population, self._layout)
        self._weights = tables.weights / tables.weights.sum(axis=1, keepdims=True)
        self._added = tables.scores * np.repeat(self._weights, self.axis.levels, axis=1)
        self.bases = tables.bases
