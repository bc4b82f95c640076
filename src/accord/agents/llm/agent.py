"""A language model, or a structure of them, as a negotiator."""

from functools import partial
from typing import Any

from accord.agents.llm.bargaining import Bargainer, BargainingSettings
from accord.agents.llm.society import SocietyMember
from accord.agents.menu import NEEDS_DEALS
from accord.core.acts import Act
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.games.society.seats import SocietyView
from accord.language.mind import Mind
from accord.language.session import Session, run_sync


class LanguageModel(Negotiator):
    """A language model, or a structure of them, that bargains, or talks in a society."""

    needs = NEEDS_DEALS
    uses_model = True
    parameters = BargainingSettings

    def __init__(self, **parameters: Any) -> None:
        self._settings = BargainingSettings(**parameters)
        self._mind = Mind(self._settings)
        self._persona = self._mind.words.persona(self._settings.persona)

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._role: Bargainer | SocietyMember
        if isinstance(view, SocietyView):
            self._role = SocietyMember(self._mind, self._persona, view, context)
        else:
            self._role = Bargainer(self._mind, self._settings, self._persona, view, context)

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(self._role, Bargainer):  # A society's turn holds all that was said.
            self._role.observe(seat, act)

    def act(self, turn: Turn) -> Act:
        return run_sync(partial(self.act_async, turn))

    async def act_async(self, turn: Any, session: Session) -> Act:
        span = self._role.span_of(turn)
        try:
            return await self._role.decide(turn, span, session)
        finally:
            for kind, payload in span:
                self.context.emit(kind, payload)
