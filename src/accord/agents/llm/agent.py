"""A language model, or a structure of them, as a negotiator."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from accord.agents.llm.bargaining import Bargainer, BargainingSettings
from accord.agents.llm.society import SocietyMember
from accord.agents.menu import NEEDS_DEALS
from accord.core.acts import Act, Say
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.seating import Agent
from accord.games.society.seats import SocietyView
from accord.language.mind import Mind
from accord.language.session import Session, run_sync
from accord.language.spans import Span


class LanguageModel(Negotiator):
    """A language model, or a structure of them, that bargains, or talks in a society."""

    needs = NEEDS_DEALS
    uses_model = True
    version = 2
    """Of how it bargains, so that a study does not mix it with what went before."""

    def __init__(self, settings: BargainingSettings, adviser: Agent | None = None) -> None:
        self._settings, self._adviser = settings, adviser
        self._mind = Mind(settings)
        self._persona = self._mind.words.persona(settings.persona)

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._role: Bargainer | SocietyMember
        if isinstance(view, SocietyView):
            self._role = SocietyMember(self._mind, self._persona, view, context)
        else:
            self._role = Bargainer(self._mind, self._settings, self._adviser, view, context)

    def observe(self, seat: int, act: Act) -> None:
        if not isinstance(self._role, Bargainer):  # A society's turn holds all that was said.
            return
        self._role.observe(seat, act)
        if isinstance(act, Say) and seat != self.view.seat and self.context.may_answer():
            with self._recorded(self._role.span_of_answer()) as span:
                text = run_sync(partial(self._role.words_for, None, span))
            if text:
                self.context.answer(text)

    def act(self, turn: Turn) -> Act:
        return run_sync(partial(self.act_async, turn))

    async def act_async(self, turn: Any, session: Session) -> Act:
        with self._recorded(self._role.span_of(turn)) as span:
            return await self._role.decide(turn, span, session)

    @contextmanager
    def _recorded(self, span: Span) -> Iterator[Span]:
        try:
            yield span
        finally:
            for kind, payload in span:
                self.context.emit(kind, payload)
