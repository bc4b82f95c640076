"""Scenario files: a whole game written down as JSON or TOML, told apart by `kind`."""

from collections.abc import Callable, Mapping
from typing import Any

from accord.core.domain import Domain
from accord.core.errors import InputError, quote, suggest
from accord.core.validation import validate
from accord.domains.issues import written
from accord.domains.trails import colored, energy

_KINDS: dict[str, tuple[type[Any], Callable[[Any], Domain[Any]]]] = {
    "colored-trails": (colored.Scenario, colored.ColoredTrails),
    "energy-trails": (energy.Scenario, energy.EnergyTrails),
    "issues": (written.Scenario, written.build),
}


def from_scenario(document: Mapping[str, Any], where: str) -> Domain[Any]:
    if "kind" not in document:
        raise InputError(f"{where}: kind is missing. Choose from: {', '.join(_KINDS)}.")
    kind = str(document["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"{where}: kind: {quote(kind)} is unknown. {suggest(kind, _KINDS)}")
    model, build = _KINDS[kind]
    scenario = validate(model, document, where)
    try:
        return build(scenario)
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None
