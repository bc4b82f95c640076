"""What a person may play, and the games under way. A request can only choose from the lists."""

import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import Any

from accord.api.dealing import worth_playing
from accord.api.names import (
    DOMAINS,
    GAMES,
    NEGOTIATORS,
    is_game,
    is_path,
    load,
    uses_model,
    with_voice,
)
from accord.api.playing import rules_of
from accord.core.capabilities import Factored
from accord.core.errors import InputError, check_choice
from accord.core.negotiator import Negotiator
from accord.core.rules import Rules
from accord.core.seating import Agent, check_protocol, view_for
from accord.core.specs import name_of
from accord.games.stages import Staged
from accord.rendering.narration import Narrator
from accord.studies.games import PERSON
from accord.studies.plan import trial_seed
from accord.talk.consulting import Consultant
from accord.web.catalogue import CATALOGUE, Entry
from accord.web.folders import within
from accord.web.live_game import LiveGame, Seating
from accord.web.requests import Opening

MOST_OPEN_GAMES = 32

_VARIANTS = ("tom:order=1", "tom:order=2", "tom:order=0")
"""Offered in place of their bare name."""


class Lobby:
    def __init__(
        self,
        games: Path,
        home: Path,
        domains: Sequence[str],
        agents: Sequence[str],
        seed: int | None,
        model: str | None = None,
    ) -> None:
        """A `model` helps to understand what a person types."""
        self._games, self._home, self._own_agents, self._model = games, home, agents, model
        first = secrets.randbits(60) if seed is None else seed
        self._seeds = map(partial(trial_seed, first), count())
        self._live: dict[str, LiveGame] = {}
        self._details: dict[str, dict[str, Any]] = {}
        self._lock = threading.Lock()
        self._own_entries = {
            str(home / each) if is_path(each) else each: self._entry(each) for each in domains
        }
        for each in agents:
            NEGOTIATORS.build(each)
        if model is not None:
            Consultant(model, ())

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By spec: those that the command named, then the plug-ins', then Accord's own."""
        entries = dict(self._own_entries)
        for registry in (GAMES, DOMAINS):
            for name in registry.targets():
                if name not in entries and name not in registry.built_in:
                    with suppress(InputError):  # One that needs parameters comes by --domain.
                        entries[name] = self._entry(name)
        return entries | CATALOGUE

    def details(self, game: str) -> dict[str, Any]:
        """Its seats, and the agents that can take them."""
        check_choice("domain", game, list(self.entries))
        if game not in self._details:
            with within(self._home):
                self._details[game] = self._new_details(game)
        return self._details[game]

    def open(self, opening: Opening) -> str:
        game, agents, seat = opening.domain, opening.agent, opening.seat
        details = self.details(game)
        seats = len(details["roles"])
        if seat not in range(seats):
            raise InputError(f"That game has no seat {seat}.")
        seated = [agents] * (seats - 1) if isinstance(agents, str) else list(agents)
        if len(seated) != seats - 1:
            raise InputError(f"That game needs {seats - 1} opponents, not {len(seated)}.")
        for agent in seated:
            check_choice("agent", agent, details["agents"])
        if opening.voice and details["has_voices"]:
            seated = [with_voice(agent, opening.voice) for agent in seated]
        seated.insert(seat, PERSON)
        limit = opening.rounds if details["has_rounds"] else None
        title = self.entries[game].title if game in CATALOGUE or is_path(game) else ""
        seating = Seating(game, seated, limit, title, opening.guided, self._model)
        live = LiveGame(seating, worth_playing(game, self._seeds), self._games, self._home)
        token = secrets.token_urlsafe(12)
        with self._lock:
            self._live[token] = live
            if len(self._live) > MOST_OPEN_GAMES:
                self._live.pop(next(iter(self._live)))
        return token

    def game(self, token: str) -> LiveGame:
        with self._lock:
            if token not in self._live:
                raise InputError("That game is no longer open. Start a new one.")
            self._live[token] = self._live.pop(token)  # The one left longest goes first.
            return self._live[token]

    def open_games(self) -> list[dict[str, Any]]:
        """The one that was last touched comes first."""
        with self._lock:
            live = list(self._live.items())[::-1]
        return [{"token": token, **game.heading()} for token, game in live if not game.is_stored]

    def _entry(self, game: str) -> Entry:
        """Raises InputError unless a person can play it."""
        with within(self._home):
            rules = rules_of(game, [], 0)
        if type(rules).choices is Rules.choices:
            raise InputError(f"--domain {game}: a person can play only rules that have `choices`.")
        narrator = Narrator(rules)
        title = narrator.title or game
        if is_path(game):
            title = Path(game).name or game
        elif title != game and ":" in game:
            title = f"{title} ({game})"
        return Entry(title, narrator.rules_in_words or _plainly(narrator, rules.seats))

    def _new_details(self, game: str) -> dict[str, Any]:
        has_own_rules = is_game(game)
        subject = GAMES.build(game, 0) if has_own_rules else load(game)
        rules = rules_of(subject, [], 0)
        presentations = Narrator(rules).presentations
        roles = next(filter(None, (each.roles() for each in presentations)), [""] * rules.seats)
        usual = [spec for each in presentations for spec in each.usual_agents()] or ["bayes"]
        varied = set(map(name_of, _VARIANTS))
        registered = (name for name in NEGOTIATORS.targets() if name not in varied)
        fitting = []
        for spec in dict.fromkeys((*self._own_agents, *usual, *_VARIANTS, *registered)):
            with suppress(InputError):  # It does not fit, or needs parameters, as --agent gives.
                if negotiator := self._offered(spec):
                    _check_fit(Agent(spec, negotiator), subject, rules.seats)
                    fitting.append(spec)
        built_in = (spec for spec in fitting if name_of(spec) in NEGOTIATORS.built_in)
        return {
            "roles": list(roles),
            "agents": fitting,
            "summaries": {spec: NEGOTIATORS.summary(name_of(spec)) for spec in built_in},
            "has_rounds": not has_own_rules or isinstance(rules, Staged),
            "has_voices": not has_own_rules or isinstance(rules, Staged),
        }

    def _offered(self, spec: str) -> Negotiator | None:
        """A model may be downloaded or paid for, so only --agent offers one that calls it."""
        if spec in self._own_agents:
            return NEGOTIATORS.build(spec)
        if uses_model(spec):
            return None
        negotiator = NEGOTIATORS.build(spec)
        return None if negotiator.uses_model else negotiator


def _plainly(narrator: Narrator, seats: int) -> str:
    """Of a game that does not describe itself."""
    view = narrator.domain and narrator.domain.view(0)
    if not isinstance(view, Factored):
        return f"A game for {seats} seats."
    names = shorten(", ".join(part.name for part in view.parts), 160, placeholder=" and more")
    return f"{seats} seats must agree on {names}."


def _check_fit(agent: Agent, game: Any, seats: int) -> None:
    """By the tests that precede the first move, without starting the negotiator."""
    assert agent.negotiator
    rules = rules_of(game, [agent] * seats, 0)
    state = rules.initial(0)
    if isinstance(rules, Staged):
        if state.current is None:
            return
        _, rules, state = state.current
    check_protocol(agent, rules.name)
    for seat in range(rules.seats):
        context = rules.context(state, seat, 0, lambda kind, payload: None)
        view_for(agent.name, agent.negotiator, rules.view(state, seat), rules.name, context.seats)
