"""What only full information shows: the truth behind beliefs, the frontier, the deals missed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.analysis.summary import frontier_of, reservation_values
from accord.api.analysis import sample_utilities
from accord.api.coach.missed import better_deal
from accord.core.arrays import Floats
from accord.core.domain import Domain
from accord.core.events import Event, to_json
from accord.core.presentation import presentation_of
from accord.games.mediation import mediate, settle
from accord.rendering.narration import Line
from accord.studies.games import PERSON

_MOST_POINTS = 600


def truths(domain: Domain[Any]) -> list[Any]:
    return [to_json(presentation_of(domain).truth(seat)) for seat in range(domain.seats)]


def space(domain: Domain[Any]) -> dict[str, Any] | None:
    """For two seats, in gains: a sample of the deals, and the frontier."""
    frontier = frontier_of(domain) if domain.seats == 2 else None
    if frontier is None:
        return None

    def points(utilities: Floats) -> Any:
        gains = (utilities - reservation_values(domain)[:, None]).T
        gains = gains[np.isfinite(gains).all(axis=1)]
        spread = np.linspace(0, len(gains) - 1, min(len(gains), _MOST_POINTS)).astype(int)
        return gains[np.argsort(gains[:, 0])][spread].tolist()

    sample = sample_utilities(domain, _MOST_POINTS, 0)
    return {"deals": points(sample), "frontier": points(frontier.utilities)}


def verdict(domain: Domain[Any], events: Sequence[Event], end: Line) -> dict[str, Any]:
    """The deal that was made, the mediator's, and the best that a person missed."""
    start, ending, deal, time = events[0].payload, end.event.payload, end.deal, end.time
    seats, mediator = start["agents"], mediate(domain)
    person = seats.index(PERSON) if PERSON in seats else None
    return {
        "outcome": ending["outcome"],
        "discounted": any(domain.discount(seat) < 1 for seat in range(domain.seats)),
        "cost": start["offer_cost"] * sum(event.kind == "propose" for event in events),
        "made": _shown(domain, deal, time, person),
        "mediator": mediator and _shown(domain, mediator.deal, 0.0, person),
        **({} if person is None else _missed(domain, deal, person, time)),
    }


def _missed(domain: Domain[Any], deal: Any, seat: int, time: float) -> dict[str, Any]:
    frontier = frontier_of(domain)
    better = better_deal(domain, frontier, deal, seat, time)
    is_exact = frontier is not None and frontier.exact
    return {"better": better and _shown(domain, better.deal, time, seat), "exact": is_exact}


def _shown(domain: Domain[Any], deal: Any, time: float, reader: int | None) -> dict[str, Any]:
    text = "no deal" if deal is None else presentation_of(domain).describe(deal, reader)
    return {"text": text, "gains": settle(domain, deal, time).gains, "is_deal": deal is not None}
