"""What a newcomer could type next, from their own view."""

from contextlib import suppress
from typing import Any

import numpy as np

from accord.agents.menu import NEEDS_PARTS, menu_for
from accord.agents.voice.priorities import claims_to_tell
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.capabilities import has_capability
from accord.core.errors import InputError
from accord.core.parts import completed
from accord.core.seeds import generator
from accord.talk.listener import Listener
from accord.talk.speaker import Speaker

_FIRST_DEMAND, _LAST_DEMAND = 0.75, 0.25
"""As a share of the way from the seat's worst acceptable deal to its best."""
_CANDIDATES = 200


class Suggestions:
    """It concedes steadily, towards the partner's latest offer."""

    def __init__(self, view: Any) -> None:
        self._view, rng = completed(view, NEEDS_PARTS), generator(0, "suggestions")
        has_deals = has_capability(self._view, *NEEDS_PARTS)
        self._menu = menu_for(self._view, rng) if has_deals else None
        self._claims = claims_to_tell(self._view, "candid", rng)[:1] if self._menu else []

    def at(self, time: float, standing: Any, is_last_turn: bool) -> dict[str, str]:
        """A true "claim", an "offer", and the "move" to make now. Empty if words state none."""
        if not (menu := self._menu):
            return {}
        share = _FIRST_DEMAND + time * (_LAST_DEMAND - _FIRST_DEMAND)
        demand = menu.floor + share * (menu.utility(0) - menu.floor)
        ranks = np.arange(menu.reach(demand))[::-1][:_CANDIDATES]
        view, speaker = self._view, Speaker(self._view, generator(0, "suggestions"))
        nearest, is_enough = 0, False
        if standing is not None:
            speaker.observe(int(not view.seat), Propose(standing))
            is_enough = view.utility(standing) >= (view.reservation if is_last_turn else demand)
            with suppress(InputError):  # Another seat's offer may have no codes in this view.
                gaps = np.abs(menu.codes(ranks) - view.encode(standing))
                gaps = np.where([part.ordered for part in view.parts], gaps, gaps > 0)
                nearest = int(gaps.sum(axis=1).argmin())
        offer = menu.proposal(int(ranks[nearest]))
        move: Act = Accept() if is_enough else Withdraw() if is_last_turn else offer
        claim = speaker.message(None, speaker.claiming(self._claims)).text
        offered = speaker.message(offer, ()).text
        if not isinstance(Listener(view).read(view.seat, offered).act, Propose):
            return {}
        moved = offered if move is offer else speaker.message(move, ()).text
        return {"claim": claim, "offer": offered, "move": moved}
