"""The rules of witnessing: who saw or heard each event."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from accord.dialogue.beliefs.events import (
    Enter,
    Event,
    Leave,
    Look,
    Put,
    Sentence,
    Sleep,
    Spy,
    Step,
    Tell,
)
from accord.dialogue.graph import Edge, Relation


@dataclass(frozen=True)
class Sight:
    """The witnesses see it, and see each other see it. Spies see all that, and are not seen."""

    sentence: Sentence
    edges: tuple[Edge, ...]
    witnesses: frozenset[str]
    spies: frozenset[str] = frozenset()
    room: str | None = None
    """Nobody but those in `edges` is in this room."""
    container: str | None = None
    """Nothing but what is in `edges` is in this container."""
    movers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    sentence: Sentence
    edge: Edge
    speaker: str
    listeners: frozenset[str]
    believers: frozenset[str]
    seeming_believers: frozenset[str]
    """Those who believe it as far as others can tell, who know nothing of any spying."""
    expected_believers: frozenset[str]
    """In the speaker's eyes: all but those who are watching the thing with the speaker."""
    agreeing: frozenset[str]
    """Those who thought so already, and have no cause to doubt that the speaker does."""
    is_claim: bool


Observation = Sight | Report


def located(edge: Edge) -> tuple[str, str]:
    """Who or what the edge places, and where."""
    is_carried = edge.relation is Relation.CARRYING
    return (edge.target, edge.source) if is_carried else (edge.source, edge.target)


def observations_of(steps: Iterable[Step], people: Collection[str]) -> list[Observation]:
    world = _World(people)
    return [each for time, step in enumerate(steps) for each in world.happen(time, *step)]


