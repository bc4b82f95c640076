"""Hypotheses about a partner's utility: the true one, public goals, or sampled additive ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from accord.agents.bayes import concession, sampler
from accord.agents.bayes.concession import Curves
from accord.agents.bayes.likelihood import Observed, log_posteriors
from accord.agents.bayes.testimony import NEAR_BEST, TabledTestimony, Testimony
from accord.core.arrays import Bools, Floats, Ints
from accord.core.claims import Claim
from accord.core.seeds import generator

_HYPOTHESES = 32
_STEPS_PER_VALUE = 6
_MOST_STEPS = 800
_STEPS_AFTER_CLAIMS = 8
"""Times as many, since one message can say more than many offers."""
_PRIOR_DRAWS = 512
_ORDERED_LEVELS = 12
"""A part with ordered values is modelled in at most this many bands."""
_SMOOTHNESS = 0.8


class Utilities(ABC):
    """Each runs up to 1 for the partner's best deal. Deals are given by the cells of `locate`."""

    curves: Curves
    bases: Floats
    """The least that the partner would ever take, as far as each hypothesis knows."""

    @abstractmethod
    def locate(self, codes: Ints) -> Ints: ...

    @abstractmethod
    def values(self, cells: Ints) -> Floats:
        """Indexed [hypothesis, deal]."""

    @abstractmethod
    def expected(self, cells: Ints, weights: Floats) -> Floats: ...

    @abstractmethod
    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        """The posterior given the deals seen, indexed [hypothesis, curve]."""

    @abstractmethod
    def beliefs(self, weights: Floats) -> dict[str, Any]: ...

    def hear(self, claims: Sequence[Claim], trust: float) -> None:  # noqa: B027 - optional
        """The next `weigh` counts them, and `beliefs` then has the partner's `honesty`."""

    def guide(self) -> list[Floats] | None:
        """What each value of each part is expected to add, if the utility is a sum."""
        return None


class _Tabled(Utilities):
    """A fixed set of utilities, in which a cell is a deal's column."""

    _values: Floats
    _moments: tuple[Floats, Floats]
    _testimony: TabledTestimony | None = None

    def values(self, cells: Ints) -> Floats:
        return np.ascontiguousarray(self._values[:, cells])

    def expected(self, cells: Ints, weights: Floats) -> Floats:
        return np.asarray(weights @ self._values)[cells]

    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        table = log_posteriors(self.values(cells), *self._moments, self.bases, seen)
        if self._testimony:
            table += self._testimony.log_factors(self._testimony.holds)[:, None]
        odds = np.exp(table - table.max())
        return np.asarray(odds / odds.sum())


class KnownUtility(_Tabled):
    curves = concession.FROM_ANYWHERE

    def __init__(self, view: Any, partner: int, sample: Ints) -> None:
        self._view, self._partner = view, partner
        self._cells = {codes: cell for cell, codes in enumerate(dict.fromkeys(_rows(sample)))}
        utilities = self._utilities(list(self._cells))
        self._worst, self._span = utilities.min(), max(np.ptp(utilities), 1e-12)
        self._values = (utilities - self._worst) / self._span
        self._moments = self._values.mean(axis=1), self._values.std(axis=1)
        self.bases = np.array([(view.reservation_of(partner) - self._worst) / self._span])

    def locate(self, codes: Ints) -> Ints:
        rows = _rows(codes)
        if new := [row for row in dict.fromkeys(rows) if row not in self._cells]:
            self._cells |= {row: cell for cell, row in enumerate(new, len(self._cells))}
            added = (self._utilities(new) - self._worst) / self._span
            self._values = np.concatenate([self._values, added], axis=1)
        return np.array([self._cells[row] for row in rows], dtype=np.int64)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        return {}

    def _utilities(self, rows: list[tuple[int, ...]]) -> Floats:
        deals = map(self._view.decode, rows)
        return np.array([[self._view.utility_of(self._partner, deal) for deal in deals]])


def _rows(codes: Ints) -> list[tuple[int, ...]]:
    return list(map(tuple, codes.tolist()))


