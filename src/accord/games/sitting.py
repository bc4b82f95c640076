"""The negotiators and the log of one game, or of one stage in a game of several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from accord.core.acts import Act, Say
from accord.core.clock import Clock
from accord.core.domain import View
from accord.core.errors import InputError
from accord.core.events import EventLog, to_json
from accord.core.finite import check_view_numbers
from accord.core.isolation import Isolated
from accord.core.negotiator import Negotiator
from accord.core.origins import is_built_in
from accord.core.rules import Announcement, GameResult, Move, Rules
from accord.core.seating import Agent, check_protocol, view_for
from accord.core.seeds import derive_seed
from accord.games.protocol import Protocol, checked_message, message_of

_RESERVED_KINDS = frozenset(
    ("start", "propose", "accept", "reject", "inform", "say", "withdraw", "failure", "end")
)


class Sitting:
    """Its seats are numbered as its rules number them. `seats` gives their numbers in the game."""

    def __init__(
        self,
        rules: Rules[Any],
        agents: Sequence[Agent],
        seats: Sequence[int],
        seed: int,
        clock: Clock | None = None,
    ) -> None:
        self.rules, self.agents, self.seats, self.seed = rules, agents, seats, seed
        self.log, self._clock = EventLog(), clock
        terms = rules.start_payload([agent.name for agent in agents])
        if clock:
            terms = {**terms, "time_limit": clock.limit}
        self._latest = self.log.record("start", terms)
        self._is_over = False
        self.negotiators: dict[int, Negotiator] = {}
        """Those that act, by their seats in the game."""
        self._listeners: list[tuple[int, Callable[[int, Act], None]]] = []
        self._held: list[tuple[int, str, Any]] | None = None
        self._answers: dict[int, str] | None = None
        """By seat, while a message is being heard."""

    def seat_negotiators(self, state: Any) -> None:
        """Makes every check that can precede the first move."""
        rules = self.rules
        for seat, agent in enumerate(self.agents):
            if (negotiator := agent.negotiator) is None:
                continue
            check_protocol(agent, rules.name)
            view, seed = rules.view(state, seat), derive_seed(self.seed, "seat", seat)
            context = rules.context(state, seat, seed, partial(self._emit, seat))
            if self._clock:
                context = replace(context, clock=self._clock)
            game = rules.domain.name if isinstance(rules, Protocol) else rules.name
            view = view_for(agent.name, negotiator, view, game, context.seats)
            if isinstance(view, View) and not is_built_in(view):
                check_view_numbers(view, seat, game)
            listens = getattr(negotiator.observe, "__func__", None) is not Negotiator.observe
            if listens and isinstance(rules, Protocol):
                answer = partial(self._answer, seat)
                context = replace(context, answer=answer, may_answer=self._may_answer)
            if not is_built_in(negotiator):
                negotiator = Isolated(negotiator)
            try:
                negotiator.start(view, context)
            except InputError:
                raise  # A refusal, which says what to change.
            except Exception as error:
                self.record_failure(seat, error)
                raise
            if not agent.only_listens:
                self.negotiators[self.seats[seat]] = negotiator
            # A built-in may know, once it has started, that it has no use for what others do.
            if listens and getattr(negotiator, "listens", True):
                is_retold = type(rules).heard is not Rules.heard
                hear = partial(self._retell, seat, negotiator) if is_retold else negotiator.observe
                self._listeners.append((seat, hear))

    def record_move(self, move: Move) -> None:
        actor, act, audience = move
        self._latest = self.log.record_act(act, actor, self._latest, audience)
        if type(act) is Say:
            self._tell_message(actor, act, audience)
        elif self._listeners:
            self._tell(actor, act, audience)

    def announce(self, event: Announcement) -> None:
        actor, audience = event.actor, event.audience
        parent = 0 if event.is_heading else self._latest
        number = self.log.record(
            event.kind, event.payload, actor=actor, audience=audience, parent=parent
        )
        self._latest = number if event.is_heading else self._latest
        if event.act is not None and actor is not None:
            self._tell(actor, event.act, audience)

    def record_failure(self, seat: int, error: Exception) -> None:
        self.release_events()
        failure = {"error": type(error).__name__, "message": str(error)}
        self.log.record("failure", failure, actor=seat, parent=self._latest)
        when = f" after {len(self.log.offers())} offers" * isinstance(self.rules, Protocol)
        error.add_note(f"Seat {self.seats[seat]} ({self.agents[seat].name}) failed{when}.")

    def finish(self, state: Any, negotiations: Sequence[Any] = ()) -> GameResult:
        rules = self.rules
        for event in rules.closing(state):
            self.record_move(event) if isinstance(event, Move) else self.announce(event)
        self.log.record("end", rules.end_payload(state), parent=self._latest)
        self._is_over = True
        payoffs, names = rules.payoffs(state), tuple(agent.name for agent in self.agents)
        payoffs = None if payoffs is None else tuple(payoffs)
        return GameResult(rules.name, names, self.seed, payoffs, self.log, tuple(negotiations))

    def hold_events(self) -> None:
        """While seats think at once, so that the log does not depend on who finishes first."""
        self._held = []

    def release_events(self) -> None:
        held, self._held = self._held or [], None
        for each in sorted(held, key=lambda each: each[0]):
            self._emit(*each)

    def _tell(self, actor: int, act: Act, audience: tuple[int, ...] | None) -> None:
        try:
            for seat, hear in self._listeners:
                if audience is None or seat in audience:
                    hear(actor, act)
        except Exception as error:
            self.record_failure(seat, error)
            raise

    def _tell_message(self, actor: int, act: Say, audience: tuple[int, ...] | None) -> None:
        """Answers follow once all have heard it. They take no turn, and get no answer."""
        self._answers = answers = dict[int, str]()
        self._tell(actor, act, audience)
        self._answers, asked = None, self._latest
        for seat, text in answers.items():
            if seat != actor:
                _, answer, hearers = message_of(seat, Say(text, actor if audience else None))
                self._latest = self.log.record_act(answer, seat, asked, hearers)
                self._tell(seat, answer, hearers)

    def _may_answer(self) -> bool:
        return self._answers is not None

    def _answer(self, seat: int, text: str) -> None:
        if self._answers is not None:
            self._answers[seat] = checked_message(Say(text), seat, self.rules.seats).text

    def _retell(self, seat: int, negotiator: Negotiator, actor: int, act: Act) -> None:
        negotiator.observe(*self.rules.heard(seat, Move(actor, act))[:2])

    def _emit(self, seat: int, kind: str, payload: Mapping[str, Any]) -> None:
        if not kind or kind in _RESERVED_KINDS or kind in self.rules.event_kinds:
            raise ValueError(f"Only the protocol records {kind!r} events. Choose another kind.")
        if self._is_over:
            raise ValueError("This context's game is over. Use the one that `start` gave last.")
        if self._held is None:
            self.log.record(kind, payload, actor=seat, audience=(seat,), parent=self._latest)
        else:
            self._held.append((seat, kind, to_json(payload)))
