"""One game's events and what they mean, as everyone could see them or as one seat could."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from accord.api.bargaining_seat import gain
from accord.api.coach.coach import review
from accord.core.errors import InputError
from accord.core.events import Event
from accord.core.presentation import Side, presentation_of
from accord.games.mediation import settle
from accord.rendering.narration import Line, Narrator, Negotiation
from accord.studies.games import PERSON
from accord.web import full_information, seat_view
from accord.web.replay_checks import is_settled
from accord.web.worlds import worlds_removed

MOST_EVENTS = 50_000
_LAST_EVENTS = 100


class Note(NamedTuple):
    consequence: str
    cause: str = ""

    def told(self, seat: int | None) -> str:
        """The cause may quote a spec or an error, so no seat is told it."""
        return self.consequence + (f": {self.cause}" if self.cause and seat is None else ".")


@dataclass
class Replay:
    narrator: Narrator = field(default_factory=Narrator)
    facts: dict[str, Any] = field(default_factory=dict)
    """What the store says of the trial."""
    notes: list[Note] = field(default_factory=list)
    truths: list[dict[str, Any]] | None = None
    """What each seat really wanted, where the seats are characters in a data set, not agents."""
    _seen: dict[int, list[Line]] = field(default_factory=dict)

    def to_dict(self, seat: int | None) -> dict[str, Any]:
        seen = self.seen_by(seat)
        if title := self.facts.get("title"):
            seen |= {"title": title, "rules": self.narrator.rules_in_words}
        if seat is None:
            return self.facts | seen | self._full_information
        metrics = seat_view.measures(self.facts.get("metrics", {}), seat)
        terms = seat_view.terms(self.facts.get("labels", {}))
        return seen | {
            "position": self.facts.get("position"),
            "games": self.facts.get("games"),
            "played": self.facts.get("played"),
            "labels": {"domain": self._name, f"agent_{seat}": self._seats[seat], **terms},
            "metrics": metrics | self._own_result(seat),
        }

    def seen_by(self, seat: int | None, *, is_playing: bool = False) -> dict[str, Any]:
        """With a seat, it holds nothing that depends on another's private state."""
        lines, domain = self.visible(seat), self.narrator.domain
        notes = [note.told(seat) for note in self.notes]
        if len(lines) > MOST_EVENTS:
            left_out = len(lines) - MOST_EVENTS
            notes.append(f"{left_out:,} events before the last {_LAST_EVENTS} are left out.")
        reader = seat if is_playing else None
        placed = _shortened(list(zip(lines, _places(lines), strict=True)))
        events = [line.event for line, _ in placed]
        start = events[0].payload if events else {}
        return {
            "seats": start.get("agents", self._seats),
            "names": [self.narrator.name(each) for each in range(len(self._seats))],
            "seat": seat,
            "notes": notes,
            "events": [self._told(line, seat, reader) | place for line, place in placed],
            "has_panels": self.narrator.has_panels,
            "worlds": None if domain is None else worlds_removed(domain, events),
        }

    def panels(self, seat: int | None, number: int) -> list[dict[str, Any]]:
        """The game's own, at one of the events that the seat sees."""
        lines = self.visible(seat)
        shown = _shortened(range(len(lines)))
        if number not in range(len(shown)):
            raise InputError(f"That game has no event {number}.")
        return [each.to_dict() for each in self.narrator.panels(lines[: shown[number] + 1], seat)]

    def stage(self, seat: int | None, number: int) -> dict[str, Any]:
        """One of the stages that the seat sees, as a game of its own."""
        stage, own = self._stage(seat, number)
        seen = own.seen_by(stage.own_seat(seat))
        if self.narrator.rules and presentation_of(self.narrator.rules).roles():
            seen["names"] = list(map(self.narrator.name, stage.seats or ()))
        return seen | (own._full_information if seat is None else {})

    def coached(self, stage: int | None) -> dict[str, Any]:
        """The coach's review for the person who played the negotiation, or that stage."""
        game = self if stage is None else self._stage(None, stage)[1]
        domain, lines = game.narrator.domain, game.narrator.lines
        if domain is None or PERSON not in game._seats or not is_settled(last := lines[-1]):
            raise InputError("Only a negotiation that a person finished has a coach.")
        seat = game._seats.index(PERSON)
        return review(domain, game._events, seat, last.deal, last.time).to_dict()

    def same_moment(self, number: int, among: int | None, seat: int | None) -> int:
        """The latest event that `seat` sees by the time of one that `among` sees, by its number."""
        until = _shortened(self.visible(among))[: number + 1]
        seen = [line.event.sequence for line in _shortened(self.visible(seat))]
        return max(bisect_right(seen, until[-1].event.sequence) - 1, 0) if until else 0

    def visible(self, seat: int | None) -> list[Line]:
        if seat is None:
            return self.narrator.lines
        if seat not in range(len(self._seats)):
            raise InputError(f"That game has no seat {seat}.")
        if seat not in self._seen:
            self._seen[seat] = [
                seat_view.redacted(line, seat, self._name, self.truths is not None)
                for line in self.narrator.lines
                if line.event.audience is None or seat in line.event.audience
            ]
        return self._seen[seat]

    def _stage(self, seat: int | None, number: int) -> tuple[Negotiation, "Replay"]:
        stages = _stages(self.visible(seat))
        if number not in range(len(stages)):
            raise InputError(f"That game has no stage {number}.")
        stage = stages[number]
        lines = (line for line in self.narrator.lines if line.negotiation is stage)
        events = [stage.own_event(line.event) for line in lines]
        return stage, Replay(Narrator(stage.domain).read(events))

    def _told(self, line: Line, seat: int | None, reader: int | None) -> dict[str, Any]:
        """Without its sequence number, whose gaps would count the events that are hidden."""
        event, negotiation, time = line
        own = negotiation.own_event(event) if negotiation else event
        told = {
            "actor": event.actor,
            "who": None if event.actor is None else self._who(event.actor),
            "mark": own.actor,
            "audience": event.audience,
            "is_private": own.audience is not None and event.kind != "stage",
            "kind": event.kind,
            "text": self._headings.get(event.sequence) or self.narrator.sentence(line, reader),
            "payload": event.payload,
            "gains": None,
        }
        domain, deal = line.domain, line.deal
        if domain is not None and own.kind == "beliefs" and own.actor is not None:
            told["partner"] = _partner(presentation_of(domain).side(own.actor), own)
        if negotiation is None or domain is None or deal is None:
            return told

        def gains(time: float) -> Sequence[float]:
            if (own_seat := negotiation.own_seat(seat)) is None:
                return settle(domain, deal, time).gains
            return [gain(domain, own_seat, deal, time)]

        return told | {"gains": gains(time), "undiscounted": gains(0.0)}

    def _who(self, seat: int) -> str:
        return self.narrator.name(seat) if self.truths is None else self._seats[seat]

    def _own_result(self, seat: int) -> dict[str, float]:
        last, domain = self.narrator.lines[-1], self.narrator.domain
        if domain is None or not is_settled(last):
            return {}
        return seat_view.result(domain, seat, last.deal, last.time)

    @cached_property
    def _headings(self) -> dict[int, str]:
        """By sequence number, for the stages that give their seats roles of their own."""
        headings = {}
        for (event, *_), (_, stage, _) in pairwise(self.narrator.lines):
            if event.kind == "stage" and event.actor is None and stage and stage.domain:
                names = list(map(self.narrator.name, stage.seats or ()))
                roles = list(presentation_of(stage.domain).roles())
                if len(roles) == len(names) > 0 and roles != names:
                    cast = ", ".join(f"{a} as {b}" for a, b in zip(names, roles, strict=True))
                    headings[event.sequence] = f"{event.payload['title']} ({cast})"
        return headings

    @cached_property
    def _events(self) -> list[Event]:
        return [line.event for line in self.narrator.lines]

    @cached_property
    def _name(self) -> str:
        start, labels = self._events[0].payload, self.facts.get("labels", {})
        spec = labels.get("domain") or start.get("domain") or labels.get("questions", "")
        return start.get("scene") or seat_view.public_name(spec)

    @cached_property
    def _seats(self) -> list[str]:
        agents = self._events[0].payload.get("agents") if self._events else []
        return [self.facts["labels"].get("agent", "agent")] if agents is None else agents

    @cached_property
    def _full_information(self) -> dict[str, Any]:
        if (domain := self.narrator.domain) is None:
            return {"truths": self.truths or []}
        last = self.narrator.lines[-1]
        verdict = full_information.verdict(domain, self._events, last) if is_settled(last) else None
        return {
            "truths": full_information.truths(domain),
            "space": full_information.space(domain),
            "verdict": verdict,
        }


def _partner(side: Side, beliefs: Event) -> int | None:
    """The seat that they are about. The negotiator numbers it as its own view does."""
    stated = beliefs.payload.get("partner", 1 - side.seat)
    return side.seats[stated] if type(stated) is int and 0 <= stated < len(side.seats) else None


def _stages(lines: Sequence[Line]) -> list[Negotiation]:
    found = dict.fromkeys(line.negotiation for line in lines)
    return [each for each in found if each is not None and each.seats is not None]


def _places(lines: Sequence[Line]) -> list[dict[str, int]]:
    """For each line within a stage, the stage's number and the line's own number there."""
    numbers = {stage: number for number, stage in enumerate(_stages(lines))}
    firsts: dict[Negotiation, int] = {}
    return [
        {"stage": numbers[stage], "step": place - firsts.setdefault(stage, place)}
        if (stage := line.negotiation) in numbers
        else {}
        for place, line in enumerate(lines)
    ]


def _shortened(items: Sequence[Any]) -> Sequence[Any]:
    if len(items) <= MOST_EVENTS:
        return items
    return [*items[: MOST_EVENTS - _LAST_EVENTS], *items[-_LAST_EVENTS:]]
