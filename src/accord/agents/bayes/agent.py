"""The `bayes` negotiator. docs/reference/negotiators.md describes its model."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from accord.agents.bayes import planner
from accord.agents.bayes.evidence import Codes
from accord.agents.bayes.informed import Informed
from accord.agents.bayes.partner import Partner
from accord.agents.bayes.prior import Prior
from accord.agents.bayes.shortlist import Shortlist
from accord.agents.bayes.utilities import KnownGoals, KnownUtility, SampledSums, Utilities
from accord.agents.menu import NEEDS_PARTS, codes_of
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.arrays import Floats
from accord.core.capabilities import Hypothesised, Transparent, has_capability
from accord.core.claims import Claim
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.seeds import generator

_IMAGINED = 256
_SURPRISED = 0.2
"""What is left of an imagined partner's weight when the real one refuses what it would take."""
_NOVELTY = 0.001
"""A new offer is worth this share of the range: it learns more, and some partners reciprocate."""
_OPTIMISM = 0.18
"""A plan cannot foresee what it will learn. At the start, this share of the gap to the best deal
is credited to going on. It fades with the root of the time left."""
_BENEFIT_OF_THE_DOUBT = 0.08
"""For this share of the time, and at least two turns, optimism is reason enough to stay."""
_CHANGE_OF_PACE = 0.1
"""A plan is stale once the offers that a clock leaves room for have changed by this share."""
_IMPATIENCE = 0.5
"""Where goals are public, partners leave: one is still there after n offers with chance n^-this."""


