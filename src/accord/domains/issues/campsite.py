"""The game of CaSiNo, by Chawla, Ramirez, Clever, Lucas, May and Gratch (NAACL 2021).

Two campers share out three packages each of three items. A deal counts the first camper's.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import Any

from accord.core.capabilities import Share
from accord.domains.issues.domain import IssueDomain, Possible, assemble
from accord.domains.issues.space import Space
from accord.domains.issues.written import issue_domain
from accord.domains.wording import Wording

CAMPERS = ("first camper", "second camper")
ITEMS = ("Food", "Water", "Firewood")

_PACKAGES = 3
_POINTS = (5, 4, 3)
"""For one package, from the item needed most to the one needed least."""
_WALKING_AWAY = 5
_WORDING = Wording(
    story=(
        "Two campers with neighbouring pitches share out some extra packages of food, water and "
        "firewood. Each knows only its own needs."
    ),
    roles={seat: f"the {camper}" for seat, camper in enumerate(CAMPERS)},
    shares=dict.fromkeys(ITEMS, Share(0, _PACKAGES)),
)

Order = Sequence[str]
"""The items, the most needed first."""


def campsite(first: Order, second: Order) -> IssueDomain:
    """It is named by the spec that loads it, so that a result tells which scenario was played."""
    space, possible = _common_knowledge()
    seated = [possible[seat][order_name(order)] for seat, order in enumerate((first, second))]
    return assemble(spec(first, second), space, seated, possible, _WORDING)


@cache
def _common_knowledge() -> tuple[Space, Possible]:
    issues = {item: {"integer": [0, _PACKAGES]} for item in ITEMS}
    domains = {
        order_name(order): issue_domain(
            issues, {camper: profile(seat, order) for seat, camper in enumerate(CAMPERS)}
        )
        for order in permutations(ITEMS)
    }
    possible = [{name: each.profiles[seat] for name, each in domains.items()} for seat in (0, 1)]
    return domains[order_name(ITEMS)].space, possible


def profile(seat: int, order: Order) -> dict[str, Any]:
    """A camper's fields, as a scenario file and a prior write them."""
    packages = range(_PACKAGES + 1)[:: -1 if seat else 1]
    points = {item: [_POINTS[order.index(item)] * count for count in packages] for item in ITEMS}
    return {"points": points, "reservation": _WALKING_AWAY}


def spec(first: Order, second: Order) -> str:
    """An empty order is left to the seed."""
    orders = {"first": first, "second": second}
    given = ",".join(f"{key}={order_name(order)}" for key, order in orders.items() if order)
    return f"casino:{given}".rstrip(":")


def order_name(order: Order) -> str:
    return "+".join(order).lower()
