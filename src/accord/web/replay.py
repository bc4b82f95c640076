"""One game's events and what they mean, as everyone could see them or as one seat could."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.core.events import Event
from accord.web import hindsight, sight
from accord.web.narration import sentence
from accord.web.worlds import worlds_removed

MOST_EVENTS = 20_000
_LAST_EVENTS = 100


@dataclass
class Replay:
    facts: dict[str, Any] = field(default_factory=dict)
    """What the store says of the trial."""
    events: list[Event] = field(default_factory=list)
    domain: Domain[Any] | None = None
    truths: list[dict[str, Any]] = field(default_factory=list)
    """What each seat really wanted, where no domain says so."""
    notes: list[str] = field(default_factory=list)

    def to_dict(self, seat: int | None) -> dict[str, Any]:
        seen = self.seen_by(seat)
        is_all = seat is None
        return {**self.facts, **seen, **(self._hindsight if is_all else {})}

    def seen_by(self, seat: int | None) -> dict[str, Any]:
        """With a seat, it holds nothing that depends on another's private state."""
        events, domain, notes = self._visible(seat), self.domain, list(self.notes)
        if len(events) > MOST_EVENTS:
            left_out = len(events) - MOST_EVENTS
            notes.append(f"{left_out:,} events before the last {_LAST_EVENTS} are left out.")
        events = _shortened(events)
        return {
            "seats": self._seats,
            "seat": seat,
            "notes": notes,
            "events": [self._told(event, seat) for event in events],
            "trails": domain and sight.boards(domain, seat),
            "worlds": domain and worlds_removed(domain, events),
        }

    def walks(self, seat: int | None, number: int | None) -> list[Any]:
        """On the deal of one of the events that the seat sees, or else without a deal."""
        events = _shortened(self._visible(seat))
        if self.domain is None or (number is not None and number not in range(len(events))):
            raise InputError("That event has no boards.")
        deal = None if number is None else events[number].payload.get("deal")
        return sight.walks(self.domain, seat, deal)

    def _visible(self, seat: int | None) -> list[Event]:
        if seat is not None and seat not in range(len(self._seats)):
            raise InputError(f"That game has no seat {seat}.")
        return [
            event
            for event in self.events
            if seat is None or event.audience is None or seat in event.audience
        ]

    def _told(self, event: Event, seat: int | None) -> dict[str, Any]:
        """Without its sequence number, whose gaps would count the events that are hidden."""
        told = {"actor": event.actor, "audience": event.audience, "kind": event.kind}
        deal = event.payload.get("deal") if event.audience is None else None
        has_gains = self.domain is not None and deal is not None
        return told | {
            "text": sentence(event, self.domain),
            "payload": event.payload,
            "gains": sight.gains(self.domain, seat, deal) if self.domain and has_gains else None,
        }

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
            "verdict": hindsight.verdict(self.domain, self.events, self._seats),
        }


def _shortened(events: list[Event]) -> list[Event]:
    if len(events) <= MOST_EVENTS:
        return events
    return events[: MOST_EVENTS - _LAST_EVENTS] + events[-_LAST_EVENTS:]