class KnownGoals(_Tabled):
    curves = concession.FROM_ANYWHERE

    def __init__(self, view: Any, partner: int) -> None:
        hypotheses = view.hypotheses
        self._names, gains = hypotheses.names, hypotheses.gains[partner]
        if hypotheses.shared_gains is not None:  # The partner does not know this seat's goal.
            gains = gains + hypotheses.shared_gains[view.seat].mean(axis=0)
        worst = gains.min(axis=1, keepdims=True)
        spans = np.maximum(np.ptp(gains, axis=1, keepdims=True), 1e-12)
        self._values, self.bases = (gains - worst) / spans, (-worst / spans).ravel()
        self._moments = self._values.mean(axis=1), self._values.std(axis=1)
        self._parts, self._sizes = view.parts, [len(part.values) for part in view.parts]
        keys = np.ravel_multi_index(view.listed_codes(np.arange(gains.shape[1])).T, self._sizes)
        self._by_key = np.argsort(keys)
        self._keys = keys[self._by_key]

    def locate(self, codes: Ints) -> Ints:
        keys = np.ravel_multi_index(tuple(codes.T), self._sizes)
        return np.asarray(self._by_key[np.searchsorted(self._keys, keys)])

    def hear(self, claims: Sequence[Claim], trust: float) -> None:
        if self._testimony is None:
            codes = np.column_stack(np.unravel_index(self._keys, self._sizes))
            self._testimony = TabledTestimony(self._parts, self._values[:, self._by_key], codes)
        self._testimony.add(claims, trust)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        beliefs: dict[str, Any] = {"goals": dict(zip(self._names, weights.tolist(), strict=True))}
        if self._testimony:
            beliefs["honesty"] = self._testimony.honesty(self._testimony.holds, weights)
        return beliefs


