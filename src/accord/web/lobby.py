"""What a person may play, and the games under way. A request can only choose from the lists."""

import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from accord.api.names import DOMAINS, GAMES, NEGOTIATORS, is_game, is_path, load, uses_model
from accord.api.playing import rules_of
from accord.core.errors import InputError, check_choice
from accord.core.negotiator import Negotiator
from accord.core.rules import Rules
from accord.core.seating import Agent, check_protocol, view_for
from accord.core.specs import name_of
from accord.games.mediation import mediate
from accord.games.stages import Staged
from accord.rendering.narration import Narrator
from accord.studies.games import PERSON
from accord.studies.plan import trial_seed
from accord.web.folders import within
from accord.web.live_game import LiveGame, Seating

MOST_OPEN_GAMES = 32

_REDEALT = {
    "energy-trails:boards=2": "Energy Trails, on two boards",
    "energy-trails": "Energy Trails, on four boards",
    "colored-trails": "Colored Trails",
    "casino": "Campsite: how many packages does the first camper get?",
}
"""Many of their draws have no deal that gains both seats anything, and are drawn again."""
_ON_OFFER = _REDEALT | {
    "linear": "Issues with random weights",
    "one-shot": "Colored Trails, with one sealed offer",
    "queue-stack-game": "Queue-Stack",
    "prisoners-dilemma": "Prisoner's dilemma",
    "centipede": "Centipede",
    "dollar-auction": "Dollar auction",
    "public-goods": "Public goods",
    "voting": "Voting",
}
"""Titled here, so that the list comes without loading them all."""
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
    ) -> None:
        self._games, self._home, self._own_agents = games, home, agents
        self._seed, self._numbers = secrets.randbits(60) if seed is None else seed, count()
        self._live: dict[str, LiveGame] = {}
        self._details: dict[str, dict[str, Any]] = {}
        self._lock = threading.Lock()
        self._own_titles = {
            str(home / each) if is_path(each) else each: self._title(each) for each in domains
        }
        for each in agents:
            NEGOTIATORS.build(each)

    @cached_property
    def titles(self) -> dict[str, str]:
        """By spec: those that the command named, then the plug-ins', then Accord's own."""
        titles = dict(self._own_titles)
        for registry in (GAMES, DOMAINS):
            for name in registry.targets():
                if name not in titles and name not in registry.built_in:
                    with suppress(InputError):  # One that needs parameters comes by --domain.
                        titles[name] = self._title(name)
        return titles | {name: title for name, title in _ON_OFFER.items() if name not in titles}

    def details(self, game: str) -> dict[str, Any]:
        """Its seats, and the agents that can take them."""
        check_choice("domain", game, list(self.titles))
        if game not in self._details:
            with within(self._home):
                self._details[game] = self._new_details(game)
        return self._details[game]

    def open(self, game: str, agents: str | Sequence[str], seat: int, rounds: int) -> str:
        """One agent takes all the other seats, and several take one each."""
        details = self.details(game)
        seats = len(details["roles"])
        if seat not in range(seats):
            raise InputError(f"That game has no seat {seat}.")
        seated = [agents] * (seats - 1) if isinstance(agents, str) else list(agents)
        if len(seated) != seats - 1:
            raise InputError(f"That game needs {seats - 1} opponents, not {len(seated)}.")
        for agent in seated:
            check_choice("agent", agent, details["agents"])
        seated.insert(seat, PERSON)
        limit = rounds if details["has_rounds"] else None
        seating = Seating(game, seated, limit, _ON_OFFER.get(game, ""))
        live = LiveGame(seating, self._worth_playing(game), self._games, self._home)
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

    def _title(self, game: str) -> str:
        """Raises InputError unless a person can play it."""
        with within(self._home):
            rules = rules_of(game, [], 0)
        if type(rules).choices is Rules.choices:
            raise InputError(f"--domain {game}: a person can play only rules that have `choices`.")
        if is_path(game):
            return Path(game).name or game
        title = Narrator(rules).title or game
        return title if title == game or ":" not in game else f"{title} ({game})"

    def _new_details(self, game: str) -> dict[str, Any]:
        has_own_rules = is_game(game)
        subject = GAMES.build(game, 0) if has_own_rules else load(game)
        rules = rules_of(subject, [], 0)
        presentations = Narrator(rules).presentations
        roles = next(filter(None, (each.roles() for each in presentations)), [""] * rules.seats)
        usual = [spec for each in presentations for spec in each.usual_agents()]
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
        }

    def _offered(self, spec: str) -> Negotiator | None:
        """A model may be downloaded or paid for, so only --agent offers one that calls it."""
        if spec in self._own_agents:
            return NEGOTIATORS.build(spec)
        if uses_model(spec):
            return None
        negotiator = NEGOTIATORS.build(spec)
        return None if negotiator.uses_model else negotiator

    def _worth_playing(self, game: str) -> int:
        """A seed."""
        while True:
            seed = trial_seed(self._seed, next(self._numbers))
            best = mediate(load(game, seed)) if game in _REDEALT else None
            if best is None or min(best.gains) > 0:
                return seed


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
