"""What planning a study must know of its specs: which trial plays each, and which call models.

Each is asked of the class that it names. A user's class is asked in a worker, since the process
that runs a study imports none of their code.
"""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accord.api.names import DOMAINS, GAMES, NEGOTIATORS, is_game, is_path, uses_model
from accord.core.errors import InputError
from accord.core.registry import Registry
from accord.core.specs import name_of, parse_spec
from accord.core.trial import ColumnType, Record, Trial
from accord.language.policy import ModelPolicy
from accord.studies.execution.messages import Task
from accord.studies.execution.sandbox import Sandbox

SURVEY = "a study's specs"
"""The name under which a worker finds the SurveyTrial."""


@dataclass(frozen=True)
class Survey:
    games: Collection[str]
    """The specs of a user's or a plug-in's Rules."""
    uses_models: bool

    def trial_of(self, domain: str) -> str:
        if name_of(domain) in GAMES.built_in:
            return str(getattr(GAMES.factory(name_of(domain)), "trial", "game"))
        return "game" if domain in self.games else "negotiation"


def survey(domains: Collection[str], agents: Collection[str], folder: Path) -> Survey:
    """A spec that cannot be loaded counts as nothing special. Its trial's check says why."""
    foreign = {
        "domains": [text for text in domains if _is_foreign(text, DOMAINS, GAMES)],
        "agents": [text for text in agents if _is_foreign(text, NEGOTIATORS)],
    }
    found: dict[str, Any] = {"games": [], "uses_models": False}
    if any(foreign.values()):
        offline = {"policy": ModelPolicy(offline=True).model_dump(mode="json"), "meter": None}
        task = Task(SURVEY, foreign, [str(folder), str(Path.cwd())], 60, False, offline)
        with closing(Sandbox()) as sandbox:
            found = sandbox.describe(task, 0).version
    built_in = (text for text in agents if name_of(text) in NEGOTIATORS.built_in)
    return Survey(set(found["games"]), found["uses_models"] or any(map(uses_model, built_in)))


class SurveyTrial(Trial):
    """Its version is the answer, and it has nothing to run."""

    def version(self) -> dict[str, Any]:
        games, uses_models = [], False
        for text in self.config["domains"]:
            with suppress(Exception, SystemExit):
                games += [text] * (not is_path(text) and is_game(text))
        for text in self.config["agents"]:
            with suppress(Exception, SystemExit):
                uses_models |= uses_model(text)
        return {"games": games, "uses_models": uses_models}

    def columns(self) -> dict[str, ColumnType]:
        return {}

    def run(self, seed: int) -> Iterator[Record]:
        return iter(())


def _is_foreign(text: str, *registries: Registry[Any]) -> bool:
    try:
        return all(name_of(text) not in each.built_in for each in registries) and any(
            each.module_of(parse_spec(text).name) for each in registries
        )
    except InputError:  # It is a path, or its trial's check will say what is wrong with it.
        return False
