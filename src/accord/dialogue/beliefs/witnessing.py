"""The rules of witnessing and trust: who saw or heard each event, and who believed it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from accord.dialogue.beliefs.events import Enter, Leave, Look, Put, Sentence, Spy, Step, Tell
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
        self._placed: dict[str, Put] = {}
        self._exits: dict[tuple[str, str], int] = {}
        self._keepers: dict[str, set[str]] = defaultdict(set)
        """By thing, those who saw it last placed and have stayed with it since."""
        self._lost_track: dict[tuple[str, str], int] = {}

    def happen(self, time: int, sentence: Sentence, event: object) -> Iterator[Observation]:
        match event:
            case Enter(people, room) | Leave(people, room):
                yield from self._walk(time, sentence, people, room)
            case Put():
                yield self._put(time, sentence, event)
            case Look(people, container):
                yield self._look(sentence, people[0], container)
            case Spy(people, room):
                self._spying |= dict.fromkeys(people, room)
            case Tell(speaker, listeners, thing, place, is_claim):
                believers = frozenset(p for p in listeners if self._trusts(p, speaker, thing))
                edge = self._edge(thing, place)
                yield Report(sentence, edge, speaker, frozenset(listeners), believers, is_claim)

    def _edge(self, thing: str, place: str) -> Edge:
        if place in self._people:
            return Edge(place, thing, Relation.CARRYING)
        return Edge(thing, place, Relation.IN)

    def _in(self, room: str | None) -> frozenset[str]:
        return frozenset(p for p, where in self._rooms.items() if room and where == room)

    def _spying_on(self, room: str | None) -> frozenset[str]:
        return frozenset(p for p, where in self._spying.items() if room and where == room)

    def _room_of(self, thing: str) -> str | None:
        put = self._placed.get(thing)
        return put and self._rooms.get(put.place or "", put.room)

    def _walk(
        self, time: int, sentence: Sentence, movers: tuple[str, ...], room: str | None
    ) -> Iterator[Sight]:
        for origin in dict.fromkeys(self._rooms.get(mover) for mover in movers):
            if origin is None:
                continue
            witnesses = self._in(origin)
            going = tuple(mover for mover in movers if mover in witnesses)
            self._exits |= {(mover, origin): time for mover in going}
            edges = _all_in(witnesses - {*going}, origin) + _all_in(going, room)
            spies = self._spying_on(origin)
            yield Sight(sentence, edges, witnesses, spies, room=origin, movers=going)
        for mover in movers:
            self._rooms[mover] = room
            self._spying.pop(mover, None)
        for thing, keepers in self._keepers.items():
            is_taken_along = self._placed[thing].place in movers
            self._lose_track(time, thing, keepers - {*movers} if is_taken_along else {*movers})
        if room:
            present, spies = self._in(room), self._spying_on(room)
            yield Sight(sentence, _all_in(present, room), present, spies, room=room, movers=movers)

    def _put(self, time: int, sentence: Sentence, put: Put) -> Sight:
        assert put.place is not None
        rooms = {put.room, *(self._rooms.get(person) for person in put.people)}
        present = frozenset().union(*map(self._in, rooms))
        spies = frozenset(put.spies).union(*map(self._spying_on, rooms)) - {*put.unseen_by}
        onlookers = frozenset() if put.is_secret else present - spies - {*put.unseen_by}
        witnesses = onlookers | {*put.people} | ({put.place} & {*self._people})
        self._placed[put.thing] = put
        self._lose_track(time, put.thing, self._keepers[put.thing] - witnesses - spies)
        self._keepers[put.thing] = {*witnesses, *spies}
        return Sight(sentence, (self._edge(put.thing, put.place),), witnesses, spies)

    def _look(self, sentence: Sentence, person: str, container: str) -> Sight:
        room = self._rooms[person]
        spies = self._spying_on(room)
        witnesses = self._in(room) - spies | {person}
        inside = [thing for thing, put in self._placed.items() if put.place == container]
        for thing in inside:
            self._keepers[thing] |= witnesses | spies
        return Sight(sentence, _all_in(inside, container), witnesses, spies, container=container)

    def _lose_track(self, time: int, thing: str, people: set[str]) -> None:
        self._lost_track |= {(person, thing): time for person in people & self._keepers[thing]}
        self._keepers[thing] -= people

    def _trusts(self, listener: str, speaker: str, thing: str) -> bool:
        """People believe what they are told unless they know better."""
        if thing in self._people:
            return listener != thing and listener not in self._in(self._rooms.get(thing))
        if listener in self._keepers.get(thing, ()):
            return False
        room = self._room_of(thing)
        if room is None or self._rooms.get(speaker) == room or (speaker, room) not in self._exits:
            return True
        return self._exits[speaker, room] >= self._lost_track.get((listener, thing), -1)


def _all_in(names: Iterable[str], place: str | None) -> tuple[Edge, ...]:
    return tuple(Edge(name, place, Relation.IN) for name in sorted(names)) if place else ()
