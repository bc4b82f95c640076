"""What one seat may know of a domain, or with no seat, what all of them know together."""

from dataclasses import asdict
from typing import Any

from accord.core.capabilities import Part
from accord.core.domain import Domain
from accord.domains.issues.domain import IssueDomain
from accord.domains.issues.utility import Linear
from accord.domains.trails.game import TrailsGame
from accord.protocols.mediation import settle

_MOST_LISTED_NUMBERS = 50


def gains(domain: Domain[Any], seat: int | None, deal: Any) -> list[float | None]:
    """Undiscounted. A seat goes by its view, since its true gain may depend on its partner."""
    deal = domain.parse_deal(deal)
    if seat is None:
        return list(settle(domain, deal).gains)
    view = domain.view(seat)
    own = view.utility(deal) - view.reservation
    return [own if each == seat else None for each in range(domain.seats)]


def boards(domain: Domain[Any], seat: int | None) -> dict[str, Any] | None:
    if not isinstance(domain, TrailsGame):
        return None
    scenario = domain.to_dict()
    return {
        "boards": domain.boards,
        "names": domain.board_names,
        "colours": domain.colour_names,
        "start": domain.splits.start,
        "scores": scenario["scores"],
        "cooperative": scenario.get("scoring") == "cooperative",
        "goals": [
            {"name": domain.goals[each], **domain.wanted(each)} if seat in (None, each) else None
            for each in range(domain.seats)
        ],
    }


def walks(domain: Domain[Any], seat: int | None, deal: Any) -> list[dict[str, Any]]:
    """Each seat's chips under the deal or without one, and the trails that it would walk."""
    if not isinstance(domain, TrailsGame):
        return []
    hands = domain.splits.start if deal is None else domain.parse_deal(deal)
    return [
        {
            "hand": hand,
            "trails": list(map(asdict, domain.trails(each, hands)))
            if seat in (None, each)
            else None,
        }
        for each, hand in enumerate(hands)
    ]


def issues(domain: Domain[Any], seat: int) -> list[dict[str, Any]] | None:
    """With what each value is worth to the seat, if its utility is a sum."""
    if not isinstance(domain, IssueDomain):
        return None
    view = domain.view(seat)
    utility = view.profile.utility
    tables = utility.tables(view.space) if isinstance(utility, Linear) else None
    return [
        {"name": part.name, "low": part.values[0], "high": part.values[-1]}
        if _is_long_range(part)
        else {
            "name": part.name,
            "values": list(part.values),
            "worth": tables and tables[place].tolist(),
        }
        for place, part in enumerate(view.parts)
    ]


def _is_long_range(part: Part) -> bool:
    return isinstance(part.values, range) and len(part.values) > _MOST_LISTED_NUMBERS
