"""The trial of any game with its own rules: one game, or a series in which the agents learn."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from accord.agents.tracking import Readings, TrackedResult, Tracker
from accord.api.names import GAMES, NEGOTIATORS, as_agent, globals_seed, is_model, uses_model
from accord.api.playing import negotiate, set_up
from accord.core.errors import InputError
from accord.core.metric import FunctionMetric, columns_of, values_of
from accord.core.registry import Registry
from accord.core.rules import Rules
from accord.core.seating import Agent
from accord.core.seeds import seed_globals
from accord.core.specs import parse_spec
from accord.core.trial import ColumnType, Record, Trial
from accord.games.episode import Episode, play_side_by_side
from accord.games.protocol import PROTOCOLS
from accord.games.result import Result
from accord.studies import metrics
from accord.studies.model_readings import LazyReadings, TrackedReplay
from accord.studies.plan import game_seed
from accord.studies.sources import Sources, digest

VERSION = 1
"""Raise it with any change to the rules or to a metric. A changed agent raises its `version`."""
SOCIETY_VERSION = 1
"""Raise it with any change to the societies' rules or to a scripted player."""
TALK_VERSION = 2
"""Raise it with any change to what a model is told in a society, or to how its words are read."""

PERSON = "person"
"""In place of a spec, in the seat that a person took."""

_SIDE_BY_SIDE = 4


