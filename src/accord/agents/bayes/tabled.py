"""Hypotheses about a partner's utility that are a fixed set: the true one, or public goals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.agents.bayes import concession
from accord.agents.bayes.likelihood import Observed, Tails
from accord.agents.bayes.testimony import TabledTestimony
from accord.agents.bayes.utilities import Utilities
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Hypotheses
from accord.core.claims import Claim

_CONSIDERATE = 0.7
"""The chance that a partner reasons about what the seat could accept."""
_IMPLAUSIBLE = 0.05
"""How likely it then is to offer what gains the seat nothing, beside what surely does."""


class _Tabled(Utilities):
    """A cell is a deal's column. Each utility makes two hypotheses, both 0 for no deal.

    A considerate partner's is 1 for the most that it can hope for, which is its best deal among
    those that gain the seat something. A blind one's is 1 for its best deal of all.
    """

    styles = concession.FROM_ANYWHERE
    _testimony: TabledTestimony | None = None

    def __init__(self, gains: Floats, own_gains: Floats, plausible: Floats) -> None:
        """`plausible` is the chance, to the partner, that each deal gains the seat something."""
        self._gains, bests = gains, gains.max(axis=1)
        bests[bests <= 0] = 1
        hopes = np.where(own_gains > 0, gains, 0).max(axis=1)
        self._units = np.append(np.where(hopes > 0, hopes, bests), bests)[:, None]
        self._ranges = np.abs(gains).max(axis=1).clip(min=1e-12)
        self.bases = np.zeros(len(self._units))
        self._log_prior = np.log([_CONSIDERATE, 1 - _CONSIDERATE]).repeat(len(gains))
        considerate, blind = np.split(self.values(np.arange(gains.shape[1])), 2)
        self._odds = (plausible + _IMPLAUSIBLE) / (plausible + _IMPLAUSIBLE).mean()
        """How much likelier a considerate partner is to offer each deal than a blind one."""
        self._tails = Tails(considerate, self._odds), Tails(blind, np.ones(len(plausible)))

    def values(self, cells: Ints) -> Floats:
        return np.ascontiguousarray(np.tile(self._gains[:, cells], (2, 1)) / self._units)

    def expected(self, cells: Ints, weights: Floats) -> Floats:
        return np.asarray(_by_utility(weights) / self._ranges @ self._gains)[cells]

    def rarities(self, seen: Observed) -> Floats:
        return np.concatenate([tails.rarities(seen) for tails in self._tails])

    def weigh(self, cells: Ints, seen: Observed, rng: np.random.Generator) -> Floats:
        table = self.fits(cells, seen) + self._log_prior[:, None]
        table[: len(self._gains)] += seen.weights @ np.log(self._odds[cells[: len(seen.weights)]])
        if self._testimony:
            table += np.tile(self._testimony.log_factors(self._testimony.holds), 2)[:, None]
        odds = np.exp(table - table.max())
        return np.asarray(odds / odds.sum())

    def considerate(self, weights: Floats) -> float:
        return float(weights[: len(self._gains)].sum())


def _by_utility(weights: Floats) -> Floats:
    return np.asarray(weights.reshape(2, -1).sum(axis=0))


class KnownUtility(_Tabled):
    def __init__(self, view: Any, partner: int, sample: Ints) -> None:
        self._view, self._partner = view, partner
        self._cells = {codes: cell for cell, codes in enumerate(dict.fromkeys(_rows(sample)))}
        own = self._gains_of(view.seat, list(self._cells))[0]
        super().__init__(self._gains_of(partner, list(self._cells)), own, 1.0 * (own > 0))

    def locate(self, codes: Ints) -> Ints:
        rows = _rows(codes)
        if new := [row for row in dict.fromkeys(rows) if row not in self._cells]:
            self._cells |= {row: cell for cell, row in enumerate(new, len(self._cells))}
            self._odds = np.append(self._odds, np.ones(len(new)))
            self._gains = np.hstack([self._gains, self._gains_of(self._partner, new)])
        return np.array([self._cells[row] for row in rows], dtype=np.int64)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        return {}

    def _gains_of(self, seat: int, rows: list[tuple[int, ...]]) -> Floats:
        utilities = [self._view.utility_of(seat, self._view.decode(row)) for row in rows]
        return np.asarray(np.array([utilities]) - self._view.reservation_of(seat), dtype=float)


def _rows(codes: Ints) -> list[tuple[int, ...]]:
    return list(map(tuple, codes.tolist()))


def gains_by_goal(hypotheses: Hypotheses, seat: int) -> Floats:
    """What the seat expects of each deal, not knowing its partner's goal. Indexed [goal, deal]."""
    gains, shared = hypotheses.gains[seat], hypotheses.shared_gains
    return gains if shared is None else gains + shared[1 - seat].mean(axis=0)


class KnownGoals(_Tabled):
    def __init__(self, view: Any, partner: int) -> None:
        self._names, gains = view.hypotheses.names, gains_by_goal(view.hypotheses, partner)
        own = view.utilities - view.reservation
        # The partner starts with every goal alike, and comes to learn the seat's.
        plausible = ((gains_by_goal(view.hypotheses, view.seat) > 0).mean(axis=0) + (own > 0)) / 2
        super().__init__(gains, own, plausible)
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
            self._testimony = TabledTestimony(self._parts, self._gains[:, self._by_key], codes)
        self._testimony.add(claims, trust)

    def beliefs(self, weights: Floats) -> dict[str, Any]:
        weights = _by_utility(weights)
        beliefs: dict[str, Any] = {"goals": dict(zip(self._names, weights.tolist(), strict=True))}
        if self._testimony:
            beliefs["honesty"] = self._testimony.honesty(self._testimony.holds, weights)
        return beliefs