class _World:
    def __init__(self, people: Collection[str]) -> None:
        self._people = people
        self._rooms: dict[str, str | None] = {}
        self._spying: dict[str, str | None] = {}
        self._asleep: frozenset[str] = frozenset()
        self._placed: dict[str, Put] = {}
        self._exits: dict[tuple[str, str | None], int] = {}
        self._news: dict[str, list[tuple[frozenset[str], str, int]]] = {}
        """By thing, who learnt that it is where, and when."""
        self._looks: dict[tuple[str, str], int] = {}
        self._hearsay: dict[tuple[str, str, str], int] = {}
        """By person, thing and place, the date of a report that they believed."""
        self._track, self._seeming = Track(), Track()
        """As it is, and as it would be had nobody spied."""

    def happen(self, time: int, sentence: Sentence, event: Event) -> Iterator[Observation]:
        match event:
            case Enter(people, room) | Leave(people, room):
                yield from self._walk(time, sentence, people, room)
            case Put():
                yield self._put(time, sentence, event)
            case Look():
                yield self._look(time, sentence, event)
            case Sleep(people, is_waking):
                yield from self._sleep(time, sentence, people, is_waking=is_waking)
            case Spy(people, room):
                self._spying |= dict.fromkeys(people, room)
            case Tell(speaker, _, thing, place):
                if place := place or self._thought(speaker, thing):
                    yield self._report(time, sentence, event, place)

    def _edge(self, thing: str, place: str) -> Edge:
        if place in self._people:
            return Edge(place, thing, Relation.CARRYING)
        return Edge(thing, place, Relation.IN)

    def _learn(self, time: int, people: frozenset[str], thing: str, place: str) -> None:
        self._news.setdefault(thing, []).append((people, place, time))

    def _thought(self, person: str, thing: str) -> str | None:
        for people, place, time in reversed(self._news.get(thing, [])):
            if person in people:
                return place if self._looks.get((person, place), time) <= time else None
        return None

    def _in(self, room: str | None) -> frozenset[str]:
        return frozenset(p for p, where in self._rooms.items() if room and where == room)

    def _awake_in(self, room: str | None) -> frozenset[str]:
        return self._in(room) - self._asleep

    def _spying_on(self, room: str | None) -> frozenset[str]:
        return frozenset(p for p, where in self._spying.items() if room and where == room)

    def _room_of(self, thing: str) -> str | None:
        put = self._placed.get(thing)
        return self._rooms.get(put.place or "", put.room) if put else None

    def _walk(
        self, time: int, sentence: Sentence, movers: tuple[str, ...], room: str | None
    ) -> Iterator[Sight]:
        for origin in dict.fromkeys(self._rooms.get(mover) for mover in movers):
            if origin is None:
                continue
            witnesses = self._awake_in(origin)
            going = tuple(mover for mover in movers if mover in witnesses)
            self._exits |= {(mover, origin): time for mover in going}
            edges = _all_in(self._in(origin) - {*going}, origin) + _all_in(going, room)
            spies = self._spying_on(origin)
            yield Sight(sentence, edges, witnesses, spies, room=origin, movers=going)
        for mover in movers:
            self._rooms[mover] = room
            self._spying.pop(mover, None)
        for thing, put in self._placed.items():
            for track in (self._track, self._seeming):
                keepers = track.keepers(thing)
                staying = keepers & {*movers} if put.place in movers else keepers - {*movers}
                track.keep(time, thing, staying)
        if room:
            yield self._company(sentence, room, movers)

    def _company(self, sentence: Sentence, room: str, movers: tuple[str, ...]) -> Sight:
        edges, spies = _all_in(self._in(room), room), self._spying_on(room)
        return Sight(sentence, edges, self._awake_in(room), spies, room=room, movers=movers)

    def _sleep(
        self, time: int, sentence: Sentence, people: tuple[str, ...], *, is_waking: bool
    ) -> Iterator[Sight]:
        room = self._rooms.get(people[0])
        if is_waking:
            self._asleep -= {*people}
        yield from [self._company(sentence, room, people)] if room else ()
        if not is_waking:
            self._asleep |= {*people}
            for person in people:
                self._spying.pop(person, None)
            for thing, track in product(self._placed, (self._track, self._seeming)):
                track.keep(time, thing, track.keepers(thing) - {*people})

    def _put(self, time: int, sentence: Sentence, put: Put) -> Sight:
        assert put.place is not None
        rooms = {put.room, *(self._rooms.get(person) for person in put.people)}
        present = frozenset().union(*map(self._awake_in, rooms))
        spies = frozenset(put.spies).union(*map(self._spying_on, rooms)) - {*put.unseen_by}
        onlookers = frozenset() if put.is_secret else present - spies - {*put.unseen_by}
        witnesses = onlookers | {*put.people} | ({put.place} & {*self._people})
        self._placed[put.thing] = put
        self._track.keep(time, put.thing, witnesses | spies)
        self._seeming.keep(time, put.thing, witnesses)
        self._learn(time, witnesses | spies, put.thing, put.place)
        return Sight(sentence, (self._edge(put.thing, put.place),), witnesses, spies)

    def _look(self, time: int, sentence: Sentence, look: Look) -> Sight:
        room, container = self._rooms.get(look.people[0]), look.container
        spies = self._spying_on(room) - {*look.unseen_by}
        onlookers = self._awake_in(room) - spies - {*look.unseen_by}
        witnesses = frozenset(look.people if look.is_secret else onlookers | {*look.people})
        inside = [thing for thing, put in self._placed.items() if put.place == container]
        lookers = witnesses | spies
        self._looks |= {(looker, container): time for looker in lookers}
        for thing in inside:
            self._learn(time, lookers, thing, container)
            self._track.keep(time, thing, self._track.keepers(thing) | lookers)
            self._seeming.keep(time, thing, self._seeming.keepers(thing) | witnesses)
        return Sight(sentence, _all_in(inside, container), witnesses, spies, container=container)

    def _report(self, time: int, sentence: Sentence, tell: Tell, place: str) -> Report:
        speaker, thing, listeners = tell.speaker, tell.thing, frozenset(tell.listeners)
        room = self._rooms.get(thing) if thing in self._people else self._room_of(thing)
        agreeing = frozenset(each for each in listeners if self._thought(each, thing) == place)
        if thing in self._people:
            believers = seeming = listeners - self._in(room) - {thing}
            agreeing = listeners - believers if room == place else frozenset()
            in_sight = self._in(room)
        else:
            is_there = self._rooms.get(speaker) == room
            date = time if is_there else self._exits.get((speaker, room), time)
            date = max(date, self._hearsay.get((speaker, thing, place), date))
            believers = self._track.trusting(listeners, thing, date)
            seeming = self._seeming.trusting(listeners, thing, date)
            self._learn(time, believers, thing, place)
            self._hearsay |= {(person, thing, place): date for person in believers}
            in_sight = self._seeming.keepers(thing)
        expected = listeners - in_sight if speaker in in_sight else listeners
        edge = self._edge(thing, place)
        return Report(
            sentence,
            edge,
            speaker,
            listeners,
            believers,
            seeming,
            expected,
            agreeing,
            tell.is_claim,
        )


def _all_in(names: Iterable[str], place: str | None) -> tuple[Edge, ...]:
    return tuple(Edge(name, place, Relation.IN) for name in sorted(names)) if place else ()


class Track:
    """Who has each thing in view, and when each of the others last had.

    The rule of trust: people believe what they are told unless they saw the thing more lately.
    """

    def __init__(self) -> None:
        self._keepers: dict[str, frozenset[str]] = {}
        self._lost: dict[tuple[str, str], int] = {}

    def keepers(self, thing: str) -> frozenset[str]:
        """Those who saw it last placed and have stayed with it since."""
        return self._keepers.get(thing, frozenset())

    def keep(self, time: int, thing: str, keepers: frozenset[str]) -> None:
        for person in self.keepers(thing) - keepers:
            self._lost[person, thing] = time
        self._keepers[thing] = keepers

    def trusting(self, listeners: frozenset[str], thing: str, date: int) -> frozenset[str]:
        """`date` is how late the speaker's news of the thing may be."""
        return frozenset(
            listener
            for listener in listeners - self.keepers(thing)
            if date >= self._lost.get((listener, thing), -1)
        )
