"""What one seat may know of a trial's record: its names, its public events and its measures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from accord.api.names import is_path
from accord.core.events import Event
from accord.studies.games import PERSON

_COMMON_MEASURES = (
    *("game", "outcome", "rounds", "cost", "agreed", "winner", "void"),
    *("steps", "proposal_units", "arguments", "argument_units"),
)
# A negotiation's stored utility is not among them, since it may depend on the partner's goal.
_OWN_MEASURE = r"(?:payoff|reward|accepted|contribution|vote|state)_{seat}(?:_round_\d+)?"


def public_name(domain: str) -> str:
    """Without a spec's parameters, which may state each seat's goal or the seed that draws it."""
    return Path(domain).name or domain if is_path(domain) else domain.partition(":")[0]


def agents(names: Sequence[str], seat: int) -> list[str | None]:
    """An agent is not told its partners' strategies or personas. A person chose the opponent."""
    return [
        name if each == seat or names[seat] == PERSON else None for each, name in enumerate(names)
    ]


def event(seen: Event, seat: int, domain: str) -> Event:
    """One that the seat saw happen, without what the record adds for other readers."""
    if seen.audience is not None:
        return seen
    payload = dict(seen.payload)
    if seen.kind == "failure" and seen.actor != seat:
        payload = {}
    if seen.kind == "start" and "domain" in payload:
        payload["domain"] = domain
    # A scene's characters know each other's names.
    if seen.kind == "start" and "agents" in payload and "scene" not in payload:
        payload["agents"] = agents(payload["agents"], seat)
    return replace(seen, payload=payload)


def measures(metrics: dict[str, Any], seat: int) -> dict[str, Any]:
    """Only those listed above, so that a new measure is withheld until it is known to be safe."""
    own = re.compile(_OWN_MEASURE.format(seat=seat))
    return {
        key: value
        for key, value in metrics.items()
        if key in _COMMON_MEASURES or own.fullmatch(key)
    }
