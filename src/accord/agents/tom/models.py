"""Immutable models of a mind of each order, whose confidence is locked.

No model's beliefs depend on its own goal, so each takes the goals to reason for as an argument:
`gains`, indexed [goal, code of its own hand] and counted in points.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from accord.agents.tom import kernels
from accord.agents.tom.learning import ChipLearning, Learning
from accord.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class OrderZero:
    learning: Learning
    acceptance: Floats
    """The believed chance that each offer is accepted."""
    made: tuple[int, ...] = ()
    """The offers that may not be repeated."""

    def received(self, code: int, *, real: bool) -> OrderZero:
        return replace(self, acceptance=self.acceptance * self.learning.discounts(code, sent=False))

    def sent(self, code: int, *, real: bool) -> OrderZero:
        acceptance = self.acceptance * self.learning.discounts(code, sent=True)
        return OrderZero(
            self.learning, acceptance, self.learning.history(self.made, code, real=real)
        )

    def facing(self, waiting: Sequence[Floats]) -> OrderZero:
        """With a deadline. Refusals so far then only rank the offers, and the likeliest is sure."""
        return replace(self, acceptance=self.acceptance / (self.acceptance.max() or 1.0))

    def weights(self, gains: Floats) -> Floats:
        """Each offer's value plus 1, or 0 if it will not be proposed."""
        weights: Floats = np.where(_allowed(gains, self.made), self.acceptance * (gains + 1), 0.0)
        return weights

    def values(self, gains: Floats) -> Floats:
        values = self.weights(gains) - 1
        values[:, self.made] = 0.0
        return values

    def outlook(self, gains: Floats) -> tuple[Floats, Floats]:
        """For one goal, each offer's value and its believed chance of being accepted."""
        return self.values(gains[None])[0], self.acceptance

    def replies(self, gains: Floats, asked: Bools) -> Ints:
        return self.learning.order0_replies(self.weights(gains), gains)


