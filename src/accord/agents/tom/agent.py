"""The theory-of-mind negotiator.

After de Weerd, Verbrugge and Verheij, "Negotiating with other minds", with the no-repeat rule,
shared scores and shortcut of Tilleman's thesis. Without chips it also reasons about the deadline.
docs/reference/theory-of-mind.md lists the departures.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from accord.agents.menu import NEEDS_DEALS
from accord.agents.tom import kernels
from accord.agents.tom.chip_framing import ChipFraming
from accord.agents.tom.experience import Experience, read_prior, write_prior
from accord.agents.tom.framing import Framing, Parameters, Position
from accord.agents.tom.table_framing import TableFraming
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.arrays import Floats
from accord.core.capabilities import Conjectured, HypothesisedSplits
from accord.core.domain import View
from accord.core.errors import IncompatibleError
from accord.core.files import StrPath
from accord.core.negotiator import Context, Negotiator, Turn

MAX_ORDER = 64

_OFFERS_SHOWN = 5


class TheoryOfMind(Negotiator):
    """Models its partner as a mind one order lower, and learns that partner's goal."""

    needs = ((HypothesisedSplits, Conjectured), *NEEDS_DEALS)
    most_seats = 2
    warm_up_games = (
        ("colored-trails", "tom:order=2"),
        ("energy-trails:boards=1", "tom:order=2"),
        ("linear:issues=1,values=2", "tom"),
    )
    version = 2

    def __init__(
        self,
        order: Annotated[int, Field(ge=0, le=MAX_ORDER, description="Depth of reasoning")] = 1,
        learning_speed: Annotated[
            float, Field(ge=0, le=1, description="How far one offer moves its beliefs")
        ] = 0.8,
        prior: Annotated[
            str | None, Field(description="A file of acceptance counts to start from")
        ] = None,
        learn: Annotated[bool, Field(description="Keep those counts from game to game")] = True,
        no_repeat: Annotated[
            bool | None,
            Field(description="Never repeat an offer (default: except in Colored Trails)"),
        ] = None,
        shortcut: Annotated[
            bool, Field(description="From order 2: the partner does not learn from imagined offers")
        ] = False,
    ) -> None:
        self._order, self._learning_speed, self._learn = order, learning_speed, learn
        self._no_repeat, self._shortcut = no_repeat, shortcut
        self._prior = read_prior(prior) if prior else None
        self._forget()

    @classmethod
    def version_on(cls, view: View[Any]) -> int:
        """Over chips it plays as it always has, so stored games of those stay current."""
        return 1 if isinstance(view, HypothesisedSplits) else cls.version

    def save_prior(self, path: StrPath) -> None:
        """Store what it has learned across games, for `prior=FILE`."""
        write_prior(path, self._own, self._partner)

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        no_repeat = getattr(view, "no_repeat", True) if self._no_repeat is None else self._no_repeat
        parameters = Parameters(
            self._order, self._learning_speed, no_repeat, self._shortcut, not self._no_repeat
        )
        self._beliefs: Floats | None = None
        self._framing: Framing
        if isinstance(view, HypothesisedSplits):
            if not self._learn:
                self._forget()
            self._framing = ChipFraming(
                view, context.offer_cost, parameters, self._own, self._partner
            )
        elif self._prior:
            raise IncompatibleError(
                "tom's prior counts chips given and got, and this domain has none. Leave it out."
            )
        else:
            self._framing = TableFraming(view, context, parameters)

    def observe(self, seat: int, act: Act) -> None:
        self._framing.observe(seat, act)

    def act(self, turn: Turn) -> Act:
        position = self._framing.position(turn)
        thought = position.thought
        self._beliefs = position.mind.beliefs
        self._emit_beliefs(position)
        self._emit_values(position)
        if thought.reply == kernels.ACCEPT:
            return Accept()
        if thought.reply == kernels.WITHDRAW:
            return Withdraw()
        return Propose(position.deal(thought.reply))

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> Floats | None:
        """The partner's expected gain, by the beliefs of its last turn. Order 0 has none."""
        if self._beliefs is None:
            return None
        return np.asarray(self._beliefs @ self._framing.partner_gains(deals))

    def _forget(self) -> None:
        self._own = Experience(self._prior)
        self._partner = Experience(self._prior and (self._prior.partner or self._prior))

    def _emit_beliefs(self, position: Position) -> None:
        beliefs, confidence = position.mind.beliefs, position.mind.confidence
        goals = None if beliefs is None else dict(zip(position.goals, beliefs, strict=True))
        self.context.emit(
            "beliefs", {"order": self._order, "goals": goals, "confidence": confidence}
        )

    def _emit_values(self, position: Position) -> None:
        thought = position.thought
        worthwhile = np.flatnonzero(thought.values > kernels.EPSILON)
        if len(worthwhile) > _OFFERS_SHOWN:
            cut = np.partition(thought.values[worthwhile], -_OFFERS_SHOWN)[-_OFFERS_SHOWN]
            worthwhile = worthwhile[thought.values[worthwhile] >= cut]
        ranked = worthwhile[np.argsort(-thought.values[worthwhile], kind="stable")].tolist()
        # Among offers that differ only by rounding, the one chosen comes first.
        codes = dict.fromkeys([thought.reply, *ranked] if thought.reply >= 0 else ranked)
        gains, point, waiting = position.gains, position.point, position.waiting
        best = [
            {
                "deal": position.deal(code),
                "value": (thought.values[code] + (waiting or 0)) * point,
                "gain": gains[code] * point,
                "acceptance": min(1.0, thought.acceptance[code]),
            }
            for code in list(codes)[:_OFFERS_SHOWN]
        ]
        gain = None if position.offer_gain is None else position.offer_gain * point
        extra = {} if waiting is None else {"waiting": waiting * point}
        self.context.emit("values", {"offer_gain": gain, "best": best, **extra})
