"""What a person may play, and the games under way. A request can only choose from the lists."""

import secrets
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from accord.api.names import NEGOTIATORS, is_path, load
from accord.api.playing import refusal
from accord.core.domain import Domain
from accord.core.errors import InputError, check_choice
from accord.core.specs import name_of
from accord.domains.issues.domain import IssueDomain
from accord.domains.trails.game import TrailsGame
from accord.games.mediation import mediate
from accord.studies.plan import trial_seed
from accord.web.folders import within
from accord.web.redaction import public_name
from accord.web.table import Seating, Table

MOST_OPEN_GAMES = 32

_DOMAINS = {
    "energy-trails:boards=2": "Energy Trails, on two boards",
    "energy-trails": "Energy Trails, on four boards",
    "colored-trails": "Colored Trails",
    "casino": "Campsite: how many packages does the first camper get?",
}
_ORDERS = ("tom:order=1", "tom:order=2", "tom:order=0")


class Lobby:
    def __init__(
        self,
        games: Path,
        home: Path,
        domains: Sequence[str],
        agents: Sequence[str],
        seed: int | None,
    ) -> None:
        self._games, self._home = games, home
        own = {
            str(home / each) if is_path(each) else each: Path(each).name or each for each in domains
        }
        self._titles = own | {name: title for name, title in _DOMAINS.items() if name not in own}
        # A bare `llm` would download a model at a click, so it is offered only through --agent.
        others = (name for name in NEGOTIATORS.targets() if name not in ("tom", "llm"))
        self._agents = list(dict.fromkeys((*agents, *_ORDERS, *others)))
        self._seed, self._numbers = secrets.randbits(60) if seed is None else seed, count()
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()
        for each in own:
            _playable(each)
        for each in agents:
            NEGOTIATORS.build(each)

    @cached_property
    def choices(self) -> dict[str, Any]:
        negotiators, summaries = {}, {}
        for agent in self._agents:
            try:
                with within(self._home):
                    negotiators[agent] = NEGOTIATORS.build(agent)
            except InputError:  # A plug-in that needs parameters can be given with --agent.
                continue
            if name_of(agent) in NEGOTIATORS.built_in:
                summaries[agent] = NEGOTIATORS.summary(name_of(agent))
        domains = []
        for name, title in self._titles.items():
            with within(self._home):
                domain = _playable(name)
            fitting = [agent for agent, each in negotiators.items() if not refusal(each, domain)]
            profiles = domain.profiles if isinstance(domain, IssueDomain) else ()
            roles = [profile.name for profile in profiles] or [""] * domain.seats
            domains.append({"name": name, "title": title, "agents": fitting, "roles": roles})
        return {"domains": domains, "summaries": summaries}

    def open(self, domain: str, agent: str, seat: int, rounds: int) -> str:
        check_choice("domain", domain, list(self._titles))
        check_choice("agent", agent, self._agents)
        seating = Seating(domain, _DOMAINS.get(domain) or public_name(domain), agent, seat, rounds)
        table = Table(seating, self._worth_playing(domain), self._games, self._home)
        token = secrets.token_urlsafe(12)
        with self._lock:
            self._tables[token] = table
            if len(self._tables) > MOST_OPEN_GAMES:
                self._tables.pop(next(iter(self._tables)))
        return token

    def _worth_playing(self, domain: str) -> int:
        """A seed. Many random Trails games have no deal that gains both seats anything."""
        while True:
            seed = trial_seed(self._seed, next(self._numbers))
            best = mediate(load(domain, seed)) if domain in _DOMAINS else None
            if best is None or min(best.gains) > 0:
                return seed

    def table(self, token: str) -> Table:
        with self._lock:
            if token not in self._tables:
                raise InputError("That game is no longer open. Start a new one.")
            self._tables[token] = self._tables.pop(token)  # The one left longest goes first.
            return self._tables[token]


def _playable(spec: str) -> Domain[Any]:
    domain = load(spec)
    if not isinstance(domain, TrailsGame | IssueDomain) or domain.seats < 2:
        raise InputError(
            f"--domain {spec}: a person can play Trails games, and issue domains with two or "
            "more profiles."
        )
    return domain
