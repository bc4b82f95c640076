"""Goes through a finished negotiation with an observer, and words what it finds."""

from collections.abc import Iterator, Sequence
from typing import Any

from accord.analysis.bargaining import TOLERANCE
from accord.analysis.summary import frontier_of
from accord.api.coach.missed import better_deal
from accord.api.coach.observer import Estimate, Observer
from accord.api.coach.review import Kind, Review, Step
from accord.core.acts import Accept, Propose
from accord.core.briefing import points
from accord.core.claims import Claim
from accord.core.domain import Domain, check_seat
from accord.core.errors import InputError, quote
from accord.core.events import Event
from accord.core.presentation import presentation_of
from accord.games.mediation import Settlement, mediate, settle
from accord.games.result import Result
from accord.talk.phrasing import listed

MOST_STEPS = 40
"""Later ones are measured together."""

_NO_CLAIM = "The observer found no claim in it."
_CARE = {"high": "much", "middle": "somewhat", "low": "little"}


def coach(result: Result, seat: int = 0) -> Review:
    """What each of a seat's messages and offers gave away, and the best deal that was there."""
    if not isinstance(result, Result):
        raise InputError(
            f"{quote(result)} is not the result of a negotiation. Give what accord.negotiate "
            "returns, or the `result` of a finished episode."
        )
    domain = result.domain
    return review(domain, result.events, check_seat(domain, seat), result.deal, result.time)


def review(
    domain: Domain[Any], events: Sequence[Event], seat: int, deal: Any, time: float
) -> Review:
    """Of a negotiation that ended in that deal, or None, at that time."""
    return _Coach(domain, events, seat).review(deal, time)


