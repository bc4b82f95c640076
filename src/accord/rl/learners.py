"""A game whose open seats act by numbers: all that the two environments share."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from accord.api.names import AgentLike, as_agents, globals_seed, runs_users_code
from accord.api.playing import GameLike, rules_of
from accord.core.acts import Act
from accord.core.errors import AccordError, IllegalActError
from accord.core.negotiator import Context, Negotiator
from accord.core.rules import Rules
from accord.core.seating import Agent
from accord.core.seeds import SeededGlobals
from accord.games.episode import Episode
from accord.games.protocol import Protocol
from accord.games.stages import Staged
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


class _Listener(Negotiator):
    """Tells the encoder of an open seat just what a negotiator there would be told."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding

    def start(self, view: Any, context: Context) -> None:
        self.encoder = Encoder(self._encoding, view, context)

    def observe(self, seat: int, act: Act) -> None:
        self.encoder.hear(seat, act)

    def act(self, turn: Any) -> Act:
        raise AssertionError("A learner's acts are submitted.")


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
        # That game is dropped, so that a new environment can be pickled for a worker.
        self._listeners: dict[int, _Listener] = {}
        self._episode: Episode | None = None

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise AccordError("The environment has no game under way. Call reset() first.")
        return self._episode

    @property
    def has_failed(self) -> bool:
        return self._episode is None

    def reset(self, seed: int) -> None:
        """The game of `accord.start` with this seed."""
        self._episode = None
        own_seed = globals_seed(self._setting.game, seed)
        generators = SeededGlobals(own_seed) if self._runs_users_code else None
        with generators or nullcontext():
            agents = as_agents(self.agents)
            rules = self._setting.rules(agents, seed)
            self._listeners = {}
            for seat, agent in enumerate(agents):
                if agent.negotiator is None:
                    listener = self._listeners[seat] = _Listener(self.encoding)
                    agents[seat] = Agent(agent.name, listener, only_listens=True)
            self._episode = Episode(rules, agents, seed, generators)
        self._play_on()

    def observe(self, seat: int) -> tuple[Observation, Mask]:
        episode = self.episode
        is_between_stages = isinstance(episode.rules, Staged) and episode.turn(seat) is None
        if self.seat is None or is_between_stages:
            return self.encoding.idle()
        return self._listeners[seat].encoder.observe(episode.turn(seat))

    def step(self, action: Any) -> None:
        """If the game ended before any learner had a choice, the one open action is to wait."""
        episode = self.episode
        if self.seat is None:
            checked_action(self.encoding, action, [WAIT])
        elif (act := self._listeners[self.seat].encoder.take(action)) is not None:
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
            encoder, allows = self._listeners[seat].encoder, partial(_allows, episode, seat)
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
