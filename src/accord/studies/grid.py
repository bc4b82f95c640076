"""What every kind of study file has: a seed, repetitions and {placeholders} with their values."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from accord.core.errors import TooLargeError, quote, suggest
from accord.core.validation import Settings, format_version

MAX_CELLS = 10_000
MAX_REPETITIONS = 10**9
MAX_GAMES = 100_000

ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
NOT_EMPTY = Field(min_length=1)
Specs = Annotated[list[str], NOT_EMPTY, ONE_OR_MANY]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def _scalar(value: Any) -> Any:
    if not isinstance(value, str | int | float):
        raise ValueError(f"should be a number, true, false or text, not {quote(value)}")
    return value


_Values = Annotated[list[Annotated[Any, BeforeValidator(_scalar)]], NOT_EMPTY, ONE_OR_MANY]


class Grid(Settings):
    version: Annotated[int, format_version(1)] = 1
    title: str | None = None
    seed: int = 0
    repetitions: Annotated[int, Field(ge=1, le=MAX_REPETITIONS)] = 1
    parameters: dict[str, _Values] = Field(default={})
    events: bool = False
    timeout_seconds: Annotated[float, Field(gt=0, le=10**6)] = 600

    def check_placeholders(self, specs: Iterable[str]) -> None:
        used = placeholders(*specs)
        for name in used - self.parameters.keys():
            hint = suggest(name, self.parameters) if self.parameters else "Add it there."
            raise ValueError(f"{{{name}}} is not under [parameters]. {hint}")
        for name in self.parameters.keys() - used:
            raise ValueError(
                f"parameters.{name} is never used. Write {{{name}}} in a domain or an agent, "
                "and keep the study's own keys above [parameters]"
            )

    def values(self, names: set[str], study: str) -> Iterator[dict[str, Any]]:
        """Every combination of these parameters' values."""
        axes = {key: values for key, values in self.parameters.items() if key in names}
        check_count(math.prod(map(len, axes.values())), study)
        return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def placeholders(*specs: str) -> set[str]:
    return {name for spec in specs for name in _PLACEHOLDER.findall(spec)}


def fill(spec: str, values: Mapping[str, Any]) -> str:
    def shown(match: re.Match[str]) -> str:
        value = values[match[1]]
        return value if isinstance(value, str) else json.dumps(value)

    return _PLACEHOLDER.sub(shown, spec).strip()


def check_count(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(
            f"{name}: the grid has at least {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Lower the number of domains, agents or parameter values."
        )
