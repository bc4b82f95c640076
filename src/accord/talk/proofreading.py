"""Reads a seat's message before it is sent, as the other seats' listeners will."""

import copy
import math
import re
from functools import cache
from typing import Any

from accord.core.acts import Accept, Act, Propose, Reject, Say
from accord.core.capabilities import Factored
from accord.core.parts import completed
from accord.talk.listener import Heard, Listener
from accord.talk.terms import Deals
from accord.talk.words import words_of

_ASSENT = re.compile(
    r"\b(accept|agree|(is|s|have) a deal|take (it|that|your))|^\W*(deal|yes)\b", re.I
)
"""Unlike praise such as "this is fair", which a listener also takes for a yes."""


class Proofreader:
    """It uses only the public names of its view."""

    def __init__(self, view: Any) -> None:
        view = completed(view, [Factored])
        self._seat, self._deals, self._listener = view.seat, Deals(view), Listener(view)
        self._read = cache(self._listener.read)
        self.standing: Any = None
        """The latest offer."""

    def observe(self, seat: int, act: Act) -> None:
        self._listener.observe(seat, act)
        self._read.cache_clear()
        if isinstance(act, Propose):
            self.standing = act.deal

    def heard(self, text: str) -> Heard:
        return self._read(self._seat, text)

    def stated(self, text: str) -> Act:
        """No listener hears a seat accept its own offer, but a person takes "Deal!" to heart."""
        act = self.heard(text).act
        if not isinstance(act, Say):
            return act
        echo = self._read(int(not self._seat), text).act
        return echo if isinstance(echo, Accept | Reject) else act

    def is_same(self, one: Act, other: Act) -> bool:
        """But for their words."""
        if not (isinstance(one, Propose) and isinstance(other, Propose)):
            return type(one) is type(other)
        first, second = (self._deals.terms_of(act.deal).values() for act in (one, other))
        return all(map(_is_equal, first, second))

    def contradicts(self, text: str, act: Act | None) -> bool:
        """Words need not state the act that they go with, but may state no other."""
        after = copy.copy(self._listener)  # To it, part of a deal is a change to the new offer.
        if act:
            after.observe(self._seat, act)
        if isinstance(offer := after.read(self._seat, text).act, Propose):
            meant = Propose(self.standing) if isinstance(act, Accept) else act
            if meant is None or not self.is_same(offer, meant):
                return True
        stated, echo = self.stated(text), after.read(int(not self._seat), text).act
        if isinstance(act, Propose) and Accept in (type(stated), type(echo)):
            return bool(_ASSENT.search(text))
        if isinstance(stated, Reject):
            return isinstance(act, Accept)
        return type(stated) not in (Say, Propose, type(act))


def numbers_in(text: str) -> set[float]:
    return {word for word in words_of(text) if isinstance(word, float)}


def _is_equal(one: Any, other: Any) -> bool:
    """A real number is spoken to six digits."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-5)
    return bool(one == other)
