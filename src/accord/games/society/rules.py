"""The steps of a society: introduce, then in each round think, mingle and post, and then move.

All seats take each step at once, where the paper has them take turns. No seat is then ahead,
and their calls to models run together.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, ClassVar, NamedTuple, Self

from accord.core.acts import Act, Pass, Propose, Say, Withdraw
from accord.core.capabilities import Part
from accord.core.errors import IllegalActError, InputError, TooLargeError, quote
from accord.core.metric import FunctionMetric, event_count
from accord.core.negotiator import Context, Emit
from accord.core.rules import Announcement, Choice, Events, GameResult, Rules
from accord.core.trial import ColumnType, Record
from accord.games.protocol import checked_message, say_to
from accord.games.society.result import SocietyResult
from accord.games.society.seats import (
    MAX_PLAYERS,
    STATES,
    Entry,
    SocietyTerms,
    SocietyTurn,
    step_name,
)
from accord.language.spans import usage

_USUAL_SEATS = 4
_ENTRY_OF_STEP = {
    "introduce": "introduction",
    "think": "thought",
    "mingle": "message",
    "post": "post",
}


class SocietyState(NamedTuple):
    seed: int
    round: int = 0
    step: str = "introduce"
    """Empty once the game is over."""
    exchange: int = 0
    entries: tuple[Entry, ...] = ()


class Society(Rules[SocietyState]):
    """Talk is `Say`, and any other act in a step of talk is silence. A move is `Propose`."""

    parameters: ClassVar[type[SocietyTerms]] = SocietyTerms
    event_kinds = frozenset(
        (*_ENTRY_OF_STEP.values(), "step", "stance", "contribution", "vote", "void")
    )
    trial = "society"
    verb: ClassVar[str]
    """The name of the step in which the seats move."""
    moves: Sequence[Any]

    def __init__(self, **parameters: Any) -> None:
        self.terms: Any = self.parameters(**parameters)
        self.seats = self.terms.seats or _USUAL_SEATS

    @abstractmethod
    def is_moving_round(self, number: int) -> bool: ...

    @abstractmethod
    def settle(self, number: int, moves: Sequence[Any]) -> list[Entry]:
        """What the seats' moves in that round come to. A missing move is None."""

    def withdrawal(self) -> Act:
        """What it comes to if a seat withdraws from a move."""
        return Pass()

    def with_seats(self, count: int) -> Self:
        if count < 2:
            raise InputError(f"{self.name} needs at least two agents, not {count}.")
        if count > MAX_PLAYERS:
            raise TooLargeError(f"{self.name} seats at most {MAX_PLAYERS} agents, not {count:,}.")
        if self.terms.seats:
            return super().with_seats(count)
        resized = copy(self)
        resized.seats = count
        return resized

    def initial(self, seed: int) -> SocietyState:
        return SocietyState(seed)

    def to_act(self, state: SocietyState) -> tuple[int, ...]:
        return tuple(range(self.seats)) if state.step else ()

    def observe(self, state: SocietyState, seat: int) -> SocietyTurn:
        oldest = state.round - 1 if self.terms.memory == "markov" else 0
        entries = tuple(
            entry
            for entry in state.entries
            if entry.round >= oldest and (entry.audience is None or seat in entry.audience)
        )
        return SocietyTurn(seat, state.round, self.terms.rounds, *state[2:4], entries)

    def context(self, state: SocietyState, seat: int, seed: int, emit: Emit) -> Context:
        return Context(seed, 0.0, emit, self.terms.rounds, self.seats)

    def choices(self, state: SocietyState, seat: int) -> Sequence[Choice]:
        step, others = state.step, [n for n in range(self.seats) if n != seat]
        is_worded = step == "think" and self.terms.thoughts == "states"
        speaks = step in ("introduce", "think", "post") and not is_worded
        return [
            Choice(self.verb, Propose, [Part(self.verb, self.moves, True)], step == self.verb),
            Choice("pass", Pass, is_open=step != self.verb),
            Choice("say", Say, is_open=speaks, is_speech=True),
            Choice("write", say_to, [Part("to", others, False)], step == "mingle", is_speech=True),
            Choice("feel", Say, [Part("state", STATES, False)], is_worded),
        ]

    def admit(self, state: SocietyState, seat: int, act: Act) -> Act:
        if state.step == self.verb:
            return self._move(seat, act)
        if not isinstance(act, Say) or not act.text:
            return Pass()
        if (act.to is None) == (state.step == "mingle"):
            form = "Say(text, to=seat)" if act.to is None else "Say(text) with no recipient"
            raise IllegalActError(f"The step {state.step!r} allows {form}, or Pass().")
        if state.step == "think" and self.terms.thoughts == "states" and act.text not in STATES:
            raise IllegalActError(
                f"A thought is one of {', '.join(STATES)}, not {quote(act.text)}."
            )
        return checked_message(act, seat, self.seats)

    def step(self, state: SocietyState, acts: Mapping[int, Act]) -> tuple[SocietyState, Events]:
        if state.step == self.verb:
            moves = [act.deal if isinstance(act, Propose) else None for act in acts.values()]
            entries = self.settle(state.round, moves)
            entries += [
                Entry("post", state.round, n, None, a.text) for n, a in acts.items() if a.text
            ]
        else:
            entries = list(self._said(state, acts))
        state = self._following(state)._replace(entries=(*state.entries, *entries))
        return state, [*map(_announced, entries), *self._heading(state)]

    def start_payload(self, agents: Sequence[str]) -> dict[str, Any]:
        return {"game": self.name, "rules": self.terms.rules(), "agents": agents}

    def opening(self, state: SocietyState) -> Events:
        return self._heading(state)

    def closing(self, state: SocietyState) -> Events:
        return ()

    def end_payload(self, state: SocietyState) -> dict[str, Any]:
        return {"payoffs": self.payoffs(state)}

    def result(self, state: SocietyState, played: GameResult) -> SocietyResult:
        has_states = self.terms.thoughts == "states"
        return SocietyResult(
            game=self.name,
            agents=played.agents,
            seed=played.seed,
            payoffs=played.payoffs,
            contributions=(),
            states=self.by_round(state, "thought", "text") if has_states else (),
            votes=(),
            winner=None,
            events=played.events,
            **usage((event.kind, event.payload) for event in played.events),
        )

    def own_metrics(self) -> Sequence[FunctionMetric]:
        has_states = self.terms.thoughts == "states"
        return [
            *([self.metric_by_round("state", "states", "text")] if has_states else []),
            event_count("messages", lambda event: event.kind == "message"),
            event_count("void", lambda event: event.kind == "void"),
        ]

    def metric_by_round(self, name: str, field: str, kind: ColumnType) -> FunctionMetric:
        """The columns NAME_SEAT_round_N, from a field of the result that is by round and seat."""
        rounds = [f"round_{number}" for number in range(1, self.terms.rounds + 1)]

        def by_seat(game: Record) -> list[dict[str, Any]]:
            rows = list(zip(rounds, getattr(game.result, field), strict=True))
            seats = range(len(game.result.agents))
            return [{key: row[seat] for key, row in rows if row} for seat in seats]

        return FunctionMetric(by_seat, name, dict.fromkeys(rounds, kind), per_seat=True)

    def by_round(self, state: SocietyState, kind: str, field: str) -> tuple[tuple[Any, ...], ...]:
        """A field of the entries of one kind, by round and seat. None where there is no entry."""
        found = {(e.round, e.author): getattr(e, field) for e in state.entries if e.kind == kind}
        rounds, seats = range(1, self.terms.rounds + 1), range(self.seats)
        return tuple(tuple(found.get((number, seat)) for seat in seats) for number in rounds)

    def _move(self, seat: int, act: Act) -> Act:
        if isinstance(act, Propose):
            if act.deal not in self.moves:
                raise IllegalActError(f"Seat {seat} cannot {self.verb} {quote(act.deal)}.")
            return Propose(self.moves[self.moves.index(act.deal)])
        if isinstance(act, Withdraw | Pass):
            return self.withdrawal() if isinstance(act, Withdraw) else Pass()
        raise IllegalActError(f"Seat {seat} is to {self.verb} by Propose(move), not {quote(act)}.")

    def _said(self, state: SocietyState, acts: Mapping[int, Act]) -> Iterator[Entry]:
        for seat, act in acts.items():
            if isinstance(act, Say):
                audience = (seat,) if state.step == "think" else None
                hearers = audience if act.to is None else (seat, act.to)
                yield Entry(
                    _ENTRY_OF_STEP[state.step], state.round, seat, hearers, act.text, act.to
                )

    def _following(self, state: SocietyState) -> SocietyState:
        if state.step in ("think", "mingle"):
            if state.exchange < self.terms.exchanges:
                return state._replace(step="mingle", exchange=state.exchange + 1)
            return state._replace(step="post", exchange=0)
        if state.step == "post" and self.is_moving_round(state.round):
            return state._replace(step=self.verb)
        if state.round < self.terms.rounds:
            return state._replace(round=state.round + 1, step="think")
        return state._replace(step="")

    def _heading(self, state: SocietyState) -> list[Announcement]:
        payload = {"round": state.round, "step": step_name(state.step, state.exchange)}
        return [Announcement("step", payload, is_heading=True)] if state.step else []


def _announced(entry: Entry) -> Announcement:
    fields = {key: getattr(entry, key) for key in ("text", "recipient", "amount", "payoff")}
    payload = {"round": entry.round} | {k: v for k, v in fields.items() if v not in (None, "")}
    act: Act = Say(entry.text, entry.recipient)
    if entry.kind in ("contribution", "vote"):
        act = Propose(entry.text or entry.amount)
    return Announcement(entry.kind, payload, entry.author, entry.audience, act)
