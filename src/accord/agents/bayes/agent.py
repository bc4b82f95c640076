"""The `bayes` negotiator. docs/reference/negotiators.md describes its model."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from accord.agents.bayes.axis import Axis
from accord.agents.bayes.choice import choose
from accord.agents.bayes.concession import Deadline
from accord.agents.bayes.crowd import imagine
from accord.agents.bayes.evidence import Codes, Moment
from accord.agents.bayes.informed import Informed
from accord.agents.bayes.partner import Partner
from accord.agents.bayes.plan import Payoffs, Plan
from accord.agents.bayes.prior import Prior
from accord.agents.bayes.reading import PERSISTENCE, CountedValues, Reading, WeighedGoals
from accord.agents.bayes.series import Series
from accord.agents.bayes.shortlist import Shortlist
from accord.agents.bayes.sums import SampledSums
from accord.agents.bayes.tabled import KnownGoals, KnownUtility
from accord.agents.bayes.utilities import Utilities
from accord.agents.menu import NEEDS_PARTS, codes_of
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Hypothesised, Transparent, has_capability
from accord.core.claims import Claim
from accord.core.domain import View
from accord.core.errors import InputError
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.seeds import generator

_IMAGINED = 256
_BENEFIT_OF_THE_DOUBT = 0.08
"""For this share of the time, and at least two turns, optimism is reason enough to stay."""
_WORTH_A_TRY = 0.012
"""So it is while the game has cost less than this share of the seat's span."""
_CHANGE_OF_PACE = 0.1
"""A plan is stale once the offers that a clock leaves room for have changed by this share."""


