"""An exact mind that sits in a partner's seat, hears a game, and estimates one seat's utility."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from accord.agents.bayes.agent import Bayes
from accord.agents.menu import codes_of
from accord.agents.tracking import Examiner
from accord.agents.voice.agent import VoiceSettings
from accord.core.acts import Act
from accord.core.arrays import Floats
from accord.core.capabilities import (
    Conjectured,
    Hypotheses,
    Hypothesised,
    Listed,
    Transparent,
    has_capability,
)
from accord.core.claims import Claim, effects
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError
from accord.core.events import to_json
from accord.core.negotiator import Context
from accord.core.parts import CompletedView
from accord.core.presentation import presentation_of
from accord.core.seating import view_for
from accord.core.seeds import derive_seed, generator
from accord.talk.listener import Listener

_TRUST = VoiceSettings.model_fields["voice_trust"].default
_MINDS = 2
"""Where utilities are sampled, the mean of several moves less by chance."""
_MOST_DEALS = 1_000
_CLEAR_LEAD = 1.1
_NO_ERROR = 1e-3
_WORST_ERROR = 2
"""That of believing the very opposite of the truth."""


class Estimate(NamedTuple):
    known: float
    """The share of its first error that is gone, or minus its share of the way to the worst."""
    first: str | None
    """The label of the part that seems to matter most to the seat, if one stands out."""
    is_first_right: bool


class Observer:
    """It knows what that partner knew. The truth is used only to score it."""

    def __init__(self, domain: Domain[Any], seat: int, rounds: int, offer_cost: float) -> None:
        """Raises IncompatibleError if the deals have no parts that both seats name alike."""
        self._seat, self._minds = seat, [Bayes() for _ in range(_MINDS)]
        deals, truths = Examiner(domain).sample
        presentation = presentation_of(domain)
        if not deals or any(presentation.side(n).domain is not domain for n in range(domain.seats)):
            raise IncompatibleError("No observer can follow this game.")
        partner = domain.view((seat + 1) % domain.seats)
        view = view_for("bayes", self._minds[0], partner, domain.name, domain.seats)
        view = _with_public_goals(view, seat, domain.seats)
        for number, mind in enumerate(self._minds):
            seed = derive_seed(0, "observer", number)
            mind.start(view, Context(seed, offer_cost, lambda *_: None, rounds, domain.seats))
        self._listener, self._parts = Listener(view, presentation.roles()), view.parts
        kept = np.flatnonzero(np.isfinite(truths[seat]))[:_MOST_DEALS]
        self._deals, self._truth = [deals[index] for index in kept], truths[seat, kept]
        self._codes = codes_of(view, self._deals)
        self._first_error = _error(self._believed(), self._truth)
        self.has_secret = self._first_error > _NO_ERROR
        """Whether the seat's utility is unknown to it at first."""

    @classmethod
    def if_any(cls, domain: Domain[Any], seat: int, rounds: int, cost: float) -> "Observer | None":
        with suppress(IncompatibleError):
            return cls(domain, seat, rounds, cost)
        return None

    def observe(self, seat: int, act: Act) -> None:
        self._listener.observe(seat, act)
        for mind in self._minds:
            mind.observe(seat, act)

    def hear(self, text: str) -> Sequence[Claim]:
        """The words of the seat that it watches. Returns the claims that it found in them."""
        claims = self._listener.read(self._seat, text).claims
        for mind in self._minds if claims else ():
            mind.hear(self._seat, claims, _TRUST)
        return claims

    def label(self, claim: Claim) -> str:
        return str(next(part.label for part in self._parts if part.name == claim.part))

    def estimate(self) -> Estimate:
        believed = self._believed()
        error, first_error = _error(believed, self._truth), self._first_error
        # Against its first error alone, any slip from a good first guess would look like a rout.
        room = first_error if error <= first_error else _WORST_ERROR - first_error
        known = (first_error - error) / max(room, _NO_ERROR) if self.has_secret else 0.0
        if len(self._parts) < 2:
            return Estimate(known, None, False)
        stakes, true_stakes = self._stakes(np.array([believed, self._truth]))
        second, first = np.argsort(stakes)[-2:].tolist()
        if stakes[first] <= _CLEAR_LEAD * stakes[second]:
            return Estimate(known, None, False)
        is_right = bool(_CLEAR_LEAD * true_stakes[first] > true_stakes.max())
        return Estimate(known, self._parts[first].label, is_right)

    def _believed(self) -> Floats:
        each = [mind.estimate_utilities(self._seat, self._deals) for mind in self._minds]
        return np.asarray(np.mean(each, axis=0, dtype=float))

    def _stakes(self, utilities: Floats) -> Floats:
        """How much each part's value changes each utility, indexed [utility, part]."""
        columns = zip(self._parts, self._codes.T, strict=True)
        tables = (effects(utilities, codes, len(part.values)) for part, codes in columns)
        return np.column_stack([np.nanmax(t, axis=1) - np.nanmin(t, axis=1) for t in tables])


def _with_public_goals(view: Any, seat: int, seats: int) -> Any:
    """Where the seat is known to have one of a list of utilities, as in CaSiNo, only those count.

    Such conjectures are the same whatever the generator.
    """
    if not (has_capability(view, Listed) and has_capability(view, Conjectured)):
        return view
    one, other = (view.conjectures(seat, [view.deals[0]], generator(n)) for n in (0, 1))
    if has_capability(view, (Hypothesised, Transparent)) or to_json(one) != to_json(other):
        return view
    goals = view.conjectures(seat, view.deals, generator(0))
    gains = np.array(list(goals.values()), dtype=float)
    informed = CompletedView(view)
    hypotheses = Hypotheses(tuple(goals), (gains,) * seats)
    vars(informed).update(hypotheses=hypotheses, own_gains=view.utilities - view.reservation)
    return informed


def _error(believed: Floats, truth: Floats) -> float:
    """The root mean square difference once both are standardised, since scales are arbitrary."""
    first, second = ((each - each.mean()) / (each.std() or 1) for each in (believed, truth))
    return float(np.sqrt(np.mean((first - second) ** 2)))
