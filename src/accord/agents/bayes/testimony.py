"""A partner's claims as evidence about its utility.

A claim is sincere with a prior chance, the trust. A sincere claim is true, and any other says
nothing. So a utility under which it is false keeps 1 - trust of its weight, and the rest goes to
those under which it is true. Offers that fit only the former then discount the claim.
"""

from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.capabilities import Part
from accord.core.claims import Claim, coded, effects, ranked

NEAR_BEST = 0.1
"""A value counts as wanted if it is within this share of its part's stake from the best."""
_MOST_TRUST = 0.999
"""So that a claim which no hypothesis bears out rules none out."""


class Testimony:
    """The latest claim about each part, so that a repeat is no news. Arrays are by part."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self.importances = np.zeros(len(parts), np.int64)
        self.wanted = np.full(len(parts), -1)
        self._trust = np.zeros(len(parts))
        self.log_odds = np.zeros(len(parts))
        """For a utility under which the claim is true, against one under which it is false."""

    def __bool__(self) -> bool:
        return bool(self._trust.any())

    def add(self, claims: Sequence[Claim], trust: float) -> None:
        for claim in claims:
            part, self.importances[part], self.wanted[part] = coded(claim, self._parts)
            self._trust[part] = min(trust, _MOST_TRUST)

    def calibrate(self, holds: Bools) -> None:
        """`holds` says which claims are true under draws from the prior, indexed [draw, part]."""
        chances = holds.sum(axis=0).clip(min=1) / len(holds)
        self.log_odds = np.log1p(self._trust / (1 - self._trust) / chances)

    def log_factors(self, holds: Bools) -> Floats:
        """What the claims do to each utility's weight."""
        return np.asarray(holds @ self.log_odds + np.log1p(-self._trust).sum())

    def honesty(self, holds: Bools, weights: Floats) -> float:
        """The expected share of sincere claims, among utilities of these posterior weights."""
        sincere = weights @ holds * -np.expm1(-self.log_odds)
        return float(sincere[self._trust > 0].mean())


class TabledTestimony(Testimony):
    """About a fixed set of utilities, indexed [utility, deal]. `codes` is [deal, part]."""

    def __init__(self, parts: Sequence[Part], utilities: Floats, codes: Ints) -> None:
        super().__init__(parts)
        self._effects = [
            effects(utilities, column, len(part.values))
            for part, column in zip(parts, codes.T, strict=True)
        ]
        self._bests = np.column_stack([np.nanmax(each, axis=1) for each in self._effects])
        worsts = np.column_stack([np.nanmin(each, axis=1) for each in self._effects])
        self._stakes = self._bests - worsts

    def add(self, claims: Sequence[Claim], trust: float) -> None:
        super().add(claims, trust)
        pairs = zip(self._effects, self.wanted, strict=True)
        losses = self._bests - np.column_stack([each[:, code] for each, code in pairs])
        is_wanted = (self.wanted < 0) | (losses <= NEAR_BEST * self._stakes)
        self.holds: Bools = (ranked(self._stakes) == self.importances) & is_wanted
        self.calibrate(self.holds)
