"""Who may do what, and what follows: the pure interface beneath every game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from accord.core.acts import Act
from accord.core.capabilities import Part
from accord.core.errors import InputError
from accord.core.events import Event, EventLog, to_json
from accord.core.metric import FunctionMetric
from accord.core.negotiator import Context, Emit
from accord.core.presentation import Presentation

State = TypeVar("State")


class Move(NamedTuple):
    """An act that the rules make known. The seats in its audience, or all, hear of it."""

    seat: int
    act: Act
    audience: tuple[int, ...] | None = None


class Announcement(NamedTuple):
    """Anything else that the rules record, for the seats in its audience or for all."""

    kind: str
    payload: Mapping[str, Any] = MappingProxyType({})
    """JSON values only."""
    actor: int | None = None
    audience: tuple[int, ...] | None = None
    act: Act | None = None
    """The actor's act that it reports, of which the audience hears."""
    is_heading: bool = False
    """Whether the events that follow belong to it, as those of a round do."""


Events = Sequence[Move | Announcement]


@dataclass(frozen=True)
class Choice:
    """One kind of act, with the parts that a person or a learner picks a value for."""

    name: str
    make: Callable[..., Act]
    """From a value of each part, in their order."""
    parts: Sequence[Part] = ()
    is_open: bool = True
    """Whether it is possible now. The rules may still refuse some of its values."""
    is_speech: bool = False
    """Whether it is nothing without words, which `make` then takes as `text`."""

    def act(self, codes: Sequence[int], **words: str) -> Act:
        """A code is the position of a value in its part."""
        values = (part.values[code] for part, code in zip(self.parts, codes, strict=True))
        return self.make(*values, **words)


@dataclass(frozen=True)
class GameResult:
    """What any finished game comes to."""

    game: str
    agents: tuple[str, ...]
    seed: int
    payoffs: tuple[float, ...] | None
    """None if the game was void."""
    log: EventLog = field(repr=False, compare=False)
    negotiations: tuple[Any, ...] = field(default=(), repr=False, compare=False)
    """The result of each stage, in a game of several negotiations."""

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(self.log)

    def to_dict(self) -> dict[str, Any]:
        summary = {
            key: to_json(getattr(self, key)) for key in ("game", "agents", "seed", "payoffs")
        }
        return summary | {"events": [event.to_dict() for event in self.events]}


class Rules(ABC, Generic[State]):
    """A game as pure functions of a state. Neither changes, and all chance comes from the seed."""

    name: str = "game"
    seats: int = 2
    version: int = 1
    """Raise it when the same acts would give another result."""
    files: Sequence[Path] = ()
    """Those that it was read from, so that a study notices when one changes."""
    event_kinds: frozenset[str] = frozenset()
    """Kinds of announcement that its result is read from, which no negotiator may emit."""
    presentation: ClassVar[type[Presentation[Any]]] = Presentation
    """The class that shows it to people."""
    trial: str = "game"
    """The name of the trial that plays a built-in game in a study."""

    @abstractmethod
    def initial(self, seed: int) -> State: ...

    @abstractmethod
    def to_act(self, state: State) -> tuple[int, ...]:
        """Several seats act at once, unseen by each other. With none, the game is over."""

    @abstractmethod
    def observe(self, state: State, seat: int) -> Any:
        """All that the seat may know of the state. A negotiator's `act` is given this."""

    @abstractmethod
    def admit(self, state: State, seat: int, act: Act) -> Act:
        """The act as it will count. Raises IllegalActError with the reason."""

    @abstractmethod
    def step(self, state: State, acts: Mapping[int, Act]) -> tuple[State, Events]:
        """What follows from the admitted act of each seat that was to act."""

    @abstractmethod
    def payoffs(self, state: State) -> Sequence[float] | None:
        """For each seat, once the game is over. None if it was void."""

    def choices(self, state: State, seat: int) -> Sequence[Choice]:
        """The kinds of act, the same at every turn, for people and learners to choose from."""
        return ()

    def view(self, state: State, seat: int) -> Any:
        """What the seat knows of the stakes. A negotiator's `start` is given this."""
        return self.observe(state, seat)

    def context(self, state: State, seat: int, seed: int, emit: Emit) -> Context:
        return Context(seed, 0.0, emit, 1, self.seats)

    def heard(self, seat: int, move: Move) -> Move:
        """The move as this seat is told of it."""
        return move

    def with_seats(self, count: int) -> Self:
        """These rules for so many agents."""
        if count != self.seats:
            raise InputError(
                f"{self.name} has {self.seats} seats: give as many agents, not {count}."
            )
        return self

    def start_payload(self, agents: Sequence[str]) -> dict[str, Any]:
        return {"game": self.name, "agents": agents}

    def opening(self, state: State) -> Events:
        """What is recorded before the first act."""
        return ()

    def closing(self, state: State) -> Events:
        """What is recorded after the last. A payoff may give a secret away, so it is private."""
        payoffs = enumerate(self.payoffs(state) or ())
        return [Announcement("payoff", {"payoff": each}, seat, (seat,)) for seat, each in payoffs]

    def end_payload(self, state: State) -> dict[str, Any]:
        return {}

    def own_metrics(self) -> Sequence[FunctionMetric]:
        """The columns that a study has for this game, besides those that every game has."""
        return ()

    def result(self, state: State, played: GameResult) -> Any:
        """The game's own kind of result, if it has one."""
        return played
