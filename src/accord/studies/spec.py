"""Study files: a grid of domains, pairings and parameters, expanded into a plan."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.core.files import StrPath, read_document
from accord.core.validation import Settings, format_version, validate
from accord.studies.plan import Cell, Plan

MAX_CELLS = 10_000
MAX_REPETITIONS = 10**9
MAX_GAMES = 100_000

_TRIAL = "accord.studies.negotiations:Negotiations"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
_NOT_EMPTY = Field(min_length=1)


def _scalar(value: Any) -> Any:
    if not isinstance(value, str | int | float):
        raise ValueError(f"should be a number, true, false or text, not {quote(value)}")
    return value


def _seats(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        raise ValueError(
            f'should list an agent for each seat, like ["tom", "tom"], not {quote(value)}'
        )
    return value


_Specs = Annotated[list[str], _NOT_EMPTY, _ONE_OR_MANY]
_Pairing = Annotated[list[str], Field(min_length=2), BeforeValidator(_seats)]
_Values = Annotated[list[Annotated[Any, BeforeValidator(_scalar)]], _NOT_EMPTY, _ONE_OR_MANY]


class Study(Settings):
    version: Annotated[int, format_version(1)] = 1
    title: str | None = None
    seed: int = 0
    repetitions: Annotated[int, Field(ge=1, le=MAX_REPETITIONS)] = 1
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)] = 1
    domains: _Specs
    pairings: Annotated[list[_Pairing], _NOT_EMPTY] | None = None
    agents: _Specs | None = None
    seats: Annotated[int, Field(ge=2, le=64)] | None = None
    self_play: bool = True
    rounds: Annotated[list[Annotated[StrictInt, Field(ge=1)]], _NOT_EMPTY, _ONE_OR_MANY] | None = (
        None
    )
    offer_cost: Annotated[list[Annotated[float, Field(ge=0)]], _NOT_EMPTY, _ONE_OR_MANY] | None = (
        None
    )
    parameters: dict[str, _Values] = Field(default={})
    baseline: _Pairing | None = None
    events: bool = False
    timeout_seconds: Annotated[float, Field(gt=0, le=10**6)] = 600

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.pairings is None) == (self.agents is None):
            raise ValueError("give either pairings, or agents for a round robin")
        if self.seats and self.pairings:
            raise ValueError("seats is for a round robin: pairings list their own seats")
        specs = [*self.domains, *(self.agents or []), *(a for p in self.pairings or [] for a in p)]
        used = _placeholders(*specs)
        for name in used - self.parameters.keys():
            hint = suggest(name, self.parameters) if self.parameters else "Add it there."
            raise ValueError(f"{{{name}}} is not under [parameters]. {hint}")
        for name in self.parameters.keys() - used:
            raise ValueError(
                f"parameters.{name} is never used. Write {{{name}}} in a domain or an agent, "
                "and keep the study's own keys above [parameters]"
            )
        return self


def plan_study(study: StrPath | Mapping[str, Any]) -> Plan:
    if isinstance(study, Mapping):
        document, name, folder = dict(study), "study", Path.cwd()
    else:
        document, name, folder = read_document(study), str(study), Path(study).absolute().parent
    spec = validate(Study, document, name)
    cells = {json.dumps(cell.config): cell for cell in _cells(spec, name)}
    if not cells:
        raise InputError(f"{name}: a round robin without self_play needs an agent for each seat.")
    if spec.baseline and not any(cell.config["agents"] == spec.baseline for cell in cells.values()):
        played = dict.fromkeys(json.dumps(cell.config["agents"]) for cell in cells.values())
        raise InputError(
            f"{name}: baseline is not among the pairings. "
            + suggest(json.dumps(spec.baseline), played)
        )
    return Plan(
        name,
        spec.seed,
        tuple(cells.values()),
        spec.model_dump(mode="json", exclude_none=True),
        folder,
        spec.events,
        spec.timeout_seconds,
    )


def _cells(study: Study, name: str) -> Iterator[Cell]:
    rounds: Sequence[int | None] = study.rounds or (None,)
    costs: Sequence[float | None] = study.offer_cost or (None,)
    agents = study.agents or []
    _check_count(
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
            _check_count(count, name)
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
            yield Cell(_TRIAL, config, labels, study.repetitions)


def _treatments(study: Study, domain: str, name: str) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """The domain and agents with their placeholders filled, and the values that filled them."""
    for values in _grid(study, _placeholders(domain), name):
        filled = _fill(domain, values)
        for pairing in study.pairings or ():
            for more in _grid(study, _placeholders(*pairing) - values.keys(), name):
                yield [filled, *(_fill(agent, values | more) for agent in pairing)], values | more
        # In a round robin, each value of an agent's parameter is an entrant of its own.
        entrants = dict.fromkeys(
            _fill(agent, values | more)
            for agent in study.agents or ()
            for more in _grid(study, _placeholders(agent) - values.keys(), name)
        )
        seats = study.seats or 2
        tables = (
            product(entrants, repeat=seats) if study.self_play else permutations(entrants, seats)
        )
        for table in tables:
            yield [filled, *table], values


def _grid(study: Study, names: set[str], name: str) -> Iterator[dict[str, Any]]:
    axes = {key: values for key, values in study.parameters.items() if key in names}
    _check_count(math.prod(map(len, axes.values())), name)
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _placeholders(*specs: str) -> set[str]:
    return {name for spec in specs for name in _PLACEHOLDER.findall(spec)}


def _fill(spec: str, values: Mapping[str, Any]) -> str:
    def shown(match: re.Match[str]) -> str:
        value = values[match[1]]
        return value if isinstance(value, str) else json.dumps(value)

    return _PLACEHOLDER.sub(shown, spec).strip()


def _check_count(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(
            f"{name}: the grid has at least {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Lower the number of domains, agents or parameter values."
        )
