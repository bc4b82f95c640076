"""The exact minds that follow a model's game: its adviser, and a model of its partners."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from accord.agents.classic.agent import frequency
from accord.agents.llm.shortlist import scaled
from accord.agents.tracking import checked_estimates
from accord.core.acts import Accept, Act, Propose, Say, Withdraw
from accord.core.arrays import Floats
from accord.core.capabilities import Transparent, has_capability
from accord.core.claims import USUAL_TRUST
from accord.core.isolation import Isolated
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.origins import is_built_in
from accord.core.seating import Agent, view_for
from accord.core.seeds import derive_seed
from accord.talk.listener import Listener


class Counsel:
    """Both minds get the seat's own view, so neither knows more than the model may."""

    def __init__(self, adviser: Agent | None, view: Any, context: Context) -> None:
        self._seat, self._listener = view.seat, Listener(view)
        self._partners = [seat for seat in range(context.seats) if seat != view.seat]
        context = replace(context, seed=derive_seed(context.seed, "adviser"))
        self._adviser = _started(adviser, view, context) if adviser else None
        silent = replace(context, emit=lambda kind, payload: None)
        self._frequency = _started(Agent("llm", frequency()), view, silent)
        self._minds = list(filter(None, (self._adviser, self._frequency)))
        self._view, self._name = view, adviser.name if adviser else "frequency"

    def observe(self, seat: int, act: Act) -> None:
        heard = self._listener.read(seat, act.text) if act.text and seat != self._seat else None
        self._listener.observe(seat, act)
        for mind in self._minds:
            if not isinstance(act, Say):  # Words reach them only as claims.
                mind.observe(seat, replace(act, text=None))
            if heard and heard.claims:
                mind.hear(seat, heard.claims, USUAL_TRUST)

    def recommendation(self, turn: Turn) -> Act | None:
        """None without an adviser, or if it would talk rather than move."""
        act = self._adviser and self._adviser.act(turn)
        return act if isinstance(act, Propose | Accept | Withdraw) else None

    def appeal(self, deals: Sequence[Any]) -> tuple[Floats | None, bool]:
        """From 0 to 1 among these deals, for the partner that likes each least, if anything tells.

        With it comes whether that is the adviser's estimate.
        """
        advised = self._least(self._adviser.estimate_utilities, deals) if self._adviser else None
        if advised is not None:
            return advised, True
        is_open = has_capability(self._view, Transparent)
        estimate = self._known if is_open else self._frequency.estimate_utilities
        return self._least(estimate, deals), False

    def _known(self, seat: int, deals: Sequence[Any]) -> list[float]:
        return [self._view.utility_of(seat, deal) for deal in deals]

    def _least(
        self, estimate: Callable[[int, Sequence[Any]], Any], deals: Sequence[Any]
    ) -> Floats | None:
        estimates = (estimate(seat, deals) for seat in self._partners)
        known = [checked_estimates(e, self._name, len(deals)) for e in estimates if e is not None]
        return np.min(list(map(scaled, known)), axis=0) if known else None


def _started(agent: Agent, view: Any, context: Context) -> Negotiator:
    assert agent.negotiator is not None
    view = view_for(agent.name, agent.negotiator, view, "this game", context.seats)
    mind = agent.negotiator if is_built_in(agent.negotiator) else Isolated(agent.negotiator)
    mind.start(view, context)
    return mind