class GameTrial(Trial):
    """Its config has a `domain`, which here is the game's spec, `agents` and a count of `games`.

    Any `rounds`, `offer_cost` and `protocol` are those of each negotiation.
    """

    @property
    def game(self) -> str:
        return str(self.config["domain"])

    @property
    def agents(self) -> list[str]:
        return list(self.config["agents"])

    @property
    def negotiators(self) -> list[str]:
        """The agents that are specs."""
        return self.agents

    def specs(self) -> list[tuple[Registry[Any], str]]:
        protocol = self.config.get("protocol")
        return [
            *self._game_specs(),
            *((NEGOTIATORS, agent) for agent in self.negotiators),
            *([(PROTOCOLS, protocol)] if protocol else []),
        ]

    def domain_spec(self) -> str:
        return self.game

    def version(self) -> dict[str, Any]:
        """Files and users' code count by their content, and a class may have a `version`."""
        factories = self._sources.factories
        return {
            "Accord's rules": VERSION,
            **{name: str(self._version_of(each)) for name, each in factories.items()},
            **self._game_version(),
            **self._sources.version(),
        }

    def edited_at(self) -> float:
        return self._sources.code.edited_at()

    def columns(self) -> dict[str, ColumnType]:
        return {"game": "int", **columns_of([metrics.payoff, *self._metrics], len(self.agents))}

    def record(self, episode: Episode, number: int = 0) -> Record:
        """Of the finished game with that number in the series."""
        values = values_of([metrics.payoff], Record({}, episode.log, episode.summary))
        values |= values_of(self._metrics, Record({}, episode.log, episode.result))
        return Record({"game": number, **values}, episode.log, episode.result)

    def warm_up(self) -> None:
        for kind in self._kinds:
            _play_once(tuple(getattr(kind, "warm_up_games", ())))

    def check(self, seed: int) -> None:
        with self._naming_the_cell():
            self._set_up(self._seated(), seed)

    def run(self, seed: int) -> Iterator[Record]:
        replay = self._replay(seed)
        seed_globals(replay.seed)
        seated = self._seated()
        for number in range(self.config["games"]):
            own_seed = game_seed(seed, number)
            try:
                episode = self._set_up(seated, own_seed).play()
            except Exception as error:
                if number:
                    error.add_note(f"In game {number} of the series, whose seed is {own_seed}.")
                raise
            yield self._with_readings(self.record(episode, number), replay, seated)

    def _with_readings(
        self, record: Record, replay: TrackedReplay, agents: Sequence[Agent] | None = None
    ) -> Record:
        """So that a metric can ask about a negotiation's opponent models."""
        if type(result := record.result) is not Result or not self.is_repeatable:
            return record
        readings = LazyReadings(result, record.metrics["game"], replay, agents)
        return Record(record.metrics, record.events, TrackedResult.of(result, readings))

    def _replay(self, seed: int) -> TrackedReplay:
        return TrackedReplay(partial(self._tracked_games, seed), globals_seed(self.game, seed))

    def _tracked_games(self, seed: int) -> Iterator[tuple[Result, Readings]]:
        seated = self._seated()
        for number in range(self.config["games"]):
            tracker = Tracker()
            episode = self._set_up(seated, game_seed(seed, number), tracker).play()
            yield episode.result, tracker.readings()

    def _version_of(self, factory: Any) -> object:
        return getattr(factory, "version", 1)

    def _game_specs(self) -> list[tuple[Registry[Any], str]]:
        return [(GAMES, self.game)]

    def _game_version(self) -> dict[str, Any]:
        rules = self._rules
        files = {Path(os.path.relpath(file)).as_posix(): digest(str(file)) for file in rules.files}
        return {parse_spec(self.game).name: str(rules.version), **files}

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.specs(), are_nested=True)

    @cached_property
    def _metrics(self) -> Sequence[FunctionMetric]:
        with self._naming_the_cell():
            own = self._rules.with_seats(len(self.agents)).own_metrics()
        return [*own, *metrics.USAGE * self._uses_models]

    @cached_property
    def _rules(self) -> Rules[Any]:
        """Those of one seed, to ask about all."""
        files = map(digest, parse_spec(self.game).parameters.values())
        return _built_rules(self.game, Path.cwd(), *files)

    @cached_property
    def _kinds(self) -> list[Any]:
        """The class or function behind each negotiator."""
        return [NEGOTIATORS.factory(parse_spec(agent).name) for agent in self.negotiators]

    @property
    def _uses_models(self) -> bool:
        return any(map(uses_model, self.negotiators))

    def _seated(self) -> list[Agent]:
        return list(map(as_agent, self.agents))

    def _instance(self, seed: int) -> Any:
        """The rules or the domain of the game with that seed."""
        return GAMES.build(self.game, seed)

    def _set_up(
        self, seated: Sequence[Agent], seed: int, tracker: Tracker | None = None
    ) -> Episode:
        rounds, cost, protocol = map(self.config.get, ("rounds", "offer_cost", "protocol"))
        return set_up(self._instance(seed), seated, seed, rounds, cost, protocol, tracker=tracker)

    @contextmanager
    def _naming_the_cell(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{error} [{' against '.join(self.agents)} on {self.game}]") from None


class SocietyTrial(GameTrial):
    """Independent games of one table, played side by side so that their calls share batches."""

    @property
    def game(self) -> str:
        return str(self.config["society"])

    @property
    def agents(self) -> list[str]:
        return list(self.config["players"])

    def version(self) -> dict[str, Any]:
        talk = {"llm's talk": TALK_VERSION} if any(map(is_model, self.agents)) else {}
        return {"Accord's societies": SOCIETY_VERSION, **talk, **self._sources.version()}

    def run(self, seed: int) -> Iterator[Record]:
        seeds = [game_seed(seed, n) for n in range(self.config["games"])]
        for start in range(0, len(seeds), _SIDE_BY_SIDE):
            some = seeds[start : start + _SIDE_BY_SIDE]
            episodes = [self._set_up(self._seated(), each) for each in some]
            play_side_by_side(episodes)
            for number, episode in enumerate(episodes, start):
                yield self.record(episode, number)

    @cached_property
    def _sources(self) -> Sources:
        return Sources([(NEGOTIATORS, agent) for agent in self.agents])

    @property
    def _uses_models(self) -> bool:
        """Its rows count the calls even where there are none."""
        return True


class PersonGameTrial(GameTrial):
    """A game that a person played in the browser. It is stored like any other, but never run."""

    is_repeatable = False

    @property
    def negotiators(self) -> list[str]:
        return [agent for agent in self.agents if agent != PERSON]

    def run(self, seed: int) -> Iterator[Record]:
        raise InputError("A person's game cannot be run again.")


@lru_cache(maxsize=64)
def _built_rules(text: str, *state: object) -> Rules[Any]:
    return GAMES.build(text)


@cache
def _play_once(games: tuple[tuple[str, str], ...]) -> None:
    for domain, agent in games:
        negotiate(domain, [agent, agent])
