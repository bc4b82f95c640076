"""The built-in names, and the step from a spec or path to a domain or negotiator."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from accord.core.domain import Domain
from accord.core.errors import InputError, quote
from accord.core.files import StrPath, read_document
from accord.core.negotiator import Negotiator
from accord.core.play import Player
from accord.core.registry import Registry

DomainLike = Domain[Any] | StrPath | Mapping[str, Any]

DOMAINS: Registry[Domain[Any]] = Registry(
    "domain",
    Domain,
    {
        "colored-trails": "accord.domains.trails.colored:colored_trails",
        "energy-trails": "accord.domains.trails.energy:energy_trails",
    },
)
NEGOTIATORS: Registry[Negotiator] = Registry(
    "negotiator", Negotiator, {"tom": "accord.agents.tom.agent:TheoryOfMind"}
)


def load(spec_or_path: DomainLike, seed: int = 0) -> Domain[Any]:
    """A domain from a spec string, a scenario file, or a scenario as a dictionary.

    The seed picks the instance where a spec names a family of random games.
    """
    if isinstance(spec_or_path, Domain):
        return spec_or_path
    if isinstance(spec_or_path, str) and not is_path(spec_or_path):
        return DOMAINS.build(spec_or_path, seed)

    from accord.domains.scenarios import from_scenario

    if isinstance(spec_or_path, Mapping):
        return from_scenario(spec_or_path, "scenario")
    if isinstance(spec_or_path, str | os.PathLike):
        return from_scenario(read_document(spec_or_path), str(spec_or_path))
    raise InputError(f"{quote(spec_or_path)} is not a domain, a spec string or a path.")


def negotiator(spec: str) -> Negotiator:
    """A negotiator from a spec string. Seat the same one again and it keeps what it learned."""
    return NEGOTIATORS.build(spec)


def as_player(agent: str | Negotiator) -> Player:
    if isinstance(agent, str):
        return Player(agent, negotiator(agent))
    if isinstance(agent, Negotiator):
        return Player(type(agent).__name__, agent)
    raise InputError(f"{quote(agent)} is not a spec string or an instance of accord.Negotiator.")


def is_path(text: str) -> bool:
    """Built-in names win over files, so that a stray file cannot change what a spec means."""
    name, colon, _ = text.partition(":")
    if name.strip().lower() in DOMAINS.built_in:
        return False
    looks_like_one = any(mark in name for mark in "/\\") or (not colon and "." in name)
    return looks_like_one or bool(Path(text).drive) or os.path.exists(text)  # noqa: PTH110
