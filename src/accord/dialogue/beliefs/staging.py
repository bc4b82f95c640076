"""Settles what a story leaves unsaid: who was there from the start, and which room is meant.

What comes out has only `Enter`, `Leave`, `Put`, `Look`, `Spy` and `Tell`, with every room named
and every listener listed. Each guess is kept as an `Assumption`, and a sentence that does not fit
where people are is left out and reported.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Enter,
    Event,
    Leave,
    Look,
    Meanwhile,
    Put,
    Sentence,
    Spy,
    Step,
    Story,
    Tell,
    Unread,
    UnreadableError,
)
from accord.dialogue.beliefs.words import AFIELD, BUILDINGS, REGIONS, ROOMS

UNNAMED = "room"
_MAX_RESTAGINGS = 3
_UNORDERED = 'it leaves open whether this came before what was told last. Say "then", or reorder'


class Assumption(NamedTuple):
    sentence: Sentence
    text: str


class Staged(NamedTuple):
    steps: list[Step]
    assumptions: list[Assumption]
    unread: list[Unread]


def staged(story: Story) -> Staged:
    unread: list[Unread] = []
    # The first clauses of a misfit have had their effect, so the story is played again without it.
    for _ in range(_MAX_RESTAGINGS):
        stage = _rehearsed(story)
        steps = stage.play()
        unread += [Unread(*sentence, reason) for sentence, reason in stage.misfits]
        if not stage.misfits:
            break
        # By identity, as a line may have the same sentence twice.
        out = {id(sentence) for sentence, _ in stage.misfits}
        story = replace(story, steps=tuple(step for step in story.steps if id(step[0]) not in out))
    steps = [*stage.from_the_start, *_scene_set(steps, is_empty=not stage.from_the_start)]
    return Staged(steps, stage.assumptions, unread)


def _rehearsed(story: Story) -> "_Stage":
    """Later sentences explain earlier ones, so a rehearsal comes first."""
    rehearsal = _Stage(story)
    rehearsal.play()
    likely = (room for room in rehearsal.likely_openings if room not in rehearsal.other_rooms)
    if opening := rehearsal.opening_name or next(likely, None):
        rehearsal = _Stage(story, opening)
        rehearsal.play()
    return _Stage(
        story, rehearsal.opening, hints=rehearsal.hints, first_rooms=rehearsal.first_rooms
    )


def _is_a(kind: str, room: str | None) -> bool:
    return bool(room and re.fullmatch(kind, room, re.IGNORECASE))


def _spoken(room: str) -> str:
    return "a room that the story does not name" if room == UNNAMED else f"the {room}"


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
    likely_openings: list[str] = field(default_factory=list)
    """Rooms that people come into or walk out of while the story's own has no name."""
    other_rooms: set[str] = field(default_factory=set)
    """Rooms to which someone goes from the opening, and which therefore are not it."""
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
    is_scene_sure: bool = False
    """False while the story has only said that someone is in it, or went to it."""
    last_entered: str | None = None
    arrivals: dict[str, bool] = field(default_factory=dict)
    """Who has walked into a room since the latest move, and whether they were coming back."""
    is_after_move: bool = False
    """Nobody has walked or spoken since someone last moved a thing."""
    was_move_a_change: bool = False
    """The thing had a known place before it, so that to miss the move is to be misled."""
    is_meanwhile: bool = False
    assumptions: list[Assumption] = field(default_factory=list)
    misfits: list[tuple[Sentence, str]] = field(default_factory=list)

    def play(self) -> list[Step]:
        steps: list[Step] = []
        for _, group in groupby(enumerate(self.story.steps), lambda each: id(each[1][0])):
            self.is_meanwhile = False
            for number, (sentence, event) in group:
                try:
                    self._check_room(event)
                    self._check_order(sentence, event)
                except UnreadableError as reason:
                    self.misfits.append((sentence, str(reason)))
                    break
                steps += [(sentence, each) for each in self._settle(number, sentence, event)]
        return steps

    @property
    def _here(self) -> str:
        return self.scene or self.opening

    def _default_room(self, *, is_for_newcomer: bool = False) -> str:
        """That Bob is in the garden does not put the rest of the story there."""
        is_all = all(self.rooms.get(person) == self.scene for person in self.story.people)
        is_aside = is_for_newcomer or (_is_a(AFIELD, self.scene) and not is_all)
        return self.opening if is_aside and not self.is_scene_sure else self._here

    def _check_room(self, event: Event) -> None:
        match event:
            case Leave(people, str(room)) if not _is_a(REGIONS, room):
                for person in people:
                    now = self.rooms.get(person)
                    if now not in (None, UNNAMED, room) and not _is_a(REGIONS, now):
                        raise UnreadableError(f"{person} is in the {now}, not the {room}")
            case Enter(_, room) | Be(_, room) if _is_a(BUILDINGS, room):
                if self._here not in (UNNAMED, room) and not _is_a(AFIELD, self._here):
                    raise UnreadableError(f"it leaves open whether that is in the {self._here}")
            case Be(people, None, _, beside):
                for person in (person for person in people if person in self.rooms):
                    now = self.rooms[person]
                    if not now or now != self.rooms.get(beside or person, now):
                        raise UnreadableError(f"it does not say which room {person} is in now")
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
                if (is_undated or self.is_meanwhile) and self.was_move_a_change:
                    raise UnreadableError(_UNORDERED)
                if is_undated or self.is_meanwhile:
                    self._assume(sentence, "this is so only after the move before it")

    def _crossing(self, event: Enter | Leave | Be | Away) -> list[str]:
        """Those whom it takes into the scene or out of it."""
        if isinstance(event, Be) and not event.room:
            return []
        is_in = isinstance(event, Enter | Be) and event.room in (None, self._here)
        # Where the story first finds someone is where they have been all along.
        known = [each for each in event.people if each in self.rooms or isinstance(event, Enter)]
        return [person for person in known if (self.rooms.get(person) == self._here) != is_in]

    def _settle(self, number: int, sentence: Sentence, event: Event) -> Iterator[Event]:
        if isinstance(event, Enter | Leave | Tell):
            self.is_after_move = False
        match event:
            case Meanwhile():
                self.is_meanwhile = True
            case Enter():
                yield from self._walk(sentence, event)
            case Be(people, None, _, beside):
                company = (*people, beside) if beside else people
                known = next(filter(None, map(self.rooms.get, company)), self._here)
                self._assume_present(sentence, company, known)
            case Be(people, str(room), since):
                self._assume_room(sentence, room)
                self._assume_present(sentence, people, room, is_stated=True)
                is_aside = since == "during" or _is_a(AFIELD, room)
                if self.rooms[people[0]] == UNNAMED and not is_aside:
                    self._name_opening(room)
                yield from self._enter(people, room)
            case Leave(people, room):
                is_unplaced = any(self.rooms.get(person, UNNAMED) == UNNAMED for person in people)
                if room and is_unplaced:
                    self._name_opening(room)
                start = room or self._default_room()
                self._assume_present(sentence, people, start, is_stated=bool(room))
                origin = self.rooms[people[0]]
                self._suggest_opening(people, origin)
                self.is_scene_sure |= origin == self.scene and not _is_a(AFIELD, origin)
                yield from self._leave(people)
            case Away(people):
                here = self._default_room()
                yield from self._leave(tuple(p for p in people if self.rooms.get(p) == here))
                self.rooms |= {person: self.rooms.get(person) for person in people}
            case Put():
                yield from self._put(number, sentence, event)
            case Look(people, container):
                start = self.standing.get(container) or self._default_room(is_for_newcomer=True)
                self._assume_present(sentence, people, start)
                if not self.rooms[people[0]] and container in self.standing:
                    yield from self._bring_back(sentence, people, self.standing[container])
                yield event
            case Spy(people, _):
                yield Spy(people, self._default_room())
            case Tell():
                yield self._tell(sentence, event)
                if event.is_overheard and self.rooms.get(event.speaker):
                    aloud = self._tell(sentence, replace(event, listeners="room"))
                    yield from [aloud] if aloud.listeners else ()

    def _walk(self, sentence: Sentence, walk: Enter) -> Iterator[Event]:
        people, origin = walk.people, self.rooms.get(walk.people[0])
        room = walk.room or self._destination(people[0], walk.is_return)
        if walk.is_return and walk.room:
            if any(room not in self.visited.get(person, ()) for person in people):
                self._name_opening(room)
        elif walk.room:
            if walk.is_going:
                self._assume_room(sentence, room)
            if any(UNNAMED in self.visited.get(person, ()) for person in people):
                self.other_rooms.add(room)
            elif _is_a(AFIELD, room):
                self._suggest_opening(people, origin)
            elif not walk.is_going:
                self._suggest_opening(people, room)
        self.arrivals |= {each: walk.is_return for each in people if self.rooms.get(each) != room}
        yield from self._enter(people, room)
        # The story follows those who go, unless it has someone else to stay with.
        stays = [self.rooms.get(each, self._here) for each in self.story.people]
        is_unmet = len(self.rooms) < len(self.story.people)
        is_aside = (room != self._here and self._here in stays) or (
            is_unmet and _is_a(AFIELD, room)
        )
        if not (walk.is_going and is_aside):
            self.last_entered = room
        if not walk.is_going and not self.is_scene_sure and not (is_unmet and _is_a(AFIELD, room)):
            self.scene, self.is_scene_sure = room, True

    def _name_opening(self, room: str) -> None:
        if self._here == UNNAMED and not self.opening_name:
            self.opening_name = room

    def _suggest_opening(self, people: tuple[str, ...], room: str | None) -> None:
        is_stranger = all(UNNAMED not in self.visited.get(person, ()) for person in people)
        if room and self.scene == UNNAMED and is_stranger and not _is_a(AFIELD, room):
            self.likely_openings.append(room)

    def _assume(self, sentence: Sentence, text: str) -> None:
        self.assumptions.append(Assumption(sentence, text))

    def _assume_room(self, sentence: Sentence, room: str) -> None:
        if not _is_a(f"{ROOMS}|{AFIELD}|{REGIONS}", room):
            self._assume(sentence, f"the {room} is a room of its own")

    def _assume_present(
        self, sentence: Sentence, people: tuple[str, ...], room: str, *, is_stated: bool = False
    ) -> None:
        if newcomers := tuple(person for person in people if person not in self.rooms):
            if not is_stated:
                who = f"{' and '.join(newcomers)} {'were' if newcomers[1:] else 'was'}"
                self._assume(sentence, f"{who} in {_spoken(room)} from the start")
            self.first_rooms |= dict.fromkeys(newcomers, room)
            self.from_the_start += [(sentence, each) for each in self._enter(newcomers, room)]

    def _bring_back(
        self, sentence: Sentence, people: tuple[str, ...], room: str
    ) -> Iterator[Event]:
        self._assume(sentence, f"{' and '.join(people)} came back first")
        return self._enter(people, room)

    def _destination(self, person: str, is_return: bool) -> str:
        is_there = self.rooms.get(person) == self._here
        here = self._default_room(is_for_newcomer=True) if is_there else self._here
        elsewhere = [room for room in self.visited.get(person, ()) if room != self.rooms[person]]
        return elsewhere[-1] if is_return and elsewhere and here not in elsewhere else here

    def _enter(self, people: tuple[str, ...], room: str) -> Iterator[Event]:
        is_likelier = _is_a(AFIELD, self.scene) and not _is_a(AFIELD, room)
        if not self.scene or (is_likelier and not self.is_scene_sure):
            self.scene = room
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
            stated = None if is_to_room else put.room
            start = was_in or stated or self.rooms.get(place)
            start = start or self._default_room(is_for_newcomer=True)
            self._assume_present(sentence, put.people, start)
            actor, touched = put.people[0], was_in or self.standing.get(place)
            if put.room and not is_to_room:
                if self.rooms[actor] == UNNAMED and not before:
                    self._name_opening(put.room)
                yield from self._enter(put.people, put.room)
            elif touched and not self.rooms[actor] and not (before and before.place == actor):
                # Someone who has left is taken to be back only on touching what is in a room.
                yield from self._bring_back(sentence, put.people, touched)
            room = self.rooms[actor]
            if place in self.story.people and room:
                self._assume_present(sentence, (place,), room)
            if room and put.thing in self.described:
                self.hints[self.described.pop(put.thing)] = room
            elif room and room != was_in == UNNAMED and not (before and before.place == actor):
                self._name_opening(room)
            elif room and was_in not in (None, room) and before and before.place != actor:
                self._assume(sentence, f"the {put.thing} had been taken to {_spoken(room)}")
            if is_to_room and room not in (None, UNNAMED, place):
                self._assume(sentence, f"this is done from the {room}")
            room = put.room or room
        else:
            room = put.room or self.hints.get(number) or (was_in if is_unmoved else None)
            room = room or self._room_of(place) or self._setting_of(sentence, place)
            if is_unmoved:
                self._assume(sentence, "those in the room see it, and not only the reader")
            self.described[put.thing] = number
            for inside, step in self.described.items():
                if put.room and inside != put.thing and self.placed[inside].place == put.thing:
                    self.hints[step] = put.room
        self.placed[put.thing] = replace(put, place=place, room=room)
        self.scene, self.is_scene_sure = room or self.scene, self.is_scene_sure or bool(room)
        self.is_after_move, self.arrivals = bool(put.people), {}
        self.was_move_a_change = before is not None and not is_unmoved
        if room and place in self.story.containers:
            self.standing[place] = room
        yield self.placed[put.thing]

    def _setting_of(self, sentence: Sentence, container: str) -> str:
        """The room of a container that only the narrator speaks of."""
        if (room := self.standing.get(container)) and room in self.rooms.values():
            return room
        room = self.last_entered or self._default_room()
        if room != UNNAMED or any(each != UNNAMED for each in self.rooms.values()):
            self._assume(sentence, f"this is in {_spoken(room)}")
        return room

    def _tell(self, sentence: Sentence, tell: Tell) -> Tell:
        heard: tuple[str, ...]
        if tell.listeners == "room":
            self._assume_present(sentence, (tell.speaker,), self._default_room())
            room = self.rooms[tell.speaker]
            rooms = {**self.first_rooms, **self.rooms}
            heard = tuple(person for person, where in rooms.items() if where == room)
        elif tell.listeners == "everyone":
            heard = self.story.people
        else:
            heard = tell.listeners
        return replace(tell, listeners=tuple(each for each in heard if each != tell.speaker))
