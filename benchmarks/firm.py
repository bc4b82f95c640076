"""A partner that never yields, for round robins."""

from typing import Any

from accord import Accept, Negotiator, Withdraw
from accord.agents.menu import NEEDS_DEALS, menu_for


class Firm(Negotiator):
    """Offers any deal that is worth `level` of its best, at random, and accepts no other."""

    needs = NEEDS_DEALS

    def __init__(self, level: float = 0.7) -> None:
        self.level = level

    def start(self, view: Any, context: Any) -> None:
        super().start(view, context)
        self.menu = menu_for(view, context.rng)

    def act(self, turn: Any) -> Any:
        if not self.menu:
            return Withdraw()
        demand = max(self.level * self.menu.utility(0), self.view.reservation)
        if turn.offer is not None and self.view.utility(turn.offer) >= demand:
            return Accept()
        return self.menu.proposal(int(self.context.rng.integers(self.menu.reach(demand))))
