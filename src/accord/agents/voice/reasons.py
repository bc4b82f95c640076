"""Why a mind makes an offer, as far as its beliefs and the offers so far show."""

from collections.abc import Mapping
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from accord.agents.voice.priorities import stakes_of, tables_near
from accord.core.capabilities import Factored, Part, has_capability
from accord.core.negotiator import Negotiator
from accord.talk.phrasing import has_plain_parts

_CLEAR_LEAD = 1.15
"""A part is named as the partner's first only if it is thought this much ahead of the next."""


class Reasons:
    """Parts are given by name. With several partners "you" means no one, so there are none."""

    def __init__(self, mind: Negotiator, view: Any, seats: int) -> None:
        self._mind, self._view, self._partner = mind, view, 1 - view.seat
        is_able = seats == 2 and has_plain_parts(view)
        self._parts: tuple[Part, ...] = tuple(view.parts) if is_able else ()
        self._offers: dict[int, Any] = {}
        """Each seat's latest."""
        self.beliefs: Mapping[str, Any] = {}
        """The payload of the mind's latest `beliefs` event."""

    def note_offer(self, seat: int, deal: Any) -> None:
        self._offers[seat] = deal

    def is_repeat(self, deal: Any) -> bool:
        own = self._offers.get(self._view.seat)
        has_codes = own is not None and has_capability(self._view, Factored)
        return has_codes and self._codes(own) == self._codes(deal)

    def doubts(self, trust: float) -> bool:
        honesty = self.beliefs.get("honesty")
        return bool(self._parts) and isinstance(honesty, float) and honesty < trust / 2

    def partners_first(self) -> str | None:
        """The part that the mind believes its partner cares for most."""
        if len(self._parts) < 2:
            return None
        stated = self.beliefs.get("weights")
        weights: Any = isinstance(stated, Mapping) and [stated.get(p.name) for p in self._parts]
        if not (weights and all(isinstance(weight, Real) for weight in weights)):
            if (deal := self._offers.get(self._partner)) is None:
                return None
            estimate = partial(self._mind.estimate_utilities, self._partner)
            weights = stakes_of(tables_near(self._view, deal, estimate))
        if not len(weights):
            return None
        second, first = np.argsort(weights)[-2:].tolist()
        return self._parts[first].name if weights[first] > _CLEAR_LEAD * weights[second] else None

    def moves(self, deal: Any) -> tuple[list[str], list[str]]:
        """The parts in which the deal goes the partner's way since its last, and the other way.

        That way is more of a share, or else nearer to what the partner last asked for.
        """
        if not self._parts or len(self._offers) < 2:
            return [], []
        deals = (deal, self._offers[self._view.seat], self._offers[self._partner])
        steps = {
            part.name: self._appeal(part, new, asked) - self._appeal(part, old, asked)
            for part, new, old, asked in zip(self._parts, *map(self._codes, deals), strict=True)
        }
        return [name for name in steps if steps[name] > 0], [n for n in steps if steps[n] < 0]

    def suited(self, deal: Any) -> str | None:
        """The partner's first part, if the deal gives it most of that or the value it asked for."""
        if self._partner not in self._offers or (name := self.partners_first()) is None:
            return None
        place = [part.name for part in self._parts].index(name)
        part, code = self._parts[place], self._codes(deal)[place]
        asked = self._codes(self._offers[self._partner])[place]
        is_met = self._appeal(part, code, asked) > 0.5 if part.share else code == asked
        return name if is_met else None

    def _appeal(self, part: Part, code: int, asked: int) -> float:
        """The partner's portion of a share, or else minus the distance from the value it asked."""
        if part.share:
            return float(part.share.of(self._partner, part.values[code]) / (part.share.total or 1))
        return -abs(code - asked) if part.ordered else -(code != asked)

    def _codes(self, deal: Any) -> tuple[int, ...]:
        return tuple(self._view.encode(deal))