class Bayes(Negotiator):
    """Weighs hypotheses about its partner's utility and concession, and plans for expected gain."""

    needs = NEEDS_PARTS
    warm_up_games = (("colored-trails", "bayes"), ("linear", "bayes"))

    def __init__(
        self,
        prior: Annotated[
            str | None, Field(description="A file of hypotheses about a partner's utility")
        ] = None,
    ) -> None:
        self._prior = Prior(prior) if prior else None

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._guesses = self._prior.fit(view, context.seats) if self._prior else None
        self._shortlist = Shortlist(view, context.rng)
        self._knows_goals = has_capability(view, Hypothesised)
        sizes = [len(part.values) for part in self.view.parts]
        self._partners = {
            seat: Partner(self._utilities(seat), len(sizes), math.prod(sizes))
            for seat in range(context.seats)
            if seat != view.seat
        }
        self._made, self._rounds = 0, context.rounds
        self._standing: Codes | None = None
        self._received: deque[float] = deque(maxlen=8)
        self._planned_at: int | None = None
        self._planned_rounds = context.rounds
        self._tried: int | None = None
        self._copies: dict[int, list[Partner]] = {}

    def _utilities(self, seat: int) -> Utilities:
        if self._knows_goals:
            return KnownGoals(self.view, seat)
        if isinstance(self.view, Transparent):
            return KnownUtility(self.view, seat, self._shortlist.sample()[0])
        sums = SampledSums(self.view, *self._shortlist.sample(), self.context.rng)
        if self._prior and self._guesses and seat == self._prior.seat:
            return Informed(self.view, self._guesses, sums)
        return sums

    def observe(self, seat: int, act: Act) -> None:
        self._copies.clear()
        partner, time = self._partners.get(seat), self._made / self.context.rounds
        if clock := self.context.clock:
            time = max(time, clock.share)
        if isinstance(act, Propose):
            if partner and self._standing is not None:
                partner.evidence.refuse(self._standing, time)
            self._standing = self.view.encode(act.deal)
            self._made += 1
            if partner:
                self._received.append(self.view.utility(act.deal))
        if partner and self._standing is not None and isinstance(act, Propose | Accept):
            partner.evidence.offer(self._standing, time)
            self._shortlist.remember(self._standing)

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        self._partners[seat].utilities.hear(claims, trust)
        self._copies.clear()
        self._planned_at = None

    def act(self, turn: Turn) -> Act:
        made, reservation = turn.offers_made, self.view.reservation
        self._made, self._rounds = made, turn.rounds  # Under a clock, it follows the pace.
        offered = self.view.utility(turn.offer) if made else -math.inf
        if made + 1 >= turn.rounds or not self._shortlist.menu:
            return Accept() if offered >= reservation else Withdraw()
        if self._is_time_to_plan():
            self._plan()
        elif self._tried is not None:
            self._learn_from_refusal(self._tried)
        choice, worth, foreseen = self._best_offer()
        is_enough = offered >= self._own[choice] or self._payoffs(offered, made) >= worth - 1e-9
        if offered >= reservation and is_enough:
            return Accept()
        # Hope alone would keep it at the table while the discount eats its reservation value.
        is_early = made < max(_BENEFIT_OF_THE_DOUBT * turn.rounds, 2 * self.context.seats)
        if self._payoffs(reservation, made) > (worth if is_early else foreseen):
            return Withdraw()
        self._tried, self._tried_at = choice, (made + 1) / turn.rounds
        self._is_new[choice] = False
        return Propose(self._shortlist.offer(self._deals[choice]))

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> Floats:
        """The posterior mean, where the partner's best deal is worth 1."""
        if seat not in self._copies:
            rng = generator(self.context.seed, "estimate")
            self._copies[seat] = self._partners[seat].updated_copies(self.view, rng)
        codes = codes_of(self.view, deals)
        means = [each.expected(each.utilities.locate(codes)) for each in self._copies[seat]]
        return np.asarray(np.mean(means, axis=0))

    def _is_time_to_plan(self) -> bool:
        """Often while each offer is news, and again as the deadline nears."""
        if self._planned_at is None or self._knows_goals:
            return True
        rounds = self._rounds
        if abs(rounds - self._planned_rounds) > _CHANGE_OF_PACE * rounds:
            return True
        gap = min(0.6 * self._planned_at, 0.06 * rounds, 0.4 * (rounds - self._made))
        return self._made - self._planned_at >= gap

    def _plan(self) -> None:
        made, rounds, rng = self._made, self._rounds, self.context.rng
        for seat, partner in self._partners.items():
            partner.update(rng)
            self.context.emit("beliefs", {"partner": seat, **partner.beliefs(made / rounds)})
        self._deals, self._own = self._shortlist.draw_up([*self._partners.values()], made / rounds)
        self._is_new = np.array([deal not in self._shortlist.offered for deal in self._deals])
        codes = np.array(self._deals)
        appeals = [each.expected(each.utilities.locate(codes)) for each in self._partners.values()]
        self._appeal = np.min(appeals, axis=0)
        last_answer = (rounds - self.context.seats - 0.5) / rounds
        imagined = [
            partner.imagine(self._deals, _IMAGINED, last_answer, rng)
            for partner in self._partners.values()
        ]
        self._when = np.ascontiguousarray(np.max(imagined, axis=0).clip(max=2))
        self._weights = np.full(_IMAGINED, 1 / _IMAGINED)
        self._steps = self._future_offers()
        steps, reservation = np.array(self._steps), self.view.reservation
        choices, self._yields = planner.plan(
            self._when,
            steps / rounds,
            self._payoffs(self._own, steps[:, None]),
            self._payoffs(reservation, steps - 1),
            self._at_deadline(),
        )
        offers = [
            {"time": step / rounds, "utility": self._own[choice]}
            for step, choice in zip(self._steps, choices, strict=True)
            if choice >= 0
        ]
        self.context.emit("plan", {"expected": self._yields[0].mean(), "offers": offers})
        self._planned_at, self._planned_rounds = made, rounds

    def _future_offers(self) -> list[int]:
        """Which of its remaining offers to plan, by number: the next and last few, and a spread."""
        own = range(self._made + 1, self._rounds, self.context.seats)
        spread = (own[int(share * len(own))] for share in (0.03, *np.arange(0.1, 1, 0.1), 0.95))
        return sorted({*own[:3], *spread, *own[-5:]})

    def _at_deadline(self) -> float:
        """With the last word, it can still take an offer like the recent ones."""
        rounds, reservation = self._rounds, self.view.reservation
        has_last_word = self.context.seats == 2 and (rounds - 1 - self._made) % 2 == 0
        recent = [max(reservation, utility) for utility in self._received]
        utility = sum(recent) / len(recent) if has_last_word and recent else reservation
        return float(self._payoffs(utility, rounds - 1))

    def _payoffs(self, utility: Any, offers: Any) -> Any:
        """What a utility is expected to be worth if it is settled after that many offers."""
        reservation = self.view.reservation
        if self._knows_goals:
            stays = ((self._made + 2) / (offers + 2)) ** _IMPATIENCE
            utility = reservation + (utility - reservation) * stays
        discount = self.view.discount ** (offers / self._rounds)
        return utility * discount - self.context.offer_cost * offers

    def _learn_from_refusal(self, deal: int) -> None:
        was_wrong = self._when[deal] <= self._tried_at
        self._when[deal, was_wrong] = 2
        self._weights[was_wrong] *= _SURPRISED
        self._weights /= self._weights.sum()

    def _best_offer(self) -> tuple[int, float, float]:
        """The deal to offer now, and what going on is worth, with optimism and without."""
        number, rounds = self._made + 1, self._rounds
        later = self._yields[bisect_right(self._steps, number)]
        payoffs: Floats = self._payoffs(self._own, number)
        gains = planner.gains(self._when, self._weights, number / rounds, payoffs, later)
        best, planned = payoffs.max(), self._weights @ later
        waiting = planned + _OPTIMISM * math.sqrt(1 - number / rounds) * max(best - planned, 0)
        span = self._own.max() - self.view.reservation
        # Between offers that gain the same, show the partner the one that it should like more.
        scores = gains + _NOVELTY * (span * (self._is_new + self._appeal / 4) + self._own)
        choice = int(np.argmax(np.where(payoffs >= min(waiting, best), scores, -np.inf)))
        gain = max(gains[choice], 0.0)
        return choice, min(waiting + gain, best), min(planned + gain, best)
