"""Where everyone and everything is at one point of a story, and which events do not fit that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from accord.dialogue.beliefs.events import (
    Away,
    Be,
    ContradictionError,
    Enter,
    Event,
    Lapse,
    Leave,
    Look,
    Meanwhile,
    Put,
    Sentence,
    Sleep,
    Story,
    Tell,
    UnreadableError,
)
from accord.dialogue.beliefs.nouns import OPEN_AIR
from accord.dialogue.beliefs.patterns import AFIELD, BUILDINGS, REGIONS

UNNAMED = "room"
_UNORDERED = 'it leaves open whether this came before what was told last. Say "then", or reorder'


class Assumption(NamedTuple):
    sentence: Sentence
    text: str


def is_a(kind: str, room: str | None) -> bool:
    return bool(room and re.fullmatch(kind, room, re.IGNORECASE))


def actors_of(event: Event) -> tuple[str, ...]:
    match event:
        case Meanwhile() | Lapse():
            return ()
        case Tell(speaker, listeners):
            return (speaker,) if isinstance(listeners, str) else (speaker, *listeners)
    return event.people


@dataclass
class Whereabouts:
    story: Story
    opening: str = UNNAMED
    """Where things happen before any room is named."""
    rooms: dict[str, str | None] = field(default_factory=dict)
    visited: dict[str, list[str]] = field(default_factory=dict)
    placed: dict[str, Put] = field(default_factory=dict)
    scene: str | None = None
    """The room of the latest move, and until then the first room."""
    is_scene_sure: bool = False
    """False while the story has only said that someone is in it, or went to it."""
    arrivals: dict[str, bool] = field(default_factory=dict)
    """Who has walked into a room since the latest move, and whether they were coming back."""
    is_after_move: bool = False
    """Nobody has walked or spoken since someone last moved a thing."""
    was_move_a_change: bool = False
    """The thing had a known place before it, so that to miss the move is to be misled."""
    is_meanwhile: bool = False
    assumptions: list[Assumption] = field(default_factory=list)
    asleep: set[str] = field(default_factory=set)
    briefly_out: dict[str, str] = field(default_factory=dict)
    """By person, the room that they left for a moment."""
    saw_a_move: set[str] = field(default_factory=set)
    """Those in whose room a thing has been placed since they came into it."""

    def check(self, sentence: Sentence, event: Event) -> None:
        self._check_awake(event)
        self._check_walk(event)
        self._check_room(event)
        self._check_order(sentence, event)

    @property
    def _here(self) -> str:
        return self.scene or self.opening

    def _default_room(self, *, is_for_newcomer: bool = False) -> str:
        """That Bob is in the garden does not put the rest of the story there."""
        is_all = all(self.rooms.get(person) == self.scene for person in self.story.people)
        is_aside = is_for_newcomer or (is_a(AFIELD, self.scene) and not is_all)
        return self.opening if is_aside and not self.is_scene_sure else self._here

    def _check_awake(self, event: Event) -> None:
        if isinstance(event, Sleep) and event.is_waking:
            if not self.asleep >= {*event.people}:
                raise ContradictionError("it does not say when they fell asleep")
        elif sleepers := self.asleep.intersection(actors_of(event)):
            raise ContradictionError(f"it does not say when {min(sleepers)} woke up")

    def _check_walk(self, event: Event) -> None:
        """To come in, one must have been out, and the story has to say since when."""
        match event:
            case Enter(people, "outside") if is_a(OPEN_AIR, self.rooms.get(people[0])):
                raise UnreadableError(f"{people[0]} is outside already")
            case Enter(people, room, is_return) if all(map(self.rooms.get, people)):
                room = room or self._destination(people[0], is_return)
                is_there = all(self.rooms[person] == room for person in people)
                if is_there and (self.saw_a_move & {*people} or not event.room):
                    raise ContradictionError(
                        f"it does not say where {people[0]} goes, or since when they were out"
                    )
            case Leave(people, room) if room in (None, self._here):
                if all(self.rooms.get(person, UNNAMED) is None for person in people):
                    raise ContradictionError(f"it does not say when {people[0]} came back")

    def _check_room(self, event: Event) -> None:
        match event:
            case Leave(people, str(room)) if not is_a(REGIONS, room):
                for person in people:
                    now = self.rooms.get(person)
                    if now not in (None, UNNAMED, room) and not is_a(REGIONS, now):
                        raise ContradictionError(f"{person} is in the {now}, not the {room}")
            case Enter(_, room) | Be(_, room) if is_a(BUILDINGS, room):
                if self._here not in (UNNAMED, room) and not is_a(AFIELD, self._here):
                    raise UnreadableError(f"it leaves open whether that is in the {self._here}")
            case Be(people, None, _, beside):
                for person in (person for person in people if person in self.rooms):
                    now = self.rooms[person]
                    if not now or now != self.rooms.get(beside or person, now):
                        raise UnreadableError(f"it does not say which room {person} is in now")
            case Put(people, _, str(taker)) if people and {people[0], taker} <= {*self.rooms}:
                if self.rooms[taker] != self.rooms[people[0]]:
                    raise ContradictionError(f"it does not say how {taker} and {people[0]} met")
            case Tell(speaker, "room") if not self.rooms.get(speaker, UNNAMED):
                if [*self.rooms.values()].count(None) > 1:
                    raise UnreadableError("it leaves open whether those who left are together")

    def _check_order(self, sentence: Sentence, event: Event) -> None:
        """Refuses what may be out of order, where the order decides who sees a move."""
        match event:
            case Put(people) | Look(people) if self.is_meanwhile:
                room = self.rooms.get(people[0], self._here) if people else self._here
                if any(self.rooms[each] == room for each in self.arrivals if each not in people):
                    raise UnreadableError(_UNORDERED)
            case Be(since="during") | Away(since="during"):
                if any(self.arrivals.get(person) for person in self._crossing(event)):
                    raise UnreadableError("it goes back to a time before they came back")
            case Enter() | Leave() | Be() | Away() if self.is_after_move and self._crossing(event):
                is_undated = isinstance(event, Be | Away) and event.since == "unstated"
                if self.is_meanwhile or (is_undated and self.was_move_a_change):
                    raise UnreadableError(_UNORDERED)
                if is_undated:
                    self._assume(sentence, "this is so only after the move before it")

    def _crossing(self, event: Enter | Leave | Be | Away) -> list[str]:
        """Those whom it takes into the scene or out of it."""
        if isinstance(event, Be) and not event.room:
            return []
        is_in = isinstance(event, Enter | Be) and event.room in (None, self._here)
        # Where the story first finds someone is where they have been all along.
        known = [each for each in event.people if each in self.rooms or isinstance(event, Enter)]
        return [person for person in known if (self.rooms.get(person) == self._here) != is_in]

    def _assume(self, sentence: Sentence, text: str) -> None:
        self.assumptions.append(Assumption(sentence, text))

    def _destination(self, person: str, is_return: bool) -> str:
        is_there = self.rooms.get(person) == self._here
        here = self._default_room(is_for_newcomer=True) if is_there else self._here
        elsewhere = [room for room in self.visited.get(person, ()) if room != self.rooms[person]]
        return elsewhere[-1] if is_return and elsewhere and here not in elsewhere else here

    def _enter(self, people: tuple[str, ...], room: str) -> Iterator[Event]:
        is_likelier = is_a(AFIELD, self.scene) and not is_a(AFIELD, room)
        if not self.scene or (is_likelier and not self.is_scene_sure):
            self.scene = room
        if movers := tuple(person for person in people if self.rooms.get(person) != room):
            for person in movers:
                self.rooms[person] = room
                self.saw_a_move.discard(person)
                self.briefly_out.pop(person, None)
                earlier = self.visited.get(person, ())
                self.visited[person] = [*(each for each in earlier if each != room), room]
            yield Enter(movers, room)

    def _leave(self, people: tuple[str, ...]) -> Iterator[Event]:
        if movers := tuple(person for person in people if self.rooms.get(person)):
            self.rooms |= dict.fromkeys(movers)
            yield Leave(movers)

    def _room_of(self, thing: str) -> str | None:
        put, inner = self.placed.get(thing), {thing}
        while put and put.place in self.placed and put.place not in inner:
            inner.add(put.place)
            put = self.placed[put.place]
        return self.rooms.get(put.place or "", put.room) if put else None
