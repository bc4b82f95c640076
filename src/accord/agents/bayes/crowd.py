"""Imagined partners, drawn from the beliefs about a real one."""

from typing import Any, NamedTuple

import numpy as np

from accord.agents.bayes.concession import REACTIVE, TOP, Deadline
from accord.agents.bayes.evidence import Codes
from accord.agents.bayes.partner import Partner
from accord.core.arrays import Floats, Ints

NEVER = 2.0
"""As a time."""

_MISFIT = 0.025
"""The error of any hypothesis about any one deal."""
_STANDS_BY_ITS_OFFER = 0.95
_DEAF = 0.1
"""The share of partners that take no offer, whatever the hypothesis says. Theirs can be taken."""


class Crowd(NamedTuple):
    """Times, indexed [deal, imagined partner]."""

    accepts: Floats
    """From when it accepts the deal."""
    offers: Floats
    """From when it might offer it."""


def imagine(
    partner: Partner,
    deals: list[Codes],
    given: Floats,
    deadline: Deadline,
    count: int,
    rng: np.random.Generator,
) -> Crowd:
    """`given` is the share of its range that the seat has given up once it offers each deal."""
    utilities, evidence = partner.utilities, partner.evidence
    curves, endings = utilities.styles.curves, utilities.styles.endings
    cumulative = np.cumsum(partner.posterior)
    drawn = np.searchsorted(cumulative, (np.arange(count) + 0.5) / count * cumulative[-1])
    h, style = np.divmod(rng.permutation(drawn), partner.posterior.shape[1])
    curve, ending = np.divmod(style, len(endings.level))
    values, bases = utilities.values(utilities.locate(np.array(deals))).T, utilities.bases
    shares = ((values - bases) / np.maximum(1 - bases, 1e-9)).astype(np.float32)[:, h]
    # Half of them take a deal that is exactly as good as none.
    is_rational = shares > np.where(np.arange(count) % 2, 1e-7, -1e-7).astype(np.float32)
    shares = np.maximum(shares + _errors(shares.shape, rng), 0)

    def by_partner(numbers: Floats, index: Ints) -> Any:
        return numbers.astype(np.float32)[index]

    start = by_partner(np.where(curves.bluffs, TOP, curves.start), curve)
    span = by_partner(np.maximum(curves.start - curves.floor, 1e-6), curve)
    offers = _root((start - shares) / span, by_partner(curves.power, curve))
    reacts = np.flatnonzero(curves.kind[curve] == REACTIVE)
    offers[:, reacts] = np.where(offers[:, reacts] <= given[:, None], 0, NEVER)
    level, power = by_partner(endings.level, ending), by_partner(endings.power, ending)
    start = by_partner(endings.start, ending)
    fall = np.where(power > 0, (start - shares) / (start - level), 1)
    caves = by_partner(endings.reached(deadline), ending) * _root(fall, np.maximum(power, 0.1))
    accepts = np.where(
        is_rational, np.minimum(offers, np.where(shares >= level, caves, NEVER)), NEVER
    )

    is_steady = (rng.random(count) < _STANDS_BY_ITS_OFFER) & ~curves.bluffs[curve]
    for row, deal in enumerate(deals):
        if deal in evidence.wanted:
            np.minimum(accepts[row], evidence.wanted[deal], out=accepts[row], where=is_steady)
        elif deal in evidence.answers:
            refused, _ = evidence.answers[deal]
            accepts[row, accepts[row] <= refused.time] = NEVER
    accepts[:, : round(_DEAF * count)] = NEVER
    return Crowd(accepts, np.where(is_rational, offers, NEVER))


def _errors(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    """Uniform, which is several times quicker to draw than normal."""
    return (rng.random(shape, dtype=np.float32) - 0.5) * np.float32(_MISFIT * 12**0.5)


def _root(falls: Floats, powers: Floats) -> Floats:
    """The progress at which a demand has fallen by these shares. It is above 1 if it never does."""
    return np.asarray(np.exp(np.log(falls.clip(1e-12, NEVER)) / powers) * (falls > 0))
