"""The trial of a negotiation study: one game, or a series in which the agents keep learning."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from accord.api.names import DOMAINS, NEGOTIATORS, as_agent, is_path, load, uses_model
from accord.api.playing import negotiate, set_up
from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.core.metric import FunctionMetric, columns_of, values_of
from accord.core.registry import Registry
from accord.core.seating import Agent
from accord.core.specs import parse_spec
from accord.core.trial import ColumnType, Record, Trial
from accord.games.argumentation import Argumentation
from accord.games.episode import Episode
from accord.games.result import Result
from accord.studies import metrics
from accord.studies.plan import game_seed
from accord.studies.sources import Sources, digest, digests

VERSION = 1
"""Raise it with any change to a built-in's rules or to a metric, but not for a speed-up."""

PERSON = "person"
"""In place of a spec, in the seat that a person took."""

_WARM_UP_GAMES = {
    "tom": [("colored-trails", "tom:order=2"), ("energy-trails:boards=1", "tom:order=2")],
    "bayes": [("colored-trails", "bayes"), ("linear", "bayes")],
    "mcns": [("prisoners-dilemma", "mcns")],
}


class NegotiationTrial(Trial):
    """One negotiation, or a series in which the agents keep what they learn."""

    @property
    def negotiators(self) -> list[str]:
        return list(self.config["agents"])

    def version(self) -> dict[str, Any]:
        """Files and users' code count by their content, and a class may have a `version`."""
        factories, domain = self._sources.factories, self.config["domain"]
        return {
            "Accord's rules": VERSION,
            **{name: str(getattr(each, "version", 1)) for name, each in factories.items()},
            **digests([domain] if self._is_file else []),
            **self._sources.version(),
        }

    def edited_at(self) -> float:
        return self._sources.code.edited_at()

    def specs(self) -> list[tuple[Registry[Any], str]]:
        agents = [(NEGOTIATORS, agent) for agent in self.negotiators]
        return agents if self._is_file else [(DOMAINS, self.config["domain"]), *agents]

    def domain_spec(self) -> str:
        return str(self.config["domain"])

    @cached_property
    def _is_file(self) -> bool:
        return is_path(self.config["domain"])

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.specs())

    def columns(self) -> dict[str, ColumnType]:
        return {"game": "int", **columns_of(self._metrics, len(self.config["agents"]))}

    def record(self, result: Result, number: int = 0) -> Record:
        """Of the game with that number in the series."""
        values = values_of(self._metrics, Record({}, result.log, result))
        return Record({"game": number, **values}, result.log, result)

    @cached_property
    def _metrics(self) -> tuple[FunctionMetric, ...]:
        kinds = (NEGOTIATORS.factory(parse_spec(agent).name) for agent in self.negotiators)
        is_argued = self.config.get("protocol") == Argumentation.name or any(
            getattr(kind, "protocol", None) == Argumentation.name for kind in kinds
        )
        uses_models = any(map(uses_model, self.negotiators))
        return metrics.NEGOTIATION + metrics.COMMUNICATION * is_argued + metrics.USAGE * uses_models

    def warm_up(self) -> None:
        for agent in self.config["agents"]:
            _compile_kernels(parse_spec(agent).name.lower())

    def check(self, seed: int) -> None:
        try:
            self._game(self._players(), seed)
        except InputError as error:
            cell = f"{' against '.join(self.config['agents'])} on {self.config['domain']}"
            raise InputError(f"{error} [{cell}]") from None

    def run(self, seed: int) -> Iterator[Record]:
        players = self._players()
        for number in range(self.config["games"]):
            own_seed = game_seed(seed, number)
            try:
                game = self._game(players, own_seed)
                result = game.play().result
            except Exception as error:
                if number:
                    error.add_note(f"In game {number} of the series, whose seed is {own_seed}.")
                raise
            yield self.record(result, number)

    def _players(self) -> list[Agent]:
        return [as_agent(agent) for agent in self.config["agents"]]

    @cached_property
    def _fixed_domain(self) -> Domain[Any] | None:
        """One that is read from files is the same for every seed, so it is solved only once."""
        text = self.config["domain"]
        if is_path(text) or parse_spec(text).name.lower() in ("genius", "gdl"):
            named = [text] if is_path(text) else parse_spec(text).parameters.values()
            return _read_domain(text, Path.cwd(), *map(digest, named))
        return None

    def _game(self, players: list[Agent], seed: int) -> Episode:
        domain = self._fixed_domain or load(self.config["domain"], seed)
        rounds, cost = self.config["rounds"], self.config["offer_cost"]
        return set_up(domain, players, seed, rounds, cost, self.config.get("protocol"))


class PersonTrial(NegotiationTrial):
    """A game that a person played in the browser. It is stored like any other, but never run."""

    is_repeatable = False

    @property
    def negotiators(self) -> list[str]:
        return [agent for agent in self.config["agents"] if agent != PERSON]

    def check(self, seed: int) -> None:
        raise InputError("A person's game is played in the browser, with `accord serve`.")

    def run(self, seed: int) -> Iterator[Record]:
        raise InputError("A person's game cannot be run again.")


@lru_cache(maxsize=1)
def _read_domain(text: str, *state: object) -> Domain[Any]:
    return load(text)


@cache
def _compile_kernels(agent: str) -> None:
    for domain, spec in _WARM_UP_GAMES.get(agent, ()):
        negotiate(domain, [spec, spec])
