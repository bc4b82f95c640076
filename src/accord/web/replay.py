"""One game's events and what they mean, as everyone could see them or as one seat could."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from accord.analysis.bargaining import TOLERANCE
from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.core.events import Event
from accord.games.mediation import settle
from accord.web import hindsight, redaction, sight
from accord.web.narration import sentence
from accord.web.worlds import worlds_removed

MOST_EVENTS = 20_000
_LAST_EVENTS = 100


class Note(NamedTuple):
    consequence: str
    cause: str = ""

    def told(self, seat: int | None) -> str:
        """The cause may quote a spec or an error, so no seat is told it."""
        return self.consequence + (f": {self.cause}" if self.cause and seat is None else ".")


class _Timed(NamedTuple):
    event: Event
    time: float
    """From 0 to 1: when the game would end if the latest offer were accepted."""


@dataclass
class Replay:
    facts: dict[str, Any] = field(default_factory=dict)
    """What the store says of the trial."""
    events: list[Event] = field(default_factory=list)
    domain: Domain[Any] | None = None
    truths: list[dict[str, Any]] = field(default_factory=list)
    """What each seat really wanted, where no domain says so."""
    notes: list[Note] = field(default_factory=list)

    def use_domain(self, domain: Domain[Any]) -> None:
        """Raises InputError unless it scores the game as the store does."""
        last, time = self._timed[-1]
        deal = last.payload.get("deal")
        if last.kind == "end" and not (deal is not None and sight.fault_of(domain, deal)):
            utilities = settle(
                domain, None if deal is None else domain.parse_deal(deal), time
            ).utilities
            for seat, utility in enumerate(utilities):
                stored = self.facts["metrics"].get(f"utility_{seat}")
                if stored is not None and not math.isclose(stored, utility, abs_tol=TOLERANCE):
                    raise InputError("the domain no longer gives the stored utilities.")
        self.domain = domain

    def to_dict(self, seat: int | None) -> dict[str, Any]:
        seen = self.seen_by(seat)
        if seat is None:
            return self.facts | seen | self._hindsight
        metrics = redaction.measures(self.facts.get("metrics", {}), seat)
        return seen | {
            "position": self.facts.get("position"),
            "games": self.facts.get("games"),
            "labels": {"domain": self._name, f"agent_{seat}": self._seats[seat]},
            "metrics": metrics | self._own_result(seat),
        }

    def seen_by(self, seat: int | None) -> dict[str, Any]:
        """With a seat, it holds nothing that depends on another's private state."""
        timed, domain = self._visible(seat), self.domain
        notes = [note.told(seat) for note in self.notes]
        if len(timed) > MOST_EVENTS:
            left_out = len(timed) - MOST_EVENTS
            notes.append(f"{left_out:,} events before the last {_LAST_EVENTS} are left out.")
        timed = _shortened(timed)
        start = timed[0].event.payload if timed else {}
        return {
            "seats": start.get("agents", self._seats),
            "seat": seat,
            "notes": notes,
            "events": [self._told(*each, seat) for each in timed],
            "trails": domain and sight.boards(domain, seat),
            "worlds": domain and worlds_removed(domain, [each.event for each in timed]),
        }

    def walks(self, seat: int | None, number: int | None) -> list[Any]:
        """On the deal of one of the events that the seat sees, or else without a deal."""
        timed = _shortened(self._visible(seat))
        if self.domain is None or (number is not None and number not in range(len(timed))):
            raise InputError("That event has no boards.")
        deal = None if number is None else timed[number].event.payload.get("deal")
        return sight.walks(self.domain, seat, deal)

    def _visible(self, seat: int | None) -> list[_Timed]:
        if seat is None:
            return self._timed
        if seat not in range(len(self._seats)):
            raise InputError(f"That game has no seat {seat}.")
        return [
            _Timed(redaction.event(event, seat, self._name), time)
            for event, time in self._timed
            if event.audience is None or seat in event.audience
        ]

    def _told(self, event: Event, time: float, seat: int | None) -> dict[str, Any]:
        """Without its sequence number, whose gaps would count the events that are hidden."""
        told = {
            "actor": event.actor,
            "audience": event.audience,
            "kind": event.kind,
            "text": sentence(event, self.domain),
            "payload": event.payload,
            "gains": None,
        }
        deal = event.payload.get("deal") if event.audience is None else None
        if self.domain is None or deal is None or sight.fault_of(self.domain, deal):
            return told
        return told | {
            "gains": sight.gains(self.domain, seat, deal, time),
            "undiscounted": sight.gains(self.domain, seat, deal, 0.0),
        }

    def _own_result(self, seat: int) -> dict[str, float]:
        last, time = self._timed[-1]
        if self.domain is None or last.kind != "end":
            return {}
        return sight.result(self.domain, seat, last.payload["deal"], time)

    @cached_property
    def _timed(self) -> list[_Timed]:
        return list(_with_times(self.events))

    @cached_property
    def _name(self) -> str:
        start, labels = self.events[0].payload, self.facts.get("labels", {})
        spec = labels.get("domain") or start.get("domain") or labels.get("questions", "")
        return start.get("scene") or redaction.public_name(spec)

    @cached_property
    def _seats(self) -> list[str]:
        agents = self.events[0].payload.get("agents") if self.events else []
        return [self.facts["labels"].get("agent", "agent")] if agents is None else agents

    @cached_property
    def _hindsight(self) -> dict[str, Any]:
        if self.domain is None:
            return {"truths": self.truths}
        return {
            "truths": hindsight.truths(self.domain),
            "space": hindsight.space(self.domain),
            "verdict": hindsight.verdict(self.domain, self.events, self._timed[-1].time),
        }


def _with_times(events: Sequence[Event]) -> Iterator[_Timed]:
    rounds, offers = events[0].payload.get("rounds") if events else None, 0
    for event in events:
        offers += event.kind == "propose"
        yield _Timed(event, offers / rounds if rounds else 0.0)


def _shortened(timed: list[_Timed]) -> list[_Timed]:
    if len(timed) <= MOST_EVENTS:
        return timed
    return timed[: MOST_EVENTS - _LAST_EVENTS] + timed[-_LAST_EVENTS:]
