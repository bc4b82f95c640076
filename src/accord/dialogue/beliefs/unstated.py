"""Settles what a story leaves unsaid: who was there from the start, and which room is meant.

What comes out has only `Enter`, `Leave`, `Sleep`, `Put`, `Look`, `Spy` and `Tell`, with every room
named and every listener listed. What a story may mean in two ways is a fork of the `Reading`, what
stories leave unsaid by convention is an `Assumption`, and a sentence that does not fit where people
are is unread.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Doubt,
    Enter,
    Event,
    Lapse,
    Leave,
    Look,
    Meanwhile,
    Put,
    Sentence,
    Sleep,
    Spy,
    Step,
    Story,
    Tell,
    UnreadableError,
)
from accord.dialogue.beliefs.noun_phrases import noun_key
from accord.dialogue.beliefs.nouns import SEE_THROUGH, WORN, is_known
from accord.dialogue.beliefs.patterns import AFIELD
from accord.dialogue.beliefs.readings import Reading
from accord.dialogue.beliefs.whereabouts import UNNAMED, Assumption, Whereabouts, actors_of, is_a


class FilledStory(NamedTuple):
    steps: list[Step]
    assumptions: list[Assumption]
    unread: list[Doubt]


def staged(story: Story, reading: Reading) -> FilledStory:
    stage = _rehearsed(story, reading)
    steps = stage.play()
    steps = [*stage.from_the_start, *_scene_set(steps, is_empty=not stage.from_the_start)]
    return FilledStory(steps, stage.assumptions, stage.misfits)


def _rehearsed(story: Story, reading: Reading) -> "_Stage":
    """Later sentences explain earlier ones, so a rehearsal comes first."""
    rehearsal = _Stage(story)
    rehearsal.play()
    likely = (room for room in rehearsal.likely_openings if room not in rehearsal.other_rooms)
    if opening := rehearsal.opening_name or next(likely, None):
        rehearsal = _Stage(story, opening)
        rehearsal.play()
    stage = _Stage(
        story,
        rehearsal.opening,
        reading=reading,
        hints=rehearsal.hints,
        first_rooms=rehearsal.first_rooms,
    )
    acting = {person for _, event in story.steps for person in actors_of(event)}
    for person, sentence in story.introduced.items():
        if person not in acting and person not in rehearsal.rooms:
            stage.seat(person, sentence, rehearsal)
    return stage


def _spoken(room: str) -> str:
    return "a room that the story does not name" if room == UNNAMED else f"the {room}"


def _scene_set(steps: list[Step], *, is_empty: bool) -> list[Step]:
    """A story that opens with where things are means its first arrivals to know that."""
    rest = [*dropwhile(lambda step: isinstance(step[1], Put) and not step[1].people, steps)]
    arrivals = [*takewhile(lambda step: isinstance(step[1], Enter), rest)] if is_empty else []
    return [*arrivals, *steps[: len(steps) - len(rest)], *rest[len(arrivals) :]]


@dataclass
class _Stage(Whereabouts):
    reading: Reading = field(default_factory=Reading)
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
    standing: dict[str, str] = field(default_factory=dict)
    """By container, the room in which it was last used."""
    described: dict[str, int] = field(default_factory=dict)
    last_entered: str | None = None
    misfits: list[Doubt] = field(default_factory=list)
    has_roll: bool = False
    """The story has listed who is in a room."""
    is_new_scene: bool = False
    """Several came into an empty room together, and not just back in from outside its door."""
    spoken_of: set[str] = field(default_factory=set)
    previous: Event | None = None
    actors: set[str] = field(default_factory=set)
    """Those who take part in the sentence."""

    def play(self) -> list[Step]:
        steps: list[Step] = []
        for sentence, group in groupby(enumerate(self.story.steps), lambda each: each[1][0]):
            self.is_meanwhile, self.reading.sentence = False, sentence
            own = [(number, event) for number, (_, event) in group]
            self.actors = {person for _, event in own for person in actors_of(event)}
            try:
                for number, event in own:
                    self.check(sentence, event)
                    steps += [(sentence, each) for each in self._settle(number, sentence, event)]
                    self.previous = event
            except UnreadableError as error:
                self.misfits.append(Doubt.of(sentence, error))
        return steps

    def seat(self, person: str, sentence: Sentence, rehearsal: "_Stage") -> None:
        """One who only "has a box" may have been there all along."""
        self.reading.sentence = sentence
        room = next((put.room for put in rehearsal.placed.values() if put.room), None)
        if room and self.reading.may(f"it does not say where {person} is"):
            self._assume_present(sentence, (person,), room, is_stated=True)

    def _settle(self, number: int, sentence: Sentence, event: Event) -> Iterator[Event]:
        if isinstance(event, Enter | Leave | Tell):
            self.is_after_move = False
        match event:
            case Meanwhile():
                self.is_meanwhile = True
            case Lapse():
                yield from self._lapse()
            case Sleep(people, is_waking):
                self._assume_present(sentence, people, self._default_room())
                self.asleep = self.asleep - {*people} if is_waking else self.asleep | {*people}
                yield event
            case Enter():
                yield from self._walk(sentence, event)
                yield from self._glimpses(event.people)
            case Be(people, None, _, beside):
                company = (*people, beside) if beside else people
                known = next(filter(None, map(self.rooms.get, company)), self._here)
                self._assume_present(sentence, company, known)
            case Be(people, str(room), since):
                self._assume_present(sentence, people, room, is_stated=True)
                self.has_roll |= len(people) > 1
                is_aside = since == "during" or is_a(AFIELD, room)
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
                self.is_scene_sure |= origin == self.scene and not is_a(AFIELD, origin)
                self.briefly_out |= (
                    dict.fromkeys(people, origin) if event.is_brief and origin else {}
                )
                yield from self._leave(people)
            case Away(people):
                here = self._default_room()
                yield from self._leave(tuple(p for p in people if self.rooms.get(p) == here))
                self.rooms |= {person: self.rooms.get(person) for person in people}
            case Put():
                yield from self._put(number, sentence, event)
            case Look():
                yield from self._look(sentence, event)
            case Spy(people):
                yield from self._spy(people)
            case Tell():
                self.spoken_of.add(event.thing)
                yield from self._told(sentence, event)

    def _look(self, sentence: Sentence, look: Look) -> Iterator[Event]:
        people, container = look.people, look.container
        start = self.standing.get(container) or self._default_room(is_for_newcomer=True)
        yield from self._appear(sentence, people, start)
        is_moved = container in self.placed
        room = self._room_of(container) if is_moved else self.standing.get(container)
        if room:
            yield from self._reach(sentence, people, room, container)
        # In another room it is another container of that name, unless it was taken along.
        is_other = room not in (None, UNNAMED, self.rooms[people[0]] or room)
        if not is_other or self.reading.may(f"it may be another {container}"):
            yield look

    def _spy(self, people: tuple[str, ...]) -> Iterator[Event]:
        """One who is in the room may watch openly, from hiding, or be looking out of the window."""
        room = self._default_room()
        if any(self.rooms.get(person) == room for person in people):
            reason = "it leaves open whether they can be seen, and what they look at"
            way = self.reading.pick(("openly", "unseen", "away"), reason)
            yield from () if way == "openly" else self._leave(people)
            if way != "unseen":
                return
        yield Spy(people, room)

    def _lapse(self) -> Iterator[Event]:
        """After hours or days, those whom the sentence leaves out may not be where they were."""
        absent = {p: room for p, room in self.briefly_out.items() if p not in self.actors}
        present = tuple(p for p, room in self.rooms.items() if room and p not in self.actors)
        if present and self.reading.may("it leaves open who is still there by then"):
            self.asleep -= {*present}
            yield from self._leave(present)
        if absent and self.reading.may("it leaves open who is back by then"):
            for person, room in absent.items():
                yield from self._enter((person,), room)

    def _glimpses(self, people: tuple[str, ...]) -> Iterator[Event]:
        """What may be in plain view to those who come in, or to those whom they join."""
        here = self.rooms[people[0]]
        has_company = any(room == here and p not in people for p, room in self.rooms.items())
        for thing, put in self.placed.items():
            is_in_hand = has_company and put.place and self.rooms.get(put.place) == here
            reason = f"it leaves open whether {put.place} is seen with the {thing}"
            if is_in_hand and put.place and self.reading.may(reason):
                yield Put((put.place,), thing, put.place, here)
        for container, room in self.standing.items():
            is_clear = room == here and re.match(rf"(?i){SEE_THROUGH}\b", container)
            if is_clear and self.reading.may(f"it leaves open who can see into the {container}"):
                yield Look(people, container)

    def _walk(self, sentence: Sentence, walk: Enter) -> Iterator[Event]:
        people, origin = walk.people, self.rooms.get(walk.people[0])
        room = walk.room or self._destination(people[0], walk.is_return)
        if walk.is_return and walk.room:
            if any(room not in self.visited.get(person, ()) for person in people):
                self._name_opening(room)
        elif walk.room:
            self.has_roll |= len(people) > 1
            if any(UNNAMED in self.visited.get(person, ()) for person in people):
                self.other_rooms.add(room)
            elif is_a(AFIELD, room):
                self._suggest_opening(people, origin)
            elif not walk.is_going:
                self._suggest_opening(people, room)
        are_from_afar = (self.rooms.get(p) or room not in self.visited.get(p, ()) for p in people)
        self.is_new_scene = (
            len(people) > 1 and any(are_from_afar) and room not in self.rooms.values()
        )
        self.arrivals |= {each: walk.is_return for each in people if self.rooms.get(each) != room}
        yield from self._enter(people, room)
        # The story follows those who go, unless it has someone else to stay with.
        stays = [self.rooms.get(each, self._here) for each in self.story.people]
        is_unmet = len(self.rooms) < len(self.story.people)
        is_aside = (room != self._here and self._here in stays) or (is_unmet and is_a(AFIELD, room))
        if not (walk.is_going and is_aside):
            self.last_entered = room
        if not walk.is_going and not self.is_scene_sure and not (is_unmet and is_a(AFIELD, room)):
            self.scene, self.is_scene_sure = room, True

    def _name_opening(self, room: str) -> None:
        if self._here == UNNAMED and not self.opening_name:
            self.opening_name = room

    def _suggest_opening(self, people: tuple[str, ...], room: str | None) -> None:
        is_stranger = all(UNNAMED not in self.visited.get(person, ()) for person in people)
        if room and self.scene == UNNAMED and is_stranger and not is_a(AFIELD, room):
            self.likely_openings.append(room)

    def _appear(self, sentence: Sentence, people: tuple[str, ...], room: str) -> Iterator[Event]:
        """Someone whom the story did not list with the others may have only just come."""
        newcomers = tuple(person for person in people if person not in self.rooms)
        reason = f"it does not say when {' and '.join(newcomers)} came in"
        if newcomers and self.has_roll and self.placed and self.reading.may(reason):
            yield from self._enter(newcomers, room)
        self._assume_present(sentence, people, room)

    def _reach(
        self, sentence: Sentence, people: tuple[str, ...], room: str, what: str
    ) -> Iterator[Event]:
        """To touch what was last in another room, either they came to it or it was taken along."""
        now = self.rooms[people[0]]
        if not now:
            holder = self.placed[what].place if what in self.placed else None
            is_worn = is_a(WORN, what) or is_a(WORN, holder)
            if not (is_worn and self.reading.may(f"{people[0]} may have taken the {what} along")):
                yield from self._bring_back(sentence, people, room)
        elif len({room, now, UNNAMED}) == 3 and self.reading.may(
            f"the {what} was in the {room}, and {people[0]} in the {now}"
        ):
            yield from self._bring_back(sentence, people, room)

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

    def _put(self, number: int, sentence: Sentence, put: Put) -> Iterator[Event]:
        before, was_in = self.placed.get(put.thing), self._room_of(put.thing)
        place = put.place or (before.place if before else None)
        if place is None:
            return
        is_unmoved = before is not None and before.place == place
        if put.is_reminder and is_unmoved and not put.people:
            return
        if put.people:
            is_to_room = put.room == place
            stated = None if is_to_room else put.room
            start = was_in or stated or self.rooms.get(place)
            start = start or self._newcomers_room(put.people)
            yield from self._appear(sentence, put.people, start)
            actor, touched = put.people[0], was_in or self.standing.get(place)
            if put.room and not is_to_room:
                if self.rooms[actor] == UNNAMED and not before:
                    self._name_opening(put.room)
                if before and was_in == self.rooms[actor] != put.room:
                    yield replace(put, place=actor, room=was_in)
                yield from self._enter(put.people, put.room)
            elif touched and not (before and before.place == actor):
                yield from self._reach(
                    sentence, put.people, touched, put.thing if was_in else place
                )
            reason = f"it does not say whether {actor} goes there, or who sees it"
            if self._may_be_afar(put, place) and self.reading.may(reason):
                yield from self._enter(put.people, place)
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
            room = room or self._room_of(place) or self._setting_of(sentence, place)
            self.described[put.thing] = number
            for inside, step in self.described.items():
                if put.room and inside != put.thing and self.placed[inside].place == put.thing:
                    self.hints[step] = put.room
        is_in_doubt = self._may_be_aside(put) and room in self.rooms.values()
        if is_in_doubt and self.reading.may("it leaves open whether those in the room see this"):
            put = replace(put, is_secret=True)
        self.placed[put.thing] = replace(put, place=place, room=room)
        self.saw_a_move |= {person for person, where in self.rooms.items() if where == room}
        self.scene, self.is_scene_sure = room or self.scene, self.is_scene_sure or bool(room)
        self.is_after_move, self.arrivals = bool(put.people), {}
        self.was_move_a_change = before is not None and not is_unmoved
        if room and place in self.story.containers:
            self.standing[place] = room
        yield self.placed[put.thing]

    def _may_be_afar(self, put: Put, place: str) -> bool:
        """True of "puts it in the garage", and of a place that is not known to fit in a room."""
        if put.is_carried or self.rooms[put.people[0]] in (None, place, self.standing.get(place)):
            return False
        if place in self.story.people:
            return self.has_roll and place not in self.rooms
        is_small = any(map(is_known, (noun_key(place), *noun_key(place).split())))
        is_small |= place in self.story.things or put.room is not None
        is_strange = bool(self.placed) and not is_small
        return put.room == place or is_a(AFIELD, place) or is_strange

    def _may_be_aside(self, put: Put) -> bool:
        """The narrator sets a scene for all to see. Anything later may be for the reader alone."""
        is_old = put.thing in self.placed or put.thing in self.spoken_of
        is_new_scene = isinstance(self.previous, Enter) and self.is_new_scene
        return put.is_reminder or (not put.people and is_old and not is_new_scene)

    def _newcomers_room(self, people: tuple[str, ...]) -> str:
        room = self._default_room(is_for_newcomer=True)
        if people[0] in self.rooms or room == self._here or is_a(AFIELD, self._here):
            return room
        reason = f"it does not say whether {people[0]} is in the {self._here}"
        return self._here if self.reading.may(reason) else room

    def _setting_of(self, sentence: Sentence, container: str) -> str:
        """The room of a container that only the narrator speaks of."""
        if (room := self.standing.get(container)) and room in self.rooms.values():
            return room
        room = self.last_entered or self._default_room()
        if not (isinstance(self.previous, Enter) and not self.previous.is_going):
            others = (each for each in self.rooms.values() if each and not is_a(AFIELD, each))
            room = self.reading.pick(
                (room, *others), f"it does not say which room has the {container}"
            )
        if room != UNNAMED or any(each != UNNAMED for each in self.rooms.values()):
            self._assume(sentence, f"this is in {_spoken(room)}")
        return room

    def _told(self, sentence: Sentence, tell: Tell) -> Iterator[Tell]:
        speaker, listeners = tell.speaker, tell.listeners
        if listeners == "room":
            self._assume_present(sentence, (speaker,), self._default_room())
        rooms = {**self.first_rooms, **self.rooms}
        awake = [each for each in self.story.people if each not in (speaker, *self.asleep)]
        near = tuple(p for p in awake if rooms.get(speaker) and rooms.get(p) == rooms[speaker])
        if isinstance(listeners, str):
            is_to_all = listeners == "everyone" or (listeners == "public" and speaker not in rooms)
            if listeners == "public" and not is_to_all and len(near) < len(awake):
                is_to_all = not self.reading.may(
                    'it leaves open whether those elsewhere hear it. Say "publicly" if so'
                )
            yield replace(tell, listeners=tuple(awake) if is_to_all else near)
            return
        yield tell
        reason = 'it leaves open whether others overhear. Say "privately" if not'
        is_heard = tell.is_overheard is not False and {*near} - {*listeners}
        if is_heard and (tell.is_overheard or self.reading.may(reason)):
            yield replace(tell, listeners=near)