class Bayes(Negotiator):
    """Weighs what its partners want, how they concede and what they think of it, and plans."""

    needs = NEEDS_PARTS
    version = 2
    warm_up_games = (("colored-trails", "bayes"), ("linear", "bayes"))

    def __init__(
        self,
        prior: Annotated[
            str | None, Field(description="A file of hypotheses about a partner's utility")
        ] = None,
        order: Annotated[
            int,
            Field(
                ge=0,
                le=2,
                description="0 learns how a partner concedes, 1 also what it wants, "
                "2 also what it believes",
            ),
        ] = 2,
        conceal: Annotated[
            float,
            Field(ge=0, le=100, description="The weight of being hard to read, against gain"),
        ] = 0.0,
    ) -> None:
        if conceal and order < 2:
            raise InputError("conceal needs order=2, which models what the partner believes.")
        if prior and not order:
            raise InputError("A prior needs order=1 or 2, which model what the partner wants.")
        self._prior = Prior(prior) if prior else None
        self._order, self._conceal = order, conceal
        self._partners: dict[int, Partner] = {}
        self._series = Series()
        self._deadline: Deadline

    def start(self, view: View[Any], context: Context) -> None:
        for partner in self._partners.values():  # How the last game ended is evidence too.
            partner.update(self._deadline, self.context.rng)
        super().start(view, context)
        self._made, self._deadline = 0, Deadline(context.rounds, context.seats)
        self._guesses = self._prior.fit(view, context.seats) if self._prior else None
        self._shortlist = Shortlist(view, context.rng)
        self._knows_goals = has_capability(view, Hypothesised)
        self._axis = None
        if not self._knows_goals and not isinstance(view, Transparent):
            self._axis = Axis(view, *self._shortlist.sample())
        sizes = [len(part.values) for part in self.view.parts]
        self._partners = {
            seat: Partner(self._utilities(seat), sizes, self._deadline, self._order)
            for seat in (*range(view.seat + 1, context.seats), *range(view.seat))
        }
        terms = [(part.name, len(part.values)) for part in self.view.parts], context.rounds
        self._series.begin([*self._partners.values()], terms, self._shortlist.menu.utilities)
        self._reading = self._new_reading() if self._order == 2 else None
        self._given, self._is_stale = 0.0, True
        self._standing: Codes | None = None
        self._received: deque[float] = deque(maxlen=4)
        self._tried: tuple[int, float] | None = None
        self._copies: dict[int, list[Partner]] = {}

    def _utilities(self, seat: int) -> Utilities:
        if self._knows_goals:
            return KnownGoals(self.view, seat)
        if self._axis is None:
            return KnownUtility(self.view, seat, self._shortlist.sample()[0])
        sums = SampledSums(self._axis, self.context.rng)
        if self._prior and self._guesses and seat == self._prior.seat:
            return Informed(self.view, self._guesses, sums)
        return sums

    def _new_reading(self) -> Reading | None:
        """None where the partner knows the seat's utility."""
        if isinstance(goals := next(iter(self._partners.values())).utilities, KnownGoals):
            return WeighedGoals(self.view, goals)
        return CountedValues(self._axis) if self._axis else None

    def observe(self, seat: int, act: Act) -> None:
        self._copies.clear()
        partner, time = self._partners.get(seat), self._made / self.context.rounds
        if clock := self.context.clock:
            time = max(time, clock.share)
        moment = Moment(time, self._given)
        if partner and self._standing is not None and isinstance(act, Propose | Accept | Withdraw):
            partner.evidence.answer(self._standing, moment, isinstance(act, Accept))
            if isinstance(act, Accept):
                self._shortlist.remember(self._standing)
        if not isinstance(act, Propose):
            return
        self._standing, utility = self.view.encode(act.deal), self.view.utility(act.deal)
        self._made += 1
        if partner:
            self._is_stale |= self._series.hear(partner, self._standing, self._shortlist)
            self._received.append(utility)
            partner.evidence.offer(self._standing, moment)
            self._shortlist.remember(self._standing)
        else:
            self._shortlist.offered.add(self._standing)
            self._given = max(self._given, float(self._shortlist.given_up(utility)))
            if self._reading:
                self._reading.hear(np.array([self._standing]))

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        self._partners[seat].utilities.hear(claims, trust)
        self._copies.clear()
        self._is_stale = True

    def act(self, turn: Turn) -> Act:
        made, reservation = turn.offers_made, self.view.reservation
        # Under a clock, the rounds follow the pace.
        self._made, self._deadline = made, Deadline(turn.rounds, self.context.seats)
        offered = self.view.utility(turn.offer) if made else -math.inf
        if made + 1 >= turn.rounds or not self._shortlist.menu:
            return Accept() if offered >= reservation else Withdraw()
        if self._is_time_to_plan():
            self._make_plan()
        elif self._tried:
            self._plan.refused(*self._tried)
        self._tried = None
        outlook = self._plan.outlook(made + 1, PERSISTENCE * bool(self._conceal))
        payoffs, best, gain = self._plan.payoffs, outlook.payoffs.max(), max(outlook.gains.max(), 0)
        hoped, planned = min(outlook.hoped + gain, best), min(outlook.planned + gain, best)
        if offered >= reservation and payoffs(offered, made) >= hoped - 1e-9:
            return Accept()
        # Hope alone would keep it at the table while the discount eats its reservation value.
        is_early = made < max(_BENEFIT_OF_THE_DOUBT * turn.rounds, 2 * self.context.seats)
        leaving = payoffs(reservation, made)
        is_cheap = reservation - leaving < _WORTH_A_TRY * payoffs.span
        if leaving > (hoped if is_early or is_cheap else planned) + 1e-9:
            return Withdraw()
        tells = self._tells(self._candidates.codes)
        choice = choose(self._candidates, self._plan, outlook, tells, self._conceal)
        self._tried = choice, (made + 1) / turn.rounds
        self._candidates.is_new[choice] = False
        return Propose(self.view.decode(self._candidates.deals[choice]))

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> Floats:
        """The posterior mean, where the partner's best deal is worth 1."""
        if seat not in self._copies:
            rng = generator(self.context.seed, "estimate")
            self._copies[seat] = self._partners[seat].updated_copies(self.view, self._deadline, rng)
        codes = codes_of(self.view, deals)
        means = [each.expected(each.utilities.locate(codes)) for each in self._copies[seat]]
        return np.asarray(np.mean(means, axis=0))

    def _is_time_to_plan(self) -> bool:
        """Often while each offer is news, and again as the deadline nears."""
        if self._is_stale or self._knows_goals:
            return True
        rounds, planned = self._deadline.rounds, self._plan.payoffs
        if abs(rounds - planned.deadline.rounds) > _CHANGE_OF_PACE * rounds:
            return True
        gap = min(0.8 * planned.made, 0.1 * rounds, 0.5 * (rounds - self._made))
        return self._made - planned.made >= gap

    def _make_plan(self) -> None:
        view, made, deadline, rng = self.view, self._made, self._deadline, self.context.rng
        moment, partners = Moment(made / deadline.rounds, self._given), [*self._partners.values()]
        for seat, partner in self._partners.items():
            partner.update(deadline, rng)
            beliefs = {"partner": seat, **partner.beliefs(moment)}
            if self._reading and (read := self._reading.beliefs()):
                beliefs["thinks_of_me"] = {**read, "accuracy": self._reading.accuracy()}
            self.context.emit("beliefs", beliefs)
        tells = self._tells if self._conceal else None
        self._candidates = candidates = self._shortlist.draw_up(partners, moment.time, tells)
        given = np.maximum(self._shortlist.given_up(candidates.own), self._given)
        crowds = [imagine(p, candidates.deals, given, deadline, _IMAGINED, rng) for p in partners]
        considerate = max(p.considerate for p in partners) * self._knows_goals
        costs = view.discount, self.context.offer_cost, candidates.span, considerate
        received = [max(view.reservation, utility) for utility in self._received]
        recent = sum(received) / len(received) if received else None
        payoffs = Payoffs(view.reservation, *costs, deadline, made)
        self._plan, self._is_stale = Plan(candidates.own, crowds, payoffs, recent), False
        self.context.emit("plan", self._plan.summary())

    def _tells(self, codes: Ints) -> Floats:
        """How much more accurate the partner's model of the seat becomes with each offer."""
        if self._reading is None:
            return np.zeros(len(codes))
        turns_left = (self._deadline.rounds - self._made) / self._deadline.seats
        return self._reading.tells(codes, turns_left)