class SampledSums(Utilities):
    curves = concession.FROM_THE_TOP

    def __init__(self, view: Any, codes: Ints, own: Floats, rng: np.random.Generator) -> None:
        """`codes` and `own` are a sample of deals with the seat's utilities."""
        self._parts = view.parts
        sizes = np.array([len(part.values) for part in self._parts])
        ordered = np.array([part.ordered for part in self._parts])
        self._sizes, self._levels = sizes, np.where(ordered, sizes.clip(max=_ORDERED_LEVELS), sizes)
        self._starts = np.append(0, np.cumsum(self._levels))
        self._slices = [slice(*bounds) for bounds in pairwise(self._starts.tolist())]
        self._layout = sampler.Layout(
            self._starts, self._preferences(self.locate(codes), own), ordered * _SMOOTHNESS
        )
        self._population = self._draw_prior(rng, _HYPOTHESES)
        self._testimony, self._has_news = Testimony(self._parts), False
        self._claimed = sampler.Claimed(
            np.zeros((len(sizes), 2)), np.full(len(sizes), -1), np.zeros(len(sizes))
        )
        self.bases = np.zeros(_HYPOTHESES)
        self._tabulate()

    def locate(self, codes: Ints) -> Ints:
        if (self._levels < self._sizes).any():
            codes = codes * self._levels // self._sizes
        return np.ascontiguousarray(codes + self._starts[:-1])

    def values(self, cells: Ints) -> Floats:
        return sampler.add_up(self._tables, cells)

    def expected(self, cells: Ints, weights: Floats) -> Floats:
        return np.asarray(sampler.add_up((weights @ self._tables)[None], cells)[0])

    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        steps = min(_STEPS_PER_VALUE * int(self._starts[-1]), _MOST_STEPS)
        if self._has_news:
            steps, self._has_news = steps * _STEPS_AFTER_CLAIMS, False
        population = self._population
        sampler.move(population, self._layout, self._claimed, cells.T.copy(), seen, steps, rng)
        self._tabulate()
        table = self.fits(cells, seen)
        # The utilities are draws from the posterior already, so each has the same weight.
        odds = np.exp(table - table.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True) / _HYPOTHESES)

    def hear(self, claims: Sequence[Claim], trust: float) -> None:
        """A part is of high importance if its stake is in the top third of the prior's."""
        self._testimony.add(claims, trust)
        draws = self._draw_prior(generator(0, "claims"), _PRIOR_DRAWS)
        stakes = np.exp(draws.log_weights) * self._spans(self._scores(draws))
        thirds = np.quantile(stakes[stakes > 0], (2 / 3, 1 / 3)) if stakes.any() else (0, 0)
        edges, importances = np.array([1e9, *thirds, 0]), self._testimony.importances
        claimed, wanted = self._claimed, self._testimony.wanted
        claimed.stakes[:] = np.column_stack([edges[importances + 1], edges[importances]])
        claimed.wanted[:] = np.where(wanted < 0, -1, self.locate(wanted))
        self._testimony.calibrate(self._holds(draws))
        claimed.log_odds[:] = self._testimony.log_odds
        self._has_news = bool(self._testimony)

    def honesty(self, weights: Floats) -> float:
        return self._testimony.honesty(self._holds(self._population), weights)

    def fits(self, cells: Ints, seen: Observed) -> Floats:
        """The log-probability of each curve and the evidence, indexed [hypothesis, curve]."""
        return log_posteriors(self.values(cells), self._means, self._spreads, self.bases, seen)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        names = [part.name for part in self._parts]
        tables = zip(self._parts, self.guide(), strict=True)
        beliefs: dict[str, Any] = {
            "weights": dict(zip(names, (weights @ self._weights).tolist(), strict=True)),
            "favourite": {part.name: part.values[int(table.argmax())] for part, table in tables},
        }
        if self._testimony:
            beliefs["honesty"] = self.honesty(weights)
        return beliefs

    def guide(self) -> list[Floats]:
        mean = self._tables.mean(axis=0)
        shapes = zip(self._slices, self._levels, self._sizes, strict=True)
        return [mean[part][np.arange(size) * levels // size] for part, levels, size in shapes]

    def _preferences(self, cells: Ints, own: Floats) -> Floats:
        size, flat = self._starts[-1], cells.ravel()
        sums = np.bincount(flat, np.repeat(own - own.mean(), cells.shape[1]), size)
        effects = sums / np.bincount(flat, minlength=size).clip(min=1)
        for part in self._slices:
            effects[part] = (effects[part] - effects[part].mean()) / (effects[part].std() + 1e-9)
        return np.asarray(effects)

    def _holds(self, population: sampler.Population) -> Bools:
        """Whether each claim is true, indexed [hypothesis, part]."""
        bounds, wanted, _ = self._claimed
        spans = self._spans(scores := self._scores(population))
        stakes = np.exp(population.log_weights) * spans
        is_wanted = (wanted < 0) | (1 - scores[:, wanted] <= NEAR_BEST * spans)
        return np.asarray((bounds[:, 0] <= stakes) & (stakes <= bounds[:, 1]) & is_wanted)

    def _spans(self, scores: Floats) -> Floats:
        return np.asarray(1 - np.minimum.reduceat(scores, self._starts[:-1], axis=1))

    def _scores(self, population: sampler.Population) -> Floats:
        scores = 1 / (1 + np.exp(-1.7 * population.latents))
        bests = np.maximum.reduceat(scores, self._starts[:-1], axis=1)
        return np.asarray(scores / np.repeat(bests, self._levels, axis=1))

    def _draw_prior(self, rng: np.random.Generator, count: int) -> sampler.Population:
        correlations = rng.uniform(*sampler.CORRELATIONS, size=(count, 1))
        residuals = rng.standard_normal((count, self._starts[-1]))
        for part, smoothness in zip(self._slices, self._layout.smoothness, strict=True):
            for value in range(part.start + 1, part.stop) if smoothness else ():
                residuals[:, value] *= np.sqrt(1 - smoothness**2)
                residuals[:, value] += smoothness * residuals[:, value - 1]
        prior = np.exp(self.curves.log_prior)
        return sampler.Population(
            correlations * self._layout.own + np.sqrt(1 - correlations**2) * residuals,
            rng.normal(0, sampler.WEIGHT_SPREAD, (count, len(self._parts))),
            correlations.ravel(),
            rng.choice(len(prior), count, p=prior),
        )

    def _tabulate(self) -> None:
        firsts, levels = self._starts[:-1], self._levels
        scores = self._scores(self._population)
        self._weights = np.exp(self._population.log_weights)
        self._weights /= self._weights.sum(axis=1, keepdims=True)
        self._tables = scores * np.repeat(self._weights, levels, axis=1)
        means = np.add.reduceat(self._tables, firsts, axis=1) / levels
        squares = np.add.reduceat(self._tables**2, firsts, axis=1) / levels
        self._means = means.sum(axis=1)
        self._spreads = np.sqrt((squares - means**2).sum(axis=1).clip(min=0))
