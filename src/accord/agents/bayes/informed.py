"""A prior file's hypotheses, weighed against the sampled ones in case they are all wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.agents.bayes.likelihood import Observed, rarities
from accord.agents.bayes.prior import NONE_OF_THESE, Guesses
from accord.agents.bayes.sums import SampledSums
from accord.agents.bayes.testimony import TabledTestimony
from accord.agents.bayes.utilities import Utilities
from accord.core.arrays import Floats, Ints
from accord.core.claims import Claim

_WRONG_WEIGHTS = 0.05
"""This much belief is spread evenly over the file's hypotheses, so that none is ruled out."""
_ALL_WRONG = 0.05
"""This much goes to the sampled utilities."""


class Informed(Utilities):
    """The file's hypotheses come first. A deal's cells are its combination, and then the sums'."""

    def __init__(self, view: Any, guesses: Guesses, sums: SampledSums) -> None:
        self._guesses, self._sums, self._count = guesses, sums, len(guesses.names)
        self._strides = np.append(np.cumprod(view.space.sizes[:0:-1], dtype=np.int64)[::-1], 1)
        self.styles, self.bases = sums.styles, np.append(guesses.bases, sums.bases)
        trusted = (1 - _WRONG_WEIGHTS - _ALL_WRONG) * guesses.weights
        self._log_weights = np.log(trusted + _WRONG_WEIGHTS / self._count)
        self._log_rest = np.log(_ALL_WRONG)
        self._last_fits = np.zeros(len(sums.bases))
        self._parts = view.parts
        self._testimony: TabledTestimony | None = None

    def locate(self, codes: Ints) -> Ints:
        return np.column_stack([codes @ self._strides, self._sums.locate(codes)])

    def values(self, cells: Ints) -> Floats:
        return np.concatenate([self._listed(cells), self._sums.values(_of_sums(cells))])

    def expected(self, cells: Ints, weights: Floats) -> Floats:
        sampled = self._sums.expected(_of_sums(cells), weights[self._count :])
        return np.asarray(weights[: self._count] @ self._listed(cells) + sampled)

    def rarities(self, seen: Observed) -> Floats:
        means, spreads = self._guesses.moments
        listed = rarities(means, spreads, self._guesses.bases, seen)
        return np.concatenate([listed, self._sums.rarities(seen)])

    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        # Draws that fit the evidence so far say nothing of how probable it was. So, as in a
        # particle filter, the sums are credited with how well they foretold what came since.
        foretold = _whatever_the_style(self._sums.fits(_of_sums(cells), seen)) - self._last_fits
        self._log_rest += np.logaddexp.reduce(foretold) - np.log(len(foretold))
        sampled = self._sums.weigh(_of_sums(cells), seen, rng)
        self.bases[self._count :] = self._sums.bases

        table, of_sums = np.split(self.fits(cells, seen), [self._count])
        self._last_fits = _whatever_the_style(of_sums)
        table += self._log_weights[:, None]
        if self._testimony:
            table += self._testimony.log_factors(self._testimony.holds)[:, None]
        top = table.max(initial=self._log_rest)
        odds = np.concatenate([np.exp(table - top), sampled * np.exp(self._log_rest - top)])
        return np.asarray(odds / odds.sum())

    def hear(self, claims: Sequence[Claim], trust: float) -> None:
        if self._testimony is None:
            sizes = [len(part.values) for part in self._parts]
            codes = np.indices(sizes).reshape(len(sizes), -1).T
            self._testimony = TabledTestimony(self._parts, self._guesses.values, codes)
        self._testimony.add(claims, trust)
        self._sums.hear(claims, trust)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        goals = dict(zip(self._guesses.names, weights.tolist(), strict=False))
        listed, sampled = np.split(weights, [self._count])
        beliefs: dict[str, Any] = {"goals": {**goals, NONE_OF_THESE: sampled.sum()}}
        if self._testimony:
            honesty = self._testimony.honesty(self._testimony.holds, listed)
            beliefs["honesty"] = honesty + self._sums.honesty(sampled)
        return beliefs

    def _listed(self, cells: Ints) -> Floats:
        return np.ascontiguousarray(self._guesses.values[:, cells[:, 0]])


def _whatever_the_style(fits: Floats) -> Floats:
    """Each utility's log-likelihood."""
    return np.asarray(np.logaddexp.reduce(fits, axis=1))


def _of_sums(cells: Ints) -> Ints:
    return np.ascontiguousarray(cells[:, 1:])
