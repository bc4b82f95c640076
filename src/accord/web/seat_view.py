"""What one seat may know of a game: its names, its events, its gains and its measures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from accord.api.bargaining_seat import gain, gain_range
from accord.api.names import is_path
from accord.core.domain import Domain
from accord.core.presentation import presentation_of
from accord.core.specs import parse_spec
from accord.rendering.narration import Line
from accord.studies.games import PERSON

_COMMON_MEASURES = (
    *("game", "outcome", "rounds", "cost", "agreed", "winner", "void"),
    *("steps", "proposal_units", "arguments", "argument_units"),
)
# A negotiation's stored utility is not among them, since it may depend on the partner's goal.
_OWN_MEASURE = r"(?:payoff|reward|accepted|contribution|vote|state)_{seat}(?:_round_\d+)?"


def public_name(game: str) -> str:
    """Without a spec's parameters, which may state each seat's goal or the seed that draws it."""
    return Path(game).name or game if is_path(game) else parse_spec(game).name


def redacted(line: Line, seat: int, name: str, are_names_public: bool) -> Line:
    """One that the seat saw happen, without what the record adds for other readers."""
    event, negotiation, _ = line
    if event.kind == "failure" and event.actor != seat:
        return line._replace(event=replace(event, payload={}))
    if event.kind != "start":
        return line
    payload = dict(event.payload)
    if "domain" in payload:
        is_stage = negotiation is not None and negotiation.seats is not None
        payload["domain"] = public_name(payload["domain"]) if is_stage else name
    if "agents" in payload and not are_names_public:
        own = negotiation.own_seat(seat) if negotiation else seat
        payload["agents"] = _agents(payload["agents"], own or 0)
    return line._replace(event=replace(event, payload=payload))


def measures(metrics: dict[str, Any], seat: int) -> dict[str, Any]:
    """Only those listed above, so that a new measure is withheld until it is known to be safe."""
    own = re.compile(_OWN_MEASURE.format(seat=seat))
    return {
        key: value
        for key, value in metrics.items()
        if key in _COMMON_MEASURES or own.fullmatch(key)
    }


def terms(labels: dict[str, Any]) -> dict[str, Any]:
    """Those of a cell's labels that every seat is told."""
    return {key: labels[key] for key in ("round_limit", "offer_cost") if key in labels}


def result(domain: Domain[Any], seat: int, deal: Any, time: float) -> dict[str, float]:
    """The seat's utility and gain at the end, as far as it can know them."""
    side, gained = presentation_of(domain).side(seat), gain(domain, seat, deal, time)
    without = side.domain.view(side.seat).reservation * domain.discount(seat) ** time
    prefix = "expected_" if gain_range(domain, seat, deal) else ""
    return {f"{prefix}utility_{seat}": without + gained, f"{prefix}gain_{seat}": gained}


def _agents(names: Sequence[str], seat: int) -> list[str | None]:
    """An agent is not told its partners' strategies or personas. A person chose the opponents."""
    return [
        name if each == seat or names[seat] == PERSON else None for each, name in enumerate(names)
    ]
