"""Study files: a grid of domains, pairings and parameters, expanded into a plan."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations, product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from accord.api.names import GAMES, uses_model
from accord.core.errors import InputError, quote, suggest
from accord.core.files import StrPath, read_document
from accord.core.specs import name_of
from accord.core.validation import validate
from accord.studies.grid import (
    MAX_GAMES,
    NOT_EMPTY,
    ONE_OR_MANY,
    Grid,
    Specs,
    check_count,
    fill,
    placeholders,
)
from accord.studies.plan import MODEL_TIMEOUT_SECONDS, Cell, Plan

_NEGOTIATIONS = "accord.studies.negotiations:Negotiations"
_SOCIETIES = "accord.studies.societies:Societies"
_EVALUATION = "accord.studies.questions.trial:Evaluation"


def _seats(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        raise ValueError(
            f'should list an agent for each seat, like ["tom", "tom"], not {quote(value)}'
        )
    return value


_Pairing = Annotated[list[str], Field(min_length=2), BeforeValidator(_seats)]


class Study(Grid):
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)] = 1
    domains: Specs
    pairings: Annotated[list[_Pairing], NOT_EMPTY] | None = None
    agents: Specs | None = None
    seats: Annotated[int, Field(ge=2, le=64)] | None = None
    self_play: bool = True
    rounds: Annotated[list[Annotated[StrictInt, Field(ge=1)]], NOT_EMPTY, ONE_OR_MANY] | None = None
    offer_cost: Annotated[list[Annotated[float, Field(ge=0)]], NOT_EMPTY, ONE_OR_MANY] | None = None
    baseline: _Pairing | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.pairings is None) == (self.agents is None):
            raise ValueError("give either pairings, or agents for a round robin")
        if self.seats and self.pairings:
            raise ValueError("seats is for a round robin: pairings list their own seats")
        specs = [*self.domains, *(self.agents or []), *(a for p in self.pairings or [] for a in p)]
        self.check_placeholders(specs)
        return self


class QuestionStudy(Grid):
    questions: Specs
    items: Annotated[int, Field(ge=1, le=MAX_GAMES)] | None = None
    agents: Specs

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.check_placeholders(self.agents)
        return self


def plan_study(study: StrPath | Mapping[str, Any], name: str = "study") -> Plan:
    if isinstance(study, Mapping):
        document, folder = dict(study), Path.cwd()
    else:
        document, name, folder = read_document(study), str(study), Path(study).absolute().parent
    spec: Study | QuestionStudy
    if "questions" in document:
        spec = validate(QuestionStudy, document, name)
        cells = _distinct(_evaluations(spec, name))
    else:
        spec = validate(Study, document, name)
        cells = _distinct(_cells(spec, name))
        _check_pairings(spec, cells, name)
    agents = (
        value for cell in cells for key, value in cell.labels.items() if key.startswith("agent")
    )
    uses_models = any(map(uses_model, agents))
    if uses_models and "timeout_seconds" not in document:
        spec = spec.model_copy(update={"timeout_seconds": MODEL_TIMEOUT_SECONDS})
    written = spec.model_dump(mode="json", exclude_none=True)
    return Plan(
        name, spec.seed, cells, written, folder, spec.events, spec.timeout_seconds, uses_models
    )


def _distinct(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple({json.dumps(cell.config): cell for cell in cells}.values())


def _check_pairings(study: Study, cells: Sequence[Cell], name: str) -> None:
    if not cells:
        raise InputError(f"{name}: a round robin without self_play needs an agent for each seat.")
    pairings = [cell.config["agents"] for cell in cells if cell.trial == _NEGOTIATIONS]
    if study.baseline and study.baseline not in pairings:
        raise InputError(
            f"{name}: baseline is not among the pairings. "
            + suggest(json.dumps(study.baseline), dict.fromkeys(map(json.dumps, pairings)))
        )


def _evaluations(study: QuestionStudy, name: str) -> Iterator[Cell]:
    count = 0
    for questions, agent in product(study.questions, study.agents):
        for values in study.values(placeholders(agent), name):
            count += 1
            check_count(count, name)
            labels = {"questions": questions, "agent": fill(agent, values)}
            config = {**labels, "items": study.items}
            labels |= {f"param_{key}": value for key, value in values.items()}
            yield Cell(_EVALUATION, config, labels, study.repetitions)


def _cells(study: Study, name: str) -> Iterator[Cell]:
    rounds: Sequence[int | None] = study.rounds or (None,)
    costs: Sequence[float | None] = study.offer_cost or (None,)
    agents = study.agents or []
    check_count(
        len(study.domains)
        * len(rounds)
        * len(costs)
        * (len(study.pairings or ()) or len(agents) ** (study.seats or 2)),
        name,
    )
    count = 0
    for domain, limit, cost in product(study.domains, rounds, costs):
        for specs, values in _treatments(study, domain, name):
            count += 1
            check_count(count, name)
            config = {
                "domain": specs[0],
                "agents": specs[1:],
                "rounds": limit,
                "offer_cost": cost,
                "games": study.games,
            }
            labels = {
                "domain": specs[0],
                **{f"agent_{seat}": agent for seat, agent in enumerate(specs[1:])},
                **({"round_limit": limit} if study.rounds else {}),
                **({"offer_cost": cost} if study.offer_cost else {}),
                **{f"param_{key}": value for key, value in values.items()},
            }
            if name_of(specs[0]) not in GAMES.built_in:
                yield Cell(_NEGOTIATIONS, config, labels, study.repetitions)
            elif limit is None and cost is None:
                config = {"society": specs[0], "players": specs[1:], "games": study.games}
                yield Cell(_SOCIETIES, config, labels, study.repetitions)
            else:
                raise InputError(
                    f"{name}: rounds and offer_cost are for negotiations. Write the game's rounds "
                    f"as {name_of(specs[0])}:rounds=5."
                )


def _treatments(study: Study, domain: str, name: str) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """The domain and agents with their placeholders filled, and the values that filled them."""
    for values in study.values(placeholders(domain), name):
        filled = fill(domain, values)
        for pairing in study.pairings or ():
            for more in study.values(placeholders(*pairing) - values.keys(), name):
                yield [filled, *(fill(agent, values | more) for agent in pairing)], values | more
        # In a round robin, each value of an agent's parameter is an entrant of its own.
        entrants = dict.fromkeys(
            fill(agent, values | more)
            for agent in study.agents or ()
            for more in study.values(placeholders(agent) - values.keys(), name)
        )
        seats = study.seats or 2
        tables = (
            product(entrants, repeat=seats) if study.self_play else permutations(entrants, seats)
        )
        for table in tables:
            yield [filled, *table], values
