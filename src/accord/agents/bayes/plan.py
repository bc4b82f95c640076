"""What the rest of a game is worth against a crowd of imagined partners, and each offer in it."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from accord.agents.bayes import planner
from accord.agents.bayes.concession import Deadline
from accord.agents.bayes.crowd import NEVER, Crowd
from accord.core.arrays import Bools, Floats, Ints

_SURPRISED = 0.2
"""What is left of an imagined partner's weight when the real one refuses what it would take."""
_FADING = 0.3
"""The credit for what it will learn falls as the share of the time left, to this power."""
_IMPATIENCE = 0.6
"""A considerate partner stays for n offers with a chance that falls as n ** -this."""
_CAUTION = 0.3
"""Against one, the last decision values a gain at this power. Public goals differ so much in their
stakes that a slight chance of the richest would otherwise outweigh any sure deal."""
_PASSED_ON = 0.5
"""The share of what a partner concedes that its own offers pass on to the seat."""


@dataclass(frozen=True)
class Payoffs:
    """What a utility is expected to be worth if it is settled after some number of offers."""

    reservation: float
    discount: float
    offer_cost: float
    span: float
    considerate: float
    """The chance that a partner goes by public goals. Then it leaves once it sees little hope."""
    deadline: Deadline
    made: int
    """The offers so far."""

    @property
    def _power(self) -> float:
        is_last_offer = self.made + 1 + self.deadline.seats >= self.deadline.rounds
        return _CAUTION if self.considerate and is_last_offer else 1.0

    def __call__(self, utility: Any, offers: Any) -> Any:
        if self.considerate:
            stays = ((self.made + 2) / (offers + 2)) ** (_IMPATIENCE * self.considerate)
            shares = np.maximum(utility - self.reservation, 0) / self.span
            utility = self.reservation + self.span * shares**self._power * stays
        discount = self.discount ** (offers / self.deadline.rounds)
        return utility * discount - self.offer_cost * offers

    def as_utility(self, payoff: float) -> float:
        """The sure utility that the seat values as much."""
        share = (payoff - self.reservation) / self.span
        return (
            float(self.reservation + self.span * share ** (1 / self._power))
            if share > 0
            else payoff
        )


class Outlook(NamedTuple):
    """Before one of the seat's offers. Its arrays are by deal."""

    later_turns: int
    planned: float
    """What the later turns are worth."""
    hoped: float
    """The same, with credit for what it will learn."""
    payoffs: Floats
    """If the deal is agreed now."""
    chances: Floats
    """That it is."""
    gains: Floats
    """What offering it now adds to `hoped`."""
    risks: Floats
    """What is lost besides by offering it for a while, to those who would have given more."""


class Plan:
    def __init__(
        self, own: Floats, crowds: list[Crowd], payoffs: Payoffs, received: float | None
    ) -> None:
        """`own` is the seat's utility of each deal, best first, and `received` of recent offers."""
        self._own, self.payoffs, self.reservation = own, payoffs, payoffs.reservation
        made, (rounds, seats) = payoffs.made, payoffs.deadline
        last = 1 - 0.75 / rounds  # Just after the last offer that can be answered.
        self._when = np.ascontiguousarray(np.max([crowd.accepts for crowd in crowds], axis=0))
        self._weights = np.full(self._when.shape[1], 1 / self._when.shape[1])
        self.chances: Floats = np.prod([(c.accepts <= last).mean(axis=1) for c in crowds], axis=0)
        """That all the others accept each deal by the end."""
        self.waste = 0.0
        """How much better the partner's offers could be for the seat, and still meet its demand."""
        at_hand, at_deadline = self.reservation, np.full(len(self._weights), self.reservation)
        if seats == 2 and received is not None:
            now, at_last = (self._best(crowds[0].offers <= t)[1] for t in (made / rounds, last))
            at_hand, self.waste = received, float(np.maximum(now - received, 0).mean())
            if (rounds - made) % 2:  # With the last word, it can still take the partner's offer.
                at_deadline = received + _PASSED_ON * (at_last - now)
        self._steps = _future_offers(made, payoffs.deadline)
        steps = np.array(self._steps)
        self._choices, self._yields = planner.plan(
            self._when,
            steps / rounds,
            payoffs(own, steps[:, None]),
            payoffs(at_hand, steps - 1),
            payoffs(at_deadline, rounds - 1),
        )
        self._if_known = self._knowing_everything(last)

    def _best(self, allowed: Bools) -> tuple[Ints, Floats]:
        """For each imagined partner, the seat's best of the deals allowed, and its utility."""
        best = allowed.argmax(axis=0)
        is_allowed = allowed[best, np.arange(len(best))]
        return best, np.where(is_allowed, self._own[best], self.reservation)

    def _knowing_everything(self, last: float) -> Floats:
        """It would wait for the best deal that each partner ever takes, or else leave at once."""
        made, rounds = self.payoffs.made, self.payoffs.deadline.rounds
        best, utilities = self._best(self._when <= last)
        times = self._when[best, np.arange(len(best))].astype(float)
        known = self.payoffs(utilities, (times * rounds).clip(made + 1, rounds))
        leaving = self.payoffs(self.reservation, made)
        return np.asarray(np.where(times <= last, np.maximum(known, leaving), leaving))

    def summary(self) -> dict[str, Any]:
        offers = [
            {"time": step / self.payoffs.deadline.rounds, "utility": self._own[choice]}
            for step, choice in zip(self._steps, self._choices, strict=True)
            if choice >= 0
        ]
        return {"expected": self.payoffs.as_utility(self._yields[0].mean()), "offers": offers}

    def refused(self, deal: int, time: float) -> None:
        was_wrong = self._when[deal] <= time
        self._when[deal, was_wrong] = NEVER
        self._weights[was_wrong] *= _SURPRISED
        self._weights /= self._weights.sum()

    def outlook(self, number: int, a_while: float) -> Outlook:
        """For the offer of that number. `a_while` is a share of the time left."""
        (rounds, seats), when, weights = self.payoffs.deadline, self._when, self._weights
        later, time = self._yields[bisect_right(self._steps, number)], number / rounds
        turns = (rounds - 1 - number) // seats
        # A plan cannot foresee what it will learn. So going on is credited with a share of what
        # knowing everything would add, which falls with the time left.
        hopes = later + (turns * seats / rounds) ** _FADING * np.maximum(self._if_known - later, 0)
        if (room := self.payoffs.deadline.room) < 1:
            # The plan has the others wait for its offers, but each has a plan of its own.
            leaving = self.payoffs(self.reservation, number)
            later, hopes = (
                each - (1 - room) * (each - leaving).clip(min=0) for each in (later, hopes)
            )
        payoffs: Floats = self.payoffs(self._own, number)
        gains = planner.gains(when, weights, time, payoffs, hopes)
        risks = np.zeros(len(gains))
        if a_while:
            then = planner.gains(when, weights, time + a_while * (1 - time), payoffs, hopes)
            risks = np.maximum(gains - then, 0)
        chances = planner.gains(when, weights, time, np.ones(len(gains)), np.zeros(len(later)))
        return Outlook(turns, weights @ later, weights @ hopes, payoffs, chances, gains, risks)


def _future_offers(made: int, deadline: Deadline) -> list[int]:
    """Which of its remaining offers to plan, by number: the next and last few, and a spread."""
    own = range(made + 1, deadline.rounds, deadline.seats)
    spread = (own[int(share * len(own))] for share in (0.03, *np.arange(0.1, 1, 0.1), 0.95))
    return sorted({*own[:3], *spread, *own[-5:]})
