"""Acceptance conditions, after Baarslag, Hindriks and Jonker, "Effective acceptance conditions in
real-time automated negotiation". None is asked about an offer below the reservation value."""

from accord.core.negotiator import Turn

_TIE = 1e-12
_LATE = 0.99


class Next:
    """The offer is at least as good as what the seat is about to settle for."""

    def accepts(self, turn: Turn, offered: float, planned: float) -> bool:
        return offered >= planned - _TIE


class Combi(Next):
    """Or it is late, and the offer is the best for as long a time as is left."""

    def __init__(self) -> None:
        self._received: list[tuple[float, float]] = []

    def accepts(self, turn: Turn, offered: float, planned: float) -> bool:
        now = turn.time
        self._received.append((now, offered))
        is_late = now >= _LATE or turn.offers_made + 2 >= turn.rounds
        return super().accepts(turn, offered, planned) or (
            is_late and all(offered >= past for then, past in self._received if then >= 2 * now - 1)
        )
