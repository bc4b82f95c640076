"""Settles what a story leaves unsaid: who was there from the start, and which room is meant.

What comes out has only `Enter`, `Leave`, `Put`, `Look`, `Spy` and `Tell`, with every room named
and every listener listed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, takewhile

from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Enter,
    Event,
    Leave,
    Look,
    Put,
    Sentence,
    Spy,
    Step,
    Story,
    Tell,
)

UNNAMED = "room"
_NEVER_THE_OPENING = ("outside", "outdoors", "upstairs", "downstairs")


def staged(story: Story) -> list[Step]:
    """Later sentences explain earlier ones, so a rehearsal comes first."""
    rehearsal = _Stage(story)
    rehearsal.play()
    if rehearsal.opening_name:
        rehearsal = _Stage(story, rehearsal.opening_name)
        rehearsal.play()
    stage = _Stage(
        story, rehearsal.opening, hints=rehearsal.hints, first_rooms=rehearsal.first_rooms
    )
    steps = stage.play()
    return [*stage.from_the_start, *_scene_set(steps, is_empty=not stage.from_the_start)]


def _scene_set(steps: list[Step], *, is_empty: bool) -> list[Step]:
    """A story that opens with where things are means its first arrivals to know that."""
    rest = [*dropwhile(lambda step: isinstance(step[1], Put) and not step[1].people, steps)]
    arrivals = [*takewhile(lambda step: isinstance(step[1], Enter), rest)] if is_empty else []
    return [*arrivals, *steps[: len(steps) - len(rest)], *rest[len(arrivals) :]]


@dataclass
class _Stage:
    story: Story
    opening: str = UNNAMED
    """Where things happen before any room is named."""
    opening_name: str | None = None
    hints: dict[int, str] = field(default_factory=dict)
    """By step, the room in which a thing that was only described later turned out to be."""
    first_rooms: dict[str, str] = field(default_factory=dict)
    """Of those who were there from the start, however late the story mentions them."""
    from_the_start: list[Step] = field(default_factory=list)
    rooms: dict[str, str | None] = field(default_factory=dict)
    visited: dict[str, list[str]] = field(default_factory=dict)
    placed: dict[str, Put] = field(default_factory=dict)
    standing: dict[str, str] = field(default_factory=dict)
    """By container, the room in which it was last used."""
    described: dict[str, int] = field(default_factory=dict)
    scene: str | None = None
    """The room of the latest move, and until then the first room."""
    last_entered: str | None = None

    def play(self) -> list[Step]:
        return [
            (sentence, settled)
            for number, (sentence, event) in enumerate(self.story.steps)
            for settled in self._settle(number, sentence, event)
        ]

    @property
    def _here(self) -> str:
        return self.scene or self.opening

    def _settle(self, number: int, sentence: Sentence, event: Event) -> Iterator[Event]:
        match event:
            case Enter(people, room, is_return):
                for person in people:
                    if is_return and room and room not in self.visited.get(person, ()):
                        self._name_opening(room)
                room = room or self._destination(people[0], is_return)
                self.last_entered = room
                yield from self._enter(people, room)
            case Be(people, room):
                self._assume_present(sentence, people, room or self._here)
                if room and room not in _NEVER_THE_OPENING and self.rooms[people[0]] == UNNAMED:
                    self._name_opening(room)
                yield from self._enter(people, room) if room else ()
            case Leave(people, room):
                is_unplaced = any(self.rooms.get(person, UNNAMED) == UNNAMED for person in people)
                if room and is_unplaced:
                    self._name_opening(room)
                self._assume_present(sentence, people, room or self._here)
                yield from self._leave(people)
            case Away(people):
                yield from self._leave(tuple(p for p in people if self.rooms.get(p) == self._here))
                self.rooms |= {person: self.rooms.get(person) for person in people}
            case Put():
                yield from self._put(number, sentence, event)
            case Look(people, container):
                self._assume_present(sentence, people, self._here)
                if not self.rooms[people[0]] and container in self.standing:
                    yield from self._enter(people, self.standing[container])
                yield event
            case Spy(people, _):
                yield Spy(people, self._here)
            case Tell():
                yield self._tell(sentence, event)

    def _name_opening(self, room: str) -> None:
        if self._here == UNNAMED and not self.opening_name:
            self.opening_name = room

    def _assume_present(self, sentence: Sentence, people: tuple[str, ...], room: str) -> None:
        if newcomers := tuple(person for person in people if person not in self.rooms):
            self.first_rooms |= dict.fromkeys(newcomers, room)
            self.from_the_start += [(sentence, each) for each in self._enter(newcomers, room)]

    def _destination(self, person: str, is_return: bool) -> str:
        elsewhere = [room for room in self.visited.get(person, ()) if room != self.rooms[person]]
        return (
            elsewhere[-1] if is_return and elsewhere and self._here not in elsewhere else self._here
        )

    def _enter(self, people: tuple[str, ...], room: str) -> Iterator[Event]:
        self.scene = self.scene or room
        if movers := tuple(person for person in people if self.rooms.get(person) != room):
            for person in movers:
                self.rooms[person] = room
                earlier = self.visited.get(person, ())
                self.visited[person] = [*(each for each in earlier if each != room), room]
            yield Enter(movers, room)

    def _leave(self, people: tuple[str, ...]) -> Iterator[Event]:
        if movers := tuple(person for person in people if self.rooms.get(person)):
            self.rooms |= dict.fromkeys(movers)
            yield Leave(movers)

    def _room_of(self, thing: str) -> str | None:
        put = self.placed.get(thing)
        return self.rooms.get(put.place or "", put.room) if put else None

    def _put(self, number: int, sentence: Sentence, put: Put) -> Iterator[Event]:
        before, was_in = self.placed.get(put.thing), self._room_of(put.thing)
        place = put.place or (before.place if before else None)
        if place is None:
            return
        is_unmoved = before is not None and before.place == place
        if put.is_reminder and is_unmoved:
            return
        if put.people:
            is_to_room = put.room == place
            start = was_in or (None if is_to_room else put.room) or self._here
            self._assume_present(sentence, put.people, start)
            actor, touched = put.people[0], was_in or self.standing.get(place)
            if put.room and not is_to_room:
                if self.rooms[actor] == UNNAMED and not before:
                    self._name_opening(put.room)
                yield from self._enter(put.people, put.room)
            elif touched and not self.rooms[actor] and not (before and before.place == actor):
                # Someone who has left is taken to be back only on touching what is in a room.
                yield from self._enter(put.people, touched)
            room = self.rooms[actor]
            if place in self.story.people and room:
                self._assume_present(sentence, (place,), room)
            if room and put.thing in self.described:
                self.hints[self.described.pop(put.thing)] = room
            elif room and room != was_in == UNNAMED and not (before and before.place == actor):
                self._name_opening(room)
            room = put.room or room
        else:
            room = put.room or self.hints.get(number) or (was_in if is_unmoved else None)
            room = room or self._room_of(place) or self.last_entered or self._here
            self.described[put.thing] = number
            for inside, step in self.described.items():
                if put.room and inside != put.thing and self.placed[inside].place == put.thing:
                    self.hints[step] = put.room
        self.placed[put.thing] = replace(put, place=place, room=room)
        self.scene = room or self.scene
        if room and place in self.story.containers:
            self.standing[place] = room
        yield self.placed[put.thing]

    def _tell(self, sentence: Sentence, tell: Tell) -> Tell:
        heard: tuple[str, ...]
        if tell.listeners == "room":
            self._assume_present(sentence, (tell.speaker,), self._here)
            room = self.rooms[tell.speaker]
            rooms = {**self.first_rooms, **self.rooms}
            heard = tuple(person for person, where in rooms.items() if where == room)
        elif tell.listeners == "everyone":
            heard = self.story.people
        else:
            heard = tell.listeners
        return replace(tell, listeners=tuple(each for each in heard if each != tell.speaker))
