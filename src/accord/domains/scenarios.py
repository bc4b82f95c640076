"""Scenario files: a whole game written down as JSON or TOML, told apart by `kind`."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from accord.core.domain import Domain
from accord.core.errors import InputError, quote, suggest
from accord.core.validation import validate

_KINDS = {
    "colored-trails": ("accord.domains.trails.colored", "ColoredTrails"),
    "energy-trails": ("accord.domains.trails.energy", "EnergyTrails"),
    "issues": ("accord.domains.issues.written", "build"),
}
"""The module with each kind's `Scenario`, and what makes a domain of that."""


def from_scenario(document: Mapping[str, Any], where: str) -> Domain[Any]:
    if "kind" not in document:
        raise InputError(f"{where}: kind is missing. Choose from: {', '.join(_KINDS)}.")
    kind = str(document["kind"]).strip().lower()
    if kind not in _KINDS:
        raise InputError(f"{where}: kind: {quote(kind)} is unknown. {suggest(kind, _KINDS)}")
    name, builder = _KINDS[kind]
    module = import_module(name)
    scenario = validate(module.Scenario, document, where)
    try:
        domain: Domain[Any] = getattr(module, builder)(scenario)
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None
    return domain
