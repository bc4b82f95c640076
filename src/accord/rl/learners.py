"""A game whose open seats act by numbers: all that the two environments share."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from accord.api.names import AgentLike, as_agents, runs_users_code
from accord.api.playing import GameLike, rules_of
from accord.core.acts import Act
from accord.core.errors import AccordError, IllegalActError
from accord.core.rules import Announcement, Move, Rules
from accord.core.seating import Agent
from accord.core.seeds import SeededGlobals, derive_seed
from accord.games.episode import Episode
from accord.games.protocol import Protocol
from accord.games.stages import Staged, StageStart
from accord.rl.encoding import WAIT, Encoder, Encoding, Mask, Observation, Offers, checked_action

_LEAST_DRAWN_SEED = 2**32
"""Smaller seeds are never drawn, so they stay unseen for an evaluation."""


@dataclass(frozen=True)
class Setting:
    """What every episode of an environment has in common."""

    game: GameLike
    agents: Sequence[AgentLike] | None
    """None if every seat is a learner's."""
    rounds: int | None
    offer_cost: float | None
    protocol: str | Protocol | None
    offers: Offers

    def rules(self, agents: list[Agent], seed: int) -> Rules[Any]:
        return rules_of(self.game, agents, seed, self.rounds, self.offer_cost, self.protocol)


class _EncodedEpisode(Episode):
    """It tells an encoder in each open seat just what a negotiator there would be told."""

    def __init__(
        self,
        rules: Rules[Any],
        agents: Sequence[Agent],
        seed: int,
        generators: SeededGlobals | None,
        encoding: Encoding,
    ) -> None:
        self._encoding, self._is_opening = encoding, True
        self._open = [seat for seat, agent in enumerate(agents) if agent.negotiator is None]
        self.encoders: dict[int, Encoder] = {}
        """By their seats in the game, of those that are in the stage under way."""
        super().__init__(rules, agents, seed, generators)

    def _follow(self, state: Any, events: Sequence[Any]) -> None:
        if self._is_opening and not isinstance(self.rules, Staged):
            self._seat_encoders(self.rules, state, range(self.rules.seats), self.seed)
        self._is_opening = False
        for event in events:
            if type(event) is StageStart:
                stage, protocol, inner = event
                self._seat_encoders(protocol, inner, stage.seats[: protocol.seats], stage.seed)
            elif isinstance(event, Move):
                self._tell(event)
            elif isinstance(event, Announcement) and event.act and event.actor is not None:
                self._tell(Move(event.actor, event.act, event.audience))
        super()._follow(state, events)

    def _seat_encoders(
        self, rules: Rules[Any], state: Any, seats: Sequence[int], seed: int
    ) -> None:
        self._stage_rules, self._stage_seats, self.encoders = rules, seats, {}
        for inner, seat in enumerate(seats):
            if seat in self._open:
                context = rules.context(state, inner, derive_seed(seed, "seat", inner), _unheard)
                self.encoders[seat] = Encoder(self._encoding, rules.view(state, inner), context)

    def _tell(self, move: Move) -> None:
        for seat, encoder in self.encoders.items():
            inner = self._stage_seats.index(seat)
            if move.audience is None or inner in move.audience:
                encoder.hear(*self._stage_rules.heard(inner, move)[:2])


def _unheard(kind: str, payload: Any) -> None:
    """An encoder records no events."""


class Learners:
    """Plays one episode after another, and stops wherever a learner has something to choose."""

    def __init__(self, setting: Setting) -> None:
        """Whatever cannot be played is refused here, before any training starts."""
        self._setting = setting
        with SeededGlobals(0):
            rules = setting.rules(as_agents(setting.agents or ()), 0)
            self.encoding = Encoding(rules, setting.offers)
        self.agents = setting.agents or [None] * rules.seats
        self._runs_users_code = runs_users_code(setting.game, self.agents)
        self.seat: int | None = None
        """The one that is to choose."""
        self.reset(0)
        self._episode: _EncodedEpisode | None = None

    @property
    def episode(self) -> _EncodedEpisode:
        if self._episode is None:
            raise AccordError("The environment has no game under way. Call reset() first.")
        return self._episode

    @property
    def has_failed(self) -> bool:
        return self._episode is None

    def reset(self, seed: int) -> None:
        """The game of `accord.start` with this seed."""
        self._episode = None
        generators = SeededGlobals(seed) if self._runs_users_code else None
        with generators or nullcontext():
            agents = as_agents(self.agents)
            rules = self._setting.rules(agents, seed)
            self._episode = _EncodedEpisode(rules, agents, seed, generators, self.encoding)
        self._play_on()

    def observe(self, seat: int) -> tuple[Observation, Mask]:
        encoder = self.episode.encoders.get(seat)
        if self.seat is None or encoder is None:
            return self.encoding.idle()
        return encoder.observe(self.episode.turn(seat))

    def step(self, action: Any) -> None:
        """If the game ended before any learner had a choice, the one open action is to wait."""
        episode = self.episode
        if self.seat is None:
            checked_action(self.encoding, action, [WAIT])
        elif (act := episode.encoders[self.seat].take(action)) is not None:
            try:
                episode.submit(self.seat, act)
                self._play_on()
            except BaseException:
                self._episode = None  # A failure ends the game, and is worth no reward.
                raise

    def outcome(self, seat: int) -> tuple[float, dict[str, Any]]:
        """The reward and the info at the end."""
        payoffs = self.episode.payoffs
        return (0.0, {"void": True}) if payoffs is None else (float(payoffs[seat]), {})

    def transcript(self) -> str:
        """With every seat's private events."""
        return "\n".join(
            f"{'rules' if each.actor is None else f'seat {each.actor}'}: {each.kind} {each.payload}"
            for each in self.episode.events
        )

    def _play_on(self) -> None:
        episode, self.seat = self.episode.play(), None
        while episode.pending:
            seat = episode.pending[0]
            encoder, allows = self.episode.encoders[seat], partial(_allows, episode, seat)
            silence = encoder.begin(episode.turn(seat), episode.choices(seat), allows)
            if silence is None:
                self.seat = seat
                return
            episode.submit(seat, silence)


def drawn_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(_LEAST_DRAWN_SEED, 2**63))


def _allows(episode: Episode, seat: int, act: Act) -> bool:
    try:
        episode.check(seat, act)
    except IllegalActError:
        return False
    return True
