"""What one seat may know of a domain, or with no seat, what all of them know together."""

from dataclasses import asdict
from typing import Any

from accord.core.capabilities import Part
from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.domains.issues.domain import IssueDomain
from accord.domains.issues.utility import Linear
from accord.domains.trails.game import TrailsGame
from accord.games.mediation import settle

_MOST_LISTED_NUMBERS = 50


def fault_of(domain: Domain[Any], deal: Any) -> str | None:
    """Why a deal, given as JSON values, is none of the domain's."""
    try:
        domain.parse_deal(deal)
    except InputError as error:
        return str(error).rpartition(" is not a deal: ")[2]
    return None


def gains(domain: Domain[Any], seat: int | None, deal: Any, time: float) -> list[float | None]:
    """As they would be stored, if the game ended in that deal at that time.

    A seat goes by its view, since its true gain may depend on its partner.
    """
    deal = domain.parse_deal(deal)
    if seat is None:
        return list(settle(domain, deal, time).gains)
    view = domain.view(seat)
    own = (view.utility(deal) - view.reservation) * domain.discount(seat) ** time
    return [own if each == seat else None for each in range(domain.seats)]


def gain_range(domain: Domain[Any], seat: int, deal: Any) -> tuple[float, float] | None:
    """The seat's least and greatest gain over its partner's possible goals, if they matter."""
    if not _shares_gains(domain):
        return None
    view: Any = domain.view(seat)
    index = view.splits.code(view.encode(deal))
    possible = view.own_gains[index] + view.hypotheses.shared_gains[1 - seat][:, index]
    return float(possible.min()), float(possible.max())


def result(domain: Domain[Any], seat: int, deal: Any, time: float) -> dict[str, float]:
    """The seat's utility and gain at the end, as far as it can know them."""
    if deal is not None and fault_of(domain, deal):
        return {}
    view = domain.view(seat)
    utility = view.reservation if deal is None else view.utility(domain.parse_deal(deal))
    share, prefix = domain.discount(seat) ** time, "expected_" * _shares_gains(domain)
    return {
        f"{prefix}utility_{seat}": utility * share,
        f"{prefix}gain_{seat}": (utility - view.reservation) * share,
    }


def boards(domain: Domain[Any], seat: int | None) -> dict[str, Any] | None:
    if not isinstance(domain, TrailsGame):
        return None
    return {
        "boards": domain.boards,
        "names": domain.board_names,
        "colours": domain.colour_names,
        "start": domain.splits.start,
        "scores": domain.to_dict()["scores"],
        "cooperative": _shares_gains(domain),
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


def _shares_gains(domain: Domain[Any]) -> bool:
    return isinstance(domain, TrailsGame) and domain.view(0).hypotheses.shared_gains is not None


def _is_long_range(part: Part) -> bool:
    return isinstance(part.values, range) and len(part.values) > _MOST_LISTED_NUMBERS