@dataclass(frozen=True, eq=False)
class HigherOrder:
    learning: Learning
    beliefs: Floats
    """Over the partner's goal."""
    partner: OrderModel
    partner_gains: Floats
    shared: Floats | None
    """What this seat gains through its partner, indexed [partner's goal, own code]."""
    made: tuple[int, ...] = ()
    accuracy: float = 1.0
    """How well the beliefs predicted the last offer received."""
    partner_waiting: Floats | None = None
    """What waiting is worth to the partner under each goal, where the deadline counts."""
    is_ultimatum: bool = False
    """Whether no counter-offer to its next offer could be answered."""

    def received(self, code: int, *, real: bool) -> HigherOrder:
        kept = self.learning.other(code)
        beliefs, accuracy = _normalised(self._evidence[:, kept])
        partner = self.partner.sent(kept, real=real)
        return replace(self, beliefs=beliefs, partner=partner, accuracy=float(accuracy))

    def sent(self, code: int, *, real: bool) -> HigherOrder:
        partner = self.partner.received(self.learning.other(code), real=real)
        return replace(
            self, partner=partner, made=self.learning.history(self.made, code, real=real)
        )

    def facing(self, waiting: Sequence[Floats]) -> HigherOrder:
        """With a deadline. `waiting` is by goal, for the mover of each later answerable offer."""
        if not waiting:
            return replace(self, is_ultimatum=True)
        return replace(self, partner=self.partner.facing(waiting[1:]), partner_waiting=waiting[0])

    def values(self, gains: Floats) -> Floats:
        return self._forecast(gains)[0]

    def outlook(self, gains: Floats) -> tuple[Floats, Floats]:
        values, accepted = self._forecast(gains[None])
        return values[0], np.einsum("g,gn->n", self.beliefs[self.beliefs > 0], accepted)

    def _forecast(self, gains: Floats) -> tuple[Floats, Floats | Bools]:
        """The values, and each offer's chance of acceptance under each goal still possible."""
        values, accepted = (self._ultimatum if self.is_ultimatum else self._exchange)(gains)
        values[gains <= 0] = -1.0
        values[:, self.made] = 0.0
        return values, accepted

    def _exchange(self, gains: Floats) -> tuple[Floats, Floats | Bools]:
        wanted = np.logical_or.reduce(_allowed(gains, self.made))
        offers, possible = np.flatnonzero(wanted), self.beliefs > 0
        theirs = self.partner_gains[possible]
        if self.partner_waiting is not None:
            theirs = theirs - self.partner_waiting[possible, None]
        replies = self.partner.replies(theirs, wanted[::-1].copy())
        bonus = np.zeros(len(wanted))
        if self.shared is not None:
            bonus = np.einsum("g,gn->n", self.beliefs, self.shared)
        values = np.zeros_like(gains)
        values[:, offers] = kernels.expected_worth(
            offers, replies, self.beliefs[possible], np.ascontiguousarray(gains.T), bonus
        ).T
        return values, replies[:, ::-1] == kernels.ACCEPT

    def _ultimatum(self, gains: Floats) -> tuple[Floats, Floats | Bools]:
        """No goal is known so well that a crumb is safe: the chance grows with the gain offered."""
        possible = self.beliefs > 0
        theirs = self.partner_gains[possible, ::-1].clip(min=0)
        chances = theirs / theirs.max(axis=1, keepdims=True).clip(min=kernels.EPSILON)
        return self.beliefs[possible] @ chances * (gains + 1) - 1, chances

    def replies(self, gains: Floats, asked: Bools) -> Ints:
        """Its reply to each offer asked about, indexed [goal, own code]. Others mean nothing."""
        if self.learning.shortcut:
            return self._choices(gains, np.arange(len(asked)))
        if isinstance(self.partner, OrderZero) and isinstance(self.learning, ChipLearning):
            return kernels.order1_replies(
                asked,
                np.ascontiguousarray(_normalised(self._evidence)[0].T[::-1]),
                np.ascontiguousarray(gains.T),
                np.ascontiguousarray(_allowed(gains, self.made).T),
                self.partner.weights(self.partner_gains),
                self.partner_gains,
                np.empty((0, 0)) if self.shared is None else self.shared,
                self.learning.sizes,
                self.learning.keep,
            )
        replies = np.full(gains.shape, kernels.WITHDRAW)
        for code in np.flatnonzero(asked).tolist():
            imagined = self.received(code, real=False)
            replies[:, [code]] = imagined._choices(gains, np.array([code]))
        return replies

    def _choices(self, gains: Floats, offered: Ints) -> Ints:
        values = self.values(gains)
        return np.array(
            [kernels.choose(*rows, offered) for rows in zip(values, gains, strict=True)]
        )

    @cached_property
    def _evidence(self) -> Floats:
        """Belief times the likelihood of each offer, indexed [partner's goal, partner's code]."""
        possible = self.beliefs > 0
        gains = self.partner_gains[possible]
        values = self.partner.values(gains)
        best = values.max(axis=1, keepdims=True, initial=0.0)
        likelihood = np.where(gains > 0, np.clip((values + 1) / (best + 1), 0, 1), 0.0)
        evidence = np.zeros_like(self.partner_gains)
        evidence[possible] = self.beliefs[possible, None] * likelihood
        return evidence


OrderModel = OrderZero | HigherOrder


def _allowed(gains: Floats, made: tuple[int, ...]) -> Bools:
    allowed = gains > 0
    allowed[:, made] = False
    return allowed


def _normalised(evidence: Floats) -> tuple[Floats, Floats]:
    """Beliefs along the first axis, uniform where nothing explains the offer, and their sum."""
    total = evidence.sum(axis=0)
    uniform = np.full_like(evidence, 1 / len(evidence))
    return np.divide(evidence, total, out=uniform, where=total > 0), total
