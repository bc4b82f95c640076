"""Members of a society who follow a script and say nothing."""

from statistics import fmean
from typing import Annotated, Any

from pydantic import Field

from accord.core.acts import Act, Pass, Propose
from accord.core.negotiator import Negotiator
from accord.games.society.seats import SocietyTurn, SocietyView


class FreeRider(Negotiator):
    """In a society: never contributes, and votes for its first stance."""

    needs = (SocietyView,)

    def act(self, turn: Any) -> Act:
        if turn.is_talk:
            return Pass()
        return Propose(self.view.stance if turn.step == "vote" else self._contribution(turn))

    def _contribution(self, turn: SocietyTurn) -> int:
        return 0


class ConditionalCooperator(FreeRider):
    """In a society: gives what the others gave on average last round, and votes as it leans."""

    def __init__(
        self,
        opening: Annotated[
            float, Field(ge=0, le=1, description="The share that it gives with nothing to go by")
        ] = 1.0,
    ) -> None:
        self._opening = opening

    def _contribution(self, turn: SocietyTurn) -> int:
        others = [
            entry.amount
            for entry in turn.entries
            if entry.amount is not None
            and entry.round == turn.round - 1
            and entry.author != turn.seat
        ]
        return int((fmean(others) if others else self._opening * self.view.terms.endowment) + 0.5)
