"""The `mcns` negotiator, after de Jonge and Zhang's Monte Carlo Negotiation Search.

They describe it in outline only. docs/reference/negotiators.md has our rules for conceding and
accepting.
"""

import math
from typing import Annotated, Any

from pydantic import Field

from accord.agents.mcns.forms import form_of
from accord.agents.mcns.pool import FoundDeal, Pool
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.capabilities import ListedByParts
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.domains.issues.domain import IssueView
from accord.domains.strategic.views import StrategicView

_SEARCHES = 10
_FIRST_SHARE = 0.4
"""Of the tree's growth, which comes before the first offer. The other searches share the rest."""
_OPENING_BLENDS = 8
_MOST_FROM_THE_TREE = 600


class MonteCarloNegotiationSearch(Negotiator):
    """Grows a search tree of a game's branches, and concedes among the best that it finds."""

    needs = ((StrategicView, IssueView, ListedByParts),)
    warm_up_games = (("prisoners-dilemma", "mcns"),)

    def __init__(
        self,
        exponent: Annotated[
            float, Field(gt=0, description="Below 1 it concedes late, and above 1 early")
        ] = 0.3,
        effort: Annotated[float, Field(gt=0, description="Scales the work of its search")] = 1.0,
    ) -> None:
        self._power, self._effort = 1 / exponent, effort

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._form = form_of(self.view, context.seed)
        partners = [seat for seat in range(context.seats) if seat != view.seat]
        self._pool = Pool(view, self._form, partners)
        self._searches = 0
        self._standing: Any = None

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(act, Propose):
            self._standing = act.deal
        if seat != self.view.seat and isinstance(act, Propose | Accept):
            self._pool.hear(seat, self._standing)

    def act(self, turn: Turn) -> Act:
        reservation = self.view.reservation
        offered = self.view.utility(turn.offer) if turn.offers_made else -math.inf
        if turn.offers_made + 1 >= turn.rounds:
            return Accept() if offered >= reservation else Withdraw()
        # Its time is up at the last of its offers that can still be answered.
        time = min(turn.offers_made / max(turn.rounds - 1 - self.context.seats, 1), 1.0)
        if self._searches <= time * (_SEARCHES - 1):
            self._search(time)
        while not self._pool.ranked and self._searches < _SEARCHES:
            self._search(time)
        if not self._pool.ranked:
            return Accept() if offered > reservation else Withdraw()

        target = self._target(time)
        choice = self._choose(target)
        self.context.emit("plan", {"target": target, "deals": len(self._pool.ranked)})
        # A better deal that the partner is known to prefer is worth one try.
        is_worth_trying = self._pool.is_open and not choice.times_offered
        if offered > reservation and offered >= (choice.own if is_worth_trying else target):
            return Accept()
        choice.times_offered += 1
        return Propose(choice.deal)

    def _target(self, time: float) -> float:
        best = max(candidate.own for candidate in self._pool.ranked)
        return float(best - (best - self.view.reservation) * time**self._power)

    def _choose(self, target: float) -> FoundDeal:
        enough = [candidate for candidate in self._pool.ranked if candidate.own >= target]
        if self._pool.is_open:
            return enough[0]
        # A guess can be wrong, so each refusal counts against it.
        return min(enough, key=lambda candidate: candidate.times_offered)

    def _search(self, time: float) -> None:
        tree, pool = self._form.tree, self._pool
        if not (self._searches and tree.complete):
            share = (1 - _FIRST_SHARE) / (_SEARCHES - 1) if self._searches else _FIRST_SHARE
            tree.grow(self._effort * share)
            found = tree.deals()
            pool.add(found.pareto() if pool.is_open else found.spread(_MOST_FROM_THE_TREE))
        pool.rank()
        if pool.ranked and not (pool.is_open and tree.complete):
            self._blend(time)
        self._searches += 1

    def _blend(self, time: float) -> None:
        """Playouts seldom come near a given branch, so look there on purpose."""
        tree, pool = self._form.tree, self._pool
        for _ in range(1 if self._searches else _OPENING_BLENDS):
            best = max(pool.ranked, key=lambda candidate: candidate.own).branch
            planned = self._choose(self._target(time)).branch
            pairs = [
                (best, best),
                *((own, theirs) for own in (best, planned) for theirs in pool.latest_wanted),
            ]
            for first, second in pairs:
                pool.add(tree.blend(first, second, self._effort))
            pool.rank()