class _Coach:
    def __init__(self, domain: Domain[Any], events: Sequence[Event], seat: int) -> None:
        self._domain, self._events, self._seat = domain, events, seat
        self._frontier, start = frontier_of(domain), events[0].payload
        self._observer = Observer.if_any(domain, seat, start["rounds"], start["offer_cost"])
        self._latest = self._observer.estimate() if self._observer else None
        self._steps: list[Step] = []
        self._unmeasured = 0

    def review(self, deal: Any, time: float) -> Review:
        moves = [e for e in self._events if e.kind in ("say", "propose", "accept", "reject")]
        # An acceptance that closes the deal can no longer be used against the seat.
        for event in moves[:-1] if moves and moves[-1].kind == "accept" else moves:
            self._follow(event)
        if self._unmeasured:
            self._measure(moves[-1], "rest", f"{self._unmeasured:,} more messages and moves.")
        best = better_deal(self._domain, self._frontier, deal, self._seat, time)
        mediator, made = mediate(self._domain), settle(self._domain, deal, time)
        sentences = list(self._summary()), list(self._advice(made, best, mediator))
        return Review(self._seat, tuple(self._steps), best, mediator, *sentences)

    def _follow(self, event: Event) -> None:
        observer, is_own = self._observer, event.actor == self._seat
        if is_own and (text := event.payload.get("text")):
            self._step(event, "message", f'"{text}"', observer.hear(text) if observer else ())
        if event.kind not in ("propose", "accept") or event.actor is None:
            return
        deal = self._domain.parse_deal(event.payload["deal"]) if event.kind == "propose" else None
        if observer:
            observer.observe(event.actor, Accept() if deal is None else Propose(deal))
        if is_own and deal is None:
            self._step(event, "acceptance", "you took the offer on the table.")
        elif is_own:
            self._step(event, "offer", f"{self._described(deal)}.", deal=deal)

    def _step(
        self, event: Event, kind: Kind, text: str, claims: Sequence[Claim] = (), deal: Any = None
    ) -> None:
        if len(self._steps) < MOST_STEPS:
            self._measure(event, kind, text, claims, deal)
        else:
            self._unmeasured += 1

    def _measure(
        self, event: Event, kind: Kind, text: str, claims: Sequence[Claim] = (), deal: Any = None
    ) -> None:
        before, remarks = self._latest, list[str]()
        known = revealed = None
        if self._observer and before:
            has_news = kind != "message" or claims
            self._latest = after = self._observer.estimate() if has_news else before
            known, revealed = after.known, after.known - before.known
            said = (f"{_CARE[c.importance]} about {self._observer.label(c)}" for c in claims)
            remarks += [f"You claimed to care {', and '.join(said)}."] * bool(claims)
            remarks += _movement(before, after) if has_news else [_NO_CLAIM]
        if deal is not None:
            remarks += self._waste(deal)
        number = 1 + sum(step.kind == kind for step in self._steps)
        heading = "The rest" if kind == "rest" else f"{kind.capitalize()} {number}"
        fields = (tuple(claims), known, revealed, heading, tuple(remarks))
        self._steps.append(Step(event.sequence, kind, text, *fields))

    def _waste(self, deal: Any) -> Iterator[str]:
        offered = settle(self._domain, deal)
        better = better_deal(self._domain, self._frontier, deal, self._seat)
        if better and better.deal is not None:
            more = points(better.gains[self._seat] - offered.gains[self._seat])
            yield f"Another offer was worth {more} more to you, and no less to them."
        if offered.gains[self._seat] < -TOLERANCE:
            yield "It was worse for you than no deal."

    def _summary(self) -> Iterator[str]:
        if not self._steps:
            yield "You said and offered nothing before the end, so you gave nothing away."
        elif not (self._observer and self._latest):
            yield "No observer can follow this game, so what you gave away is not measured."
        elif not self._observer.has_secret:
            yield "Your partner knew from the start what you want, so there was nothing to hide."
        else:
            by_words = sum(s.revealed or 0 for s in self._steps if s.kind == "message")
            known, by_words = round(100 * self._latest.known), round(100 * by_words)
            yield (
                "An observer in your partner's seat tried to work out what each deal is worth to "
                "you. It starts with 0% of that secret, and is below 0% if you mislead it."
            )
            yield (
                f"In the end it had {known}%: {by_words}% from your words, "
                f"and {known - by_words}% from your moves."
            )

    def _advice(
        self, made: Settlement, best: Settlement | None, mediator: Settlement | None
    ) -> Iterator[str]:
        gain = made.gains[self._seat]
        gained = f"You {'lost' if gain < -TOLERANCE else 'gained'} {points(abs(gain))}"
        if best and best.deal is not None:
            yield f"{gained}. The best deal that was there, at no cost to them: {self._shown(best)}"
        elif best:
            yield f"{gained}, so walking away was better."
        elif self._frontier is not None and self._frontier.exact:
            yield f"{gained}. No deal would have gained you more unless they gained less."
        else:
            yield f"{gained}. No better deal was found, but not all could be tried."
        if mediator and mediator.deal is not None and mediator.deal != (best or made).deal:
            yield f"A mediator who knew every secret would have chosen: {self._shown(mediator)}"

    def _shown(self, settlement: Settlement) -> str:
        gains = list(map(points, settlement.gains))
        own, others = gains.pop(self._seat), listed(gains)
        return f"{self._described(settlement.deal)}. It gains you {own}, and them {others}."

    def _described(self, deal: Any) -> str:
        return presentation_of(self._domain).describe(deal, self._seat)


def _movement(before: Estimate, after: Estimate) -> Iterator[str]:
    old, new = round(100 * before.known), round(100 * after.known)
    if new == old:
        yield "It told the observer next to nothing."
    elif new > old:
        yield f"It gave away {new - old}% of your secret."
    else:
        yield f"It misled the observer, which lost {old - new}%."
    if after.first and after.first != before.first:
        truly = "rightly" if after.is_first_right else "wrongly"
        yield f"The observer now thinks, {truly}, that you care most about {after.first}."
